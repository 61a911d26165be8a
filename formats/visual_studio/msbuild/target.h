#pragma once

#include "formats/visual_studio/msbuild/settings.h"
#include "model/model.h"
#include "toolkit/toolkits.h"

/// Fill in the one target of a configuration.
namespace cudagen::msbuild {

/// What the options of every source in a configuration depend on.
struct CompileContext {
    const Evaluation& evaluation;
    const Toolkit& toolkit;
    /// What brings CUDA in.
    Span cuda_import;
    /// The .targets put the platform's bitness in the place of TargetMachinePlatform.
    bool overrides_bits = false;
};

/// From ClCompile settings.
CompileOptions host_options(const Settings& settings, const CompileContext& context);
/// From CudaCompile settings, and the project-wide ClCompile settings that they inherit.
CompileOptions cuda_options(const Settings& settings, const CompileContext& context);

/// RuntimeLibrary. With none, cl.exe takes /MT.
Setting<CRuntime> runtime_library(const Settings& host);

/// Libraries, their folders and the linker's other settings. The target's kind must be set.
void read_link_settings(const Evaluation& evaluation, Target& target);
void read_build_steps(const Evaluation& evaluation, Target& target);

/// `builds_cuda` is false where nothing would compile the CudaCompile items.
/// Gives the written settings that reach a compiler.
std::vector<WrittenSetting> read_sources(const CompileContext& context, bool builds_cuda, Target& target);

/// The .lib that other projects link to use this one; empty if there is none or it is not known.
std::string library_output(const Evaluation& evaluation, const Target& target);

} // namespace cudagen::msbuild
