#include "workflows/logs/log_causes.h"

#include "support/strings.h"
#include "toolkit/toolkits.h"

#include <algorithm>
#include <array>

namespace cudagen {
namespace {

std::string without_colour_codes(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t code = std::min(text.find("\x1b[", at), text.size());
        plain += text.substr(at, code - at);
        at = std::min(text.find_first_not_of("0123456789;", code + 2), text.size()) + 1;
    }
    return plain;
}

/// The spelling that patterns are written in. Lines keep their numbers.
std::string in_pattern_spelling(std::string_view text) {
    // Compilers quote as the display language does.
    constexpr std::array<std::string_view, 8> quotes{"‘", "’", "“", "”", "„", "«\u00A0", "\u00A0»", "「"};
    std::string spelled;
    spelled.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const auto is_here = [&](std::string_view quote) { return text.substr(at).starts_with(quote); };
        const auto quote = static_cast<unsigned char>(c) < 0xC2 ? quotes.end() : std::ranges::find_if(quotes, is_here);
        if (quote != quotes.end()) at += quote->size() - 1;
        if (quote != quotes.end() || c == '"') spelled += '\'';
        else spelled += c == '\\' ? '/' : to_lower(c);
    }
    return spelled;
}

std::size_t find_any(std::string_view text, const std::vector<std::string_view>& alternatives) {
    for (const std::string_view alternative : alternatives)
        if (const std::size_t at = text.find(alternative); at != std::string_view::npos) return at;
    return std::string_view::npos;
}

bool has_any(std::string_view text, const std::vector<std::string_view>& alternatives) {
    return find_any(text, alternatives) != std::string_view::npos;
}

/// One of a signature's patterns, ready for the lines of one log.
class LinePattern {
public:
    LinePattern(std::string_view pattern, const LogSignature& owner, std::string_view log) : signature(&owner) {
        while (!pattern.empty() && can_match) {
            const std::size_t end = std::min(pattern.find(" & "), pattern.size());
            const std::string_view text = pattern.substr(0, end);
            pattern.remove_prefix(std::min(end + 3, pattern.size()));
            const char mark = contains(">!~", text.substr(0, 1)) ? text[0] : ' ';
            Part part{mark, split(text.substr(mark == ' ' ? 0 : 1), '|')};
            can_match = mark == '!' || has_any(log, part.alternatives);
            if (mark != '~') parts_.push_back(std::move(part));
        }
    }

    [[nodiscard]] bool matches(std::string_view line) const {
        const std::size_t first = find_any(line, parts_.front().alternatives);
        return first != std::string_view::npos && std::all_of(parts_.begin() + 1, parts_.end(), [&](const Part& part) {
                   return has_any(line.substr(part.mark == '>' ? first : 0), part.alternatives) == (part.mark != '!');
               });
    }

    const LogSignature* signature;
    /// False if the whole log lacks one of the parts.
    bool can_match = true;

private:
    struct Part {
        char mark;
        std::vector<std::string_view> alternatives;
    };
    std::vector<Part> parts_;
};

std::vector<LinePattern> patterns_for(std::string_view log) {
    std::vector<LinePattern> patterns;
    for (const LogSignature& signature : log_signatures())
        for (const std::string_view text : signature.patterns)
            if (LinePattern pattern(text, signature, log); pattern.can_match) patterns.push_back(std::move(pattern));
    return patterns;
}

bool reports_error(std::string_view line) {
    static const std::vector<std::string_view> signs{
        "error:", "error :", "error c", "error lnk",           "error msb",         "cmake error",
        "fatal ", "fehler",  "erreur",  "undefined reference", "undefined symbol",  "segmentation fault",
        "错误",   "エラー",  "오류",    "cannot find -l",      "command not found", "terminate called"};
    static const std::vector<std::string_view> tallies{"0 fehler", "0 erreur", "0 个错误", "0 エラー", "오류 0"};
    return has_any(line, signs) && !has_any(line, tallies);
}

/// What a linker or a build tool adds after the errors themselves.
bool only_sums_up(std::string_view line) {
    static const std::vector<std::string_view> signs{"ld returned", "lnk1120",   "lnk1169",
                                                     "lnk1319",     "make: ***", "linker command failed"};
    return has_any(line, signs);
}

/// Drops the project that MSBuild appends and the caller that the linker names, where "cuda" would mean nothing.
std::string_view without_bystanders(std::string_view line) {
    if (trim(line).ends_with("proj]")) line = line.substr(0, line.rfind(" ["));
    return line.substr(0, line.find(" referenced in function"));
}

/// The path of the file that the error is in does not count.
bool speaks_of_cuda(std::string_view line) {
    static const std::vector<std::string_view> signs{"cuda", "nvcc", "ptxas", "nvlink", "cublas", "cufft", ".cu.o"};
    const std::size_t error = line.find("error");
    return has_any(line.substr(error == std::string_view::npos ? 0 : error), signs);
}

std::optional<Version> toolkit_in(std::string_view log) {
    for (const std::string_view lead : {"cuda compiler identification is nvidia ", "toolkit/cuda/v", "/usr/local/cuda-",
                                        "buildcustomizations/cuda "}) {
        for (std::size_t at = log.find(lead); at != std::string_view::npos; at = log.find(lead, at + 1)) {
            const std::string_view rest = log.substr(at + lead.size(), 16);
            const auto numbers = split(rest.substr(0, rest.find_first_not_of("0123456789.")), '.');
            if (numbers.size() < 2) continue;
            const Version version{parse_int(numbers[0]).value_or(0), parse_int(numbers[1]).value_or(0)};
            // A missing import names the toolkit that was wanted, not the one that is there.
            if (find_toolkit(version) != nullptr && !contains(log, "msb4019")) return version;
            break;
        }
    }
    return std::nullopt;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

LogLine excerpt_of(std::size_t number, std::string_view line) {
    std::size_t length = 400;
    line = trim(line);
    if (line.size() <= length) return {number, std::string(line)};
    while (length > 0 && (static_cast<unsigned char>(line[length]) & 0xC0U) == 0x80)
        --length;
    return {number, std::string(line.substr(0, length)) + "..."};
}

/// Drops the symptoms if anything better is known, and otherwise keeps the most telling one.
void keep_best_causes(LogReading& reading) {
    using enum LogSignature::Kind;
    auto& causes = reading.causes;
    std::ranges::stable_sort(causes, {}, [](const LogCause& found) {
        return std::pair(found.signature->kind, found.signature->kind == symptom ? found.signature : nullptr);
    });
    if (causes.empty()) return;
    const LogSignature* best = causes.front().signature;
    // "nvcc failed" adds nothing to an error line above it.
    const bool has_own_message =
        best->id == "nvcc-failed" && reading.other_error && reading.other_error->number < causes.front().line.number;
    std::erase_if(causes, [&](const LogCause& found) {
        return found.signature->kind == symptom && (found.signature != best || has_own_message);
    });
}

} // namespace

LogReading read_log(std::string_view text) {
    const std::string plain = without_colour_codes(text);
    const std::string spelled = in_pattern_spelling(plain);
    const auto patterns = patterns_for(spelled);
    LogReading reading{.toolkit = toolkit_in(spelled)};
    std::string_view plain_rest = plain;
    std::string_view spelled_rest = spelled;
    for (std::size_t number = 1; !spelled_rest.empty(); ++number) {
        const std::string_view shown = take_line(plain_rest);
        const std::string_view line = without_bystanders(take_line(spelled_rest));
        if (line.size() < 4) continue;
        const auto match = std::ranges::find_if(patterns, [&](const auto& pattern) { return pattern.matches(line); });
        if (match != patterns.end()) {
            if (std::ranges::find(reading.causes, match->signature, &LogCause::signature) == reading.causes.end())
                reading.causes.push_back({match->signature, excerpt_of(number, shown)});
        } else if (!reading.other_error && reports_error(line) && !only_sums_up(line)) {
            reading.other_error = excerpt_of(number, shown);
            reading.other_error_concerns_cuda = speaks_of_cuda(line);
        }
    }
    keep_best_causes(reading);
    return reading;
}

} // namespace cudagen
