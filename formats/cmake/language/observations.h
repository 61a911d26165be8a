#pragma once

#include "formats/cmake/language/interpreter.h"

/// Notes, while a project runs, what the CMake rules and the search for switches need to know.
namespace cudagen::cmake {

/// The `if` or `elseif` at this index has a known outcome.
void observe_decision(Interpreter& interpreter, const Script& script, std::size_t index, bool taken);
/// A variable was tested or declared, and is off.
void observe_switch_off(Interpreter& interpreter, std::string_view name, std::string_view description = {});
void observe_option_on(Interpreter& interpreter, std::string_view name);
/// A variable is assigned by the project; the first argument from `name_index` on is its name.
void observe_assignment(Interpreter& interpreter, const Call& call, std::size_t name_index);
/// A `set(… CACHE …)` has no effect, since the entry is there already.
void observe_ignored_cache_default(Interpreter& interpreter, const Call& call);
/// A variable or a target property is given a value.
void observe_setting(Interpreter& interpreter, const Text& name, std::span<const Text> values);
void observe_feature(Interpreter& interpreter, std::string feature, const Origin& origin);

} // namespace cudagen::cmake
