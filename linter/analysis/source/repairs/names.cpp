#include "linter/analysis/source/repairs/names.h"

#include "model/edit/text_edit.h"
#include "source/tokens/expression.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api_index.h"
#include "toolkit/removed_api.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::source {
namespace name_repairs {

using Edits = std::vector<Intent>;

/// What is written in the place of a removed or changed name, so that old and new toolkits both accept the code.
struct StandIn {
    /// As the index of names has it.
    std::string_view replaces;
    /// These three are a Helper's. Without a definition, the name is all that is needed.
    std::string_view name;
    std::string_view needs;
    std::string definition;
    /// For a function: the number of its parameters. A call that leaves out the last one passes 0.
    std::size_t parameters = 0;
};

/// For a name that version 3 of Thrust or CUB has dropped. The new form needs `header`.
StandIn by_version(std::string_view replaces, std::string_view name, std::string_view header, std::string_view new_form,
                   std::string_view old_form) {
    const std::string_view version = replaces.starts_with("cub") ? "CUB_VERSION" : "THRUST_VERSION";
    return {replaces, name, version,
            fmt::format("#if {} >= 300000\n#include <{}>\n{}\n#else\n{}\n#endif", version, header, new_form, old_form)};
}

StandIn cub_operator(std::string_view replaces, std::string_view name, std::string_view header,
                     std::string_view successor) {
    return by_version(replaces, name, header, fmt::format("typedef {} {};", successor, name),
                      fmt::format("typedef {} {};", replaces, name));
}

const StandIn* find_stand_in(std::string_view name) {
    // tests/e2e/test_upgrade.py compiles each of these with an old and a new toolkit.
    static const std::vector<StandIn> stand_ins{
        {"cudaMemPrefetchAsync", "prefetch_to_device", "CUDART_VERSION", R"(
// From CUDA 13 on, cudaMemPrefetchAsync takes a location in the place of a device.
static inline cudaError_t prefetch_to_device(const void* memory, size_t bytes, int device, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
    struct cudaMemLocation location;
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device;
    return cudaMemPrefetchAsync(memory, bytes, location, 0, stream);
#else
    return cudaMemPrefetchAsync(memory, bytes, device, stream);
#endif
})",
         4},
        {"cudaMemAdvise", "advise_for_device", "CUDART_VERSION", R"(
// From CUDA 13 on, cudaMemAdvise takes a location in the place of a device.
static inline cudaError_t advise_for_device(const void* memory, size_t bytes, enum cudaMemoryAdvise advice, int device) {
#if CUDART_VERSION >= 13000
    struct cudaMemLocation location;
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device;
    return cudaMemAdvise(memory, bytes, advice, location);
#else
    return cudaMemAdvise(memory, bytes, advice, device);
#endif
})",
         4},
        {"cuMemPrefetchAsync", "cu_prefetch_to_device", "CUDA_VERSION", R"(
// From CUDA 13 on, cuMemPrefetchAsync takes a location in the place of a device.
static inline CUresult cu_prefetch_to_device(CUdeviceptr memory, size_t bytes, CUdevice device, CUstream stream) {
#if CUDA_VERSION >= 13000
    CUmemLocation location;
    location.type = device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
    location.id = device;
    return cuMemPrefetchAsync(memory, bytes, location, 0, stream);
#else
    return cuMemPrefetchAsync(memory, bytes, device, stream);
#endif
})",
         4},
        {"cuMemAdvise", "cu_advise_for_device", "CUDA_VERSION", R"(
// From CUDA 13 on, cuMemAdvise takes a location in the place of a device.
static inline CUresult cu_advise_for_device(CUdeviceptr memory, size_t bytes, CUmem_advise advice, CUdevice device) {
#if CUDA_VERSION >= 13000
    CUmemLocation location;
    location.type = device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
    location.id = device;
    return cuMemAdvise(memory, bytes, advice, location);
#else
    return cuMemAdvise(memory, bytes, advice, device);
#endif
})",
         4},
        {"thrust::identity", "ThrustIdentity", "THRUST_VERSION", R"(
// Thrust 3 has no thrust::identity. Unlike cuda::std::identity, this one converts to T.
template <class T> struct ThrustIdentity {
    typedef T result_type;
    __host__ __device__ T operator()(const T& value) const { return value; }
};)"},
        by_version("thrust::optional", "ThrustOptional", "cuda/std/optional",
                   "template <class T> using ThrustOptional = ::cuda::std::optional<T>;",
                   "template <class T> using ThrustOptional = thrust::optional<T>;"),
        by_version("thrust::nullopt", "THRUST_NULLOPT", "cuda/std/optional",
                   "#define THRUST_NULLOPT ::cuda::std::nullopt", "#define THRUST_NULLOPT thrust::nullopt"),
        cub_operator("cub::Max", "CubMaximum", "cuda/functional", "::cuda::maximum<>"),
        cub_operator("cub::Min", "CubMinimum", "cuda/functional", "::cuda::minimum<>"),
        cub_operator("cub::Sum", "CubSum", "cuda/std/functional", "::cuda::std::plus<>"),
        cub_operator("cub::Equality", "CubEquality", "cuda/std/functional", "::cuda::std::equal_to<>"),
        cub_operator("cub::Inequality", "CubInequality", "cuda/std/functional", "::cuda::std::not_equal_to<>"),
        by_version("cub::CountingInputIterator", "CubCountingIterator", "thrust/iterator/counting_iterator.h",
                   "template <class Value, class Offset = ptrdiff_t> "
                   "using CubCountingIterator = thrust::counting_iterator<Value>;",
                   "template <class Value, class Offset = ptrdiff_t> "
                   "using CubCountingIterator = cub::CountingInputIterator<Value, Offset>;"),
        by_version("cub::ConstantInputIterator", "CubConstantIterator", "thrust/iterator/constant_iterator.h",
                   "template <class Value, class Offset = ptrdiff_t> "
                   "using CubConstantIterator = thrust::constant_iterator<Value>;",
                   "template <class Value, class Offset = ptrdiff_t> "
                   "using CubConstantIterator = cub::ConstantInputIterator<Value, Offset>;"),
        by_version("cub::TransformInputIterator", "CubTransformIterator", "thrust/iterator/transform_iterator.h",
                   "template <class Value, class Operation, class Input, class Offset = ptrdiff_t>\n"
                   "using CubTransformIterator = thrust::transform_iterator<Operation, Input, Value, Value>;",
                   "template <class Value, class Operation, class Input, class Offset = ptrdiff_t>\n"
                   "using CubTransformIterator = cub::TransformInputIterator<Value, Operation, Input, Offset>;"),
        by_version("cub::DiscardOutputIterator", "CubDiscardIterator", "thrust/iterator/discard_iterator.h",
                   "template <class Offset = ptrdiff_t> using CubDiscardIterator = thrust::discard_iterator<>;",
                   "template <class Offset = ptrdiff_t> "
                   "using CubDiscardIterator = cub::DiscardOutputIterator<Offset>;"),
        {"cub::LaneId", "cub_lane_id", "CUB_VERSION", R"(
// CUB 3 has no cub::LaneId.
static __device__ __forceinline__ unsigned int cub_lane_id() {
    unsigned int lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
})"},
        {"cub::CTA_SYNC", "__syncthreads"},
        {"cub::CTA_SYNC_AND", "__syncthreads_and"},
        {"cub::CTA_SYNC_OR", "__syncthreads_or"},
        {"cub::WARP_SYNC", "__syncwarp"},
        {"CUB_MAX", "CUB_MAX", "CUB_VERSION", "#ifndef CUB_MAX\n#define CUB_MAX(a, b) ((a) < (b) ? (b) : (a))\n#endif"},
        {"CUB_MIN", "CUB_MIN", "CUB_VERSION", "#ifndef CUB_MIN\n#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))\n#endif"},
    };
    return first_with(stand_ins, name, &StandIn::replaces);
}

/// A name at one of the places where it is written.
struct Written {
    const FileLayout& code;
    /// The last of its tokens.
    const Token* token;
    std::string_view name;
    const ApiFacts& facts;

    /// With its namespace.
    [[nodiscard]] const Token* first() const {
        if (!contains(name, "::")) return token;
        return token[-3].is("::") && !token[-4].is_identifier() ? token - 3 : token - 2;
    }
    [[nodiscard]] Span span() const { return code.span_of(first(), token); }
    [[nodiscard]] bool is_in_macro() const { return !code.directive_around(token).empty(); }
    /// Empty if it is not called.
    [[nodiscard]] std::vector<Tokens> arguments() const {
        return split_list(token[1].is('(') ? inside(token + 1) : Tokens());
    }
    /// An `#if` condition that holds from that release on, or else before it.
    [[nodiscard]] std::string version_test(std::string_view comparison, Version release) const {
        return fmt::format("{} {} {}", version_macro(), comparison, cudart_version(release));
    }
    [[nodiscard]] std::string_view version_macro() const {
        return facts.library == "cuda" ? "CUDA_VERSION" : "CUDART_VERSION";
    }
};

Span after(const FileLayout& code, const Token& token) { return edit::end_of(code.span_of(&token, &token)); }

Edits use_stand_in(const Written& written, const StandIn& stand_in, const std::vector<const Token*>& all_uses) {
    const Token* token = written.token;
    const std::vector<Tokens> arguments = written.arguments();
    const bool lacks_last = arguments.size() + 1 == stand_in.parameters;
    if ((stand_in.parameters != 0 && arguments.size() != stand_in.parameters && !lacks_last) ||
        (written.name == "thrust::identity" && (!token[1].is('<') || token[2].is('>'))))
        return {};
    Edits edits{Intent::replace_text(written.span(), std::string(stand_in.name))};
    if (lacks_last) edits.push_back(Intent::replace_text(after(written.code, token[token[1].partner]), ", 0"));
    const Helper helper{stand_in.name, stand_in.needs, stand_in.definition};
    if (!helper.definition.empty())
        if (const auto definition = define_helper(written.code, helper, all_uses)) edits.push_back(*definition);
    return edits;
}

/// `struct Twice : public thrust::unary_function<int, int> {` loses its base class.
Edits drop_base_class(const Written& written) {
    const Token* first = written.first();
    if (is_one_of(first[-1].text(), {"public", "protected", "private"})) --first;
    const Tokens all = written.code.tokens();
    const auto open = static_cast<std::size_t>(written.token + 1 - all.data());
    const auto end = written.token[1].is('<') ? skip_template_arguments(all, open) : std::nullopt;
    const std::string_view text = written.code.file().text();
    const bool uses_its_types = contains(text, "result_type") || contains(text, "argument_type");
    if (!end || !first[-1].is_any(":,") || uses_its_types) return {};
    const Token* next = all.data() + *end;
    const SourceFile& file = written.code.file();
    if (next->is('{')) return {Intent::replace_text(file.span(first[-2].end, next[-1].end), "")};
    return next->is(',') ? Edits{Intent::replace_text(file.span(first->begin, next[1].begin), "")} : Edits();
}

bool ends_with_jump(const Token* semicolon) {
    if (!semicolon->is(';')) return false;
    const Token* first = semicolon;
    while (!first[-1].is_any(";:{}"))
        --first;
    return first->is("return") || first->is("break");
}

/// A `case` for a constant that is gone stays for the toolkits that have it.
Edits guard_case(const Written& written) {
    const Token* label = written.token - 1;
    const Token* last = written.token + 1;
    const Token* block = written.code.bracket_around(label);
    if (!label->is("case") || !last->is(':') || block == nullptr || written.is_in_macro()) return {};
    const auto ends_case = [&](const Token* token) {
        return token == block + block->partner || token->is("case") || token->is("default") || token->is('#');
    };
    const Token* before = label - 1;
    while (!written.code.directive_around(before).empty())
        --before;
    // The statements go too, unless another case falls through into them.
    if (before == block || ends_with_jump(before))
        while (!ends_case(last + 1))
            last += 1 + std::max(last[1].partner, 0);
    return put_under_condition(
        written.code, label, last,
        fmt::format("defined({}) && {}", written.version_macro(), written.version_test("<", written.facts.removed_in)));
}

/// Where a parameter was added that may be null, the statement is written once for each side of that release.
Edits pass_null(const Written& written, const ParameterChange& change, std::size_t index) {
    const std::vector<Tokens> arguments = written.arguments();
    if (arguments.size() <= index || arguments.size() > change.counts_before.back() || arguments[index].empty())
        return {};
    const FileLayout& code = written.code;
    const SourceFile& file = code.file();
    const std::size_t at = arguments[index].front().begin;
    if (written.is_in_macro()) return {Intent::replace_text(file.span(at, at), "NULL, ")};
    const Token* open = written.token + 1;
    for (const Token* outer = nullptr; (outer = code.bracket_around(open)) != nullptr && outer->is('(');)
        open = outer;
    const Token* last = open + open->partner;
    while (!last->is(';') && code.next_line_after(last) == 0)
        ++last;
    const Token* first = open;
    while (!edit::starts_line(code.span_of(first, first)) && first != code.tokens().data())
        --first;
    const std::size_t begin = file.span_of(file.line_at(first->begin)).begin;
    const std::size_t end = file.span_of(file.line_at(last->begin)).end;
    const std::string_view lines = file.text().substr(begin, end - begin);
    // The brace of a block follows both forms, so that editors still find its partner.
    const bool opens_block = lines.ends_with('{');
    const std::string_view old_form = opens_block ? lines.substr(0, lines.find_last_not_of("{ \t") + 1) : lines;
    const std::string brace = opens_block ? fmt::format("\n{}{{", edit::indent_of(code.span_of(first, first))) : "";
    // A directive, a block or a comment that goes on below cannot be written twice.
    const auto count = [&](std::string_view part) { return old_form.size() - replace_all(old_form, part, "").size(); };
    if (code.branch_of(first) != code.branch_of(last) || count("/*") != count("*/") || count("{") != count("}") ||
        trim(old_form).starts_with('}') || old_form.ends_with('\\'))
        return {Intent::replace_text(file.span(at, at), "NULL, ")};
    return {Intent::replace_text(file.span(begin, end),
                                 fmt::format("#if {}\n{}NULL, {}\n#else\n{}\n#endif{}",
                                             written.version_test(">=", change.release), old_form.substr(0, at - begin),
                                             old_form.substr(at - begin), old_form, brace))};
}

Edits repair_at(const Written& written, const std::vector<const Token*>& all_uses) {
    if (const std::string_view successor = successor_of(written.name); !successor.empty())
        return {Intent::replace_text(written.span(), std::string(successor))};
    if (const StandIn* stand_in = find_stand_in(written.name)) return use_stand_in(written, *stand_in, all_uses);
    if (is_one_of(written.name, {"thrust::unary_function", "thrust::binary_function"})) return drop_base_class(written);
    if (const auto index = added_null_argument(written.name); index && written.facts.parameters)
        return pass_null(written, *written.facts.parameters, *index);
    return guard_case(written);
}

Edits repair_header(const FileLayout& code, std::string_view header, const Span& where) {
    if (header == "thrust/optional.h") {
        const Tokens line = code.directive_around(code.token_at(where.begin));
        Edits edits =
            line.empty() ? Edits() : put_under_condition(code, line.data(), &line.back(), "THRUST_VERSION < 300000");
        if (!edits.empty()) edits.front().value.insert(0, "#include <thrust/version.h>\n");
        return edits;
    }
    const std::string_view successor = successor_of(header);
    const std::size_t at = text_of(where).find(header);
    if (successor.empty() || at == std::string_view::npos) return {};
    // The successor is included just above.
    const std::string_view text = where.file->text();
    const std::size_t line = text.rfind('\n', where.begin) + 1;
    const std::size_t end = text.find('\n', where.begin);
    if (trim(text.substr(0, line)).ends_with("\n#include <" + std::string(successor) + '>') &&
        end != std::string_view::npos && trim(text.substr(0, end)).ends_with('>'))
        return {Intent::replace_text(where.file->span(line, end + 1), "")};
    return {
        Intent::replace_text(where.file->span_of(text_of(where).substr(at, header.size())), std::string(successor))};
}

/// Repairs those of the name's uses in the file that are wanted.
template <class IsWanted>
void add_repairs(const FileLayout& code, std::string_view name, IsWanted is_wanted, Edits& edits) {
    const std::vector<const Token*> uses = written_uses(code, name);
    for (const Token* use : uses)
        if (is_wanted(use)) append_all(edits, repair_at({code, use, name, *find_api(name)}, uses));
}

} // namespace name_repairs

std::vector<Intent> repair_name(const Unit& unit, std::string_view name, const Span& where) {
    using namespace name_repairs;
    const ApiFacts* facts = find_api(name);
    const FileLayout* own = layout_of(unit, *where.file);
    if (facts == nullptr || own == nullptr) return {};
    if (facts->kind == ApiFacts::Kind::header) return repair_header(*own, name, where);
    Edits edits;
    const std::string_view last_word = split_words(name, ":").back();
    if (text_of(where) == last_word) {
        add_repairs(*own, name, [&](const Token* use) { return use->begin == where.begin; }, edits);
        return edits;
    }
    for (const IncludedFile& file : unit.files) {
        if (!contains(file.outline->file->text(), last_word)) continue;
        const FileLayout& code = layout_of(*file.outline);
        // It may also be among the macro's arguments.
        const auto is_behind_it = [&](const Token* use) {
            return !code.directive_around(use).empty() || where.contains(code.span_of(use, use));
        };
        add_repairs(code, name, is_behind_it, edits);
    }
    return edits;
}

} // namespace cudagen::source
