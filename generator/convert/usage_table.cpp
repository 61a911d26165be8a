#include "generator/convert/usage_table.h"

#include <fmt/core.h>

namespace cudagen::generator {
namespace {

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

} // namespace

void UsageTable::add(std::size_t variant, const std::string& file, bool is_cuda, const std::vector<Usage>& usages) {
    const auto side = is_cuda ? &Users::cuda : &Users::host;
    (all_.*side)[variant].insert(file);
    for (const Usage& usage : usages) {
        const auto [place, is_new] = users_.try_emplace(usage);
        if (is_new) order_.push_back(usage);
        (place->second.*side)[variant].insert(file);
    }
}

std::vector<ScopedUsage> UsageTable::scoped(const std::vector<Variant>& variants,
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
                for_any_language ? "" : fmt::format("$<COMPILE_LANGUAGE:{}>", reach == &host ? host_languages : "CUDA");
            const bool already_said = for_any_language && reach == &cuda && !all_.host.empty();
            for (const std::string& condition : reach->all_files)
                if (!already_said) scoped.push_back({usage, conditions_of({condition, language})});
            for (const auto& [condition, files] : reach->some_files)
                scoped.push_back({usage, conditions_of({condition}), files});
        }
    }
    return scoped;
}

} // namespace cudagen::generator
