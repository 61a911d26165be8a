#include "linter/context.h"
#include "toolkit/nvcc_options.h"

#include <fmt/core.h>

namespace cudagen::rules::non_ascii_dash {
namespace {

/// The length of the typeset hyphen, dash or minus sign that the text starts with; otherwise 0.
std::size_t leading_dash(std::string_view text) {
    for (const std::string_view dash : {"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212"})
        if (text.starts_with(dash)) return dash.size();
    return 0;
}

/// Whether nvcc knows the option only with two hyphens.
bool is_long_option(const std::string& bare) {
    const std::string_view name = parse_nvcc_options({"--" + bare}).front().name;
    return !name.empty() && parse_nvcc_options({'-' + bare}).front().name != name;
}

void check(RuleContext& context) {
    for (const TargetSource& cuda : context.cuda_settings())
        for (const Entry& argument : cuda.options.arguments.entries) {
            if (!argument.certain || leading_dash(argument.text) == 0) continue;
            std::string repaired;
            std::string_view rest = argument.text;
            for (; leading_dash(rest) > 0; rest.remove_prefix(leading_dash(rest)))
                repaired += '-';
            // One long dash often stands for two hyphens.
            const bool is_long = repaired == "-" && is_long_option(std::string(rest));
            repaired += (is_long ? "-" : "") + std::string(rest);
            context
                .report(Severity::error, argument.origin.span, argument.text,
                        fmt::format("the option '{}' starts with a typeset dash, not a hyphen", argument.text))
                .causes("nvcc will take it for a file, and stop with \"A single input file is required\"")
                .advise("type it again as " + repaired)
                .fix(Intent::correction(Intent::Subject::nvcc_arguments, argument.origin, repaired, argument.text));
        }
}

} // namespace

extern constinit const Rule rule{
    .name = "non-ascii-dash",
    .code = "CG665",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .summary = "An nvcc option starts with a typeset dash",
    .explanation = R"(
Web pages, PDFs and word processors turn a hyphen into a dash that looks much the same. nvcc takes an option that
was copied from there for a second file, and stops with "A single input file is required for a non-link phase".
)",
    .bad = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <AdditionalOptions>–lineinfo</AdditionalOptions>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .good = R"(
--- App.vcxproj
<ItemDefinitionGroup>
  <CudaCompile>
    <AdditionalOptions>-lineinfo</AdditionalOptions>
  </CudaCompile>
</ItemDefinitionGroup>
)",
    .check = check,
};

} // namespace cudagen::rules::non_ascii_dash
