#include "source/tokens/lexer.h"

#include "source/tokens/typography.h"
#include "support/text/character_set.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen::source {
namespace {

char char_at(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\0'; }

constexpr CharacterSet is_name_char([](char c) {
    return is_word_char(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80;
});

constexpr CharacterSet is_ascii_name_char([](char c) { return is_name_char(c) && is_ascii_char(c); });
constexpr CharacterSet within_line([](char c) { return c != '\n' && c != '\r'; });
constexpr CharacterSet starts_name([](char c) { return is_name_char(c) && !is_digit(c); });
constexpr CharacterSet is_blank([](char c) { return static_cast<unsigned char>(c) <= ' '; });
/// It is never a part of a longer token.
constexpr CharacterSet stands_alone("()[]{};");
constexpr CharacterSet shapes_table("-{}");

std::size_t skip_continuation(std::string_view text, std::size_t at) {
    if (char_at(text, at) != '\\') return at;
    const std::size_t end = text.find_first_not_of(" \t\r", at + 1);
    if (char_at(text, end) == '\n') return end + 1;
    const std::size_t line_end = text.find_first_not_of(" \t", at + 1);
    return char_at(text, line_end) == '\r' ? line_end + 1 : at;
}

std::size_t end_of_line_comment(std::string_view text, std::size_t at) {
    while ((at = within_line.skip_many(text, at)) < text.size() && text[at - 1] == '\\')
        at = skip_continuation(text, at - 1);
    return at;
}

std::size_t end_of_name(std::string_view text, std::size_t at) {
    while ((at = is_ascii_name_char.skip(text, at)) < text.size() && is_name_char(text[at]) &&
           typographic_character_at(text.substr(at)) == nullptr)
        ++at;
    return at;
}

bool opens_raw_string(std::string_view text, std::size_t quote) {
    if (text[quote] != '"' || quote == 0 || text[quote - 1] != 'R') return false;
    std::size_t begin = quote;
    while (begin > 0 && is_name_char(text[begin - 1]))
        --begin;
    return is_one_of(text.substr(begin, quote - begin), {"R", "LR", "uR", "UR", "u8R"});
}

std::size_t end_of_number(std::string_view text, std::size_t at) {
    for (++at; at < text.size(); ++at) {
        const char c = text[at];
        const char before = to_lower(text[at - 1]);
        const bool exponent_sign = (c == '+' || c == '-') && (before == 'e' || before == 'p');
        const bool separator = c == '\'' && is_word_char(char_at(text, at + 1));
        if (!is_word_char(c) && c != '.' && !exponent_sign && !separator) break;
    }
    return at;
}

std::size_t punctuation_length(std::string_view text, std::size_t at) {
    const char first = text[at];
    const char second = char_at(text, at + 1);
    const char third = char_at(text, at + 2);
    switch (first) {
    case '<':
    case '>':
        if (second == first) return third == '=' ? 3 : 2;
        return second == '=' ? 2 : 1;
    case '-': return second == '>' || second == '-' || second == '=' ? 2 : 1;
    case '+':
    case '&':
    case '|': return second == first || second == '=' ? 2 : 1;
    case ':':
    case '#': return second == first ? 2 : 1;
    case '.': return second == '.' && third == '.' ? 3 : 1;
    case '*':
    case '/':
    case '%':
    case '^':
    case '!':
    case '=': return second == '=' ? 2 : 1;
    default: return 1;
    }
}

/// A run of whole entries such as `0x1f, -2, {3.5f, 4},`.
struct NumberList {
    /// After its last comma.
    std::size_t end = 0;
    std::size_t looked_at = 0;
};

NumberList number_list_at(std::string_view text, std::size_t at) {
    NumberList list{at, at};
    for (int depth = 0; at < text.size() && depth >= 0; list.looked_at = at) {
        const char c = text[at];
        if (!is_digit(c) && !is_space(c) && c != '-' && c != ',' && c != '{' && c != '}') break;
        at = is_digit(c) ? end_of_number(text, at) : at + 1;
        depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
        if (c == ',' && depth == 0) list.end = at;
    }
    return list;
}

class Lexer {
public:
    Lexer(std::string_view text, Words& words, std::vector<Token>& tokens)
        : text_(text), words_(words), tokens_(tokens) {}

    /// False if it stopped at `most_tokens`.
    bool read_from(std::size_t at) {
        while ((at = is_blank.skip(text_, at)) < text_.size()) {
            const char c = text_[at];
            if (const std::size_t end = c == '/' || c == '\\' ? skip_comment(text_, at) : at; end != at) at = end;
            else if (tokens_.size() >= most_tokens) return false;
            else at = read_token(at);
        }
        return true;
    }

private:
    /// Returns the offset after the token.
    std::size_t read_token(std::size_t at) {
        const char c = text_[at];
        if (starts_name(c)) {
            commas_in_table_ = 0;
            return read_name(at);
        }
        if (c == ',') return read_comma(at);
        if (is_digit(c) || (c == '.' && is_digit(char_at(text_, at + 1))))
            return add(Token::Kind::number, at, end_of_number(text_, at));
        if (!shapes_table(c)) commas_in_table_ = 0;
        if (stands_alone(c)) return add_symbol(at);
        return c == '"' || c == '\'' ? read_literal(at) : read_punctuation(at);
    }

    Token& add(Token::Kind kind, std::size_t begin, std::size_t end, const Word* word) {
        // Filled in place, since copying a token that was just put together stalls the processor.
        Token& token = tokens_.emplace_back();
        token.word = word;
        token.begin = static_cast<std::uint32_t>(begin);
        token.end = static_cast<std::uint32_t>(end);
        token.kind = kind;
        return token;
    }

    std::size_t add(Token::Kind kind, std::size_t begin, std::size_t end) {
        add(kind, begin, end, words_.intern({text_.data() + begin, end - begin}));
        return end;
    }

    std::size_t add_symbol(std::size_t at) {
        add(Token::Kind::punctuation, at, at + 1, words_.letter(text_[at])).symbol = text_[at];
        return at + 1;
    }

    /// Embedded images and kernels have a million numbers, of which the rules need none.
    std::size_t read_comma(std::size_t at) {
        constexpr std::size_t kept_entries = 256;
        const std::size_t end = add_symbol(at);
        if (++commas_in_table_ < kept_entries || at < table_.looked_at) return end;
        table_ = number_list_at(text_, end);
        return table_.end;
    }

    std::size_t read_literal(std::size_t at) {
        return add(text_[at] == '"' ? Token::Kind::string : Token::Kind::character, at, skip_literal(text_, at));
    }

    std::size_t read_name(std::size_t begin) {
        std::size_t end = end_of_name(text_, begin);
        if (end == begin)
            return add(Token::Kind::typographic, begin,
                       begin + typographic_character_at(text_.substr(begin))->text.size());
        const std::string_view name(text_.data() + begin, end - begin);
        const char next = char_at(text_, end);
        if ((next == '"' || next == '\'') && (is_one_of(name, {"L", "u", "U", "u8"}) || opens_raw_string(text_, end)))
            return read_literal(end);
        if (next != '\\') return add(Token::Kind::name, begin, end);
        std::string spliced(name);
        for (std::size_t rest = skip_continuation(text_, end); rest != end && is_name_char(char_at(text_, rest));
             rest = skip_continuation(text_, end)) {
            end = is_name_char.skip(text_, rest);
            spliced += text_.substr(rest, end - rest);
        }
        return add(Token::Kind::name, begin, end, words_.intern(spliced)).end;
    }

    std::size_t read_punctuation(std::size_t at) {
        if (text_[at] == '<' && char_at(text_, at + 1) == '<' && (tokens_.empty() || !tokens_.back().is("operator"))) {
            // Visual Studio's formatter writes `<< <`, which nvcc accepts.
            const std::size_t third = text_.find_first_not_of(" \t", at + 2);
            if (char_at(text_, third) == '<')
                return add(Token::Kind::punctuation, at, third + 1, words_.intern("<<<")).end;
        }
        const std::size_t length = punctuation_length(text_, at);
        return length == 1 ? add_symbol(at) : add(Token::Kind::punctuation, at, at + length);
    }

    std::string_view text_;
    Words& words_;
    std::vector<Token>& tokens_;
    /// Since the last token that is no part of a list of numbers.
    std::size_t commas_in_table_ = 0;
    NumberList table_;
};

bool closes_launch(Tokens tokens, std::size_t at) {
    const auto angles = [&](std::size_t back) -> std::size_t {
        return back <= at && (tokens[at - back].is('>') || tokens[at - back].is(">>")) ? tokens[at - back].text().size()
                                                                                       : 0;
    };
    return at + 1 < tokens.size() && tokens[at + 1].is('(') && angles(0) > 0 && angles(1) > 0 &&
           angles(0) + angles(1) + angles(2) >= 3;
}

} // namespace

std::size_t skip_comment(std::string_view text, std::size_t at) {
    if (text[at] != '/') return skip_continuation(text, at);
    if (char_at(text, at + 1) == '/') return end_of_line_comment(text, at + 1);
    if (char_at(text, at + 1) != '*') return at;
    // Comments have far fewer slashes than stars.
    for (at += 2; (at = text.find('/', at + 1)) != std::string_view::npos;)
        if (text[at - 1] == '*') return at + 1;
    return text.size();
}

std::size_t skip_literal(std::string_view text, std::size_t at) {
    constexpr std::size_t longest_delimiter = 16;
    if (opens_raw_string(text, at)) {
        const std::string_view head = text.substr(at + 1, longest_delimiter + 1);
        if (const std::size_t length = head.find('('); length != std::string_view::npos) {
            const std::string closing = ')' + std::string(head.substr(0, length)) + '"';
            const std::size_t end = text.find(closing, at);
            return end == std::string_view::npos ? text.size() : end + closing.size();
        }
    }
    const char quote = text[at];
    for (++at; at < text.size() && within_line(text[at]);) {
        if (text[at] == quote) return at + 1;
        at = text[at] == '\\' ? std::max(at + 2, skip_continuation(text, at)) : at + 1;
    }
    return std::min(at, text.size());
}

std::size_t end_of_opening_comments(std::string_view text) {
    std::size_t line = 0;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t next = is_space(text[at]) ? at + 1 : skip_comment(text, at);
        if (next == at) break;
        if (!within_line(text[at])) line = next;
        at = next;
    }
    return line;
}

std::size_t line_between(std::string_view text, const Token& token, const Token& next) {
    for (std::size_t at = token.end; at < next.begin; at = std::max(skip_comment(text, at), at + 1))
        if (!within_line(text[at])) return at + (text.substr(at, 2) == "\r\n" ? 2 : 1);
    return 0;
}

bool lex(std::string_view text, std::size_t begin, Words& words, std::vector<Token>& tokens) {
    return Lexer(text, words, tokens).read_from(begin);
}

void pair_brackets(std::span<Token> tokens) {
    std::vector<std::size_t> open;
    const auto pair_with_innermost = [&](std::size_t close) {
        tokens[open.back()].partner = static_cast<std::int32_t>(close - open.back());
        tokens[close].partner = -tokens[open.back()].partner;
        open.pop_back();
    };
    // Of the opening brackets, only `<<<` has no symbol.
    const auto innermost_is = [&](char bracket) { return !open.empty() && tokens[open.back()].is(bracket); };
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        static constexpr CharacterSet is_bracket("()[]{}");
        const bool is_long_symbol = token.symbol == 0 && token.kind == Token::Kind::punctuation;
        if (!is_bracket(token.symbol) && !token.is('>') && !is_long_symbol) continue;
        if (token.is('(') || token.is('[') || token.is('{') || (is_long_symbol && token.is("<<<"))) {
            open.push_back(at);
        } else if (token.is('}')) {
            while (!open.empty() && !innermost_is('{'))
                open.pop_back();
            if (!open.empty()) pair_with_innermost(at);
        } else if ((token.is(')') && innermost_is('(')) || (token.is(']') && innermost_is('[')) ||
                   (innermost_is('\0') && closes_launch(tokens, at))) {
            pair_with_innermost(at);
        }
    }
}

} // namespace cudagen::source
