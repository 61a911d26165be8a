#include "project/source/outline/outline_cache.h"

#include "project/source/preprocessor/expander.h"
#include "project/source/tokens/lexer.h"

#include <algorithm>

namespace cudagen::source {
namespace {

/// Branches that are both kept may each open the same brace. Only the first is then of use.
void drop_if_unbalanced(std::vector<Token>& tokens, std::size_t from) {
    int braces = 0;
    int parentheses = 0;
    for (const Token& token : Tokens(tokens).subspan(from)) {
        braces += static_cast<int>(token.is('{')) - static_cast<int>(token.is('}'));
        parentheses += static_cast<int>(token.is('(')) - static_cast<int>(token.is(')'));
    }
    if (braces != 0 || parentheses != 0) tokens.resize(from);
}

void add_skipped_code(const ActiveParts& inclusion, std::vector<Gap>& gaps) {
    auto active = inclusion.code.begin();
    for (std::uint32_t i = 0; i < inclusion.file->pieces.size(); ++i) {
        const Piece& piece = inclusion.file->pieces[i];
        if (active != inclusion.code.end() && active->piece == i) ++active;
        else if (piece.kind == Piece::Kind::code)
            gaps.push_back({piece.begin, inclusion.file->file.text().substr(piece.begin, piece.end - piece.begin)});
    }
    std::ranges::stable_sort(gaps, {}, &Gap::offset);
}

std::vector<std::uint32_t> include_offsets(const ScannedFile& file) {
    std::vector<std::uint32_t> offsets;
    for (const Piece& piece : file.pieces)
        if (piece.kind == Piece::Kind::include) offsets.push_back(piece.begin);
    return offsets;
}

} // namespace

bool OutlineCache::Variant::fits(const ActiveParts& inclusion, const MacroTable& macros, const Words& words) {
    if (!std::ranges::equal(code, inclusion.code)) return false;
    if (const std::size_t known = words.late_macro_count(); known != late_macros) {
        const auto others = std::ranges::partition(std::span(lookups).subspan(macro_lookups), [](const Lookup& lookup) {
            return lookup.name->names_macro.load();
        });
        macro_lookups = lookups.size() - others.size();
        late_macros = known;
    }
    return std::ranges::all_of(std::span(lookups).first(macro_lookups), [&](const Lookup& lookup) {
        const Binding binding = macros.find(lookup.name, inclusion.times[lookup.code]);
        return binding.macro == lookup.macro && (binding.macro == nullptr || binding.exact == lookup.exact);
    });
}

OutlineCache::Variant OutlineCache::make_variant(const ActiveParts& inclusion, const MacroTable& macros) {
    const SourceFile& file = inclusion.file->file;
    Variant variant{.code = {inclusion.code.begin(), inclusion.code.end()}};
    Expander expander(macros, store_.words);
    std::vector<Token> written;
    std::vector<Token> tokens;
    bool complete = true;
    std::size_t alternative_begin = 0;
    for (std::uint32_t i = 0; i < inclusion.code.size() && complete; ++i) {
        const ActiveCode& code = inclusion.code[i];
        const Piece& piece = inclusion.file->pieces[code.piece];
        if (i == 0 || inclusion.code[i - 1].alternative != code.alternative) alternative_begin = tokens.size();
        written.clear();
        complete = lex(file.text().substr(0, piece.end), piece.begin, store_.words, written);
        for (Token& token : written)
            token.certain = code.certain;
        expander.expand(written, inclusion.times[i], tokens);
        complete = complete && !expander.gave_up() && tokens.size() <= most_tokens;
        for (const Word* name : expander.take_names()) {
            const Binding binding = macros.find(name, inclusion.times[i]);
            if (!name->stands_in_code) name->stands_in_code = true;
            variant.lookups.push_back({name, binding.macro, i, binding.exact});
        }
        const bool ends_branch =
            i + 1 == inclusion.code.size() || inclusion.code[i + 1].alternative != code.alternative;
        if (code.alternative != 0 && ends_branch) drop_if_unbalanced(tokens, alternative_begin);
    }
    variant.lookups.shrink_to_fit();
    if (!complete) tokens.clear();
    pair_brackets(tokens);
    Outline outline = Outline::read(file, tokens, include_offsets(*inclusion.file));
    outline.complete = complete;
    outline.gaps = expander.take_gaps();
    add_skipped_code(inclusion, outline.gaps);
    variant.outline = store_.keep(std::move(outline));
    return variant;
}

const Outline* OutlineCache::outline_of(const ActiveParts& inclusion, const MacroTable& macros, Shortcuts& shortcuts) {
    const std::size_t id = inclusion.file->id;
    if (id >= shortcuts.size()) shortcuts.resize((2 * id) + 1);
    if (shortcuts[id] == nullptr)
        shortcuts[id] = variants_.get(inclusion.file, [] { return std::make_unique<Variants>(); }).get();
    Variants& variants = *shortcuts[id];
    const std::scoped_lock lock(variants.mutex);
    for (Variant& variant : variants.made)
        if (variant.fits(inclusion, macros, store_.words)) return variant.outline;
    return variants.made.emplace_back(make_variant(inclusion, macros)).outline;
}

} // namespace cudagen::source
