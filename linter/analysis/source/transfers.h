#pragma once

#include "linter/analysis/source/memory.h"

namespace cudagen::source {

/// A runtime call that takes a size in bytes: an allocation, a copy or a memset.
struct Transfer {
    const Call* call = nullptr;
    bool allocates = false;
    /// The one that is allocated or written, then a copy's source.
    std::vector<Memory> buffers;
    Tokens size_argument;
    Size size;
    /// Empty unless it is a copy.
    Tokens direction;
};

/// Those that may run, in order.
std::vector<Transfer> transfers_of(const Scope& scope);

/// Whether the transfer's size is the number of elements that the buffer is allocated with, or indexed up to.
bool is_element_count(const Scope& scope, const Transfer& transfer, const Memory& buffer);

/// For a transfer of one element: a later use that needs the whole of its first buffer. Otherwise null.
const Token* whole_use_after(const Scope& scope, const Transfer& transfer);

} // namespace cudagen::source
