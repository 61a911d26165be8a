#include "formats/python/syntax/expression_parser.h"
#include "support/error.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cudagen::python {
namespace {

class StatementParser : ExpressionParser {
public:
    using ExpressionParser::ExpressionParser;

    Node script() {
        Node all{Kind::block, peek().span};
        while (!is_at(Token::Kind::end))
            add_line(all);
        return finished(std::move(all));
    }

private:
    void add_line(Node& into) {
        const Level level = deeper();
        while (accept("@")) {
            expression();
            end_line();
        }
        const Span start = peek().span;
        accept("async");
        if (accept("if")) add(into, choice(start));
        else if (is_at("for") || is_at("while")) add(into, loop(start));
        else if (accept("try")) add(into, attempt(start));
        else if (accept("with")) add(into, with(start));
        else if (is_at("def") || is_at("class")) add(into, definition(start));
        else if (starts_match()) add(into, match(start));
        else add_simple_statements(into);
    }

    void end_line() {
        if (!accept(Token::Kind::line_end)) refuse("the end of the line");
    }

    void add_simple_statements(Node& into) {
        add(into, simple_statement());
        while (accept(";") && !is_at(Token::Kind::line_end))
            add(into, simple_statement());
        end_line();
    }

    Node body() {
        expect(":");
        const bool is_indented = accept(Token::Kind::line_end);
        if (is_indented && !accept(Token::Kind::indent)) refuse("an indented line");
        Node all{Kind::block, peek().span};
        if (!is_indented) add_simple_statements(all);
        while (is_indented && !accept(Token::Kind::dedent))
            add_line(all);
        return finished(std::move(all));
    }

    Node optional_body(std::string_view keyword) { return accept(keyword) ? body() : Node{Kind::block}; }

    Node choice(const Span& start) {
        const Level level = deeper();
        Node test = expression();
        Node taken = body();
        const Span other = peek().span;
        return make(Kind::choice, start, "", std::move(test), std::move(taken),
                    accept("elif") ? choice(other) : optional_body("else"));
    }

    Node loop(const Span& start) {
        Node target;
        if (next().text() == "for") {
            target = targets();
            expect("in");
        }
        Node values = expressions();
        Node repeated = body();
        return make(Kind::loop, start, "", std::move(target), std::move(values), std::move(repeated),
                    optional_body("else"));
    }

    Node attempt(const Span& start) {
        Node tried = body();
        if (!is_at("except") && !is_at("finally")) refuse("'except' or 'finally'");
        Node handlers{Kind::cases, peek().span};
        while (accept("except")) {
            if (starts_expression()) expressions();
            if (accept("as")) expect_name();
            add(handlers, body());
        }
        handlers = finished(std::move(handlers));
        Node otherwise = optional_body("else");
        return make(Kind::attempt, start, "", std::move(tried), std::move(handlers), std::move(otherwise),
                    optional_body("finally"));
    }

    /// How far ahead the first such token outside brackets is, or else the end of the line.
    [[nodiscard]] std::size_t distance_to(std::string_view wanted, int open = 0) const {
        std::size_t ahead = 0;
        for (; peek(ahead).kind != Token::Kind::line_end && peek(ahead).kind != Token::Kind::end; ++ahead) {
            const std::string_view text = peek(ahead).text();
            if (open == 0 && text == wanted) break;
            open +=
                static_cast<int>(is_one_of(text, {"(", "[", "{"})) - static_cast<int>(is_one_of(text, {")", "]", "}"}));
        }
        return ahead;
    }

    void skip_to(std::string_view wanted) {
        for (std::size_t count = distance_to(wanted); count > 0; --count)
            next();
    }

    /// It becomes assignments, followed by the body.
    Node with(const Span& start) {
        const bool is_enclosed = is_at("(") && peek(distance_to(")", -1) + 1).text() == ":" && accept("(");
        Node all{Kind::block, start};
        while (all.children.empty() || (accept(",") && !is_at(")"))) {
            const Span item = peek().span;
            Node value = expression();
            add(all, accept("as") ? make(Kind::assignment, item, "", expression(), std::move(value))
                                  : make(Kind::expression, item, "", std::move(value)));
        }
        if (is_enclosed) expect(")");
        add(all, body());
        return finished(std::move(all));
    }

    Node definition(const Span& start) {
        const bool is_class = next().text() == "class";
        const std::string name = expect_name();
        if (accept("[")) {
            skip_to("]");
            next();
        }
        if (is_class) {
            if (Node bases; accept("(")) add_arguments(bases);
            return make(Kind::type, start, name, body());
        }
        expect("(");
        Node names = parameters(true);
        expect(")");
        if (accept("->")) expression();
        return make(Kind::function, start, name, std::move(names), body());
    }

    [[nodiscard]] bool starts_match() const { return is_at("match") && peek(distance_to("") - 1).text() == ":"; }

    /// Patterns are not read, so any case may be the one that runs.
    Node match(const Span& start) {
        skip_to("");
        end_line();
        if (!accept(Token::Kind::indent)) refuse("an indented line");
        Node all{Kind::cases, start};
        while (!accept(Token::Kind::dedent)) {
            expect("case");
            skip_to(":");
            add(all, body());
        }
        add(all, Node{Kind::block});
        return finished(std::move(all));
    }

    std::string dotted_name() {
        std::string name = expect_name();
        while (accept("."))
            name += '.' + expect_name();
        return name;
    }

    Node imports(const Span& start) {
        std::string from;
        if (accept("from")) {
            while (is_at(".") || is_at("..."))
                from += next().text();
            from += (is_at("import") ? "" : dotted_name()) + '.';
        }
        expect("import");
        Node all{Kind::block, start};
        if (accept("*")) return make(Kind::import, start, "*", Node{Kind::name, start, from});
        const bool is_enclosed = accept("(");
        while (all.children.empty() || (accept(",") && !is_at(")"))) {
            std::string name = dotted_name();
            const bool is_renamed = accept("as");
            if (!is_renamed) name.resize(std::min(name.find('.'), name.size()));
            const std::string bound = is_renamed ? expect_name() : name;
            add(all, make(Kind::import, start, bound, Node{Kind::name, start, from + name}));
        }
        if (is_enclosed) expect(")");
        return finished(std::move(all));
    }

    static void require_target(const Node& node) {
        if (node.is(Kind::tuple) || node.is(Kind::list) || node.is(Kind::starred))
            std::ranges::for_each(node.children, require_target);
        else if (!node.is(Kind::name) && !node.is(Kind::attribute) && !node.is(Kind::subscript))
            throw InputError(node.span, "Python cannot assign to this");
    }

    Node assignment(const Span& start) {
        Node value = expressions();
        if (accept(":")) {
            expression();
            if (!is_at("=")) return make(Kind::expression, start, "", Node());
        }
        if (const std::string_view word = peek().text();
            is_at(Token::Kind::symbol) && word != "=" && word.ends_with('=')) {
            require_target(value);
            next();
            return make(Kind::update, start, word.substr(0, word.size() - 1), std::move(value), expressions());
        }
        Node all{is_at("=") ? Kind::assignment : Kind::expression, start};
        for (; accept("="); value = expressions()) {
            require_target(value);
            add(all, std::exchange(value, {}));
        }
        if (value.text == "print" && starts_expression()) refuse("parentheses after print, since version 3,");
        add(all, std::move(value));
        return finished(std::move(all));
    }

    Node simple_statement() {
        const Span start = peek().span;
        const std::string_view word = peek().text();
        if (word == "import" || word == "from") return imports(start);
        if (accept("pass")) return make(Kind::expression, start, "", Node());
        if (accept("assert")) return make(Kind::assertion, start, "", expressions());
        if (word == "type" && peek(1).kind == Token::Kind::name) {
            skip_to(";");
            return make(Kind::expression, start, "", Node());
        }
        if (is_one_of(word, {"global", "nonlocal", "del"}) && accept(word))
            return make(Kind::declaration, start, word, expressions());
        if (!is_one_of(word, {"return", "break", "continue", "raise"})) return assignment(start);
        next();
        Node value = starts_expression() ? expressions() : Node();
        if (word == "raise" && accept("from")) expression();
        return make(Kind::jump, start, word, std::move(value));
    }
};

void note_statements(Node& node, const Span& around) {
    node.statement = node.is_statement() ? node.span : around;
    for (Node& child : node.children)
        note_statements(child, node.statement);
}

} // namespace

Node parse_script(const SourceFile& file) {
    refuse_merge_conflict(file);
    Node script = StatementParser(tokenize(file.span_of(file.text()), false)).script();
    note_statements(script, script.span);
    return script;
}

} // namespace cudagen::python
