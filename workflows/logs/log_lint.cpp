#include "workflows/logs/log_lint.h"

#include "support/strings.h"

#include <algorithm>

namespace cudagen {

LintRun lint_for_log(LintJob job, const LogReading& reading, const FileSystem& files) {
    if (!job.read_options.toolkit) job.read_options.toolkit = reading.toolkit;
    auto& rules = job.lint_options.rules;
    rules.clear();
    for (const LogCause& cause : reading.causes)
        for (const auto name : split_words(cause.signature->rules))
            if (const Rule* rule = find_rule(name); rule != nullptr && std::ranges::count(rules, rule) == 0)
                rules.push_back(rule);
    return run_lint(job, files);
}

} // namespace cudagen
