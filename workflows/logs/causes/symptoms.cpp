#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

bool is_from_compiler(Clue& clue) {
    return clue.diagnostic.tool == Diagnostic::Tool::compiler && clue.diagnostic.level == Diagnostic::Level::error;
}

bool is_in_installed_header(Clue& clue) {
    return is_from_compiler(clue) &&
           has_any(folded(clue.diagnostic.file), "/usr/include/|/usr/local/|/site-packages/|/toolkit/cuda/|/opt/cuda");
}

bool tell_what_is_known(Clue& clue) {
    if (!is_from_compiler(clue)) return false;
    return clue.diagnostic.topic != Diagnostic::Topic::unknown_name ||
           clue.tell(fmt::format("Nothing that the file includes declares {} at this place.", clue.diagnostic.name),
                     "Check its spelling, and that it is declared or included above this line. If it belongs to a "
                     "library, compare that library's version with the one that the project names.");
}

bool name_missing_header(Clue& clue) {
    return clue.tell(
        fmt::format("The compiler does not find {}, which cudagen does not know as one of the toolkit's files.",
                    clue.diagnostic.name));
}

bool name_missing_symbol(Clue& clue) {
    if (clue.diagnostic.name.empty()) return true;
    if (clue.matches("symbol lookup error|importerror|oserror"))
        return clue.tell(fmt::format("No library that was loaded defines {}.", clue.diagnostic.name),
                         "Build it again against the libraries that are installed, with every source file in the link; "
                         "c++filt decodes the name.");
    return clue.tell(fmt::format("No object or library in the link defines {}.", clue.diagnostic.name));
}

} // namespace

Signatures symptom_signatures() {
    Signatures symptoms{
        {"header-missing",
         {"=missing_file"},
         "The compiler does not find this file.",
         "If it belongs to another package, install that with its development files. If it is the project's, add its "
         "folder with -I; in a fresh clone, run 'git submodule update --init --recursive'.",
         "missing-include-path",
         name_missing_header},
        {"symbol-missing",
         {"=missing_symbol"},
         "No object or library in the link defines this name.",
         "Add the file or library that defines it, after those that use it. If it is there, compare the definition "
         "with the declaration: the parameters, and extern \"C\" between C and .cu files. A template has to be defined "
         "in its header.",
         "cu-not-compiled",
         name_missing_symbol},
        {"library-missing",
         {"=missing_library"},
         "The linker cannot open this file.",
         "If the build makes it, look for an earlier error. Otherwise install the library with its development files, "
         "and add its folder to the link."},
        {"shared-library-missing",
         {"cannot open shared object file"},
         "The loader does not find this library.",
         "Install it, or add its folder to LD_LIBRARY_PATH."},
        {"header-refuses",
         {"#error"},
         "A header stops the build on purpose, since something that it needs is missing or of the wrong version.",
         "Its text says what; the #if above that line in the header shows the exact test."},
        {"generated-code-refused",
         {"cudafe1.stub.c|cudafe1.cpp"},
         "The host compiler refuses code that nvcc generated. Either nvcc and the headers are from two toolkits, or a "
         "kernel's template arguments have a name that is private, ambiguous or hidden.",
         "Run 'cudagen doctor' to rule out the first. Otherwise give those types plain names at namespace level, or "
         "try another toolkit.",
         "",
         is_from_compiler},
        {"compile-error",
         {".cu(|.cuh(|.cu:|.cuh:"},
         "The compiler refuses this line of a CUDA source, and cudagen knows no more than its message says.",
         "Start at the line that it names. If the same code builds elsewhere, compare the versions of the toolkit and "
         "the libraries.",
         "",
         tell_what_is_known},
        {"nvcc-error",
         {"nvcc fatal|nvcc error|ptxas fatal|ptxas error|nvlink fatal|nvlink error"},
         "nvcc, or a tool that it runs, has stopped with an error that cudagen does not know.",
         "'cudagen doctor PROJECT' checks the project against this machine."},
        {"nvcc-failed",
         {"msb3721", "msb3073|msb8066|prj0019 & nvcc"},
         "This says only that nvcc failed. Its own message, which has the cause, comes earlier in the build's output.",
         "Take the whole log from the Output window, not from the Error List, or build with 'msbuild -v:normal'. Then "
         "give it to 'cudagen explain --log'."},
        {"cmake-compiler-check",
         {"compiling the cuda compiler identification source file|failed to detect a default cuda architecture",
          "do not all work with this compiler & ~cuda compiler identification is unknown",
          "the cuda compiler & is not able to compile a simple test"},
         "CMake could not build its first test program with nvcc.",
         "Check that nvcc is on PATH, or pass -DCMAKE_CUDA_COMPILER. 'cudagen smoke --build-only' shows nvcc's own "
         "message."},
        {"nvcc-failed",
         {"nvcc' failed with exit|nvcc.exe' failed with exit", "error generating & .cu.o",
          "msb6006|msb8066 & ~.cu|cuda", "command '['ninja', '-v'",
          "subprocess-exited-with-error & ~failed building wheel & ~see above for output"},
         "This says only that a step of the build failed. The step's own message, which has the cause, is not in this "
         "log.",
         "Build again with one job and all output (make VERBOSE=1, pip install -v, msbuild -v:normal), and give that "
         "to 'cudagen explain --log'."},
        {"compiler-crashed",
         {"*** [ & .o] & error 139"},
         "The command for this file ended with a segmentation fault (139), so the compiler has crashed.",
         "Try a newer toolkit or another version of the host compiler."},
        {"compiler-out-of-memory",
         {"*** [ & .o] & error 137"},
         "The command for this file was killed (137), as happens when memory runs out.",
         "Build fewer files at once, or give the machine more memory."},
        {"program-not-found",
         {"*** [ & error 127|错误 127|fehler 127|erreur 127"},
         "make could not start the command (127): its program is not installed, or not on PATH.",
         "The line above names the program. For nvcc, 'cudagen doctor' prints the line that puts it on PATH."},
        {"cl-not-found",
         {"error checking compiler version for cl & winerror 2 & !~successfully"},
         "PyTorch does not find Microsoft's cl.exe on PATH.",
         "Install Visual Studio's 'Desktop development with C++', and build in the 'x64 Native Tools Command Prompt'."},
        {"name-undeclared",
         {"=unknown_name"},
         "Nothing that the file includes declares this name.",
         "Check its spelling, and the #include lines.",
         "",
         tell_what_is_known},
        {"library-interface-changed",
         {"does not override|did not override any"},
         "A member function is marked override, and its base class has none with those parameters.",
         "Compare the two. If the base class is a library's, the code was written for another version of that library.",
         "",
         is_from_compiler},
        {"error-in-installed-header",
         {"error"},
         "The error is in a header of an installed library. Such a header fails when its version does not fit the "
         "toolkit, the compiler or the C++ standard, when it is damaged, or through the code that includes or calls "
         "it.",
         "Find the first line of your own among the notes around the error. If it builds elsewhere, compare the "
         "versions.",
         "",
         is_in_installed_header},
    };
    for (LogSignature& signature : symptoms)
        signature.kind = LogSignature::Kind::symptom;
    return symptoms;
}

} // namespace cudagen::logs
