#pragma once

#include "formats/visual_studio/msbuild/evaluation/script.h"
#include "model/text.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <unordered_map>

namespace cudagen::msbuild {

/// The value of a property or a piece of metadata.
struct Value {
    /// Still escaped.
    Text text;
    /// The last element that assigned it.
    Origin set_by;
};

/// The names are views into files, options, build rules or literals, which all outlive an evaluation.
using Table = std::unordered_map<std::string_view, Value, CaselessHash, CaselessEqual>;

/// What a condition that could not be decided depends on; empty where the thing certainly happens.
using Doubt = std::string;

/// The value after an assignment that a doubt may have skipped.
inline Value assigned(const Text& before, Value after, const Doubt& doubt) {
    if (!doubt.empty()) after.text = merge_branches(before, after.text, doubt);
    return after;
}

/// The properties of one evaluation. A name without a value is empty if the project or one of its imports assigns
/// it anywhere; otherwise only the environment could set it, and it is unknown.
class Properties {
public:
    /// The project cannot assign a global.
    void set_global(std::string_view name, Value value);
    void treat_as_local(std::string_view name) { globals_.erase(name); }
    void set(std::string_view name, Value value, const Doubt& doubt = {});

    /// Null for a name that has not been given a value.
    [[nodiscard]] const Value* find(std::string_view name) const { return value_at(values_, name); }
    /// What `$(name)` gives. Values that stand in no project file take the reference as their origin.
    Text read(std::string_view name, const Origin& reference);
    [[nodiscard]] const Table& all() const { return values_; }

    void declare(const NameSet& names) { declared_.push_back(&names); }
    /// From here on, a name without a value may have got one from an import that could not be read.
    void doubt_unset_names(const Doubt& doubt);
    [[nodiscard]] const Doubt& doubt_about_unset_names() const { return unset_doubt_; }

    /// Whether a name was taken for unknown that a later import turned out to assign.
    [[nodiscard]] bool misjudged_a_name() const;
    /// Takes over what an earlier attempt at the same evaluation learned about names.
    void learn_from(const Properties& earlier);

private:
    [[nodiscard]] bool is_declared(std::string_view name) const;

    Table values_;
    NameSet globals_;
    std::vector<const NameSet*> declared_;
    NameSet learned_;
    std::unordered_set<std::string, CaselessHash, CaselessEqual> taken_for_unknown_;
    Doubt unset_doubt_;
};

} // namespace cudagen::msbuild
