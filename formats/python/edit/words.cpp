#include "formats/python/edit/words.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::python {
namespace {

constexpr std::string_view entry_separators = ";, ";

bool is_written_list(const Node& node) {
    return node.is(Node::Kind::list) || node.is(Node::Kind::tuple) || node.is(Node::Kind::set);
}

/// Whether the lineage ends in the only argument of a statement such as `flags.append(...)`.
bool is_argument_of(const Lineage& lineage, std::string_view method) {
    if (lineage.size() < 4) return false;
    const Node& call = *lineage.end()[-2];
    return lineage.end()[-3]->is(Node::Kind::expression) && call.is(Node::Kind::call) && call.children.size() == 2 &&
           call[0].is(Node::Kind::attribute) && call[0].text == method && &call[1] == lineage.back();
}

bool has_effects(const Node& node) {
    return node.is(Node::Kind::call) || node.is(Node::Kind::named) || std::ranges::any_of(node.children, has_effects);
}

bool has_line_end(const Span& from, const Span& to) {
    return text_of({from.file, from.end, to.begin}).find_first_of("\r\n") != std::string_view::npos;
}

/// The elements from `first` to `last`, which stand on one line, with a comma that is no longer needed.
Span with_comma(const Node& list, std::size_t first, std::size_t last, bool needs_comma) {
    const SourceFile& file = *list.span.file;
    const std::string_view text = file.text();
    const std::size_t begin = list[first].span.begin;
    const std::size_t next = text.find_first_not_of(" \t", list[last].span.end);
    const bool is_final = last + 1 == list.children.size();
    const bool has_comma = next < list.span.end && text[next] == ',';
    const std::size_t before = text.find_last_not_of(" \t", begin - 1) + 1;
    if ((!has_comma && !is_final) || (text[before - 1] == '(' && before - 1 != list.span.begin))
        throw edit::CannotEdit("the list is written in an unusual way");
    const Span run = file.span(begin, has_comma ? next + 1 : list[last].span.end);
    if (const Span lines = edit::with_own_lines(run); lines != run) return lines;
    if (!is_final && !has_line_end(run, list[last + 1].span)) return file.span(begin, list[last + 1].span.begin);
    if (edit::starts_line(run)) return file.span(begin, std::min(text.find_first_not_of(" \t", run.end), text.size()));
    return file.span(first > 0 && !has_comma && !needs_comma ? list[first - 1].span.end : before, run.end);
}

} // namespace

Lineage lineage_of(const Span& span, edit::ParsedFiles& files) {
    Lineage lineage{&files.parsed(*span.file, parse_script)};
    for (;;) {
        const Node* inner =
            first_where(lineage.back()->children, [&](const Node& child) { return child.span.contains(span); });
        if (inner == nullptr) return lineage;
        lineage.push_back(inner);
    }
}

std::string quoted(std::string_view text, char quote) {
    return quote + replace_all(replace_all(text, "\\", "\\\\"), {&quote, 1}, std::string{'\\', quote}) + quote;
}

void WordEdits::replace(const Span& span, const std::vector<std::string>& words, char separator) {
    const Lineage lineage = lineage_of(span, files_);
    const Node& written = *lineage.back();
    if (written.is(Node::Kind::number)) return replace_with_code(span, words);
    if (!written.is(Node::Kind::piece)) throw edit::CannotEdit("the value is not written out");
    const std::string_view others = text_of(written.span);
    if (span != written.span || (separator != 0 && !words.empty())) {
        const std::size_t used =
            contains(others, ";") ? others.find(';') : others.find_first_of(separator == ';' ? " " : ", ");
        if (separator == 0) separator = ' ';
        else if (used != std::string_view::npos) separator = others[used];
        entries_[&written][span.begin] = {span, join(words, {&separator, 1})};
        return;
    }
    const char quote = text_of(lineage.end()[-2]->span).back();
    replace_with_code(span, transformed(words, [&](const std::string& word) { return quoted(word, quote); }));
}

void WordEdits::replace_with_code(const Span& span, std::vector<std::string> codes) {
    Lineage lineage = lineage_of(span, files_);
    if (lineage.back()->is(Node::Kind::piece)) lineage.pop_back();
    const Node& literal = *lineage.back();
    if (!literal.is(Node::Kind::string) && !literal.is(Node::Kind::number))
        throw edit::CannotEdit("the value is not written out");
    if (const Node& parent = *lineage.end()[-2]; is_written_list(parent)) {
        lineage.pop_back();
        collections_.try_emplace(&parent, Collection{std::move(lineage)}).first->second.changed[&literal] =
            std::move(codes);
    } else if (codes.size() == 1) {
        replacements_.push_back({literal.span, codes.front()});
    } else if (!is_argument_of(lineage, "append")) {
        throw edit::CannotEdit("the value is not in a list");
    } else if (codes.empty()) {
        remove_statement({lineage.begin(), lineage.end() - 2});
    } else {
        const Span& method = (*lineage.end()[-2])[0].span;
        replacements_.push_back({{method.file, method.end - 6, method.end}, "extend"});
        replacements_.push_back({literal.span, '[' + join(codes, ", ") + ']'});
    }
}

void WordEdits::remove_statement(Lineage lineage) {
    const Node* statement = lineage.back();
    lineage.pop_back();
    const Node* block = lineage.back();
    blocks_.try_emplace(block, Block{std::move(lineage)}).first->second.removed.insert(statement);
}

void WordEdits::finish_collection(const Collection& collection, edit::Draft& draft) {
    const Lineage& lineage = collection.lineage;
    const Node& list = *lineage.back();
    const auto goes = [&](const Node& element) {
        const auto change = collection.changed.find(&element);
        return change != collection.changed.end() && change->second.empty();
    };
    const auto left = std::ssize(list.children) - std::ranges::count_if(list.children, goes);
    if (left == 0 && is_argument_of(lineage, "extend")) return remove_statement({lineage.begin(), lineage.end() - 2});
    if (left == 0 && lineage.end()[-2]->is(Node::Kind::update))
        return remove_statement({lineage.begin(), lineage.end() - 1});
    if (left == 0 && !list.is(Node::Kind::list) && text_of(list.span).front() != '(')
        throw edit::CannotEdit("nothing would be left of the list");
    for (const auto& [element, codes] : collection.changed) {
        const bool has_lines = edit::starts_line(element->span) && text_of(list.span).find_first_of("([{") == 0;
        const std::string gap = has_lines ? ",\n" + std::string(edit::indent_of(element->span)) : ", ";
        if (!codes.empty()) draft.replace(element->span, join(codes, gap));
    }
    // Without a comma, the one element that is left would be no tuple.
    if (const Node& final = list.children.back();
        list.is(Node::Kind::tuple) && left == 1 && !goes(final) &&
        !trim(final.span.file->text().substr(final.span.end)).starts_with(','))
        draft.replace(edit::end_of(final.span), ",");
    for (std::size_t first = 0; first < list.children.size(); ++first) {
        if (!goes(list[first])) continue;
        std::size_t last = first;
        while (last + 1 < list.children.size() && goes(list[last + 1]) &&
               !has_line_end(list[last].span, list[last + 1].span))
            ++last;
        draft.replace(with_comma(list, first, last, list.is(Node::Kind::tuple) && left == 1), "");
        first = last;
    }
}

void WordEdits::finish_block(const Block& block, edit::Draft& draft) {
    const Node& statements = *block.lineage.back();
    const bool is_emptied = block.removed.size() == statements.children.size();
    if (is_emptied && block.lineage.size() > 2) {
        // An `if` that has nothing else to do goes too, unless the block around it might then be empty.
        const Node& choice = *block.lineage.end()[-2];
        const Node& around = *block.lineage.end()[-3];
        const auto is_assignment = [](const Node& other) { return other.is(Node::Kind::assignment); };
        if (choice.is(Node::Kind::choice) && choice[2].children.empty() && !has_effects(choice[0]) &&
            std::ranges::any_of(around.children, is_assignment) && edit::with_own_lines(choice.span) != choice.span)
            return draft.remove_statement(choice.span);
    }
    for (const Node* statement : block.removed) {
        const bool must_stay = is_emptied && statement == &statements.children.front();
        if (must_stay || edit::with_own_lines(statement->span) == statement->span)
            draft.replace(statement->span, "pass");
        else draft.remove_statement(statement->span);
    }
}

void WordEdits::finish(edit::Draft& draft) {
    for (const auto& [piece, entries] : entries_) {
        const std::string_view text = piece->span.file->text().substr(0, piece->span.end);
        std::string changed;
        std::size_t at = piece->span.begin;
        for (const auto& [begin, entry] : entries) {
            if (begin < at) throw edit::CannotEdit("two changes overlap");
            changed.append(text.substr(at, begin - at)).append(entry.text);
            at = entry.text.empty() ? std::min(text.find_first_not_of(entry_separators, entry.span.end), text.size())
                                    : entry.span.end;
            if (entry.text.empty() && entry.span.end == text.size())
                changed.erase(changed.find_last_not_of(entry_separators) + 1);
        }
        draft.replace(piece->span, changed.append(text.substr(at)));
    }
    for (const Entry& replacement : replacements_)
        draft.replace(replacement.span, replacement.text);
    for (const auto& [list, collection] : collections_)
        finish_collection(collection, draft);
    for (const auto& [statements, block] : blocks_)
        finish_block(block, draft);
}

} // namespace cudagen::python
