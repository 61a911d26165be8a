#include "formats/python/syntax/tokens.h"

#include "support/error.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::python {
namespace {

/// Whether a literal, with its prefix, starts at this offset.
bool starts_literal(std::string_view text, std::size_t at) {
    const std::size_t quote = text.substr(at, 3).find_first_of("'\"");
    return quote != std::string_view::npos &&
           is_one_of_ignoring_case(text.substr(at, quote),
                                   {"", "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt"});
}

class LiteralReader {
public:
    LiteralReader(const SourceFile& file, std::size_t at, int depth)
        : file_(file), text_(file.text()), start_(at), at_(text_.find_first_of("'\"", at)), depth_(depth) {}

    Literal read() {
        if (constexpr int deepest = 20; depth_ > deepest) refuse("f-strings are nested too deeply");
        const std::string prefix = to_lower(text_.substr(start_, at_ - start_));
        literal_.is_raw = contains(prefix, "r");
        literal_.is_formatted = contains(prefix, "f") || contains(prefix, "t");
        const std::string triple(3, text_[at_]);
        const std::string quote = is_at(triple) ? triple : triple.substr(2);
        at_ += quote.size();
        std::size_t begin = at_;
        while (!is_at(quote)) {
            if (quote.size() == 1 && (is_at("\n") || is_at("\r"))) refuse(never_closed);
            if (literal_.is_formatted && is_at("{") && !is_at("{{")) {
                literal_.parts.push_back({file_.span(begin, at_)});
                read_field();
                begin = at_;
            } else {
                skip_character();
            }
        }
        literal_.parts.push_back({file_.span(begin, at_)});
        literal_.end = at_ + quote.size();
        return std::move(literal_);
    }

private:
    static constexpr std::string_view never_closed = "the string is never closed";

    [[noreturn]] void refuse(std::string_view reason) const {
        throw InputError(file_.span(start_, start_ + 1), std::string(reason));
    }

    [[nodiscard]] bool is_at(std::string_view wanted) const {
        if (at_ >= text_.size()) refuse(never_closed);
        return text_.substr(at_).starts_with(wanted);
    }

    void skip_character() {
        if (is_at("\\\r\n")) at_ += 3;
        else if (!literal_.is_raw && is_at("\\N{")) at_ = std::min(text_.find_first_of("}\n", at_), text_.size());
        else if ((is_at("\\") && !is_at("\\{")) || is_at("{{")) at_ += 2;
        else ++at_;
    }

    void read_field() {
        const std::size_t begin = ++at_;
        const auto is_at_end = [&] { return is_at("}") || is_at(":") || (is_at("!") && !is_at("!=")); };
        for (int open = 0; open > 0 || !is_at_end();) {
            if (is_at("#")) at_ = text_.find_first_of("\r\n", at_);
            else if (starts_literal(text_, at_)) at_ = LiteralReader(file_, at_, depth_ + 1).read().end;
            else if (contains("([{", text_.substr(at_++, 1))) ++open;
            else if (contains(")]}", text_.substr(at_ - 1, 1))) --open;
        }
        const std::string_view written = trim(text_.substr(begin, at_ - begin));
        const std::size_t end = written.ends_with('=') ? text_.rfind('=', at_) : at_;
        for (int open = 0; open > 0 || !is_at("}"); ++at_)
            open += static_cast<int>(is_at("{")) - static_cast<int>(is_at("}"));
        literal_.parts.push_back({file_.span(begin, end), true, text_.substr(end, at_++ - end)});
    }

    const SourceFile& file_;
    std::string_view text_;
    std::size_t start_;
    std::size_t at_;
    int depth_;
    Literal literal_;
};

bool is_keyword(std::string_view word) {
    return is_one_of(word, {"and",    "as",   "assert", "async",  "await",  "break",   "class",    "continue",
                            "def",    "del",  "elif",   "else",   "except", "finally", "for",      "from",
                            "global", "if",   "import", "in",     "is",     "lambda",  "nonlocal", "not",
                            "or",     "pass", "raise",  "return", "try",    "while",   "with",     "yield"});
}

class Tokenizer {
public:
    Tokenizer(const Span& range, bool is_within_brackets)
        : file_(*range.file), text_(file_.text().substr(0, range.end)), at_(range.begin),
          has_lines_(!is_within_brackets) {}

    std::vector<Token> run() {
        if (has_lines_) start_line();
        while (at_ < text_.size())
            read_next();
        if (!brackets_.empty())
            throw InputError(brackets_.back(), fmt::format("'{}' is never closed", text_of(brackets_.back())));
        if (has_lines_) end_line();
        for (; indents_.size() > 1; indents_.pop_back())
            add(Token::Kind::dedent, 0);
        add(Token::Kind::end, 0);
        return std::move(tokens_);
    }

private:
    /// Python measures it with tabs of two widths, and refuses lines that would compare differently.
    struct Indent {
        std::size_t columns = 0;
        std::size_t characters = 0;
    };

    [[noreturn]] void refuse(const std::string& reason) const { throw InputError(file_.span(at_, at_), reason); }
    [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

    void add(Token::Kind kind, std::size_t length) {
        if (constexpr std::size_t most_tokens = 1'000'000; tokens_.size() > most_tokens)
            refuse("the script passes the limit of a million tokens");
        tokens_.push_back({kind, file_.span(at_, at_ + length)});
        at_ += length;
    }

    void end_line() {
        if (tokens_.empty() || tokens_.back().kind == Token::Kind::line_end) return;
        const std::size_t end = tokens_.back().span.end;
        tokens_.push_back({Token::Kind::line_end, file_.span(end, end)});
    }

    void start_line() {
        Indent indent;
        for (; at_ < text_.size() && contains(" \t\f", rest().substr(0, 1)); ++at_) {
            indent = {text_[at_] == '\t' ? (indent.columns | 7U) + 1 : indent.columns + 1, indent.characters + 1};
            if (text_[at_] == '\f') indent = {};
        }
        if (contains("#\r\n", rest().substr(0, 1))) return;
        if (indent.columns > indents_.back().columns && indent.characters > indents_.back().characters) {
            indents_.push_back(indent);
            add(Token::Kind::indent, 0);
        }
        for (; indent.columns < indents_.back().columns; indents_.pop_back())
            add(Token::Kind::dedent, 0);
        if (indent.columns != indents_.back().columns || indent.characters != indents_.back().characters)
            refuse("the indentation matches no line above; are tabs and spaces mixed?");
    }

    [[nodiscard]] std::size_t length_of_word(bool is_number) const {
        const std::string_view word = rest();
        const bool is_hexadecimal = istarts_with(word, "0x");
        std::size_t length = 0;
        for (; length < word.size(); ++length) {
            const char c = word[length];
            // Spaces, quotes and dashes as web pages have them.
            if (word.substr(length).starts_with("\xE2\x80") || word.substr(length).starts_with("\xC2\xA0")) break;
            const bool is_sign = (c == '+' || c == '-') && !is_hexadecimal && to_lower(word[length - 1]) == 'e';
            const bool continues_number = is_number && (c == '.' || is_sign);
            if (!is_word_char(c) && is_ascii_char(c) && !continues_number) break;
        }
        if (length == 0) refuse("Python does not take this character; it may come from a web page or a word processor");
        return length;
    }

    void read_symbol() {
        for (const std::string_view symbol :
             {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==",
              "!=",  "->",  ":=",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "@="})
            if (rest().starts_with(symbol)) return add(Token::Kind::symbol, symbol.size());
        const std::string_view symbol = rest().substr(0, 1);
        if (!contains("()[]{}+-*/%@&|^~<>=.,:;", symbol)) refuse("Python does not take this character here");
        if (contains("([{", symbol)) brackets_.push_back(file_.span_of(symbol));
        if (const std::size_t kind = std::string_view(")]}").find(symbol); kind != std::string_view::npos) {
            if (brackets_.empty() || text_of(brackets_.back()) != std::string_view("([{").substr(kind, 1))
                refuse(fmt::format("'{}' has no opening bracket of its kind", symbol));
            brackets_.pop_back();
        }
        add(Token::Kind::symbol, 1);
    }

    void read_next() {
        const char c = text_[at_];
        if (c == '\n' || c == '\r') {
            ++at_;
            if (!has_lines_ || !brackets_.empty()) return;
            end_line();
            start_line();
        } else if (is_space(c)) {
            ++at_;
        } else if (c == '#') {
            at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
        } else if (rest().starts_with("\\\n") || rest().starts_with("\\\r")) {
            at_ += rest().starts_with("\\\r\n") ? 3U : 2U;
        } else if (starts_literal(text_, at_)) {
            add(Token::Kind::string, read_literal(file_, at_).end - at_);
        } else if (is_digit(c) || (c == '.' && rest().size() > 1 && is_digit(rest()[1]))) {
            add(Token::Kind::number, length_of_word(true));
        } else if (is_word_char(c) || !is_ascii_char(c)) {
            const std::size_t length = length_of_word(false);
            add(is_keyword(rest().substr(0, length)) ? Token::Kind::keyword : Token::Kind::name, length);
        } else {
            read_symbol();
        }
    }

    const SourceFile& file_;
    std::string_view text_;
    std::size_t at_;
    bool has_lines_;
    std::vector<Token> tokens_;
    std::vector<Span> brackets_;
    std::vector<Indent> indents_{{}};
};

} // namespace

std::vector<Token> tokenize(const Span& range, bool is_within_brackets) {
    return Tokenizer(range, is_within_brackets).run();
}

std::string Literal::decoded(const Part& part) const {
    const std::string written = replace_all(text_of(part.span), "\r\n", "\n");
    std::string chars;
    for (std::size_t at = 0; at < written.size(); ++at) {
        const char next = written[at + 1];
        const std::size_t escape = std::string_view("\\'\"ntr\n").find(next);
        if (!is_raw && written[at] == '\\' && escape != std::string_view::npos) {
            chars += std::string_view("\\'\"\n\t\r").substr(escape, 1);
            ++at;
            continue;
        }
        chars += written[at];
        if (is_formatted && next == written[at] && (next == '{' || next == '}')) ++at;
    }
    return chars;
}

Literal read_literal(const SourceFile& file, std::size_t at) { return LiteralReader(file, at, 0).read(); }

} // namespace cudagen::python
