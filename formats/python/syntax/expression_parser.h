#pragma once

#include "formats/python/syntax/node.h"
#include "formats/python/syntax/tokens.h"

namespace cudagen::python {

/// Reads expressions from tokens. The parser of statements builds on it.
class ExpressionParser {
public:
    explicit ExpressionParser(std::vector<Token> tokens, int depth = 0) : tokens_(std::move(tokens)), depth_(depth) {}

protected:
    using Kind = Node::Kind;

    [[nodiscard]] Level deeper() { return {depth_, peek().span, "the code passes"}; }
    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
    }
    [[nodiscard]] bool is_at(Token::Kind kind) const { return peek().kind == kind; }
    [[nodiscard]] bool is_at(std::string_view text) const { return peek().text() == text; }
    [[nodiscard]] bool starts_expression() const;
    const Token& next();
    template <class Wanted> bool accept(Wanted wanted) {
        const bool found = is_at(wanted);
        if (found) next();
        return found;
    }
    void expect(std::string_view text);
    std::string expect_name();
    [[noreturn]] void refuse(std::string_view expected) const;

    /// A node from `start` to the last token that was read.
    template <class... Nodes> Node make(Kind kind, const Span& start, std::string_view text = {}, Nodes... children) {
        Node node{kind, start, std::string(text)};
        (add(node, std::move(children)), ...);
        return finished(std::move(node));
    }
    [[nodiscard]] Node finished(Node node) const;
    static void add(Node& parent, Node child);

    Node expression();
    /// One expression, or a tuple without parentheses.
    Node expressions();
    /// What `for` assigns to.
    Node targets();
    Node parameters(bool may_have_types);
    /// Adds what stands between the parentheses, the first of which has been read.
    void add_arguments(Node& call);

private:
    Node listed(Node (ExpressionParser::*read)());
    Node target();
    Node lambda();
    std::string binary_operator(int& precedence);
    Node operation(int least_precedence);
    Node operand();
    Node primary();
    Node index();
    Node atom();
    Node element();
    Node collection(Kind kind, std::string_view closing);
    Node comprehension(Kind kind, const Span& start, Node made);
    Node strings();

    std::vector<Token> tokens_;
    std::size_t at_ = 0;
    std::uint32_t end_of_last_ = 0;
    int depth_;
};

} // namespace cudagen::python
