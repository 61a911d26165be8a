#include "generator/cmake/files.h"
#include "generator/visual_studio/layout.h"
#include "support/files/paths.h"
#include "support/text/encoding.h"
#include "support/text/strings.h"
#include "workflows/new/new_project.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

/// A path as one word of a command that the user will type.
std::string typed_path(std::string path, bool windows) {
    if (path.starts_with('-')) path.insert(0, "./");
    const bool plain = std::ranges::all_of(path, [](char c) { return is_word_char(c) || contains("./-+:", {&c, 1}); });
    if (windows) path = replace_all(path, "/", "\\");
    if (plain) return path;
    return windows ? '"' + path + '"' : '\'' + replace_all(path, "'", "'\\''") + '\'';
}

std::string next_commands(const NewJob& job, const NewPlan& plan, bool windows) {
    const generator::Description& description = plan.project.description;
    const generator::BuildSettings& settings = description.settings;
    std::string text;
    const auto step = [&](std::string_view command, std::string_view purpose) {
        text += purpose.empty() ? fmt::format("  {}\n", command) : fmt::format("  {:<31}  # {}\n", command, purpose);
    };
    step("cd " + typed_path(paths::relative(plan.folder, job.working_folder), windows), "");
    if (settings.with_torch) {
        step("pip install --no-build-isolation .", "");
        step("python -m unittest discover tests", "");
        return text;
    }
    step("cudagen smoke .", "run a kernel on this machine's GPU");
    if (settings.with_make) {
        step("make test", "build the programs and run them");
        return text;
    }
    if (settings.with_visual_studio && (windows || !settings.with_cmake)) {
        const std::string solution =
            job.solution.empty() ? generator::solution_path(description) : paths::relative(job.solution, plan.folder);
        step("devenv " + typed_path(solution, true), "or double-click it; then press Ctrl+F5");
        return text;
    }
    const bool pinned = windows && generator::has_visual_studio_preset(settings);
    const std::string preset = pinned ? fmt::format("vs{}", settings.visual_studio.edition->year) : "release";
    const std::string build_preset = pinned ? preset + "-release" : preset;
    step("cmake --preset " + preset, "");
    step("cmake --build --preset " + build_preset, "");
    step("ctest --preset " + build_preset, "");
    return text;
}

} // namespace

std::string explanation_text(const generator::Explanation& explanation) {
    std::string text;
    for (const generator::Choice& choice : explanation.choices)
        text += fmt::format("  {:<14} {} ({})\n", choice.topic, choice.value, choice.reason);
    if (!explanation.notes.empty()) text += '\n';
    for (const std::string& note : explanation.notes)
        text += "note: " + note + '\n';
    return printable(text, true);
}

std::string new_project_summary(const NewJob& job, const NewPlan& plan, bool dry_run, bool windows) {
    const generator::BuildSettings& settings = plan.project.description.settings;
    std::vector<std::string> systems;
    if (settings.with_visual_studio) systems.emplace_back("Visual Studio");
    if (settings.with_cmake) systems.emplace_back("CMake");
    if (settings.with_make) systems.emplace_back("Make");
    if (settings.with_torch) systems.emplace_back("PyTorch");
    std::string text = fmt::format("{} {} for {}", dry_run ? "Would create" : "Created",
                                   paths::relative(plan.folder, job.working_folder), join_in_words(systems));
    if (!job.solution.empty()) text += ", as part of " + paths::relative(job.solution, job.working_folder);
    text += ".\n\n" + explanation_text(plan.project.explanation);
    if (!dry_run) return printable(text + "\nNext:\n" + next_commands(job, plan, windows), true);
    text += "\nFiles:\n";
    for (const FileChange& change : plan.changes)
        text += fmt::format("  {}{}\n", paths::relative(change.path, job.working_folder),
                            change.before ? " (changed)" : "");
    return printable(text, true);
}

std::string template_list() {
    std::string text;
    for (const generator::ProjectTemplate& built_in : generator::built_in_templates())
        text += fmt::format("{:<16} {}{}\n", built_in.name, built_in.summary, text.empty() ? " (default)" : "");
    return text;
}

} // namespace cudagen
