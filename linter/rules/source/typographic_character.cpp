#include "linter/analysis/source/faults.h"
#include "source/tokens/typography.h"

#include <fmt/core.h>

namespace cudagen::rules::typographic_character {
namespace {

using namespace source;

Faults judge(const Unit& unit) {
    Faults faults;
    for (const auto& [outline, certain] : unit.files) {
        const std::vector<Span>& places = outline->typographic_characters;
        // In an unknown code page the same bytes may stand for letters.
        if (!certain || places.empty() || outline->file->encoding().kind == Encoding::Kind::code_page) continue;
        const TypographicCharacter& first = *typographic_character_at(text_of(places.front()));
        const std::string others =
            places.size() > 1 ? fmt::format(", and {} more of its kind in this file", places.size() - 1) : "";
        Fault& fault = faults.emplace_back(
            Fault{.severity = Severity::error,
                  .where = places.front(),
                  .message = fmt::format("the code has {}{}", first.name, others),
                  .consequence = "the compiler will stop with \"extended character is not valid in an identifier\"",
                  .help = first.plain == " " ? "type a plain space in its place"
                                             : fmt::format("type {} in its place", first.plain)});
        for (const Span& place : places)
            fault.edits.push_back(
                Intent::replace_text(place, std::string(typographic_character_at(text_of(place))->plain)));
    }
    return faults;
}

void check(RuleContext& context) {
    for (const TargetSource& compiled : possible_sources(context)) {
        for (Fault fault : compiled.source.code->analysis<judge>()) {
            if (context.configuration.is_windows()) {
                fault.severity = Severity::warning;
                fault.consequence = "compilers refuse it, unless it happens to suit the system's code page";
            }
            report(context, compiled, fault);
        }
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "typographic-character",
    .code = "CG760",
    .severity = Severity::error,
    .fix = FixSafety::unsafe,
    .summary = "The code has a no-break space, a curly quote or a dash from pasted text",
    .explanation = R"(
Web pages, slides and PDF files put these in the place of a space, a quote or a minus sign. They look the same, but
GCC stops with "extended character is not valid in an identifier", or with "stray '\302' in program".

The rule reports the first of a file, and the fix replaces them all. Comments and strings may hold any character. On
Windows it is a warning, since cl.exe reads a file by the system's code page.
)",
    .bad = R"cu(
--- kernel.cu
__global__ void lower(float* values) { values[threadIdx.x] = values[threadIdx.x] – 1; }
)cu",
    .good = R"cu(
--- kernel.cu
__global__ void lower(float* values) { values[threadIdx.x] = values[threadIdx.x] - 1; }
)cu",
    .check = check,
};

} // namespace cudagen::rules::typographic_character
