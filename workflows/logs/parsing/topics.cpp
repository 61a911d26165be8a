#include "workflows/logs/parsing/topics.h"

#include "support/text/strings.h"
#include "workflows/logs/diagnostic.h"
#include "workflows/logs/parsing/spelling.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace cudagen::logs {
namespace {

using Topic = Diagnostic::Topic;

// Microsoft's tools are known by their codes. The words of ld and GCC are from their message catalogues.
constexpr std::string_view undefined_symbol_words =
    "undefined reference|undefined symbol|unresolved external|udefineret reference|sin definir|référence indéfinie|"
    "riferimento non definito|定義されていない参照|referência não definida|неопределённая ссылка|невизначене посилання|"
    "tanımsız başvuru|未定义的引用|未定義的參考|nicht definierter verweis|undefinierter verweis";
constexpr std::string_view duplicate_symbol_words =
    "multiple definition|duplicate symbol|definiciones múltiples|définitions multiples|definizione multipla|"
    "重複して定義|múltiplas definições|повторное определение|повторне визначення|多重定义|多重定義|mehrfachdefinition";
constexpr std::string_view undeclared_words =
    "' is undefined|was not declared|has not been declared|undeclared|does not name a type|unknown type name|"
    "is not a template|no template named|there are no arguments to|gültigkeitsbereich nicht|bezeichnet keinen typ|"
    "尚未声明|不是一个类型名|pas été déclaré|ne nomme pas un type|no se declaró|нет декларации";

/// link.exe quotes a C name only in some languages, but no language has words like `cudaMalloc` or `_foo`.
std::string symbol_in(const Diagnostic& diagnostic) {
    const std::string plain = with_plain_marks(diagnostic.message);
    const bool is_microsofts = !diagnostic.code.empty() || contains(plain, "external symbol");
    if (const std::string_view rest = text_after(plain, "symbol: "); !rest.empty())
        return std::string(rest.substr(0, rest.find(", version")));
    // GNU ld quotes every name, and may start with the path of a source.
    const std::size_t words = find_any(to_lower(plain), undefined_symbol_words);
    if (!is_microsofts && words != std::string::npos) {
        const std::size_t colon = plain.rfind(": ", words);
        if (auto name = first_quoted(plain.substr(colon == std::string::npos ? 0 : colon)); !name.empty()) return name;
    }
    if (const std::string_view rest = text_after(plain, "external symbol "); !leading_word(rest).empty())
        return std::string(leading_word(rest));
    const std::string_view unquoted = std::string_view(plain).substr(0, plain.find('\''));
    for (std::size_t at = 0; at < unquoted.size(); ++at) {
        const std::string_view word = leading_word(unquoted.substr(at));
        const auto is_odd = [](char c) { return c == '_' || to_lower(c) != c; };
        if (word.size() > 1 && (word[0] == '_' || std::any_of(word.begin() + 1, word.end(), is_odd)))
            return std::string(word);
        at += word.size();
    }
    return first_quoted(plain);
}

/// Without what 32-bit Windows and import libraries put around a name.
std::string undecorated(std::string name) {
    if (name.starts_with("__imp_")) name.erase(0, 6);
    if (starts_with_any(name, "_cu|___cu|_npp|_nv")) name.erase(0, 1);
    return name.substr(0, name.find('@'));
}

/// GCC writes `NAME: ` and then the system's own words for a missing file.
std::string missing_file_in(const Diagnostic& diagnostic, std::string_view text) {
    if (diagnostic.code == "C1083" ||
        has_any(text, "' file not found|cannot open source file|cannot open include file"))
        return first_quoted(diagnostic.message);
    const std::string_view name = std::string_view(diagnostic.message).substr(0, diagnostic.message.find(": "));
    const bool is_name =
        name.size() < diagnostic.message.size() && diagnostic.code.empty() && !has_any(with_plain_marks(name), " |#|'");
    const bool is_from_compiler =
        diagnostic.tool == Diagnostic::Tool::compiler && !has_any(text, "denied|directory is");
    const bool is_bare_header = diagnostic.tool == Diagnostic::Tool::unknown && contains(text, "no such file") &&
                                has_any(text, ".h:|.cuh:|.hpp:|.cu:");
    return is_name && (is_from_compiler || is_bare_header) ? std::string(name) : "";
}

std::string missing_library_in(const Diagnostic& diagnostic, std::string_view text) {
    if (equals_any(diagnostic.code, "LNK1104|LNK1181") || has_any(text, "cannot open input file|cannot open file '"))
        return first_quoted(diagnostic.message);
    if (diagnostic.tool != Diagnostic::Tool::linker && !contains(text, "cannot find -l")) return "";
    const auto words = split_words(diagnostic.message);
    auto word = std::ranges::find_if(words, [](std::string_view one) { return one.starts_with("-l"); });
    if (word == words.end() && text.starts_with("cannot find ") && words.size() > 2) word = words.begin() + 2;
    return word == words.end() ? "" : std::string(word->substr(0, word->find_last_not_of(':') + 1));
}

std::string missing_member_in(const Diagnostic& diagnostic, std::string_view text) {
    const auto parts = quoted_parts(diagnostic.message);
    if (parts.empty()) return "";
    if (contains(text, "has no member")) return parts.back();
    if (diagnostic.code == "C2039" || has_any(text, "is not a member of|no member named")) return parts.front();
    return "";
}

std::string unknown_name_in(const Diagnostic& diagnostic, std::string_view text) {
    const bool is_about_a_name = equals_any(diagnostic.code, "C2065|C3861|C2061|C2653|E0020") ||
                                 (has_any(text, undeclared_words) && !contains(text, "in device code"));
    if (!is_about_a_name) return "";
    const std::string name = first_quoted(diagnostic.message);
    return name.empty() && contains(text, "is not a template") ? std::string(leading_word(diagnostic.message)) : name;
}

std::pair<Topic, std::string> topic_of(const Diagnostic& diagnostic) {
    const std::string text = folded(diagnostic.message);
    if (equals_any(diagnostic.code, "LNK2019|LNK2001") || has_any(text, undefined_symbol_words))
        return {Topic::missing_symbol, undecorated(symbol_in(diagnostic))};
    if (diagnostic.code == "LNK2005" || has_any(text, duplicate_symbol_words))
        return {Topic::duplicate_symbol, symbol_in(diagnostic)};
    if (auto name = missing_library_in(diagnostic, text); !name.empty()) return {Topic::missing_library, name};
    if (auto name = missing_file_in(diagnostic, text); !name.empty()) return {Topic::missing_file, name};
    if (auto name = missing_member_in(diagnostic, text); !name.empty()) return {Topic::unknown_member, name};
    if (auto name = unknown_name_in(diagnostic, text); !name.empty()) return {Topic::unknown_name, name};
    return {};
}

} // namespace

void find_topic(Diagnostic& diagnostic) {
    std::tie(diagnostic.topic, diagnostic.name) = topic_of(diagnostic);
    if (diagnostic.name.empty() && diagnostic.level == Diagnostic::Level::output) diagnostic.topic = Topic::other;
    if (diagnostic.topic != Topic::other) diagnostic.level = Diagnostic::Level::error;
}

} // namespace cudagen::logs
