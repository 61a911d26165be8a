#include "formats/visual_studio/msbuild/evaluation/expander.h"

#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/functions.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::msbuild {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Replaces each `<sign>(body)` for which `resolve(body, origin)` gives a value.
template <class Resolve> Text replace_references(Text text, char sign, Resolve resolve) {
    const std::string_view chars = text.str();
    Text result;
    std::size_t done = 0;
    for (std::size_t at = chars.find('('); at != npos; at = chars.find('(', at + 1)) {
        const char before = at > done ? chars[at - 1] : ' ';
        // Metadata within `@(…)` belongs to the items of that list.
        const bool is_skipped_list = sign == '%' && before == '@';
        if (before != sign && !is_skipped_list) continue;
        const std::size_t close = find_closing_parenthesis(chars, at);
        if (close == npos) break;
        if (!is_skipped_list) {
            const Origin reference = text.substr(at - 1, close - at + 2).origin();
            if (const std::optional<Text> value = resolve(chars.substr(at + 1, close - at - 1), reference)) {
                if (at - 1 > done) result += text.substr(done, at - 1 - done);
                result += *value;
                done = close + 1;
            }
        }
        at = close;
    }
    if (done == 0) return text;
    if (done < chars.size()) result += text.substr(done);
    return result;
}

/// The name in `%(Name)` or `%(Type.Name)`, and whether it is about items of this type.
struct MetadataReference {
    std::string_view name;
    bool of_this_type = true;
};

std::optional<MetadataReference> parse_metadata_reference(std::string_view body, std::string_view type) {
    const std::size_t dot = body.find('.');
    const std::string_view name = trim(body.substr(dot + 1));
    const std::string_view qualifier = dot == npos ? type : trim(body.substr(0, dot));
    if (!is_valid_name(name) || (dot != npos && !is_valid_name(qualifier))) return std::nullopt;
    return MetadataReference{name, iequals(qualifier, type)};
}

Text expand_metadata(Text text, const Scope& scope) {
    return replace_references(
        std::move(text), '%', [&](std::string_view body, const Origin& origin) -> std::optional<Text> {
            const auto reference = parse_metadata_reference(body, scope.item_type);
            if (!reference) return std::nullopt;
            static const Item no_item;
            if (auto built_in = built_in_metadata(scope.item ? *scope.item : no_item, reference->name, origin))
                return scope.item ? std::move(built_in) : std::nullopt;
            if (!reference->of_this_type) return Text("", origin);
            if (scope.item != nullptr) return scope.evaluation.metadata(*scope.item, reference->name).text;
            const Value* value = scope.evaluation.definition(scope.item_type, reference->name);
            return value ? value->text : Text("", origin);
        });
}

/// Takes a leading `'…'` off the text, and gives what is between the quotes.
std::optional<std::string_view> take_quoted(std::string_view& text) {
    const std::size_t end = text.find('\'', 1);
    if (!text.starts_with('\'') || end == npos) return std::nullopt;
    const std::string_view inside = text.substr(1, end - 1);
    text = trim(text.substr(end + 1));
    return inside;
}

/// `@(Type)`, with an optional `->'transform'` or `->Count()`, and an optional `, 'separator'`.
std::optional<Text> item_list(std::string_view body, const Origin& origin, const Scope& scope) {
    const std::size_t type_end = std::min({body.find("->"), body.find(','), body.size()});
    const std::string_view type = trim(body.substr(0, type_end));
    if (!is_valid_name(type)) return std::nullopt;
    std::string_view rest = trim(body.substr(type_end));
    const bool counts = iequals(replace_all(rest, " ", ""), "->Count()");
    std::optional<std::string_view> transform = "%(Identity)";
    std::optional<std::string_view> separator = ";";
    if (rest.starts_with("->")) transform = take_quoted(rest = trim(rest.substr(2)));
    if (rest.starts_with(',')) separator = take_quoted(rest = trim(rest.substr(1)));
    if (!counts && (!transform || !separator || !rest.empty())) return Text::unknown("an item function", origin);

    Text list("", origin);
    std::size_t count = 0;
    scope.evaluation.spend(scope.evaluation.items.size(), origin.statement);
    for (const Item& item : scope.evaluation.items) {
        if (!iequals(item.type, type)) continue;
        if (!item.doubt.empty()) return Text::unknown(item.doubt, origin);
        if (count++ > 0 && !counts) list.append(*separator, origin);
        if (!counts) list += expand_metadata({*transform, origin}, {scope.evaluation, scope.file, item.type, &item});
    }
    return counts ? Text(std::to_string(count), origin) : list;
}

/// `MSBuildProjectName`, `MSBuildThisFileDirectory` and their kin.
std::optional<std::string> reserved_property(std::string_view name, const Scope& scope) {
    constexpr std::string_view of_project = "MSBuildProject";
    constexpr std::string_view of_this_file = "MSBuildThisFile";
    const bool is_project = istarts_with(name, of_project);
    if (!is_project && !istarts_with(name, of_this_file)) return std::nullopt;
    const std::string& path = is_project ? scope.evaluation.file.path() : scope.file.path();
    const std::string_view part = name.substr(is_project ? of_project.size() : of_this_file.size());
    if (iequals(part, is_project ? "File" : "")) return escape(paths::filename(path));
    if (iequals(part, "Name")) return escape(paths::stem(path));
    if (iequals(part, "Extension")) return escape(paths::extension(path));
    if (iequals(part, "FullPath")) return escape(path);
    if (iequals(part, "Directory")) return escape(paths::parent(path)) + (is_project ? "" : "/");
    return std::nullopt;
}

} // namespace

bool is_valid_name(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && text.front() != '-' &&
           std::ranges::all_of(text, [](char c) { return is_word_char(c) || c == '-'; });
}

Text read_property(std::string_view name, const Origin& reference, const Scope& scope) {
    if (const auto reserved = reserved_property(name, scope)) return {*reserved, reference};
    Evaluation& evaluation = scope.evaluation;
    // As a folder, CUDA_PATH_V12_4 is known. Whether the machine has it is not.
    if (scope.in_condition && !evaluation.session.options.toolkit && version_of_toolkit_variable(name) &&
        evaluation.properties.find(name) == nullptr)
        return Text::unknown(installed_toolkit_cause, reference);
    return evaluation.properties.read(name, reference);
}

Text expand_properties(Text text, const Scope& scope) {
    return replace_references(std::move(text), '$', [&](std::string_view body, const Origin& reference) {
        Text value =
            is_valid_name(body) ? read_property(body, reference, scope) : call_function(body, reference, scope);
        scope.evaluation.spend(value.size(), reference.statement);
        return std::optional(std::move(value));
    });
}

Text expand_built_in_metadata(Text text, const Item& item) {
    return replace_references(std::move(text), '%', [&](std::string_view body, const Origin& origin) {
        const auto reference = parse_metadata_reference(body, item.type);
        return reference ? built_in_metadata(item, reference->name, origin) : std::nullopt;
    });
}

Text expand(Text text, const Scope& scope) {
    if (text.str().find('(') == npos) return text;
    if (!scope.item_type.empty()) text = expand_metadata(std::move(text), scope);
    text = expand_properties(std::move(text), scope);
    if (scope.sees_items)
        text = replace_references(std::move(text), '@', [&](std::string_view body, const Origin& origin) {
            return item_list(body, origin, scope);
        });
    if (!scope.item_type.empty() || scope.sees_items) scope.evaluation.spend(text.size(), text.origin_at(0).statement);
    return text;
}

} // namespace cudagen::msbuild
