#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/api_index.h"
#include "workflows/logs/causes/families.h"
#include "workflows/logs/declaring_headers.h"

#include <array>
#include <string_view>

namespace cudagen::logs {
namespace {

/// "std" or "thrust"; empty for a global name, and nothing for a member of anything else.
std::optional<std::string_view> namespace_of_name(const Clue& clue) {
    if (clue.matches("'thrust'|'thrust::thrust_|'thrust::_v_")) return "thrust";
    if (clue.matches("'std'") || clue.diagnostic.name.starts_with("std::")) return "std";
    if (clue.diagnostic.topic == Diagnostic::Topic::unknown_member) return std::nullopt;
    return "";
}

bool find_declaring_header(Clue& clue) {
    const auto space = namespace_of_name(clue);
    const std::string name = replace_all(clue.diagnostic.name, "std::", "");
    std::string header(space ? header_declaring(*space, name) : "");
    if (!space || header.empty()) return false;
    // A .h file may be read as C too.
    if (space->empty() && !contains(header, ".") && equals_any(paths::extension(clue.diagnostic.file), ".c|.h"))
        header = header.substr(1) + ".h";
    return clue.tell(fmt::format("The file uses {}{}{} without including <{}>. Another toolkit or compiler may have "
                                 "brought that header in by chance.",
                                 *space, space->empty() ? "" : "::", name, header)) &&
           clue.include(header);
}

/// For a name that looks like the toolkit's, where the tables have nothing to say.
bool tell_unknown_to_toolkit(Clue& clue) {
    return clue.tell(
        fmt::format("The headers that the file includes do not declare {}. Either the code was written for "
                    "another CUDA version, or an #include is missing.",
                    clue.diagnostic.name));
}

struct LibraryHeader {
    std::string_view header;
    std::string_view library;
};

constexpr auto library_headers = std::to_array<LibraryHeader>({
    {"cuda.h", "cuda"},
    {"cublas_v2.h", "cublas"},
    {"cublasLt.h", "cublasLt"},
    {"cufft.h", "cufft"},
    {"cusparse.h", "cusparse"},
    {"nvrtc.h", "nvrtc"},
});

/// The index has the name, and the toolkit is late enough to have it.
bool find_toolkit_name(Clue& clue) {
    const ApiFacts* facts = find_api(clue.diagnostic.name);
    if (facts == nullptr || !clue.log.build.toolkit || *clue.log.build.toolkit < oldest_read_release()) return false;
    const LibraryHeader* found = first_with(library_headers, facts->library, &LibraryHeader::library);
    return found != nullptr &&
           clue.tell(fmt::format("{} has {}, but the file does not include the header that declares it.",
                                 clue.toolkit_name(), clue.diagnostic.name)) &&
           clue.include(found->header);
}

} // namespace

Signatures declaration_signatures() {
    return {
        {"include-missing",
         {"=unknown_name"},
         "The file uses a name of the toolkit without including the header that declares it.",
         "Add the #include.",
         "",
         find_toolkit_name},
        {"include-missing",
         {"=unknown_name|unknown_member"},
         "The file uses a name without including the header that declares it.",
         "Add the #include.",
         "",
         find_declaring_header},
        {"name-not-in-toolkit",
         {"=unknown_member & 'thrust|'cub'|'cub::|'cuda'|'cuda::|'nvcuda|'cooperative_groups|cudadeviceprop",
          "=unknown_name & 'cuda|'cublas|'cusparse|'cusolver|'cufft|'cu_|'nvrtc|'npp|'__ & "
          "!@cuda_check|cudacheck|cuda_safe|cudasafe|cuda_call|cuda_err"},
         "The headers that the file includes do not declare this name.",
         "Search the toolkit's include folder for the name. If it is there, include that header; if not, use the CUDA "
         "version that the project names.",
         "removed-api",
         tell_unknown_to_toolkit,
         LogSignature::Kind::symptom},
    };
}

} // namespace cudagen::logs
