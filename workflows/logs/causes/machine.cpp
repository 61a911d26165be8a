#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

constexpr std::string_view colon_in_path = "':/|: :/|cuda:/";

bool tell_why_nvcc_is_missed(Clue& clue) {
    if (clue.matches(colon_in_path))
        return clue.tell(
            "The path to nvcc has a colon in it: CUDA_HOME was extended like PATH, and must be one folder.",
            "Write export CUDA_HOME=/usr/local/cuda, or wherever the toolkit is.");
    if (clue.matches(" /bin/nvcc"))
        return clue.tell("The build looks for /bin/nvcc, so its variable for the toolkit's folder is empty.",
                         "Set that variable, often CUDA_HOME or CUDA_PATH, to a folder such as /usr/local/cuda.");
    return !clue.matches("~sudo make|sudo python|sudo pip") ||
           clue.tell("nvcc is not on PATH. sudo starts the build with a PATH of its own.", "Build without sudo.");
}

} // namespace

Signatures machine_signatures() {
    return {
        {"compiler-out-of-memory",
         {"killed & !signal & ~error generating|error 137 & ~.cu.o",
          "killed signal terminated program|internal compiler error: killed|died due to signal 9",
          "terminated with signal 9|virtual memory exhausted|cc1plus: out of memory",
          "catastrophic error: out of memory|llvm error: out of memory", "c1060|c1002|c1076 & error|fehler|错误",
          "died with status 0xc000012d|died with status 0xc0000017|the paging file is too small",
          "cc1plus|cicc|cudafe|nvcc & cannot allocate memory", "ptxas & memory allocation failure",
          "killed & !signal & ~error 137|code=137|exit code 137|exit status 137 & ~nvcc|.cu"},
         "The compiler ran out of memory, or the system killed it, as it does when memory runs out. Each parallel job "
         "of a CUDA build can take several gigabytes.",
         "Build fewer files at once and for fewer architectures, or give the machine or container more memory.",
         "",
         [](Clue& clue) { return clue.advise(&Remedies::fewer_jobs); }},
        {"disk-full",
         {"no space left on device|not enough space on the disk|disk quota exceeded"},
         "A disk is full. nvcc writes large files to the temporary folder as well as to the build folder.",
         "Free some space, or set TMPDIR (on Windows, TEMP) to a folder on another disk."},
        {"temporary-folder",
         {"could not open output file|cannot open output file & tmpxft"},
         "nvcc cannot write to the temporary folder: it is missing or read-only, or has letters in its path that nvcc "
         "cannot handle.",
         "Set TMPDIR (on Windows, TEMP and TMP) to a folder that exists and has a plain name."},
        {"nvcc-not-found",
         {"nvcc: command not found|nvcc: not found|command not found: nvcc|nvcc: no such file|'nvcc' is not "
          "recognized|'nvcc.exe' is not recognized|command 'nvcc' not found|nvcc: 未找到命令",
          "execvp: nvcc|make: nvcc:|]: nvcc:|bash: nvcc:|sh: 1: nvcc:|sh: nvcc:",
          "no such file or directory|unable to execute & nvcc'|nvcc.exe' & !nvcc fatal",
          "command ' & nvcc' failed: no such file"},
         "nvcc is not installed, or is not where the build looks for it.",
         "'cudagen doctor' lists the toolkits here and the line that puts one on PATH. If the build names a folder, "
         "set CUDA_HOME or the project's own variable to the real one.",
         "hardcoded-toolkit-path",
         tell_why_nvcc_is_missed},
        {"toolkit-incomplete",
         {"cicc: not found|cicc: command not found|ptxas: not found|cudafe++: not found|fatbinary: not found|'cicc' is "
          "not recognized|path to libdevice library not specified"},
         "nvcc does not find the rest of its toolkit. It looks beside its own file, so a link to nvcc or a copy of it "
         "does not work.",
         "Put the toolkit's real bin folder first on PATH, or install the whole toolkit again."},
        {"compiler-crashed",
         {"died due to signal 11|died due to signal 6|'cicc' died with status|'ptxas' died with status|internal "
          "compiler error|: internal error",
          "'cudafe++' died with status 0xc0000409",
          "segmentation fault & ~building nvcc|building cuda object|nvcc & ~error generating|error 139|code=139"},
         "The compiler itself crashed. That is a fault in the compiler, often in one pairing of toolkit and host "
         "compiler.",
         "Try a newer toolkit or another version of the host compiler. Until then, a lower optimisation level or "
         "simpler code at that place may avoid it."},
        {"toolkits-mixed",
         {"cuda compiler and cuda toolkit headers are incompatible|found two conflicting cuda installs",
          "findcuda says cuda version is", "cudafe1.stub.c & =unknown_name & @__args_arr|__cuda|__nv_",
          "__cudalaunch & passed 2 arguments|requires 2 arguments"},
         "The build takes nvcc from one toolkit and headers from another.",
         "Make PATH, CUDA_HOME and CPATH name one toolkit, and start from an empty build folder; 'cudagen doctor' "
         "lists those that are here.",
         "mixed-toolkits toolkit-path-mismatch"},
        {"output-not-writable",
         {"could not open output file|cannot open output file|opening dependency file|can't create|unable to open "
          "output file",
          "permission denied & mkdir|cannot create|cannot open|.o:|cmake error", "lnk1168"},
         "The build cannot write this file. Its folder is missing or belongs to another user, as after a build with "
         "sudo, or the program is still running.",
         "Create the folder, take it back with 'sudo chown -R $USER .', or close the program."},
        {"nvcc-not-found",
         {"/nvcc' failed with exit & ':/|cuda:/"},
         "The path to nvcc is not a path.",
         "Correct CUDA_HOME.",
         "",
         tell_why_nvcc_is_missed,
         LogSignature::Kind::symptom},
    };
}

} // namespace cudagen::logs
