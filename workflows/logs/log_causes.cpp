#include "workflows/logs/log_causes.h"

#include "support/text/strings.h"
#include "workflows/logs/clue.h"
#include "workflows/logs/parsing/spelling.h"

#include <algorithm>
#include <set>

namespace cudagen {
namespace {

using SignatureKind = LogSignature::Kind;
using DiagnosticLevel = Diagnostic::Level;

struct Candidate {
    const LogSignature* signature;
    std::string_view pattern;
};

std::vector<Candidate> candidates_for(const ParsedLog& log) {
    std::vector<Candidate> candidates;
    for (const LogSignature& signature : log_signatures())
        for (const std::string_view pattern : signature.patterns)
            if (logs::may_match(pattern, log)) candidates.push_back({&signature, pattern});
    return candidates;
}

bool suits(const LogSignature& signature, const Diagnostic& diagnostic) {
    if (diagnostic.level == DiagnosticLevel::warning)
        return signature.kind == SignatureKind::warning || signature.kind == SignatureKind::harmless;
    // The command that a summary quotes may hold any word.
    return diagnostic.level != DiagnosticLevel::summary || signature.kind == SignatureKind::symptom;
}

std::optional<LogCause> first_cause(const Diagnostic& diagnostic, const ParsedLog& log,
                                    const std::vector<Candidate>& candidates) {
    const logs::PatternSubject subject(diagnostic, log);
    for (const auto& [signature, pattern] : candidates) {
        if (!suits(*signature, diagnostic) || !subject.matches(pattern)) continue;
        LogCause cause{.signature = signature,
                       .message = std::string(signature->message),
                       .help = std::string(signature->help),
                       .diagnostic = diagnostic,
                       .line = excerpt_of(diagnostic.shown)};
        logs::Clue clue(log, subject, cause);
        if (signature->examine == nullptr || signature->examine(clue)) return cause;
    }
    return std::nullopt;
}

bool names_cuda(const Diagnostic& diagnostic) {
    return logs::has_any(logs::folded(diagnostic.message), "cuda|nvcc|ptxas|nvlink|cublas|cufft|.cu.o");
}

/// Enough to keep a log from passing as clean.
bool shows_failure(const Diagnostic& diagnostic) {
    if (diagnostic.level != DiagnosticLevel::output) return diagnostic.level == DiagnosticLevel::summary;
    return logs::has_any(logs::folded(diagnostic.message),
                         "no such file or directory|permission denied|segmentation fault|core dumped|terminate called|"
                         "cuda error|cuda_error_|unknown error|error:|fatal|failed:|build failed|build "
                         "stopped|detected in the compilation");
}

/// Lower comes first.
int rank_of(const LogCause& cause) {
    if (cause.signature->kind == SignatureKind::harmless) return 2;
    return cause.diagnostic.level == DiagnosticLevel::warning ? 1 : 0;
}

/// After its first error a compiler often misreads what follows, so later ones count only if they stand alone.
bool may_follow_from(const Diagnostic& earlier, const Diagnostic& later) {
    return later.topic == Diagnostic::Topic::other && earlier.tool == Diagnostic::Tool::compiler &&
           later.tool == earlier.tool && later.file == earlier.file && later.line == earlier.line;
}

/// A line in no tool's form may be chatter, and an exception may only introduce a compiler's output.
bool gives_way(const Diagnostic& diagnostic) {
    return diagnostic.tool == Diagnostic::Tool::unknown ||
           (diagnostic.tool == Diagnostic::Tool::python && icontains(diagnostic.message, "compil"));
}

/// Collects the causes of a log, one diagnostic after the other.
class CauseList {
public:
    void add(const Diagnostic& diagnostic, std::optional<LogCause> cause) {
        const bool is_symptom = cause && cause->signature->kind == SignatureKind::symptom;
        const bool is_error = diagnostic.level == DiagnosticLevel::error && (!cause || cause->stops_the_build());
        if (cause && !is_symptom) {
            const bool is_echo = (last_error_ != nullptr && may_follow_from(*last_error_, diagnostic)) ||
                                 follows_from_thrust(diagnostic);
            if (!is_echo && !has_cause(cause->signature->id)) causes_.push_back(std::move(*cause));
        } else if (is_error && !has_error() && (unknown_ == nullptr || gives_way(*unknown_))) {
            if (unknown_ == nullptr || !gives_way(diagnostic)) unknown_ = &diagnostic;
            if (is_symptom) symptom_ = std::move(cause);
        } else if (is_symptom && !symptom_ && unknown_ == nullptr) {
            symptom_ = std::move(cause);
        }
        if (is_error) last_error_ = &diagnostic;
        if (sign_of_failure_ == nullptr && shows_failure(diagnostic)) sign_of_failure_ = &diagnostic;
    }

    LogReading finish() && {
        if (has_error() && unknown_ != nullptr && gives_way(*unknown_)) unknown_ = nullptr;
        if (unknown_ == nullptr && !has_error() && !symptom_) unknown_ = sign_of_failure_;
        const bool symptom_leads =
            symptom_ && (unknown_ != nullptr ? symptom_->line.number == unknown_->shown.number : !has_error());
        if (symptom_leads) causes_.insert(causes_.begin(), std::move(*symptom_));
        std::ranges::stable_sort(causes_, {}, rank_of);
        LogReading reading{.causes = std::move(causes_)};
        if (unknown_ != nullptr && !symptom_leads) {
            reading.other_error = excerpt_of(unknown_->shown);
            reading.other_error_concerns_cuda = names_cuda(*unknown_);
        }
        return reading;
    }

private:
    [[nodiscard]] bool has_cause(std::string_view id) const {
        return std::ranges::any_of(causes_, [&](const LogCause& cause) { return cause.signature->id == id; });
    }

    /// In a C++ file, Thrust gives hundreds of errors of all kinds in its own headers and those that it includes.
    [[nodiscard]] bool follows_from_thrust(const Diagnostic& diagnostic) const {
        return has_cause("thrust-in-host-file") &&
               logs::has_any(diagnostic.file, "/thrust/|/cub/|/cccl/|/cooperative_groups");
    }

    [[nodiscard]] bool has_error() const { return std::ranges::any_of(causes_, &LogCause::stops_the_build); }

    std::vector<LogCause> causes_;
    std::optional<LogCause> symptom_;
    /// The first error, if it comes before every cause.
    const Diagnostic* unknown_ = nullptr;
    const Diagnostic* last_error_ = nullptr;
    const Diagnostic* sign_of_failure_ = nullptr;
};

} // namespace

LogLine excerpt_of(const LogLine& line) {
    std::size_t length = 400;
    if (line.text.size() <= length) return line;
    while (length > 0 && (static_cast<unsigned char>(line.text[length]) & 0xC0U) == 0x80)
        --length;
    return {line.number, line.text.substr(0, length) + "..."};
}

std::optional<LogCause> cause_of(const Diagnostic& diagnostic, const ParsedLog& log) {
    return first_cause(diagnostic, log, candidates_for(log));
}

LogReading read_log(const ParsedLog& log) {
    const auto candidates = candidates_for(log);
    CauseList list;
    std::set<std::string_view> seen;
    for (const Diagnostic& diagnostic : log.diagnostics)
        if (seen.insert(diagnostic.shown.text).second) list.add(diagnostic, first_cause(diagnostic, log, candidates));
    LogReading reading = std::move(list).finish();
    reading.build = log.build;
    return reading;
}

LogReading read_log(std::string_view text) { return read_log(parse_log(text)); }

} // namespace cudagen
