#include "project/msbuild/evaluation/lost_settings.h"

namespace cudagen::msbuild {
namespace {

/// From the root inward.
std::vector<const xml::Element*> ancestry_of(const Span& element, Evaluation& evaluation) {
    const bool in_project = element.file == &evaluation.file;
    return xml::elements_around(in_project ? evaluation.project : evaluation.session.script(element.file->path()).root,
                                element);
}

} // namespace

void settle_lost_settings(Evaluation& evaluation) {
    Facts& facts = evaluation.facts;
    std::erase_if(facts.lost_settings, [&](const WrittenSetting& lost) {
        return !lost.item_type.empty() && evaluation.definition(lost.item_type, lost.name)->set_by.is_written();
    });
    const CudaImport* props = facts.find_import(CudaImport::Part::props);
    if (props == nullptr) return;
    if (const auto around = ancestry_of(props->origin.statement, evaluation); around.size() > 1)
        facts.cuda_props_block = around[1]->span;
    for (WrittenSetting& lost : facts.lost_settings) {
        const auto around = ancestry_of(lost.origin.statement, evaluation);
        const bool is_property = lost.item_type.empty();
        lost.movable = around.size() == (is_property ? 3U : 4U) && (is_property || !around[2]->attribute("Condition"));
        if (const xml::Attribute* condition = lost.movable ? around[1]->attribute("Condition") : nullptr)
            lost.group_condition = text_of(condition->span);
    }
}

} // namespace cudagen::msbuild
