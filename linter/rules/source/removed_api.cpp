#include "toolkit/removed_api.h"
#include "linter/analysis/source/faults.h"
#include "support/paths.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::removed_api {
namespace {

using namespace source;

struct RemovedUse {
    const RemovedApi* api = nullptr;
    Span where;
    std::optional<Intent> repair;
};

bool is_device_property(const Scope& scope, const Token* member) {
    const Token* object = member - 2;
    if (object->is(']')) object += object->partner - 1;
    const Variable* variable = member[-1].selects_member() ? scope.variable_at(object) : nullptr;
    return variable != nullptr && variable->type->text == "cudaDeviceProp";
}

bool is_device_number(const Scope& scope, Tokens argument) {
    const Variable* variable = scope.variable_of(argument);
    return scope.constant(argument) || (argument.size() == 1 && argument[0].is("cudaCpuDeviceId")) ||
           (variable != nullptr && variable->type->text == "int" && argument.size() == 1);
}

bool is_removed_use(const Scope& scope, const Token* token) {
    const RemovedApi& api = *token->word->removed;
    if (api.kind == RemovedApi::Kind::device_property) return is_device_property(scope, token);
    if (token[-1].selects_member() || scope.body.variable_at(token) != nullptr || scope.unit.declares(token->word))
        return false;
    // The shuffles are overloaded, so a template looks them up only where it is used.
    if (api.name.starts_with("__") && (scope.function->is_template || !token[1].is('('))) return false;
    if (api.kind != RemovedApi::Kind::signature) return api.kind == RemovedApi::Kind::name;
    if (!token[1].is('(')) return false;
    const auto arguments = split_list(inside(scope.body.tokens, scope.body.index_of(token + 1)));
    return std::ssize(arguments) == api.old_arguments ||
           (api.device_argument > 0 && api.device_argument < arguments.size() &&
            is_device_number(scope, arguments[api.device_argument]));
}

/// Asks for the attribute in the place of `properties.member`, of the device that filled `properties`.
std::optional<Intent> query_attribute(const Scope& scope, const Token* member) {
    const Token* object = member - 2;
    const Span span = scope.editable_span(Tokens(object, 3));
    const auto definition = member[-1].is('.') ? scope.definition_at(object, member->text()) : std::nullopt;
    const Call* query = definition ? definition->filled_by.call : nullptr;
    if (!span || query == nullptr || !query->is("cudaGetDeviceProperties") || object[-1].is('&') ||
        is_assignment(member[1]) || paths::has_extension(span.file->path(), ".c"))
        return std::nullopt;
    const Tokens device = scope.arguments_of(*query).back();
    if (device.size() != 1 || !scope.editable_span(device) || !scope.means_the_same_at(device, member))
        return std::nullopt;
    return Intent::replace_text(span, fmt::format("[&] {{ int attribute = 0; return cudaDeviceGetAttribute(&attribute, "
                                                  "{}, {}) == cudaSuccess ? attribute : 0; }}()",
                                                  member->word->removed->successor, scope.text_of(device)));
}

std::optional<Intent> repair_of(const Scope& scope, const Token* token) {
    const RemovedApi& api = *token->word->removed;
    if (token->from_macro || api.successor.empty()) return std::nullopt;
    if (api.kind == RemovedApi::Kind::device_property) return query_attribute(scope, token);
    return Intent::replace_text(scope.span_of(token), std::string(api.successor));
}

std::optional<Intent> move_header(const Mention& header, const RemovedApi& api) {
    const std::string_view written = text_of(header.where);
    const std::size_t at = written.find(api.name);
    if (api.successor.empty() || at == std::string_view::npos) return std::nullopt;
    return Intent::replace_text(header.where.file->span_of(written.substr(at, api.name.size())),
                                std::string(api.successor));
}

std::string advice_for(const RemovedApi& api) {
    if (api.successor.empty()) return std::string(api.advice);
    return (api.kind == RemovedApi::Kind::device_property ? "ask cudaDeviceGetAttribute for " : "use ") +
           std::string(api.successor);
}

void add_references(const Unit& unit, const Outline& outline, std::vector<RemovedUse>& uses) {
    for (const Global& global : outline.globals) {
        const Variable& variable = global.variable;
        const RemovedApi* api = variable.type->removed;
        if (api == nullptr || api->kind != RemovedApi::Kind::reference_type || variable.template_arguments.empty())
            continue;
        const Token& type = variable.template_arguments.data()[-2];
        const bool is_qualified = &type != global.tokens.data() && (&type)[-1].is("::");
        if (type.certain && !is_qualified && !unit.declares(variable.type))
            uses.push_back({api, outline.file->span(type.begin, type.end)});
    }
}

std::vector<RemovedUse> removed_uses(const Unit& unit) {
    std::vector<RemovedUse> uses;
    for (const Mention& header : unit.external_headers)
        if (const RemovedApi* api = find_removed_api(header.name);
            api != nullptr && api->kind == RemovedApi::Kind::header && header.certain)
            uses.push_back({api, header.where, move_header(header, *api)});
    for (const auto& [outline, certain] : unit.files)
        if (certain) add_references(unit, *outline, uses);
    const auto uses_removed_name = [](const Function& function) { return function.uses_removed_name; };
    for_each_scope(unit, uses_removed_name, [&](const Scope& scope) {
        for (const Token& token : Tokens(scope.body.tokens).subspan(2)) {
            const RemovedApi* api = token.word->removed;
            // A macro needs one repair, however often it is used.
            if (api == nullptr || !token.certain ||
                (token.from_macro && std::ranges::count(uses, api, &RemovedUse::api) > 0))
                continue;
            if (is_removed_use(scope, &token)) uses.push_back({api, scope.span_of(&token), repair_of(scope, &token)});
        }
    });
    return uses;
}

std::string message_for(const RemovedApi& api) {
    const std::string version = api.removed_in.str();
    switch (api.kind) {
    case RemovedApi::Kind::device_property:
        return fmt::format("cudaDeviceProp::{} was removed in CUDA {}", api.name, version);
    case RemovedApi::Kind::reference_type:
        return fmt::format("{} references were removed in CUDA {}", api.name, version);
    case RemovedApi::Kind::signature:
        return fmt::format(
            "{} no longer takes {} from CUDA {} on", api.name,
            api.device_argument > 0 ? "a device's number" : fmt::format("{} arguments", api.old_arguments), version);
    default: return fmt::format("{} was removed in CUDA {}", api.name, version);
    }
}

/// The SDK's headers were never in the toolkit, so a folder that is not in view may still hold them.
bool may_find_elsewhere(const CompileOptions& options, const Target& target) {
    return options.include_folders.is_open() ||
           std::ranges::any_of(options.include_folders.entries, [&](const Entry& folder) {
               return !folder.text.starts_with('<') && !paths::is_inside(folder.text, target.folder);
           });
}

/// Many projects search NVTX's own folder, in the toolkit or installed beside it.
bool searches_nvtx_folder(const CompileOptions& options) {
    const auto is_nvtx = [](const Entry& folder) {
        return icontains(folder.text, "nvtx") || icontains(folder.text, "NvToolsExt");
    };
    return options.include_folders.is_open() || std::ranges::any_of(options.include_folders.entries, is_nvtx);
}

void check(RuleContext& context) {
    for (const TargetSource& compiled : compiled_sources(context)) {
        for (const auto& [api, where, repair] : compiled.source.code->analysis<removed_uses>()) {
            if (context.configuration.toolkit.version < api->removed_in) continue;
            if (api->name.starts_with("nvToolsExt") && searches_nvtx_folder(compiled.options)) continue;
            const bool is_header = api->kind == RemovedApi::Kind::header;
            // A header out of view may supply the name.
            const bool in_doubt = is_header ? may_find_elsewhere(compiled.options, compiled.target)
                                            : !compiled.source.code->complete && api->kind == RemovedApi::Kind::name;
            Finding& finding =
                context
                    .report(in_doubt ? Severity::warning : context.toolkit_error(), where, std::string(api->name),
                            message_for(*api))
                    .causes(is_header ? "the compiler will not find the header" : "the file will not compile")
                    .advise(advice_for(*api));
            if (repair) finding.fix(*repair);
        }
    }
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
        .name = "removed-api",
        .code = "CG710",
        .severity = Severity::error,
        .fix = FixSafety::unsafe,
        .summary = "The code uses something that the toolkit has removed",
        .explanation = R"(
The build stops with "identifier is undefined", "has no member" or "cannot open include file".

- CUDA 5.0 dropped the samples' cutil and shrUtils headers.
- CUDA 12.0 removed texture and surface references, with `cudaBindTexture` and its kin.
- CUDA 12.9 removed nvToolsExt.h and its kin, leaving those in nvtx3.
- CUDA 13.0 removed `cudaThreadSynchronize` and the other `cudaThread…` functions, multi-device launches, and members
  of `cudaDeviceProp` such as `clockRate`. `__shfl` and its kin went with the last architectures that had
  them. It also changed the parameters of `cudaMemPrefetchAsync`, `cudaMemAdvise`, `cuCtxCreate` and graph functions.

It is a warning where the toolkit is only assumed. The rule is silent behind a test of the version, for members of
other structs, and for names that the project declares itself. The fix renames what has a direct successor, and
asks `cudaDeviceGetAttribute` for a member that has become an attribute.
)",
        .bad = R"cu(
args: --toolkit 13.0
--- kernel.cu
bool finish() { return cudaThreadSynchronize() == cudaSuccess; }
)cu",
        .good = R"cu(
args: --toolkit 13.0
--- kernel.cu
bool finish() { return cudaDeviceSynchronize() == cudaSuccess; }
)cu",
        .check = check,
    };
    return definition;
}

} // namespace cudagen::rules::removed_api
