#include "project/source/unit_reader.h"

#include <algorithm>

namespace cudagen::source {
namespace {

bool are_alike(const Unit& one, const Unit& other) {
    return one.files == other.files && one.external_headers == other.external_headers &&
           one.libraries == other.libraries && one.waivers == other.waivers && one.complete == other.complete;
}

} // namespace

std::shared_ptr<const Unit> UnitReader::read(const ScannedFile& file, const Environment& environment,
                                             ThreadState& thread) {
    UnitsOfFile& units = *units_.get(&file, [] { return std::make_unique<UnitsOfFile>(); });
    const std::scoped_lock lock(units.mutex);
    std::shared_ptr<const Unit>& unit = units.by_environment[&environment];
    if (unit) return unit;
    // Debug and Release mostly differ in macros that the file never asks for.
    for (const Reading& earlier : units.readings)
        if (earlier.environment->acts_like(environment, earlier.consulted)) return unit = earlier.unit;

    unit = make_unit(file, environment, thread);
    const auto same =
        std::ranges::find_if(units.readings, [&](const Reading& other) { return are_alike(*other.unit, *unit); });
    if (same != units.readings.end()) unit = same->unit;
    if (constexpr std::size_t most_remembered = 16; units.readings.size() == most_remembered)
        units.readings.erase(units.readings.begin());
    units.readings.push_back({&environment, thread.macros.consulted(), unit});
    return unit;
}

std::shared_ptr<const Unit> UnitReader::make_unit(const ScannedFile& file, const Environment& environment,
                                                  ThreadState& thread) {
    Preprocessed preprocessed = preprocess(file, environment, thread.headers, store_->words, thread.macros);
    auto unit = std::make_shared<Unit>();
    unit->store = store_;
    unit->external_headers = std::move(preprocessed.external_headers);
    unit->libraries = std::move(preprocessed.libraries);
    unit->waivers = std::move(preprocessed.waivers);
    unit->complete = preprocessed.complete;
    unit->files.reserve(preprocessed.inclusions.size());
    for (const Inclusion& inclusion : preprocessed.inclusions) {
        const ActiveParts active = preprocessed.parts_of(inclusion);
        if (active.code.empty() && !unit->files.empty()) continue;
        const Outline* outline = outlines_.outline_of(active, thread.macros, thread.outlines);
        unit->complete = unit->complete && outline->complete;
        if (outline->id >= thread.has_outline.size()) thread.has_outline.resize(2 * std::size_t{outline->id} + 1);
        if (!thread.has_outline[outline->id]) unit->files.push_back({outline, inclusion.certain});
        thread.has_outline[outline->id] = true;
    }
    for (const IncludedFile& included : unit->files)
        thread.has_outline[included.outline->id] = false;
    return unit;
}

} // namespace cudagen::source
