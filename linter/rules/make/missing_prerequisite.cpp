#include "formats/make/facts.h"
#include "linter/context.h"
#include "support/collections.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::missing_prerequisite {
namespace {

/// Then missing-source-file reports it.
bool is_compiled(const Configuration& configuration, const std::string& path) {
    return std::ranges::any_of(configuration.targets,
                               [&](const Target& target) { return has_item(target.sources, path, &Source::path); });
}

void check(RuleContext& context) {
    const make::Facts* facts = make::facts_of(context.configuration);
    if (facts == nullptr) return;
    // Make stops at the first, and the others often have the same cause.
    const auto* missing = first_where(facts->missing, [&](const make::MissingPrerequisite& one) {
        return one.certain && !is_compiled(context.configuration, one.path);
    });
    if (missing == nullptr) return;
    const std::string& name = missing->name.str();
    context
        .report(Severity::warning, missing->name.origin().span, name,
                missing->needed_by.empty() ? fmt::format("no rule makes {}", name)
                                           : fmt::format("{} needs {}, which does not exist and which no rule makes",
                                                         missing->needed_by, name))
        .causes("make will stop with \"No rule to make target\"")
        .advise("restore the file or its source, correct the name, or add a rule for it");
}

} // namespace

extern constinit const Rule rule{
    .name = "missing-prerequisite",
    .code = "CG630",
    .severity = Severity::warning,
    .summary = "A Makefile waits for a file that does not exist and that no rule makes",
    .explanation = R"(
Make stops with "No rule to make target 'kernel.o', needed by 'app'". It has built-in rules for .c and .cpp files but
none for .cu, so the object of a CUDA file needs a rule of the project's own.

The rule is silent for goals other than the default one, after a command that may have made the file, and for an object
or library outside the Makefile's folder that another Makefile may build.
)",
    .bad = R"(
--- Makefile
app: kernel.o
	nvcc kernel.o -o app
--- kernel.cu
)",
    .good = R"(
--- Makefile
app: kernel.o
	nvcc kernel.o -o app
%.o: %.cu
	nvcc -c $< -o $@
--- kernel.cu
)",
    .check = check,
};

} // namespace cudagen::rules::missing_prerequisite
