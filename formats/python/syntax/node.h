#pragma once

#include "support/error.h"
#include "support/limits.h"
#include "support/text/source_file.h"

#include <string>
#include <vector>

namespace cudagen::python {

/// A part of a Python script. Each kind lists its children.
struct Node {
    enum class Kind : std::uint8_t {
        /// Stands for a child that is left out.
        omitted,
        name,
        number,
        /// Pieces and fields. Literals that stand side by side are one string.
        string,
        /// `text` holds its characters, with escapes resolved.
        piece,
        /// `{value}` in an f-string; `text` is what follows the value, such as ":02d".
        field,
        list,
        tuple,
        set,
        /// Pairs and starred values.
        dict,
        pair,
        /// `text` is "*" or "**".
        starred,
        /// `text=value` in a call or among parameters.
        keyword,
        /// The function, then the arguments.
        call,
        attribute,
        subscript,
        /// Start, stop and step.
        slice,
        unary,
        binary,
        /// The test, then the two values.
        conditional,
        /// `text := value`.
        named,
        /// An empty collection of the kind that it makes, the element, then the clauses.
        comprehension,
        /// The target and the values of a `for`, or the test of an `if`.
        clause,
        yield,

        // The rest are statements.

        block,
        expression,
        /// The targets, then the value.
        assignment,
        /// The target and the value; `text` is the operator without its `=`.
        update,
        /// The test and two blocks.
        choice,
        /// Blocks of which at most one runs, as in `match`.
        cases,
        /// The target, the values, the body and the `else` block. `while` has its test, and no target.
        loop,
        /// The body, the handlers as cases, the `else` block and the `finally` block.
        attempt,
        /// The parameters as a tuple, and the body. A lambda has no `text`.
        function,
        /// The body.
        type,
        /// `text` is "return", "break", "continue" or "raise"; one value.
        jump,
        assertion,
        /// Binds the name `text` to the dotted name of its child.
        import,
        /// `text` is "global", "nonlocal" or "del"; the names.
        declaration,
    };

    Kind kind = Kind::omitted;
    Span span;
    std::string text;
    std::vector<Node> children;
    /// The innermost statement that holds it; its own span for a statement.
    Span statement;
    /// The levels below it. The parser bounds that, so the tree can be walked by recursion.
    int height = 0;

    [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
    [[nodiscard]] bool is_statement() const { return kind > Kind::block && !(is(Kind::function) && text.empty()); }
    const Node& operator[](std::size_t index) const { return children[index]; }
};

/// Counts one level of recursion while it lives. Past the limit it throws an InputError that starts with `lead`.
class Level {
public:
    Level(int& depth, const Span& where, std::string_view lead) : depth_(depth) { check(++depth_, where, lead); }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

    static void check(int depth, const Span& where, std::string_view lead) {
        if (depth > limits::nesting_depth)
            throw InputError(where,
                             std::string(lead) + " the limit of " + std::to_string(limits::nesting_depth) + " levels");
    }

private:
    int& depth_;
};

/// The script as a block. Throws an InputError for one that Python 3 would refuse.
Node parse_script(const SourceFile& file);

} // namespace cudagen::python
