#include "project/cmake/language/table.h"

#include "project/cmake/values/partial.h"

namespace cudagen::cmake {

namespace {

std::optional<Value> copy_of(const Value* value) { return value != nullptr ? std::optional(*value) : std::nullopt; }

bool is_same_value(const std::optional<Value>& a, const std::optional<Value>& b) {
    return a && b ? a->maybe_unset == b->maybe_unset && a->text.is_same_as(b->text) : !a && !b;
}

} // namespace

Table::Table(Journal& journal, Table* parent, const Table* fallback)
    : journal_(journal), parent_(parent), fallback_(fallback), born_(++journal.clock_) {}

const Table::State& Table::state_in(const Slot& slot) const {
    if (slot.twin == nullptr) return slot;
    if (journal_.pairing.side() == Pairing::Side::both) journal_.pairing.part();
    return journal_.pairing.side() == Pairing::Side::twin ? *slot.twin : slot;
}

const Table::State* Table::state_of(const Key& key) const {
    for (const Table* table = this; table != nullptr; table = table->parent_) {
        if (!table->hashes_[key.hash % hashes_.size()]) continue;
        if (const auto found = table->slots_.find(key); found != table->slots_.end())
            if (const State& state = state_in(found->second); state.bound) return &state;
    }
    return nullptr;
}

bool Table::has_own(std::string_view name) const {
    const auto found = slots_.find(name);
    return found != slots_.end() && state_in(found->second).bound;
}

const Value* Table::lookup(std::string_view name, bool with_fallback) const {
    const Key key(name);
    const State* state = state_of(key);
    if ((state == nullptr || !state->value) && with_fallback && fallback_ != nullptr) state = fallback_->state_of(key);
    return state != nullptr && state->value ? &*state->value : nullptr;
}

const Text& Table::text(std::string_view name) const {
    static const Text none;
    const Value* value = find(name);
    return value != nullptr ? value->text : none;
}

Table::Slot& Table::open(std::string_view name) {
    journal_.budget_.spend(1);
    journal_.pairing.note_write();
    const Key key(name);
    auto found = hashes_[key.hash % hashes_.size()] ? slots_.find(key) : slots_.end();
    if (found == slots_.end()) {
        journal_.budget_.spend(2);
        found = slots_.emplace(name, Slot{}).first;
        hashes_[key.hash % hashes_.size()] = true;
    }
    Slot& slot = found->second;
    if (journal_.branches_.empty()) return slot;
    Journal::Branch& branch = journal_.branches_.back();
    if (born_ < branch.born && slot.recorded_in != branch.born) {
        branch.before.push_back({this, &*found, slot});
        slot.recorded_in = branch.born;
    }
    if (journal_.pairing.side() != Pairing::Side::twin) slot.leader_wrote_in = branch.born;
    if (journal_.pairing.side() != Pairing::Side::leader) slot.twin_wrote_in = branch.born;
    return slot;
}

void Table::detach(std::string_view name) { write(name, copy_of(lookup(name, false))); }

void Table::write(std::string_view name, std::optional<Value> value) {
    Slot& slot = open(name);
    const Pairing::Side side = journal_.pairing.side();
    if (side == Pairing::Side::twin) {
        slot.twin = std::make_shared<const State>(State{std::move(value), true});
    } else {
        if (side == Pairing::Side::both) slot.twin.reset();
        else if (slot.twin == nullptr) slot.twin = std::make_shared<const State>(slot);
        slot.value = std::move(value);
        slot.bound = true;
    }
    if (slot.twin != nullptr && slot.twin->bound == slot.bound && is_same_value(slot.twin->value, slot.value))
        slot.twin.reset();
}

void Table::append_on_one_side(std::string_view name, const Text& more, std::string_view separator) {
    // Each addition copies the value, which a long list could not afford.
    constexpr std::size_t largest_copied = 50'000;
    Text value = text(name);
    if (value.footprint() > largest_copied) journal_.pairing.part();
    if (!value.empty()) value.append(separator, more.origin_at(0));
    set(name, std::move(value += more));
}

void Table::append(std::string_view name, const Text& more, std::string_view separator) {
    Slot& slot = open(name);
    Pairing& pairing = journal_.pairing;
    if (pairing.side() != Pairing::Side::both) return append_on_one_side(name, more, separator);
    if (slot.twin != nullptr && pairing.holds()) {
        for (const Pairing::Side side : {Pairing::Side::twin, Pairing::Side::leader})
            pairing.on(side, [&] { append_on_one_side(name, more, separator); });
        return;
    }
    if (!slot.value) slot.value = Value{text(name)};
    slot.bound = true;
    Value& value = *slot.value;
    if (value.text.is_shared()) journal_.budget_.spend_on(value.text);
    value.maybe_unset = false;
    if (!value.text.empty()) value.text.append(separator, more.origin_at(0));
    value.text += more;
}

void Table::copy(std::string_view name, const Table& source, std::string_view source_name) {
    if (const Value* value = source.lookup(source_name, true)) write(name, *value);
}

Journal::Changes Journal::end_branch() {
    Changes changes = std::move(branches_.back().before);
    const std::size_t born = branches_.back().born;
    branches_.pop_back();
    for (Change& change : changes) {
        std::swap(change.slot, change.entry->second);
        // Only the leader's changes are merged, so the twin's have to be the same.
        const bool differs = change.slot.twin != nullptr || change.entry->second.twin != nullptr ||
                             (change.slot.leader_wrote_in < born) != (change.slot.twin_wrote_in < born);
        if (differs || pairing.side() != Pairing::Side::both) pairing.part();
    }
    std::erase_if(changes, [&](const Change& change) { return change.slot.leader_wrote_in < born; });
    return changes;
}

void Journal::apply(const Changes& changes) {
    for (const Change& change : changes)
        change.table->write(change.entry->first, change.slot.value);
}

void Journal::merge_entry(const Change& change, const std::optional<Value>& other, bool change_is_first,
                          std::string_view cause) {
    const std::optional<Value>& own = change.slot.value;
    if (!own && !other) return change.table->unset(change.entry->first);
    const Value unset{{}, true};
    const Value& a = own ? *own : unset;
    const Value& b = other ? *other : unset;
    budget_.spend_on_list(a.text);
    budget_.spend_on_list(b.text);
    Text merged = change_is_first ? merge_values(a.text, b.text, cause) : merge_values(b.text, a.text, cause);
    change.table->set(change.entry->first, Value{std::move(merged), a.maybe_unset || b.maybe_unset});
}

void Journal::merge(const Changes& one, const Changes& other, std::string_view cause) {
    // The other side of every change is found first, since merging a parent's entry changes what a child sees.
    std::unordered_map<const Table::Named*, const Change*> unpaired;
    for (const Change& change : other)
        unpaired.emplace(change.entry, &change);
    std::vector<std::pair<const Change*, std::optional<Value>>> pairs;
    pairs.reserve(one.size() + other.size());
    const auto before = [](const Change& change) { return copy_of(change.table->find(change.entry->first)); };
    for (const Change& change : one) {
        const auto partner = unpaired.extract(change.entry);
        pairs.emplace_back(&change, partner ? partner.mapped()->slot.value : before(change));
    }
    for (const Change& change : other)
        if (unpaired.contains(change.entry)) pairs.emplace_back(&change, before(change));
    for (std::size_t i = 0; i < pairs.size(); ++i)
        merge_entry(*pairs[i].first, pairs[i].second, i < one.size(), cause);
}

void Journal::blur(const Changes& changes, std::string_view cause) {
    merge(changes, {}, cause);
    for (const Change& change : changes) {
        const Value* value = change.table->find(change.entry->first);
        if (value == nullptr || value->text.known()) continue;
        if (const Text unknown = Text::unknown(cause, value->text.origin()); contains(value->text.str(), ";"))
            change.table->append(change.entry->first, unknown);
        else change.table->set(change.entry->first, Value{unknown, value->maybe_unset});
    }
}

} // namespace cudagen::cmake
