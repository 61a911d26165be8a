#include "formats/visual_studio/msbuild/evaluation/evaluation.h"

#include "formats/visual_studio/format.h"
#include "formats/visual_studio/msbuild/evaluation/expander.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"

#include <fmt/core.h>

namespace cudagen::msbuild {
namespace {

std::string_view folder_with_slash(std::string_view path) {
    return path.substr(0, path.size() - paths::filename(path).size());
}

std::optional<std::string_view> path_part(const Item& item, std::string_view name) {
    const std::string_view path = item.path;
    const std::size_t root = std::min(path.find('/'), path.size() - paths::filename(path).size()) + 1;
    if (iequals(name, "Filename")) return paths::stem(item.identity);
    if (iequals(name, "Extension")) return paths::extension(item.identity);
    if (iequals(name, "Identity")) return item.identity;
    if (iequals(name, "FullPath")) return path;
    if (iequals(name, "RelativeDir")) return folder_with_slash(item.identity);
    if (iequals(name, "RecursiveDir")) return item.recursive_folder;
    if (iequals(name, "RootDir")) return path.substr(0, root);
    if (iequals(name, "Directory")) return folder_with_slash(path.substr(std::min(root, path.size())));
    return std::nullopt;
}

} // namespace

Evaluation::Evaluation(Session& shared, const xml::Element& root)
    : session(shared), project(root), file(*root.span.file), folder(paths::parent(file.path())) {}

const Value* Evaluation::definition(std::string_view type, std::string_view name) const {
    const Table* table = value_at(definitions, type);
    return table ? value_at(*table, name) : nullptr;
}

Value Evaluation::metadata(const Item& item, std::string_view name) const {
    // What an item took over from another type's definition may still refer to its name.
    const Value* value = value_at(item.metadata, name);
    if (value == nullptr) value = definition(item.type, name);
    return value ? Value{expand_built_in_metadata(value->text, item), value->set_by} : Value{};
}

void Evaluation::spend(std::size_t bytes, const Span& where) {
    constexpr std::size_t most_bytes = std::size_t{256} << 20U;
    spent_ += bytes;
    if (spent_ > most_bytes)
        throw InputError(where ? where : project.start_tag,
                         "the project's values and items add up to more than the limit of 256 MiB");
}

std::string depends_on(std::string_view what, std::string_view cause) {
    return fmt::format("{} depends on {}", what, format().cause_with_remedy(cause));
}

std::optional<Text> built_in_metadata(const Item& item, std::string_view name, const Origin& reference) {
    if (const auto part = path_part(item, name)) return Text(escape(*part), reference);
    if (is_one_of_ignoring_case(name, {"ModifiedTime", "CreatedTime", "AccessedTime"}) ||
        istarts_with(name, "DefiningProject"))
        return Text::unknown("an item's metadata", reference);
    return std::nullopt;
}

} // namespace cudagen::msbuild
