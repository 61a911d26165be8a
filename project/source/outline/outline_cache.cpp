#include "project/source/outline/outline_cache.h"

#include "project/source/preprocessor/expander.h"
#include "project/source/tokens/lexer.h"

#include <algorithm>
#include <utility>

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

void OutlineCache::Variant::add_late_macros(std::span<const Word* const> all, WrittenCode& written) {
    if (all.size() <= late_macros) return;
    std::vector<std::uint32_t> names;
    bool may_be_written = false;
    for (const Word* name : all.subspan(std::exchange(late_macros, all.size()))) {
        names.push_back(name->id);
        may_be_written = may_be_written || written.may_have(name);
    }
    std::ranges::sort(names);
    for (const Use& use : other_names)
        if (std::ranges::binary_search(names, use.name)) lookups.push_back({use});
    std::vector<Token> room;
    for (std::uint32_t i = 0; i < code.size() && may_be_written; ++i) {
        const auto tokens = written.read(code[i].piece, room);
        if (!tokens) return;
        std::vector<std::uint32_t> unseen = names;
        for (const Token& token : *tokens)
            if (token.word->names_macro && std::erase(unseen, token.word->id) > 0)
                lookups.push_back({{token.word->id, i}});
    }
}

bool OutlineCache::Variant::fits(const ActiveParts& inclusion, PreprocessorMemory& unit, WrittenCode& written) {
    if (!std::ranges::equal(code, inclusion.code)) return false;
    add_late_macros(unit.late_macros, written);
    return std::ranges::all_of(lookups, [&](const Lookup& lookup) {
        const Binding binding = unit.macros.find(lookup.use.name, inclusion.times[lookup.use.code]);
        return binding.macro == lookup.macro && (binding.macro == nullptr || binding.exact == lookup.exact);
    });
}

OutlineCache::Variant OutlineCache::make_variant(const ActiveParts& inclusion, WrittenCode& written_code,
                                                 PreprocessorMemory& unit, Memory& memory) {
    const SourceFile& file = inclusion.file->file;
    Variant variant{.code = {inclusion.code.begin(), inclusion.code.end()}, .late_macros = unit.late_macros.size()};
    Expander expander(unit.macros, store_.words);
    std::vector<Token>& tokens = memory.expanded;
    tokens.clear();
    bool complete = true;
    std::size_t alternative_begin = 0;
    for (std::uint32_t i = 0; i < inclusion.code.size() && complete; ++i) {
        const ActiveCode& code = inclusion.code[i];
        if (i == 0 || inclusion.code[i - 1].alternative != code.alternative) alternative_begin = tokens.size();
        const auto written = written_code.read(code.piece, memory.written);
        complete = written.has_value();
        if (!written) break;
        if (!code.certain)
            for (Token& token : *written)
                token.certain = false;
        expander.expand(*written, inclusion.times[i], tokens);
        complete = !expander.gave_up() && tokens.size() <= most_tokens;
        for (const Word* name : expander.take_names()) {
            // In this order, a name that another thread makes a macro right now is seen as one or listed as late.
            if (!name->stands_in_code) name->stands_in_code = true;
            if (name->names_macro) {
                const Binding binding = unit.macros.find(name, inclusion.times[i]);
                variant.lookups.push_back({{name->id, i}, binding.macro, binding.exact});
            } else {
                variant.other_names.push_back({name->id, i});
            }
        }
        const bool ends_branch =
            i + 1 == inclusion.code.size() || inclusion.code[i + 1].alternative != code.alternative;
        if (code.alternative != 0 && ends_branch) drop_if_unbalanced(tokens, alternative_begin);
    }
    variant.other_names.shrink_to_fit();
    written_code.end_expansion();
    if (!complete) tokens.clear();
    pair_brackets(tokens);
    Outline outline = Outline::read(file, tokens, include_offsets(*inclusion.file));
    outline.complete = complete;
    outline.gaps = expander.take_gaps();
    add_skipped_code(inclusion, outline.gaps);
    variant.outline = store_.keep(std::move(outline));
    return variant;
}

const Outline* OutlineCache::outline_of(const ActiveParts& inclusion, IfBusy if_busy, PreprocessorMemory& unit,
                                        Memory& memory) {
    const std::size_t id = inclusion.file->id;
    if (id >= memory.variants.size()) memory.variants.resize((2 * id) + 1);
    if (memory.variants[id] == nullptr)
        memory.variants[id] =
            variants_.get(inclusion.file, [&] { return std::make_unique<Variants>(*inclusion.file, store_.words); })
                .get();
    Variants& variants = *memory.variants[id];
    std::unique_lock lock(variants.mutex, std::defer_lock);
    if (if_busy == IfBusy::wait) lock.lock();
    else if (!lock.try_lock()) return nullptr;
    store_.words.copy_late_macros(unit.late_macros);
    for (Variant& variant : variants.made)
        if (variant.fits(inclusion, unit, variants.written)) return variant.outline;
    return variants.made.emplace_back(make_variant(inclusion, variants.written, unit, memory)).outline;
}

} // namespace cudagen::source
