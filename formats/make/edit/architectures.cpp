#include "formats/make/edit/commands.h"
#include "formats/make/edit/intents.h"
#include "formats/make/edit/outline.h"
#include "model/edit/architecture_syntax.h"
#include "model/edit/architecture_variables.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"
#include "toolkit/toolkits.h"

#include <algorithm>
#include <set>

namespace cudagen::make {
namespace {

using edit::Action;
using edit::ArchitectureSyntax;
using edit::Statement;

/// A written architecture: a whole flag, or a number or name that a flag takes from a variable.
struct Written {
    Span entry;
    const Statement* statement = nullptr;
    ArchitectureSyntax syntax = ArchitectureSyntax::unknown;
    /// A loop makes a flag of each of the variable's words.
    bool is_in_list = false;
};

Written written_at(const Origin& origin, const Intent& intent, edit::EditContext& context) {
    if (!context.is_editable(origin))
        throw edit::CannotEdit("the architecture is not written in a file that may be changed");
    const Statement& statement = context.statement_at(origin, *intent.project);
    Written written{edit::whole_entry(origin.span, statement), &statement};
    written.syntax = edit::syntax_of(text_of(written.entry));
    if (written.syntax == ArchitectureSyntax::flag || statement.variable.empty()) return written;
    const auto is_alike = [&](const Statement::Value& value) {
        return edit::syntax_of(text_of(value.span)) == written.syntax;
    };
    const auto loops_over_it = [&](const Line& line) {
        const std::vector<std::string_view> parts = split(line.written.str(), ',');
        return parts.size() > 2 && contains(parts[0], "foreach") && contains(parts[1], statement.variable);
    };
    written.is_in_list = std::ranges::count_if(statement.values, is_alike) > 1 ||
                         std::ranges::any_of(lines_of(*origin.span.file, context), loops_over_it);
    return written;
}

/// Changes the architectures of commands that have the same options.
class ArchitectureEditor {
public:
    ArchitectureEditor(const CompileOptions& options, Steps steps, edit::EditContext& context)
        : present_(options.architectures), steps_(std::move(steps)), context_(context),
          takes_only_one_(options.intermediate_output.is("ptx") || options.intermediate_output.is("cubin")) {}

    /// An intent about an architecture that is written elsewhere holds for the same one here, since a link has to
    /// agree with its objects.
    void run(const edit::Intents& intents) {
        for (const Intent* intent : intents)
            if (intent->action == Action::append) add_unique(added_, intent->value);
        for (const ArchitectureEntry& entry : present_.entries)
            if (const Intent* intent = intent_for(entry, intents)) changes_.emplace_back(*intent).at = entry.origin;
        if (takes_only_one_)
            added_.resize(
                std::min<std::size_t>(added_.size(), changes_.empty() && !present_.origin.is_default() ? 0 : 1));
        if (rewrite_code_variable(intents)) return;
        for (const Intent& intent : changes_)
            change(intent);
        std::erase(added_, placed_);
        if (added_.empty() || add_after_last(*intents.front()) || steps_.empty()) return;
        const bool is_the_only_one = present_.origin.is_default() && added_.size() == 1 && !contains(added_[0], "_");
        add_option(steps_, is_the_only_one ? "-arch=sm_" + added_[0] : as_flags(" "), *intents.front(), context_);
    }

private:
    static const Intent* intent_for(const ArchitectureEntry& entry, const edit::Intents& intents) {
        if (!entry.origin.is_written()) return nullptr;
        for (const bool must_be_here : {true, false})
            for (const Intent* intent : intents)
                if (intent->action != Action::append &&
                    (must_be_here ? intent->at == entry.origin : intent->old_value == entry.code.str()))
                    return intent;
        return nullptr;
    }

    /// An architecture that is built after the edit.
    [[nodiscard]] std::string one_that_stays() const {
        if (!added_.empty()) return added_.front();
        for (const Intent& intent : changes_)
            if (intent.action != Action::remove) return intent.value;
        for (const ArchitectureEntry& entry : present_.entries)
            if (!has_item(changes_, entry.origin, &Intent::at)) return entry.code.architecture.str();
        throw edit::CannotEdit("no architecture would be left");
    }

    /// Where `compute_52` of `-arch=$(ARCH)` is written, in a command that has `-code` too; null for other commands.
    [[nodiscard]] Span virtual_architecture() const {
        if (steps_.empty()) return {};
        const std::vector<Text>& words = steps_.front()->words;
        const auto options =
            parse_nvcc_options(transformed(words, [](const Text& word) -> std::string_view { return word.str(); }));
        const NvccOption* arch = first_with(options, "gpu-architecture", &NvccOption::name);
        if (arch == nullptr || std::ranges::count(options, "gpu-code", &NvccOption::name) != 1) return {};
        const Origin origin = words[arch->last].substr(words[arch->last].size() - arch->value.size()).origin();
        return context_.is_editable(origin) && text_of(origin.span) == arch->value ? origin.span : Span();
    }

    /// `-arch=$(ARCH) -code=$(CODES)` compiles all from one architecture, so both variables are written anew.
    bool rewrite_code_variable(const edit::Intents& intents) {
        const Span arch = changes_.empty() ? Span() : virtual_architecture();
        if (!arch) return false;
        const Written codes = written_at(changes_.front().at, changes_.front(), context_);
        const auto is_name = [](std::string_view part) { return GpuCode::parse(part).has_value(); };
        if (codes.entry == arch || !std::ranges::all_of(split(text_of(codes.entry), ','), is_name)) return false;
        std::vector<std::string> values;
        for (const Intent* intent : intents)
            if (intent->action != Action::remove) values.push_back(intent->value);
        // One intent may stand for all that were compiled from an architecture that is gone.
        const Toolkit* toolkit = intents.front()->configuration->toolkit.facts();
        for (const ArchitectureEntry& entry : present_.entries)
            if (!has_item(intents, entry.code.str(), &Intent::old_value) &&
                (toolkit == nullptr || has_item(toolkit->architectures, entry.code.architecture)))
                values.push_back(entry.code.str());
        std::set<Architecture> numbers;
        for (const std::string& value : values)
            if (const auto number = Architecture::parse(value.substr(value.find('_') + 1))) numbers.insert(*number);
        if (numbers.empty()) throw edit::CannotEdit("no architecture would be left");
        const std::string lowest = "compute_" + numbers.begin()->str();
        std::vector<std::string> names = transformed(numbers, [](Architecture one) { return "sm_" + one.str(); });
        if (!std::ranges::all_of(values, [](const std::string& value) { return value.starts_with("sm_"); }))
            names.push_back(lowest);
        context_.draft.replace(arch, lowest);
        context_.draft.replace(codes.entry, join(names, ","));
        return true;
    }

    void change(Intent intent) {
        const Written written = written_at(intent.at, intent, context_);
        const std::string_view text = text_of(written.entry);
        // `ARCH = 70` cannot go without its flag, and `-arch=sm_70` is best kept with another number.
        const bool stays = written.syntax == ArchitectureSyntax::flag ? !contains(text, "gencode") && !added_.empty()
                                                                      : !written.is_in_list;
        if (intent.action == Action::remove && stays) {
            intent.action = Action::replace;
            intent.value = one_that_stays();
            if (takes_only_one_ || contains(text, "sm_") || !contains(text, "compute_")) placed_ = intent.value;
        }
        const std::optional<edit::Rewrite> rewrite = edit::rewrite_for(intent, context_);
        if (!rewrite) throw edit::CannotEdit("the architecture is not written out");
        rewrite->add_to(context_.draft, intent, context_);
        if (!written.is_in_list)
            for (const edit::Rewrite& half : edit::rewrite_second_halves(intent, *rewrite, context_))
                half.add_to(context_.draft, intent, context_);
    }

    [[nodiscard]] std::string as_flags(const std::string& separator) const {
        if (takes_only_one_) return "-arch=sm_" + added_[0].substr(added_[0].find('_') + 1);
        const auto flags_for = [](const std::string& value) { return edit::as_gencode_flags(value, ' '); };
        return replace_all(join(transformed(added_, flags_for), " "), " ", separator);
    }

    bool add_after_last(const Intent& scope) {
        const auto last =
            std::find_if(present_.entries.rbegin(), present_.entries.rend(), [&](const ArchitectureEntry& entry) {
                return entry.certain && context_.is_editable(entry.origin);
            });
        if (last == present_.entries.rend()) return false;
        const Written written = written_at(last->origin, scope, context_);
        const std::string separator = separator_after(written.entry, written.statement->span);
        const auto is_number = [](const std::string& value) { return !contains(value, "_"); };
        if (written.syntax == ArchitectureSyntax::flag)
            context_.draft.insert_after(written.entry, separator + as_flags(separator));
        else if (written.is_in_list && written.syntax == ArchitectureSyntax::number &&
                 std::ranges::all_of(added_, is_number))
            context_.draft.insert_after(written.entry, ' ' + join(added_, " "));
        else return false;
        return true;
    }

    const Architectures& present_;
    Steps steps_;
    edit::EditContext& context_;
    bool takes_only_one_;
    std::vector<Intent> changes_;
    std::vector<std::string> added_;
    /// One of those that has taken the place of a removed one.
    std::string placed_;
};

bool names_architectures(const CompileOptions& options) {
    return std::ranges::any_of(options.architectures.entries,
                               [](const ArchitectureEntry& entry) { return entry.origin.is_written(); });
}

} // namespace

void edit_architectures(const edit::Intents& intents, edit::EditContext& context) {
    const Target& target = *intents.front()->target;
    std::vector<const CompileOptions*> done;
    bool is_relocatable = false;
    for (const Source& source : target.sources) {
        const bool is_cuda = source.compiler == Compiler::nvcc;
        if (has_item(done, source.options.get()) || (!is_cuda && !names_architectures(*source.options))) continue;
        done.push_back(source.options.get());
        is_relocatable = is_relocatable || source.options->relocatable.is(true);
        const edit::Intents own = filtered(intents, [&](const Intent* intent) {
            return !is_cuda || intent->source == nullptr || intent->source->options == source.options;
        });
        if (own.empty()) continue;
        Intent scope = *own.front();
        scope.source = &source;
        ArchitectureEditor(*source.options, compile_steps(scope), context).run(own);
    }
    const CompileOptions* link = target.nvcc_link_options.get();
    if (link != nullptr && !has_item(done, link) && (is_relocatable || names_architectures(*link)))
        ArchitectureEditor(*link, {&link_step(*intents.front())}, context).run(intents);
    for (const auto& options : target.other_nvcc_options) {
        // Only a device link needs the architectures if it has none yet.
        Steps steps;
        for (const RecipeStep& step : facts_of(*intents.front()->configuration)->steps)
            if (step.tool.step == ToolCommand::Step::device_link &&
                step.tool.arguments.origin == options->arguments.origin)
                steps.push_back(&step);
        if (!has_item(done, options.get()) && (names_architectures(*options) || !steps.empty()))
            ArchitectureEditor(*options, steps, context).run(intents);
    }
}

} // namespace cudagen::make
