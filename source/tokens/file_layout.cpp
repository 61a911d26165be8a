#include "source/tokens/file_layout.h"

#include "source/tokens/lexer.h"
#include "support/text/strings.h"

namespace cudagen::source {
namespace {

bool names_toolkit_version(const Token& token) {
    return token.text().starts_with("__CUDACC_VER") ||
           is_one_of(token.text(), {"CUDART_VERSION", "CUDA_VERSION", "__CUDA_API_VERSION", "THRUST_VERSION",
                                    "CUB_VERSION", "CCCL_VERSION", "CUDA_VERSION_MAJOR"});
}

bool asks_only_for_least_architecture(Tokens condition) {
    const auto fits = [](const Token& token) {
        constexpr int volta = 700;
        return is_one_of(token.text(), {"__CUDA_ARCH__", "defined", "(", ")", "&&", ">", ">="}) ||
               parse_int(token.text()).value_or(volta + 1) <= volta;
    };
    return std::ranges::all_of(condition, fits);
}

} // namespace

FileLayout::FileLayout(const SourceFile& file) : file_(&file) {
    Token nothing{.word = words_->letter(';'), .symbol = ';'};
    tokens_.assign(margin, nothing);
    if (!lex(file.text(), 0, *words_, tokens_)) tokens_.resize(margin);
    nothing.begin = nothing.end = static_cast<std::uint32_t>(file.text().size());
    tokens_.insert(tokens_.end(), margin, nothing);
    pair_brackets(tokens_);
    contexts_.resize(tokens_.size());
    read_directives();
    read_brackets();
}

std::size_t FileLayout::next_line_after(const Token* token) const {
    return line_between(file_->text(), *token, token[1]);
}

std::uint32_t FileLayout::follow(Tokens directive, std::uint32_t branch) {
    const std::string_view name = directive.size() > 1 ? directive[1].text() : "";
    const Branch present = branches_[branch];
    if (name == "endif") return present.parent;
    const bool opens = name.starts_with("if");
    if (!opens && !name.starts_with("el")) return branch;
    const bool is_never = directive.size() == 3 && directive[2].is("0");
    const bool tests_version =
        is_one_of(name, {"if", "elif"}) && (is_never || std::ranges::any_of(directive, names_toolkit_version));
    branches_.push_back({opens ? branch : present.parent, present.tests_version || tests_version,
                         name == "if" && asks_only_for_least_architecture(directive.subspan(2))});
    return static_cast<std::uint32_t>(branches_.size() - 1);
}

void FileLayout::read_directives() {
    const std::size_t end = tokens_.size() - margin;
    std::uint32_t branch = 0;
    for (std::size_t at = margin; at < end; ++at) {
        if (!tokens_[at].is('#')) {
            contexts_[at].branch = branch;
            continue;
        }
        const std::size_t first = at;
        while (at + 1 < end && next_line_after(&tokens_[at]) == 0)
            ++at;
        branch = follow(Tokens(tokens_).subspan(first, at + 1 - first), branch);
        for (std::size_t index = first; index <= at; ++index)
            contexts_[index] = {branch, static_cast<std::uint32_t>(first)};
    }
}

void FileLayout::read_brackets() {
    std::uint32_t bracket = 0;
    bool in_declaration = false;
    places_.push_back({static_cast<std::uint32_t>(end_of_opening_comments(file_->text()))});
    for (const Token& token : tokens()) {
        const std::size_t at = index_of(&token);
        if (token.partner < 0) bracket = contexts_[partner_of(tokens_, at)].bracket;
        contexts_[at].bracket = bracket;
        if (token.partner > 0) bracket = static_cast<std::uint32_t>(at);
        // A brace that ends a class or an initializer has more of its declaration after it.
        const bool closes = token.is('}') && !tokens_[at + 1].is_any("{,;") && !tokens_[at + 2].is_any(",;[");
        if (contexts_[at].directive == 0) in_declaration = bracket != 0 || !(token.is(';') || closes);
        if (const std::size_t line = in_declaration || bracket != 0 ? 0 : next_line_after(&token); line != 0)
            places_.push_back({static_cast<std::uint32_t>(line), contexts_[at].branch});
    }
}

const Token* FileLayout::token_at(std::size_t offset) const {
    const Tokens all = tokens();
    return all.data() + (std::ranges::upper_bound(all, offset, {}, &Token::end) - all.begin());
}

Tokens FileLayout::directive_around(const Token* token) const {
    const std::size_t first = contexts_[index_of(token)].directive;
    std::size_t end = index_of(token);
    while (first != 0 && contexts_[end].directive == first)
        ++end;
    return first == 0 ? Tokens() : Tokens(tokens_).subspan(first, end - first);
}

const Token* FileLayout::bracket_around(const Token* token) const {
    const std::size_t bracket = contexts_[index_of(token)].bracket;
    return bracket == 0 ? nullptr : &tokens_[bracket];
}

bool FileLayout::encloses(std::uint32_t outer_branch, std::uint32_t inner_branch) const {
    while (inner_branch > outer_branch)
        inner_branch = branches_[inner_branch].parent;
    return inner_branch == outer_branch;
}

} // namespace cudagen::source
