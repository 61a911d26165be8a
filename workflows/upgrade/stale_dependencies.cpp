#include "workflows/upgrade/other_machine.h"

#include "support/text/strings.h"

#include <fmt/core.h>

#include <set>

namespace cudagen::upgrading {
namespace {

/// The prerequisites with an absolute path that this machine lacks.
std::vector<Span> absent_headers(const SourceFile& file, const Host& host) {
    const std::vector<std::string_view> words = split_words(file.text(), " \t\r\n");
    // With -MP each header has an empty rule, and make does not mind if it is gone.
    std::set<std::string_view> targets;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i].ends_with(':')) targets.insert(words[i].substr(0, words[i].size() - 1));
        if (words[i] == ":" && i > 0) targets.insert(words[i - 1]);
    }
    std::vector<Span> absent;
    for (const std::string_view word : words)
        if (word.starts_with('/') && word.find_first_of("\\$*:") == std::string_view::npos && !targets.contains(word) &&
            host.files().kind(std::string(word)) == FileKind::missing)
            absent.push_back(file.span_of(word));
    return absent;
}

/// With the blanks and the continued line before it.
Span with_separator(Span word) {
    const std::string_view before = word.file->text().substr(0, word.begin);
    word.begin = static_cast<std::uint32_t>(before.find_last_not_of(" \t\r\n\\") + 1);
    return word;
}

} // namespace

void report_stale_dependencies(RuleContext& context, FileCache& files, const Host& host) {
    for (const std::string& path : context.configuration.dependency_files) {
        const SourceFile* file = files.try_load(path);
        const std::vector<Span> absent = file == nullptr ? std::vector<Span>() : absent_headers(*file, host);
        if (absent.empty()) continue;
        Finding& finding = context.report(Severity::error, absent.front(), "dependencies",
                                          fmt::format("an earlier build listed {} here that this machine does not have",
                                                      count_of(absent.size(), "file")));
        finding.causes("make will stop with \"No rule to make target\"")
            .advise("delete this file; the build writes it anew");
        for (const Span& header : absent)
            finding.fix(Intent::replace_text(with_separator(header), ""));
    }
}

} // namespace cudagen::upgrading
