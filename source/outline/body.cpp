#include "source/outline/body.h"

#include "source/tokens/expression.h"
#include "support/limits.h"

#include <algorithm>
#include <unordered_map>

namespace cudagen::source {
namespace {

/// Finds the blocks and declarations of a function. Each reading function returns the index that follows.
class StatementReader {
public:
    explicit StatementReader(Body& body) : body_(body), tokens_(body.tokens) {}

    void read() {
        const std::size_t open = partner_of(tokens_, tokens_.size() - 1);
        declare_parameters(0);
        body_.parameter_count = body_.variables.size();
        body_.blocks.push_back({.tokens = tokens_});
        read_statements(open + 1, tokens_.size() - 1);
        resolve_names();
    }

private:
    void declare(Variable variable) {
        body_.variables.push_back(std::move(variable));
        scope_ends_.push_back(tokens_.size());
    }

    void declare_parameters(std::size_t open) {
        for (const Tokens parameter : split_list(inside(tokens_, open)))
            declare(read_parameter(parameter));
    }

    /// Runs `read`, which returns where the block ends, with a new block as the present one.
    template <class Read> std::size_t in_block(Block block, std::size_t begin, std::size_t limit, Read read) {
        if (depth_ >= limits::nesting_depth) return limit;
        const std::uint32_t outer = present_;
        const std::size_t first_variable = scope_ends_.size();
        block.parent = outer;
        present_ = static_cast<std::uint32_t>(body_.blocks.size());
        body_.blocks.push_back(block);
        ++depth_;
        const std::size_t end = std::clamp(read(), begin, limit);
        --depth_;
        body_.blocks[present_].tokens = tokens_.subspan(begin, end - begin);
        for (std::size_t i = first_variable; i < scope_ends_.size(); ++i)
            scope_ends_[i] = std::min(scope_ends_[i], end);
        present_ = outer;
        return end;
    }

    std::size_t read_statements(std::size_t at, std::size_t limit) {
        while (at < limit)
            at = is_case_label(at) ? read_case(at, limit) : read_statement(at, limit);
        return limit;
    }

    [[nodiscard]] bool is_case_label(std::size_t at) const {
        return tokens_[at].is("case") || tokens_[at].is("default");
    }

    std::size_t read_case(std::size_t at, std::size_t limit) {
        return in_block({Block::Kind::branch}, at, limit, [&] {
            std::size_t next = at;
            while (next < limit && !tokens_[next].is(':'))
                next = index_after(tokens_, next);
            for (++next; next < limit && !is_case_label(next);)
                next = read_statement(next, limit);
            return next;
        });
    }

    std::size_t read_statement(std::size_t at, std::size_t limit) {
        if (at >= limit) return limit;
        const Token& token = tokens_[at];
        if (token.opens('{'))
            return in_block({}, at, limit, [&] { return read_statements(at + 1, partner_of(tokens_, at)) + 1; });
        if (token.is("do")) return read_do(at, limit);
        if (token.is("try") || token.is("else")) return at + 1;
        if (token.is_identifier() && tokens_[at + 1].is(':')) return at + 2;
        const std::size_t open = at + (tokens_[at + 1].is("constexpr") ? 2 : 1);
        if (token.is(Role::keyword) && tokens_[open].opens('(')) {
            if (token.is("for") || token.is("while")) return read_loop(at, limit);
            if (token.is("if") || token.is("switch") || token.is("catch")) return read_branches(open, limit);
        }
        std::size_t end = at;
        while (end < limit && !tokens_[end].is(';'))
            end = index_after(tokens_, end);
        read_simple(at, std::min(end, limit));
        return end + 1;
    }

    std::size_t read_do(std::size_t at, std::size_t limit) {
        const std::size_t after = at + 1 < limit ? index_after(tokens_, at + 1) : limit;
        const bool runs_once = after + 3 < limit && (tokens_[after + 2].is("0") || tokens_[after + 2].is("false"));
        return in_block({runs_once ? Block::Kind::plain : Block::Kind::loop}, at, limit, [&] {
            const std::size_t tail = read_statement(at + 1, limit);
            return tail + 1 < limit && tokens_[tail].is("while") ? index_after(tokens_, tail + 1) + 1 : tail;
        });
    }

    std::size_t read_loop(std::size_t at, std::size_t limit) {
        const Tokens head = inside(tokens_, at + 1);
        return in_block({.kind = Block::Kind::loop, .condition = head}, at, limit, [&] {
            const auto length = static_cast<std::size_t>(std::ranges::find(head, ';', &Token::symbol) - head.begin());
            if (tokens_[at].is("for")) read_simple(at + 2, at + 2 + length);
            return read_statement(index_after(tokens_, at + 1), limit);
        });
    }

    std::size_t read_branches(std::size_t open, std::size_t limit) {
        const auto read_branch = [&](std::size_t begin, bool is_else) {
            const Block branch{.kind = Block::Kind::branch, .condition = inside(tokens_, open), .is_else = is_else};
            return begin >= limit ? limit
                                  : in_block(branch, begin, limit, [&] { return read_statement(begin, limit); });
        };
        const std::size_t end = read_branch(index_after(tokens_, open), false);
        return end < limit && tokens_[end].is("else") ? read_branch(end + 1, true) : end;
    }

    void read_simple(std::size_t begin, std::size_t end) {
        for (Variable& variable : read_declaration(tokens_.subspan(begin, end - begin)))
            declare(std::move(variable));
        for (std::size_t at = begin; at < end; ++at)
            if (tokens_[at].is('{') && tokens_[at].partner > 1 && tokens_[partner_of(tokens_, at) - 1].is_any(";}"))
                at = read_lambda(at, begin, end) - 1;
    }

    /// Also takes a local class, or the block after a macro that is not in view: code that may run at any time.
    std::size_t read_lambda(std::size_t open, std::size_t statement, std::size_t limit) {
        std::size_t close = open;
        while (close > statement && !tokens_[close].is_any(")]"))
            --close;
        const bool has_parameters = tokens_[close].is(')') && tokens_[close].partner < 0;
        return in_block({Block::Kind::lambda}, open, limit, [&] {
            if (has_parameters) declare_parameters(partner_of(tokens_, close));
            return read_statements(open + 1, partner_of(tokens_, open)) + 1;
        });
    }

    void resolve_names() {
        body_.named.resize(tokens_.size());
        for (std::size_t i = 0; i < body_.variables.size(); ++i)
            if (const Token* name = body_.variables[i].name)
                body_.named[body_.index_of(name)] = static_cast<std::uint16_t>(i + 1);
        std::unordered_map<const Word*, std::vector<std::uint16_t>> in_scope;
        for (std::size_t at = 1; at + 1 < tokens_.size(); ++at) {
            if (body_.named[at] != 0) {
                in_scope[tokens_[at].word].push_back(body_.named[at]);
                continue;
            }
            if (!tokens_[at].is_identifier() || tokens_[at - 1].selects_member() || tokens_[at - 1].is("::")) continue;
            const auto found = in_scope.find(tokens_[at].word);
            if (found == in_scope.end()) continue;
            auto& candidates = found->second;
            while (!candidates.empty() && scope_ends_[candidates.back() - 1U] <= at)
                candidates.pop_back();
            if (candidates.empty()) continue;
            body_.named[at] = candidates.back();
            body_.variables[candidates.back() - 1U].uses.push_back(&tokens_[at]);
        }
    }

    Body& body_;
    Tokens tokens_;
    /// For each variable.
    std::vector<std::size_t> scope_ends_;
    std::uint32_t present_ = 0;
    int depth_ = 0;
};

} // namespace

std::unique_ptr<Body> Body::read(Tokens definition) {
    auto body = std::make_unique<Body>();
    body->tokens.assign(definition.begin(), definition.end());
    StatementReader(*body).read();
    body->blocks.shrink_to_fit();
    body->variables.shrink_to_fit();
    return body;
}

std::vector<const Block*> Body::blocks_around(const Token* token) const {
    const auto after =
        std::ranges::upper_bound(blocks, token, {}, [](const Block& block) { return block.tokens.data(); });
    std::vector<const Block*> around;
    constexpr std::size_t usual_depth = 8;
    around.reserve(usual_depth);
    for (const Block* block = &after[-1];; block = &blocks[block->parent]) {
        if (block->contains(token)) around.push_back(block);
        if (block == blocks.data()) return around;
    }
}

bool Body::always_runs_with(const Token* token, const Token* other) const {
    const auto is_entered = [&](const Block* block) {
        return block->kind == Block::Kind::plain || block->contains(other);
    };
    return std::ranges::all_of(blocks_around(token), is_entered);
}

} // namespace cudagen::source
