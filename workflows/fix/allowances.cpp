#include "workflows/fix/allowances.h"

#include "model/build_system.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>
#include <array>

namespace cudagen {
namespace {

/// Not an aspect of the model: the allowance for flags also holds for the files of the host compiler.
constexpr Aspects for_host_files = 1U << 31;

constexpr Aspects link_aspects = aspect::libraries | aspect::library_folders | aspect::link_arguments;
constexpr Aspects flag_aspects = aspect::arguments | aspect::architectures | aspect::c_runtime | aspect::standard |
                                 aspect::relocatable | aspect::device_debug | aspect::bits | aspect::other_options;
constexpr Aspects compile_aspects = flag_aspects | aspect::defines | aspect::include_folders;
constexpr Aspects all_settings = compile_aspects | link_aspects | aspect::device_link | aspect::position_independent |
                                 aspect::linker_bits | aspect::object_file | for_host_files;
/// A library brings its folders and its device code to those that link it.
constexpr Aspects passed_on_aspects = link_aspects | aspect::device_link | aspect::include_folders;

Differences any_change(Aspects aspects) { return {aspects, aspects}; }

template <class Map> Differences allowed_at(const Map& given, const typename Map::key_type& key) {
    return given.contains(key) ? given.at(key) : Differences{};
}

/// Any setting can be written as an argument.
Aspects aspects_of_argument(const Intent& intent) {
    const auto starts_with = [&](std::string_view option) {
        return intent.value.starts_with(option) || intent.old_value.starts_with(option);
    };
    const bool defines = starts_with("-D") || starts_with("/D") || starts_with("-U");
    const bool includes = starts_with("-I") || starts_with("/I") || contains(intent.value, "-include");
    return flag_aspects | (defines ? aspect::defines : 0) | (includes ? aspect::include_folders : 0);
}

bool names_entry_to_go(const Intent& intent) {
    using enum Intent::Subject;
    constexpr std::array lists{libraries, library_folders, include_folders, defines, nvcc_arguments, host_arguments};
    return (intent.action == Intent::Action::remove || intent.action == Intent::Action::replace) &&
           has_item(lists, intent.subject);
}

Differences allowed_by(const Intent& intent) {
    using enum Intent::Subject;
    const bool keeps_other_entries = intent.action == Intent::Action::append || names_entry_to_go(intent);
    const Aspects host_files = intent.source != nullptr && is_without_nvcc(*intent.source) ? for_host_files : 0;
    const auto entries = [&](Aspects named, Aspects spelling = 0) {
        return Differences{named | spelling, keeps_other_entries ? spelling : named | spelling};
    };
    switch (intent.subject) {
    case text: return {};
    case libraries: return entries(link_aspects | aspect::include_folders | aspect::toolkit);
    case library_folders: return entries(link_aspects | aspect::toolkit);
    case include_folders: return entries(aspect::include_folders | link_aspects | aspect::toolkit, aspect::arguments);
    case defines: return entries(aspect::defines, aspect::arguments);
    case nvcc_arguments:
    case host_arguments:
        // An option that goes takes along the architectures that it stood for.
        return entries(aspects_of_argument(intent) | host_files, names_entry_to_go(intent) ? aspect::architectures : 0);
    case architectures: return entries(aspect::architectures, aspect::arguments);
    case cuda_c_runtime: return any_change(aspect::c_runtime | aspect::arguments);
    case cuda_bits: return any_change(aspect::bits | aspect::arguments);
    case linker_bits: return any_change(aspect::linker_bits | aspect::link_arguments);
    case relocatable:
        return {aspect::relocatable | aspect::arguments | aspect::device_link | link_aspects, aspect::arguments};
    case device_link: return {aspect::device_link | aspect::relocatable | aspect::arguments | link_aspects};
    case device_debug: return any_change(aspect::device_debug | aspect::arguments);
    case position_independent: return {aspect::position_independent | aspect::arguments};
    case cuda_standard: return any_change(aspect::standard | aspect::arguments | host_files);
    case object_file: return any_change(aspect::object_file);
    case compiler: return any_change(aspect::compiler | aspect::object_file | compile_aspects);
    case sources: return {aspect::sources | aspect::device_link | link_aspects};
    case configuration: return any_change(aspect::configurations | link_aspects);
    case cuda_support:
        return {all_settings | aspect::toolkit | aspect::compiler | aspect::sources | aspect::targets, compile_aspects};
    case toolset: return any_change(all_settings | aspect::toolset);
    case toolkit:
    case toolkit_paths: return any_change(all_settings | aspect::toolkit | aspect::build_steps);
    case build_steps: return any_change(aspect::build_steps);
    case format_setting:
    case order:
    case variable:
    case flag_string: return any_change(all_settings);
    case cuda_language: {
        constexpr Aspects respelled = aspect::arguments | aspect::defines | aspect::standard | aspect::c_runtime |
                                      link_aspects | aspect::device_link | aspect::object_file | aspect::toolkit;
        return {respelled | aspect::include_folders, respelled};
    }
    }
    return {};
}

bool is_for_whole_project(const Intent& intent) {
    using enum Intent::Subject;
    return intent.configuration == nullptr || intent.subject == cuda_support || intent.subject == sources ||
           (intent.subject == configuration && intent.action != Intent::Action::remove);
}

/// Where one file describes the build for several systems, a setting that means the same on all of them is written
/// once. A compiler's argument does not mean the same.
bool is_for_all_configurations(const Intent& intent) {
    using enum Intent::Subject;
    const Intent::Subject subject = intent.subject;
    return intent.project->build_system->conventions(*intent.configuration).is_portable && subject != host_arguments &&
           subject != cuda_c_runtime && subject != defines && subject != device_debug;
}

} // namespace

void Allowances::add(const Intent& intent) {
    using enum Intent::Subject;
    if (intent.project == nullptr || intent.subject == text) return;
    if (names_entry_to_go(intent)) {
        old_values_.insert(intent.old_value);
        old_places_[intent.at.span.file].push_back(intent.at.span);
    }
    Differences allowed = allowed_by(intent);
    if ((allowed.changed & aspect::defines) != 0) allowed |= {aspect::macro_names};
    if (intent.subject == architectures && intent.configuration != nullptr &&
        intent.project->build_system->conventions(*intent.configuration).macros_follow_architectures)
        allowed |= any_change(aspect::defines);
    if (intent.subject != cuda_language) allowed |= {aspect::effective_options};
    // Where nvcc also links, it gets the same arguments for both.
    if ((allowed.changed & aspect::arguments) != 0)
        allowed |= {aspect::link_arguments, (allowed.reduced & aspect::arguments) != 0 ? aspect::link_arguments : 0};
    if (intent.source != nullptr && (intent.subject == compiler || intent.subject == object_file)) {
        by_source_path_[{intent.project, intent.source->path}] |= allowed;
        // nvcc's objects bring the CUDA runtime into the link.
        if (intent.subject == compiler) given_[intent.project] |= {link_aspects | aspect::device_link};
    } else if (is_for_whole_project(intent) || intent.action == Intent::Action::correct) {
        given_[intent.project] |= allowed;
    } else if (intent.target == nullptr || intent.subject == configuration) {
        if (is_for_all_configurations(intent)) given_[intent.project] |= allowed;
        else given_[intent.configuration] |= allowed;
    } else {
        if (is_for_all_configurations(intent)) by_target_name_[{intent.project, intent.target->name}] |= allowed;
        else given_[intent.target] |= allowed;
        for_uncertain_parts_[intent.project] |= allowed;
        given_[intent.configuration] |= {allowed.changed & (aspect::toolkit | aspect::toolset)};
    }
}

bool Allowances::may_go(const Entry& entry) const {
    const Span& place = entry.origin.span;
    const auto overlaps = [&](const Span& named) { return named.begin < place.end && place.begin < named.end; };
    const auto* places = value_at(old_places_, place.file);
    return old_values_.contains(entry.text) || (places != nullptr && std::ranges::any_of(*places, overlaps));
}

Differences Allowances::of(const Project& project, const Configuration& configuration) const {
    return allowed_at(given_, &project) |= allowed_at(given_, &configuration);
}

Differences Allowances::of(const Project& project, const Configuration& configuration, const Target& target) {
    // Entered before the linked targets are visited, since static libraries may link each other.
    const auto [known, is_new] = with_linked_.try_emplace(&target, of(project, configuration));
    Differences& allowed = known->second;
    if (!is_new) return allowed;
    if (!target.certain) allowed |= allowed_at(for_uncertain_parts_, &project);
    allowed |= allowed_at(given_, &target);
    allowed |= allowed_at(by_target_name_, {&project, target.name});
    for (const Dependency& linked : target.dependencies) {
        const Differences theirs = of(*linked.project, *linked.configuration, *linked.target);
        allowed |= {theirs.changed & passed_on_aspects, theirs.reduced & passed_on_aspects};
    }
    return allowed;
}

Differences Allowances::of(const Project& project, const Source& source, const Differences& of_target) const {
    Differences allowed = of_target;
    if (!source.certain) allowed |= allowed_at(for_uncertain_parts_, &project);
    if (is_without_nvcc(source) && (allowed.changed & for_host_files) == 0) {
        const bool shares_arguments =
            (allowed.changed & (aspect::defines | aspect::include_folders | aspect::position_independent)) != 0;
        // The rest of the flags say nothing about such a file.
        allowed.changed &= ~(aspect::c_runtime | aspect::standard | (shares_arguments ? 0 : aspect::arguments));
    }
    return allowed |= allowed_at(by_source_path_, {&project, source.path});
}

} // namespace cudagen
