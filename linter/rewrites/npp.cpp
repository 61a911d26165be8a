#include "linter/rewrites/rewrite.h"
#include "linter/rewrites/rewrites.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api_index.h"

#include <algorithm>
#include <array>

namespace cudagen::rewrites {

using namespace source;

namespace {

constexpr std::string_view npp_header_name = "npp_context.h";
constexpr std::string_view npp_header_text =
    R"c(/* The context that NPP's functions used by themselves until CUDA 13: the current GPU and its default stream. */
#ifndef NPP_CONTEXT_H
#define NPP_CONTEXT_H

#include <cuda_runtime_api.h>
#include <nppdefs.h>
#include <string.h>

static __inline int gpuAttribute(enum cudaDeviceAttr attribute, int device) {
    int value = 0;
    return cudaDeviceGetAttribute(&value, attribute, device) == cudaSuccess ? value : 0;
}

static __inline NppStreamContext defaultNppContext(void) {
    NppStreamContext context;
    int device = 0;
    memset(&context, 0, sizeof context);
    if (cudaGetDevice(&device) != cudaSuccess) return context;
    context.nCudaDeviceId = device;
    context.nMultiProcessorCount = gpuAttribute(cudaDevAttrMultiProcessorCount, device);
    context.nMaxThreadsPerMultiProcessor = gpuAttribute(cudaDevAttrMaxThreadsPerMultiProcessor, device);
    context.nMaxThreadsPerBlock = gpuAttribute(cudaDevAttrMaxThreadsPerBlock, device);
    context.nSharedMemPerBlock = (size_t)gpuAttribute(cudaDevAttrMaxSharedMemoryPerBlock, device);
    context.nCudaDevAttrComputeCapabilityMajor = gpuAttribute(cudaDevAttrComputeCapabilityMajor, device);
    context.nCudaDevAttrComputeCapabilityMinor = gpuAttribute(cudaDevAttrComputeCapabilityMinor, device);
    return context;
}

static __inline NppStatus getDefaultNppContext(NppStreamContext* context) {
    *context = defaultNppContext();
    return context->nMultiProcessorCount > 0 ? NPP_SUCCESS : NPP_ERROR;
}

static __inline const char* currentGpuName(void) {
    static struct cudaDeviceProp properties;
    return cudaGetDeviceProperties(&properties, defaultNppContext().nCudaDeviceId) == cudaSuccess ? properties.name : "";
}

#endif
)c";

/// What NPP used to tell about its context.
struct NppQuery {
    std::string_view name;
    /// Takes the place of the name; or, if it has parentheses, of the whole call.
    std::string_view successor;
};

constexpr auto npp_queries = std::to_array<NppQuery>({
    {"nppGetStreamContext", "getDefaultNppContext"},
    {"nppGetGpuName", "currentGpuName"},
    {"nppGetStream", "defaultNppContext().hStream"},
    {"nppGetGpuNumSMs", "defaultNppContext().nMultiProcessorCount"},
    {"nppGetMaxThreadsPerBlock", "defaultNppContext().nMaxThreadsPerBlock"},
    {"nppGetMaxThreadsPerSM", "defaultNppContext().nMaxThreadsPerMultiProcessor"},
});

const NppQuery* find_npp_query(std::string_view name) { return first_with(npp_queries, name, &NppQuery::name); }

bool needs_context(std::string_view name, Version toolkit) {
    const ApiFacts* plain = name.starts_with("npp") ? find_api(name) : nullptr;
    if (plain == nullptr || !plain->is_gone_from(toolkit)) return false;
    const ApiFacts* with_context = find_api(std::string(name) + "_Ctx");
    return find_npp_query(name) != nullptr || (with_context != nullptr && !with_context->is_gone_from(toolkit));
}

/// After the file's own header of NPP, which may stand under a test for it.
std::size_t line_for_npp_header(const Outline& outline) {
    const SourceFile& file = *outline.file;
    for (const Span& include : code_of(outline).includes()) {
        if (!contains(text_of(include), "<npp") && !contains(text_of(include), "\"npp")) continue;
        const std::size_t end = file.span_of(file.line_at(include.end)).end;
        return std::min(end + (file.text().substr(end, 2) == "\r\n" ? 2 : 1), file.text().size());
    }
    return outline.after_includes;
}

void pass_context(const WrittenCode& code, const Token* name, Rewrite& rewrite) {
    if (!arguments_after(code, name))
        return rewrite.refuse(code.span_of(name), "an NPP function is named without being called",
                              "give it _Ctx there, and pass a context wherever it is then called");
    const Token* close = name + 1 + name[1].partner;
    if (const NppQuery* query = find_npp_query(name->text()))
        return rewrite.replace(code.span_of({name, contains(query->successor, "(") ? close + 1 : name + 1}),
                               std::string(query->successor));
    rewrite.insert(code.file, name->end, "_Ctx");
    rewrite.insert(code.file, close[-1].end, close == name + 2 ? "defaultNppContext()" : ", defaultNppContext()");
}

/// The `int` in the declaration of the variable that a call is to put a size into; null if it declares others too.
const Token* type_of_size(const WrittenCode& code, const Token* name, Version toolkit) {
    const ApiFacts* facts = name->word->api;
    const Routine* routine = code.routine_around(name);
    if (facts == nullptr || !facts->parameters || facts->parameters->type != ParameterChange::Type::size ||
        toolkit < facts->parameters->release || routine == nullptr)
        return nullptr;
    const Tokens size = argument_after(code, name, facts->parameters->index);
    if (size.size() != 2 || !size[0].is('&')) return nullptr;
    for (const Token* token = name; token > routine->body().data(); --token) {
        if (token->word != size[1].word || !(token[-1].is(Role::basic_type) || token[-1].is("size_t"))) continue;
        const Token* end = token[1].is('=') ? token + 3 : token + 1;
        return token[-1].is("int") && token[-2].is_any(";{}") && end->is(';') ? token - 1 : nullptr;
    }
    return nullptr;
}

/// The functions that tell a buffer's size now give it as a size_t.
void widen_size(const std::vector<const Outline*>& files, Finding& finding, Version toolkit) {
    const auto outline = std::ranges::find(files, finding.where.file, &Outline::file);
    if (outline == files.end() || !finding.intents.empty()) return;
    const WrittenCode& code = code_of(**outline);
    const auto name = std::ranges::find(code.tokens(), finding.where.begin, &Token::begin);
    if (const Token* type = name != code.tokens().end() ? type_of_size(code, &*name, toolkit) : nullptr)
        finding.fix(Intent::replace_text(code.span_of(type), "size_t"));
}

} // namespace

void fix_npp_calls(const RuleContext& context, const std::vector<Finding*>& findings) {
    const Version toolkit = context.configuration.toolkit.version;
    const auto of_npp = filtered(findings, [](const Finding* finding) { return finding->subject.starts_with("npp"); });
    if (of_npp.empty()) return;
    const std::vector<const Outline*> files = files_of(units_of(context));
    std::vector<Finding*> own;
    for (Finding* finding : of_npp) {
        if (needs_context(finding->subject, toolkit)) own.push_back(finding);
        else widen_size(files, *finding, toolkit);
    }
    if (own.empty()) return;
    Rewrite rewrite;
    std::vector<const Outline*> users;
    for (const Outline* outline : files) {
        if (!mentions(*outline, {"npp"})) continue;
        const WrittenCode& code = code_of(*outline);
        // A file that has both forms chooses between them by the toolkit's version.
        const bool chooses = mentions(*outline, {"_Ctx"});
        for (const Token& token : code.tokens()) {
            if (chooses && outline->is_skipped(token.begin)) continue;
            if (token.is("nppSetStream"))
                rewrite.refuse(code.span_of(&token), "nppSetStream chooses the stream for later calls",
                               "put that stream into the hStream of the context that those calls get");
            if (!needs_context(token.text(), toolkit)) continue;
            pass_context(code, &token, rewrite);
            if (users.empty() || users.back() != outline) users.push_back(outline);
        }
    }
    const HelperHeader header(npp_header_name, npp_header_text, files, users);
    for (const Outline* user : users)
        header.include_at(code_of(*user), line_for_npp_header(*user), rewrite);
    rewrite.offer_to(own);
}

} // namespace cudagen::rewrites
