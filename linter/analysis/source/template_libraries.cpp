#include "linter/analysis/source/template_libraries.h"

#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api.h"

#include <algorithm>
#include <array>

namespace cudagen::source {

bool is_waived(const TargetSource& compiled, std::string_view waiver) {
    return compiled.options.find_define(waiver) != nullptr || has_item(compiled.source.code->waivers, waiver);
}

const Mention* checked_template_header(const TargetSource& compiled, std::string_view waiver) {
    // An include folder that is not known may hold the project's own copy of the library.
    if (compiled.options.defines.is_open() || compiled.options.include_folders.is_open() || is_waived(compiled, waiver))
        return nullptr;
    return first_where(compiled.source.code->external_headers, [](const Mention& included) {
        return included.certain && !template_library_of(included.name).empty();
    });
}

bool host_may_get(const TargetSource& compiled, std::string_view start) {
    const auto holds = [&](const List* arguments) {
        return arguments->is_open() || std::ranges::any_of(arguments->entries, [&](const Entry& argument) {
                   const std::string_view text = argument.text;
                   return text.size() > 1 && istarts_with(text.substr(1), start) && !text.ends_with('-');
               });
    };
    const CompileOptions& options = compiled.options;
    return std::ranges::any_of(std::array{&options.host_arguments, &options.arguments, &options.generated_arguments},
                               holds);
}

bool nvcc_may_get(const TargetSource& compiled, std::string_view name) {
    const auto holds = [&](const List* arguments) {
        return arguments->is_open() || std::ranges::any_of(arguments->entries, [&](const Entry& argument) {
                   return contains(argument.text, name) || contains(argument.text, "-options-file") ||
                          argument.text.starts_with("-optf");
               });
    };
    return std::ranges::any_of(std::array{&compiled.options.arguments, &compiled.options.generated_arguments}, holds);
}

} // namespace cudagen::source
