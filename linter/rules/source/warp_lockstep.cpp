#include "linter/analysis/source/faults.h"
#include "source/outline/written_code.h"
#include "support/collections.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rules::warp_lockstep {
namespace {

using namespace source;

/// EMUSYNC is the old samples' barrier for the emulator alone.
bool is_barrier(const Token& token) {
    return token.is_name() && !token.is("EMUSYNC") &&
           (icontains(token.text(), "sync") || icontains(token.text(), "barrier"));
}

bool is_volatile(const Variable& variable, const Body& body) {
    for (const Token* token = variable.name; token > body.tokens.data() && !token->is_any(";{}(,"); --token)
        if (token->is("volatile")) return true;
    return false;
}

Tokens index_at(const Token* use) { return use[1].is('[') ? inside(use + 1) : Tokens(); }

/// A loop's counter is the same in all threads, so one of them alone may be at work.
bool may_differ_by_thread(Tokens index, const Body& body, int depth = 0) {
    const auto differs = [&](const Token& token) {
        const Variable* variable = body.variable_at(&token);
        return token.is("threadIdx") ||
               (variable != nullptr &&
                (variable->is_parameter || may_differ_by_thread(variable->initializer, body, depth + 1)));
    };
    return depth < 4 && std::ranges::any_of(index, differs);
}

/// As `tid + 16` is of `tid`. A step of a block's width leads to an element of the same thread.
bool is_neighbour(Tokens read, Tokens written) {
    if (read.size() <= written.size() + 1 || !read[written.size()].is_any("+-^")) return false;
    const Tokens step = read.subspan(written.size() + 1);
    constexpr int widest_step = 32;
    return std::ranges::equal(read.first(written.size()), written, {}, &Token::word, &Token::word) &&
           !has_item(step, "blockDim", &Token::text) && parse_int(step[0].text()).value_or(0) <= widest_step;
}

/// Whether the read can follow the write with no barrier between them.
bool follows_without_barrier(const Token* read, const Token* write, const Body& body) {
    const Tokens between(std::min(read, write), std::max(read, write));
    if (write < read && has_item(between, ';', &Token::symbol)) return std::ranges::none_of(between, is_barrier);
    return std::ranges::any_of(body.blocks_around(read), [&](const Block* loop) {
        return loop->kind == Block::Kind::loop && loop->contains(write) &&
               std::ranges::none_of(loop->tokens, is_barrier);
    });
}

/// `do { s[i] = mine; } while (s[i] != mine);` has all threads write at once, and then see whose value stayed.
bool checks_who_wrote(const Token* read, const Token* write, const Body& body) {
    const bool ends_loop = write < read && read[-1].is('(') && read[-2].is("while") && read[-3].is('}');
    return ends_loop && std::ranges::equal(index_at(read), index_at(write), {}, &Token::word, &Token::word) &&
           has_item(body.blocks_around(write), Block::Kind::loop, &Block::kind);
}

/// The first read of what another thread has just written; null if there is none.
const Token* first_exchange(const Variable& variable, const Body& body, const Outline& outline) {
    // Pairs of uses are compared.
    constexpr std::size_t most_uses = 500;
    if (variable.name == nullptr || variable.uses.size() > most_uses || !is_volatile(variable, body)) return nullptr;
    for (const Token* read : variable.uses)
        for (const Token* write : variable.uses) {
            const Tokens index = index_at(write);
            if (!index.empty() && is_assignment(index.data()[index.size() + 1]) &&
                ((is_neighbour(index_at(read), index) && may_differ_by_thread(index, body)) ||
                 checks_who_wrote(read, write, body)) &&
                follows_without_barrier(read, write, body) && !outline.is_skipped(read->begin))
                return read;
        }
    return nullptr;
}

/// `asm volatile(` is far more common, and is not worth reading a file again for.
bool may_have_volatile_variable(std::string_view text) {
    constexpr std::string_view word = "volatile";
    for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1))
        if (!trim(text.substr(at + word.size())).starts_with('(')) return true;
    return false;
}

Faults judge(const Outline& outline) {
    Faults faults;
    if (!may_have_volatile_variable(outline.file->text())) return faults;
    const WrittenCode code(*outline.file);
    for (const Routine& routine : code.routines()) {
        if (!routine.runs_on_device() || routine.definition.size() > longest_body) continue;
        const auto body = Body::read(routine.definition);
        for (const Variable& variable : body->variables)
            if (const Token* read = first_exchange(variable, *body, outline))
                faults.push_back({Severity::note, outline.file->span(read->begin, read->end), std::string(read->text()),
                                  fmt::format("'{}' passes values between threads with no barrier, which is right only "
                                              "if a warp's threads run in step",
                                              read->text()),
                                  "from capability 7.0 on they need not, so the result may be wrong",
                                  "call __syncwarp() between each write and the reads that follow it, and between "
                                  "those reads and the next write; or add up with __shfl_down_sync or atomicAdd"});
    }
    return faults;
}

void check(RuleContext& context) {
    for (const TargetSource& compiled : possible_sources(context)) {
        const auto& entries = compiled.options.architectures.entries;
        const auto runs_in_step = [](const ArchitectureEntry& entry) { return entry.compiled_as.number < 70; };
        if (compiled.source.compiler != Compiler::nvcc ||
            (!entries.empty() && std::ranges::all_of(entries, runs_in_step)))
            continue;
        for (const IncludedFile& file : compiled.source.code->files)
            for (const Fault& fault : file.outline->analysis<judge>())
                report(context, compiled, fault);
    }
}

} // namespace

extern constinit const Rule rule{
    .name = "warp-lockstep",
    .code = "CG730",
    .severity = Severity::note,
    .summary = "The code relies on the threads of a warp running in step",
    .explanation = R"(
Old reductions and scans leave out the barrier for their last 32 threads, and make the shared memory `volatile`
instead. That was right while the threads of a warp ran each instruction together. From capability 7.0 on they may
drift apart, and a thread may read its neighbour's value before that is written. The code still compiles, and often
still passes its tests.

The rule names the first read of a neighbour's element, such as `s[tid + 16]`, that can follow a write of `s[tid]`
with no barrier between them, and a loop that writes an element until it reads its own value back. It looks only at `volatile` memory, and is silent where the code is built only for
architectures below 7.0. There is no fix, since only you know which threads take part.
)",
    .bad = R"cu(
args: --toolkit 13.0
--- kernel.cu
__device__ void add_last_four(volatile float* sums, int tid) {
    sums[tid] += sums[tid + 2];
    sums[tid] += sums[tid + 1];
}
)cu",
    .good = R"cu(
args: --toolkit 13.0
--- kernel.cu
__device__ float add_last_four(float sum) {
    sum += __shfl_down_sync(0xffffffff, sum, 2);
    return sum + __shfl_down_sync(0xffffffff, sum, 1);
}
)cu",
    .check = check,
};

} // namespace cudagen::rules::warp_lockstep
