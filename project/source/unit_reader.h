#pragma once

#include "project/source/outline/outline_cache.h"
#include "project/source/unit.h"

namespace cudagen::source {

/// Makes each distinct Unit once. Thread-safe.
class UnitReader {
public:
    /// What one thread keeps from unit to unit.
    struct ThreadState {
        explicit ThreadState(UnitReader& reader) : headers(reader.files()) {}

        HeaderFinder headers;
        MacroTable macros;
        OutlineCache::Shortcuts outlines;
        /// By Outline::id, whether the unit that is being made has it.
        std::vector<bool> has_outline;
    };

    explicit UnitReader(FileCache& cache)
        : files_(cache, store_->words), environments_(files_, store_->words), outlines_(*store_) {}

    ScannedFiles& files() { return files_; }
    Environments& environments() { return environments_; }

    /// All environments must have been made before the first call.
    std::shared_ptr<const Unit> read(const ScannedFile& file, const Environment& environment, ThreadState& thread);

private:
    struct Reading {
        const Environment* environment = nullptr;
        /// The macros of any environment that the result depends on.
        std::vector<const Word*> consulted;
        std::shared_ptr<const Unit> unit;
    };
    struct UnitsOfFile {
        std::mutex mutex;
        std::unordered_map<const Environment*, std::shared_ptr<const Unit>> by_environment;
        /// The latest last.
        std::vector<Reading> readings;
    };

    std::shared_ptr<const Unit> make_unit(const ScannedFile& file, const Environment& environment, ThreadState& thread);

    std::shared_ptr<OutlineStore> store_ = std::make_shared<OutlineStore>();
    ScannedFiles files_;
    Environments environments_;
    OutlineCache outlines_;
    OnceMap<const ScannedFile*, std::unique_ptr<UnitsOfFile>> units_;
};

} // namespace cudagen::source
