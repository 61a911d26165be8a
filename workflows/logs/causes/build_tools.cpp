#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

/// The word before "command not found", or the one in quotation marks.
bool name_missing_program(Clue& clue) {
    const std::string_view line = clue.diagnostic.shown.text;
    const std::string_view before = line.substr(0, line.rfind(": "));
    const std::string program =
        clue.matches("is not recognized") ? clue.quoted() : std::string(trim(before.substr(before.rfind(':') + 1)));
    if (program.empty() || contains(program, " ")) return false;
    // make drops the hyphen from the start of a command.
    if (program.starts_with('-') || starts_with_any(program, "gencode|arch=|std=|ccbin|O2|O3") ||
        equals_any(program, "c|o"))
        return clue.tell(
            "A command starts with an option, so the variable that should name the compiler is empty.",
            "Set it, as in 'make NVCC=/usr/local/cuda/bin/nvcc', or put nvcc on PATH if the build looks there.");
    if (program.ends_with("\\Program") || program.ends_with("/Program"))
        return clue.tell("A command has a path with a space in it and no quotes, so it ends at 'Program'.",
                         "Put quotes around the path, or around the variable that holds it.");
    return clue.tell(fmt::format("The build runs {}, which is not installed or not on PATH.", program));
}

bool name_missing_package(Clue& clue) {
    const std::string_view message = clue.diagnostic.message;
    std::string package(leading_word(text_after(message, "Could NOT find ")));
    if (package.empty()) package = leading_word(text_after(message, "provided by \""));
    if (package.empty()) return true;
    if (package == "Torch")
        return clue.tell("CMake does not find LibTorch.",
                         "Configure with -DCMAKE_PREFIX_PATH set to LibTorch's folder, or to what "
                         "torch.utils.cmake_prefix_path gives.");
    return clue.tell(
        fmt::format("The project needs the package {}, and CMake finds no usable version of it.", package));
}

} // namespace

Signatures build_tool_signatures() {
    return {
        {"makefile-tab",
         {"*** missing separator"},
         "make cannot read this line. Most often it is a command that starts with spaces, where make wants a tab.",
         "Start each command of a rule with one tab character."},
        {"build-input-missing",
         {"no rule to make target & needed by", "missing and no known rule to make it"},
         "The build needs this file. It does not exist, and no rule makes it: the file or its source is not where the "
         "build looks.",
         "Check the path and the variables in it, stray spaces too. In a fresh clone, run 'git submodule update --init "
         "--recursive'; after a change of toolkit, start from an empty build folder.",
         "missing-source-file"},
        {"submodule-missing",
         {"does not contain a cmakelists.txt file", "add_subdirectory given source & not an existing directory"},
         "A folder that the project builds is empty or missing. Usually it is a Git submodule, which a plain clone or "
         "a ZIP download leaves out.",
         "In a clone, run 'git submodule update --init --recursive'."},
        {"cmake-no-host-compiler",
         {"'nmake' '-?'|could not find any instance of visual studio|failed to run msbuild command",
          "no cmake_cxx_compiler could be found|no cmake_c_compiler could be found"},
         "CMake finds no C++ compiler. On Windows, CUDA needs Visual Studio's.",
         "Install Visual Studio's 'Desktop development with C++' (on Linux, g++). Then configure a new build folder, "
         "on Windows in the 'x64 Native Tools Command Prompt'."},
        {"cmake-too-old",
         {"or higher is required & you are running version"},
         "The project needs a newer CMake than this one.",
         "Install a newer CMake, for example with 'pip install cmake'."},
        {"cmake-stale-cache",
         {"cmakecache.txt directory & is different",
          "does not match the generator used previously|does not match the platform used previously"},
         "The build folder was configured in another place or with other settings.",
         "Delete the build folder, and configure again."},
        {"cmake-package-missing",
         {"could not find a package configuration file provided by",
          "could not find & (missing:|found unsuitable version"},
         "The project needs a package that CMake does not find.",
         "Install it with its development files. If it is installed, add its folder to -DCMAKE_PREFIX_PATH.",
         "",
         name_missing_package},
        {"program-not-found",
         {"is not recognized as an internal or external command", ": command not found|: not found & sh: |make",
          "make: |make[ & : no such file or directory & !***"},
         "The build runs a program that is not installed or not on PATH.",
         "Install it, or correct the path by which the build names it.",
         "",
         name_missing_program},
        {"program-not-found",
         {"ninja is required to load c++ extensions", "unable to find a build program corresponding to 'ninja'"},
         "The build needs Ninja, which is not installed or not on PATH.",
         "Install it, for example with 'pip install ninja'."},
        {"command-too-long",
         {"the input line is too long|the command line is too long|argument list too long"},
         "A command or PATH has grown past the system's limit. On Windows, nvcc runs vcvars64.bat, which makes PATH "
         "longer each time.",
         "Shorten PATH and the build folder's path, use a fresh prompt, and give nvcc --use-local-env."},
        {"project-finds-no-toolkit",
         {"failed checking for nvcc|nvcc binary could not be located|cuda path could not be located|could not find "
          "cuda toolkit|cuda toolkit not found|nvcc not found|nvcc was not found|cannot find nvcc|no nvcc found",
          "configure: error & nvcc|cuda"},
         "The project's own check for the toolkit failed: nvcc is not where it looks, or could not compile its test.",
         "Put nvcc on PATH, set CUDA_HOME, and do not use sudo; 'cudagen doctor' checks that nvcc works. If there is a "
         "config.log, give that to 'cudagen explain --log'."},
        {"download-failed",
         {"could not resolve host|couldn't resolve host|failed to clone repository|each download failed"},
         "The build tries to download something, and cannot.",
         "Check the network and the proxy settings, and that the address still exists."},
        {"cmake-target-missing",
         {"links to & target was not found", "link interface & target was not found"},
         "The build links a target that nothing has defined.",
         "Call the find_package that brings it, before the targets; if it is there, that package is too old to have "
         "the target."},
        {"cmake-link-signatures",
         {"signature for target_link_libraries has already been used"},
         "One target is linked both with and without PRIVATE or PUBLIC. cuda_add_library and cuda_add_executable link "
         "without.",
         "Leave the keyword out, or set CUDA_LINK_LIBRARIES_KEYWORD to PRIVATE before those commands."},
    };
}

} // namespace cudagen::logs
