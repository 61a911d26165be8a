#include "source/preprocessor/directives.h"

#include "source/tokens/lexer.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/character_set.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::source {
namespace {

constexpr std::size_t most_pieces = 500'000;

bool is_in_toolkit(std::string_view path) {
    const auto toolkit = parse_toolkit_path(path);
    return toolkit && toolkit->rest.starts_with("include/");
}

/// In Shift-JIS, GBK and Big5, the second byte of a character can be that of a backslash. That matters at the end of
/// a comment or a string. Returns its line, or 0.
int line_with_doubtful_backslash(const SourceFile& file) {
    if (file.encoding().kind != Encoding::Kind::code_page) return 0;
    const std::string_view text = file.text();
    for (std::size_t at = text.find('\\', 1); at < text.size() - 1; at = text.find('\\', at + 1))
        if (!is_ascii_char(text[at - 1]) && contains("\r\n\"", text.substr(at + 1, 1))) return file.position(at).line;
    return 0;
}

/// Why the file's text may not be what its author sees, to follow its name in a sentence; otherwise empty.
std::string why_text_is_in_doubt(const SourceFile& file) {
    if (const std::string_view problem = encoding_problem(file.bytes()); !problem.empty())
        return fmt::format("{}; save it as UTF-8", problem);
    if (const int line = line_with_doubtful_backslash(file); line != 0)
        return fmt::format("is in an unknown code page, so a byte in line {} may be a backslash that hides the code "
                           "after it; save the file as UTF-8",
                           line);
    try {
        refuse_merge_conflict(file);
    } catch (const InputError& error) {
        return fmt::format("has merge-conflict markers (<<<<<<<) in line {}; finish the merge first", error.line());
    }
    return {};
}

bool is_digit_separator(std::string_view text, std::size_t at) {
    constexpr std::size_t longest_number = 80;
    std::size_t begin = at;
    while (begin > 0 && at - begin < longest_number && (is_word_char(text[begin - 1]) || text[begin - 1] == '\''))
        --begin;
    return text[at] == '\'' && is_digit(text[begin]);
}

/// The offset of the line's end, past comments and continuations.
std::size_t end_of_logical_line(std::string_view text, std::size_t at) {
    static constexpr CharacterSet plain(
        [](char c) { return c != '\n' && c != '\r' && c != '/' && c != '\\' && c != '"' && c != '\''; });
    while ((at = plain.skip_many(text, at)) < text.size()) {
        if (text[at] == '\n' || text[at] == '\r') return at;
        if (text[at] == '/' || text[at] == '\\') at = std::max(at + 1, skip_comment(text, at));
        else at = is_digit_separator(text, at) ? at + 1 : skip_literal(text, at);
    }
    return text.size();
}

std::size_t skip_blanks(std::string_view text, std::size_t at) {
    while (at < text.size()) {
        const std::size_t next = is_space(text[at]) ? at + 1 : skip_comment(text, at);
        if (next == at) break;
        at = next;
    }
    return at;
}

std::optional<Piece::Kind> directive_kind(std::string_view name) {
    using enum Piece::Kind;
    if (name == "define") return define;
    if (is_one_of(name, {"if", "ifdef", "ifndef"})) return if_;
    if (is_one_of(name, {"elif", "elifdef", "elifndef"})) return elif;
    if (name == "else") return else_;
    if (name == "endif") return endif;
    if (name == "undef") return undef;
    if (is_one_of(name, {"include", "include_next", "import"})) return include;
    if (name == "pragma") return pragma;
    if (name == "error") return error;
    return std::nullopt;
}

void find_subject(Piece& piece, Tokens operands) {
    if (operands.empty()) return;
    if (piece.kind == Piece::Kind::include && operands[0].kind == Token::Kind::string) {
        piece.form = Piece::Form::header;
        piece.subject = operands[0].word;
    } else if (piece.kind == Piece::Kind::if_ || piece.kind == Piece::Kind::elif) {
        const bool negated = operands[0].is('!');
        const Tokens test = operands.subspan(negated ? 1 : 0);
        const bool parenthesized = test.size() == 4 && test[1].is('(');
        if ((test.size() != 2 && !parenthesized) || !test[0].is("defined")) return;
        piece.form = negated ? Piece::Form::not_defined : Piece::Form::defined;
        piece.subject = test[parenthesized ? 2 : 1].word;
    }
}

class DirectiveScanner {
public:
    DirectiveScanner(ScannedFile& result, Words& words) : result_(result), text_(result.file.text()), words_(words) {}

    void scan() {
        bool in_code = false;
        for (std::size_t at = skip_blanks(text_, 0); at < text_.size() && result_.complete;) {
            const std::size_t end = end_of_logical_line(text_, at);
            const Piece piece{.begin = static_cast<std::uint32_t>(at), .end = static_cast<std::uint32_t>(end)};
            if (text_[at] == '#') add_directive(piece);
            else if (in_code) result_.pieces.back().end = piece.end;
            else result_.pieces.push_back(piece);
            in_code = text_[at] != '#';
            at = skip_blanks(text_, end);
        }
        for (const std::size_t branch : open_branches_)
            result_.pieces[branch].branch_end = static_cast<std::uint32_t>(result_.pieces.size());
        result_.pieces.shrink_to_fit();
        result_.operands.shrink_to_fit();
        find_guard();
        find_redefinitions();
    }

private:
    void add_directive(Piece piece) {
        line_.clear();
        lex(text_.substr(0, piece.end), piece.begin + 1, words_, line_);
        token_count_ += line_.size();
        result_.complete = token_count_ < most_tokens && result_.pieces.size() < most_pieces;
        const auto kind = line_.empty() ? std::nullopt : directive_kind(line_[0].text());
        if (!kind) return;
        piece.kind = *kind;
        piece.first_operand = static_cast<std::uint32_t>(result_.operands.size());
        if (!read_operands(piece) || !link_branches(piece.kind)) return;
        piece.operand_count = static_cast<std::uint32_t>(result_.operands.size()) - piece.first_operand;
        find_subject(piece, result_.operands_of(piece));
        if (piece.kind == Piece::Kind::include) piece.include_number = result_.include_count++;
        result_.pieces.push_back(piece);
    }

    /// False for a directive that is of no use.
    bool read_operands(Piece& piece) {
        const std::string_view name = line_[0].text();
        const Tokens operands = Tokens(line_).subspan(1);
        if (piece.kind == Piece::Kind::define) {
            auto macro = Macro::parse(operands, words_);
            if (macro) piece.macro = &result_.macros.emplace_back(std::move(*macro));
            return macro.has_value();
        }
        if (piece.kind == Piece::Kind::pragma) {
            result_.pragma_once = result_.pragma_once || (!operands.empty() && operands[0].is("once"));
            if (operands.empty() || !operands[0].is("comment")) return false;
        }
        if (piece.kind == Piece::Kind::include && !operands.empty() && operands[0].is_any("<")) {
            const std::string_view rest = text_.substr(operands[0].begin, piece.end - operands[0].begin);
            const std::string_view header = rest.substr(0, rest.find('>') + 1);
            result_.operands.push_back({.word = words_.intern(header),
                                        .begin = operands[0].begin,
                                        .end = operands[0].begin + static_cast<std::uint32_t>(header.size()),
                                        .kind = Token::Kind::string});
            return true;
        }
        if (name.ends_with("def") && piece.kind != Piece::Kind::undef)
            lex(name.ends_with("ndef") ? "!defined" : "defined", 0, words_, result_.operands);
        append_all(result_.operands, operands);
        return true;
    }

    /// False for a directive that continues a conditional where none is open.
    bool link_branches(Piece::Kind kind) {
        using enum Piece::Kind;
        if (kind == elif || kind == else_ || kind == endif) {
            if (open_branches_.empty()) return false;
            result_.pieces[open_branches_.back()].branch_end = static_cast<std::uint32_t>(result_.pieces.size());
            open_branches_.pop_back();
        }
        if (kind == if_ || kind == elif || kind == else_) open_branches_.push_back(result_.pieces.size());
        return true;
    }

    /// An `#ifndef X` that defines X as nothing or 1, and lasts to the end of the file.
    void find_guard() {
        const auto& pieces = result_.pieces;
        const auto test = std::ranges::find(pieces, Piece::Kind::if_, &Piece::kind);
        if (pieces.end() - test < 3 || test->branch_end + 1 != pieces.size() || test[1].macro == nullptr) return;
        const Macro& macro = *test[1].macro;

        const bool is_flag = macro.body.empty() || (macro.body.size() == 1 && macro.body[0].is("1"));
        if (!is_flag || test->form != Piece::Form::not_defined || test->subject != macro.name) return;
        result_.guard = macro.name;
        result_.guard_piece = static_cast<std::size_t>(test - pieces.begin());
    }

    void find_redefinitions() {
        std::vector<const Piece*> definitions;
        for (const Piece& piece : result_.pieces)
            if (piece.macro != nullptr) definitions.push_back(&piece);
        const auto name_of = [](const Piece* piece) { return piece->macro->name->id; };
        std::ranges::stable_sort(definitions, {}, name_of);
        for (Macro& macro : result_.macros) {
            const auto same = std::ranges::equal_range(definitions, macro.name->id, {}, name_of);
            if (same.size() > 1)
                macro.all_definitions = text_.substr(same.front()->begin, same.back()->end - same.front()->begin);
        }
    }

    ScannedFile& result_;
    std::string_view text_;
    Words& words_;
    std::vector<Token> line_;
    std::vector<std::size_t> open_branches_;
    std::size_t token_count_ = 0;
};

} // namespace

ScannedFile::ScannedFile(const SourceFile& source, Words& words, std::uint32_t number)
    : file(source), id(number), folder(words.intern(paths::parent(source.path()))),
      entered(words.intern("#entered " + source.path())), in_toolkit(is_in_toolkit(source.path())) {
    DirectiveScanner(*this, words).scan();
    problem = complete ? why_text_is_in_doubt(source) : too_large_to_read;
}

} // namespace cudagen::source
