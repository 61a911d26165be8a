#include "linter/settings/suppressions.h"

#include "linter/settings/rule_selection.h"
#include "model/build_system.h"
#include "model/source_kind.h"
#include "source/outline/outline_set.h"
#include "source/unit.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/system/parallel.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

namespace cudagen {
namespace {

/// One rule name in a comment.
struct Suppression {
    Span name;
    /// Empty if the name is no rule's.
    std::vector<const Rule*> rules;
    Span covered;
    bool used = false;
};

/// The elements or commands of a build file, by where they begin. Empty for a source, and for a file that is broken.
using Statements = std::map<std::uint32_t, Span>;

Statements statements_of(const SourceFile& file, const Workspace& workspace) {
    Statements statements;
    try {
        for (const BuildSystem* system : workspace.build_systems)
            if (system->statements != nullptr && statements.empty())
                for (const Span& span : system->statements(file))
                    statements.emplace(span.begin, span);
    } catch (const InputError&) {
        return {};
    }
    return statements;
}

bool is_comment_line(std::string_view line) {
    return line.starts_with("//") || line.starts_with("/*") || line.starts_with('*') || line.starts_with("<!--") ||
           line.starts_with("# ") || line == "#";
}

/// What follows a comment that has its line to itself.
Span statement_after(const Span& comment_line, const Statements& statements) {
    const SourceFile& file = *comment_line.file;
    const std::string_view text = file.text();
    std::size_t begin = text.find_first_not_of(" \t\r\n", comment_line.end);
    const auto is_comment_at = [&](std::size_t at) { return is_comment_line(trim(file.line_at(at))); };
    while (begin != std::string_view::npos && is_comment_at(begin))
        begin = text.find_first_not_of(" \t\r\n", file.span_of(file.line_at(begin)).end);
    if (begin == std::string_view::npos) return comment_line;
    if (const auto statement = statements.find(static_cast<std::uint32_t>(begin)); statement != statements.end())
        return statement->second;
    const bool is_code = statements.empty() && text[begin] != '#' && !paths::has_extension(file.path(), ".sln");
    const std::size_t end = is_code ? std::min(text.find_first_of(";{", begin), text.size()) : begin;
    return file.span(begin, file.span_of(file.line_at(end)).end);
}

/// The line's text before the comment that holds `at`; nothing if no comment starts right before it.
std::optional<std::string_view> code_before_comment(const SourceFile& file, std::size_t at) {
    const std::string_view line = file.line_at(at);
    const std::string_view before = trim(line.substr(0, at - file.span_of(line).begin));
    for (const std::string_view opener : {"<!--", "//", "/*", "#"})
        if (before.ends_with(opener)) return before.substr(0, before.size() - opener.size());
    return std::nullopt;
}

std::vector<Suppression> suppressions_in(const SourceFile& file, const Workspace& workspace) {
    constexpr std::string_view marker = "cudagen:";
    const std::string_view text = file.text();
    std::vector<Suppression> found;
    std::optional<Statements> statements;
    Span next_statement;
    const auto next_marker = [&](std::size_t from) {
        // Every source is searched, and most are full of the marker's first letters.
        constexpr std::size_t rare_letter = marker.find('g');
        for (std::size_t at = from + rare_letter; (at = text.find(marker[rare_letter], at)) != std::string_view::npos;
             ++at)
            if (text.substr(at - rare_letter).starts_with(marker)) return at - rare_letter;
        return text.size();
    };
    for (std::size_t at = next_marker(0); at < text.size(); at = next_marker(at)) {
        const Span line = file.span_of(file.line_at(at));
        const std::string_view rest = trim(text.substr(at + marker.size(), line.end - at - marker.size()));
        const auto code = code_before_comment(file, at);
        at = line.end;
        if (!code || !rest.starts_with("ignore")) continue;
        if (!statements) statements = statements_of(file, workspace);
        // Comments that follow one another share their statement.
        if (code->empty() && next_statement.begin <= line.end) next_statement = statement_after(line, *statements);
        Span covered = code->empty() ? next_statement : line;
        if (rest.starts_with("ignore-file")) covered = file.span(0, text.size());
        const std::size_t open = rest.find('[');
        const std::size_t close = rest.find(']', open);
        const auto names = close == std::string_view::npos
                               ? std::vector<std::string_view>{}
                               : split_words(rest.substr(open + 1, close - open - 1), ", \t");
        if (names.empty()) found.push_back({file.span_of(rest.substr(0, 0)), {}, covered});
        for (const std::string_view name : names)
            found.push_back({file.span_of(name), rules_named(name), covered});
    }
    return found;
}

/// The files of the projects that the rules have judged, each with the first such project.
std::map<const SourceFile*, std::string_view> judged_files(const Workspace& workspace) {
    std::map<const SourceFile*, std::string_view> files;
    std::unordered_set<const source::Unit*> units;
    source::OutlineSet outlines;
    const auto add_target = [&](const Target& target, const std::string& project) {
        files.emplace(target.origin.span.file, project);
        for (const Source& listed : target.sources)
            if (listed.code && units.insert(listed.code.get()).second)
                for (const auto& [outline, certain] : listed.code->files)
                    if (outlines.insert(*outline)) files.emplace(outline->file, project);
    };
    for (const auto& project : workspace.projects)
        for (const Configuration& configuration : project->configurations) {
            if (!project->requested || !configuration.uses_cuda) continue;
            files.emplace(configuration.origin.span.file, project->path);
            for (const Target& target : configuration.targets)
                add_target(target, project->path);
        }
    files.erase(nullptr);
    return files;
}

/// Searches the files that `by_file` does not have yet.
void add_suppressions(const std::map<const SourceFile*, std::string_view>& files, const Workspace& workspace, int jobs,
                      std::map<const SourceFile*, std::vector<Suppression>>& by_file) {
    std::vector<std::pair<const SourceFile* const, std::vector<Suppression>>*> added;
    for (const auto& [file, project] : files)
        if (const auto [entry, is_new] = by_file.try_emplace(file); is_new) added.push_back(&*entry);
    parallel_for(added.size(), jobs,
                 [&](std::size_t i) { added[i]->second = suppressions_in(*added[i]->first, workspace); });
}

std::string why_unused(const Suppression& suppression) {
    const std::string_view name = text_of(suppression.name);
    if (name.empty()) return "this suppression names no rule; write cudagen: ignore[RULE]";
    if (suppression.rules.empty()) return fmt::format("'{}' is not a rule, so this suppresses nothing", name);
    return fmt::format("there is no finding of {} here to suppress", name);
}

/// The start of the innermost element or command around a place that has the start of a line to itself. In a source,
/// that of the place's own line.
std::size_t start_of_statement_at(const Span& where, const Statements& statements) {
    const SourceFile& file = *where.file;
    const auto start_of_line = [&](std::size_t at) { return file.span_of(trim(file.line_at(at))).begin; };
    for (auto after = statements.upper_bound(where.begin); after != statements.begin();)
        if (const Span& span = (--after)->second; where.begin <= span.end && span.begin <= start_of_line(span.begin))
            return span.begin;
    return where.begin;
}

} // namespace

std::optional<SuppressionComment> suppression_for(const Finding& finding, const Workspace& workspace) {
    const SourceFile& file = *finding.where.file;
    if (finding.in_binary || is_one_of_ignoring_case(paths::extension(file.path()), {".json", ".sln"}))
        return std::nullopt;
    const std::string_view line = file.line_at(start_of_statement_at(finding.where, statements_of(file, workspace)));
    const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
    const std::string words = fmt::format("cudagen: ignore[{}]", finding.rule->name);
    SuppressionComment comment{file.span_of(line.substr(0, 0))};
    if (is_code_file(file.path())) comment.line = fmt::format("{}// {}\n", indent, words);
    else if (trim(file.text()).starts_with('<')) comment.line = fmt::format("{}<!-- {} -->\n", indent, words);
    // After a tab, make would take the comment for a command.
    else comment.line = fmt::format("{}# {}\n", indent.starts_with('\t') ? "" : indent, words);
    return comment;
}

void apply_suppressions(const Workspace& workspace, const LintOptions& options, std::vector<Finding>& findings,
                        std::span<const SourceFile* const> parts) {
    std::map<const SourceFile*, std::vector<Suppression>> by_file;
    const auto suppressions_of = [&](const SourceFile* file) -> std::vector<Suppression>& {
        const auto known = by_file.find(file);
        return known != by_file.end() ? known->second : by_file[file] = suppressions_in(*file, workspace);
    };
    const auto is_suppressed = [&](const Finding& finding) {
        bool suppressed = false;
        for (Suppression& suppression : suppressions_of(finding.where.file))
            if (suppression.covered.begin <= finding.where.begin && finding.where.begin <= suppression.covered.end &&
                has_item(suppression.rules, finding.rule))
                suppressed = suppression.used = true;
        return suppressed;
    };
    std::erase_if(findings, is_suppressed);

    const auto ran = [&](const Rule* rule) { return has_item(options.rules, rule); };
    const Rule* unused = find_rule("unused-suppression");
    if (!ran(unused)) return;
    auto judged = judged_files(workspace);
    // A project that could not be read may need what the others do not.
    if (!judged.empty() && workspace.failures.empty())
        for (const SourceFile* part : parts)
            judged.emplace(part, part->path());
    add_suppressions(judged, workspace, options.jobs, by_file);
    for (const auto& [file, project] : judged)
        for (const Suppression& suppression : suppressions_of(file))
            if (!suppression.used && (suppression.rules.empty() || std::ranges::any_of(suppression.rules, ran)))
                findings.push_back({.rule = unused,
                                    .severity = unused->severity,
                                    .where = suppression.name,
                                    .subject = std::string(text_of(suppression.name)),
                                    .message = why_unused(suppression),
                                    .help = "correct the comment, or remove it",
                                    .projects = {std::string(project)}});
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::pair<std::string_view, std::uint32_t>(finding.where.file->path(), finding.where.begin);
    });
}

} // namespace cudagen
