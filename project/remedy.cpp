#include "project/remedy.h"

#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen {

std::string cause_with_remedy(std::string_view cause, BuildSystem build_system) {
    // In a CMake project, a name with a hyphen is a module's or a package's.
    const bool takes_hyphens = build_system != BuildSystem::cmake;
    const bool is_variable = !cause.empty() && cause.front() != '-' && std::ranges::all_of(cause, [&](char c) {
        return is_word_char(c) || (c == '-' && takes_hyphens);
    });
    return is_variable ? fmt::format("{0}; settle it with -D {0}=VALUE", cause) : std::string(cause);
}

} // namespace cudagen
