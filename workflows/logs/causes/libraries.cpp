#include "toolkit/libraries.h"
#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

bool find_removed_library(Clue& clue) {
    const std::string name = replace_all(library_name(clue.diagnostic.name), "64_1", "");
    const CudaLibrary* library = find_cuda_library(name);
    if (library == nullptr) return false;
    if (clue.diagnostic.name.ends_with("_static.lib") && !library->static_on_windows && library->name != name)
        return clue.tell(fmt::format("The toolkit for Windows has no {}.lib.", name),
                         fmt::format("Link {}.lib instead.", library->name));
    const Version used = clue.log.build.toolkit.value_or(newest_toolkit().version);
    if (library->is_in(used)) return false;
    if (used < library->since)
        return clue.tell(fmt::format("The library {} came with CUDA {}.", name, library->since.str()),
                         "Use a newer toolkit.");
    if (library->successors == "nvtx3")
        return clue.tell("Newer toolkits have no library nvToolsExt: NVTX 3 consists of headers alone.",
                         "Include <nvtx3/nvToolsExt.h>, and take the library out of the link.");
    return clue.tell(fmt::format("CUDA {} removed the library {}.", library->until.str(), name),
                     library->successors.empty() ? "Take it out of the link, with the code that needs it."
                                                 : fmt::format("Link {} instead.", library->successors));
}

bool find_driver_library(Clue& clue) {
    if (!equals_any(clue.diagnostic.name, "-lcuda|-lnvidia-ml")) return false;
    if (clue.matches("$/stubs"))
        return clue.tell(
            fmt::format("The stubs folder that the command names has no lib{}.so.", clue.diagnostic.name.substr(2)),
            "Give -L the one that your toolkit has: lib/stubs under conda, and otherwise lib64/stubs.");
    clue.tell(
        fmt::format("The linker does not find lib{}.so, which belongs to the driver. For linking, the toolkit has "
                    "a stand-in in lib64/stubs.",
                    clue.diagnostic.name.substr(2)),
        "Search that folder when you link, but never put it on LD_LIBRARY_PATH.");
    return clue.advise(&Remedies::library_folder, clue.in_toolkit("lib64/stubs"));
}

bool find_library_folder(Clue& clue) {
    const CudaLibrary* library = find_cuda_library(library_name(clue.diagnostic.name));
    if (library == nullptr) return false;
    if (clue.remedies().library_brings_folders)
        return clue.tell("The linker does not find one of the toolkit's libraries, which is linked by its bare name.",
                         "Link CMake's target in its place, which knows the folder.") &&
               clue.advise(&Remedies::library,
                           library->name == "cuda" ? clue.remedies().driver_library : library->name);
    if (const std::string folder = clue.toolkit_folder_given_with("-L"); !folder.empty())
        return clue.tell(
            fmt::format("The command looks for {} in {}, and it is not there.", clue.diagnostic.name, folder),
            "Correct that path (on Linux it ends in lib64), or install the whole toolkit there.");
    if (clue.matches("$conda|/envs/"))
        return clue.tell(
            "The linker does not find one of the toolkit's libraries. conda keeps them in lib, not lib64.",
            "Set LIBRARY_PATH=$CONDA_PREFIX/lib before you build, and install cuda-toolkit if it is not there.");
    return clue.advise(&Remedies::library_folder, clue.in_toolkit(clue.log.build.windows ? "lib/x64" : "lib64"));
}

} // namespace

Signatures library_signatures() {
    return {
        {"runtime-library-mismatch",
         {"lnk2038|failifmismatch & runtimelibrary & ~.cu.obj|nvcc|cuda",
          "lnk2005 & libcmt|msvcrt|msvcprt|libcpmt & ~.cu.obj|nvcc"},
         "The objects of one link were compiled for different C runtimes (/MT, /MTd, /MD, /MDd).",
         "Give the .cu files the runtime of the C++ files: in Visual Studio, set CUDA C/C++ > Host > Runtime Library "
         "to inherit from the host; in CMake, set CMAKE_MSVC_RUNTIME_LIBRARY; for nvcc, write -Xcompiler=/MD.",
         "runtime-library-mismatch"},
        {"iterator-debug-mismatch",
         {"lnk2038|failifmismatch & _iterator_debug_level & ~.cu.obj|nvcc|cuda"},
         "Debug and release objects meet in one link.",
         "Give the .cu files the same _DEBUG and runtime as the C++ files.",
         "iterator-debug-mismatch runtime-library-mismatch"},
        {"machine-bitness",
         {"lnk1112|lnk4272 & cuda|.cu.obj|cublas|cufft|curand|cusparse", "skipping incompatible & cuda & ~cannot find"},
         "Code for two kinds of processor, such as 32-bit and 64-bit, meets in one link.",
         "Make the platform, TargetMachinePlatform and the toolkit's library folder agree; use x64.",
         "machine-bitness unsupported-32bit",
         nullptr,
         LogSignature::Kind::warning},
        {"object-missing",
         {"=missing_library|missing_file & @.cu.o"},
         "A .cu file's object was not made, or not where the linker looks.",
         "Look for an earlier error of nvcc, or for a script that went on after one. In Visual Studio, check that the "
         "file's item type is CUDA C/C++, and that it is compiled to an object.",
         "cu-not-compiled missing-cuda-import duplicate-object-name"},
        {"library-removed",
         {"=missing_library"},
         "The project links a library that this toolkit does not have.",
         "Link its successor, or take it out.",
         "library-unavailable",
         find_removed_library},
        {"library-path-missing",
         {"=missing_library"},
         "The linker does not find the driver's library.",
         "Search the toolkit's lib64/stubs.",
         "missing-library-path",
         find_driver_library},
        {"library-path-missing",
         {"=missing_library"},
         "The linker does not find one of the toolkit's libraries.",
         "Add the toolkit's library folder, and build for 64 bits.",
         "missing-library-path unsupported-32bit machine-bitness",
         find_library_folder},
        {"duplicate-object",
         {"lnk4042|msb8027 & .cu"},
         "Two sources write the same object file, so one of them is lost.",
         "Rename one, or give it a CompileOut of its own.",
         "duplicate-object-name",
         nullptr,
         LogSignature::Kind::warning},
        {"pic-missing",
         {"recompile with -fpic & ~.cu.o|tmpxft|nvcc"},
         "Objects without position-independent code go into a shared library.",
         "Compile them again with it.",
         "missing-pic",
         [](Clue& clue) { return clue.advise(&Remedies::position_independent); }},
        {"linker-too-old",
         {"unknown type [0x13] section|unable to initialize decompress status|unrecognized relocation "
          "(0x2a)|unsupported reloc 42|unsupported reloc 43"},
         "The linker is older than the tools that made this library or object. Often it comes with conda or with a "
         "separately installed GCC.",
         "Link with the system's own ld: take the other one off PATH, or update its binutils."},
        {"library-unreadable",
         {"file format not recognized|file too short|invalid elf header & .so|.a:", "lnk1107"},
         "This file is not a library for this system. A very small one is a Git LFS pointer, or a link that was "
         "unpacked as text.",
         "Look at it with 'file'. In a clone, install git-lfs and run 'git lfs pull'; otherwise get the library again, "
         "for this platform."},
        {"binary-too-large",
         {"relocation truncated to fit|relocation overflow|pc-relative offset overflow|lnk1248"},
         "The program has grown past 2 GiB, from code for many architectures or from large static arrays.",
         "Build for fewer architectures, and allocate large arrays at run time."},
        {"nvlink-empty-library",
         {"nvlink & could not open input file & libpthread.a|librt.a|libdl.a"},
         "Since glibc 2.34 this library is an empty archive, which the nvlink of older toolkits cannot read.",
         "Use CUDA 11.7 or later, or keep the library out of the device link."},
        {"stale-object",
         {"could not find fatbin in|file in wrong format|relocations in generic elf|.o: file not recognized|generated "
          "with lto version",
          "c1047|c1900", "lnk2038 & '_msc_ver'"},
         "This object or library was made by another compiler or for another system. Often it is left over from an "
         "earlier build, or came with the repository.",
         "Delete the objects ('make clean', or a new build folder), and build everything again."},
        {"dependency-of-library-missing",
         {"needed by & not found (try using -rpath"},
         "A library in the link needs another, which the linker does not find. If that is one of the toolkit's, the "
         "first was built for the CUDA version in its name.",
         "Install it and add its folder with -Wl,-rpath-link,FOLDER, or build the first library again.",
         "",
         nullptr,
         LogSignature::Kind::warning},
        {"library-path-missing",
         {"no rule to make target|missing and no known rule & /libcuda.so|/libnvidia-ml.so"},
         "The build names the driver's library by a path where it is not. 'docker build' and machines without a GPU "
         "have no driver.",
         "Link the toolkit's stand-in, lib64/stubs/libcuda.so; in CMake, CUDA::cuda_driver finds it."},
        {"library-path-missing",
         {"no rule to make target|missing and no known rule & /libcu|/libnv|/libnpp"},
         "The build names a library of the toolkit by a path where it is not. The path is left from another toolkit: "
         "in the project, in CMake's cache, or in a package that was built with it.",
         "Start from an empty build folder. If the path comes back, correct it where it is written, or build that "
         "package again.",
         "hardcoded-toolkit-path"},
    };
}

} // namespace cudagen::logs
