#include "linter/analysis/source/memory.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::source {
namespace {

constexpr int deepest_alias = 8;

/// The spelling, with each variable tied to its last change.
std::string identity_of(const Scope& scope, Tokens expression) {
    std::string identity;
    for (const Token& token : expression) {
        identity.append(token.text()).append(" ");
        if (const Variable* variable = scope.variable_at(&token); variable != nullptr && !variable->uses.empty()) {
            const Token* change = scope.last_change_before(&token);
            identity += fmt::format("@{} ", scope.body.index_of(change != nullptr ? change : variable->name));
        }
    }
    return identity;
}

Size size_of_array(const Scope& scope, const Variable& array) {
    Size size = array.pointer_depth == 0 ? element_size(scope, array.type) : Size{1, {"sizeof *"}, true};
    for (const Tokens extent : array.extents)
        size = size.times(extent.empty() ? Size{1, {"extent of " + array.name->word->text}}
                                         : size_of_expression(scope, extent));
    return size;
}

Size value_of_sizeof(const Scope& scope, Tokens operand) {
    const bool is_element = (operand.size() == 2 && operand[0].is('*')) || (operand.size() == 4 && operand[1].is('['));
    if (const Variable* variable = scope.variable_at(&operand[operand[0].is('*') && is_element ? 1 : 0])) {
        const std::size_t levels = static_cast<std::size_t>(variable->pointer_depth) + variable->extents.size();
        if (operand.size() == 1 && variable->is_array() && !variable->is_parameter)
            return size_of_array(scope, *variable);
        if (is_element ? levels == 1 : operand.size() == 1 && levels == 0) return element_size(scope, variable->type);
    } else if (std::ranges::all_of(operand, [](const Token& token) { return token.is_name() || token.is("::"); })) {
        const auto last =
            std::find_if(operand.rbegin(), operand.rend(), [](const Token& token) { return !token.is("int"); });
        return element_size(scope, (last == operand.rend() ? operand.back() : *last).word);
    }
    return {1, {"sizeof " + identity_of(scope, operand)}, true};
}

Size size_within(const Scope& scope, Tokens expression, int depth) {
    expression = scope.resolved(expression);
    if (const auto binary = as_binary(expression); binary && binary->operation == "*" && depth < deepest_alias)
        return size_within(scope, binary->left, depth + 1).times(size_within(scope, binary->right, depth + 1));
    if (const Tokens operand = sizeof_operand(expression); !operand.empty()) return value_of_sizeof(scope, operand);
    if (const Integer value = scope.constant(expression)) return {*value};
    return {1, {identity_of(scope, expression)}, has_item(expression, "sizeof", &Token::text)};
}

bool is_standard_vector(const Scope& scope, const Variable& variable) {
    return variable.type->text == "vector" && variable.is_value() &&
           split_list(variable.template_arguments).size() == 1 && !scope.unit.declares(variable.type);
}

Memory memory_of_vector(const Scope& scope, const Token* use, const Variable& vector) {
    const Tokens element = vector.template_arguments;
    Memory memory{.kind = Memory::Kind::heap,
                  .variable = &vector,
                  .element_type = element.back().is_name() ? element.back().word : nullptr,
                  .origin = vector.name};
    const auto definition = scope.definition_at(use);
    if (definition && definition->is_declaration && !definition->value.empty() && vector.name[1].is('(')) {
        const Tokens count = split_list(definition->value).front();
        const Variable* counter = scope.variable_of(count);
        if (scope.constant(count) ||
            (counter != nullptr && counter->type->text != "vector" && counter->pointer_depth == 0))
            memory.bytes = size_of_expression(scope, count).times(element_size(scope, memory.element_type));
    }
    return memory;
}

/// `new T[n]`. A class may have an operator new of its own, which often gives managed memory.
void read_new(const Scope& scope, Tokens value, Memory& memory) {
    const auto bracket = std::ranges::find(value, '[', &Token::symbol);
    const bool is_array = bracket != value.end();
    const Token& type = is_array ? bracket[-1] : value[1];
    if (value[1].is('(') || !(type.is(Role::basic_type) || scope.size_of_type(type.word))) return;
    memory.kind = Memory::Kind::heap;
    const auto open = static_cast<std::size_t>(bracket - value.begin());
    if (is_array && index_after(value, open) == value.size())
        memory.bytes = size_of_expression(scope, inside(value, open)).times(element_size(scope, memory.element_type));
}

Memory memory_within(const Scope& scope, Tokens pointer, int depth);

void read_pointer_value(const Scope& scope, const Token* use, int depth, Memory& memory) {
    const auto definition = scope.definition_at(use);
    if (!definition) return;
    if (const Call* call = definition->filled_by.call; call != nullptr && definition->filled_by.index == 0) {
        const auto arguments = scope.arguments_of(*call);
        memory.kind = kind_allocated_by(*call);
        memory.origin = scope.name_of(*call);
        if (memory.kind != Memory::Kind::unknown && !call->is("cudaMallocPitch") && arguments.size() > 1) {
            memory.size_argument = arguments[1];
            memory.bytes = size_of_expression(scope, arguments[1]);
        }
        return;
    }
    const Tokens value = without_casts(definition->value);
    if (value.empty()) return;
    memory.origin = value.data();
    const auto call = as_call(value);
    if (call && is_one_of(call->name, {"malloc", "calloc"}) && value[0].certain) {
        memory.kind = Memory::Kind::heap;
        memory.bytes = Size{};
        for (const Tokens argument : call->arguments)
            memory.bytes = memory.bytes->times(size_of_expression(scope, argument));
    } else if (value.size() > 1 && value[0].is("new")) {
        read_new(scope, value, memory);
    } else {
        const Memory other = memory_within(scope, value, depth + 1);
        memory.kind = other.kind;
        memory.origin = other.origin;
    }
}

Memory memory_of_variable(const Scope& scope, const Token* use, int depth) {
    const Variable* variable = scope.variable_at(use);
    if (variable == nullptr || !variable->name->certain) return {};
    Memory memory{.variable = variable};
    const bool is_own_array = variable->is_array() && !variable->is_parameter;
    if (variable->pointer_depth == (is_own_array ? 0 : 1)) memory.element_type = variable->type;
    if (is_own_array) {
        if (!variable->on_device) memory.kind = Memory::Kind::automatic;
        memory.bytes = size_of_array(scope, *variable);
        memory.origin = variable->name;
    } else if (variable->pointer_depth > 0 || variable->type->text == "auto") {
        read_pointer_value(scope, use, depth, memory);
    }
    return memory;
}

Memory memory_at_address(const Scope& scope, Tokens operand, int depth) {
    const Variable* variable = operand.empty() ? nullptr : scope.variable_at(operand.data());
    if (variable == nullptr) return {};
    if (operand.size() == 1) {
        if (variable->is_array()) return memory_of_variable(scope, operand.data(), depth);
        if (variable->is_reference || variable->on_device) return {};
        return {.kind = Memory::Kind::automatic, .origin = variable->name};
    }
    if (!operand[1].is('[') || index_after(operand, 1) != operand.size()) return {};
    Memory memory = is_standard_vector(scope, *variable) ? memory_of_vector(scope, operand.data(), *variable)
                                                         : memory_of_variable(scope, operand.data(), depth);
    memory.from_start = operand.size() == 4 && operand[2].is("0");
    return memory;
}

Memory memory_within(const Scope& scope, Tokens pointer, int depth) {
    pointer = without_casts(pointer);
    if (pointer.empty() || depth > deepest_alias) return {};
    if (pointer.size() == 1) return memory_of_variable(scope, pointer.data(), depth);
    if (const auto binary = as_binary(pointer)) {
        Memory memory = binary->operation == "+" ? memory_within(scope, binary->left, depth + 1) : Memory{};
        memory.from_start = false;
        return memory;
    }
    if (pointer[0].is('&')) return memory_at_address(scope, without_parentheses(pointer.subspan(1)), depth);
    const Variable* variable = scope.variable_at(pointer.data());
    const bool is_data = pointer.size() == 5 && pointer[1].is('.') && pointer[2].is("data");
    if (is_data && variable != nullptr && is_standard_vector(scope, *variable))
        return memory_of_vector(scope, pointer.data(), *variable);
    return {};
}

bool is_unevaluated(const Token* first) {
    while (first[-1].is('('))
        --first;
    return first[-1].is("sizeof") || first[-1].is("decltype") || (first[-1].is('&') && is_unary(first - 1));
}

} // namespace

Size Size::times(const Size& other) const {
    const Integer product = checked_product(factor, other.factor);
    Size result{product.value_or(factor), unknowns, counts_bytes || other.counts_bytes};
    if (!product) result.unknowns.push_back(std::to_string(other.factor));
    append_all(result.unknowns, other.unknowns);
    std::ranges::sort(result.unknowns);
    return result;
}

Size size_of_expression(const Scope& scope, Tokens expression) { return size_within(scope, expression, 0); }

Tokens sizeof_operand(Tokens expression) {
    const bool is_sizeof = expression.size() > 1 && expression[0].is("sizeof") && !as_binary(expression);
    return is_sizeof ? without_parentheses(expression.subspan(1)) : Tokens{};
}

Size element_size(const Scope& scope, const Word* type) {
    if (const Integer bytes = scope.size_of_type(type)) return {*bytes, {}, true};
    return {1, {"sizeof " + (type != nullptr ? type->text : "")}, true};
}

Memory memory_of(const Scope& scope, Tokens pointer) {
    Memory memory = memory_within(scope, pointer, 0);
    const auto registers = [](const Call& call) { return contains(call.name->text, "HostRegister"); };
    if (memory.is_pageable() &&
        (!scope.spend(scope.function->calls.size()) || std::ranges::any_of(scope.function->calls, registers)))
        memory.kind = Memory::Kind::pinned;
    return memory;
}

Memory::Kind kind_allocated_by(const Call& call) {
    if (call.is("cudaMalloc") || call.is("cudaMallocPitch") || call.is("cudaMallocAsync")) return Memory::Kind::device;
    if (call.is("cudaMallocManaged")) return Memory::Kind::managed;
    return call.is("cudaMallocHost") || call.is("cudaHostAlloc") ? Memory::Kind::pinned : Memory::Kind::unknown;
}

const Token* address_operand(Tokens expression) {
    expression = without_casts(expression);
    if (expression.size() < 2 || !expression[0].is('&')) return nullptr;
    expression = without_parentheses(expression.subspan(1));
    return expression.size() == 1 ? expression.data() : nullptr;
}

std::optional<Access> access_at(const Token* use) {
    const bool is_starred = use[-1].is('*') && is_unary(use - 1);
    const bool is_indexed = use[1].opens('[');
    const Token* first = is_starred ? use - 1 : use;
    if ((!is_starred && !is_indexed && !use[1].is("->")) || is_unevaluated(first)) return std::nullopt;
    Access access{.index = is_indexed ? inside(use + 1) : Tokens()};
    const Token* next = use + 1 + (is_indexed ? use[1].partner + 1 : 0);
    for (; (next->selects_member() && next[1].is_name()) || next->opens('[');
         next += next->is('[') ? next->partner + 1 : 2)
        access.of_part = true;
    access.reads = !next->is('=');
    access.writes = is_assignment(*next) || next->is("++") || next->is("--");
    return access;
}

} // namespace cudagen::source
