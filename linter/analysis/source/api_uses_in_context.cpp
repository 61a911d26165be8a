#include "linter/analysis/source/api_uses_in_context.h"

#include "linter/analysis/source/api_uses.h"
#include "linter/analysis/source/repairs/device_properties.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/removed_api.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::source {
namespace {

bool is_member_of(const Scope& scope, const Token* member, std::string_view owner) {
    const Token* object = member - 2;
    // Macros put their arguments in parentheses.
    if (object->is(')') && object->partner == -2 && !object[-3].is_identifier()) --object;
    if (object->is(']')) object += object->partner - 1;
    const Variable* variable = member[-1].selects_member() ? scope.variable_at(object) : nullptr;
    return variable != nullptr && variable->type->text == owner;
}

bool is_device_function_proper(const Function& function) {
    return !function.is_template && (function.space == Space::kernel || function.space == Space::device);
}

bool is_any_kernel(const Function& function) { return function.space == Space::kernel; }

/// A template in a header may go unused, while one in a source is there to be used.
bool is_built_kernel(const Function& function) {
    return is_any_kernel(function) &&
           (!function.is_template || paths::has_extension(function.where.file->path(), ".cu"));
}

/// A project's own shuffle for doubles passes the halves to the toolkit's. Without that one, it calls itself.
bool calls_lost_overload(const Scope& scope, const Token* call) {
    const auto calls_itself = [&](const FunctionInUnit& overload) {
        return has_item(overload->calls, call->word, &Call::name);
    };
    return scope.function->name == call->word &&
           std::ranges::all_of(scope.unit.definitions_of(call->word), calls_itself);
}

/// Libraries of vectors have an `any` and an `all` too.
bool may_be_library_function(const Scope& scope, const Token* call) {
    const auto is_of_library = [](const Mention& header) {
        return contains(header.name, "/") && !header.name.starts_with("sys/");
    };
    return !scope.unit.complete || std::ranges::any_of(scope.unit.external_headers, is_of_library) ||
           scope.function->is_member || split_list(inside(call + 1)).size() != 1;
}

bool is_removed_use(const Scope& scope, const Token* token) {
    const RemovedApi& api = *token->word->removed;
    if (api.kind == RemovedApi::Kind::member) return is_member_of(scope, token, api.owner);
    if (api.kind == RemovedApi::Kind::reference_type || token[-1].selects_member() || token[-1].is("::") ||
        !token[1].is('(') || scope.body.variable_at(token) != nullptr)
        return false;
    if (scope.unit.declares(token->word)) return calls_lost_overload(scope, token);
    if (!api.name.starts_with("__") && may_be_library_function(scope, token)) return false;
    // A template looks a shuffle up only where it is used, and ptxas sees only what a kernel reaches.
    if (api.kind == RemovedApi::Kind::shuffle && !scope.function->is_template) return true;
    return scope.may_run(token) &&
           (scope.unit.is_reached(scope.function, is_built_kernel) ||
            (scope.unit.is_reached(scope.function, is_any_kernel) && scope.unit.is_emitted(scope.function)));
}

void add_references(const Unit& unit, const Outline& outline, std::vector<RemovedUse>& uses) {
    for (const Global& global : outline.globals) {
        const Variable& variable = global.variable;
        const RemovedApi* api = variable.type->removed;
        if (api == nullptr || api->kind != RemovedApi::Kind::reference_type || variable.template_arguments.empty())
            continue;
        const Token& type = variable.template_arguments.data()[-2];
        const bool is_qualified = &type != global.tokens.data() && (&type)[-1].is("::");
        if (type.certain && !is_qualified && !unit.declares(variable.type))
            uses.push_back({api, outline.file->span(type.begin, type.end)});
    }
}

bool is_variable_of(const Scope& scope, Tokens expression, std::initializer_list<std::string_view> types) {
    const Variable* variable = expression.size() == 1 ? scope.variable_at(expression.data()) : nullptr;
    return variable != nullptr && variable->name->certain && variable->is_value() &&
           is_one_of(variable->type->text, types);
}

bool is_device_number(const Scope& scope, Tokens argument) {
    return scope.constant(argument) || is_variable_of(scope, argument, {"int", "CUdevice"}) ||
           (argument.size() == 1 && is_one_of(argument[0].text(), {"cudaCpuDeviceId", "CU_DEVICE_CPU"}));
}

bool sets_a_limit(const Function& function) { return function.has_call("cudaDeviceSetLimit"); }

void add_depth_limits(const Scope& scope, std::vector<Span>& limits) {
    for (const Call& call : scope.function->calls) {
        if (!call.certain || !call.is("cudaDeviceSetLimit")) continue;
        const std::vector<Tokens> arguments = scope.arguments_of(call);
        if (!arguments.empty() && arguments[0].size() == 1 && arguments[0][0].is("cudaLimitDevRuntimeSyncDepth"))
            limits.push_back(scope.function->span_of(call));
    }
}

} // namespace

std::vector<RemovedUse> removed_uses(const Unit& unit) {
    std::vector<RemovedUse> uses;
    for (const auto& [outline, certain] : unit.files)
        if (certain) add_references(unit, *outline, uses);
    const auto uses_removed_name = [](const Function& function) { return function.uses_removed_name; };
    for_each_scope(unit, uses_removed_name, [&](const Scope& scope) {
        for (const Token& token : Tokens(scope.body.tokens).subspan(2)) {
            const RemovedApi* api = token.word->removed;
            // A macro needs one repair, however often it is used.
            if (api == nullptr || !token.certain || (token.from_macro && has_item(uses, api, &RemovedUse::api)))
                continue;
            if (is_removed_use(scope, &token))
                uses.push_back({api, scope.span_of(&token), repair_device_property(scope, &token)});
        }
    });
    return uses;
}

std::vector<Span> waits_in_device_code(const Unit& unit) {
    std::vector<Span> waits;
    for (const FunctionInUnit& function : unit.notable_functions(is_device_function_proper))
        for (const Call& call : function->calls)
            if (call.certain && call.is("cudaDeviceSynchronize") && !unit.declares(call.name))
                waits.push_back(function->span_of(call));
    return waits;
}

std::vector<Span> sync_depth_limits(const Unit& unit) {
    return unit.analysis<found_in_functions<Span, sets_a_limit, add_depth_limits>>();
}

bool passes_old_type(const ApiUse& call) {
    const auto& change = call.facts->parameters;
    if (change->type == ParameterChange::Type::unchanged || call.function.function == nullptr || !call.function->body)
        return false;
    const auto found = std::ranges::find_if(
        call.function->calls, [&](const Call& one) { return one.begin == call.where.begin && one.is(call.name); });
    if (found == call.function->calls.end()) return false;
    const Scope scope(call.function);
    const std::vector<Tokens> arguments = scope.arguments_of(*found);
    if (change->index >= arguments.size() || arguments[change->index].empty()) return false;
    const Tokens argument = arguments[change->index];
    if (change->type == ParameterChange::Type::location) return is_device_number(scope, argument);
    const bool is_address = argument[0].is('&');
    if (change->type == ParameterChange::Type::size)
        return is_address && is_variable_of(scope, argument.subspan(1), {"int"});
    return is_variable_of(scope, argument.subspan(is_address ? 1 : 0), {"size_t"}) || scope.constant(argument) > 0;
}

} // namespace cudagen::source
