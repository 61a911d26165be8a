#pragma once

#include <span>
#include <vector>

namespace cudagen {

/// A vector for lists that mostly have one entry, which then needs no allocation.
template <class T> class ShortList {
public:
    [[nodiscard]] std::span<const T> all() const {
        return has_only_ ? std::span<const T>(&only_, 1) : std::span<const T>(more_);
    }
    [[nodiscard]] std::size_t size() const { return has_only_ ? 1 : more_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] T& back() { return has_only_ ? only_ : more_.back(); }

    void reserve(std::size_t count) { more_.reserve(count); }

    /// Returns the entries that it added.
    std::span<T> append(std::span<const T> values) {
        if (values.empty()) return {};
        if (values.size() == 1) {
            push_back(values.front());
            return {&back(), 1};
        }
        if (has_only_) {
            more_.reserve(values.size() + 2);
            more_.push_back(only_);
            has_only_ = false;
        }
        more_.insert(more_.end(), values.begin(), values.end());
        return std::span(more_).last(values.size());
    }

    void push_back(const T& value) {
        if (empty()) {
            only_ = value;
            has_only_ = true;
            return;
        }
        if (has_only_) {
            more_.reserve(4);
            more_.push_back(only_);
            has_only_ = false;
        }
        more_.push_back(value);
    }

private:
    bool has_only_ = false;
    T only_{};
    /// All entries, once there are two.
    std::vector<T> more_;
};

} // namespace cudagen
