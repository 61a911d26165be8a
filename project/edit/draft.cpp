#include "project/edit/draft.h"

#include "support/strings.h"

#include <algorithm>

namespace cudagen::edit {
namespace {

constexpr std::string_view entry_separators = "; \t\r\n";

/// The entry with the separator that it no longer needs.
Span with_separator(const Origin& entry) {
    const SourceFile& file = *entry.span.file;
    const std::string_view text = file.text().substr(0, entry.statement.end);
    const std::size_t begin = entry.span.begin;
    const std::size_t end = entry.span.end;
    const std::size_t next = std::min(text.find_first_not_of(" \t", end), text.size());
    if (text.substr(next, 1) == ";")
        return with_own_lines(file.span(begin, std::min(text.find_first_not_of(" \t", next + 1), text.size())));
    if (const Span lines = with_own_lines(entry.span); lines != entry.span) return lines;
    const std::size_t previous = begin == 0 ? 0 : text.find_last_not_of(" \t", begin - 1) + 1;
    if (previous > 0 && text[previous - 1] == ';') return file.span(previous - 1, end);
    return previous < begin && !starts_line(entry.span) ? file.span(previous, end) : file.span(begin, next);
}

/// Whether the CMake command only adds these entries to a variable, as `set(FLAGS "${FLAGS} -G")` does.
bool only_appends(const Origin& run) {
    const std::string_view text = run.span.file->text();
    const std::string rest = std::string(text.substr(run.statement.begin, run.span.begin - run.statement.begin))
                                 .append(text.substr(run.span.end, run.statement.end - run.span.end));
    const auto words = split_words(rest, "();\" \t\r\n");
    if (words.size() != 3) return false;
    if (iequals(words[0], "set")) return words[2] == "${" + std::string(words[1]) + '}';
    return is_one_of_ignoring_case(words[0], {"list", "string"}) && words[1] == "APPEND";
}

} // namespace

void Draft::replace(const Span& span, std::string text) {
    if (!span) throw CannotEdit("the value is not written in any file");
    TextEdit edit{span, std::move(text)};
    if (text_of(span) != edit.text && std::ranges::find(edits_, edit) == edits_.end())
        edits_.push_back(std::move(edit));
}

void Draft::remove_entry(const Origin& entry) { removed_entries_.push_back(entry); }

void Draft::finish_removal(const Origin& run) {
    const Span lines = run.statement.contains(run.span) && only_appends(run) ? with_own_lines(run.statement) : Span{};
    const bool is_all_of_its_command = lines && std::ranges::none_of(edits_, [&](const TextEdit& edit) {
                                           return lines.contains(edit.span) && edit.span.begin < lines.end;
                                       });
    // What is appended after the run takes its place, and its separator.
    const auto appended = std::ranges::find(edits_, end_of(run.span), &TextEdit::span);
    if (appended != edits_.end() && appended->text.find_first_of(entry_separators) == 0)
        *appended = {run.span, appended->text.substr(1)};
    else if (is_all_of_its_command) replace(lines, "");
    else replace(with_separator(run), "");
}

std::vector<TextEdit> Draft::finish() {
    std::ranges::sort(removed_entries_, {}, [](const Origin& entry) {
        return std::pair<std::string_view, std::uint32_t>(entry.span.file->path(), entry.span.begin);
    });
    std::vector<Origin> runs;
    for (const Origin& entry : removed_entries_) {
        const bool continues =
            !runs.empty() && runs.back().statement == entry.statement &&
            entry.span.file->text().find_first_not_of(entry_separators, runs.back().span.end) >= entry.span.begin;
        if (continues) runs.back().span.end = std::max(runs.back().span.end, entry.span.end);
        else runs.push_back(entry);
    }
    removed_entries_.clear();
    for (const Origin& run : runs)
        finish_removal(run);
    return std::move(edits_);
}

} // namespace cudagen::edit
