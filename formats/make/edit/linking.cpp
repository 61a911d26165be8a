#include "formats/make/edit/commands.h"
#include "formats/make/edit/intents.h"
#include "formats/make/edit/outline.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "toolkit/nvcc_options.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::make {
namespace {

/// The options that name architectures, as the shell gets them.
std::string architecture_options(const RecipeStep& step) {
    const std::vector<std::string_view> words = step.tool.arguments.texts();
    std::vector<std::string> found;
    for (const NvccOption& option : parse_nvcc_options(words)) {
        if (!is_one_of(option.name, {"gpu-architecture", "gpu-code", "generate-code"})) continue;
        for (std::size_t at = option.first; at <= option.last; ++at) {
            if (!step.tool.arguments.entries[at].certain) throw edit::CannotEdit("the architectures are not known");
            found.push_back(as_recipe_word(words[at]));
        }
    }
    return join(found, " ");
}

std::string linked_objects(const RecipeStep& link) {
    std::vector<std::string> objects;
    bool are_prerequisites = true;
    for (const Entry& input : link.tool.inputs) {
        if (!is_one_of(paths::extension(input.text), {".o", ".a"})) continue;
        if (!input.certain) throw edit::CannotEdit("the objects are not known");
        objects.push_back(as_recipe_word(input.text));
        are_prerequisites = are_prerequisites && has_item(link.prerequisites, input.text, &Text::str);
    }
    return are_prerequisites ? "$(filter %.o %.a,$^)" : join(objects, " ");
}

/// The first command of the link's targets that compiles CUDA.
const RecipeStep& first_cuda_step(const Intent& intent) {
    for (const Dependency& member : link_members(*intent.target))
        for (const Source& source : member.target->sources)
            for (const RecipeStep* step : steps_that_compile(*facts_of(*intent.configuration), source, *member.target))
                if (source.compiler == Compiler::nvcc) return *step;
    throw edit::CannotEdit("no recipe compiles the CUDA files");
}

} // namespace

void link_library(const Intent& intent, const edit::Intents& all, edit::EditContext& context) {
    const RecipeStep& link = link_step(intent);
    if (link.tool.step != ToolCommand::Step::link) throw edit::CannotEdit("an archive takes no libraries");
    const bool nvcc_links = link.tool.tool == Tool::nvcc;
    if (nvcc_links && (is_cuda_runtime(intent.value) || intent.value == "cudadevrt") &&
        intent.target->nvcc_link_options && !intent.target->nvcc_link_options->cuda_runtime.is(CudaRuntime::none))
        return;
    const auto is_toolkit_folder = [](const Entry& folder) { return parse_toolkit_path(folder.text).has_value(); };
    const auto adds_folder = [&](const Intent* other) {
        return other->target == intent.target && other->subject == Intent::Subject::library_folders;
    };
    const List& folders = intent.target->library_folders;
    if (!nvcc_links && find_cuda_library(intent.value) != nullptr && !folders.is_open() &&
        std::ranges::none_of(folders.entries, is_toolkit_folder) && std::ranges::none_of(all, adds_folder))
        search_folder(toolkit_root() + "/lib64", intent, context);
    // The static runtime needs these where the C library does not hold them.
    const bool needs_system_libraries = intent.value == "cudart_static" && !intent.configuration->is_windows();
    add_library(link, "-l" + intent.value + (needs_system_libraries ? " -ldl -lrt -lpthread" : ""), intent, context);
}

void search_folder(std::string_view folder, const Intent& intent, edit::EditContext& context) {
    const RecipeStep& link = link_step(intent);
    // A variable may stand above the one for the toolkit's folder, so the recipe takes it.
    add_last(link, "-L" + spell_path(folder, place_of(link, intent), context), intent, context);
}

void move_library_last(const Intent& intent, edit::EditContext& context) {
    const RecipeStep& link = link_step(intent);
    add_last(link, as_recipe_word(intent.old_value), intent, context);
    const auto also_takes_it = [&](const RecipeStep& step) {
        return &step != &link && takes_from(step, intent.at.span);
    };
    if (context.is_editable(intent.at) && text_of(intent.at.span) == intent.old_value &&
        std::ranges::none_of(facts_of(*intent.configuration)->steps, also_takes_it))
        context.draft.replace(intent.at.span, "");
}

void link_device_code(const Intent& intent, edit::EditContext& context) {
    const RecipeStep& link = link_step(intent);
    const std::string architectures = architecture_options(first_cuda_step(intent));
    if (link.tool.tool == Tool::nvcc) {
        if (!architectures.empty() && architecture_options(link).empty())
            add_option({&link}, architectures, intent, context);
        return;
    }
    const std::vector<Span> words = written_words(link);
    if (words != whole_words(link.line)) throw edit::CannotEdit("the link has no recipe line of its own");
    const std::string object = "$@_dlink.o";
    add_line_before(link,
                    fmt::format("{} -dlink{}{} {} -o {}", nvcc_reference(*link.line.file, intent, context),
                                architectures.empty() ? "" : ' ' + architectures,
                                link.tool.makes_shared_library ? " -Xcompiler=-fPIC" : "", linked_objects(link),
                                object),
                    context);
    // It needs the runtime, so it has to stand before the libraries.
    context.draft.insert_after(word_before(words, {"-o", "$^"}), ' ' + object);
}

std::string nvcc_reference(const SourceFile& file, const Intent& intent, edit::EditContext& context) {
    for (const RecipeStep& step : facts_of(*intent.configuration)->steps) {
        if (step.tool.tool != Tool::nvcc) continue;
        const Text& program = step.words.front();
        const WrittenLine* line = line_at(program.origin_at(program.size() - 1), context);
        if (line != nullptr && line->kind == Line::Kind::assignment)
            return fmt::format("$({})", line->assignment.name.str());
        if (program.known()) return as_recipe_word(program.str());
    }
    if (first_assignment("NVCC", file, context) == nullptr) add_at_top(file, "NVCC ?= nvcc", context);
    return "$(NVCC)";
}

} // namespace cudagen::make
