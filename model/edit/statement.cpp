#include "model/edit/statement.h"

#include "model/build_system.h"
#include "model/edit/draft.h"
#include "support/collections.h"
#include "support/text/strings.h"

namespace cudagen::edit {

const Statement::Value* Statement::value_at(const Span& part) const {
    return first_where(values, [&](const Value& value) { return value.span.contains(end_of(part)); });
}

Span Statement::find(std::string_view text, const Span& near) const {
    const auto find_in = [&](const Span& within) {
        const std::size_t at = ifind(text_of(within), text);
        return at == std::string_view::npos ? Span{} : within.file->span_of(text_of(within).substr(at, text.size()));
    };
    Span found = near ? find_in(near) : Span{};
    for (const Value& value : values)
        if (!found) found = find_in(value.span);
    return found;
}

const std::vector<Statement>& ParsedFiles::outline(const SourceFile& file, const Project& project) {
    return parsed(file, project.build_system->editor->outline);
}

const Statement& ParsedFiles::statement_at(const Origin& origin, const Project& project) {
    if (!origin.statement) throw CannotEdit("the value is not written in any file");
    const auto& statements = outline(*origin.statement.file, project);
    const auto found = std::ranges::lower_bound(statements, origin.statement.begin, {},
                                                [](const Statement& statement) { return statement.span.begin; });
    if (found == statements.end() || found->span != origin.statement) throw CannotEdit("the value is not written out");
    return *found;
}

void correct_value(const Intent& intent, ParsedFiles& files, Draft& draft) {
    if (!intent.at.is_written()) throw CannotEdit("the value is not written in any file");
    const Span wrong = intent.old_value.empty()
                           ? intent.at.span
                           : files.statement_at(intent.at, *intent.project).find(intent.old_value, intent.at.span);
    if (!wrong) throw CannotEdit("the value is not written out");
    draft.replace(wrong, intent.value);
}

} // namespace cudagen::edit
