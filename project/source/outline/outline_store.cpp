#include "project/source/outline/outline_store.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace cudagen::source {

const Outline* OutlineStore::keep(Outline outline) {
    const std::scoped_lock lock(mutex_);
    outline.id = static_cast<std::uint32_t>(outlines_.size());
    return &outlines_.emplace_back(std::move(outline));
}

OutlineStore::Index OutlineStore::make_index(Outline::Table table) const {
    const auto for_each_name = [&](auto visit) {
        for (const Outline& outline : outlines_) {
            const Word* previous = nullptr;
            for (const Outline::Key& key : outline.keys(table))
                if (key.name != std::exchange(previous, key.name)) visit(std::size_t{key.name->id}, outline.id);
        }
    };
    Index index;
    for_each_name([&](std::size_t word, std::uint32_t) {
        index.starts.resize(std::max(index.starts.size(), word + 2));
        ++index.starts[word + 1];
    });
    std::partial_sum(index.starts.begin(), index.starts.end(), index.starts.begin());
    index.ids.resize(index.starts.empty() ? 0 : index.starts.back());
    std::vector<std::uint32_t> next = index.starts;
    for_each_name([&](std::size_t word, std::uint32_t id) { index.ids[next[word]++] = id; });
    return index;
}

std::span<const std::uint32_t> OutlineStore::ids_naming(Outline::Table table, const Word* name) const {
    const auto slot = static_cast<std::size_t>(table);
    std::call_once(indexed_[slot], [&] { indices_[slot] = make_index(table); });
    const auto& [starts, ids] = indices_[slot];
    if (name == nullptr || name->id + 1 >= starts.size()) return {};
    return std::span(ids).subspan(starts[name->id], starts[name->id + 1] - starts[name->id]);
}

const OutlineStore::Selection& OutlineStore::notable_functions(FunctionTest wanted) const {
    return selections_.get(wanted, [&] {
        Selection selection(outlines_.size());
        for (const Outline& outline : outlines_)
            for (const std::uint32_t index : outline.notable)
                if (wanted(outline.functions[index])) selection[outline.id].push_back(&outline.functions[index]);
        return selection;
    });
}

void OutlineSearch::sort_members() { std::ranges::sort(members_, {}, &Member::id); }

template <class Visit> bool OutlineSearch::any_member(Outline::Table table, const Word* name, Visit visit) const {
    if (constexpr std::size_t few = 24; members_.size() <= few) return std::ranges::any_of(members_, visit);
    // Each side leaps to where the other stands, so the shorter one sets the cost.
    const auto ids = store_->ids_naming(table, name);
    auto member = members_.begin();
    for (auto id = ids.begin(); id != ids.end() && member != members_.end();) {
        if (*id < member->id) id = std::lower_bound(id, ids.end(), member->id);
        else if (member->id < *id) member = std::ranges::lower_bound(member, members_.end(), *id, {}, &Member::id);
        else if (visit(*member++)) return true;
    }
    return false;
}

std::vector<OutlineSearch::Match> OutlineSearch::find(Outline::Table table, const Word* name) const {
    std::vector<std::pair<std::uint32_t, std::span<const Outline::Key>>> hits;
    any_member(table, name, [&](const Member& member) {
        if (const auto keys = member.outline->find(table, name); !keys.empty())
            hits.emplace_back(member.position, keys);
        return false;
    });
    std::ranges::sort(hits, {}, [](const auto& hit) { return hit.first; });
    std::vector<Match> found;
    for (const auto& [position, keys] : hits)
        for (const Outline::Key& key : keys)
            found.push_back({position, key.index});
    return found;
}

std::size_t OutlineSearch::count_definitions(const Word* name, std::size_t enough) const {
    std::size_t count = 0;
    any_member(Outline::Table::functions, name, [&](const Member& member) {
        return std::ranges::any_of(member.outline->find(Outline::Table::functions, name), [&](const Outline::Key& key) {
            return member.outline->functions[key.index].defined && ++count == enough;
        });
    });
    return count;
}

bool OutlineSearch::has(Outline::Table table, const Word* name) const {
    return any_member(table, name, [&](const Member& member) { return !member.outline->find(table, name).empty(); });
}

} // namespace cudagen::source
