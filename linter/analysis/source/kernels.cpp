#include "linter/analysis/source/kernels.h"

#include "support/collections.h"

#include <algorithm>

namespace cudagen::source {
namespace {

bool depends_within(const Scope& scope, Tokens expression, std::string_view index_variable,
                    std::vector<const Variable*>& seen) {
    constexpr std::size_t most_variables = 50;
    return std::ranges::any_of(expression, [&](const Token& token) {
        if (token.is(index_variable)) return true;
        const Variable* variable = scope.body.variable_at(&token);
        if (variable == nullptr || seen.size() > most_variables || has_item(seen, variable)) return false;
        seen.push_back(variable);
        return depends_within(scope, variable->initializer, index_variable, seen) ||
               std::ranges::any_of(variable->uses, [&](const Token* use) {
                   return is_assignment(use[1]) &&
                          depends_within(scope, expression_from(use + 2), index_variable, seen);
               });
    });
}

} // namespace

std::optional<FunctionInUnit> launched_kernel(const Scope& scope, const Call& launch) {
    const auto kernels = scope.unit.definitions_of(launch.name);
    const bool is_pointer = scope.body.variable_at(scope.name_of(launch)) != nullptr;
    if (is_pointer || kernels.size() != 1 || kernels[0]->space != Space::kernel || !kernels[0]->body ||
        kernels[0]->body->parameter_count < scope.arguments_of(launch).size())
        return std::nullopt;
    return kernels.front();
}

const Variable* parameter_at(const Scope& kernel, std::size_t index) {
    const bool exists = index < kernel.body.parameter_count && kernel.body.variables[index].name != nullptr;
    return exists ? &kernel.body.variables[index] : nullptr;
}

std::vector<const Call*> launches_of(const Scope& scope) {
    std::vector<const Call*> launches;
    for (const Call& call : scope.function->calls)
        if (call.is_launch() && scope.may_run(scope.name_of(call))) launches.push_back(&call);
    return launches;
}

bool depends_on(const Scope& scope, Tokens expression, std::string_view index_variable) {
    std::vector<const Variable*> seen;
    return depends_within(scope, expression, index_variable, seen);
}

std::vector<Tokens> index_bounds(const Scope& scope, const Variable& pointer) {
    std::vector<Tokens> bounds;
    std::vector<const Variable*> seen;
    for (const Token* use : pointer.uses) {
        const auto access = access_at(use);
        const Variable* index = access && !access->of_part ? scope.variable_of(access->index) : nullptr;
        if (index == nullptr || has_item(seen, index) || !scope.spend(index->uses.size())) continue;
        seen.push_back(index);
        for (const Token* comparison : index->uses) {
            if (!comparison[-1].is_any(";(") || !(comparison[1].is('<') || comparison[1].is(">="))) continue;
            if (const auto binary = as_binary(expression_from(comparison)); binary && binary->left.size() == 1)
                bounds.push_back(binary->right);
        }
    }
    return bounds;
}

} // namespace cudagen::source
