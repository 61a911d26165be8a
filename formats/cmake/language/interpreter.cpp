#include "formats/cmake/language/interpreter.h"

#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"

#include <fmt/core.h>

namespace cudagen::cmake {
namespace {

/// Calls and blocks together; each level takes some stack.
constexpr int deepest_blocks = 2 * limits::nesting_depth;

std::string match_variable(std::size_t group) { return "CMAKE_MATCH_" + std::to_string(group); }

/// Keeps the values that the build system is made from, since the parent folder goes on changing its own.
void freeze_build_variables(Table& variables) {
    const std::string type = "_" + to_upper(variables.text("CMAKE_BUILD_TYPE").str());
    for (const char* flags : {"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_CUDA_FLAGS", "CMAKE_EXE_LINKER_FLAGS",
                              "CMAKE_SHARED_LINKER_FLAGS"}) {
        variables.detach(flags);
        variables.detach(flags + type);
    }
    for (const char* name :
         {"CMAKE_BUILD_TYPE", "CMAKE_CUDA_COMPILER_LOADED", "CMAKE_CUDA_HOST_COMPILER", "CMAKE_INCLUDE_CURRENT_DIR",
          "CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES", "CMAKE_CUDA_COMPILER", "CMAKE_C_COMPILER_VERSION",
          "CMAKE_CXX_COMPILER_VERSION", "CMAKE_CUDA_COMPILER_VERSION", "CMAKE_C_STANDARD_LIBRARIES",
          "CMAKE_CXX_STANDARD_LIBRARIES", "CMAKE_CUDA_STANDARD_LIBRARIES"})
        variables.detach(name);
}

} // namespace

Interpreter::Nesting::Nesting(Interpreter& interpreter, Kind kind)
    : level_(kind == Kind::call ? interpreter.calls_ : interpreter.blocks_) {
    if (kind == Kind::call && level_ >= limits::nesting_depth)
        throw InputError(interpreter.command_,
                         fmt::format("includes and calls are nested more than {} deep", limits::nesting_depth));
    if (level_ >= deepest_blocks)
        throw InputError(interpreter.command_, fmt::format("blocks and calls are nested more than {} deep", level_));
    ++level_;
}

Interpreter::Interpreter(const Setup& start, FileCache& file_cache, ScriptCache& scripts, const CommandTable& commands,
                         Handler unknown_command)
    : setup(start), files(file_cache, start, build.written_files), scripts_(scripts), commands_(commands),
      unknown_command_(unknown_command) {
    policies.set_version(oldest_supported_policies);
}

void Interpreter::run_directory(const SourceFile& lists, const std::string& binary_folder,
                                const std::function<void()>& prelude) {
    Directory* parent = directory_;
    Directory& folder = build.directories.emplace_back(journal, parent, &variables.scope(), variables.cache);
    folder.source = paths::parent(lists.path());
    folder.binary = binary_folder;
    if (parent != nullptr) {
        for (const std::string_view name : std::initializer_list<std::string_view>{
                 "INCLUDE_DIRECTORIES", "COMPILE_DEFINITIONS", "COMPILE_OPTIONS", "LINK_OPTIONS", "LINK_DIRECTORIES",
                 "LINK_LIBRARIES", hidden::definition_flags, hidden::exposed})
            folder.properties.copy(name, parent->properties, name);
        parent->properties.append("SUBDIRECTORIES", Text(folder.source, {}));
    }
    directory_ = &folder;
    Table& outer = variables.enter(folder.variables);
    variables.define("CMAKE_CURRENT_SOURCE_DIR", folder.source);
    variables.define("CMAKE_CURRENT_BINARY_DIR", folder.binary);
    if (prelude) prelude();
    const Flow flow = run_script(scripts_.parse(lists), true);
    for (const std::string& name : std::exchange(propagated_, {}))
        variables.set_in_parent(name, variables.scope().find(name));
    for (; !folder.deferred.empty(); folder.deferred.pop_front()) {
        const Call& deferred = folder.deferred.front();
        budget.spend(deferred.from(1).size() + 1);
        run_call(to_lower(deferred[0]), {deferred.command, copy_of(deferred.from(1))});
    }
    freeze_build_variables(folder.variables);
    folder.variables.orphan();
    variables.enter(outer);
    directory_ = parent;
    finish(flow);
}

void Interpreter::run_file(const SourceFile& file, bool own_policy_scope) {
    finish(run_script(scripts_.parse(file), own_policy_scope));
    propagated_.clear();
}

Interpreter::Flow Interpreter::run_script(const ScriptFile& file, bool own_policy_scope) {
    const Nesting nesting(*this, Nesting::Kind::call);
    variables.add_script(file);
    const Policies outer_policies = policies;
    const auto outer_arguments = std::exchange(macro_arguments_, nullptr);
    const std::string outer_file = variables.str("CMAKE_CURRENT_LIST_FILE");
    const auto move_to = [&](std::string_view path) {
        variables.define("CMAKE_CURRENT_LIST_FILE", path);
        variables.define("CMAKE_CURRENT_LIST_DIR", paths::parent(path));
    };
    move_to(file.source->path());
    const Flow flow = run_range(file.script, 0, file.script.commands.size());
    move_to(outer_file.empty() ? file.source->path() : outer_file);
    macro_arguments_ = outer_arguments;
    if (own_policy_scope) policies = outer_policies;
    return flow.landed(Flow::returns | Flow::breaks | Flow::continues);
}

void Interpreter::run_generated(const Text& code, const Call& call) {
    const Nesting nesting(*this, Nesting::Kind::call);
    budget.spend(code.size());
    auto& [file, script] = generated_code_.emplace_back(std::make_unique<SourceFile>("", code.str()), Script{});
    try {
        script = parse_script(*file);
    } catch (const InputError&) {
        // The code may well be right, and our idea of a value in it wrong.
        return unknown_command_(*this, call);
    }
    for (Command& command : script.commands) {
        command.span = call.command.span;
        for (Argument& argument : command.arguments)
            argument.span = call.command.span;
    }
    const auto outer_arguments = std::exchange(macro_arguments_, nullptr);
    finish(run_range(script, 0, script.commands.size()).landed(Flow::returns));
    macro_arguments_ = outer_arguments;
}

Interpreter::Flow Interpreter::run_body(const Script& script, std::size_t header) {
    budget.spend(1);
    return run_range(script, header + 1, script.commands[header].partner);
}

Call Interpreter::evaluate_arguments(const Command& command) {
    Call call{command, {}};
    call.arguments.reserve(command.arguments.size());
    for (const Argument& argument : command.arguments)
        expand_argument(*this, command, argument, call.arguments);
    return call;
}

template <class MakeCall> Interpreter::Flow Interpreter::run_named(const std::string& name, MakeCall make_call) {
    if (const auto routines = routine_names_.find(name); !routines.candidates.empty())
        return call_candidates(routines.candidates, make_call());
    // A command that the project has replaced stays available with an underscore before it.
    const auto built_in = commands_.find(std::string_view(name).substr(name.starts_with('_') ? 1 : 0));
    interruption_ = Flow::goes_on;
    if (built_in != commands_.end()) {
        if (built_in->second != nullptr) built_in->second(*this, make_call());
        return take_interruption();
    }
    if (name == "return") {
        if (const Call call = make_call(); call[0] == "PROPAGATE")
            append_all(propagated_, transformed(call.from(1), &Text::str));
        return {Flow::returns};
    }
    if (name == "break") return {Flow::breaks};
    if (name == "continue") return {Flow::continues};
    unknown_command_(*this, make_call());
    return take_interruption();
}

Interpreter::Flow Interpreter::run_call(const std::string& name, const Call& call) {
    return run_named(name, [&] { return std::cref(call); });
}

Interpreter::Flow Interpreter::run_command(const Script& script, std::size_t index) {
    const Command& command = script.commands[index];
    command_ = command.span;
    budget.move_to(command.span);
    budget.spend(1);
    const std::string_view name = command.name;
    if (command.partner == 0) return run_named(command.name, [&] { return evaluate_arguments(command); });
    if (name == "if") return run_if(script, index);
    if (name == "foreach") return run_foreach(script, index);
    if (name == "while") return run_while(script, index);
    if (name == "block") return run_block(script, index);
    define_routine(script, index);
    return {};
}

void Interpreter::invoke(const std::string& name, const Call& call) {
    const Nesting nesting(*this, Nesting::Kind::call);
    finish(run_call(name, call));
}

Truth Interpreter::has_command(const std::string& name) const {
    const Truth defined = either(routine_names_.find(name).exists, truth(commands_.contains(name)));
    return defined == Truth::no && !variables.exposure().empty() ? Truth::unknown : defined;
}

Interpreter::Flow Interpreter::fork(std::string_view cause, const std::function<Flow()>& one,
                                    const std::function<Flow()>& other) {
    const Nesting nesting(*this, Nesting::Kind::block);
    const Span where = command_;
    journal.begin_branch(cause);
    const Flow first = one();
    const Journal::Changes first_changes = journal.end_branch();
    journal.begin_branch(cause);
    const Flow second = other();
    const Journal::Changes second_changes = journal.end_branch();
    if (first.ways == 0 && second.ways == 0) {
        fail(where, "every branch ends in an error");
        return take_interruption();
    }
    if (first.ways == 0 || second.ways == 0) {
        Journal::apply(first.ways == 0 ? second_changes : first_changes);
    } else {
        journal.merge(first_changes, second_changes, cause);
        if (first.ways != second.ways) jump_cause_ = cause;
    }
    return {first.ways | second.ways};
}

void Interpreter::perhaps(std::string_view cause, const std::function<void()>& action) {
    if (cause.empty()) return action();
    const auto run_action = [&] {
        action();
        return take_interruption();
    };
    finish(fork(cause, run_action, [] { return Flow{}; }));
}

void Interpreter::fail(const Span& where, const std::string& message) {
    if (is_certain()) fatal_messages.push_back({where, message});
    else interruption_ = 0;
}

void Interpreter::note_missing(const std::string& path, const std::string& name) {
    const std::string submodule = files.absent_submodule(path);
    if (submodule.empty()) missing_files.push_back(name);
    else add_unique(absent_submodules, submodule);
}

const Text& Interpreter::list_named(const Text& name) {
    const Text& list = name.known() ? variables.text(name.str()) : name;
    budget.spend_on_list(list);
    return list;
}

const Regex* Interpreter::regex(const std::string& pattern) {
    if (!is_known(pattern)) return nullptr;
    auto found = regexes_.find(pattern);
    if (found == regexes_.end()) {
        budget.spend(2 * pattern.size());
        found = regexes_.emplace(pattern, Regex::compile(pattern)).first;
    }
    return found->second ? &*found->second : nullptr;
}

void Interpreter::store_match(const Text& subject, const std::optional<Regex::Match>& match) {
    const Value* count = variables.scope().find("CMAKE_MATCH_COUNT");
    if (count == nullptr && !match) return;
    const int stale = count != nullptr ? parse_int(count->text.str()).value_or(Regex::most_groups) : -1;
    std::size_t highest = 0;
    for (std::size_t group = 0; group < Regex::most_groups; ++group) {
        Text part = match ? match->group(subject, group) : Text();
        if (!part.empty()) highest = group;
        else if (static_cast<int>(group) > stale || variables.scope().text(match_variable(group)).empty()) continue;
        budget.spend_on(part);
        variables.set(match_variable(group), std::move(part));
    }
    variables.define("CMAKE_MATCH_COUNT", std::to_string(highest));
}

void Interpreter::store_unknown_match(const Text& unknown) {
    for (std::size_t group = 0; group < Regex::most_groups; ++group)
        variables.set(match_variable(group), unknown);
    variables.set("CMAKE_MATCH_COUNT", unknown);
}

} // namespace cudagen::cmake
