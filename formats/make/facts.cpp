#include "formats/make/facts.h"

#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::make {

const RecipeStep* step_that_links(const Facts& facts, const Target& target) {
    return first_where(facts.steps, [&](const RecipeStep& step) {
        const ToolCommand& tool = step.tool;
        if (tool.step != ToolCommand::Step::link && tool.step != ToolCommand::Step::archive) return false;
        if (tool.output.text.empty()) return tool.program.origin == target.origin && tool.folder == target.folder;
        return tool.output.origin == target.origin && readable(paths::filename(tool.output.text)) == target.name;
    });
}

std::vector<const RecipeStep*> steps_that_compile(const Facts& facts, const Source& source, const Target& target) {
    const RecipeStep* link = step_that_links(facts, target);
    std::vector<const RecipeStep*> steps;
    for (const RecipeStep& step : facts.steps) {
        const ToolCommand& tool = step.tool;
        if (tool.step != ToolCommand::Step::compile && &step != link) continue;
        if (source.object_file.is_not(tool.path_of(tool.output))) continue;
        const auto is_source = [&](const Entry& input) {
            return input.origin == source.origin && tool.path_of(input) == source.path;
        };
        if (std::ranges::any_of(tool.inputs, is_source)) steps.push_back(&step);
    }
    return steps;
}

} // namespace cudagen::make
