#pragma once

#include "workflows/lint/lint_job.h"
#include "workflows/session/session.h"

namespace cudagen {

struct FixOptions {
    bool unsafe = false;
    /// Keeps a fix that brings other faults to light. One that breaks a file is still undone.
    bool allows_new_findings = false;
    /// Told what each round is about to try, once the work has taken over a second. May be null.
    void (*report_progress)(std::string_view step) = nullptr;
    /// The findings that are not to be repaired, each as identity_of() gives it.
    std::set<std::string> left_alone;
};

struct FixOutcome {
    /// How many findings of each rule were repaired, by its name.
    std::map<std::string_view, std::size_t> repaired;
    /// The findings that were repaired or went away with another, each as identity_of() gives it.
    std::set<std::string> cured;
    /// Why a finding's fix was not made, by its identity.
    std::map<std::string, std::string> refused;
    /// By identity_with_line(), since one of the findings with an identity may be repaired and another not.
    std::set<std::string> repaired_lines;
    std::set<std::string> refused_lines;

    [[nodiscard]] std::size_t repaired_count() const;
    /// Takes the promise of a fix from those of the findings that did not get theirs, and says why.
    void explain(std::vector<Finding>& findings) const;
    void explain(Finding& finding) const;
};

/// Repairs the job's findings in the session, in rounds, until no fix is left. After each round the files are read
/// and linted again. A fix is undone unless its finding is gone, the builds differ only in what its intents name, and
/// no project ends up with an error or warning that it did not have.
FixOutcome fix_findings(const LintJob& job, const FixOptions& options, Session& session);

} // namespace cudagen
