#include "model/edit/rewrite.h"

#include "model/edit/architecture_syntax.h"
#include "model/edit/architecture_variables.h"
#include "model/edit/variable_uses.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

Rewrite rewrite_part(const Origin& at, std::string_view part, std::string text) {
    return {{at.span.file->span_of(part), at.statement}, std::move(text)};
}

/// Removes one of the host options in `-Xcompiler=/W4,/MT`, or the whole flag if it holds no other.
Rewrite remove_argument(const Origin& at, std::string_view part) {
    const std::string_view text = text_of(at.span);
    const auto begin = static_cast<std::size_t>(part.data() - text.data());
    const std::string_view before = text.substr(0, begin);
    const std::string_view after = text.substr(begin + part.size());
    if (after.find_first_of(", ") == 0) return rewrite_part(at, text.substr(begin, part.size() + 1), "");
    if (split_words(before, "=,\"\\ ").size() > 1) return rewrite_part(at, text.substr(begin - 1, part.size() + 1), "");
    return {at, std::nullopt};
}

/// The first `/MT`, `-MDd` and so on, with its dash or slash.
std::string_view runtime_switch_in(std::string_view text) {
    for (const std::string_view word : split_words(text, " ,=;\"\\>&"))
        if (is_flag(word) && is_one_of(word.substr(1), {"MT", "MTd", "MD", "MDd"})) return word;
    return {};
}

std::string_view last_digits_in(std::string_view text) {
    const std::size_t end = text.find_last_of("0123456789") + 1;
    const std::size_t begin = end == 0 ? 0 : text.find_last_not_of("0123456789", end - 1) + 1;
    return text.substr(begin, end - begin);
}

std::optional<Rewrite> rewrite_flag(const Intent& intent, const Origin& at) {
    const std::string_view text = text_of(at.span);
    if (contains(text, "$")) return std::nullopt;
    if (intent.subject == Subject::cuda_c_runtime) {
        const std::string_view found = runtime_switch_in(text);
        if (found.empty()) return std::nullopt;
        return intent.action == Action::remove ? remove_argument(at, found)
                                               : rewrite_part(at, found.substr(1), intent.value);
    }
    if (intent.action == Action::remove || (intent.subject == Subject::device_debug && intent.value == "false"))
        return Rewrite{at, std::nullopt};
    if (intent.subject == Subject::cuda_standard && contains(text, "++"))
        return rewrite_part(at, text.substr(text.find("++") + 2), intent.value);
    if (intent.subject == Subject::cuda_bits && !last_digits_in(text).empty())
        return rewrite_part(at, last_digits_in(text), intent.value);
    if (const std::size_t off = text.rfind("false"); intent.subject == Subject::relocatable && off != std::string::npos)
        return rewrite_part(at, text.substr(off, 5), intent.value);
    return std::nullopt;
}

/// An origin may be that of another setting, from which this one follows: then its text does not fit.
bool fits_setting(const Intent& intent, std::string_view text) {
    switch (intent.subject) {
    case Subject::cuda_c_runtime:
        return parse_int(text) || is_one_of_ignoring_case(text, {"MT", "MTd", "MD", "MDd", "ML", "MLd"});
    case Subject::cuda_bits:
    case Subject::cuda_standard: return parse_int(text).has_value();
    case Subject::linker_bits: return parse_int(text) || istarts_with(text, "Machine");
    case Subject::toolset: return !text.empty() && std::ranges::all_of(text, is_word_char);
    case Subject::relocatable:
    case Subject::device_link:
    case Subject::device_debug:
    case Subject::position_independent:
        return intent.value == "true" ? is_one_of_ignoring_case(text, {"false", "off", "no", "0"})
                                      : is_one_of_ignoring_case(text, {"true", "on", "yes", "1"});
    default: return false;
    }
}

std::optional<Rewrite> rewrite_setting(const Intent& intent, const Statement& statement) {
    Origin at{trimmed(intent.at.span), intent.at.statement};
    if (is_flag(text_of(at.span))) return rewrite_flag(intent, {whole_entry(at.span, statement), at.statement});
    if (intent.action == Action::remove) {
        if (!editor_of(intent).has_statement_for_each_setting) return std::nullopt;
        return Rewrite{Origin::at(with_own_lines(at.statement)), ""};
    }
    if (constexpr std::string_view feature = "cuda_std_"; text_of(at.span).starts_with(feature))
        at.span.begin += static_cast<std::uint32_t>(feature.size());
    if (!fits_setting(intent, text_of(at.span))) return std::nullopt;
    return Rewrite{at, editor_of(intent).spell(intent)};
}

/// A space ends an entry, unless its value goes on with the same word, as in `$(ProgramFiles)\NVIDIA Corporation`.
Span entry_with_spaces(const Intent& intent, const Statement& statement) {
    Span entry = whole_entry(intent.at.span, statement);
    while (true) {
        const std::string_view rest = entry.file->text().substr(entry.end);
        const std::string_view word = rest.substr(0, rest.find_first_of(" /\\$%;<)\"\r\n", 1));
        if (word.size() < 2 || word.front() != ' ' || !icontains(intent.old_value, word)) return entry;
        entry = whole_entry(entry.file->span(entry.begin, entry.end + word.size()), statement);
    }
}

/// True of `-Iinc`, `/Iinc` and `/LIBPATH:lib`, but not of `/usr/include`.
bool starts_with_option_name(std::string_view text, const Intent& intent) {
    return text.starts_with('-') ||
           (text.starts_with('/') &&
            !istarts_with(paths::normalize(intent.old_value), paths::normalize(text.substr(0, text.find('$')))));
}

/// An entry that is put together from parts has the origin of its first, which may be a variable's own value.
bool spells_entry(std::string_view text, const Intent& intent) {
    if (intent.old_value.empty()) return text == text_of(intent.at.span);
    const std::string tail = paths::normalize(text.substr(text.find_last_of(")}") + 1));
    const std::string old_value = paths::normalize(intent.old_value);
    if (contains(text, "$")) return tail.empty() || tail == "." || iends_with(old_value, tail);
    return iequals(paths::filename(tail), paths::filename(old_value)) || iequals(library_name(text), old_value);
}

std::optional<Rewrite> rewrite_argument(const Intent& intent, const Origin& at) {
    const std::string_view text = text_of(at.span);
    const std::size_t found = text.rfind(intent.old_value);
    if (found == std::string_view::npos || intent.old_value.empty()) return std::nullopt;
    const std::string_view part = text.substr(found, intent.old_value.size());
    if (intent.action == Action::remove) return remove_argument(at, part);
    return rewrite_part(at, part,
                        intent.subject == Subject::nvcc_arguments ? editor_of(intent).spell(intent) : intent.value);
}

/// Keeps the way that the entry is written: its folder, `-l`, `CUDA::` or `.lib`.
std::optional<Rewrite> rename_entry(const Intent& intent, const Origin& at) {
    const std::string_view text = text_of(at.span);
    const std::string old_path = paths::normalize(intent.old_value);
    std::string from = library_name(intent.old_value);
    std::string to = intent.value;
    if (intent.subject != Subject::libraries) {
        if (!iequals(paths::parent(old_path), paths::parent(intent.value))) return std::nullopt;
        from = paths::filename(old_path);
        to = paths::filename(intent.value);
    }
    const std::size_t found = to_lower(text).rfind(to_lower(from));
    if (found == std::string::npos || from.empty()) return std::nullopt;
    return rewrite_part(at, text.substr(found, from.size()), to);
}

/// For a library such as `$(Sdk)\cutil.lib`: the entry of the target's own list that ends in its file name.
std::optional<Origin> library_by_name(const Intent& intent, ParsedFiles& files) {
    const Origin& list = intent.target->libraries.origin;
    if (intent.subject != Subject::libraries || !list.is_written()) return std::nullopt;
    const std::string path = paths::normalize(intent.old_value);
    for (const Statement::Value& value : files.statement_at(list, *intent.project).values)
        for (const std::string_view entry : split_words(text_of(value.span), ";<>\" \t\r\n"))
            if (entry.starts_with('$') && iequals(paths::filename(paths::normalize(entry)), paths::filename(path)))
                return Origin{list.statement.file->span_of(entry), list.statement};
    return std::nullopt;
}

std::optional<Rewrite> rewrite_entry(const Intent& intent, const Statement& statement, ParsedFiles& files) {
    const bool is_argument = intent.subject == Subject::nvcc_arguments || intent.subject == Subject::host_arguments ||
                             is_flag(text_of(intent.at.span));
    Origin at{is_argument ? whole_entry(intent.at.span, statement) : entry_with_spaces(intent, statement),
              intent.at.statement};
    if (intent.subject == Subject::nvcc_arguments || intent.subject == Subject::host_arguments)
        return rewrite_argument(intent, at);
    if (!(is_argument && text_of(at.span).ends_with(intent.old_value)) && !spells_entry(text_of(at.span), intent)) {
        const auto named = library_by_name(intent, files);
        if (!named) return std::nullopt;
        at = *named;
    }
    if (intent.action == Action::remove) return Rewrite{at, std::nullopt};
    if (intent.subject == Subject::defines) return rewrite_argument(intent, at);
    if (auto renamed = rename_entry(intent, at)) return renamed;
    if (starts_with_option_name(text_of(at.span), intent)) return std::nullopt;
    return Rewrite{at, editor_of(intent).spell(intent)};
}

/// Where a character that ends an entry is not one: inside `$(…)`, `%(…)` or an XML reference.
std::size_t end_of_group(std::string_view text, std::size_t at) {
    if (text.substr(at, 2) == "$(" || text.substr(at, 2) == "%(") return std::min(text.find(')', at), text.size() - 1);
    if (text[at] == '&') return std::min(text.find(';', at), text.size() - 1);
    return text[at] == '\\' && text.substr(at + 1, 1) == "\"" ? at + 1 : at;
}

} // namespace

void Rewrite::add_to(Draft& draft, const Intent& intent, ParsedFiles& files) const {
    if (text) draft.replace(at.span, *text);
    else if (const auto own = editor_of(intent).remove_entry) own(at, files.statement_at(at, *intent.project), draft);
    else draft.remove_entry(at.span, files.statement_at(at, *intent.project));
}

Span whole_entry(const Span& part, const Statement& statement) {
    const Span start = trimmed(part);
    const Statement::Value* value = statement.value_at(start);
    if (value == nullptr) return start;
    const std::string_view text = part.file->text().substr(0, value->span.end);
    // Quotes within an argument, as in code="sm_86,compute_86", come in pairs.
    bool paired = !value->quoted && std::ranges::count(text_of(start), '"') % 2 == 1;
    std::size_t end = start.end;
    for (; end < text.size(); end = end_of_group(text, end) + 1) {
        const char c = text[end];
        if (c == '"') paired = !paired;
        else if (contains("<>)\r\n", {&c, 1}) || (!paired && (c == ';' || is_space(c)))) break;
    }
    return trimmed(part.file->span(start.begin, end));
}

std::optional<Rewrite> rewrite_for(const Intent& intent, ParsedFiles& files) {
    if (intent.action == Action::append || !intent.at.is_written() || !intent.at.statement.contains(intent.at.span))
        return std::nullopt;
    const Statement& statement = files.statement_at(intent.at, *intent.project);
    switch (intent.subject) {
    case Subject::architectures: return rewrite_architecture(intent, statement);
    case Subject::libraries:
    case Subject::library_folders:
    case Subject::include_folders:
    case Subject::defines:
    case Subject::nvcc_arguments:
    case Subject::host_arguments: return rewrite_entry(intent, statement, files);
    default: return rewrite_setting(intent, statement);
    }
}

std::string why_entry_stays(const Intent& intent, std::string_view other_users) {
    const bool is_folder = intent.subject == Subject::include_folders || intent.subject == Subject::library_folders;
    if (is_folder && intent.at.is_written() && starts_with_option_name(text_of(intent.at.span), intent))
        return "the folder is written inside a compiler or linker option";
    return fmt::format("the entry is shared with other {}, or is not written out", other_users);
}

bool needs_override(const Intent& intent, EditContext& context) {
    // A flag or a list entry means the same wherever it goes, and can seldom be overridden. A bare 14 or ON does not.
    const bool is_setting = intent.action == Action::set || (intent.subject == Subject::architectures &&
                                                             editor_of(intent).has_statement_for_each_setting);
    return is_setting && intent.at.is_written() && !is_flag(trim(text_of(intent.at.span))) &&
           has_other_uses(intent, context);
}

Intents rewrite_unshared(const Intents& intents, EditContext& context) {
    Intents others;
    const auto rewrite_of = [&](const Intent& intent) {
        std::optional<Rewrite> rewrite;
        if (context.is_editable(intent.at)) {
            rewrite = rewrite_for(intent, context);
            if (!rewrite) rewrite = rewrite_architecture_variable(intent, context);
        }
        return std::pair(intent.subject, rewrite);
    };
    for (const auto& [key, group] : grouped(intents, rewrite_of)) {
        const Intent& first = *group.front();
        if (!key.second || !context.may_change(first.at, group) || needs_override(first, context)) {
            others.insert(others.end(), group.begin(), group.end());
            continue;
        }
        key.second->add_to(context.draft, first, context);
        for (const Rewrite& half : rewrite_second_halves(first, *key.second, context))
            half.add_to(context.draft, first, context);
    }
    return others;
}

} // namespace cudagen::edit
