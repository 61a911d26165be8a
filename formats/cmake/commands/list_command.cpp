#include "formats/cmake/commands/commands.h"
#include "formats/cmake/language/observations.h"
#include "formats/cmake/values/partial.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// Orders runs of digits by their value.
bool naturally_less(std::string_view a, std::string_view b) {
    const auto take_run = [](std::string_view& text) {
        const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
        const std::string_view run = text.substr(0, std::max<std::size_t>(digits, 1));
        text.remove_prefix(run.size());
        return run;
    };
    while (!a.empty() && !b.empty()) {
        const std::string_view x = take_run(a);
        const std::string_view y = take_run(b);
        const int by_value = is_digit(x.front()) && is_digit(y.front()) ? compare_versions(x, y) : 0;
        if (x != y) return by_value != 0 ? by_value < 0 : x < y;
    }
    return a.size() < b.size();
}

/// Every subcommand but APPEND, on the entries of one list.
class ListCommand {
public:
    ListCommand(Interpreter& interpreter, const Call& call)
        : interpreter_(interpreter), variables_(interpreter.variables), call_(call) {
        const Value* value = variables_.find(call[1]);
        is_set_ = value != nullptr;
        if (is_set_) list_ = value->text;
        if (!call.text(1).known()) list_ = call.text(1);
        interpreter.budget.spend_on_list(list_);
        entries_ = split_list(list_, Empties::keep);
    }

    void run() {
        const std::string& verb = call_[0];
        if (is_one_of(verb, {"LENGTH", "GET", "JOIN", "SUBLIST", "FIND"}))
            return variables_.set(call_.last(), query(verb).value_or(unknown()));
        if (verb == "POP_BACK" || verb == "POP_FRONT") return pop(verb == "POP_BACK");
        if (verb == "TRANSFORM") return transform();
        if (!is_set_ && !is_one_of(verb, {"PREPEND", "INSERT"})) return;
        variables_.set(call_[1], edit(verb) ? joined() : unknown());
    }

private:
    [[nodiscard]] Text unknown() const { return list_.known() ? call_.unknown_result() : unknown_like(list_); }
    [[nodiscard]] Text joined() const { return entries_.empty() ? call_.result("") : join_list(entries_); }

    /// A negative index counts from the end. Nothing if it is out of range, or if a possible entry may shift it.
    [[nodiscard]] std::optional<std::size_t> position(const std::string& index, std::size_t spare = 0) const {
        const auto number = parse_int(index);
        if (!number) return std::nullopt;
        const auto at = static_cast<std::size_t>(*number < 0 ? *number + std::ssize(entries_) : *number);
        if (at >= entries_.size() + spare) return std::nullopt;
        const auto passed = *number < 0 ? std::span(entries_).subspan(at)
                                        : std::span(entries_).first(std::min(at + 1 - spare, entries_.size()));
        return list_.known() || std::ranges::all_of(passed, &Text::known) ? std::optional(at) : std::nullopt;
    }

    std::optional<Text> query(std::string_view verb) {
        if (verb == "JOIN") {
            interpreter_.budget.spend_bytes(entries_.size() * call_[2].size());
            return join_list(entries_, call_[2]);
        }
        if (verb == "GET") return get();
        if (!list_.known() || !call_.known()) return std::nullopt;
        if (verb == "LENGTH") return call_.result(std::to_string(entries_.size()));
        if (verb == "FIND") {
            const auto found = std::ranges::find(entries_, call_[2], &Text::str);
            return call_.result(found == entries_.end() ? "-1" : std::to_string(found - entries_.begin()));
        }
        const auto begin = position(call_[2]);
        const auto length = parse_int(call_[3]);
        if (entries_.empty()) return Text();
        if (!begin || !length) return std::nullopt;
        const auto rest = std::span(entries_).subspan(*begin);
        return join_list(rest.first(std::min(static_cast<std::size_t>(*length), rest.size())));
    }

    std::optional<Text> get() {
        if (!is_set_) return call_.result("NOTFOUND");
        Texts picked;
        for (const Text& index : call_.from(2, 1)) {
            const auto at = position(index.str());
            if (!at) return std::nullopt;
            interpreter_.budget.spend_on(picked.emplace_back(entries_[*at]));
        }
        return join_list(picked);
    }

    void pop(bool back) {
        for (std::size_t i = 2; i < std::max<std::size_t>(call_.size(), 3); ++i) {
            if (entries_.empty()) {
                variables_.scope().unset(call_[i]);
                continue;
            }
            const auto taken = back ? entries_.end() - 1 : entries_.begin();
            if (i < call_.size()) variables_.set(call_[i], taken->known() ? *taken : unknown());
            if (taken->known()) entries_.erase(taken);
            else entries_ = {unknown()};
        }
        if (is_set_) variables_.set(call_[1], joined());
    }

    bool edit(std::string_view verb) {
        if (verb == "PREPEND") return insert(0, call_.from(2));
        if (verb == "INSERT") return insert(position(call_[2], 1), call_.from(3));
        if (verb == "REMOVE_AT") return remove_at();
        if (verb == "REVERSE") std::ranges::reverse(entries_);
        else if (verb == "REMOVE_ITEM") remove_items();
        else if (verb == "REMOVE_DUPLICATES") remove_duplicates();
        else if (verb == "SORT") sort();
        else return verb == "FILTER" && filter();
        return true;
    }

    bool insert(std::optional<std::size_t> at, std::span<const Text> more) {
        if (at) entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(*at), more.begin(), more.end());
        return at.has_value();
    }

    /// Takes out the entries for which `goes` is yes, and makes those possible for which it is unknown.
    template <class Goes> void remove_where(const std::string& cause, Goes goes) {
        Texts kept;
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            const Truth gone = goes(item_of(entries_[i]), i);
            if (gone != Truth::yes)
                kept.push_back(gone == Truth::no ? entries_[i] : possible_entry(entries_[i], cause));
        }
        entries_ = std::move(kept);
    }

    bool remove_at() {
        std::unordered_set<std::size_t> doomed;
        for (const Text& index : call_.from(2)) {
            const auto at = position(index.str());
            if (!at) return false;
            doomed.insert(*at);
        }
        remove_where({}, [&](const Item&, std::size_t at) { return truth(doomed.contains(at)); });
        return true;
    }

    void remove_items() {
        NameMap<Truth> doomed;
        Truth others = Truth::no;
        for (const Text& argument : call_.from(2)) {
            for (const Text& entry : argument.empty() ? Texts{argument} : split_list(argument, Empties::keep)) {
                const Item item = item_of(entry);
                Truth& gone = item.text.known() ? doomed[item.text.str()] : others;
                gone = either(gone, item.presence());
            }
        }
        remove_where(unknown_cause(call_.unknown_result().str()), [&](const Item& item, std::size_t) {
            const auto found = doomed.find(item.text.str());
            return found != doomed.end() ? found->second : others;
        });
    }

    void remove_duplicates() {
        std::unordered_set<std::string> seen;
        remove_where({}, [&](const Item& item, std::size_t at) {
            return truth((item.text.known() && seen.contains(item.text.str())) ||
                         !seen.insert(entries_[at].str()).second);
        });
    }

    bool filter() {
        const Regex* regex = interpreter_.regex(call_[4]);
        if (regex == nullptr || call_[3] != "REGEX") return false;
        remove_where({}, [&](const Item& item, std::size_t) {
            return truth(item.text.known() &&
                         regex->search(item.text.str(), interpreter_.budget).has_value() != (call_[2] == "INCLUDE"));
        });
        return true;
    }

    void sort() {
        const bool natural = call_.has("NATURAL");
        const bool descending = call_.has("DESCENDING");
        std::vector<std::pair<std::string, Text>> keyed;
        keyed.reserve(entries_.size());
        for (Text& entry : entries_) {
            std::string key = item_of(entry).text.str();
            if (call_.has("FILE_BASENAME")) key = std::string(paths::filename(key));
            keyed.emplace_back(call_.has("INSENSITIVE") ? to_lower(key) : key, std::move(entry));
        }
        interpreter_.budget.spend(4 * keyed.size());
        std::ranges::stable_sort(keyed, [&](const auto& a, const auto& b) {
            const std::string& x = descending ? b.first : a.first;
            const std::string& y = descending ? a.first : b.first;
            return natural ? naturally_less(x, y) : x < y;
        });
        for (std::size_t i = 0; i < keyed.size(); ++i)
            entries_[i] = std::move(keyed[i].second);
    }

    /// Which entries TRANSFORM changes; nothing for a selector that is unknown or out of range.
    std::optional<std::vector<bool>> selection(const Keywords& keywords) {
        const bool by_index = keywords.has("AT") || keywords.has("FOR");
        std::vector<bool> selected(entries_.size(), !by_index);
        std::vector<std::size_t> places;
        const Texts range = keywords.all("FOR");
        for (const Text& index :
             range.empty() ? keywords.all("AT") : Texts{range[0], range[std::min<std::size_t>(1, range.size() - 1)]}) {
            const auto at = position(index.str());
            if (!at) return std::nullopt;
            selected[places.emplace_back(*at)] = range.empty();
        }
        if (!range.empty()) {
            const int step = range.size() > 2 ? parse_int(range[2].str()).value_or(0) : 1;
            if (step <= 0) return std::nullopt;
            for (std::size_t at = places[0]; at <= places[1]; at += static_cast<std::size_t>(step))
                selected[at] = true;
        }
        if (!keywords.has("REGEX")) return selected;
        const Regex* regex = interpreter_.regex(keywords.one("REGEX").str());
        if (regex == nullptr) return std::nullopt;
        for (std::size_t at = 0; at < entries_.size(); ++at)
            selected[at] = regex->search(item_of(entries_[at]).text.str(), interpreter_.budget).has_value();
        return selected;
    }

    Text after_action(const Text& entry) {
        const std::string& action = call_[2];
        interpreter_.budget.spend_on(call_.text(3));
        if (action == "APPEND") return Text(entry) += call_.text(3);
        if (action == "PREPEND") return Text(call_.text(3)) += entry;
        if (action == "TOLOWER" || action == "TOUPPER") return change_case(entry, action == "TOUPPER");
        if (action == "STRIP") return entry.trimmed();
        if (action == "GENEX_STRIP") return strip_generator_expressions(entry);
        if (action != "REPLACE") return unknown();
        return replace_matches(interpreter_, entry, call_.text(3), call_.text(4)).value_or(unknown());
    }

    void transform() {
        const std::size_t operands = call_[2] == "REPLACE" ? 2 : static_cast<std::size_t>(call_[2].ends_with("PEND"));
        const Keywords keywords(call_.from(3 + operands), {"AT", "FOR", "REGEX", "OUTPUT_VARIABLE"});
        const auto selected = selection(keywords);
        for (std::size_t at = 0; selected && at < entries_.size(); ++at) {
            const Item item = item_of(entries_[at]);
            if ((*selected)[at]) entries_[at] = Item{after_action(item.text), item.doubt}.marked();
        }
        const Text output = keywords.one("OUTPUT_VARIABLE");
        variables_.set(output.empty() ? call_[1] : output.str(), selected ? joined() : unknown());
    }

    Interpreter& interpreter_;
    Variables& variables_;
    const Call& call_;
    bool is_set_ = false;
    Text list_;
    Texts entries_;
};

void run_list(Interpreter& interpreter, const Call& call) {
    const bool adds = call[0] == "APPEND" || call[0] == "PREPEND";
    if (adds) observe_assignment(interpreter, call, 1);
    if (adds && call.size() < 3) return;
    if (call[0] == "APPEND") interpreter.variables.append(call[1], join_list(call.from(2)), ";");
    else ListCommand(interpreter, call).run();
}

} // namespace

void add_list_commands(CommandTable& table) { table["list"] = run_list; }

} // namespace cudagen::cmake
