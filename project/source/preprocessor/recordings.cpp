#include "project/source/preprocessor/recordings.h"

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

} // namespace

std::size_t Recordings::KeyHash::operator()(const Key& key) const {
    const std::size_t kind = (key.searches_includers ? 2U : 0U) + (key.certain ? 1U : 0U);
    return (std::hash<const void*>()(key.search_path) * 8191) + (4 * std::size_t{key.header->id}) + kind;
}

Recordings::List& Recordings::of(const ScannedFile& header, bool certain, const Environment& environment) {
    return lists_[{&header, environment.search_path, environment.toolkit_definitions.front().binding.macro,
                   environment.searches_includers, certain}];
}

bool Recordings::is_full() const { return entries_ > most_recorded_entries; }

void Recordings::add(List& list, Recording recording) {
    entries_ += entries_of(recording);
    list.push_front(std::move(recording));
    if (list.size() <= most_recordings_of_a_header) return;
    entries_ -= entries_of(list.back());
    list.pop_back();
}

void Recordings::clear() {
    lists_.clear();
    entries_ = 0;
}

} // namespace cudagen::source
