#include "model/edit/architecture_variables.h"

#include "model/edit/architecture_syntax.h"
#include "support/collections.h"
#include "support/text/strings.h"

namespace cudagen::edit {
namespace {

/// The name in the first `${name}` or `$(name)`; empty if there is none.
std::string_view first_variable_in(std::string_view text) {
    const std::size_t begin = std::min(text.find("${"), text.find("$("));
    if (begin == std::string_view::npos) return {};
    return text.substr(begin + 2, text.find_first_of("})", begin) - begin - 2);
}

/// The words that a variable may hold, followed through other variables and loops.
class VariableValues {
public:
    /// It looks in the file of `near`, and in the project's own.
    VariableValues(const Span& near, const Intent& intent, EditContext& context)
        : ignores_case_(editor_of(intent).variables_ignore_case) {
        std::vector files{near.file};
        if (near.file->path() != intent.project->path) files.push_back(&context.files.load(intent.project->path));
        for (const SourceFile* file : files)
            for (const Statement& statement : context.outline(*file, *intent.project))
                statements.push_back(&statement);
    }

    std::vector<const Statement*> statements;
    std::vector<Origin> words;
    bool is_looped_over = false;

    void follow(std::string_view name) {
        constexpr std::size_t most_variables = 8;
        if (name.empty() || followed_.size() == most_variables || std::ranges::count(followed_, name) > 0) return;
        followed_.push_back(name);
        for (const Statement* statement : statements) {
            if (ignores_case_ ? !iequals(statement->variable, name) : statement->variable != name) continue;
            is_looped_over = is_looped_over || statement->kind == Statement::Kind::loops;
            for (const Statement::Value& value : statement->values) {
                if (value.role == Statement::Value::Role::list_name) follow(text_of(value.span));
                if (value.role == Statement::Value::Role::assigned) add_words({value.span, statement->span});
            }
        }
    }

    void add_words(const Origin& text) {
        for (const std::string_view word : split_words(text_of(text.span), "; \t\r\n")) {
            if (contains(word, "$")) follow(first_variable_in(word));
            else words.push_back({text.span.file->span_of(word), text.statement});
        }
    }

    /// Null if no word has its number.
    [[nodiscard]] const Origin* word_for(Architecture architecture) const {
        return first_where(words, [&](const Origin& word) {
            const std::string_view text = text_of(word.span);
            return is_one_of(text.substr(text.find('_') + 1), {architecture.str(), architecture.capability()});
        });
    }

private:
    bool ignores_case_;
    std::vector<std::string_view> followed_;
};

std::optional<Rewrite> rewrite_word(Intent intent, const Origin& word, EditContext& context) {
    intent.at = word;
    return rewrite_architecture(intent, context.statement_of(intent));
}

/// Adds each `sm_61` or `${CODE}` that follows `reference` as the second half of a pair.
void add_second_halves(const Statement& statement, const std::string& reference, std::vector<Origin>& halves) {
    for (const Statement::Value& value : statement.values) {
        const std::string_view text = text_of(value.span);
        for (std::size_t at = 0; (at = text.find(reference + ',', at)) != std::string_view::npos;) {
            const std::string_view before = trim(text.substr(0, at));
            at += reference.size() + 1;
            const bool is_flag = text.substr(at).starts_with("code=");
            if (is_flag) at = std::min(text.find_first_not_of("\\\"", text.find('=', at) + 1), text.size());
            const std::string_view half = text.substr(at, text.find_first_of(" \t\r\n;<>\\\"", at) - at);
            const bool is_code_generation = reference.starts_with("$(") &&
                                            (half.starts_with("sm_") || half.starts_with("$(")) &&
                                            (before.empty() || before.ends_with(';') || before.ends_with("compute_"));
            if (!is_flag && !is_code_generation) continue;
            if (!contains(half, reference)) halves.push_back({value.span.file->span_of(half), statement.span});
        }
    }
}

} // namespace

std::vector<Rewrite> rewrite_second_halves(const Intent& intent, const Rewrite& first, EditContext& context) {
    const auto old_code = GpuCode::parse(intent.old_value);
    if (intent.subject != Subject::architectures || !old_code) return {};
    const std::string variable(context.statement_at(first.at, *intent.project).variable);
    if (variable.empty()) return {};
    const VariableValues unfollowed(first.at.span, intent, context);
    std::vector<Origin> halves;
    for (const Statement* statement : unfollowed.statements)
        for (const std::string& reference : {"${" + variable + '}', "$(" + variable + ')'})
            add_second_halves(*statement, reference, halves);
    std::vector<Rewrite> rewrites;
    for (const Origin& half : halves) {
        VariableValues values = unfollowed;
        values.add_words(half);
        const Origin* word = values.word_for(old_code->architecture);
        const bool can_follow = first.text && word != nullptr && context.is_editable(*word);
        const auto rewrite = can_follow ? rewrite_word(intent, *word, context) : std::nullopt;
        if (!rewrite) throw CannotEdit("the two halves of the architecture are set apart");
        if (*rewrite != first && std::ranges::count(rewrites, *rewrite) == 0) rewrites.push_back(*rewrite);
    }
    return rewrites;
}

std::optional<Rewrite> rewrite_architecture_variable(const Intent& intent, EditContext& context) {
    const auto old_code = GpuCode::parse(intent.old_value);
    if (intent.subject != Subject::architectures || !old_code) return std::nullopt;
    const Origin entry{whole_entry(intent.at.span, context.statement_of(intent)), intent.at.statement};
    VariableValues values(entry.span, intent, context);
    values.follow(first_variable_in(text_of(entry.span)));
    const Origin* word = values.word_for(old_code->architecture);
    if (word == nullptr) return std::nullopt;
    if (values.is_looped_over &&
        (intent.action == Action::remove || std::ranges::count(values.words, word->statement, &Origin::statement) > 1))
        return Rewrite{*word, std::nullopt};
    if (intent.action == Action::remove) return Rewrite{entry, std::nullopt};
    return rewrite_word(intent, *word, context);
}

} // namespace cudagen::edit
