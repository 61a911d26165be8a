#include "linter/analysis/source/repairs/device_properties.h"

#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/removed_api.h"

#include <fmt/core.h>

namespace cudagen::source {
namespace property_repairs {

constexpr Helper attribute_helper{"cuda_device_attribute", "CUDART_VERSION", R"(
// Reads what cudaDeviceProp no longer holds in CUDA 13. Gives 0 on failure.
static inline int cuda_device_attribute(enum cudaDeviceAttr attribute, int device) {
    int value = 0;
    cudaDeviceGetAttribute(&value, attribute, device);
    return value;
})"};

constexpr Helper property_helper{"cuda_device_property", "CUDART_VERSION", R"(
// Reads what cudaDeviceProp no longer holds in CUDA 13, of the device at its PCI address. Gives 0 on failure.
static inline int cuda_device_property(enum cudaDeviceAttr attribute, const struct cudaDeviceProp* properties) {
    int count = 0, device = 0, value = 0;
    cudaGetDeviceCount(&count);
    for (; device < count; ++device) {
        int domain = -1, bus = -1, slot = -1;
        cudaDeviceGetAttribute(&domain, cudaDevAttrPciDomainId, device);
        cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, device);
        cudaDeviceGetAttribute(&slot, cudaDevAttrPciDeviceId, device);
        if (domain == properties->pciDomainID && bus == properties->pciBusID && slot == properties->pciDeviceID)
            cudaDeviceGetAttribute(&value, attribute, device);
    }
    return value;
})"};

bool reads_removed_property(const Token* token) {
    const RemovedApi* api = token->word->removed;
    return api != nullptr && !api->attribute.empty() && token[-1].selects_member() && !token[1].is('(') &&
           !is_assignment(token[1]);
}

/// The first token of `a.b[i]->c()` before `selector`, which is the `.` or `->` that follows it.
const Token* start_of_object(const Token* selector) {
    for (const Token* first = selector - 1;; first -= 2) {
        while (first->partner < 0 && first->is_any(")]")) {
            first += first->partner;
            const bool continues = first[-1].is_identifier() || first[-1].is(']') || first->is('[');
            if (!continues) return first;
            --first;
        }
        if (!first->is_name()) return nullptr;
        if (!first[-1].selects_member() && !first[-1].is("::")) return first;
    }
}

/// All that may need a helper in the file. Every repair passes these, so that all put the helper at one place.
std::vector<const Token*> readers_in(const FileLayout& code, const Token* own) {
    std::vector<const Token*> readers{own};
    for (const Token& token : code.tokens())
        if (reads_removed_property(&token) && !code.is_for_some_toolkits(&token)) readers.push_back(&token);
    return readers;
}

/// `device` is empty where it is not known.
std::vector<Intent> query(const FileLayout& code, const Token* member, std::string_view device) {
    const Token* first = reads_removed_property(member) ? start_of_object(member - 1) : nullptr;
    if (first == nullptr || (first[-1].is('&') && is_unary(first - 1))) return {};
    const Helper& helper = device.empty() ? property_helper : attribute_helper;
    const std::string properties =
        (member[-1].is('.') ? "&" : "") + std::string(text_of(code.span_of(first, member - 2)));
    std::vector<Intent> edits{Intent::replace_text(
        code.span_of(first, member), fmt::format("{}({}, {})", helper.name, member->word->removed->attribute,
                                                 device.empty() ? properties : device))};
    if (const auto definition = define_helper(code, helper, readers_in(code, member))) edits.push_back(*definition);
    return edits;
}

/// What was passed to the cudaGetDeviceProperties that filled the object, if it still means the same; or else empty.
std::string device_of(const Scope& scope, const Token* member) {
    const auto definition = member[-1].is('.') ? scope.definition_at(member - 2, member->text()) : std::nullopt;
    const Call* call = definition ? definition->filled_by.call : nullptr;
    if (call == nullptr || !call->is("cudaGetDeviceProperties")) return {};
    const Tokens device = scope.arguments_of(*call).back();
    const bool is_plain = device.size() == 1 && scope.editable_span(device) && scope.means_the_same_at(device, member);
    return is_plain ? scope.text_of(device) : "";
}

} // namespace property_repairs

std::vector<Intent> repair_device_property(const Unit& unit, std::string_view name, const Span& member) {
    using namespace property_repairs;
    const FileLayout* own = layout_of(unit, *member.file);
    if (own != nullptr && text_of(member) == name) return query(*own, own->token_at(member.begin), {});
    // Other macros may read a member of that name from another type.
    std::vector<Intent> edits;
    for (const IncludedFile& file : unit.files) {
        if (!contains(file.outline->file->text(), name)) continue;
        const FileLayout& code = layout_of(*file.outline);
        for (const Token& token : code.tokens()) {
            const Tokens directive = token.is(name) ? code.directive_around(&token) : Tokens();
            if (directive.size() < 3 || code.is_for_some_toolkits(&token)) continue;
            if (contains(member.file->line_at(member.begin), directive[2].text()))
                append_all(edits, query(code, &token, {}));
        }
    }
    return edits;
}

std::vector<Intent> repair_device_property(const Scope& scope, const Token* member) {
    using namespace property_repairs;
    if (member->word->removed->attribute.empty()) return {};
    if (member->from_macro) return repair_device_property(scope.unit, member->text(), scope.span_of(member));
    const FileLayout& code = layout_of(*scope.function.outline);
    return query(code, code.token_at(member->begin), device_of(scope, member));
}

} // namespace cudagen::source
