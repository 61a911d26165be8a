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

} // namespace

std::optional<Rewrite> rewrite_architecture_variable(const Intent& intent, EditContext& context) {
    const auto old_code = GpuCode::parse(intent.old_value);
    const BuildSystem system = intent.project->build_system;
    if (intent.subject != Subject::architectures || !old_code || system == BuildSystem::vcproj) return std::nullopt;
    const Origin entry{whole_entry(intent.at, true), intent.at.statement};
    std::vector files{entry.span.file};
    if (entry.span.file->path() != intent.project->path) files.push_back(&context.files.load(intent.project->path));
    VariableValues values(std::move(files), system == BuildSystem::cmake, context);
    values.follow(first_variable_in(text_of(entry.span)));

    const Architecture old = old_code->architecture;
    const auto word = std::ranges::find_if(values.words, [&](const Origin& candidate) {
        const std::string_view text = text_of(candidate.span);
        return is_one_of(text.substr(text.find('_') + 1), {old.str(), old.capability()});
    });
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
