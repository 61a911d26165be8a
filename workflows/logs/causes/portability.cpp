#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

bool ask_for_standard(Clue& clue, std::string_view standard) {
    clue.tell(fmt::format("The code uses C++{}, and is probably compiled for an older standard.", standard),
              fmt::format("Compile it as C++{}.", standard));
    return clue.raise_standard(standard);
}

bool find_newer_library_part(Clue& clue) {
    const std::string& name = clue.diagnostic.name;
    if (clue.diagnostic.topic == Diagnostic::Topic::unknown_member && !clue.matches("'std'")) return false;
    if (equals_any(name, "nullptr|constexpr") && !clue.matches("$c++1|c++2")) return ask_for_standard(clue, "11");
    if (equals_any(name, "span|bit_cast|concepts") && !clue.matches("$c++2")) return ask_for_standard(clue, "20");
    // CUDA 13 compiles C++17 unless it is told otherwise.
    if (clue.log.build.toolkit >= Version{13} && clue.matches("$nvcc & !$std=|-std ")) return false;
    return equals_any(name, "filesystem|optional|variant|string_view|is_same_v|clamp|invoke_result_t") &&
           !clue.matches("$c++17|c++2") && ask_for_standard(clue, "17");
}

bool find_posix_name(Clue& clue) {
    const std::string& name = clue.diagnostic.name;
    if (!clue.log.build.windows) return false;
    if (name.starts_with("M_"))
        return clue.tell(fmt::format("Microsoft's <cmath> defines {} only on request.", name),
                         "Define _USE_MATH_DEFINES for the whole project.");
    return equals_any(
               name,
               "uint|ushort|ulong|ssize_t|or|and|not|drand48|gettimeofday|unistd.h|sys/time.h|getopt.h|pthread.h") &&
           clue.tell(fmt::format("The code uses {}, which Linux has and Visual Studio's compiler lacks.", name));
}

bool tell_why_option_is_refused(Clue& clue) {
    const std::string option = clue.quoted();
    if (starts_with_any(option, "-mavx|-msse|-mssse|-mf16c|-mfma|-mpopcnt|-m64|-maes"))
        return clue.tell(fmt::format("{} is an option for x86 processors, and this compiler builds for another kind, "
                                     "such as a Jetson's ARM.",
                                     option),
                         "Take it out of the build for this machine.");
    return !option.starts_with("-std=") ||
           clue.tell(fmt::format("The host compiler is too old for {}.", option), "Install a newer one.");
}

} // namespace

Signatures portability_signatures() {
    return {
        {"windows-macro-small",
         {"dispatch_segmented_sort.cuh( & expected an identifier|expected a member name|invalid combination of type"},
         "<windows.h> defines 'small' as a macro, and this header of CUB uses it as a name.",
         "Define WIN32_LEAN_AND_MEAN, or write #undef small before you include CUB."},
        {"language-standard",
         {"=unknown_name|unknown_member"},
         "The code uses a newer C++ standard than it is compiled for.",
         "Raise the standard.",
         "language-standard",
         find_newer_library_part},
        {"language-standard",
         {"'if constexpr' only available|constexpr if statements are a c++17|structured bindings are a c++17|requires "
          "compiler flag '/std:c++17'|requires at least '/std:c++17'"},
         "The code uses C++17, and is compiled for an older standard.",
         "Compile it as C++17.",
         "language-standard",
         [](Clue& clue) { return clue.raise_standard("17"); }},
        {"linux-only-code",
         {"=unknown_name|missing_file"},
         "The code uses something that Linux has and Visual Studio's compiler lacks.",
         "Write the standard form, such as unsigned int for uint, || for or, and <chrono> for timing; or build under "
         "WSL.",
         "",
         find_posix_name},
        {"linux-only-code",
         {"d8021 & '/w"},
         "Visual Studio's compiler was given one of GCC's warning options.",
         "Take the option out, or set it only for other compilers."},
        {"object-too-large",
         {"c1128"},
         "The object file has more sections than Visual Studio's compiler allows by default.",
         "Give the compiler /bigobj.",
         "",
         [](Clue& clue) { return clue.advise(&Remedies::host_option, "/bigobj"); }},
        {"warnings-as-errors",
         {"[-werror=|[-werror,|c2220"},
         "This is a warning, which the build turns into an error. Newer compilers warn about more.",
         "Correct the line, or take -Werror (/WX) out of the build."},
        {"half-operators",
         {"__half|__nv_bfloat16|'half' & no suitable conversion|no suitable constructor|no suitable user-defined & "
          "~-d__cuda_no_half",
          "no operator & +__half|__nv_bfloat16 & ~-d__cuda_no_half"},
         "The build switches off the operators and conversions of __half, as PyTorch's extensions do by default.",
         "Convert with __half2float and __float2half, or give nvcc -U__CUDA_NO_HALF_OPERATORS__ "
         "-U__CUDA_NO_HALF_CONVERSIONS__ -U__CUDA_NO_HALF2_OPERATORS__ (likewise for BFLOAT16)."},
        {"half-operators",
         {"more than one operator & +__half|half", "'operator & __half & has already been defined"},
         "The code or a library defines operators for __half that the toolkit's cuda_fp16.h has too.",
         "Update that code, or give nvcc -D__CUDA_NO_HALF_OPERATORS__."},
        {"half-operators",
         {"more than one conversion function from & __half|__nv_bfloat16", "no operator & +__half|__nv_bfloat16"},
         "Arithmetic on __half or __nv_bfloat16 is not available here. Before CUDA 12.2 it needs sm_53 and sm_80, and "
         "both operands must have the same type.",
         "Build only for such architectures, or convert to float first.",
         "feature-needs-arch"},
        {"host-option-unknown",
         {"unrecognized command-line option|unrecognized command line option|error: unknown argument|error: "
          "unsupported option",
          "bad value & -march=|-mtune="},
         "The host compiler does not know this option. It is meant for a newer version, another compiler or another "
         "processor.",
         "Take the option out, or use the compiler that the project names.",
         "",
         tell_why_option_is_refused},
        {"c-linkage",
         {"with 'c' linkage|with c linkage|linkage specification is incompatible|has 'c' linkage|may not have extern "
          "'c' linkage",
          "c2732|c2733|c2894"},
         "extern \"C\" is used unevenly: a function is declared both with and without it, or it covers overloads, "
         "templates or a C++ header.",
         "Declare each function once, in a header. Put extern \"C\" around those declarations alone, never around an "
         "#include."},
        {"mingw-with-nvcc",
         {"=missing_symbol & @__security_cookie|__security_check_cookie|__gshandlercheck & undefined reference"},
         "MinGW's linker was given objects from nvcc, which on Windows works only with Visual Studio's compiler.",
         "Build everything with cl.exe, or put the CUDA code in a DLL with a C interface."},
        {"clang-finds-no-toolkit",
         {"cannot find libdevice for|cannot find cuda installation"},
         "Clang compiles the CUDA code, and finds no toolkit that it can use.",
         "Give it --cuda-path=FOLDER, of a toolkit that is no newer than it supports."},
    };
}

} // namespace cudagen::logs
