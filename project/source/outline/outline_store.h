#pragma once

#include "project/source/analyses.h"
#include "project/source/outline/outline.h"

#include <array>
#include <deque>
#include <mutex>

namespace cudagen::source {

/// Owns the outlines of one run and the words that they point to. Thread-safe.
class OutlineStore {
public:
    Words words;

    const Outline* keep(Outline outline);

    // Call the rest only once all outlines are kept.

    /// In no fixed order.
    [[nodiscard]] const std::deque<Outline>& outlines() const { return outlines_; }
    /// By Outline::id.
    using Selection = std::vector<std::vector<const Function*>>;
    /// Those of each Outline::notable that are wanted. A header's are tested once, not once for each unit.
    [[nodiscard]] const Selection& notable_functions(FunctionTest wanted) const;
    /// The result of `analyse(*this)`, which is worked out once.
    template <auto analyse> [[nodiscard]] const auto& analysis() const { return analyses_.of<analyse>(*this); }
    /// The ids of the outlines that have the name in that table, in ascending order.
    [[nodiscard]] std::span<const std::uint32_t> ids_naming(Outline::Table table, const Word* name) const;

private:
    struct Index {
        /// By Word::id, where its entries start in `ids`.
        std::vector<std::uint32_t> starts;
        std::vector<std::uint32_t> ids;
    };

    [[nodiscard]] Index make_index(Outline::Table table) const;

    std::mutex mutex_;
    std::deque<Outline> outlines_;
    mutable std::array<std::once_flag, Outline::table_count> indexed_;
    mutable std::array<Index, Outline::table_count> indices_;
    mutable OnceMap<FunctionTest, Selection> selections_;
    Analyses analyses_;
};

/// Finds a name in a list of outlines, without looking into each where there are hundreds.
class OutlineSearch {
public:
    struct Match {
        /// Of the outline in the list.
        std::uint32_t position = 0;
        /// Of the function or global in the outline.
        std::uint32_t index = 0;
    };

    /// Each of `files` has an `outline`.
    template <class File> OutlineSearch(const OutlineStore& store, const std::vector<File>& files) : store_(&store) {
        members_.reserve(files.size());
        for (const File& file : files)
            members_.push_back({file.outline, file.outline->id, static_cast<std::uint32_t>(members_.size())});
        sort_members();
    }

    /// In the order of the list.
    [[nodiscard]] std::vector<Match> find(Outline::Table table, const Word* name) const;

    /// Counts the functions of that name that have a body, but no further than `enough`.
    [[nodiscard]] std::size_t count_definitions(const Word* name, std::size_t enough) const;
    [[nodiscard]] bool has(Outline::Table table, const Word* name) const;

private:
    struct Member {
        const Outline* outline = nullptr;
        std::uint32_t id = 0;
        std::uint32_t position = 0;
    };

    void sort_members();
    /// Calls `visit` for at least those members that have the name, in any order, until it returns true.
    template <class Visit> bool any_member(Outline::Table table, const Word* name, Visit visit) const;

    const OutlineStore* store_;
    /// By id.
    std::vector<Member> members_;
};

} // namespace cudagen::source
