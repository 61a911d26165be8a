#include "formats/cmake/values/lists.h"

#include "support/text/character_set.h"
#include "support/text/strings.h"

namespace cudagen::cmake {
namespace {

Text unescape_separators(const Text& entry) {
    Text plain;
    std::size_t begin = 0;
    for (std::size_t at = 0; (at = entry.str().find("\\;", begin)) != std::string::npos; begin = at + 1)
        plain += entry.substr(begin, at - begin);
    return plain += entry.substr(begin);
}

} // namespace

void split_list_into(Texts& entries, const Text& list, Empties empties) {
    const std::string& chars = list.str();
    if (chars.empty()) return;
    std::size_t begin = 0;
    bool escaped = false;
    const auto add = [&](std::size_t end) {
        if (end > begin || empties == Empties::keep) entries.push_back(list.substr(begin, end - begin));
        if (escaped) entries.back() = unescape_separators(entries.back());
        begin = end + 1;
        escaped = false;
    };
    int brackets = 0;
    static constexpr CharacterSet ordinary([](char c) { return c != ';' && c != '\\' && c != '[' && c != ']'; });
    for (std::size_t at = 0; (at = ordinary.skip_many(chars, at)) < chars.size(); ++at) {
        const char c = chars[at];
        if (c == '\\' && chars[at + 1] == ';') {
            escaped = true;
            ++at;
        } else if (c == '[' || c == ']') {
            brackets += c == '[' ? 1 : -1;
        } else if (c == ';' && brackets == 0) {
            add(at);
        }
    }
    add(chars.size());
}

Texts split_list(const Text& list, Empties empties) {
    Texts entries;
    split_list_into(entries, list, empties);
    return entries;
}

bool is_plain_list(std::string_view list) {
    const auto has = [&](char part) { return list.find(part) != std::string_view::npos; };
    return !list.empty() && list.front() != ';' && list.back() != ';' && !has('\\') && !has('[') && !has(']') &&
           !contains(list, ";;");
}

void append_entry(Text& list, const Text& entry) {
    if (!list.empty()) list.append(";", entry.origin_at(0));
    list += entry;
}

} // namespace cudagen::cmake
