#include "source/preprocessor/unit_state.h"

#include "source/tokens/lexer.h"
#include "support/collections.h"
#include "support/limits.h"

#include <algorithm>
#include <utility>

namespace cudagen::source {
namespace {

constexpr std::size_t most_recordings_of_a_header = 24;
/// About 50 MB.
constexpr std::size_t most_recorded_entries = 2'000'000;

std::size_t entries_of(const Recording& recording) {
    constexpr std::size_t overhead = 16;
    const Preprocessed& result = recording.result;
    return overhead + recording.reads.size() + recording.missed_headers.size() + recording.changes.size() +
           result.files.size() + result.external_headers.size() + result.libraries.size() + result.waivers.size();
}

/// Headers without guards can include each other an exponential number of times.
bool is_within_limits(const Work& work) {
    return work.inclusions <= 20'000 && work.pieces <= 2'000'000 && work.bytes <= 2 * limits::file_bytes;
}

Work operator+(const Work& a, const Work& b) {
    return {a.inclusions + b.inclusions, a.pieces + b.pieces, a.bytes + b.bytes};
}

Work operator-(const Work& a, const Work& b) {
    return {a.inclusions - b.inclusions, a.pieces - b.pieces, a.bytes - b.bytes};
}

template <class T> std::vector<T> tail_of(const std::vector<T>& list, std::size_t from) {
    return {list.begin() + static_cast<std::ptrdiff_t>(from), list.end()};
}

} // namespace

void Recordings::begin_unit(const HeaderSetup& setup) {
    if (setup == setup_ && !is_full()) return;
    setup_ = setup;
    lists_.clear();
    entries_ = 0;
}

bool Recordings::is_full() const { return entries_ > most_recorded_entries; }

void Recordings::add(List& list, Recording recording) {
    entries_ += entries_of(recording);
    list.push_front(std::move(recording));
    if (list.size() <= most_recordings_of_a_header) return;
    entries_ -= entries_of(list.back());
    list.pop_back();
}

UnitState::UnitState(const Environment& environment, PreprocessorMemory& memory, Words& words)
    : conditions(memory.macros, words), environment_(environment), memory_(memory), macros_(memory.macros),
      words_(words) {
    memory.recordings.begin_unit(environment.headers);
    macros_.clear();
    for (const auto& [name, binding] : environment.definitions)
        macros_.bind(name, binding);
    if (environment.open) conditions.open();
}

void UnitState::mark_incomplete() {
    conditions.open();
    result.complete = false;
}

const ScannedFile* UnitState::find_beside_includers(const Word* header) const {
    for (auto includer = stack_.rbegin(); includer != stack_.rend(); ++includer)
        if (const ScannedFile* file = memory_.headers.beside(**includer, header)) return file;
    return nullptr;
}

const ScannedFile* UnitState::beside_includers(const Word* header) {
    if (!environment_.headers.searches_includers || !header->text.starts_with('"')) return nullptr;
    const ScannedFile* file = find_beside_includers(header);
    if (file == nullptr) missed_headers_.push_back(header);
    else repeatable_ = false;
    return file;
}

std::span<const Word* const> UnitState::late_macros_since(const Recording& recording) const {
    return std::span(memory_.late_macros).subspan(recording.late_macros);
}

bool UnitState::fits(const Recording& recording) {
    const auto is_same = [&](const MacroTable::Entry& read) { return macros_.peek(read.name) == read.binding; };
    const auto is_bound = [&](const Word* name) { return macros_.peek(name->id).macro != nullptr; };
    const auto is_found = [&](const Word* header) { return find_beside_includers(header) != nullptr; };
    return std::ranges::all_of(recording.reads, is_same) &&
           std::ranges::none_of(late_macros_since(recording), is_bound) &&
           std::ranges::none_of(recording.missed_headers, is_found) && is_within_limits(work_ + recording.work) &&
           stack_.size() + recording.depth <= limits::nesting_depth &&
           conditions.expander().spent() + recording.tokens_expanded <= most_tokens;
}

void UnitState::apply(const Recording& recording) {
    // The headers on the way here depend on whatever this one does. The outermost file is never recorded.
    if (stack_.size() > 1) {
        for (const MacroTable::Entry& read : recording.reads)
            macros_.find(read.name, macros_.now());
        for (const Word* name : late_macros_since(recording))
            macros_.find(name);
        append_all(missed_headers_, recording.missed_headers);
    }
    for (const auto& [name, binding] : recording.changes)
        macros_.bind(name, binding);
    append_all(result.files, recording.result.files);
    append_all(result.external_headers, recording.result.external_headers);
    append_all(result.libraries, recording.result.libraries);
    append_all(result.waivers, recording.result.waivers);
    result.complete = result.complete && recording.result.complete;
    work_ = work_ + recording.work;
    conditions.expander().spend(recording.tokens_expanded);
    deepest_ = std::max(deepest_, stack_.size() + recording.depth);
}

bool UnitState::replay(Recordings::List& recordings) {
    if (conditions.expander().gave_up()) return false;
    words_.copy_late_macros(memory_.late_macros);
    const auto fitting = std::ranges::find_if(recordings, [&](const Recording& recording) { return fits(recording); });
    if (fitting == recordings.end()) return false;
    recordings.splice(recordings.begin(), recordings, fitting);
    apply(*fitting);
    return true;
}

std::optional<UnitState::Entrance> UnitState::enter(const ScannedFile& file, bool again) {
    const Work before = std::exchange(work_, work_ + Work{1, file.pieces.size(), file.file.text().size()});
    // Whether a file may be entered again depends on the files that lead to it.
    repeatable_ = repeatable_ && !again;
    if (stack_.size() >= limits::nesting_depth || !is_within_limits(work_) ||
        (again && std::ranges::count(stack_, &file) > 1)) {
        repeatable_ = false;
        mark_incomplete();
        return std::nullopt;
    }
    stack_.push_back(&file);
    return Entrance{.macros = macros_.mark(),
                    .files = result.files.size(),
                    .external_headers = result.external_headers.size(),
                    .libraries = result.libraries.size(),
                    .waivers = result.waivers.size(),
                    .missed_headers = missed_headers_.size(),
                    .late_macros = memory_.late_macros.size(),
                    .tokens_expanded = conditions.expander().spent(),
                    .deepest = std::exchange(deepest_, stack_.size()),
                    .work = before,
                    .complete = std::exchange(result.complete, true),
                    .repeatable = std::exchange(repeatable_, true)};
}

Recording UnitState::record(const Entrance& entrance) {
    Recording recording{.reads = macros_.reads_since(entrance.macros),
                        .missed_headers = tail_of(missed_headers_, entrance.missed_headers),
                        .late_macros = entrance.late_macros,
                        .changes = macros_.changes_since(entrance.macros),
                        .result = {tail_of(result.files, entrance.files),
                                   tail_of(result.external_headers, entrance.external_headers),
                                   tail_of(result.libraries, entrance.libraries),
                                   tail_of(result.waivers, entrance.waivers), result.complete},
                        .work = work_ - entrance.work,
                        .tokens_expanded = conditions.expander().spent() - entrance.tokens_expanded,
                        .depth = deepest_ - stack_.size()};
    sort_unique(recording.missed_headers);
    return recording;
}

void UnitState::leave(const Entrance& entrance, Recordings::List* recordings) {
    stack_.pop_back();
    if (recordings != nullptr) {
        macros_.end_stretch(entrance.macros);
        if (repeatable_ && !conditions.expander().gave_up() && !memory_.recordings.is_full())
            memory_.recordings.add(*recordings, record(entrance));
    }
    deepest_ = std::max(deepest_, entrance.deepest);
    result.complete = result.complete && entrance.complete;
    repeatable_ = repeatable_ && entrance.repeatable;
}

} // namespace cudagen::source
