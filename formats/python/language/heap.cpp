#include "formats/python/language/heap.h"

#include <algorithm>

namespace cudagen::python {

class Heap::Merger {
public:
    Merger(Heap& merged, const Heap& other, const std::string& cause)
        : merged_(merged), one_(merged.copy()), other_(other), cause_(cause) {}

    Value values(const Value& a, const Value& b, int depth = 0) {
        if (a.is_same_as(b)) return a;
        // Collections may hold themselves.
        constexpr int deepest = 6;
        const bool are_alike = a.kind == b.kind && a.str() == b.str() && (a.is_sequence() || a.has_keys());
        if (!are_alike || depth > deepest) return Value::unknown(cause_);
        return merged_.store(a, objects(a.address, b.address, depth + 1));
    }

    Items objects(std::size_t a, std::size_t b, int depth) {
        const Object& one = *one_.objects_.at(a);
        const Object& other = *other_.objects_.at(b);
        merged_.budget_->spend(4 * (one.items.size() + other.items.size()));
        return one.has_keys ? by_key(one.items, other.items, depth) : in_order(one.items, other.items);
    }

private:
    [[nodiscard]] Item doubted(Item item) const {
        if (item.doubt.empty()) item.doubt = cause_;
        return item;
    }

    Items by_key(const Items& one, const Items& other, int depth) {
        merged_.budget_->spend(one.size() * other.size() / 64);
        Items all;
        for (const Item& item : one) {
            const Item* twin = find_item(other, item.key.str());
            if (twin == nullptr) all.push_back(doubted(item));
            else all.push_back({values(item.value, twin->value, depth), std::max(item.doubt, twin->doubt), item.key});
        }
        for (const Item& item : other)
            if (find_item(one, item.key.str()) == nullptr) all.push_back(doubted(item));
        return all;
    }

    /// What both share at the start and the end stays, and each item between may be there or not.
    [[nodiscard]] Items in_order(const Items& one, const Items& other) const {
        const auto same = [](const Item& a, const Item& b) {
            return a.value.is_same_as(b.value) && a.doubt == b.doubt;
        };
        const auto [head, other_head] = std::ranges::mismatch(one, other, same);
        const auto [tail, other_tail] = std::mismatch(one.rbegin(), std::make_reverse_iterator(head), other.rbegin(),
                                                      std::make_reverse_iterator(other_head), same);
        const auto doubt = [&](const Item& item) { return doubted(item); };
        Items all(one.begin(), head);
        std::transform(head, tail.base(), std::back_inserter(all), doubt);
        std::transform(other_head, other_tail.base(), std::back_inserter(all), doubt);
        all.insert(all.end(), tail.base(), one.end());
        return all;
    }

    Heap& merged_;
    Heap one_;
    const Heap& other_;
    const std::string& cause_;
};

Value Heap::store(Value collection, Items items) {
    budget_->spend(8);
    collection.address = (*count_)++;
    objects_.resize(*count_);
    objects_.back() = std::make_shared<Object>(Object{std::move(items), collection.has_keys()});
    return collection;
}

Value Heap::make(Value::Kind kind, const Items& items) {
    Value collection = store({kind}, {});
    for (const Item& item : items)
        add(collection, item);
    return collection;
}

Value Heap::make_list(const std::vector<Value>& values, Value::Kind kind) {
    Value collection = make(kind);
    for (const Value& value : values)
        add(collection, {value});
    return collection;
}

const Items& Heap::items(const Value& collection) const {
    const Items& all = objects_.at(collection.address)->items;
    budget_->spend(1 + (all.size() / 16));
    return all;
}

Items Heap::visited(const Value& value) const {
    Items all;
    if (value.is_sequence() || value.is(Value::Kind::dict)) {
        for (const Item& item : items(value))
            all.push_back({value.has_keys() ? item.key : item.value, item.doubt});
    } else if (value.is_known_text()) {
        budget_->spend(4 * value.text.size());
        for (std::size_t at = 0; at < value.text.size(); ++at)
            all.push_back({Value::of(value.text.substr(at, 1))});
    } else {
        all.push_back(Item::any_number(value.is_known() ? "a value that is no list" : value.cause()));
    }
    budget_->spend(all.size());
    return all;
}

Items& Heap::change(const Value& collection) {
    std::shared_ptr<Object>& object = objects_.at(collection.address);
    if (object.use_count() > 1) {
        budget_->spend(4 * object->items.size());
        object = std::make_shared<Object>(*object);
    }
    return object->items;
}

void Heap::add(const Value& collection, Item item) {
    budget_->spend(4);
    Items& all = change(collection);
    const bool is_set = collection.is(Value::Kind::set);
    if (collection.has_keys() && !item.key.is_number() && !item.key.is_known_text())
        item = Item::any_number(item.key.is_known() ? "a key that is no string" : item.key.cause());
    const auto is_replaced = [&](const Item& other) {
        return is_set ? other.value.is_same_as(item.value) : other.key.str() == item.key.str();
    };
    const auto old = is_set || collection.has_keys() ? std::ranges::find_if(all, is_replaced) : all.end();
    if (is_set || collection.has_keys()) budget_->spend(all.size() / 16);
    if (old == all.end()) all.push_back(std::move(item));
    else if (item.doubt.empty()) *old = std::move(item);
    else if (!is_set) old->value = Value::unknown(item.doubt);
}

void Heap::put(const Value& collection, std::string_view key, Value value) {
    add(collection, {std::move(value), {}, Value::of_string(key)});
}

Heap Heap::copy() const {
    budget_->spend(objects_.size() / 4);
    return *this;
}

Value Heap::merge(const Heap& other, const Value& own, const Value& others, const std::string& cause) {
    Merger merger(*this, other, cause);
    objects_.resize(*count_);
    for (std::size_t at = 0; at < other.objects_.size(); ++at) {
        const std::shared_ptr<Object>& theirs = other.objects_[at];
        if (!objects_[at]) {
            objects_[at] = theirs;
        } else if (theirs && theirs != objects_[at]) {
            Items items = merger.objects(at, at, 0);
            objects_[at] = std::make_shared<Object>(Object{std::move(items), theirs->has_keys});
        }
    }
    return merger.values(own, others);
}

} // namespace cudagen::python
