#include "model/values.h"

#include "model/text.h"
#include "support/collections.h"
#include "support/text/strings.h"

namespace cudagen {
namespace {

/// Reads one argument and moves `at` past it. Backslashes escape only where a quote follows them.
std::string read_argument(std::string_view line, std::size_t& at) {
    std::string argument;
    for (bool quoted = false; at < line.size() && (quoted || !is_space(line[at])); ++at) {
        if (line[at] == marker_open) {
            // Spaces and quotes inside a possible entry belong to it.
            const std::size_t close = std::min(line.find(marker_close, at), line.size() - 1);
            argument += line.substr(at, close + 1 - at);
            at = close;
            continue;
        }
        const std::size_t after = std::min(line.find_first_not_of('\\', at), line.size());
        const std::size_t backslashes = after - at;
        if (after < line.size() && line[after] == '"') {
            argument.append(backslashes / 2, '\\');
            if (backslashes % 2 == 1) argument += '"';
            else quoted = !quoted;
            at = after;
        } else if (backslashes > 0) {
            argument.append(backslashes, '\\');
            at = after - 1;
        } else {
            argument += line[at];
        }
    }
    return argument;
}

} // namespace

List List::from(const Text& text) {
    List list{.origin = text.origin()};
    for (const Text& entry : text.split(';'))
        list.add(entry);
    return list;
}

List List::from_command_line(const Text& text) {
    List list{.origin = text.origin()};
    const std::string_view line = text.str();
    for (std::size_t at = 0; (at = line.find_first_not_of(" \t\r\n\v\f", at)) != std::string_view::npos;) {
        const std::size_t begin = at;
        const std::string argument = read_argument(line, at);
        const Text written = text.substr(begin, at - begin);
        const Text possible = inside_possible_entry(written);
        if (possible.empty()) list.add(argument == written.str() ? written : Text(argument, written.origin()));
        else
            for (const Entry& word : from_command_line(possible).entries)
                list.entries.push_back({word.text, word.origin, false});
    }
    return list;
}

std::vector<std::string_view> List::texts() const {
    return transformed(entries, [](const Entry& entry) { return std::string_view(entry.text); });
}

void List::add(const Text& entry, bool certain) {
    if (entry.known()) {
        entries.push_back({entry.str(), entry.origin(), certain});
    } else if (const Text possible = inside_possible_entry(entry); !possible.empty()) {
        entries.push_back({possible.str(), possible.origin(), false});
    } else {
        entries.push_back({entry.str(), entry.origin(), false});
        open(unknown_cause(entry.str()));
    }
}

void List::append(const List& other) {
    entries.insert(entries.end(), other.entries.begin(), other.entries.end());
    if (other.is_open()) open(other.open_because);
}

void List::open(const std::string& cause) {
    if (!is_open()) open_because = cause.empty() ? "an unknown value" : cause;
}

} // namespace cudagen
