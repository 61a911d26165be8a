#include "formats/python/edit/script_edits.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::python {
namespace {

std::string literal_near(const Span& place, std::string_view text) {
    const std::string_view script = place.file->text();
    return quoted(text, std::ranges::count(script, '\'') > std::ranges::count(script, '"') ? '\'' : '"');
}

bool reaches_host_compiler(const Entry& flag, const Target& target) {
    return std::ranges::any_of(target.sources, [&](const Source& source) {
        return source.compiler == Compiler::host &&
               has_item(source.options->arguments.entries, flag.origin, &Entry::origin);
    });
}

/// The last flag for nvcc alone that stands by itself in a list; null if there is none.
const Node* last_own_flag(const Target& target, edit::ParsedFiles& files) {
    const Source* cuda = first_with(target.sources, Compiler::nvcc, &Source::compiler);
    if (cuda == nullptr) return nullptr;
    const Node* last = nullptr;
    for (const Entry& flag : cuda->options->arguments.entries) {
        if (!flag.certain || !flag.origin.is_written() || text_of(flag.origin.span) != flag.text ||
            reaches_host_compiler(flag, target))
            continue;
        const Lineage lineage = lineage_of(flag.origin.span, files);
        const Node& list = *lineage.end()[-3];
        if (lineage.back()->span == flag.origin.span && list.is(Node::Kind::list) &&
            &list.children.back() == lineage.end()[-2])
            last = lineage.back();
    }
    return last;
}

/// The imports at the top of a script, after its description.
std::vector<const Node*> first_imports(const Node& script) {
    std::vector<const Node*> imports;
    for (const Node& statement : script.children) {
        const bool is_description = statement.is(Node::Kind::expression) && statement[0].is(Node::Kind::string);
        if (statement.is(Node::Kind::import)) imports.push_back(&statement);
        else if (statement.is(Node::Kind::block) && statement[0].is(Node::Kind::import))
            for (const Node& name : statement.children)
                imports.push_back(&name);
        else if (!is_description) break;
    }
    return imports;
}

/// For a list, a dictionary or a call.
void add_last(const Node& brackets, const std::string& code, edit::Draft& draft) {
    if (brackets.children.empty())
        return draft.insert_before({brackets.span.file, brackets.span.end - 1, brackets.span.end}, code);
    const Span& last = brackets.children.back().span;
    if (trim(text_of({last.file, last.end, brackets.span.end - 1})).starts_with(')'))
        throw edit::CannotEdit("the list is written in an unusual way");
    draft.insert_after(last, (edit::starts_line(last) ? ",\n" + std::string(edit::indent_of(last)) : ", ") + code);
}

void extend_list(const Node& list, const std::string& elements, edit::Draft& draft) {
    if (list.is(Node::Kind::list)) return add_last(list, elements, draft);
    if (list.is(Node::Kind::conditional) || (list.is(Node::Kind::binary) && list.text != "+"))
        throw edit::CannotEdit("the list is computed");
    draft.insert_after(list.span, " + [" + elements + ']');
}

const Node* keyword_value(const Node& call, std::string_view keyword) {
    for (const Node& argument : call.children)
        if (argument.is(Node::Kind::keyword) && argument.text == keyword) return &argument[0];
    const auto is_positional = [](const Node& argument) { return !argument.is(Node::Kind::keyword); };
    const auto is_starred = [](const Node& argument) { return argument.is(Node::Kind::starred); };
    if (std::ranges::count_if(call.children, is_positional) > 3 || std::ranges::any_of(call.children, is_starred))
        throw edit::CannotEdit(fmt::format("{} may be given without its name", keyword));
    return nullptr;
}

void add_nvcc_flags(const Node& call, const std::string& elements, edit::Draft& draft) {
    const std::string cxx = literal_near(call.span, "cxx");
    const std::string nvcc = literal_near(call.span, "nvcc");
    const Node* flags = keyword_value(call, "extra_compile_args");
    if (flags == nullptr)
        return add_last(call, fmt::format("extra_compile_args={{{}: [], {}: [{}]}}", cxx, nvcc, elements), draft);
    if (flags->is(Node::Kind::list)) {
        draft.insert_before(flags->span, fmt::format("{{{}: ", cxx));
        return draft.insert_after(flags->span, fmt::format(", {}: {} + [{}]}}", nvcc, text_of(flags->span), elements));
    }
    if (!flags->is(Node::Kind::dict))
        throw edit::CannotEdit("extra_compile_args is computed, and names no flag for nvcc alone");
    for (const Node& pair : flags->children)
        if (pair.is(Node::Kind::pair) && contains(text_of(pair[0].span), "nvcc"))
            return extend_list(pair[1], elements, draft);
    add_last(*flags, fmt::format("{}: [{}]", nvcc, elements), draft);
}

} // namespace

std::string literal_for(const Target& target, std::string_view text) { return literal_near(target.origin.span, text); }

std::vector<Span> words_of_flag(const Origin& at, const Target& target) {
    if (!at.is_written()) throw edit::CannotEdit("the value is not written in the script");
    for (const Source& source : target.sources) {
        const std::vector<Entry>& flags = source.options->arguments.entries;
        for (std::size_t index = 1; index < flags.size(); ++index) {
            const Span& span = flags[index].origin.span;
            if (span.file != at.span.file || span.end != at.span.end) continue;
            const bool is_value = !flags[index].text.starts_with('-') && text_of(span) == flags[index].text;
            const Entry& option = flags[index - 1];
            if (is_value && option.origin.is_written() && option.text.starts_with('-'))
                return {option.origin.span, span};
            return {span};
        }
    }
    return {at.span};
}

void ScriptEdits::replace_flag(const Origin& at, const Target& target, const std::vector<std::string>& flags) {
    const std::vector<Span> written = words_of_flag(at, target);
    words.replace(written.front(), flags);
    if (written.size() > 1) words.replace(written.back(), {});
}

void ScriptEdits::add_nvcc_flag(const Target& target, const std::string& flag) {
    if (const Node* last = last_own_flag(target, files)) add_unique(followers_[last], flag);
    else add_element(target, "nvcc", literal_for(target, flag));
}

void ScriptEdits::add_element(const Target& target, const std::string& keyword, const std::string& code) {
    const Lineage lineage = lineage_of(target.origin.span, files);
    const auto call = std::find_if(lineage.rbegin(), lineage.rend(), [&](const Node* node) {
        return node->is(Node::Kind::call) && (*node)[0].span == target.origin.span;
    });
    if (call == lineage.rend()) throw edit::CannotEdit("the extension is not written out");
    std::string name = keyword;
    if (text_of(target.origin.span).ends_with("load")) {
        if (keyword != "nvcc" && keyword != "include_dirs") throw edit::CannotEdit("load() has no " + keyword);
        name = keyword == "nvcc" ? "extra_cuda_cflags" : "extra_include_paths";
    }
    add_unique(elements_[{*call, name}], code);
}

void ScriptEdits::add_statement(const Target& target, const std::string& code) {
    add_unique(statements_[target.origin.span.file], code);
}

void ScriptEdits::add_import(const Target& target, std::string_view name, const std::string& code) {
    const Node& script = files.parsed(*target.origin.span.file, parse_script);
    if (!has_item(first_imports(script), name, &Node::text)) add_statement(target, code);
}

void ScriptEdits::finish(edit::Draft& draft) {
    for (auto& [anchor, flags] : followers_) {
        flags.emplace(flags.begin(), text_of(anchor->span));
        words.replace(anchor->span, flags);
    }
    words.finish(draft);
    for (const auto& [place, codes] : elements_) {
        const auto& [call, keyword] = place;
        const std::string elements = join(codes, ", ");
        if (keyword == "nvcc") add_nvcc_flags(*call, elements, draft);
        else if (const Node* list = keyword_value(*call, keyword)) extend_list(*list, elements, draft);
        else add_last(*call, fmt::format("{}=[{}]", keyword, elements), draft);
    }
    for (const auto& [file, codes] : statements_) {
        const Node& script = files.parsed(*file, parse_script);
        const std::vector<const Node*> imports = first_imports(script);
        if (imports.empty()) throw edit::CannotEdit("the script does not start with its imports");
        // The last name may stand in parentheses that close on a later line.
        const auto last = std::ranges::find_if(
            script.children, [&](const Node& one) { return one.span.contains(imports.back()->span); });
        draft.insert_after(file->span_of(file->line_at(last->span.end - 1)), '\n' + join(codes, "\n"));
    }
}

} // namespace cudagen::python
