#include "toolkit/api.h"
#include "toolkit/api_index.h"
#include "workflows/logs/causes/families.h"

#include <algorithm>

namespace cudagen::logs {
namespace {

std::string missing_header(const Clue& clue) { return replace_all(clue.diagnostic.name, "\\", "/"); }

/// The folder of a copy of Thrust or CUB outside the toolkit, if the error is in one.
bool find_own_copy(Clue& clue) {
    const std::string file = replace_all(clue.diagnostic.file, "\\", "/");
    const std::size_t library = std::min(file.rfind("/cub/"), file.rfind("/thrust/"));
    if (library == std::string::npos || has_any(to_lower(file), "/cuda/|/cuda-|/targets/|/usr/include/")) return false;
    return clue.tell(fmt::format("The build uses its own copy of {} in {}, which does not fit the headers of {}.",
                                 file.substr(library).starts_with("/cub/") ? "CUB" : "Thrust", file.substr(0, library),
                                 clue.toolkit_name()),
                     fmt::format("Take {} out of the include folders, so that the toolkit's is used. If you need the "
                                 "copy, take Thrust, CUB and libcu++ from one release of CCCL.",
                                 file.substr(0, library)));
}

bool is_compiled_by_nvcc(const Clue& clue) {
    return clue.matches("$nvcc") || (!clue.diagnostic.command && clue.matches(".cu:|.cu("));
}

/// Then the causes that go by the index say more.
bool depends_on_release(const Clue& clue, std::string_view header) {
    const ApiFacts* facts = find_api(header);
    const std::optional<Version>& toolkit = clue.log.build.toolkit;
    return facts != nullptr && (facts->is_gone_from(toolkit.value_or(newest_toolkit().version)) ||
                                (toolkit && facts->is_too_new_for(*toolkit)));
}

bool find_cccl_folder(Clue& clue) {
    if (template_library_of(missing_header(clue)).empty() || is_compiled_by_nvcc(clue)) return false;
    if (clue.log.build.toolkit.value_or(Version{13}) < Version{13} || clue.matches("$/cccl")) return false;
    if (depends_on_release(clue, missing_header(clue))) return false;
    clue.tell(fmt::format("The C++ compiler does not find {}. Since CUDA 13.0, Thrust, CUB and libcu++ are in the "
                          "toolkit's include/cccl, which only nvcc searches by itself.",
                          clue.diagnostic.name));
    return clue.advise(&Remedies::include_folder, clue.in_toolkit("include/cccl"));
}

bool find_toolkit_header(Clue& clue) {
    const std::string header = missing_header(clue);
    if (!is_toolkit_header(header) && !starts_with_any(header, "crt/|nv/target|nvtx3/") && find_api(header) == nullptr)
        return false;
    if (depends_on_release(clue, header)) return false;
    if (const std::string folder = clue.toolkit_folder_given_with("-I"); !folder.empty() && !is_compiled_by_nvcc(clue))
        return clue.tell(
            fmt::format("The command looks for {} in {}, and it is not there.", header, folder),
            "Correct that path, or install the whole toolkit there; 'cudagen doctor' lists those that are here.");
    if (is_compiled_by_nvcc(clue) || starts_with_any(header, "crt/|nv/"))
        return clue.tell(fmt::format("The toolkit's include folder lacks {}. Either the toolkit is installed only in "
                                     "part, as conda and pip often do, or it is older than this header.",
                                     header),
                         "Install the whole toolkit (in conda, cuda-toolkit), and check with 'nvcc --version' that "
                         "the build uses it.");
    clue.tell(fmt::format("The C++ compiler does not find {}. Only nvcc knows the toolkit's include folder by itself.",
                          header));
    if (clue.remedies().library_brings_folders) return clue.advise(&Remedies::library, "cudart");
    return clue.advise(&Remedies::include_folder, clue.in_toolkit("include"));
}

bool is_cuda_source_missing(Clue& clue) { return iends_with(clue.diagnostic.name, ".cu"); }

} // namespace

Signatures header_signatures() {
    return {
        {"sdk-helpers",
         {"=missing_file & @cutil.h|cutil_inline|cutil_math|cutil_gl|shrutils.h", "=missing_library & @cutil|shrutil"},
         "cutil and shrUtils came with the samples of CUDA 4.2 and earlier, and were never part of a toolkit.",
         "Take the library out, and replace its macros with a check of each call's result.",
         "library-unavailable removed-api"},
        {"sample-headers",
         {"=missing_file & "
          "@helper_cuda|helper_functions.h|helper_math.h|helper_timer.h|helper_string.h|helper_gl.h|helper_image.h"},
         "This header belongs to NVIDIA's cuda-samples, which toolkits since 11.6 no longer include.",
         "Clone github.com/NVIDIA/cuda-samples, and add its Common folder to the include folders.",
         "missing-include-path",
         [](Clue& clue) { return clue.advise(&Remedies::include_folder, "cuda-samples/Common"); }},
        {"own-copy-of-cccl",
         {"=missing_file & @cuda/|cub/|thrust/|nv/", "=unknown_name|unknown_member & @_cccl|_libcudacxx|thrust_|cub_"},
         "The build uses its own copy of Thrust or CUB, which does not fit the toolkit's headers.",
         "Take that copy out of the include folders.",
         "",
         find_own_copy},
        {"nvtx-macro-clash",
         {"nvtx3/nvtoolsext|/nvtx3.h & error & macro|expected & ~cccl|thrust|cub/"},
         "The project defines names of NVTX as macros of its own, and Thrust and CUB now include NVTX's header too.",
         "Define CCCL_DISABLE_NVTX, so that they leave it out.",
         "",
         [](Clue& clue) { return clue.add_nvcc_option("-DCCCL_DISABLE_NVTX"); }},
        {"own-copy-of-cccl",
         {"version of cub in your include path is not compatible"},
         "The build uses its own copy of CUB, which does not fit the toolkit's Thrust.",
         "Take that copy out of the include folders; toolkits since 11.0 have CUB."},
        {"own-copy-of-cccl",
         {"third_party/|thirdparty/|3rdparty/|_deps/|external/|_cccl/ & /cub/cub/|/thrust/thrust/ & error"},
         "The error is in the project's own copy of Thrust or CUB, which probably meets another version of them.",
         "Use one version: put all of the copy's folders (thrust, cub and libcudacxx) first with -I, or none of them.",
         "",
         nullptr,
         LogSignature::Kind::symptom},
        {"toolkit-header-missing",
         {"=missing_file"},
         "The compiler does not find one of the toolkit's headers.",
         "Add include/cccl to the include folders, beside include.",
         "missing-include-path",
         find_cccl_folder},
        {"toolkit-header-missing",
         {"=missing_file"},
         "The compiler does not find one of the toolkit's headers.",
         "Add that folder. If the header is not in it, install the part of the toolkit that has it.",
         "missing-include-path",
         find_toolkit_header},
        {"source-missing",
         {"=missing_file"},
         "A .cu file that the build names does not exist.",
         "Correct its path, or take it out of the project.",
         "missing-source-file",
         is_cuda_source_missing},
        {"source-missing",
         {"nvcc fatal & could not open input file", "cannot find source file|no rule to make target & .cu'|.cu |.cuh'"},
         "A file that the build names does not exist.",
         "Correct its path, or take it out of the project. In a fresh clone, try 'git submodule update --init "
         "--recursive'.",
         "missing-source-file"},
    };
}

} // namespace cudagen::logs
