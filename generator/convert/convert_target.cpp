#include "generator/cmake/script.h"
#include "generator/convert/target_context.h"
#include "model/source_kind.h"
#include "model/text.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace cudagen::generator {
namespace {

std::string_view configuration_part(const Configuration& configuration) {
    return split(configuration.name, '|').front();
}

bool is_debug_configuration(const Configuration& configuration) {
    if (icontains(configuration_part(configuration), "debug")) return true;
    return !icontains(configuration_part(configuration), "release") && configuration.optimised.is(false);
}

bool can_become_target(const Target& target) {
    return (target.is_linked() || target.kind == TargetKind::static_library) &&
           std::ranges::any_of(target.sources, [](const Source& source) {
               const bool compiled = source.compiler == Compiler::host || source.compiler == Compiler::nvcc;
               return compiled && source.certain && source.options->makes_object() && source.exists != false;
           });
}

const Configuration* best_configuration(const Project& project, std::size_t index, bool debug) {
    // The options for Linux and for Windows cannot be told apart afterwards, so only one system is carried over.
    const bool windows = std::ranges::all_of(project.configurations, &Configuration::is_windows);
    const auto rank = [&](const Configuration& configuration) {
        return std::tuple(configuration.bits, configuration.targets[index].compiles_cuda(),
                          is_one_of_ignoring_case(configuration_part(configuration), {"Debug", "Release"}));
    };
    const Configuration* best = nullptr;
    for (const Configuration& configuration : project.configurations)
        if (configuration.is_windows() == windows && index < configuration.targets.size() &&
            can_become_target(configuration.targets[index]) && is_debug_configuration(configuration) == debug &&
            (best == nullptr || rank(configuration) > rank(*best)))
            best = &configuration;
    return best;
}

void list_other_configurations(const Project& project, TargetContext& context) {
    std::vector<std::string> others;
    for (const Configuration& configuration : project.configurations)
        if (!has_item(context.variants, &configuration, &Variant::configuration)) others.push_back(configuration.name);
    if (!others.empty()) context.leave_behind("the settings of " + join_in_words(others));
}

/// Properties such as $(SolutionDir) have become absolute paths, which do not belong in a file that is committed.
std::string with_relative_paths(std::string text, const std::string& project_folder) {
    for (std::string_view folder = project_folder; paths::parent(folder) != folder; folder = paths::parent(folder)) {
        const std::string way = folder == project_folder ? "." : paths::relative(folder, project_folder);
        text = replace_all(text, std::string(folder) + '/', way + '/');
    }
    return text;
}

void list_what_has_no_place(const Variant& variant, TargetContext& context) {
    for (const Unchecked& unchecked : variant.configuration->unchecked)
        context.leave_behind("what could not be evaluated: " + unchecked.reason);
    for (const Entry& step : variant.target->build_steps.entries)
        context.leave_behind("the build step " +
                             with_relative_paths(readable(trim(step.text)), variant.target->folder));
}

void add_loaded_kernel(const Source& source, const std::string& path, const Variant& variant, TargetContext& context) {
    const std::string form = source.options->intermediate_output.value.value_or("");
    if (!is_one_of(form, {"ptx", "cubin", "fatbin", "optix-ir"})) {
        context.leave_behind(fmt::format("{}, which is not compiled to an object file", paths::filename(source.path)));
        return;
    }
    if (&variant != &context.variants.back()) return;
    const std::string written(paths::filename(source.object_file.value.value_or("")));
    const bool has_own_name = !written.empty() && is_known(written) && !paths::has_extension(written, ".obj");
    LoadedKernel kernel{.source = anchored(path),
                        .output =
                            escape_cmake(has_own_name ? written : fmt::format("{}.{}", paths::stem(source.path), form)),
                        .arguments = {"--" + form}};
    for (const ArchitectureEntry& entry : source.options->architectures.entries) {
        // Only a fatbin holds more than one form of the code.
        const bool fits = form == "fatbin" || (kernel.arguments.size() == 1 && entry.code.ptx == (form != "cubin"));
        if (fits && !entry.origin.is_default())
            add_unique(kernel.arguments,
                       fmt::format("-gencode=arch=compute_{},code={}", entry.compiled_as.str(), entry.code.str()));
    }
    if (source.options->standard.is_not(0))
        kernel.arguments.push_back(fmt::format("-std=c++{:02}", *source.options->standard.value));
    for (const Usage& usage : compile_usages(source, variant, context)) {
        if (usage.guard != Usage::Guard::none) continue;
        if (usage.kind == Usage::Kind::include_folder) add_unique(kernel.arguments, "-I" + anchored(usage.value));
        else add_unique(kernel.arguments, (usage.kind == Usage::Kind::define ? "-D" : "") + usage.value);
    }
    add_unique(context.result.languages, "CUDA");
    context.result.loaded_kernels.push_back(std::move(kernel));
}

/// Whether the source goes into the target. If not, and that is a loss, it says so.
bool is_carried(const Source& source, TargetContext& context) {
    const std::string name = readable(paths::filename(source.path));
    // Headers come along for the IDE.
    if (source.compiler == Compiler::none)
        return !source.excluded && source.exists == true && source_kind(source.path) == SourceKind::header;
    if (source.compiler == Compiler::custom) context.leave_behind("the custom build step of " + name);
    else if (!source.certain) context.leave_behind(name + ", which is built under a condition that is not known");
    else if (is_known(source.path) && !context.files.find_ignoring_case(source.path))
        context.leave_behind(name + ", which does not exist; the build may have generated it");
    else return true;
    return false;
}

std::string language_of(const Source& source) {
    if (source.compiler == Compiler::nvcc) return "CUDA";
    const bool forced = has_item(source.options->generated_arguments.entries, "/TP", &Entry::text);
    return paths::has_extension(source.path, ".c") && !forced ? "C" : "CXX";
}

/// Empty where CMake would think the same. Unlike Visual Studio, it minds the case of an extension.
std::string language_to_state(const Source& source) {
    const std::string_view extension = paths::extension(source.path);
    const std::string_view by_extension = extension == ".cu"                              ? "CUDA"
                                          : extension == ".c"                             ? "C"
                                          : is_one_of(extension, {".cc", ".cpp", ".cxx"}) ? "CXX"
                                                                                          : "";
    return language_of(source) == by_extension ? "" : language_of(source);
}

/// The files of one compiler, in each configuration.
using FilesByVariant = std::map<std::size_t, std::set<std::string>>;

/// Where a value holds among the files of one compiler. Each key is the condition on the configuration.
struct Reach {
    std::set<std::string> all_files;
    std::map<std::string, std::vector<std::string>> some_files;
};

Reach reach_of(const FilesByVariant& users, const FilesByVariant& all, const std::vector<Variant>& variants) {
    Reach reach;
    if (users.empty()) return reach;
    if (users == all) return {.all_files = {""}};
    std::map<std::string, std::vector<std::size_t>> variants_of_file;
    for (const auto& [variant, files] : users) {
        if (files == all.at(variant)) reach.all_files.insert(variants[variant].condition);
        else
            for (const std::string& file : files)
                variants_of_file[file].push_back(variant);
    }
    for (const auto& [file, used_in] : variants_of_file)
        reach.some_files[used_in.size() == variants.size() ? "" : variants[used_in.front()].condition].push_back(file);
    return reach;
}

std::vector<std::string> conditions_of(std::vector<std::string> conditions) {
    std::erase(conditions, "");
    return conditions;
}

/// Records which file uses which value in which configuration, and then says each value once, as widely as it holds.
class UsageTable {
public:
    /// `file` is empty for what the target is linked with.
    void add(std::size_t variant, const std::string& file, bool is_cuda, const std::vector<Usage>& usages) {
        const auto side = is_cuda ? &Users::cuda : &Users::host;
        (all_.*side)[variant].insert(file);
        for (const Usage& usage : usages) {
            const auto [place, is_new] = users_.try_emplace(usage);
            if (is_new) order_.push_back(usage);
            (place->second.*side)[variant].insert(file);
        }
    }

    /// In the order of first use. `host_languages` is "CXX" or "C,CXX".
    [[nodiscard]] std::vector<ScopedUsage> scoped(const std::vector<Variant>& variants,
                                                  std::string_view host_languages) const {
        std::vector<ScopedUsage> scoped;
        for (const Usage& usage : order_) {
            const Users& users = users_.at(usage);
            const Reach host = reach_of(users.host, all_.host, variants);
            const Reach cuda = reach_of(users.cuda, all_.cuda, variants);
            // An option always names its language, so that it stays right when a file of another one is added.
            const bool for_any_language = usage.kind != Usage::Kind::option &&
                                          (all_.host.empty() || all_.cuda.empty() || host.all_files == cuda.all_files);
            for (const Reach* reach : {&host, &cuda}) {
                const std::string language =
                    for_any_language ? ""
                                     : fmt::format("$<COMPILE_LANGUAGE:{}>", reach == &host ? host_languages : "CUDA");
                const bool already_said = for_any_language && reach == &cuda && !all_.host.empty();
                for (const std::string& condition : reach->all_files)
                    if (!already_said) scoped.push_back({usage, conditions_of({condition, language})});
                for (const auto& [condition, files] : reach->some_files)
                    scoped.push_back({usage, conditions_of({condition}), files});
            }
        }
        return scoped;
    }

private:
    struct Users {
        FilesByVariant host;
        FilesByVariant cuda;
    };

    std::vector<Usage> order_;
    std::map<Usage, Users> users_;
    Users all_;
};

void convert_sources(TargetContext& context) {
    ConvertedTarget& result = context.result;
    UsageTable table;
    std::map<std::string, std::size_t> index_of;
    for (std::size_t at = 0; at < context.variants.size(); ++at) {
        const Variant& variant = context.variants[at];
        for (const Source& source : variant.target->sources) {
            const auto path = is_carried(source, context) ? context.spell_path(source.path, "the file") : std::nullopt;
            if (!path) continue;
            const bool compiled = source.compiler != Compiler::none;
            if (compiled && !source.options->makes_object()) {
                add_loaded_kernel(source, *path, variant, context);
                continue;
            }
            const auto [place, is_new] = index_of.try_emplace(*path, result.sources.size());
            if (is_new) result.sources.push_back({*path, variant.condition, compiled ? language_to_state(source) : ""});
            else if (result.sources[place->second].condition != variant.condition)
                result.sources[place->second].condition.clear();
            if (!compiled) continue;
            add_unique(result.languages, language_of(source));
            table.add(at, *path, source.compiler == Compiler::nvcc, compile_usages(source, variant, context));
        }
    }
    std::ranges::sort(result.sources, {}, &ConvertedSource::path);
    result.usages = table.scoped(context.variants, has_item(result.languages, "C") ? "C,CXX" : "CXX");
}

/// CMake compiles resources on Windows and passes over them elsewhere. It has no rule for the other kinds.
void convert_other_items(const Configuration& configuration, TargetContext& context) {
    for (const Entry& item : configuration.other_files) {
        const std::string name = readable(paths::filename(item.text));
        if (!paths::has_extension(item.text, ".rc")) context.leave_behind(name + ", which needs another compiler");
        else if (!context.files.find_ignoring_case(item.text)) context.leave_behind(name + ", which does not exist");
        else if (const auto path = context.spell_path(item.text, "the file")) context.result.sources.push_back({*path});
    }
}

void convert_link(TargetContext& context) {
    UsageTable table;
    for (std::size_t at = 0; at < context.variants.size(); ++at)
        table.add(at, "", false, link_usages(context.variants[at], context));
    append_all(context.result.usages, table.scoped(context.variants, ""));
}

} // namespace

std::vector<Variant> choose_variants(const Project& project, std::size_t index) {
    std::vector<Variant> variants;
    // Any build type other than Debug, and none at all, gets the release settings.
    for (const bool debug : {true, false})
        if (const Configuration* best = best_configuration(project, index, debug))
            variants.push_back({best, &best->targets[index], debug ? "$<CONFIG:Debug>" : "$<NOT:$<CONFIG:Debug>>"});
    if (variants.size() == 1) variants.front().condition.clear();
    return variants;
}

void convert_target(const Project& project, TargetContext& context) {
    context.result.kind = context.variants.back().target->kind;
    convert_sources(context);
    convert_other_items(*context.variants.back().configuration, context);
    convert_link(context);
    convert_target_properties(context);
    for (const Variant& variant : context.variants)
        list_what_has_no_place(variant, context);
    list_other_configurations(project, context);
}

} // namespace cudagen::generator
