#include "formats/visual_studio/msbuild/evaluation/items.h"

#include "formats/visual_studio/msbuild/evaluation/condition.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::msbuild {
namespace {

/// What an item counts for against the limit, with the source that it may become.
constexpr std::size_t item_cost = 4 * sizeof(Item);

bool is_metadata_attribute(std::string_view name) {
    return !is_one_of(name, {"Include", "Exclude", "Update", "Remove", "Condition", "Label", "KeepMetadata",
                             "RemoveMetadata", "KeepDuplicates", "MatchOnMetadata", "MatchOnMetadataOptions", "xmlns"});
}

/// Calls `set(name, value, doubt)` for each piece of metadata that the element gives, in order.
template <class Set>
void for_each_metadata(const xml::Element& element, const Scope& scope, const Doubt& doubt, Set set) {
    for (const xml::Attribute& attribute : element.attributes)
        if (is_metadata_attribute(attribute.name))
            set(attribute.name, Value{expand(attribute.value(), scope), attribute.origin()}, doubt);
    for (const xml::Element& child : element.children)
        if (const Verdict verdict = judge(child, scope, scope.evaluation.folder, doubt))
            set(child.name, Value{expand(content_of(child), scope), child.origin()}, verdict.doubt);
}

bool has_wildcard(std::string_view text) { return text.find_first_of("*?") != std::string_view::npos; }

/// `*.*` matches every name, and a final `**` every file below.
std::string as_glob(std::string pattern) {
    if (pattern.ends_with("/*.*")) pattern.resize(pattern.size() - 2);
    return pattern.ends_with("**") ? pattern + "/*" : pattern;
}

bool matches(const Item& item, const std::string& pattern) {
    return has_wildcard(pattern) ? paths::matches_glob(item.path, pattern, true) : iequals(item.path, pattern);
}

/// Splits at the semicolons outside `@(…)`.
std::vector<Text> split_entries(const Text& list) {
    const std::string_view chars = list.str();
    if (!contains(chars, "@(")) return list.split(';');
    std::vector<Text> entries;
    std::size_t begin = 0;
    for (std::size_t at = 0; at <= chars.size(); ++at) {
        if (chars.substr(at).starts_with("@(")) at = std::min(find_closing_parenthesis(chars, at + 1), chars.size());
        if (at < chars.size() && chars[at] != ';') continue;
        if (Text entry = list.substr(begin, at - begin).trimmed(); !entry.empty()) entries.push_back(std::move(entry));
        begin = at + 1;
    }
    return entries;
}

void add_matches(const Item& pattern, Evaluation& evaluation, std::vector<Item>& added) {
    const auto fixed_part = [](std::string_view text) {
        return text.substr(0, text.find_last_of("/\\", text.find_first_of("*?")) + 1);
    };
    const std::size_t fixed_length = fixed_part(pattern.path).size();
    for (std::string& path : evaluation.session.files.glob(as_glob(pattern.path), true)) {
        Item& item = added.emplace_back(pattern);
        const std::string rest = path.substr(std::min(fixed_length, path.size()));
        item.identity = std::string(fixed_part(pattern.identity)) + rest;
        item.recursive_folder = rest.substr(0, rest.rfind('/') + 1);
        item.path = std::move(path);
    }
}

class ItemEvaluator {
public:
    explicit ItemEvaluator(Evaluation& evaluation) : evaluation_(evaluation) {}

    void evaluate(const xml::Element& group, const Doubt& outer) {
        const Scope scope{.evaluation = evaluation_, .file = *group.span.file, .sees_items = true};
        const Verdict of_group = judge(group, scope, evaluation_.folder, outer);
        if (!of_group) return;
        for (const xml::Element& element : group.children) {
            const Verdict verdict = judge(element, scope, evaluation_.folder, of_group.doubt);
            if (!verdict) continue;
            if (element.attribute("Include") != nullptr) {
                include(element, verdict.doubt);
                continue;
            }
            const xml::Attribute* remove = element.attribute("Remove");
            for (const auto& [index, unsure] : select(element, remove ? *remove : *element.attribute("Update"))) {
                Item& item = evaluation_.items[index];
                const Doubt& doubt = unsure.empty() ? verdict.doubt : unsure;
                if (remove == nullptr) set_metadata(item, element, doubt);
                else if (doubt.empty()) item.type = {};
                else item.doubt = doubt;
            }
        }
    }

private:
    void include(const xml::Element& element, const Doubt& doubt) {
        std::vector<Item> added;
        const Scope scope{evaluation_, *element.span.file};
        for (const Text& entry : split_entries(expand(element.attribute("Include")->value(), scope)))
            add_entry(entry, element, doubt, added);
        if (const xml::Attribute* exclude = element.attribute("Exclude")) {
            for (const std::string& pattern : patterns_of(*exclude)) {
                evaluation_.spend(added.size(), element.start_tag);
                if (is_known(pattern)) std::erase_if(added, [&](const Item& item) { return matches(item, pattern); });
                else
                    for (Item& item : added)
                        item.doubt = unknown_cause(pattern);
            }
        }
        for (Item& item : added)
            set_metadata(item, element, {});
        std::ranges::move(added, std::back_inserter(evaluation_.items));
    }

    /// For `@(Type)` and `@(Type->'transform')`, whose items bring their metadata along. False for another list.
    bool copy_items(const Text& list, const xml::Element& element, const Doubt& doubt, std::vector<Item>& added) {
        const std::string_view body = std::string_view(list.str()).substr(2, list.size() - 3);
        const std::size_t arrow = std::min(body.find("->"), body.size());
        const std::string_view type = trim(body.substr(0, arrow));
        const std::string_view transform = trim(body.substr(std::min(arrow + 2, body.size())));
        const bool is_quoted = transform.starts_with('\'') && transform.find('\'', 1) == transform.size() - 1;
        if (!is_valid_name(type) || (!transform.empty() && !is_quoted)) return false;
        const Table* definition = value_at(evaluation_.definitions, type);
        evaluation_.spend(evaluation_.items.size(), element.start_tag);
        for (const Item& source : evaluation_.items) {
            if (!iequals(source.type, type)) continue;
            Item item = source;
            if (definition != nullptr)
                for (const auto& [name, value] : *definition)
                    item.metadata.try_emplace(name, value);
            if (is_quoted) {
                const Text pattern(transform.substr(1, transform.size() - 2), list.origin());
                item.recursive_folder.clear();
                item.identity =
                    unescape(expand(pattern, {evaluation_, *element.span.file, source.type, &source}).str());
                item.path = is_known(item.identity) ? paths::resolve(evaluation_.folder, item.identity) : item.identity;
            }
            item.type = element.name;
            item.origin = {list.origin().span, element.span};
            if (!doubt.empty()) item.doubt = doubt;
            evaluation_.spend((1 + item.metadata.size()) * item_cost, element.start_tag);
            if (!item.identity.empty()) added.push_back(std::move(item));
        }
        return true;
    }

    void add_entry(const Text& entry, const xml::Element& element, const Doubt& doubt, std::vector<Item>& added) {
        const bool is_list = entry.str().starts_with("@(") && entry.str().ends_with(')');
        if (is_list && copy_items(entry, element, doubt, added)) return;
        const Scope scope{.evaluation = evaluation_, .file = *element.span.file, .sees_items = true};
        for (const Text& part : is_list ? expand(entry, scope).split(';') : std::vector{entry}) {
            const Text possible = inside_possible_entry(part);
            const Text& text = possible.empty() ? part : possible;
            Item item{.type = element.name,
                      .identity = unescape(text.str()),
                      .origin = {text.origin().span, element.span},
                      .doubt = possible.empty() ? doubt : unknown_cause(part.str())};
            item.path = text.known() ? paths::resolve(evaluation_.folder, item.identity) : item.identity;
            const std::size_t before = added.size();
            if (text.known() && has_wildcard(text.str())) add_matches(item, evaluation_, added);
            else added.push_back(std::move(item));
            evaluation_.spend((added.size() - before) * item_cost, element.start_tag);
        }
    }

    void set_metadata(Item& item, const xml::Element& element, const Doubt& doubt) {
        const Scope scope{evaluation_, *element.span.file, item.type, &item, true};
        for_each_metadata(element, scope, doubt, [&](std::string_view name, Value value, const Doubt& why) {
            evaluation_.spend(sizeof(Value) + value.text.size(), element.start_tag);
            if (!why.empty()) value = assigned(evaluation_.metadata(item, name).text, std::move(value), why);
            item.metadata[name] = std::move(value);
        });
    }

    std::vector<std::string> patterns_of(const xml::Attribute& list) {
        std::vector<std::string> patterns;
        const Scope scope{.evaluation = evaluation_, .file = *list.span.file, .sees_items = true};
        for (const Text& entry : expand(list.value(), scope).split(';'))
            patterns.push_back(entry.known() ? as_glob(paths::resolve(evaluation_.folder, unescape(entry.str())))
                                             : entry.str());
        return patterns;
    }

    /// The existing items that a Remove or Update names, each with the doubt that it is meant.
    std::vector<std::pair<std::size_t, Doubt>> select(const xml::Element& element, const xml::Attribute& list) {
        const std::vector<Item>& items = evaluation_.items;
        for (std::size_t index = by_path_.size(); index < items.size(); ++index)
            by_path_.emplace(items[index].path, index);
        std::vector<std::pair<std::size_t, Doubt>> selected;
        for (const std::string& pattern : patterns_of(list)) {
            if (is_known(pattern) && !has_wildcard(pattern)) {
                for (auto [at, end] = by_path_.equal_range(pattern); at != end; ++at)
                    selected.emplace_back(at->second, "");
                continue;
            }
            evaluation_.spend(items.size() * pattern.size(), element.start_tag);
            for (std::size_t index = 0; index < items.size(); ++index)
                if (!is_known(pattern) || matches(items[index], pattern))
                    selected.emplace_back(index, unknown_cause(pattern));
        }
        std::erase_if(selected, [&](const auto& choice) { return !iequals(items[choice.first].type, element.name); });
        std::ranges::sort(selected);
        const auto repeats = std::ranges::unique(selected, {}, [](const auto& choice) { return choice.first; });
        selected.erase(repeats.begin(), repeats.end());
        return selected;
    }

    Evaluation& evaluation_;
    /// The first `by_path_.size()` items. Only Remove and Update need it.
    std::unordered_multimap<std::string, std::size_t, CaselessHash, CaselessEqual> by_path_;
};

} // namespace

void define_items(Evaluation& evaluation, const xml::Element& group, const Doubt& doubt,
                  const std::optional<Origin>& stands_for) {
    const SourceFile& file = *group.span.file;
    const Verdict of_group = judge(group, {evaluation, file}, evaluation.folder, doubt);
    if (!of_group) return;
    for (const xml::Element& definition : group.children) {
        const Scope scope{evaluation, file, definition.name};
        const Verdict verdict = judge(definition, scope, evaluation.folder, of_group.doubt);
        if (!verdict) continue;
        Table& table = evaluation.definitions[definition.name];
        for_each_metadata(definition, scope, verdict.doubt, [&](std::string_view name, Value value, const Doubt& why) {
            if (stands_for) value = {{value.text.str(), *stands_for}, *stands_for};
            Value& slot = table[name];
            slot = assigned(slot.text, std::move(value), why);
        });
    }
}

void evaluate_items(Evaluation& evaluation, const std::vector<std::pair<const xml::Element*, Doubt>>& groups) {
    ItemEvaluator evaluator(evaluation);
    for (const auto& [group, doubt] : groups)
        evaluator.evaluate(*group, doubt);
    // Removed items have kept their places until now.
    std::erase_if(evaluation.items, [](const Item& item) { return item.type.empty(); });
}

} // namespace cudagen::msbuild
