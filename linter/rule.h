#pragma once

#include <span>
#include <string_view>

namespace cudagen {

class BinaryContext;
class RuleContext;
class WorkspaceContext;

enum class Severity { note, warning, error };
std::string_view name_of(Severity severity);

enum class FixSafety { none, safe, unsafe };

/// A rule is one file, `rules/<family>/<name>.cpp`, that defines `cudagen::rules::<name>::rule`. The build
/// registers it by that name, and `explain`, the reference and a test are made from its text.
struct Rule {
    std::string_view name;
    /// "CG" and three digits; the first is the family's.
    std::string_view code;
    /// The highest that it reports.
    Severity severity = Severity::error;
    FixSafety fix = FixSafety::none;
    bool on_by_default = true;
    /// One line, without a full stop.
    std::string_view summary;
    /// Markdown paragraphs: what goes wrong, the error that the user meets, and when the rule stays silent.
    std::string_view explanation;
    /// A project in which the rule finds its fault, and the same one repaired, in the form that Example reads.
    std::string_view bad;
    std::string_view good;
    /// Runs for each configuration that uses CUDA or links with one that does.
    void (*check)(RuleContext& context) = nullptr;
    /// Runs once, for what lies outside the configurations.
    void (*check_workspace)(WorkspaceContext& context) = nullptr;
    /// Runs in `cudagen inspect` alone, once for all the files. The examples of such a rule are shell commands.
    void (*check_binaries)(BinaryContext& context) = nullptr;

    /// "linking", "c-runtime", "bitness", "architectures", "toolkit", "compiling", "source" or "input".
    [[nodiscard]] std::string_view family() const;
};

/// Sorted by code.
std::span<const Rule* const> all_rules();
/// By name or code, ignoring case; null if there is none.
const Rule* find_rule(std::string_view name_or_code);

} // namespace cudagen
