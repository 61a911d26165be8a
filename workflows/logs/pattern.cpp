#include "workflows/logs/pattern.h"

#include "support/collections.h"
#include "support/text/strings.h"
#include "workflows/logs/parsing/spelling.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace cudagen::logs {
namespace {

struct NumberedError {
    std::string_view number;
    std::string_view name;
};

// From driver_types.h. 1 is left out, since programs use it for any failure.
constexpr auto numbered_errors = std::to_array<NumberedError>({
    {"2", "cudaerrormemoryallocation"},
    {"9", "cudaerrorinvalidconfiguration"},
    {"34", "cudaerrorstublibrary"},
    {"35", "cudaerrorinsufficientdriver"},
    {"46", "cudaerrordevicesunavailable"},
    {"98", "cudaerrorinvaliddevicefunction"},
    {"100", "cudaerrornodevice"},
    {"209", "cudaerrornokernelimagefordevice"},
    {"218", "cudaerrorinvalidptx"},
    {"222", "cudaerrorunsupportedptxversion"},
    {"700", "cudaerrorillegaladdress"},
    {"701", "cudaerrorlaunchoutofresources"},
    {"702", "cudaerrorlaunchtimeout"},
    {"710", "cudaerrorassert"},
    {"716", "cudaerrormisalignedaddress"},
    {"719", "cudaerrorlaunchfailure"},
    {"802", "cudaerrorsystemnotready"},
    {"803", "cudaerrorsystemdrivermismatch"},
    {"101", "cudaerrorinvaliddevice)"},
    {"200", "cuda_error_invalid_image"},
    {"214", "cudaerroreccuncorrectable"},
    {"221", "cudaerrorjitcompilernotfound"},
    {"304", "cudaerroroperatingsystem"},
    {"400", "cudaerrorinvalidresourcehandle"},
    {"715", "cudaerrorillegalinstruction"},
    {"801", "cudaerrornotsupported"},
    {"804", "cudaerrorcompatnotsupportedondevice"},
    // Their numbers before CUDA 10.1, which nothing has now.
    {"30", "cudaerrorunknown"},
    {"38", "cudaerrornodevice"},
    {"48", "cudaerrornokernelimagefordevice"},
    {"59", "cudaerrorassert"},
    {"74", "cudaerrormisalignedaddress"},
    {"77", "cudaerrorillegaladdress"},
    {"999", "cudaerrorunknown"},
});

/// Many programs print only the number of a cudaError_t, as in "CUDA error 35". Gives that error's name in lower
/// case, or nothing. `line` is folded.
std::string_view error_named_by_number(std::string_view line) {
    for (const std::string_view lead :
         {"cuda error code", "cuda error", "cuda runtime error", "cuda failure", "cudaerror_t",
          "cudagetdevicecount returned", "cudaerror", "cuda error status", "cuda_error"}) {
        std::string_view rest = text_after(line, lead);
        rest.remove_prefix(std::min(rest.find_first_not_of(" :!=#("), rest.size()));
        if (const auto* error = first_with(numbered_errors, leading_word(rest), &NumberedError::number))
            return error->name;
    }
    return {};
}

constexpr std::string_view part_separator = " & ";

std::string text_to_match(const Diagnostic& diagnostic) {
    std::string_view line = diagnostic.shown.text;
    // The project that MSBuild appends may have any name.
    if (line.ends_with("proj]")) line = line.substr(0, line.rfind(" ["));
    std::string text = folded(line);
    if (const std::string_view name = error_named_by_number(text); !name.empty()) text.append(" ").append(name);
    return text;
}

} // namespace

std::string_view name_of_topic(Diagnostic::Topic topic) {
    switch (topic) {
    case Diagnostic::Topic::missing_file: return "missing_file";
    case Diagnostic::Topic::unknown_name: return "unknown_name";
    case Diagnostic::Topic::unknown_member: return "unknown_member";
    case Diagnostic::Topic::missing_symbol: return "missing_symbol";
    case Diagnostic::Topic::duplicate_symbol: return "duplicate_symbol";
    case Diagnostic::Topic::missing_library: return "missing_library";
    case Diagnostic::Topic::other: break;
    }
    return "other";
}

PatternSubject::PatternSubject(const Diagnostic& diagnostic, const ParsedLog& log)
    : diagnostic_(diagnostic), log_(log), text_(text_to_match(diagnostic)) {}

bool PatternSubject::matches(std::string_view pattern) const {
    for (; !pattern.empty(); pattern = text_after(pattern, part_separator))
        if (!holds(pattern.substr(0, pattern.find(part_separator)))) return false;
    return true;
}

bool PatternSubject::holds(std::string_view part) const {
    const std::string_view rest = part.substr(1);
    switch (part.front()) {
    case '!': return !holds(rest);
    case '=': return equals_any(name_of_topic(diagnostic_.topic), rest);
    case '@': return has_any(folded(diagnostic_.name), rest);
    case '+': return has_any(folded(diagnostic_.details), rest);
    case '$': return diagnostic_.command && has_any(folded(*diagnostic_.command), rest);
    case '~': return log_.mentions(rest);
    default: return has_any(text_, part);
    }
}

bool may_match(std::string_view pattern, const ParsedLog& log) {
    // An error's name may stand in the log as its number.
    if (contains("!=@+$~", pattern.substr(0, 1)) || (contains(pattern, "cudaerror") && log.mentions("cuda")))
        return true;
    // Each word alone, since CMake may break a sentence anywhere.
    for (const std::string_view alternative : split(pattern.substr(0, pattern.find(part_separator)), '|')) {
        const auto words = split_words(alternative);
        if (std::ranges::all_of(words, [&](std::string_view word) { return log.mentions(word); })) return true;
    }
    return false;
}

} // namespace cudagen::logs
