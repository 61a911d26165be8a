#pragma once

#include "formats/cmake/syntax/script_cache.h"
#include "formats/cmake/values/truth.h"
#include "model/evaluation/table.h"

namespace cudagen::cmake {

/// The NAME of `ENV{NAME}` or `CACHE{NAME}`; empty for anything else.
std::string_view name_inside(std::string_view word, std::string_view opening);

/// The scopes, the cache and the environment, and the judgement of whether a name that is not set is empty or
/// unknown.
class Variables {
public:
    explicit Variables(Journal& journal)
        : cache(journal), environment(journal), initial_(journal, nullptr, &cache), current_(&initial_) {}

    Table cache;
    Table environment;

    [[nodiscard]] Table& scope() const { return *current_; }
    /// Returns the scope that was current.
    Table& enter(Table& scope) { return *std::exchange(current_, &scope); }

    /// Null for a name that is certainly not set. Valid until the next change to any variable.
    const Value* find(std::string_view name);
    /// Empty for a name that is not set.
    const Text& text(std::string_view name);
    const std::string& str(std::string_view name) { return text(name).str(); }
    [[nodiscard]] Text environment_text(std::string_view name) const;

    /// Does nothing for a name that is not known.
    void set(std::string_view name, Text value);
    /// A value of CMake's own, which takes the origin of each reference to it.
    void define(std::string_view name, std::string_view value) { set(name, Text(value, {})); }
    void append(std::string_view name, const Text& more, std::string_view separator);
    /// Unsets it there if `value` is null.
    void set_in_parent(std::string_view name, const Value* value);
    /// As `set(… CACHE …)` without FORCE.
    void set_cache_default(std::string_view name, Text value);

    /// The scripts that were run so far. What they assign anywhere is empty until then, not unknown.
    [[nodiscard]] const std::vector<const ScriptFile*>& scripts() const { return scripts_; }
    void add_script(const ScriptFile& script);

    /// Code that could not be read has run, and may have set any variable.
    void expose_to(const std::string& cause);
    [[nodiscard]] const std::string& exposure() const { return exposure_; }
    /// Another package has made its targets and set its variables, whose names need not start with its own.
    void expect_package(std::string_view name);
    /// Variables that start with `PREFIX_` have been set, not all of which we know.
    void expect_prefix(std::string_view prefix);
    [[nodiscard]] const std::vector<std::string>& packages() const { return packages_; }

private:
    [[nodiscard]] bool may_be_set_elsewhere(std::string_view name) const;
    void forget_judgements();

    /// What is set before the top folder starts.
    Table initial_;
    Table* current_;
    std::vector<const ScriptFile*> scripts_;
    std::unordered_set<const ScriptFile*> seen_scripts_;
    /// The names that the first `indexed_scripts_` assign.
    std::unordered_set<std::string_view> assigned_;
    std::size_t indexed_scripts_ = 0;
    std::string exposure_;
    std::vector<std::string> packages_;
    /// In upper case.
    std::unordered_set<std::string> prefixes_;
    /// The answers of may_be_set_elsewhere(), until what it depends on changes.
    NameMap<bool> judged_;
    NameMap<Value> unknowns_;
};

} // namespace cudagen::cmake
