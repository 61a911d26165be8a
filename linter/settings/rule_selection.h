#pragma once

#include "linter/rule.h"

#include <string_view>
#include <vector>

namespace cudagen {

/// The rules that a word stands for: a name, a code, the start of a code ("CG1"), a family or "all".
/// Empty for any other word.
std::vector<const Rule*> rules_named(std::string_view word);

/// The same for a comma-separated list. Throws an Error, with a suggestion, for a word that names no rule.
std::vector<const Rule*> parse_rule_list(std::string_view list);

} // namespace cudagen
