#include "project/source/preprocessor/macros.h"

namespace cudagen::source {

std::optional<Macro> Macro::parse(Tokens definition, Words& words) {
    if (definition.empty() || !definition[0].is_name()) return std::nullopt;
    Macro macro{.name = definition[0].word};
    words.note_macro(macro.name);
    std::size_t at = 1;
    macro.takes_arguments = definition.size() > 1 && definition[1].is('(') && definition[1].begin == definition[0].end;
    if (macro.takes_arguments) {
        for (++at; at < definition.size() && !definition[at].is(')'); ++at) {
            if (definition[at].is_name()) macro.parameters.push_back(definition[at].word);
            if (!definition[at].is("...")) continue;
            macro.variadic = true;
            if (!definition[at - 1].is_name()) macro.parameters.push_back(words.intern("__VA_ARGS__"));
        }
        if (at++ == definition.size()) return std::nullopt;
    }
    const Tokens body = definition.subspan(at);
    macro.body.assign(body.begin(), body.end());
    return macro;
}

void MacroTable::bind(const Word* name, const Binding& binding) {
    if (name->id >= latest_.size()) latest_.resize(std::size_t{name->id} + 1);
    changes_.push_back({name, binding, latest_[name->id]});
    latest_[name->id] = now();
}

void MacroTable::note_consulted(const Word* name) const {
    if (name->id >= is_consulted_.size()) is_consulted_.resize(std::size_t{name->id} + 1);
    if (!is_consulted_[name->id]) consulted_.push_back(name);
    is_consulted_[name->id] = true;
}

void MacroTable::clear() {
    for (const Word* name : consulted_)
        is_consulted_[name->id] = false;
    consulted_.clear();
    for (const Change& change : changes_)
        latest_[change.name->id] = 0;
    changes_.clear();
}

} // namespace cudagen::source
