#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

/// "86" for 'compute_86' and 'sm_86'.
std::string refused_architecture(const Clue& clue) {
    const std::string written = clue.quoted();
    return written.substr(written.find('_') + 1);
}

bool tell_dropped_or_new(Clue& clue) {
    const auto architecture = Architecture::parse(refused_architecture(clue));
    if (!architecture) return false;
    const auto range = toolkits_supporting(*architecture);
    const std::string name = "sm_" + architecture->str();
    if (!range)
        return clue.tell(fmt::format("No toolkit that cudagen knows builds for {}.", name),
                         "Check the number: 'nvcc --list-gpu-arch' shows what this toolkit builds.");
    const Version used = clue.log.build.toolkit.value_or(newest_toolkit().version);
    if (range->first <= used && used <= range->last && clue.toolkit() != nullptr)
        return clue.tell(fmt::format("{} builds for {}, so the tool that refused it belongs to another toolkit.",
                                     clue.toolkit_name(), name),
                         "Put one toolkit first on PATH; 'cudagen doctor' lists those that are here.");
    if (used <= range->last)
        return clue.tell(
            fmt::format("{} needs CUDA {} or later, and {} is older.", name, range->first.str(), clue.toolkit_name()),
            fmt::format("Install CUDA {} or later, and check with 'nvcc --version' that the build uses "
                        "it. If you have no such GPU, take {} out of the build.",
                        range->first.str(), name));
    clue.tell(fmt::format("The build asks for {}, which CUDA {} was the last to support.", name, range->last.str()),
              fmt::format("Take it out, and build for your own GPU, such as 86 for an RTX 3060. If that is your GPU, "
                          "use CUDA {}.",
                          range->last.str()));
    return clue.advise(&Remedies::architectures, "86");
}

bool tell_failed_query(Clue& clue) {
    const std::string value = refused_architecture(clue);
    if (equals_any(value, "native|all|all-major"))
        return clue.tell(fmt::format("This toolkit is too old for '{}', which came with CUDA 11.5 and 11.6.", value),
                         "Use a newer toolkit, or name your GPU's number, such as 86.");
    if (!value.empty() && is_digit(value.front())) return true;
    clue.tell(fmt::format("nvcc got {} where a GPU's number belongs. That happens when a variable is not set, or when "
                          "the build asks nvidia-smi for the number and nvidia-smi fails.",
                          value.empty() ? "nothing" : "'" + value + "'"),
              "Run nvidia-smi to see whether it works, or name the architecture yourself.");
    return clue.advise(&Remedies::architectures, "86");
}

bool name_needed_architecture(Clue& clue) {
    const std::string text = folded(clue.diagnostic.message);
    const std::string_view needed = leading_word(text_after(text, contains(text, "sm_") ? "sm_" : "compute_"));
    if (!Architecture::parse(needed)) return true;
    clue.tell(fmt::format("The code needs sm_{} or later, and the build includes an older architecture.", needed));
    return clue.advise(&Remedies::architectures, needed);
}

bool tell_atomic_types(Clue& clue) {
    if (!clue.matches("+double *|__half|half *|half2|float2|float4|bfloat16") && clue.matches("+argument types"))
        return clue.tell("There is no atomic function for these argument types.",
                         "Pass a pointer to int, unsigned int, unsigned long long or, for atomicAdd, float or double.");
    return clue.tell("The lowest architecture in the build has no atomicAdd for this type: double needs sm_60, __half "
                     "sm_70, __nv_bfloat16 sm_80, and float2 and float4 sm_90.");
}

/// The Error List shows only the failed command, which may still tell the cause.
bool find_refused_in_command(Clue& clue) {
    for (const std::string& argument : clue.arguments()) {
        if (!argument.starts_with("-gencode=")) continue;
        const auto architecture = Architecture::parse(leading_word(text_after(argument, "=arch=compute_")));
        if (!architecture) return clue.tell(fmt::format("The command has {}, which names no architecture.", argument));
        if (clue.toolkit() != nullptr && !clue.toolkit()->supports(*architecture))
            return clue.tell(fmt::format("The command asks for compute_{}, which {} cannot build.", architecture->str(),
                                         clue.toolkit_name()));
    }
    return false;
}

constexpr std::string_view refusal_of_architecture =
    "unsupported gpu architecture|is not defined for option 'gpu-architecture'|is not defined for option 'gpu-name'|"
    "is not defined for option 'gpu-code'";

} // namespace

Signatures architecture_signatures() {
    return {
        {"arch-unsupported",
         {refusal_of_architecture},
         "This toolkit does not build for that GPU architecture: it has dropped it, or does not have it yet.",
         "Take the architecture out, or change the toolkit; 'nvcc --list-gpu-arch' shows what it builds.",
         "arch-unsupported arch-malformed",
         tell_dropped_or_new},
        {"arch-unsupported",
         {"msb3721 & -gencode="},
         "The failed command has an architecture that nvcc refuses.",
         "Set CUDA C/C++ > Device > Code Generation to your GPU's pair, such as compute_86,sm_86; 'nvcc "
         "--list-gpu-arch' shows what the toolkit builds.",
         "arch-unsupported arch-malformed",
         find_refused_in_command,
         LogSignature::Kind::symptom},
        {"arch-malformed",
         {refusal_of_architecture},
         "nvcc cannot read this architecture.",
         "Write one number without a dot for each architecture, as in sm_86.",
         "arch-malformed",
         tell_failed_query},
        {"arch-malformed",
         {"nvcc fatal & incompatible code generation|missing code|missing arch|is not in 'keyword=value' format|must "
          "be a virtual|is not a virtual"},
         "nvcc cannot read an architecture option, or its two halves do not fit together.",
         "Write pairs like -gencode arch=compute_86,code=sm_86, with code no older than arch.",
         "arch-malformed"},
        {"32-bit",
         {"nvcc fatal & 32 bit|32-bit|'-m32'|value '32' is not defined for option 'machine'"},
         "This toolkit cannot build 32-bit programs.",
         "Build for 64 bits: choose the x64 platform, or take -m32 out.",
         "unsupported-32bit machine-bitness"},
        {"ptx-from-newer-toolkit",
         {"unsupported .version & current version is", "nvlink & newer than toolkit"},
         "Parts of two toolkits meet: this tool is older than the one that made its input.",
         "Put one toolkit first on PATH, and build everything again; 'cudagen doctor' lists the toolkits here.",
         "mixed-toolkits"},
        {"feature-needs-arch",
         {"no instance of overloaded function 'atomic"},
         "The code uses a feature that the lowest architecture in the build lacks.",
         "Raise the lowest architecture, or guard the code with __CUDA_ARCH__.",
         "feature-needs-arch",
         tell_atomic_types},
        {"feature-needs-arch",
         {"requires .target sm_|is only allowed on the compute_|calling a host function('printf')|only supported for "
          "sm_"},
         "The code uses a feature that the lowest architecture in the build lacks.",
         "Raise the lowest architecture, or guard the code with __CUDA_ARCH__.",
         "feature-needs-arch",
         name_needed_architecture},
        {"feature-needs-arch",
         {"static assertion failed & __cuda_arch__"},
         "The code refuses one of the architectures in the build, such as nvcc's default.",
         "Build only for the architectures that the message asks for.",
         "feature-needs-arch"},
        {"feature-needs-arch",
         {"not supported on .target & !without '.sync'"},
         "The code uses an instruction that this architecture lacks. Some exist only for one GPU, under a name that "
         "ends in 'a', such as sm_90a.",
         "Build this file only for the architectures that have it, or guard the code with __CUDA_ARCH__.",
         "feature-needs-arch"},
        {"atomic-add-defined-twice",
         {"atomicadd(double *, double)' has already been defined"},
         "The code defines its own atomicAdd for double, which CUDA has had since sm_60.",
         "Delete it, or put it inside #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600."},
        {"one-architecture-only",
         {"more than 1 code generation option is specified",
          "is not allowed when compiling for multiple gpu|is not allowed when compiling for a gpu code"},
         "A file is compiled to PTX or a cubin, which holds one architecture, and the build names several.",
         "Give that file or target a single architecture; in CMake, through its CUDA_ARCHITECTURES property."},
    };
}

} // namespace cudagen::logs
