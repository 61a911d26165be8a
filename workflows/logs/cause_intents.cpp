#include "workflows/logs/cause_intents.h"

#include "linter/analysis/build/host_standard.h"
#include "linter/analysis/source/edits.h"
#include "support/collections.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {
namespace {

/// The offset after the first #include that is in force at the line, and so after a precompiled header and the
/// macros that configure the C library. 0 if there is none before the first brace.
std::size_t after_first_include(const SourceFile& file, int line) {
    // For each #if that is open, the first #include in its present branch.
    std::vector<std::size_t> firsts{0};
    bool is_at_head = true;
    bool is_in_comment = false;
    for (const std::string_view text : split(file.text(), '\n')) {
        if (--line <= 0) break;
        const std::string_view code = is_in_comment ? "" : trim(text);
        const std::string_view directive = code.starts_with('#') ? trim(code.substr(1)) : "";
        if (const std::size_t open = text.rfind("/*"); open != std::string_view::npos || contains(text, "*/"))
            is_in_comment = open != std::string_view::npos && !contains(text.substr(open), "*/");
        is_at_head = is_at_head && !contains(code, "{");
        if (directive.starts_with("if")) firsts.push_back(0);
        else if (directive.starts_with("el")) firsts.back() = 0;
        else if (directive.starts_with("endif") && firsts.size() > 1) firsts.pop_back();
        else if (directive.starts_with("include") && is_at_head && !is_in_comment && firsts.back() == 0)
            firsts.back() = file.span_of(text).end + 1;
    }
    const auto first = std::ranges::find_if(firsts, [](std::size_t offset) { return offset != 0; });
    return first == firsts.end() || *first > file.text().size() ? 0 : *first;
}

Intent include_header(const SourceFile& file, int line, const std::string& header) {
    const std::size_t offset = after_first_include(file, line);
    if (offset == 0) return source::insert_include(file, header);
    return Intent::replace_text(file.span(offset, offset), fmt::format("#include <{}>\n", header));
}

/// Also false where the change cannot reach the error, as an option of nvcc cannot for a .cpp file.
bool is_needed(const Intent& intent, const RepairSite& site) {
    if (intent.subject == Intent::Subject::libraries)
        return std::ranges::none_of(site.target.target->libraries.entries,
                                    [&](const Entry& entry) { return library_name(entry.text) == intent.value; });
    const auto lacks_it = [&](const Source& source) {
        if (source.compiler != Compiler::nvcc) return false;
        const CompileOptions& options = *source.options;
        if (intent.subject == Intent::Subject::cuda_standard)
            return options.standard.value && options.standard.value < parse_int(intent.value);
        if (intent.value == "--extended-lambda") return options.extended_lambda.is(false);
        return !has_item(options.arguments.entries, intent.value, &Entry::text) &&
               !has_item(options.host_arguments.entries, intent.value, &Entry::text);
    };
    return site.source != nullptr ? lacks_it(*site.source) : std::ranges::any_of(site.target.target->sources, lacks_it);
}

} // namespace

std::vector<Intent> intents_for(const LogCause& cause, const RepairSite& site) {
    std::vector<Intent> intents;
    const std::string& header = cause.header_to_include;
    if (!header.empty() && site.file != nullptr && !contains(site.file->text(), '<' + header + '>'))
        intents.push_back(include_header(*site.file, cause.diagnostic.line, header));
    for (Intent intent : cause.repair) {
        if (!is_needed(intent, site)) continue;
        if (intent.subject == Intent::Subject::libraries) intent.at = site.target.target->libraries.origin;
        if (intent.subject == Intent::Subject::cuda_standard && site.source != nullptr) {
            intent.at = site.source->options->standard.origin;
            append_all(intents, align_host_standard(*site.target.configuration, *site.target.target, *site.source,
                                                    intent.value));
        }
        intents.push_back(std::move(intent));
    }
    for (Intent& intent : intents) {
        intent.project = site.target.project;
        intent.configuration = site.target.configuration;
        if (intent.subject != Intent::Subject::text) intent.target = site.target.target;
    }
    return intents;
}

bool is_unsafe_repair(const LogCause& cause) {
    return has_item(cause.repair, Intent::Subject::cuda_standard, &Intent::subject);
}

} // namespace cudagen
