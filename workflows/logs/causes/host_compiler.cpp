#include "toolkit/host_compilers.h"
#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

/// The message itself states the limit, also for toolkits that the tables lack.
bool name_accepted_gcc(Clue& clue) {
    const std::string text = folded(clue.diagnostic.message);
    auto newest = parse_int(leading_word(text_after(text, "versions later than ")));
    if (!newest && clue.toolkit() != nullptr) newest = clue.toolkit()->max_gcc.major;
    if (!newest) return true;
    clue.tell(fmt::format("The host compiler is too new: {} takes GCC up to {}.", clue.toolkit_name(), *newest),
              fmt::format("Use a newer toolkit, or install g++-{}.", *newest));
    return clue.advise(&Remedies::host_compiler, fmt::format("g++-{}", *newest));
}

bool name_accepted_toolset(Clue& clue) {
    if (clue.toolkit() == nullptr) return true;
    const Toolset& toolset = newest_toolset_for(*clue.toolkit());
    return clue.tell(fmt::format("{} does not accept this version of Visual Studio's compiler.", clue.toolkit_name()),
                     fmt::format("Use a newer toolkit, or add the toolset {} (Visual Studio {}) in the Visual Studio "
                                 "Installer and build with that; 'cudagen doctor' lists the pairs that work here.",
                                 toolset.name, toolset.year));
}

bool advise_older_gcc(Clue& clue) {
    const Toolkit* toolkit = clue.toolkit();
    const bool is_pack_bug = clue.matches("parameter packs not expanded");
    if (is_pack_bug)
        clue.tell("nvcc before CUDA 11.6.2 misreads <functional> of GCC 11.",
                  "Use CUDA 11.7 or later, or install g++-10.");
    if (!is_pack_bug && toolkit == nullptr) return true;
    return clue.advise(&Remedies::host_compiler, fmt::format("g++-{}", is_pack_bug ? 10 : toolkit->max_gcc.major));
}

} // namespace

Signatures host_compiler_signatures() {
    return {
        {"cl-version-refused",
         {"nvcc fatal & cl-version|cl_version",
          "nvcc cannot find a supported cl version|nvcc cannot find a supported version of microsoft visual studio"},
         "nvcc refuses the Visual Studio version that it was given: the toolset is one that this toolkit does not "
         "know, or the integration belongs to another toolkit.",
         "Use a toolset that the toolkit accepts, or a newer toolkit; 'cudagen doctor' lists the pairs that work "
         "here.",
         "host-compiler-unsupported toolkit-path-mismatch"},
        {"msvc-unsupported",
         {"unsupported microsoft visual studio version", "c1189 & host_config.h"},
         "This toolkit does not accept this version of Visual Studio's compiler.",
         "Use a newer toolkit, or install an older toolset; 'cudagen doctor' lists the pairs that work here.",
         "host-compiler-unsupported",
         name_accepted_toolset},
        {"stl-refuses-toolkit",
         {"stl1002"},
         "Microsoft's standard library refuses a toolkit this old. -allow-unsupported-compiler does not switch this "
         "check off.",
         "Use the CUDA version that the message names, or an older toolset.",
         "host-compiler-unsupported"},
        {"host-compiler-too-new",
         {"unsupported gnu version"},
         "The host compiler is newer than this toolkit accepts.",
         "Install an older one and name it with -ccbin or CMAKE_CUDA_HOST_COMPILER, or use a newer toolkit.",
         "host-compiler-unsupported",
         name_accepted_gcc},
        {"host-compiler-too-new",
         {"unsupported clang version", "of the host compiler & is not supported"},
         "This toolkit does not accept this version of Clang.",
         "Use a newer toolkit, or another host compiler.",
         "host-compiler-unsupported",
         [](Clue& clue) { return clue.advise(&Remedies::host_compiler, "g++"); }},
        {"host-compiler-too-new",
         {"no supported gcc/g++ host compiler found"},
         "The distribution's nvcc finds no GCC that is old enough for it.",
         "Install the compiler that the message names, or an older g++, and give it to nvcc with -ccbin."},
        {"system-headers-too-new",
         {"mathcalls.h|math_functions.h & exception specification"},
         "The C library (glibc) is newer than this toolkit, and declares functions such as cospi and rsqrt differently "
         "from CUDA's math_functions.h. An older GCC does not help.",
         "Use a newer toolkit, or build in a container of a distribution that the toolkit supports. As a last resort, "
         "add noexcept(true) to those declarations in the toolkit's crt/math_functions.h.",
         "host-compiler-unsupported"},
        {"system-headers-too-new",
         {"_float32|_float64|_float128|__float128|__float32x4_t|__svfloat32_t & "
          "mathcalls|floatn|math-vector|/usr/include/stdlib.h|/usr/include/wchar.h & error"},
         "The C library's headers use types that this toolkit's nvcc cannot read: the system, or its GCC, is newer "
         "than the toolkit.",
         "Use a newer toolkit or an older GCC, or build in a container of a distribution that the toolkit supports.",
         "host-compiler-unsupported",
         advise_older_gcc},
        {"system-headers-too-new",
         {"/usr/include/bits/|-linux-gnu/bits/|-linux-gnu/sys/|/usr/include/stdio.h(|/usr/include/stdlib.h(|/usr/"
          "include/string.h(|/usr/include/wchar.h(|/usr/include/math.h(|/usr/include/pthread.h(|/usr/include/unistd.h( "
          "& ): error & !already been|incompatible"},
         "nvcc cannot read a header of the C library. Nearly always the system, or its GCC, is newer than the toolkit.",
         "Use a newer toolkit or an older GCC, or build in a container of a distribution that the toolkit supports.",
         "host-compiler-unsupported",
         advise_older_gcc},
        {"system-headers-too-new",
         {"math_functions.h(|math_functions.hpp(|common_functions.h(|math_functions.h: & cannot overload "
          "functions|declaration is incompatible|has already been|conflicts with"},
         "The toolkit's math declarations clash with those of the C or C++ library, which is newer than the toolkit.",
         "Use a newer toolkit or an older GCC, or build in a container of a distribution that the toolkit supports.",
         "host-compiler-unsupported",
         advise_older_gcc},
        {"host-headers-too-new",
         {"parameter packs not expanded & std_function.h", "intrin.h(|arm_neon.h(|arm_sve.h( & ): error",
          "=unknown_name & @__builtin_|__is_|__type_pack_element|__remove_|__reference_ & /include/c++/|/include/g++-",
          "=unknown_name & /include/c++/|/include/g++-|/msvc/ & ~allow-unsupported-compiler"},
         "nvcc cannot read a header of the host compiler, which is newer than the toolkit.",
         "Use a newer toolkit, or an older host compiler.",
         "host-compiler-unsupported",
         advise_older_gcc},
        {"cl-not-found",
         {"cannot find compiler 'cl.exe'"},
         "nvcc needs Microsoft's cl.exe, which is not on PATH.",
         "Install Visual Studio's 'Desktop development with C++'. Then use the 'x64 Native Tools Command Prompt', or "
         "name cl.exe's folder with -ccbin."},
        {"cl-environment",
         {"could not set up the environment for microsoft visual studio|vcvars64.bat' could not be found",
          "configuration file & could not be found for installation"},
         "nvcc could not run Visual Studio's vcvars64.bat. The C++ tools may be missing, PATH may be too long or hold "
         "a stray quotation mark, or TEMP may have a space in it.",
         "Build in the 'x64 Native Tools Command Prompt', and give nvcc --use-local-env. If that prompt is missing, "
         "install 'Desktop development with C++'."},
        {"cl-environment",
         {"host compiler targets unsupported os|'cudafe++' died with status 0xc0000005|in path different than the one "
          "specified with -ccbin",
          "asm operand type size(8) does not match|first parameter of allocation function must be of type"},
         "nvcc cannot work with the cl.exe that it found. Most often that is the 32-bit compiler, or one that is newer "
         "than the toolkit.",
         "Use the 'x64 Native Tools Command Prompt'; 'cudagen doctor' lists the compilers that the toolkit accepts.",
         "machine-bitness"},
        {"host-compiler-missing",
         {"failed to preprocess host compiler properties|cannot execute 'cc1plus'|error trying to exec 'cc1plus'",
          "gcc: no such file|g++: no such file|gcc: not found|g++: not found|gcc: command not found|g++: command not "
          "found"},
         "The host's C++ compiler could not be run, and nvcc needs it too.",
         "Install g++ of the same version as gcc, or correct -ccbin."},
        {"host-headers-too-new",
         {"/vc/tools/msvc/|/vc/include/ & ): error :|): error: ",
          "/include/c++/|/include/g++- & ): error: & !static assertion & !+instantiation|detected during"},
         "nvcc stumbles over a header of the host compiler's own library. Nearly always the two versions do not fit "
         "together.",
         "Use a newer toolkit, or an older host compiler; 'cudagen doctor' lists the pairs that work here.",
         "host-compiler-unsupported",
         [](Clue& clue) {
             return clue.diagnostic.topic == Diagnostic::Topic::other &&
                    !clue.matches("calling a|device code|static assertion|no instance|no operator");
         }},
        {"host-headers-too-new",
         {"/usr/include/string.h & 'memcpy' was not declared"},
         "The C library is newer than this toolkit (CUDA 7.5 or older).",
         "Use a newer toolkit, or give nvcc -D_FORCE_INLINES."},
        {"system-include-order",
         {"=missing_file & @stdlib.h|math.h & +include_next"},
         "The command has -isystem /usr/include, which puts that folder before the C++ library's and breaks "
         "#include_next.",
         "Take that option out. In CMake, set CMAKE_NO_SYSTEM_FROM_IMPORTED to ON, or use a toolkit outside /usr."},
    };
}

} // namespace cudagen::logs
