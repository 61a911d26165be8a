#include "linter/analysis/source/launch_checks.h"

#include "support/text/strings.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace cudagen::source {
namespace {

/// It words or throws an error that it is given, or asks another library for its own.
bool is_known_not_to_check(std::string_view name) {
    return name.ends_with("ErrorString") || name.ends_with("ErrorName") || istarts_with(name, "strerror") ||
           contains(name, "FramebufferStatus") ||
           is_one_of(name, {"checkCudaErrors", "perror", "ferror", "dlerror", "runtime_error", "logic_error",
                            "domain_error", "length_error", "range_error", "overflow_error", "system_error",
                            "checked_array_iterator", "GetLastError", "SetLastError", "WSAGetLastError", "glGetError",
                            "glutReportErrors", "SDL_GetError"});
}

} // namespace

bool is_check(const Call& call, CheckKind kind) {
    if (call.library == LibraryCall::thrust_algorithm) return true;
    if (!call.result_used) return false;
    if (call.name->role != Role::runtime_function) return call.library == LibraryCall::cub_algorithm;
    return kind == CheckKind::crash ? call.name->text.ends_with("Synchronize")
                                    : call.is("cudaGetLastError") || call.is("cudaPeekAtLastError");
}

bool is_named_like_check(std::string_view name) {
    // The letters of gpuErrchk also stand in the middle of launchKernel.
    const bool has_chk = icontains(name, "chk") && !icontains(name, "launchk");
    return (icontains(name, "check") || icontains(name, "error") || has_chk) && !is_known_not_to_check(name);
}

bool gap_reads_last_error(const Outline& outline, std::uint32_t begin, std::uint32_t end) {
    return outline.gap_mentions(begin, end, "LastError", is_named_like_check);
}

bool may_hide_check(const Call& call) { return !call.is_launch() && call.name->role != Role::runtime_function; }

void CheckMap::add_name(const Word* name, int level, std::vector<const Word*>& names) {
    levels_.resize(std::max(levels_.size(), std::size_t{name->id} + 1));
    if (levels_[name->id] != 0 || name->role == Role::runtime_function) return;
    levels_[name->id] = static_cast<std::uint8_t>(level);
    names.push_back(name);
}

CheckMap::Part& CheckMap::part_at(const Outline& outline, std::size_t function) {
    parts_[outline.id].resize(outline.functions.size());
    return parts_[outline.id][function];
}

void CheckMap::find_checks(const OutlineStore& store, CheckKind kind, std::vector<const Word*>& names) {
    std::unordered_set<const Word*> called;
    for (const Outline& outline : store.outlines()) {
        const bool has_gaps =
            kind == CheckKind::refusal && !outline.functions.empty() && gap_reads_last_error(outline, 0, UINT32_MAX);
        for (std::size_t index = 0; index < outline.functions.size(); ++index) {
            const Function& function = outline.functions[index];
            if (function.space == Space::kernel) continue;
            if (std::ranges::any_of(function.calls, [&](const Call& call) { return is_check(call, kind); }) ||
                (has_gaps && gap_reads_last_error(outline, function.where.begin, function.end))) {
                part_at(outline, index).checks = true;
                add_name(function.name, 1, names);
            }
        }
        const Word* previous = nullptr;
        for (const auto& [name, caller] : outline.keys(Outline::Table::callers))
            if (name != std::exchange(previous, name) && called.insert(name).second && is_named_like_check(name->text))
                add_name(name, 1, names);
    }
}

const CheckMap& CheckMap::of(const OutlineStore& store, CheckKind kind) {
    return kind == CheckKind::refusal ? store.analysis<make<CheckKind::refusal>>()
                                      : store.analysis<make<CheckKind::crash>>();
}

CheckMap::CheckMap(const OutlineStore& store, CheckKind kind) : parts_(store.outlines().size()) {
    std::vector<const Word*> names;
    find_checks(store, kind, names);
    for (int level = 2; level <= deepest_check; ++level) {
        // The store's order is not fixed, and that of the leads must be.
        std::ranges::sort(names, {}, &Word::text);
        for (const Word* name : std::exchange(names, {})) {
            for (const OutlineStore::Naming& naming : store.namings(Outline::Table::callers, name)) {
                const Outline& outline = store.outlines()[naming.outline];
                for (const Outline::Key& key : store.keys_at(Outline::Table::callers, naming)) {
                    if (outline.functions[key.index].space == Space::kernel) continue;
                    part_at(outline, key.index).leads.push_back(name);
                    add_name(outline.functions[key.index].name, level, names);
                }
            }
        }
    }
}

const CheckMap::Part& CheckMap::part_of(const Outline& outline, const Function& function) const {
    static const Part none;
    const std::vector<Part>& parts = parts_[outline.id];
    return parts.empty() ? none : parts[static_cast<std::size_t>(&function - outline.functions.data())];
}

} // namespace cudagen::source
