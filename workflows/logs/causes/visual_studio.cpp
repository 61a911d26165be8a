#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

bool name_missing_integration(Clue& clue) {
    const auto wanted = version_after(folded(clue.diagnostic.message), "/cuda ");
    return !wanted || clue.tell(fmt::format("The project asks for the Visual Studio integration of CUDA {}, and this "
                                            "Visual Studio does not have it.",
                                            wanted->str()));
}

} // namespace

Signatures visual_studio_signatures() {
    return {
        {"intellisense",
         {"e0020 & threadidx|blockidx|blockdim|griddim|__syncthreads|atomicadd|warpsize", "e0029 & .cu",
          "=unknown_name & @threadidx|blockidx|blockdim|griddim|__syncthreads & intellisense|(active)"},
         "This comes from IntelliSense, which does not know CUDA's built-ins or <<<>>>. It is harmless: nvcc compiles "
         "the file.",
         "Include <device_launch_parameters.h>, and set the Error List to 'Build Only'.",
         "intellisense-header",
         nullptr,
         LogSignature::Kind::harmless},
        {"integration-tasks-missing",
         {"msb4022|msb4062|msb4036|msb4175 & cudabuildtaskspath|nvda.build.cudatasks"},
         "NVIDIA's build tasks were not loaded: CudaBuildTasksPath is empty or wrong, because the CUDA .props file was "
         "not imported or does not match the .targets file.",
         "Import the .props and the .targets of one installed version (Build Dependencies > Build Customizations).",
         "missing-cuda-import toolkit-import-mismatch"},
        {"integration-missing",
         {"msb4019|msb4278|imported project & customizations/cuda|/cuda 1|/cuda 9.|/cuda 8.|/cuda .props|/cuda "
          ".targets"},
         "Visual Studio does not have the integration files of the CUDA version that the build asks for.",
         "Run 'cudagen doctor' to see which it has. Then install that toolkit with its Visual Studio integration, or "
         "move the project with 'cudagen retarget'.",
         "toolkit-not-available missing-cuda-import",
         name_missing_integration},
        {"integration-missing",
         {"no cuda toolset found"},
         "CMake's Visual Studio generator needs CUDA's Visual Studio integration, and this Visual Studio does not have "
         "it. NVIDIA's installer skips the Build Tools, and any Visual Studio that is newer than the toolkit or "
         "installed after it.",
         "Copy the files in the toolkit's extras\\visual_studio_integration\\MSBuildExtensions to Visual Studio's "
         "MSBuild\\Microsoft\\VC\\v1x0\\BuildCustomizations. Or configure a new build folder with -G Ninja in the 'x64 "
         "Native Tools Command Prompt'.",
         "toolkit-not-available"},
        {"toolkit-folder-missing",
         {"the cuda toolkit & directory & does not exist"},
         "The integration was found, but not its toolkit: CUDA_PATH_Vx_y or CudaToolkitCustomDir is not set or names "
         "no folder.",
         "Install that toolkit, and start Visual Studio or the terminal again so that it sees the variable.",
         "toolkit-not-available setting-before-import"},
        {"toolset-missing",
         {"msb8020"},
         "The project's platform toolset is not installed.",
         "Add it in the Visual Studio Installer, or choose one that the toolkit accepts with 'cudagen retarget "
         "--toolset'.",
         "host-compiler-unsupported"},
        {"windows-sdk-missing",
         {"msb8036"},
         "The project asks for a Windows SDK that is not installed.",
         "Choose 'Retarget Projects' in the project's context menu, or add that SDK in the Visual Studio Installer."},
        {"invalid-setting",
         {"msb4030|msb3095 & cuda"},
         "A CUDA setting in the project has a value that the integration does not know.",
         "Choose the value again on the project's CUDA C/C++ property page.",
         "invalid-setting"},
        {"windows-sdk-missing",
         {"=missing_file & @corecrt.h|crtdefs.h|vcruntime.h|winapifamily.h|basetsd.h",
          "c1083 & 'io.h'|'stdio.h'|'stddef.h'|'assert.h'|'stdlib.h'|'math.h'|'windows.h'",
          "=missing_library & @kernel32.lib|ucrt|uuid.lib|libcmt|msvcprt|msvcrt|libcpmt|oldnames.lib|vcruntime"},
         "The compiler or linker does not find the Windows SDK or Visual Studio's own files.",
         "Add a Windows SDK in the Visual Studio Installer, and build in the 'x64 Native Tools Command Prompt'."},
    };
}

} // namespace cudagen::logs
