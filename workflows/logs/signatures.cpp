#include "support/collections.h"
#include "workflows/logs/causes/families.h"
#include "workflows/logs/parsing/lines.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {

const std::vector<LogSignature>& log_signatures() {
    static const std::vector<LogSignature> table = [] {
        using namespace logs;
        Signatures all;
        for (const auto family :
             {visual_studio_signatures, machine_signatures,     pytorch_signatures,     host_compiler_signatures,
              architecture_signatures,  option_signatures,      device_code_signatures, header_signatures,
              name_signatures,          portability_signatures, language_signatures,    other_library_signatures,
              declaration_signatures,   symbol_signatures,      library_signatures,     cmake_signatures,
              start_signatures,         launch_signatures,      build_tool_signatures,  package_signatures,
              symptom_signatures})
            std::ranges::move(family(), std::back_inserter(all));
        return all;
    }();
    return table;
}

std::vector<const LogSignature*> signatures_named(std::string_view id_or_code) {
    if (contains(id_or_code, " ")) return {};
    const std::string name = to_lower(id_or_code);
    const Diagnostic example = logs::parse_line(fmt::format("error {}: 'name'", to_upper(name)));
    const std::string topic = fmt::format("={}", logs::name_of_topic(example.topic));
    const auto asks_for_code = [&](std::string_view pattern) {
        return std::ranges::any_of(split_words(pattern, " |"),
                                   [&](auto word) { return word == name || word == topic; });
    };
    std::vector<const LogSignature*> found;
    for (const LogSignature& signature : log_signatures()) {
        const bool has_code = !example.code.empty() && std::ranges::any_of(signature.patterns, asks_for_code);
        if (signature.id == name || (has_code && !has_item(found, signature.id, &LogSignature::id)))
            found.push_back(&signature);
    }
    // What the code means by itself leads.
    std::ranges::stable_partition(found, [&](const LogSignature* one) { return has_item(one->patterns, name); });
    return found;
}

} // namespace cudagen
