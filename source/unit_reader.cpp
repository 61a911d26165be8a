#include "source/unit_reader.h"

#include <utility>

namespace cudagen::source {

std::shared_ptr<const Unit> UnitReader::read(const ScannedFile& file, const Environment& environment,
                                             ThreadState& thread) {
    UnitsOfFile& units = *units_.get(&file, [] { return std::make_unique<UnitsOfFile>(); });
    const std::scoped_lock lock(units.mutex);
    if (std::exchange(units.changes, changes_) != changes_) units.by_environment.clear();
    std::shared_ptr<const Unit>& unit = units.by_environment[&environment];
    if (unit) return unit;

    // Debug and Release mostly differ in macros that change nothing here.
    Preprocessed contents = preprocessed(file, environment, thread);
    for (const auto& earlier : units.distinct)
        if (*earlier == contents) return unit = earlier;
    if (constexpr std::size_t most_remembered = 16; units.distinct.size() == most_remembered)
        units.distinct.erase(units.distinct.begin());
    contents.files.shrink_to_fit();
    contents.external_headers.shrink_to_fit();
    return unit = units.distinct.emplace_back(std::make_shared<Unit>(std::move(contents), store_));
}

void UnitReader::look_again_in(FileCache& cache) {
    files_.look_again_in(cache);
    environments_.forget_files();
    ++changes_;
}

std::size_t UnitReader::outlined_bytes() const {
    std::size_t bytes = 0;
    for (const Outline& outline : store_->outlines())
        bytes += outline.file->text().size();
    return bytes;
}

Preprocessed UnitReader::preprocessed(const ScannedFile& file, const Environment& environment, ThreadState& thread) {
    Preprocessed contents = preprocess(file, environment, thread.preprocessor, store_->words,
                                       [&](const ActiveParts& active, IfBusy if_busy) {
                                           return outlines_.outline_of(active, if_busy, thread.preprocessor);
                                       });
    std::size_t kept = 0;
    for (const IncludedFile included : contents.files) {
        contents.complete = contents.complete && included.outline->complete;
        if (thread.seen.insert(*included.outline)) contents.files[kept++] = included;
    }
    contents.files.resize(kept);
    for (const IncludedFile& included : contents.files)
        thread.seen.erase(*included.outline);
    return contents;
}

} // namespace cudagen::source
