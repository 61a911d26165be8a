#include "formats/make/facts.h"
#include "linter/context.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <set>

namespace cudagen::rules::missing_output_folder {
namespace {

void check(RuleContext& context) {
    const make::Facts* facts = make::facts_of(context.configuration);
    if (facts == nullptr || context.configuration.is_windows()) return;
    std::set<std::string_view> reported;
    for (const auto& [step, folder] : facts->missing_folders) {
        const Entry& output = facts->steps[step].tool.output;
        if (!reported.insert(folder).second) continue;
        const std::string name = paths::relative(folder, paths::parent(context.project.path));
        context
            .report(Severity::warning, output.origin.span, name,
                    fmt::format("{} is written to {}/, which does not exist and which no earlier recipe makes",
                                paths::filename(output.text), name))
            .causes(R"(the compiler will stop with "No such file or directory" or "Could not open output file")")
            .advise("start the recipe with @mkdir -p $(@D)")
            .fix({.action = Intent::Action::append, .subject = Intent::Subject::build_steps, .at = output.origin});
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-output-folder",
    .code = "CG631",
    .severity = Severity::warning,
    .fix = FixSafety::safe,
    .summary = "A Makefile writes into a folder that nothing creates",
    .explanation = R"(
Git keeps no empty folders, so the obj/ or bin/ that the author had is missing from a fresh checkout. Compilers do not
create it: GCC stops with "can't create obj/main.o: No such file or directory".

A `mkdir` counts only if make runs it earlier. The rule is silent after any command that may have made the folder.
)",
    .bad = R"(
--- Makefile
bin/app: kernel.cu
	nvcc kernel.cu -o $@
--- kernel.cu
)",
    .good = R"(
--- Makefile
bin/app: kernel.cu
	@mkdir -p $(@D)
	nvcc kernel.cu -o $@
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::missing_output_folder
