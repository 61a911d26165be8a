#include "linter/analysis/source/transfers.h"

#include "linter/analysis/source/kernels.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::source {
namespace {

std::optional<Transfer> read_transfer(const Scope& scope, const Call& call) {
    const bool copies = call.is("cudaMemcpy") || call.is("cudaMemcpyAsync");
    const bool sets = call.is("cudaMemset") || call.is("cudaMemsetAsync");
    const bool allocates = kind_allocated_by(call) != Memory::Kind::unknown && !call.is("cudaMallocPitch");
    if (!copies && !sets && !allocates) return std::nullopt;
    const auto arguments = scope.arguments_of(call);
    const std::size_t size_index = allocates ? 1 : 2;
    if (arguments.size() <= size_index + (copies ? 1 : 0) || arguments[size_index].empty() ||
        !scope.may_run(scope.name_of(call)))
        return std::nullopt;
    Transfer transfer{.call = &call, .allocates = allocates, .size_argument = arguments[size_index]};
    transfer.size = size_of_expression(scope, transfer.size_argument);
    if (allocates) {
        const Token* name = address_operand(arguments[0]);
        const Variable* pointer = name != nullptr ? scope.variable_at(name) : nullptr;
        if (pointer == nullptr || pointer->pointer_depth != 1 || pointer->is_array()) return std::nullopt;
        transfer.buffers.push_back(
            {.kind = kind_allocated_by(call), .variable = pointer, .element_type = pointer->type});
    } else {
        transfer.buffers.push_back(memory_of(scope, arguments[0]));
    }
    if (copies) {
        transfer.buffers.push_back(memory_of(scope, arguments[1]));
        transfer.direction = without_parentheses(arguments[3]);
    }
    return transfer;
}

/// A pointer as the kernel of one launch receives it.
struct PassedPointer {
    const Call& launch;
    Scope kernel;
    const Variable& parameter;

    /// What the launch gives for a variable of the kernel; nothing if that is no parameter.
    [[nodiscard]] std::optional<Tokens> argument_for(const Scope& scope, const Variable* variable) const {
        const auto arguments = scope.arguments_of(launch);
        for (std::size_t i = 0; variable != nullptr && i < arguments.size(); ++i)
            if (parameter_at(kernel, i) == variable) return arguments[i];
        return std::nullopt;
    }
};

std::optional<PassedPointer> passed_to_kernel(const Scope& scope, const Token* use) {
    const ArgumentPlace place = scope.argument_around(use);
    if (place.call == nullptr || !place.call->is_launch() || place.tokens.size() != 1) return std::nullopt;
    const auto launched = launched_kernel(scope, *place.call);
    if (!launched || !scope.spend((*launched)->body->tokens.size())) return std::nullopt;
    const Scope kernel(*launched);
    const Variable* parameter = parameter_at(kernel, place.index);
    return parameter != nullptr ? std::optional(PassedPointer{*place.call, kernel, *parameter}) : std::nullopt;
}

bool kernel_indexes_up_to(const Scope& scope, const PassedPointer& passed, const Size& count) {
    return std::ranges::any_of(index_bounds(passed.kernel, passed.parameter), [&](Tokens bound) {
        if (const Integer value = passed.kernel.constant(bound)) return count.is(*value);
        const auto argument = passed.argument_for(scope, passed.kernel.variable_of(bound));
        return argument && passed.kernel.last_change_before(bound.data()) == nullptr &&
               size_of_expression(scope, *argument).equals(count);
    });
}

bool is_indexed_up_to(const Scope& scope, const Variable& pointer, const Size& count) {
    return std::ranges::any_of(index_bounds(scope, pointer),
                               [&](Tokens bound) { return size_of_expression(scope, bound).equals(count); }) ||
           std::ranges::any_of(pointer.uses, [&](const Token* use) {
               const auto passed = passed_to_kernel(scope, use);
               return passed && kernel_indexes_up_to(scope, *passed, count);
           });
}

bool is_allocated_with(const Scope& scope, const Memory& buffer, const Size& count) {
    return buffer.bytes && buffer.bytes->counts_bytes &&
           buffer.bytes->equals(count.times(element_size(scope, buffer.element_type)));
}

/// Whether a copy treats the allocation's size as a number of elements.
bool is_copied_with(const Scope& scope, const Transfer& allocation) {
    const Memory& allocated = allocation.buffers.front();
    return std::ranges::any_of(allocated.variable->uses, [&](const Token* use) {
        const Call* call = scope.argument_around(use).call;
        const auto copy = call != nullptr && call != allocation.call ? read_transfer(scope, *call) : std::nullopt;
        if (!copy || !has_item(copy->buffers, scope.name_of(*allocation.call), &Memory::origin)) return false;
        const auto has_that_many = [&](const Memory& other) {
            return is_allocated_with(scope, other, allocation.size);
        };
        return copy->size.equals(allocation.size.times(element_size(scope, allocated.element_type))) ||
               (copy->size.equals(allocation.size) && std::ranges::any_of(copy->buffers, has_that_many));
    });
}

/// Whether the index of the access at `use` takes more than one value.
bool index_varies(const Scope& scope, const Token* use, Tokens index) {
    const auto blocks = scope.body.blocks_around(use);
    return std::ranges::any_of(index, [&](const Token& token) {
        const Variable* counter = scope.body.variable_at(&token);
        return counter != nullptr && std::ranges::any_of(blocks, [&](const Block* block) {
                   const auto limit = std::ranges::find_if(block->condition, [&](const Token& part) {
                       return scope.body.variable_at(&part) == counter && (&part)[1].is('<');
                   });
                   return block->kind == Block::Kind::loop && limit != block->condition.end() &&
                          scope.constant(expression_from(&*limit + 2)) != 1;
               });
    });
}

/// Whether the condition may let only the first thread or element through: `i == 0`, `i > 0`, or `i < n` for an `n`
/// that the launch gives as 1.
bool may_pick_one(const Scope& scope, const PassedPointer& passed, Tokens condition) {
    const auto constant_at = [&](const Token* first) {
        const auto argument = passed.argument_for(scope, passed.kernel.body.variable_at(first));
        return argument ? scope.constant(*argument) : passed.kernel.constant(Tokens(first, 1));
    };
    return condition.size() == 1 || std::ranges::any_of(condition, [&](const Token& token) {
               if (token.is('<') || token.is(">=")) return constant_at(&token + 1) == 1;
               if (token.is('>') || token.is("<=")) return constant_at(&token + 1) == 0 || constant_at(&token - 1) == 1;
               return token.is("==") || token.is("!=") || token.is('!');
           });
}

/// A quotient, a remainder or a looked-up index may be 0 in every thread.
bool may_collapse(const Scope& kernel, Tokens index) {
    return std::ranges::any_of(kernel.resolved(index),
                               [](const Token& token) { return token.is_any("/%&[") || token.is(">>"); });
}

/// A count that is worked out, such as the blocks of a reduction's last pass, may well be 1.
bool is_more_than_one(const Scope& scope, const Axis& extent) {
    if (extent.value) return *extent.value > 1;
    const Variable* variable = scope.variable_of(scope.resolved(extent.expression));
    return variable != nullptr && variable->is_parameter;
}

/// Whether the threads of the launch reach more than the first element. `reading` leaves out plain stores.
bool kernel_uses_whole(const Scope& scope, const PassedPointer& passed, bool reading) {
    const Scope& kernel = passed.kernel;
    const auto configuration = scope.configuration_of(passed.launch);
    const auto spreads = [&](std::size_t which, Tokens index, std::string_view variable) {
        return which < configuration.size() && depends_on(kernel, index, variable) &&
               is_more_than_one(scope, axis_of(scope, configuration[which], "x"));
    };
    const auto is_narrowed = [&](const Token* use) {
        return !kernel.spend(kernel.body.tokens.size()) ||
               std::ranges::any_of(kernel.body.blocks, [&](const Block& block) {
                   const bool leaves_before =
                       block.tokens.data() < use && has_item(block.tokens, "return", &Token::text);
                   return (block.contains(use) || leaves_before) && may_pick_one(scope, passed, block.condition);
               });
    };
    return std::ranges::any_of(passed.parameter.uses, [&](const Token* use) {
        const auto access = access_at(use);
        if (!access || access->index.empty() || may_collapse(kernel, access->index) || is_narrowed(use)) return false;
        // `p[i] = f(p[i - 1])` needs only the first element to start from.
        if (reading && (!access->reads || has_item(access->index, '-', &Token::symbol))) return false;
        return spreads(1, access->index, "threadIdx") || spreads(0, access->index, "blockIdx") ||
               index_varies(kernel, use, access->index);
    });
}

bool holds_many(const Scope& scope, const Memory& buffer) {
    return buffer.bytes && !buffer.bytes->equals(element_size(scope, buffer.element_type));
}

/// The first use after the transfer that needs every element, unless something may fill the buffer first.
const Token* first_whole_use(const Scope& scope, const Transfer& transfer) {
    const Memory& buffer = transfer.buffers.front();
    for (const Token* use : buffer.variable->uses) {
        if (use < scope.end_of(*transfer.call)) continue;
        if (const auto passed = passed_to_kernel(scope, use)) {
            if (kernel_uses_whole(scope, *passed, !transfer.allocates)) return use;
        } else if (const auto access = access_at(use)) {
            if (access->writes || (use[-1].is('&') && !transfer.allocates)) break;
            if (index_varies(scope, use, access->index) || scope.constant(access->index) > 0) return use;
            continue;
        }
        if (use[-1].is('&') || !transfer.allocates) break;
    }
    return nullptr;
}

/// Whether anything before the transfer may have filled the rest of its destination.
bool is_filled_before(const Scope& scope, const Transfer& transfer) {
    return std::ranges::any_of(transfer.buffers.front().variable->uses, [&](const Token* use) {
        if (use > scope.name_of(*transfer.call) || use[1].is('=') || use[-1].is('&')) return false;
        const Call* call = scope.argument_around(use).call;
        return call != nullptr && (call->is_launch() || transfer.buffers.front().kind == Memory::Kind::device);
    });
}

/// For a copy back into the buffer that an earlier one-element copy came from: that copy's whole use.
const Token* use_of_earlier_upload(const Scope& scope, const Transfer& download) {
    for (const Token* use : download.buffers[1].variable->uses) {
        const Call* call = use < scope.name_of(*download.call) ? scope.argument_around(use).call : nullptr;
        const auto upload = call != nullptr ? read_transfer(scope, *call) : std::nullopt;
        if (upload && upload->buffers.size() == 2 && upload->buffers[0].variable == download.buffers[1].variable &&
            upload->buffers[1].variable == download.buffers[0].variable && upload->size.equals(download.size))
            return first_whole_use(scope, *upload);
    }
    return nullptr;
}

/// For a copy back into an array of the function's own: the launch in which every thread wrote its own element.
const Token* launch_that_fills(const Scope& scope, const Transfer& download) {
    const Memory& host = download.buffers[0];
    const auto is_first_element = [&](const Token* use) {
        const auto access = access_at(use);
        return use > scope.end_of(*download.call) && access &&
               (access->index.empty() || scope.constant(access->index) == 0);
    };
    if (!host.is_pageable() || !holds_many(scope, host) || std::ranges::any_of(host.variable->uses, is_first_element))
        return nullptr;
    const auto& uses = download.buffers[1].variable->uses;
    const auto last =
        std::find_if(uses.rbegin(), uses.rend(), [&](const Token* use) { return use < scope.name_of(*download.call); });
    const auto passed = last != uses.rend() ? passed_to_kernel(scope, *last) : std::nullopt;
    return passed && kernel_uses_whole(scope, *passed, false) ? *last : nullptr;
}

} // namespace

std::vector<Transfer> transfers_of(const Scope& scope) {
    std::vector<Transfer> transfers;
    for (const Call& call : scope.function->calls)
        if (auto transfer = call.name->role == Role::runtime_function ? read_transfer(scope, call) : std::nullopt)
            transfers.push_back(std::move(*transfer));
    return transfers;
}

bool is_element_count(const Scope& scope, const Transfer& transfer, const Memory& buffer) {
    if (!scope.spend(buffer.variable->uses.size())) return false;
    if (buffer.bytes && buffer.bytes->counts_bytes) return is_allocated_with(scope, buffer, transfer.size);
    return is_indexed_up_to(scope, *buffer.variable, transfer.size) ||
           (transfer.allocates && is_copied_with(scope, transfer));
}

const Token* whole_use_after(const Scope& scope, const Transfer& transfer) {
    const auto is_plain = [](const Memory& buffer) { return buffer.element_type != nullptr && buffer.from_start; };
    const Memory& first = transfer.buffers.front();
    if (!std::ranges::all_of(transfer.buffers, is_plain) || !transfer.size.counts_bytes ||
        !transfer.size.equals(element_size(scope, first.element_type)) || !scope.spend(first.variable->uses.size()))
        return nullptr;
    // `n * sizeof(float)` with an n of 1 is no slip.
    if (sizeof_operand(scope.resolved(transfer.size_argument)).empty()) return nullptr;
    if (transfer.allocates) return first_whole_use(scope, transfer);
    if (transfer.buffers.size() < 2 || is_filled_before(scope, transfer)) return nullptr;
    if (const Token* use = first_whole_use(scope, transfer)) return use;
    if (const Token* use = use_of_earlier_upload(scope, transfer)) return use;
    return launch_that_fills(scope, transfer);
}

} // namespace cudagen::source
