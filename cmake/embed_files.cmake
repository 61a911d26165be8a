# Writes OUTPUT, a C++ file that holds every file under templates/ and kernels/ of ROOT.
file(GLOB_RECURSE paths RELATIVE "${ROOT}" "${ROOT}/kernels/*" "${ROOT}/templates/*")
list(SORT paths)
set(arrays "")
set(rows "")
set(index 0)
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" bytes HEX)
  # An array, since MSVC limits the length of a string literal.
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND arrays "constexpr char file_${index}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${path}\", {file_${index}, sizeof file_${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"generator/embedded_files.h\"
#include <array>
namespace cudagen {
namespace {
${arrays}
constexpr std::array<EmbeddedFile, ${index}> table{{
${rows}}};
}
std::span<const EmbeddedFile> embedded_files() { return table; }
}
")
