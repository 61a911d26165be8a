#pragma once

#include "support/files/file_cache.h"

/// Tells from their text and surroundings which Makefiles are worth reading, and how.
namespace cudagen::make {

/// False for a Makefile that CMake, configure or the like has generated, or that is written for another make.
bool is_worth_reading(const std::string& path, FileCache& files);
/// Eclipse's are generated too, but worth reading: they are committed, and often the only way to build such a checkout
/// without Eclipse.
bool is_from_eclipse(const SourceFile& file);
/// Whether a Makefile that could not be evaluated seems to have to do with CUDA.
bool mentions_cuda(const SourceFile& file);
/// Whether setting up the checkout may create this missing file: by copying a template, running configure or
/// fetching a submodule.
bool may_be_provided_later(const std::string& path, const std::string& make_folder, FileCache& files);
/// Whether this is an object or library in another Makefile's folder, which users build first.
bool may_be_built_elsewhere(const std::string& path, const std::string& make_folder, FileCache& files);
/// Whether a Makefile further up may start this one and hand it variables.
bool may_get_variables_from_above(const std::string& folder, FileCache& files);

} // namespace cudagen::make
