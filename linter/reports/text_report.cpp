#include "linter/reports/text_report.h"

#include "linter/reports/summary.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace cudagen {
namespace {

constexpr std::string_view bold = "1";
constexpr std::string_view blue = "1;34";

/// The nearest offset at or before `offset` that is not inside a UTF-8 sequence.
std::size_t character_start(std::string_view text, std::size_t offset) {
    if (offset >= text.size()) return text.size();
    while (offset > 0 && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80)
        --offset;
    return offset;
}

std::string shown(std::string_view source) { return replace_all(printable(source), "\t", "    "); }

/// The first line of the span with carets under it. A long line is cut down to the part around them.
std::string excerpt(const Finding& finding, const TextStyle& style) {
    constexpr std::size_t lead_in = 60;
    constexpr std::size_t width = 160;
    const SourceFile& file = *finding.where.file;
    const std::string_view line = file.line_at(finding.where.begin);
    if (trim(line).empty()) return {};
    const std::size_t line_begin = file.span_of(line).begin;
    const std::size_t begin = std::min(finding.where.begin - line_begin, line.size());
    const std::size_t from = line.size() > width && begin > lead_in ? character_start(line, begin - lead_in) : 0;
    const std::size_t to = character_start(line, from + width);
    const std::size_t end = std::min(finding.where.end - line_begin, to);

    const std::string before = (from > 0 ? "..." : "") + shown(line.substr(from, begin - from));
    const std::string marked = shown(line.substr(begin, end - begin));
    const std::string after = shown(line.substr(end, to - end)) + (to < line.size() ? "..." : "");
    const std::string number = fmt::format("{:>5} |", file.position(finding.where.begin).line);
    const std::string carets(std::max<std::size_t>(count_characters(marked), 1), '^');
    return fmt::format("{} {}{}{}\n{} {}{}\n", painted(number, blue, style), before, marked, after,
                       painted(std::string(number.size() - 1, ' ') + '|', blue, style),
                       std::string(count_characters(before), ' '), painted(carets, colour_of(finding.severity), style));
}

std::string first_few(std::vector<std::string> names, std::size_t most) {
    if (names.size() <= most) return join(names, ", ");
    const std::size_t others = names.size() - (most - 1);
    names.resize(most - 1);
    return fmt::format("{} and {} more", join(names, ", "), others);
}

std::string first_few_paths(std::vector<std::string> files, const TextStyle& style) {
    for (std::string& file : files)
        file = paths::relative(file, style.folder);
    return first_few(std::move(files), 3);
}

std::string scope_of(const Finding& finding, const TextStyle& style) {
    std::string configurations = first_few(finding.configurations, 8);
    const bool in_own_file = finding.projects.size() == 1 && finding.projects.front() == finding.where.file->path();
    if (configurations.empty() || in_own_file) return configurations;
    return fmt::format("{} of {}", configurations, first_few_paths(finding.projects, style));
}

std::string place_of(const Finding& finding, std::string_view folder) {
    const SourceFile& file = *finding.where.file;
    if (finding.in_binary) return paths::relative(file.path(), folder);
    return fmt::format("{}:{}", describe_place(finding.where, folder), file.position(finding.where.begin).column);
}

std::string help_of(const Finding& finding) {
    if (finding.safety == FixSafety::none) return finding.help;
    const std::string_view option = finding.safety == FixSafety::safe ? "--fix" : "--fix --unsafe-fixes";
    return finding.help.empty() ? fmt::format("{} repairs this", option)
                                : fmt::format("{} ({} does this)", finding.help, option);
}

/// `others` are the further findings that the entry stands for.
std::string entry_text(const Finding& finding, const std::vector<const Finding*>& others, const TextStyle& style) {
    const std::string kind = fmt::format("{}[{}]:", name_of(finding.severity), finding.rule->name);
    std::string text = fmt::format("{} {} {}\n", painted(printable(place_of(finding, style.folder)) + ':', bold, style),
                                   painted(kind, colour_of(finding.severity), style), printable(finding.message));
    text += excerpt(finding, style);
    const auto lines = transformed(others, [](const Finding* other) {
        return std::to_string(other->where.file->position(other->where.begin).line);
    });
    if (const bool one = lines.size() == 1; !lines.empty())
        text += labelled(" also:",
                         fmt::format("{} more {} in this file, at {} {}", lines.size(), one ? "launch" : "launches",
                                     one ? "line" : "lines", first_few(lines, 12)),
                         style);
    text += labelled("   in:", scope_of(finding, style), style);
    text += labelled(" with:", finding.toolkits.empty() ? "" : toolkits_text(finding.toolkits), style);
    text += labelled(" note:", note_of(finding, style.folder), style);
    text += labelled(" help:", help_of(finding), style);
    return text + '\n';
}

/// A file with one unchecked launch usually has many, and the same words serve for all.
bool is_folded(const Finding& finding) { return finding.rule->name == "unchecked-launch"; }

} // namespace

std::string painted(std::string_view text, std::string_view colour, const TextStyle& style) {
    return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : std::string(text);
}

std::string_view colour_of(Severity severity) {
    constexpr std::array<std::string_view, 3> colours{"1;36", "1;33", "1;31"};
    return colours.at(static_cast<std::size_t>(severity));
}

std::string labelled(std::string_view label, std::string_view text, const TextStyle& style) {
    return text.empty() ? "" : fmt::format("{} {}\n", painted(label, bold, style), printable(text));
}

std::string note_of(const Finding& finding, std::string_view folder) {
    std::vector<std::string> parts;
    parts.reserve(finding.related.size() + 1);
    for (const RelatedPlace& place : finding.related)
        parts.push_back(fmt::format("{} at {}", place.message, describe_place(place.where, folder)));
    if (!finding.consequence.empty()) parts.push_back(finding.consequence);
    return join(parts, "; ");
}

std::string findings_text(const std::vector<Finding>& findings, const TextStyle& style) {
    std::map<std::string_view, std::vector<const Finding*>> folded;
    for (const Finding& finding : findings)
        if (is_folded(finding)) folded[finding.where.file->path()].push_back(&finding);
    std::map<const Finding*, std::vector<const Finding*>> others_of;
    for (auto& [path, all] : folded) {
        const auto gravest = std::ranges::max_element(all, {}, &Finding::severity);
        const Finding* first = *gravest;
        all.erase(gravest);
        others_of[first] = std::move(all);
    }
    std::string text;
    for (const Finding& finding : findings)
        if (!is_folded(finding) || others_of.contains(&finding))
            text += entry_text(finding, others_of[&finding], style);
    return text;
}

std::string remarks_text(const LintResult& result, const TextStyle& style) {
    std::map<std::string_view, std::vector<std::string>> projects_by_reason;
    for (const UncheckedProject& unchecked : result.unchecked)
        projects_by_reason[unchecked.reason].push_back(unchecked.project);
    std::string text;
    for (const auto& [reason, projects] : projects_by_reason)
        text += labelled("unchecked:", fmt::format("{}: {}", first_few_paths(projects, style), reason), style);
    for (const std::string& notice : result.notices)
        text += labelled("notice:", notice, style);
    return text;
}

std::string text_report(const LintResult& result, const TextStyle& style, const ReportChoices& choices) {
    std::string text = choices.statistics ? statistics_text(result.findings) : findings_text(result.findings, style);
    if (choices.quiet) return text;
    text += remarks_text(result, style);
    if (constexpr std::size_t many_findings = 20; !choices.statistics && result.findings.size() > many_findings)
        text += statistics_text(result.findings);
    text += summary_text(result);
    if (!choices.knows_gpus && result.cuda_projects > 0)
        text += "No GPU was named (--arch); 'cudagen doctor' checks a project against this machine's.\n";
    return text + left_out_text(result);
}

} // namespace cudagen
