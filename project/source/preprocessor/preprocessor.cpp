#include "project/source/preprocessor/preprocessor.h"

#include "project/source/preprocessor/expander.h"
#include "project/source/tokens/expression.h"
#include "project/source/tokens/lexer.h"
#include "support/limits.h"
#include "support/paths.h"
#include "support/strings.h"
#include "toolkit/api.h"

#include <algorithm>

namespace cudagen::source {
namespace {

/// Headers without guards can include each other an exponential number of times.
constexpr std::size_t most_inclusions = 20'000;
constexpr std::size_t most_pieces_run = 2'000'000;
constexpr std::size_t most_bytes_included = 2 * limits::file_bytes;

/// The state of an `#if` and its branches.
struct Conditional {
    /// Whether an earlier branch was taken.
    Truth taken = Truth::no;
    /// Of the present branch.
    bool certain = true;
    std::uint32_t alternative = 0;
};

class Preprocessor {
public:
    Preprocessor(const Environment& environment, HeaderFinder& headers, Words& words, MacroTable& macros)
        : environment_(environment), headers_(headers), words_(words), macros_(macros), expander_(macros, words),
          open_(environment.open) {}

    Preprocessed run(const ScannedFile& source) {
        macros_.clear();
        for (const auto& [name, binding] : environment_.definitions)
            macros_.bind(name, binding);
        const bool is_c = paths::has_extension(source.file.path(), ".c");
        macros_.bind(words_.intern("__cplusplus"), {.defined = is_c ? Truth::unknown : Truth::yes});
        for (const ScannedFile* forced : environment_.forced_includes)
            enter(*forced, true);
        const std::size_t own = result_.inclusions.size();
        was_entered(source) = false;
        enter(source, true);
        if (own < result_.inclusions.size()) std::swap(result_.inclusions.front(), result_.inclusions[own]);
        return std::move(result_);
    }

private:
    void lose_sight() {
        open_ = true;
        result_.complete = false;
    }

    std::vector<bool>::reference was_entered(const ScannedFile& file) {
        if (file.id >= entered_.size()) entered_.resize((2 * std::size_t{file.id}) + 1);
        return entered_[file.id];
    }

    void enter(const ScannedFile& file, bool certain) {
        const bool again = was_entered(file);
        was_entered(file) = true;
        if (again && (file.pragma_once || (file.guard != nullptr && macros_.find(file.guard).macro != nullptr))) return;
        pieces_run_ += file.pieces.size();
        bytes_included_ += file.file.text().size();
        if (stack_.size() >= limits::nesting_depth || result_.inclusions.size() >= most_inclusions ||
            pieces_run_ > most_pieces_run || bytes_included_ > most_bytes_included ||
            (again && std::ranges::count(stack_, &file) > 1)) {
            lose_sight();
            return;
        }
        if (!file.complete) lose_sight();
        stack_.push_back(&file);
        result_.inclusions.push_back({.file = &file, .certain = certain && file.complete});
        const std::size_t inclusion = result_.inclusions.size() - 1;
        const std::size_t outer_code = open_code_.size();
        const std::size_t outer_conditionals = conditionals_.size();
        run_pieces(file, result_.inclusions[inclusion].certain);
        conditionals_.resize(outer_conditionals);
        close_code(result_.inclusions[inclusion], outer_code);
        stack_.pop_back();
    }

    /// The code of the files that it includes comes in between, so a file's own is gathered when it ends.
    void close_code(Inclusion& inclusion, std::size_t from) {
        inclusion.first_code = result_.code.size();
        inclusion.code_count = open_code_.size() - from;
        for (const auto& [code, time] : std::span(open_code_).subspan(from)) {
            result_.code.push_back(code);
            result_.times.push_back(time);
        }
        open_code_.resize(from);
    }

    void run_pieces(const ScannedFile& file, bool certain) {
        conditionals_.emplace_back();
        for (std::uint32_t at = 0; at < file.pieces.size();) {
            const Piece& piece = file.pieces[at];
            const Conditional present = conditionals_.back();
            bool skip = false;
            switch (piece.kind) {
            case Piece::Kind::code:
                open_code_.emplace_back(ActiveCode{at, present.alternative, present.certain}, macros_.now());
                break;
            case Piece::Kind::if_: conditionals_.emplace_back(); [[fallthrough]];
            case Piece::Kind::elif:
            case Piece::Kind::else_: skip = !enter_branch(file, at); break;
            case Piece::Kind::endif: conditionals_.pop_back(); break;
            default: run_directive(file, piece, present.certain && certain);
            }
            at = skip ? piece.branch_end : at + 1;
        }
    }

    /// False if the branch is certainly not taken.
    bool enter_branch(const ScannedFile& file, std::uint32_t at) {
        const Piece& piece = file.pieces[at];
        const Conditional& outer = conditionals_[conditionals_.size() - 2];
        Conditional& conditional = conditionals_.back();
        if (conditional.taken == Truth::yes) return false;
        Truth truth = Truth::yes;
        if (file.guard != nullptr && at == file.guard_piece)
            truth = macros_.find(file.guard).macro == nullptr ? Truth::yes : Truth::no;
        else if (piece.kind != Piece::Kind::else_) truth = truth_of(file, piece);
        if (truth == Truth::no) return false;
        const bool is_first = conditional.taken == Truth::no;
        conditional = {truth, outer.certain && is_first && truth == Truth::yes, is_first ? outer.alternative : at};
        return true;
    }

    void run_directive(const ScannedFile& file, const Piece& piece, bool certain) {
        if (piece.kind == Piece::Kind::define) {
            const bool defined = certain || is_defined(piece.macro->name) == Truth::yes;
            macros_.bind(piece.macro->name, {piece.macro, defined ? Truth::yes : Truth::unknown, certain});
            if (piece.macro->name->text.starts_with("CCCL_IGNORE_"))
                result_.waivers.emplace_back(piece.macro->name->text);
        } else if (piece.kind == Piece::Kind::undef && piece.operand_count > 0) {
            const Word* name = file.operands_of(piece)[0].word;
            if (certain) macros_.bind(name, {.defined = Truth::no});
            else if (is_defined(name) != Truth::no)
                macros_.bind(name, {macros_.find(name).macro, Truth::unknown, false});
        } else if (piece.kind == Piece::Kind::include) {
            include(file, piece, certain);
        } else if (piece.kind == Piece::Kind::pragma) {
            note_library(file, piece, certain);
        } else if (piece.kind == Piece::Kind::error && certain) {
            // The real build cannot come this way, so it has definitions that are not in view.
            lose_sight();
        }
    }

    [[nodiscard]] Truth is_defined(const Word* name) const {
        if (const auto defined = macros_.find(name).defined) return *defined;
        return open_ || may_be_predefined(name->text) ? Truth::unknown : Truth::no;
    }

    std::vector<Token> expanded(Tokens tokens) {
        std::vector<Token> result;
        expander_.expand(tokens, macros_.now(), result);
        pair_brackets(result);
        return result;
    }

    Truth truth_of(const ScannedFile& file, const Piece& branch) {
        if (branch.form == Piece::Form::other) return truth_of(file.operands_of(branch));
        const Truth defined = is_defined(branch.subject);
        if (branch.form == Piece::Form::defined || defined == Truth::unknown) return defined;
        return defined == Truth::yes ? Truth::no : Truth::yes;
    }

    Truth truth_of(Tokens condition) {
        std::vector<Token> tokens;
        tokens.reserve(condition.size());
        for (std::size_t at = 0; at < condition.size(); ++at) {
            const bool parenthesized = at + 3 < condition.size() && condition[at + 1].is('(');
            if (!condition[at].is("defined") || at + 1 == condition.size()) {
                tokens.push_back(condition[at]);
                continue;
            }
            const Truth defined = is_defined(condition[at + (parenthesized ? 2 : 1)].word);
            tokens.push_back({.word = words_.intern(defined == Truth::yes ? "1" : "0"),
                              .kind = Token::Kind::number,
                              .certain = defined != Truth::unknown});
            at += parenthesized ? 3 : 1;
        }
        const Integer value = evaluate(expanded(tokens), [&](Tokens operand) {
            const bool is_zero =
                operand.size() == 1 && operand[0].is_name() && is_defined(operand[0].word) == Truth::no;
            return is_zero ? Integer(0) : std::nullopt;
        });
        if (!value || expander_.gave_up()) return Truth::unknown;
        return *value != 0 ? Truth::yes : Truth::no;
    }

    /// cl.exe looks here before the search path, which matters only where both have a file of that name.
    const ScannedFile* beside_includers(const Word* header) {
        if (!environment_.searches_includers || !header->text.starts_with('"')) return nullptr;
        for (auto includer = stack_.rbegin(); includer != stack_.rend(); ++includer)
            if (const ScannedFile* file = headers_.beside(**includer, header)) return file;
        return nullptr;
    }

    void include(const ScannedFile& file, const Piece& piece, bool certain) {
        SearchPath& path = *environment_.search_path;
        if (piece.form == Piece::Form::header) {
            include_header(file, file.operands_of(piece)[0], headers_.named_by(file, piece, path), certain);
            return;
        }
        const std::vector<Token> computed = expanded(file.operands_of(piece));
        if (computed.empty() || computed[0].kind != Token::Kind::string || !computed[0].certain) lose_sight();
        else include_header(file, computed[0], headers_.find(file, computed[0].word, path), certain);
    }

    void include_header(const ScannedFile& file, const Token& header, const ScannedFile* found, bool certain) {
        if (found == nullptr) found = beside_includers(header.word);
        if (found != nullptr && !found->in_toolkit) {
            enter(*found, certain);
            return;
        }
        const std::string_view name = unquoted(header.text());
        result_.external_headers.push_back({name, file.file.span(header.begin, header.end), certain});
        if (is_toolkit_header(name)) {
            for (const auto& [macro, binding] : environment_.toolkit_definitions)
                if (!macros_.find(macro).defined) macros_.bind(macro, binding);
        } else if (!is_system_header(name)) {
            lose_sight();
        }
    }

    /// `comment(lib, "a" "b")`. A name that cannot be worked out is left empty.
    void note_library(const ScannedFile& file, const Piece& piece, bool certain) {
        const std::vector<Token> tokens = expanded(file.operands_of(piece));
        if (tokens.size() < 6 || !tokens[2].is("lib")) return;
        std::string name;
        bool known = true;
        for (const Token& part : Tokens(tokens).subspan(4, tokens.size() - 5)) {
            known = known && part.kind == Token::Kind::string && part.certain && part.text().size() > 2;
            name += unquoted(part.text());
        }
        result_.libraries.push_back({words_.intern(known ? replace_all(name, "\\\\", "\\") : "")->text,
                                     file.file.span(tokens[4].begin, std::max(tokens[4].end, tokens.end()[-2].end)),
                                     certain});
    }

    const Environment& environment_;
    HeaderFinder& headers_;
    Words& words_;
    MacroTable& macros_;
    Expander expander_;
    /// A name that no directive in view has spoken of may be defined.
    bool open_;
    Preprocessed result_;
    std::vector<const ScannedFile*> stack_;
    /// Those of all files on the stack, each above an entry for its file.
    std::vector<Conditional> conditionals_;
    /// The code met so far in the files on the stack.
    std::vector<std::pair<ActiveCode, MacroTable::Time>> open_code_;
    /// By ScannedFile::id.
    std::vector<bool> entered_;
    std::size_t pieces_run_ = 0;
    std::size_t bytes_included_ = 0;
};

} // namespace

Preprocessed preprocess(const ScannedFile& source, const Environment& environment, HeaderFinder& headers, Words& words,
                        MacroTable& macros) {
    return Preprocessor(environment, headers, words, macros).run(source);
}

} // namespace cudagen::source
