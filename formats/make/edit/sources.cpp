#include "formats/make/edit/commands.h"
#include "formats/make/edit/intents.h"
#include "formats/make/edit/outline.h"
#include "formats/make/syntax/scanning.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::make {
namespace {

class SourceAdder {
public:
    SourceAdder(const Intent& intent, edit::EditContext& context)
        : intent_(intent), context_(context), facts_(*facts_of(*intent.configuration)), link_(link_step(intent)),
          file_(makefile_of(link_, intent)), path_(paths::relative(intent.value, link_.tool.folder)) {}

    void run() {
        if (path_.find_first_of(" \t$#:%'\"\\;=()*?[&|<>`") != std::string::npos)
            throw edit::CannotEdit(fmt::format("make cannot take the name {}", path_));
        const std::vector<Source>& sources = intent_.target->sources;
        if (std::any_of(sources.rbegin(), sources.rend(), [&](const Source& other) { return add_beside(other); }))
            return;
        if (!is_cuda_source(path_)) throw edit::CannotEdit(fmt::format("no list of files has a place for {}", path_));
        if (std::ranges::any_of(link_.tool.inputs, is_cuda_source, &Entry::text)) add_to_link(path_, "");
        else add_with_own_rule();
    }

private:
    /// The written word that gives a file name its stem, such as `$(OBJ)/blur.o` or `blur`; a null span for a wildcard.
    Origin listing_of(const Text& name, std::string_view stem) {
        const Origin origin = name.origin_at(name.str().rfind(stem));
        if (!context_.is_editable(origin) || !contains(text_of(origin.span), stem)) return {};
        const edit::Statement& statement = context_.statement_at(origin, *intent_.project);
        const edit::Statement::Value* value = statement.value_at(origin.span);
        if (value == nullptr) return {};
        Span word = value->span;
        word.begin += static_cast<std::uint32_t>(text_of(word).rfind(':') + 1);
        const std::string_view text = text_of(word);
        const bool is_balanced = std::ranges::count(text, '(') == std::ranges::count(text, ')');
        return is_balanced && contains(text, stem) && !contains(text, ",") ? Origin{word, statement.span} : Origin();
    }

    /// Works where `other` is in the same folder, and the link or a pattern rule compiles it.
    bool add_beside(const Source& other) {
        if (!other.certain || paths::parent(other.path) != paths::parent(intent_.value) ||
            paths::extension(other.path) != paths::extension(path_))
            return false;
        const Steps steps = steps_that_compile(facts_, other, *intent_.target);
        if (steps.size() != 1 || (steps[0] != &link_ && steps[0]->has_own_rule)) return false;
        const std::string stem(paths::stem(other.path));
        const std::string input = steps[0] == &link_ ? other.path : link_.tool.path_of({steps[0]->target.str()});
        const auto is_input = [&](const Text& word) {
            return link_.tool.path_of({word.str()}) == input && contains(word.str(), stem);
        };
        const Text* in_command = first_where(link_.words, is_input);
        const Text* in_rule = first_where(link_.prerequisites, is_input);
        if (in_command == nullptr || (steps[0] != &link_ && in_rule == nullptr)) return false;

        std::vector<Origin> listings{listing_of(*in_command, stem)};
        if (in_rule != nullptr) listings.push_back(listing_of(*in_rule, stem));
        if (!std::ranges::all_of(listings, &Origin::is_written)) return false;
        for (const Origin& listing : listings) {
            std::string word(text_of(listing.span));
            word.replace(word.rfind(stem), stem.size(), paths::stem(path_));
            context_.draft.insert_after(listing.span, separator_after(listing.span, listing.statement) + word);
        }
        return true;
    }

    void add_to_link(const std::string& input, const std::string& rule) {
        if (!link_.target.known()) throw edit::CannotEdit("the name of the target is not known");
        // As it is written, if that is a variable.
        const std::string_view head =
            link_.rule && link_.has_own_rule ? text_of(link_.rule) : std::string_view(link_.target.str());
        add_at_end(file_, fmt::format("{}: {}{}", trim(head.substr(0, find_syntax(head, ":"))), input, rule), context_);
        const std::string_view recipe = link_.line ? text_of(link_.line) : "$^";
        if (contains(recipe, "$^") || contains(recipe, "$+") || contains(recipe, "$?")) return;
        const Span before_output = word_before(written_words(link_), {"-o"});
        if (link_.tool.tool == Tool::archiver || link_.tool.tool == Tool::nvcc)
            add_last(link_, input, intent_, context_);
        else context_.draft.insert_after(before_output, ' ' + input);
    }

    /// That of another CUDA file if it names no files, or else a new one with the folders that the C++ files search.
    std::string compile_command() {
        std::vector<std::string> options;
        for (const Source& source : intent_.target->sources)
            for (const RecipeStep* step : steps_that_compile(facts_, source, *intent_.target)) {
                if (source.compiler == Compiler::nvcc && step->line) return command_like(*step);
                for (const Text& word : step->words)
                    if (word.known() && word.size() > 2 &&
                        (word.str().starts_with("-I") || word.str().starts_with("-D")))
                        add_unique(options, as_recipe_word(word.str()));
            }
        if (intent_.target->kind == TargetKind::shared_library) options.emplace_back("-Xcompiler=-fPIC");
        const std::string nvcc = nvcc_reference(file_, intent_, context_);
        if (first_assignment("NVCCFLAGS", file_, context_) == nullptr) add_at_top(file_, "NVCCFLAGS = -O2", context_);
        options.emplace_back("-c $< -o $@");
        return fmt::format("{} $(NVCCFLAGS) {}", nvcc, join(options, " "));
    }

    static std::string command_like(const RecipeStep& step) {
        std::vector<std::string> words;
        for (const Span& span : written_words(step)) {
            const std::string_view word = text_of(span);
            const bool is_output = !words.empty() && words.back() == "-o";
            if (is_output) words.pop_back();
            else if (!is_one_of(word, {"$<", "$^", "$?"}) && !word.ends_with(".cu")) words.emplace_back(word);
        }
        const Origin& input = step.tool.inputs.front().origin;
        if (step.has_own_rule && !step.rule.contains(input.span) && !contains(text_of(step.line), "$<"))
            throw edit::CannotEdit("the recipes of the other CUDA files take their names from variables");
        return join(words, " ") + " $< -o $@";
    }

    void add_with_own_rule() {
        std::string object = std::string(paths::stem(path_)) + ".o";
        if (std::ranges::any_of(facts_.steps, [&](const RecipeStep& step) { return step.target.str() == object; }))
            object = std::string(paths::filename(path_)) + ".o";
        add_to_link(object, fmt::format("\n\n{}: {}\n\t{}", object, path_, compile_command()));
    }

    const Intent& intent_;
    edit::EditContext& context_;
    const Facts& facts_;
    const RecipeStep& link_;
    const SourceFile& file_;
    /// From the folder in which the link runs.
    std::string path_;
};

} // namespace

void add_source(const Intent& intent, edit::EditContext& context) {
    if (is_compiled_file(intent.value)) SourceAdder(intent, context).run();
}

} // namespace cudagen::make
