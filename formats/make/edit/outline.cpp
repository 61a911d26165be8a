#include "formats/make/edit/outline.h"

#include "formats/make/syntax/scanning.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::make {
namespace {

using edit::Statement;

std::vector<Span> split_at_blanks(const Span& part, bool keeps_groups) {
    std::string text(text_of(part).substr(0, find_syntax(text_of(part), "#")));
    for (std::size_t at = 0; (at = text.find('\\', at)) != nowhere; ++at)
        if (text[at + 1] == '\n' || text[at + 1] == '\r') text[at] = ' ';
    for (std::size_t at = 0; keeps_groups && (at = text.find('$', at)) != nowhere;) {
        const std::size_t length = std::min(end_of_reference(text, at), text.size()) - at;
        text.replace(at, length, length, '_');
    }
    std::vector<Span> words;
    for (std::size_t at = 0; (at = text.find_first_not_of(blanks, at)) != nowhere;) {
        const std::size_t end =
            std::min(keeps_groups ? end_of_word(text, at) : text.find_first_of(blanks, at), text.size());
        words.push_back(part.file->span(part.begin + at, part.begin + end));
        at = end;
    }
    return words;
}

std::vector<WrittenLine> parse_written_lines(const SourceFile& file) {
    std::vector<WrittenLine> lines;
    int depth = 0;
    for (Line& line : parse_lines(file)) {
        if (line.kind == Line::Kind::end_conditional || line.keyword == "endef") --depth;
        const bool opens = line.kind == Line::Kind::conditional || line.kind == Line::Kind::define;
        lines.push_back({std::move(line), depth > 0});
        if (opens) ++depth;
    }
    return lines;
}

} // namespace

std::vector<Statement> outline(const SourceFile& file) {
    std::vector<Statement> statements;
    for (const Line& line : parse_lines(file)) {
        if (line.kind == Line::Kind::blank) continue;
        Statement statement{.span = line.span};
        statement.is_conditional = line.kind == Line::Kind::conditional || line.kind == Line::Kind::otherwise ||
                                   contains(line.rest.str(), "$(wildcard /");
        Span values = line.span;
        const bool assigns = line.kind == Line::Kind::assignment;
        if (assigns) {
            const bool appends = line.assignment.op == Assignment::Operator::append;
            statement.kind = appends ? Statement::Kind::appends : Statement::Kind::sets;
            statement.variable = text_of(line.assignment.name.origin().span);
            values.begin = line.assignment.op_span.end;
        }
        for (const Span& word : split_at_blanks(values, false))
            statement.values.push_back(
                {word, false, assigns ? Statement::Value::Role::assigned : Statement::Value::Role::plain});
        statements.push_back(std::move(statement));
    }
    return statements;
}

std::vector<Span> whole_words(const Span& part) { return split_at_blanks(part, true); }

const std::vector<WrittenLine>& lines_of(const SourceFile& file, edit::ParsedFiles& files) {
    return files.parsed(file, parse_written_lines);
}

const WrittenLine* line_at(const Origin& origin, edit::ParsedFiles& files) {
    if (!origin.is_written()) return nullptr;
    return first_with(lines_of(*origin.statement.file, files), origin.statement, &Line::span);
}

const WrittenLine* first_assignment(std::string_view name, const SourceFile& file, edit::ParsedFiles& files) {
    for (const WrittenLine& line : lines_of(file, files))
        if (line.kind == Line::Kind::assignment && line.assignment.name.str() == name) return &line;
    return nullptr;
}

std::string separator_after(const Span& word, const Span& statement) {
    const bool is_on_later_line = contains(text_of({word.file, statement.begin, word.begin}), "\n");
    return is_on_later_line && edit::starts_line(word) ? " \\\n" + std::string(edit::indent_of(word)) : " ";
}

void add_at_top(const SourceFile& file, const std::string& line, edit::EditContext& context) {
    const std::vector<WrittenLine>& lines = lines_of(file, context);
    auto first = std::ranges::find_if(lines, [](const Line& one) { return one.kind != Line::Kind::blank; });
    if (first == lines.end()) throw edit::CannotEdit("the Makefile is empty");
    // A comment right above a line belongs to it.
    while (first != lines.begin() && !trim(first[-1].written.str()).empty() &&
           !first[-1].written.str().starts_with("#!"))
        --first;
    context.draft.insert_before(first->span, line + '\n');
}

void add_at_end(const SourceFile& file, const std::string& lines, edit::EditContext& context) {
    const std::size_t end = file.text().size();
    if (!file.text().ends_with('\n')) context.draft.replace(file.span(end, end), "\n");
    context.draft.replace(file.span(end, end), '\n' + lines + '\n');
}

} // namespace cudagen::make
