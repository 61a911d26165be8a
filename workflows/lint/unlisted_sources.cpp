#include "workflows/lint/unlisted_sources.h"

#include "linter/analysis/build/link_inputs.h"
#include "linter/analysis/source/program.h"
#include "linter/settings/suppressions.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

/// The files that define each function for others to call, by its name.
using Definers = std::map<std::string, std::vector<std::string>, std::less<>>;

bool is_plain_function(const source::Function& function) {
    return function.certain && !function.is_local && !function.is_member && !function.has_unknown_specifier;
}

Definers definers_among(const Workspace& alone) {
    Definers definers;
    for (const auto& [project, configuration, target] : all_targets(alone))
        for (const Source& source : target.sources) {
            if (!source.code) continue;
            for (const source::Function& function : source.code->files.front().outline->functions)
                if (function.defined && is_plain_function(function))
                    add_unique(definers[std::string(function.name->text)], source.path);
        }
    return definers;
}

/// Whether all that the link gets is the target's sources, the toolkit's libraries and the system's.
bool links_nothing_unseen(const Target& target) {
    const LinkInputs inputs(target);
    const auto is_known = [](const LinkedLibrary& library) {
        return find_cuda_library(library.name) != nullptr || is_cuda_runtime(library.name) ||
               !library.entry->origin.is_written() || is_one_of(library.name, {"m", "dl", "rt", "pthread", "stdc++"});
    };
    const auto is_static = [](const Dependency& other) { return other.target->kind != TargetKind::shared_library; };
    return inputs.open_because.empty() && std::ranges::all_of(inputs.libraries, is_known) &&
           std::ranges::all_of(target.dependencies, is_static) && target.build_steps.entries.empty() &&
           std::ranges::count(target.sources, Compiler::custom, &Source::compiler) == 0;
}

struct NeededFunction {
    std::string_view name;
    Span call;
};

/// Those of `definers` that the source declares and calls, and that the program lacks.
std::vector<NeededFunction> needs_of(const source::Unit& unit, const Target& target, const Definers& definers) {
    std::vector<NeededFunction> needs;
    for (const auto& [outline, certain] : unit.files)
        for (const source::Function& declared : outline->functions) {
            if (!certain || declared.defined || !is_plain_function(declared) || !definers.contains(declared.name->text))
                continue;
            const source::Program program(target);
            if (!program.is_complete() || !program.definitions_of(declared.name).empty()) continue;
            for (const source::FunctionInUnit& caller : unit.callers_of(declared.name))
                for (const source::Call& call : caller->calls)
                    if (caller.certain && call.certain && call.is(declared.name->text) && unit.is_emitted(caller))
                        needs.push_back({declared.name->text, caller->span_of(call)});
        }
    return needs;
}

void report_for_target(const Dependency& linked, const Definers& definers, std::vector<Finding>& findings) {
    const Target& target = *linked.target;
    for (const Source& source : target.sources) {
        if (!source.code || !source.certain || source.compiler == Compiler::none) continue;
        for (const auto& [name, call] : needs_of(*source.code, target, definers)) {
            // A file in another project's folder may have a namesake of the function by chance.
            const auto is_own = [&](const std::string& path) { return paths::is_inside(path, target.folder); };
            const std::vector<std::string> files = filtered(definers.find(name)->second, is_own);
            if (files.empty() || !links_nothing_unseen(target)) continue;
            const std::string file = paths::relative(files.front(), target.folder);
            const Span where = target.origin.span ? target.origin.span : linked.configuration->origin.span;
            auto finding = std::ranges::find_if(
                findings, [&](const Finding& one) { return one.where == where && one.subject == file; });
            if (finding == findings.end()) {
                finding = findings.insert(findings.end(),
                                          {.rule = find_rule("cu-not-compiled"),
                                           .where = where,
                                           .subject = file,
                                           .message = fmt::format("{} is in no target, but defines {}, which {} calls",
                                                                  file, name, target.name)});
                finding
                    ->causes(linked.configuration->is_windows() ? "the link will fail with LNK2019"
                                                                : "the link will fail with undefined references")
                    .advise(fmt::format("add {} to the sources of {}", file, target.name))
                    .relate(call, "it is called");
            }
            if (std::ranges::count(finding->configurations, linked.configuration->name) > 0) continue;
            add_unique(finding->projects, linked.project->path);
            finding->configurations.push_back(linked.configuration->name);
            if (files.size() == 1)
                finding->fix({.action = Intent::Action::append,
                              .subject = Intent::Subject::sources,
                              .value = files.front(),
                              .at = target.origin,
                              .target = &target,
                              .project = linked.project,
                              .configuration = linked.configuration},
                             FixSafety::unsafe);
        }
    }
}

} // namespace

void report_needed_sources(const std::vector<std::string>& unlisted, const LintJob& job, Session& session,
                           LintRun& run) {
    if (unlisted.empty() || std::ranges::count(job.lint_options.rules, find_rule("cu-not-compiled")) == 0) return;
    const Definers definers = definers_among(session.read(unlisted, job.read_options).workspace);
    std::vector<Finding> findings;
    for (const auto& [project, configuration, target] : all_targets(run.workspace)) {
        // A shared library on Linux may leave names to whoever loads it.
        const bool must_resolve =
            configuration.is_windows() ? target.is_linked() : target.kind == TargetKind::executable;
        if (project.requested && target.certain && must_resolve)
            report_for_target({&project, &configuration, &target}, definers, findings);
    }
    if (findings.empty()) return;
    add_findings(run.result.findings, std::move(findings));
    apply_suppressions(run.workspace, {}, run.result.findings);
}

} // namespace cudagen
