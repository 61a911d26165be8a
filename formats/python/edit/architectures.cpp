#include "formats/python/edit/script_edits.h"
#include "formats/python/facts.h"
#include "formats/python/script_run.h"
#include "model/edit/architecture_syntax.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::python {
namespace {

Architecture architecture_in(std::string_view value) {
    return Architecture::parse(value.substr(value.find('_') + 1)).value_or(Architecture());
}

std::string dotted(Architecture architecture) {
    return architecture.plain().capability() + (architecture.suffix == 0 ? "" : std::string(1, architecture.suffix));
}

/// The entry of a list such as "7.5;8.6" that holds the span, which may be a mere digit of it.
Span entry_around(Span part) {
    const std::string_view text = part.file->text();
    const auto belongs = [](char c) { return is_word_char(c) || c == '.'; };
    while (part.begin > 0 && belongs(text[part.begin - 1]))
        --part.begin;
    while (part.end < text.size() && belongs(text[part.end]))
        ++part.end;
    return part;
}

class ArchitectureEditor {
public:
    ArchitectureEditor(const edit::Intents& intents, const Architectures& present, ScriptEdits& edits)
        : target_(*intents.front()->target), facts_(*facts_of(*intents.front()->configuration)), present_(present),
          edits_(edits) {
        for (const Intent* intent : intents) {
            if (intent->action != edit::Action::remove) add_unique(added_, intent->value);
            const bool takes_out = intent->action == edit::Action::remove || intent->action == edit::Action::replace;
            if (takes_out && !has_item(removed_, intent->at)) removed_.push_back(intent->at);
        }
    }

    void run() {
        const auto is_written = [](const ArchitectureEntry& entry) {
            return entry.certain && entry.origin.is_written();
        };
        const auto last = std::find_if(present_.entries.rbegin(), present_.entries.rend(), is_written);
        if (last == present_.entries.rend()) return add_first();
        if (is_listed(last->origin)) take_over_entries_that_gain_ptx();
        const bool replaces = has_item(removed_, last->origin);
        for (const Origin& origin : removed_)
            if (origin != last->origin) write(origin, false, {});
        if (replaces || !added_.empty()) write(last->origin, !replaces, added_);
    }

private:
    [[nodiscard]] bool is_listed(const Origin& origin) const {
        return has_item(facts_.listed_architectures, origin.span);
    }

    /// PTX for 8.6 is not an entry of its own there: "8.6" becomes "8.6+PTX".
    void take_over_entries_that_gain_ptx() {
        for (const ArchitectureEntry& entry : present_.entries)
            for (const std::string& value : added_)
                if (text_of(entry.origin.span) == dotted(architecture_in(value)) && !has_item(removed_, entry.origin))
                    removed_.push_back(entry.origin);
    }

    [[nodiscard]] static std::vector<std::string> as_entries(const std::vector<std::string>& values) {
        std::vector<std::string> entries;
        for (const std::string& value : values)
            add_unique(entries, dotted(architecture_in(value)) + (value.starts_with("sm_") ? "" : "+PTX"));
        return entries;
    }

    [[nodiscard]] static std::vector<std::string> as_flags(const std::vector<std::string>& values) {
        std::vector<std::string> flags;
        for (const std::string& value : values) {
            const std::string both = edit::as_gencode_flags(value, ' ');
            for (const std::string_view flag : split_words(both))
                add_unique(flags, flag);
        }
        return flags;
    }

    void add_flags(const std::vector<std::string>& values) {
        for (const std::string& flag : as_flags(values))
            edits_.add_nvcc_flag(target_, flag);
    }

    void add_first() {
        if (!present_.open_because.empty())
            throw edit::CannotEdit("the architectures depend on " + present_.open_because);
        if (!facts_.cancelling_flags.empty()) return add_flags(added_);
        edits_.add_import(target_, "os", "import os");
        edits_.add_statement(target_,
                             fmt::format("\nos.environ.setdefault({}, {})", literal_for(target_, architecture_variable),
                                         literal_for(target_, join(as_entries(added_), ";"))));
    }

    /// A script makes flags of numbers such as "80" or "8.0".
    void write_numbers(const Span& written, std::vector<std::string> numbers, const std::vector<std::string>& values) {
        const bool is_dotted = contains(text_of(written), ".");
        if (!Architecture::parse(replace_all(text_of(written), ".", "")))
            throw edit::CannotEdit("the architecture is computed");
        for (const std::string& value : values)
            if (value.starts_with("compute_")) add_flags({value});
            else add_unique(numbers, is_dotted ? dotted(architecture_in(value)) : architecture_in(value).str());
        edits_.words.replace(written, numbers, lineage_of(written, edits_.files).back()->span == written ? '\0' : ';');
    }

    /// Puts the values after the architecture at `origin`, or in its place.
    void write(const Origin& origin, bool keeps, const std::vector<std::string>& values) {
        const Span word = words_of_flag(origin, target_).back();
        const std::string text(text_of(word));
        const bool is_flag = contains(text, "sm_") || contains(text, "compute_");
        if (!is_listed(origin) && !is_flag) {
            const Span number = entry_around(word);
            return write_numbers(number, std::vector<std::string>(keeps ? 1 : 0, std::string(text_of(number))), values);
        }
        std::vector<std::string> written = is_flag ? as_flags(values) : as_entries(values);
        if (keeps) written.insert(written.begin(), text);
        if (is_flag && text.back() == '_') throw edit::CannotEdit("the architecture is computed");
        if (is_flag && !keeps) edits_.replace_flag(origin, target_, written);
        else edits_.words.replace(word, written, is_flag ? '\0' : ';');
    }

    const Target& target_;
    const Facts& facts_;
    const Architectures& present_;
    ScriptEdits& edits_;
    std::vector<Origin> removed_;
    std::vector<std::string> added_;
};

} // namespace

void edit_architectures(const edit::Intents& intents, ScriptEdits& edits) {
    // All CUDA files of an extension have the same flags.
    const Source* cuda = first_with(intents.front()->target->sources, Compiler::nvcc, &Source::compiler);
    if (cuda != nullptr) ArchitectureEditor(intents, cuda->options->architectures, edits).run();
}

} // namespace cudagen::python
