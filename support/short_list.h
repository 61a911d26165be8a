#pragma once

#include <cstddef>
#include <vector>

namespace cudagen {

/// A vector for lists that mostly have one entry, which then needs no allocation.
template <class T> class ShortList {
public:
    [[nodiscard]] std::size_t size() const { return more_.empty() ? (has_only_ ? 1 : 0) : more_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] const T* begin() const { return more_.empty() ? &only_ : more_.data(); }
    [[nodiscard]] const T* end() const { return begin() + size(); }
    [[nodiscard]] const T& operator[](std::size_t index) const { return begin()[index]; }
    [[nodiscard]] const T& front() const { return *begin(); }
    [[nodiscard]] T& back() { return more_.empty() ? only_ : more_.back(); }

    void push_back(const T& value) {
        if (empty()) {
            only_ = value;
            has_only_ = true;
            return;
        }
        if (more_.empty()) {
            more_.reserve(4);
            more_.push_back(only_);
            has_only_ = false;
        }
        more_.push_back(value);
    }

private:
    T only_{};
    bool has_only_ = false;
    /// All entries, once there are two.
    std::vector<T> more_;
};

} // namespace cudagen
