#include "project/edit/architecture_variables.h"

#include "project/edit/architecture_syntax.h"
#include "support/strings.h"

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
    VariableValues(std::vector<const SourceFile*> files, bool is_cmake, EditContext& context)
        : files_(std::move(files)), is_cmake_(is_cmake), context_(context) {}

    std::vector<Origin> words;
    bool is_looped_over = false;

    void follow(std::string_view name) {
        constexpr std::size_t most_variables = 8;
        if (name.empty() || followed_.size() == most_variables || std::ranges::count(followed_, name) > 0) return;
        followed_.push_back(name);
        for (const SourceFile* file : files_) {
            if (!is_cmake_) follow_properties(context_.documents.root_of(*file), name);
            else
                for (const cmake::Command& command : context_.script_of(*file).commands)
                    follow_command(command, name);
        }
    }

private:
    void add_words(std::string_view text, const Span& statement) {
        for (const std::string_view word : split_words(text, "; \t\r\n")) {
            if (contains(word, "$")) follow(first_variable_in(word));
            else words.push_back({statement.file->span_of(word), statement});
        }
    }

    void follow_properties(const xml::Element& parent, std::string_view name) {
        for (const xml::Element& child : parent.children) {
            if (parent.name == "PropertyGroup" && iequals(child.name, name))
                add_words(text_of(child.content), child.span);
            else follow_properties(child, name);
        }
    }

    void follow_command(const cmake::Command& command, std::string_view name) {
        const auto& arguments = command.arguments;
        const std::size_t position = command.name == "list" ? 1 : 0;
        if (!is_one_of(command.name, {"set", "list", "foreach"}) || arguments.size() <= position ||
            arguments[position].text != name || (command.name == "list" && arguments.front().text != "APPEND"))
            return;
        is_looped_over = is_looped_over || command.name == "foreach";
        bool names_lists = false;
        for (std::size_t i = position + 1;
             i < arguments.size() && !is_one_of(arguments[i].text, {"CACHE", "PARENT_SCOPE"}); ++i) {
            if (is_one_of(arguments[i].text, {"IN", "LISTS", "ITEMS"})) names_lists = arguments[i].text == "LISTS";
            else if (names_lists) follow(arguments[i].text);
            else add_words(arguments[i].text, command.span);
        }
    }

    std::vector<const SourceFile*> files_;
    bool is_cmake_;
    EditContext& context_;
    std::vector<std::string_view> followed_;
};

std::vector<const SourceFile*> files_around(const Span& span, const Intent& intent, EditContext& context) {
    std::vector files{span.file};
    if (span.file->path() != intent.project->path) files.push_back(&context.files.load(intent.project->path));
    return files;
}

bool has_number_of(const Origin& word, Architecture architecture) {
    const std::string_view text = text_of(word.span);
    return is_one_of(text.substr(text.find('_') + 1), {architecture.str(), architecture.capability()});
}

/// How the variable or property that a statement sets is referred to.
std::string reference_to_assigned(const Span& statement) {
    const auto words = split_words(text_of(statement), "<>() \t\r\n");
    if (text_of(statement).starts_with('<')) return words.empty() ? "" : "$(" + std::string(words[0]) + ')';
    return words.size() > 1 && iequals(words[0], "set") ? "${" + std::string(words[1]) + '}' : "";
}

/// Each `sm_61` or `${CODE}` that follows `reference` as the second half of a pair.
std::vector<Origin> second_halves(const SourceFile& file, const std::string& reference) {
    std::vector<Origin> halves;
    const std::string_view text = file.text();
    for (std::size_t at = 0; (at = text.find(reference + ',', at)) != std::string_view::npos;) {
        at += reference.size() + 1;
        const std::string_view before = text.substr(0, at - reference.size() - 1);
        std::string_view half = text.substr(at, text.find_first_of(" \t\r\n;<>\"", at) - at);
        const bool is_code_generation =
            reference.starts_with("$(") && (half.starts_with("sm_") || half.starts_with("$(")) &&
            (before.ends_with('>') || before.ends_with(';') || before.ends_with("compute_"));
        if (half.starts_with("code=")) half.remove_prefix(half.find('=') + 1);
        else if (!is_code_generation) continue;
        if (!contains(half, "$")) half = half.substr(0, half.find(')'));
        if (!contains(half, reference)) halves.push_back(Origin::at(file.span_of(half)));
    }
    return halves;
}

} // namespace

std::vector<Rewrite> rewrite_second_halves(const Intent& intent, const Rewrite& first, EditContext& context) {
    const auto old_code = GpuCode::parse(intent.old_value);
    const BuildSystem system = intent.project->build_system;
    const std::string reference = reference_to_assigned(first.at.statement);
    if (intent.subject != Subject::architectures || !old_code || system == BuildSystem::vcproj || reference.empty())
        return {};
    std::vector<Rewrite> rewrites;
    const auto files = files_around(first.at.span, intent, context);
    for (const SourceFile* file : files) {
        for (const Origin& half : second_halves(*file, reference)) {
            VariableValues values(files, system == BuildSystem::cmake, context);
            values.follow(first_variable_in(text_of(half.span)));
            if (!contains(text_of(half.span), "$")) values.words.push_back(half);
            const auto word = std::ranges::find_if(values.words, [&](const Origin& candidate) {
                return has_number_of(candidate, old_code->architecture);
            });
            Intent at_word = intent;
            if (word != values.words.end()) at_word.at = *word;
            const bool can_follow = first.text && word != values.words.end() && context.is_editable(*word);
            const auto rewrite = can_follow ? rewrite_architecture(at_word) : std::nullopt;
            if (!rewrite) throw CannotEdit("the two halves of the architecture are set apart");
            if (*rewrite != first && std::ranges::count(rewrites, *rewrite) == 0) rewrites.push_back(*rewrite);
        }
    }
    return rewrites;
}

std::optional<Rewrite> rewrite_architecture_variable(const Intent& intent, EditContext& context) {
    const auto old_code = GpuCode::parse(intent.old_value);
    const BuildSystem system = intent.project->build_system;
    if (intent.subject != Subject::architectures || !old_code || system == BuildSystem::vcproj) return std::nullopt;
    const Origin entry{whole_entry(intent.at, true), intent.at.statement};
    VariableValues values(files_around(entry.span, intent, context), system == BuildSystem::cmake, context);
    values.follow(first_variable_in(text_of(entry.span)));

    const auto word = std::ranges::find_if(
        values.words, [&](const Origin& candidate) { return has_number_of(candidate, old_code->architecture); });
    if (word == values.words.end()) return std::nullopt;
    if (values.is_looped_over &&
        (intent.action == Action::remove || std::ranges::count(values.words, word->statement, &Origin::statement) > 1))
        return Rewrite{*word, std::nullopt};
    if (intent.action == Action::remove) return Rewrite{entry, std::nullopt};
    Intent at_word = intent;
    at_word.at = *word;
    return rewrite_architecture(at_word);
}

} // namespace cudagen::edit
