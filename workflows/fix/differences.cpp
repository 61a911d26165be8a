#include "workflows/fix/differences.h"

#include "model/text.h"
#include "support/text/strings.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <unordered_set>

namespace cudagen {
namespace {

std::set<std::string> macro_names(const CompileOptions& options) {
    std::set<std::string> names;
    for (const Entry& define : options.defines.entries) {
        std::string name = define.text.substr(0, define.text.find('='));
        std::erase_if(name, is_digit);
        names.insert(name);
    }
    return names;
}

/// The cause of an unknown part may name a line, and lines move.
std::string without_causes(std::string text) {
    for (std::size_t at = text.find(marker_open); at != std::string::npos; at = text.find(marker_open, at + 1))
        text.erase(at + 1, text.find(marker_close, at) - at - 1);
    return text;
}

std::string compared_text(const Entry& entry) { return without_causes(entry.text); }
std::string compared_text(const ArchitectureEntry& entry) { return entry.code.str(); }
std::string compared_text(const MalformedArchitecture& entry) { return entry.text; }
std::string compared_text(const Dependency& entry) { return entry.project->path + '\n' + entry.target->name; }

std::set<std::string> effective_options(const CompileOptions& options) {
    constexpr int usual_standard = 17;
    std::set<std::string> texts{
        std::to_string(options.standard.is(0) ? usual_standard : options.standard.value.value_or(0))};
    for (const List* list : {&options.arguments, &options.host_arguments, &options.defines})
        for (const Entry& entry : list->entries) {
            // What these say is in the other lists and settings.
            const auto starts_with = [&](std::string_view start) { return entry.text.starts_with(start); };
            if (entry.origin.is_written() &&
                !std::ranges::any_of(std::array{"-Xcompiler", "-std=", "-rdc="}, starts_with))
                texts.insert(compared_text(entry));
        }
    return texts;
}

struct Comparison : Differences {
    const MayGo* may_go = nullptr;

    [[nodiscard]] bool is_meant_to_go(const Entry& entry) const { return may_go != nullptr && (*may_go)(entry); }
    [[nodiscard]] static bool is_meant_to_go(const auto& /*other_kind*/) { return false; }

    void note(Aspects aspect, bool differs) { changed |= differs ? aspect : 0; }

    template <class T> void setting(Aspects aspect, const Setting<T>& before, const Setting<T>& after) {
        note(aspect, before.value != after.value);
    }

    template <class T> void entries(Aspects aspect, const std::vector<T>& before, const std::vector<T>& after) {
        const auto text = [](const T& entry) { return compared_text(entry); };
        if (std::ranges::equal(before, after, {}, text, text)) return;
        changed |= aspect;
        std::unordered_set<std::string> left;
        for (const T& entry : after)
            left.insert(text(entry));
        for (const T& entry : before)
            if (entry.origin.is_written() && !left.contains(text(entry)) && !is_meant_to_go(entry)) reduced |= aspect;
    }

    void list(Aspects aspect, const List& before, const List& after) {
        note(aspect, before.is_open() != after.is_open());
        entries(aspect, before.entries, after.entries);
    }

    /// Where the order of arguments matters, the settings that they stand for show it.
    void arguments(List before, List after) {
        std::ranges::sort(before.entries, {}, &Entry::text);
        std::ranges::sort(after.entries, {}, &Entry::text);
        list(aspect::arguments, before, after);
    }
};

} // namespace

std::string_view name_of_first(Aspects aspects) {
    constexpr std::array<std::string_view, 26> names{"the configurations",
                                                     "the targets",
                                                     "the toolkit",
                                                     "the toolset",
                                                     "the list of sources",
                                                     "the build steps",
                                                     "the libraries",
                                                     "the library folders",
                                                     "the linker's options",
                                                     "the device link",
                                                     "the setting for position-independent code",
                                                     "the linker's target machine",
                                                     "the compiler",
                                                     "the object file",
                                                     "the macro definitions",
                                                     "the include folders",
                                                     "the compiler's options",
                                                     "the architectures",
                                                     "the C runtime",
                                                     "the language standard",
                                                     "the setting for relocatable device code",
                                                     "the setting for device debugging",
                                                     "the target machine",
                                                     "the compiler's settings",
                                                     "the compiler's options",
                                                     "the macro definitions"};
    return names.at(static_cast<std::size_t>(std::countr_zero(aspects)));
}

Differences differences(const Configuration& before, const Configuration& after) {
    Comparison found;
    found.note(aspect::configurations, before.bits != after.bits || before.optimised.value != after.optimised.value);
    found.note(aspect::toolkit, before.uses_cuda != after.uses_cuda);
    found.setting(aspect::toolkit, before.toolkit.named, after.toolkit.named);
    found.setting(aspect::toolset, before.toolset, after.toolset);
    found.setting(aspect::toolset, before.msvc_version, after.msvc_version);
    found.entries(aspect::sources, before.other_files, after.other_files);
    return found;
}

Differences differences(const Target& before, const Target& after, const MayGo& may_go) {
    Comparison found{{}, &may_go};
    found.note(aspect::targets, before.kind != after.kind || before.certain != after.certain);
    found.list(aspect::build_steps, before.build_steps, after.build_steps);
    found.list(aspect::libraries, before.libraries, after.libraries);
    found.entries(aspect::libraries, before.dependencies, after.dependencies);
    found.list(aspect::library_folders, before.library_folders, after.library_folders);
    found.list(aspect::link_arguments, before.link_arguments, after.link_arguments);
    found.list(aspect::link_arguments, before.ignored_libraries, after.ignored_libraries);
    found.setting(aspect::device_link, before.device_link, after.device_link);
    found.setting(aspect::position_independent, before.position_independent, after.position_independent);
    found.setting(aspect::linker_bits, before.linker_bits, after.linker_bits);
    found.setting(aspect::other_options, before.c_runtime, after.c_runtime);
    found.setting(aspect::other_options, before.mfc, after.mfc);
    return found;
}

Differences differences(const Source& before, const Source& after) {
    Comparison found;
    found.note(aspect::compiler, before.compiler != after.compiler || before.certain != after.certain);
    found.setting(aspect::object_file, before.object_file, after.object_file);
    return found;
}

Differences differences(const CompileOptions& before, const CompileOptions& after, const MayGo& may_go) {
    Comparison found{{}, &may_go};
    if (&before == &after) return found;
    found.list(aspect::defines, before.defines, after.defines);
    if ((found.changed & aspect::defines) != 0)
        found.note(aspect::macro_names, macro_names(before) != macro_names(after));
    found.list(aspect::include_folders, before.include_folders, after.include_folders);
    found.list(aspect::include_folders, before.forced_includes, after.forced_includes);
    found.arguments(before.arguments, after.arguments);
    found.arguments(before.generated_arguments, after.generated_arguments);
    found.arguments(before.host_arguments, after.host_arguments);
    found.entries(aspect::architectures, before.architectures.entries, after.architectures.entries);
    found.entries(aspect::architectures, before.architectures.malformed, after.architectures.malformed);
    found.note(aspect::architectures, before.architectures.is_complete() != after.architectures.is_complete());
    found.setting(aspect::c_runtime, before.c_runtime, after.c_runtime);
    found.setting(aspect::standard, before.standard, after.standard);
    found.setting(aspect::relocatable, before.relocatable, after.relocatable);
    found.setting(aspect::device_debug, before.device_debug, after.device_debug);
    found.setting(aspect::bits, before.bits, after.bits);
    found.setting(aspect::other_options, before.extended_lambda, after.extended_lambda);
    found.setting(aspect::other_options, before.cuda_runtime, after.cuda_runtime);
    found.setting(aspect::other_options, before.host_compiler, after.host_compiler);
    found.setting(aspect::other_options, before.intermediate_output, after.intermediate_output);
    if ((found.changed & (aspect::arguments | aspect::defines | aspect::standard)) != 0)
        found.note(aspect::effective_options, effective_options(before) != effective_options(after));
    return found;
}

} // namespace cudagen
