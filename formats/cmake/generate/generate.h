#pragma once

#include "formats/cmake/generate/compilation.h"

/// CMake's generate step: from the build that a project has declared to the model.
namespace cudagen::cmake {

/// Dependencies point at their targets, but not yet at a project or a configuration. Adds to the interpreter's facts.
Configuration generate_configuration(Interpreter& interpreter);

/// What linking needs to know of a target whose sources are worked out.
struct CompiledTarget {
    /// Among the targets of the configuration.
    Target* model = nullptr;
    /// The object libraries of `$<TARGET_OBJECTS:…>`.
    LinkItems object_libraries;
    /// Whether the CUDA language, and not FindCUDA, compiles any of its files.
    Truth uses_cuda_language = Truth::no;
};
using CompiledTargets = std::unordered_map<const DeclaredTarget*, CompiledTarget>;

/// Fills in the sources of `model`.
CompiledTarget add_sources(Interpreter& interpreter, LinkGraph& graph, Compilation& compilation,
                           const DeclaredTarget& target, Target& model);
/// Fills in the libraries, the dependencies and the device link of a target.
void add_link(Interpreter& interpreter, LinkGraph& graph, const CompiledTargets& compiled,
              const DeclaredTarget& target);
/// Adds to the facts what CMake would stumble over in a target that certainly exists.
void note_target_faults(Interpreter& interpreter, LinkGraph& graph, const DeclaredTarget& target, bool compiles_cuda);

} // namespace cudagen::cmake
