#include "generator/description.h"

#include "support/error.h"
#include "support/paths.h"
#include "support/strings.h"

#include <algorithm>

namespace cudagen::generator {

SourceKind source_kind(std::string_view path) {
    const std::string_view extension = paths::extension(path);
    if (iequals(extension, ".cu")) return SourceKind::cuda;
    if (is_one_of_ignoring_case(extension, {".c", ".cc", ".cpp", ".cxx"})) return SourceKind::host;
    if (is_one_of_ignoring_case(extension, {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl"})) return SourceKind::header;
    return SourceKind::other;
}

bool TargetDescription::has_cuda_sources() const {
    return std::ranges::any_of(sources, [](const std::string& path) { return source_kind(path) == SourceKind::cuda; });
}

const TargetDescription& Description::target(const std::string& target_name) const {
    const auto found = std::ranges::find(targets, target_name, &TargetDescription::name);
    if (found == targets.end()) throw Error("there is no target named '" + target_name + "'");
    return *found;
}

const TargetDescription& Description::startup_target() const {
    const auto found = std::ranges::find(targets, Product::executable, &TargetDescription::product);
    return found == targets.end() ? targets.front() : *found;
}

} // namespace cudagen::generator
