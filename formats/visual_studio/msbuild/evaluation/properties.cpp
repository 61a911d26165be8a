#include "formats/visual_studio/msbuild/evaluation/properties.h"

#include "formats/visual_studio/msbuild/evaluation/environment.h"

#include <algorithm>

namespace cudagen::msbuild {
namespace {

/// Settings of Visual C++ that nobody gives through the environment.
bool is_empty_unless_set(std::string_view name) {
    return is_one_of_ignoring_case(name, {"UseDebugLibraries", "UseOfMfc", "UseOfAtl", "CharacterSet", "CLRSupport",
                                          "WholeProgramOptimization", "ApplicationType", "DesignTimeBuild",
                                          "MSBuildAllProjects", "CudaToolkitCustomDir"});
}

} // namespace

void Properties::set_global(std::string_view name, Value value) {
    values_[name] = std::move(value);
    globals_.insert(name);
}

void Properties::set(std::string_view name, Value value, const Doubt& doubt) {
    const auto [slot, is_new] = values_.try_emplace(name);
    if (!is_new && globals_.contains(name)) return;
    if (is_new && !doubt.empty() && !unset_doubt_.empty())
        slot->second.text = Text::unknown(unset_doubt_, value.set_by);
    slot->second = assigned(slot->second.text, std::move(value), doubt);
}

Text Properties::read(std::string_view name, const Origin& reference) {
    if (const Value* value = find(name)) {
        if (value->set_by.kind == Origin::Kind::command_line)
            return {value->text.str(), {reference.span, reference.statement, Origin::Kind::command_line}};
        // The entries of a default list stay defaults; a default folder becomes part of the entry that names it.
        const bool keeps_origin = value->set_by.is_written() || contains(value->text.str(), ";");
        return keeps_origin ? value->text : Text(value->text.str(), reference);
    }
    if (const auto value = environment_value(name)) return {*value, reference};
    if (!is_declared(name)) taken_for_unknown_.emplace(name);
    else if (unset_doubt_.empty()) return {"", reference};
    return Text::unknown(name, reference);
}

bool Properties::is_declared(std::string_view name) const {
    return std::ranges::any_of(declared_, [&](const NameSet* names) { return names->contains(name); }) ||
           learned_.contains(name) || is_empty_unless_set(name);
}

void Properties::doubt_unset_names(const Doubt& doubt) {
    if (unset_doubt_.empty()) unset_doubt_ = doubt;
}

bool Properties::misjudged_a_name() const {
    return std::ranges::any_of(taken_for_unknown_,
                               [&](const std::string& name) { return values_.contains(name) || is_declared(name); });
}

void Properties::learn_from(const Properties& earlier) {
    declared_ = earlier.declared_;
    for (const auto& [name, value] : earlier.values_)
        learned_.insert(name);
}

} // namespace cudagen::msbuild
