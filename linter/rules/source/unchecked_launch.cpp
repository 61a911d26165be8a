#include "linter/analysis/source/edits.h"
#include "linter/analysis/source/faults.h"
#include "linter/analysis/source/kernels.h"
#include "linter/analysis/source/launch_checks.h"
#include "linter/analysis/source/program.h"
#include "support/paths.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace cudagen::rules::unchecked_launch {
namespace {

using namespace source;

/// The calls that run after `call`, or may on the next round of a loop.
std::span<const Call> calls_after(const Function& function, const Call& call) {
    std::size_t from = call.at + 1;
    if (function.body)
        for (const Block* block : function.body->blocks_around(&function.body->tokens[call.at]))
            if (block->kind == Block::Kind::loop) from = function.body->index_of(block->tokens.data());
    return {std::ranges::lower_bound(function.calls, from, {}, &Call::at), function.calls.end()};
}

bool is_host_body(const Function& function) { return function.body && !function.runs_on_device(); }

/// Looks for a check through callees and callers, in a unit or in a whole program.
template <class Code> class CheckSearch {
public:
    CheckSearch(const Code& code, const OutlineStore& store) : code_(code), map_(store.analysis<CheckMap::of>()) {}

    bool follows(const FunctionInUnit& function, const Call& call) {
        visited_callers_.clear();
        return follows_here_or_in_callers(function, call, 0);
    }

private:
    bool follows_here_or_in_callers(const FunctionInUnit& function, const Call& call, int depth) {
        const auto later = calls_after(*function.function, call);
        const auto is_check = [&](const Call& each) { return hides_check(each); };
        if (std::ranges::any_of(later, reads_last_error) || std::ranges::any_of(later, is_check) ||
            is_checked_around(function, call) || gap_reads_last_error(*function.outline, call.begin, function->end) ||
            function.outline->gap_mentions(call.begin, function->end, "check"))
            return true;
        if (depth == deepest_check || !visited_callers_.insert(function->name).second) return false;
        const auto callers = code_.callers_of(function->name);
        if (callers.empty()) return follows_mention(function, depth);
        return std::ranges::any_of(callers, [&](const FunctionInUnit& caller) {
            const auto first = std::ranges::find(caller->calls, function->name, &Call::name);
            return follows_here_or_in_callers(caller, *first, depth + 1);
        });
    }

    bool hides_check(const Call& call) { return may_hide_check(call) && checks(call.name, deepest_check); }

    /// By a function that is handed the code as a lambda or pointer, or by the destructor of a local object.
    bool is_checked_around(const FunctionInUnit& function, const Call& call) {
        if (!function->body) return false;
        const auto& tokens = function->body->tokens;
        const auto is_handed_it = [&](const Call& outer) {
            return outer.arguments < call.at && call.at < index_after(tokens, outer.arguments) && hides_check(outer);
        };
        const auto is_guard = [&](const Variable& object) {
            return !object.is_parameter && !object.is_pointer() && object.name < &tokens[call.at] &&
                   map_.may_reach_check(object.type, 2) && !code_.definitions_of(object.type).empty() &&
                   checks(object.type, 2);
        };
        return std::ranges::any_of(function->calls, is_handed_it) ||
               std::ranges::any_of(function->body->variables, is_guard);
    }

    /// A function that is named but never called is called through a pointer, as from a table of variants.
    bool follows_mention(const FunctionInUnit& function, int depth) {
        bool is_mentioned = false;
        const bool follows =
            std::ranges::any_of(function.unit->notable_functions(is_host_body), [&](const FunctionInUnit& user) {
                const auto& tokens = user->body->tokens;
                const auto mention = std::ranges::find(tokens, function->name, &Token::word);
                is_mentioned = is_mentioned || mention != tokens.end();
                return mention != tokens.end() &&
                       follows_here_or_in_callers(
                           user, {.begin = mention->begin, .at = static_cast<std::uint32_t>(mention - tokens.begin())},
                           depth + 1);
            });
        // A file's own helper that nothing in view names is dead, or its address is taken where no body was kept.
        return follows || (!is_mentioned && function->is_local && !function->is_member &&
                           function.outline->file == &function.unit->file() &&
                           paths::has_extension(function.unit->file().path(), ".cu"));
    }

    /// Whether a call of that name reaches a check through at most `levels` functions.
    bool checks(const Word* name, int levels) {
        if (!map_.may_reach_check(name, levels)) return false;
        Searched& searched = searched_[name];
        if (searched.found || searched.levels >= levels) return searched.found;
        searched.levels = levels;
        const auto callees = code_.definitions_of(name);
        const auto itself = [&](const FunctionInUnit& callee) {
            return map_.part_of(*callee.outline, *callee.function).checks;
        };
        const auto further = [&](const FunctionInUnit& callee) {
            return std::ranges::any_of(map_.part_of(*callee.outline, *callee.function).leads,
                                       [&](const Word* lead) { return checks(lead, levels - 1); });
        };
        return searched.found = callees.empty()
                                    ? is_named_like_check(name->text)
                                    : std::ranges::any_of(callees, itself) || std::ranges::any_of(callees, further);
    }

    struct Searched {
        int levels = 0;
        bool found = false;
    };

    const Code& code_;
    const CheckMap& map_;
    std::unordered_map<const Word*, Searched> searched_;
    std::unordered_set<const Word*> visited_callers_;
};

struct UncheckedLaunch {
    FunctionInUnit function;
    const Call* launch = nullptr;
    Fault fault;
};

std::vector<Intent> check_after(const Scope& scope, const Call& launch) {
    const std::string wrapped = checked_as_elsewhere(scope, launch, "cudaGetLastError()");
    constexpr std::string_view plain = R"(if (cudaPeekAtLastError() != cudaSuccess) )"
                                       R"(fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));)";
    const auto edit = insert_after_launch(scope, launch, wrapped.empty() ? plain : wrapped);
    if (!edit) return {};
    if (!wrapped.empty() || includes_header(scope.unit, {"stdio.h", "cstdio"})) return {*edit};
    return {insert_include(*scope.function->where.file, "stdio.h"), *edit};
}

Fault fault_of(const Scope& scope, const Call& launch) {
    const bool synchronizes = std::ranges::any_of(calls_after(*scope.function.function, launch), [](const Call& call) {
        return call.result_used && call.name->role == Role::runtime_function &&
               call.name->text.ends_with("Synchronize");
    });
    const std::string kernel = scope.name_of(launch)->is_name() ? launch.name->text : "a kernel";
    return {.severity = synchronizes ? Severity::note : Severity::warning,
            .where = scope.function->span_of(launch),
            .subject = kernel,
            .message = synchronizes
                           ? fmt::format("the synchronisation after {} does not report a refused launch", kernel)
                           : fmt::format("the launch of {} is never checked", kernel),
            .consequence = "if the launch is refused, the kernel does not run and nothing says so",
            .help = "check the result of cudaGetLastError() after the launch",
            .edits = check_after(scope, launch)};
}

std::vector<UncheckedLaunch> unchecked_within(const Unit& unit) {
    std::vector<UncheckedLaunch> unchecked;
    CheckSearch search(unit, *unit.store);
    for_each_scope(unit, launches, [&](const Scope& scope) {
        if (scope.function->runs_on_device()) return;
        for (const Call* launch : launches_of(scope))
            if (!search.follows(scope.function, *launch))
                unchecked.push_back({scope.function, launch, fault_of(scope, *launch)});
    });
    return unchecked;
}

bool has_same_edits(const Fault& one, const Fault& other) {
    return std::ranges::equal(one.edits, other.edits, {}, &Intent::value, &Intent::value);
}

void check(RuleContext& context) {
    // A launch in a header comes up again with each source that includes it.
    std::unordered_map<const Call*, const Fault*> reported;
    const Target* target = nullptr;
    std::optional<Program> program;
    std::optional<CheckSearch<Program>> search;
    for (const TargetSource& compiled : compiled_sources(context)) {
        if (compiled.source.compiler != Compiler::nvcc) continue;
        for (const auto& [function, launch, fault] : compiled.source.code->analysis<unchecked_within>()) {
            if (const auto earlier = reported.find(launch);
                earlier != reported.end() && has_same_edits(*earlier->second, fault))
                continue;
            if (target != &compiled.target) {
                target = &compiled.target;
                search.emplace(program.emplace(*target), *function.unit->store);
                if (target->kind != TargetKind::executable && context.project.build_system != BuildSystem::lone_file)
                    program->add_users_of(*target, context.workspace);
            }
            if (search->follows(function, *launch)) continue;
            report(context, fault);
            reported[launch] = &fault;
        }
    }
}

} // namespace

const Rule& rule() {
    static constexpr Rule definition{
        .name = "unchecked-launch",
        .code = "CG701",
        .severity = Severity::warning,
        .fix = FixSafety::unsafe,
        .summary = "Nothing asks whether a kernel launch was refused",
        .explanation = R"(
A launch returns nothing. If it is refused, because the program holds no code for this GPU or the block is too
large, the kernel does not run and the output keeps its old values. `cudaDeviceSynchronize` and `cudaMemcpy` still
report success; only `cudaGetLastError` and `cudaPeekAtLastError` tell. This is the usual cause of "my kernel
compiles, but does nothing".

The rule is silent where the result of one of those two is used after the launch: in the function, in a macro or
function that it calls, or in a caller. A check that only some configurations compile counts. Where only a checked
`cuda…Synchronize` follows, which catches a crash but not a refusal, it is a note.
)",
        .bad = R"cu(
--- kernel.cu
__global__ void clear(float* values) { values[threadIdx.x] = 0; }

cudaError_t clear_all(float* values) {
    clear<<<1, 256>>>(values);
    return cudaSuccess;
}
)cu",
        .good = R"cu(
--- kernel.cu
__global__ void clear(float* values) { values[threadIdx.x] = 0; }

cudaError_t clear_all(float* values) {
    clear<<<1, 256>>>(values);
    return cudaGetLastError();
}
)cu",
        .check = check,
    };
    return definition;
}

} // namespace cudagen::rules::unchecked_launch
