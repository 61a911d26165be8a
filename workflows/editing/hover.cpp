#include "workflows/editing/hover.h"

#include "model/model.h"
#include "model/source_kind.h"
#include "model/text.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "toolkit/gpus.h"
#include "toolkit/toolkits.h"
#include "workflows/show/build_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace cudagen::editing {
namespace {

/// A value that is overridden leaves no origin in the model, so there only its name tells which setting it was for.
std::string_view setting_named(std::string_view word) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 10> spellings{{
        {"architectures", "CodeGeneration CUDA_ARCHITECTURES CMAKE_CUDA_ARCHITECTURES TORCH_CUDA_ARCH_LIST gencode "
                          "__CUDA_ARCH__ __global__"},
        {"relocatable",
         "GenerateRelocatableDeviceCode CUDA_SEPARABLE_COMPILATION CMAKE_CUDA_SEPARABLE_COMPILATION rdc"},
        {"device_debug", "GPUDebugInfo"},
        {"device_link", "PerformDeviceLink CUDA_RESOLVE_DEVICE_SYMBOLS"},
        {"runtime", "RuntimeLibrary MSVC_RUNTIME_LIBRARY CMAKE_MSVC_RUNTIME_LIBRARY"},
        {"standard", "LanguageStandard CUDA_STANDARD CMAKE_CUDA_STANDARD CXX_STANDARD CMAKE_CXX_STANDARD"},
        {"toolset", "PlatformToolset"},
        {"libraries", "AdditionalDependencies"},
        {"library_folders", "AdditionalLibraryDirectories"},
        {"options", "CMAKE_CUDA_FLAGS CUDA_NVCC_FLAGS"},
    }};
    for (const auto& [setting, names] : spellings)
        if (has_item(split_words(names), word)) return setting;
    return {};
}

/// One setting of one configuration, target or group of sources.
struct FieldInBuild {
    show::Field field;
    const Configuration* configuration = nullptr;
    /// The name of its target or source; empty for a whole configuration.
    std::string owner;
};

/// In a source, only the settings of that source count.
std::vector<FieldInBuild> fields_for(const std::string& path, const Configuration& configuration) {
    const std::string_view folder = paths::parent(path);
    std::vector<FieldInBuild> all;
    const auto add = [&](std::vector<show::Field> fields, std::string_view owner) {
        for (show::Field& field : fields)
            all.push_back({std::move(field), &configuration, readable(owner)});
    };
    if (!is_code_file(path)) add(show::fields_of(configuration), "");
    for (const Target& target : configuration.targets) {
        if (!is_code_file(path)) add(show::fields_of(target, configuration, folder), target.name);
        std::set<const CompileOptions*> seen;
        for (const Source& source : target.sources)
            if ((!is_compiled_file(path) || source.path == path) && seen.insert(source.options.get()).second)
                add(show::fields_of(source, configuration, folder), paths::filename(source.path));
    }
    return all;
}

/// The model may have been made from another copy of the same text.
bool overlaps(const Span& span, const Span& word) {
    return span && span.begin < word.end && word.begin < span.end && span.file->path() == word.file->path();
}

bool is_set_at(const show::Field& field, const Span& word, Span Origin::* part) {
    return std::ranges::any_of(field.shown, [&](const show::ShownValue& value) {
        return value.origin.is_written() && overlaps(value.origin.*part, word);
    });
}

std::string setting_at(const Span& word, const std::vector<FieldInBuild>& fields) {
    if (const std::string_view named = setting_named(text_of(word)); !named.empty()) return std::string(named);
    for (const auto part : {&Origin::span, &Origin::statement})
        for (const FieldInBuild& each : fields)
            if (is_set_at(each.field, word, part)) return each.field.name;
    return {};
}

void keep_only_macro(std::string_view name, std::vector<FieldInBuild>& fields) {
    for (FieldInBuild& each : fields) {
        std::erase_if(each.field.shown, [&](const show::ShownValue& value) {
            return std::string_view(value.text).substr(0, value.text.find('=')) != name;
        });
        each.field.open_because.clear();
    }
    std::erase_if(fields, [](const FieldInBuild& each) { return each.field.shown.empty(); });
}

std::string value_lines(const FieldInBuild& each, std::string_view folder) {
    std::string text;
    for (const auto& [origin, values] : show::by_origin(each.field, *each.configuration, folder))
        text += fmt::format("  {}{}\n", join(values, " "), origin.empty() ? "" : "  [" + origin + ']');
    if (!each.field.open_because.empty())
        text += fmt::format("  not fully known: it depends on {}\n", each.field.open_because);
    return text.empty() ? "  none\n" : text;
}

/// The builds in which a setting has the same values.
struct Agreement {
    std::string values;
    bool is_set_here = false;
    std::set<std::string> owners;
    std::set<std::string> configurations;
};

std::string some_of(const std::set<std::string>& names) {
    constexpr std::size_t most = 4;
    std::vector<std::string> shown(names.begin(), names.end());
    if (shown.size() > most) {
        shown.resize(most);
        shown.back() = fmt::format("{} more", names.size() - most + 1);
    }
    return join_in_words(shown);
}

/// The values with their origins, a paragraph for each group of builds that agree.
std::string agreements_text(const std::vector<FieldInBuild>& fields, const Span& word) {
    std::vector<Agreement> groups;
    for (const FieldInBuild& each : fields) {
        const std::string values = value_lines(each, paths::parent(word.file->path()));
        const auto known = std::ranges::find(groups, values, &Agreement::values);
        Agreement& group = known != groups.end() ? *known : groups.emplace_back(Agreement{values});
        group.is_set_here = group.is_set_here || is_set_at(each.field, word, &Origin::statement);
        if (!each.owner.empty()) group.owners.insert(each.owner);
        if (!each.configuration->name.empty()) group.configurations.insert(each.configuration->name);
    }
    std::ranges::stable_sort(groups, std::greater(), &Agreement::is_set_here);
    constexpr std::size_t most = 4;
    std::string text;
    for (const Agreement& group : std::span(groups).first(std::min(groups.size(), most)))
        text += fmt::format("{}{}{}{}{}:\n{}", replace_all(fields.front().field.name, "_", " "),
                            group.owners.empty() ? "" : " of ", some_of(group.owners),
                            group.configurations.empty() ? "" : " in ", some_of(group.configurations), group.values);
    return groups.size() > most ? text + "Other files have other values; 'cudagen show' lists all.\n" : text;
}

std::vector<FieldInBuild> fields_in(const Workspace& workspace, const std::string& path) {
    std::vector<FieldInBuild> fields;
    for (const auto& project : workspace.projects)
        for (const Configuration& configuration : project->configurations)
            if (project->requested) std::ranges::move(fields_for(path, configuration), std::back_inserter(fields));
    return fields;
}

/// Letters, digits and underscores, or a number with a dot in it. A view into the file's text.
std::string_view word_at(const SourceFile& file, std::size_t offset) {
    const std::string_view text = file.text();
    const auto is_part = [&](std::size_t at) {
        return is_word_char(text[at]) ||
               (text[at] == '.' && at > 0 && at + 1 < text.size() && is_digit(text[at - 1]) && is_digit(text[at + 1]));
    };
    std::size_t begin = std::min(offset, text.size());
    std::size_t end = begin;
    while (begin > 0 && is_part(begin - 1))
        --begin;
    while (end < text.size() && is_part(end))
        ++end;
    return text.substr(begin, end - begin);
}

std::string gpus_of(Architecture architecture) {
    const std::string cards = example_cards(architecture.plain());
    const std::string_view generation = generation_name(architecture.plain());
    return fmt::format("GPUs of compute capability {}{}{}", architecture.capability(),
                       generation.empty() ? "" : fmt::format(" ({})", generation),
                       cards.empty() ? "" : ", such as " + cards);
}

std::string reach_of(GpuCode code) {
    if (code.ptx && code.architecture.suffix == 0)
        return "It names PTX, a portable form of GPU code. If the program holds that, it also runs on all newer GPUs.";
    std::set<Architecture> known;
    for (const Toolkit& toolkit : toolkits())
        known.insert(toolkit.architectures.begin(), toolkit.architectures.end());
    std::vector<std::string> others;
    for (const Architecture gpu : known)
        if (gpu.suffix == 0 && gpu != code.architecture.plain() && code.runs_on(gpu))
            others.push_back(gpu.capability());
    return others.empty() ? "" : fmt::format("Its code also runs on {}.", join_in_words(others));
}

std::string builders_of(Architecture architecture) {
    const auto range = toolkits_supporting(architecture);
    if (!range) return {};
    if (range->last == newest_toolkit().version)
        return fmt::format("CUDA {} and later can build for it.", range->first.str());
    return fmt::format("CUDA {} to {} can build for it; later releases cannot.", range->first.str(), range->last.str());
}

/// A bare number is an architecture only in a list of them.
std::string architecture_text(std::string_view word, bool is_in_list) {
    std::optional<GpuCode> code = GpuCode::parse(word);
    if (const auto bare = Architecture::parse(replace_all(word, ".", "")); !code && bare && is_in_list)
        code = GpuCode::machine_code_for(*bare);
    if (!code || !toolkits_supporting(code->architecture)) return {};
    std::string text = fmt::format("{} stands for {}.\n", word, gpus_of(code->architecture));
    for (const std::string& sentence : {reach_of(*code), builders_of(code->architecture)})
        if (!sentence.empty()) text += sentence + '\n';
    return text;
}

} // namespace

std::string hover_text(const SourceFile& file, std::size_t offset, const Workspace& workspace) {
    const std::string_view word = word_at(file, offset);
    if (word.empty()) return {};
    std::vector<FieldInBuild> fields = fields_in(workspace, file.path());
    // In a source, the word may be a macro that the build defines.
    const bool is_macro = is_code_file(file.path()) && !word.starts_with("__");
    const std::string setting = is_macro ? "defines" : setting_at(file.span_of(word), fields);
    std::erase_if(fields, [&](const FieldInBuild& each) { return each.field.name != setting; });
    if (is_macro) keep_only_macro(word, fields);
    const std::string_view line = file.line_at(offset);
    const bool is_in_list = !is_code_file(file.path()) &&
                            (setting == "architectures" || icontains(line, "arch") || icontains(line, "gpus"));
    const std::string text = architecture_text(word, is_in_list) + '\n' + agreements_text(fields, file.span_of(word));
    return std::string(trim(printable(text, true)));
}

} // namespace cudagen::editing
