#include "workflows/logs/causes/families.h"

namespace cudagen::logs {
namespace {

bool name_redefined_function(Clue& clue) {
    const std::string written = clue.quoted();
    return clue.tell(fmt::format("The code defines {}, which the toolkit's headers have too. Older toolkits or "
                                 "architectures lacked it.",
                                 written.substr(0, written.find('('))));
}

} // namespace

Signatures language_signatures() {
    return {
        {"typographic-character",
         {"extended character & is not valid in an identifier",
          "stray '/3|stray '/2|c3873|non-ascii characters are not allowed"},
         "The line has a character that is no part of C++, such as a typeset quotation mark, dash or space. Text "
         "copied from a web page or a PDF often has.",
         "Type the line again.",
         "typographic-character"},
        {"typographic-character",
         {"unrecognized token & .cu"},
         "The line has a character that the compiler cannot read: a typeset one, as copied text often has, or one in "
         "another encoding than it expects.",
         "Type the line again. On Windows, save the file as UTF-8 with a signature, or give nvcc -Xcompiler=/utf-8.",
         "typographic-character"},
        {"c-compiled-as-cxx",
         {"a value of type 'void *' cannot be & initialize|assigned", "invalid conversion from 'void*'"},
         "A .cu file is C++, which does not turn the void* of malloc into another pointer by itself, as C does.",
         "Write a cast: float* p = (float*)malloc(bytes)."},
        {"c-compiled-as-cxx",
         {"expected a ')'|expected a ';'|expected ',' or '...' & + restrict |*restrict "},
         "restrict is a keyword of C, and a .cu file is C++.",
         "Write __restrict__ in its place."},
        {"c-compiled-as-cxx",
         {"transfer of control bypasses initialization|jump to case label|crosses initialization of"},
         "A goto or a case jumps past the declaration of a variable, which C++ forbids.",
         "Declare the variable before the jump, or put braces around the lines that use it."},
        {"allocation-argument",
         {"no instance of overloaded function 'cudamalloc"},
         "cudaMalloc and its kin take the address of a pointer, and then a size in bytes.",
         "Write cudaMalloc(&pointer, count * sizeof(*pointer))."},
        {"ambiguous-math-call",
         {"more than one instance of overloaded function & "
          "'min'|'max'|'pow'|'abs'|'sqrt'|'exp'|'log'|'floor'|'ceil'|'round'|'fma'|'fmod'"},
         "The arguments of this call have types for which there is no exact version of the function.",
         "Cast them to one type, as in min((float)n, x)."},
        {"builtin-defined-again",
         {"has already been defined|redefinition of|cannot overload functions distinguished by return & "
          "'atomic|'__h|'__ldg|'__shfl|'__dp4a|'__float2|'__half2|'hexp|'hlog|'htanh|'rsqrt|'make_bfloat162|'__"
          "syncwarp"},
         "The code defines a function that the toolkit's headers have too.",
         "Delete the project's own, or put it inside an #if on CUDA_VERSION and __CUDA_ARCH__.",
         "",
         name_redefined_function},
        {"name-clash",
         {"'lerp' & conflicts with|ambiguous|more than one instance|already", "'byte' & ambiguous"},
         "The code has a name that a newer C++ standard has too: byte since C++17, lerp since C++20.",
         "Rename the project's own, or take 'using namespace std' out, or compile for the older standard."},
        {"windows-macros",
         {"c2589 & '::'", "expected an identifier & +::max(|::min( & ~.exe|.vcxproj|program files"},
         "<windows.h> defines min and max as macros, which break std::min, std::max and numeric_limits.",
         "Define NOMINMAX for the whole project."},
        {"array-size-not-constant",
         {"expression must have a constant value & +[ & !+shared", "c2131"},
         "The size of this array is not known when it is compiled. Device code and Visual Studio's compiler have no "
         "such arrays.",
         "Make the size constexpr, or use std::vector on the host and cudaMalloc for the device."},
        {"shared-memory-declaration",
         {"'__shared__' variable declaration is not allowed inside a host function"},
         "__shared__ memory exists only in device code.",
         "Move the declaration into the kernel."},
        {"shared-memory-declaration",
         {"declaration is incompatible with previous & +shared"},
         "Two kernels, or two instances of a template, declare one 'extern __shared__' array with different types.",
         "Declare it as 'extern __shared__ unsigned char bytes[];', and cast that to the type."},
        {"device-variable-placement",
         {"variable declaration is not allowed inside a & __device__|__constant__|__managed__",
          "memory qualifier on data member is not allowed"},
         "A __device__, __constant__ or __managed__ variable cannot be local to this function, nor a member of a "
         "class.",
         "Declare it at the top level of the file."},
        {"launch-syntax",
         {"expected an expression|syntax error|expected primary-expression & +<< <|< <<|> >>|>> >"},
         "The launch's <<< or >>> has a space in it, as formatters leave it, or the file is not compiled by nvcc.",
         "Write kernel<<<blocks, threads>>>(arguments), in a .cu file.",
         "cuda-in-host-file"},
        {"windows-only-code",
         {"=missing_file & @windows.h|conio.h|tchar.h|direct.h|intrin.h|sdkddkver.h & !@mmintrin|x86intrin & !c1083"},
         "The code includes a header that only Windows has.",
         "Put the #include and what needs it inside #ifdef _WIN32, or build on Windows."},
        {"x86-only-code",
         {"=missing_file & @mmintrin.h|x86intrin.h|cpuid.h & !c1083"},
         "The code includes a header for x86 processors, and this compiler builds for another kind, such as a Jetson's "
         "ARM.",
         "Switch the project's SSE or AVX code off, or put it inside #ifdef __x86_64__."},
        {"asm-constraint",
         {"asm operand type size & does not match & !/include/|/vc/"},
         "An operand of inline PTX has another size than its letter says: \"r\" is 32 bits and \"l\" 64. Pointers are "
         "64 bits, and long is 32 on Windows and 64 on Linux.",
         "Use uint32_t and uint64_t, and the letter that fits."},
        {"precompiled-header",
         {"c1010"},
         "The project uses a precompiled header, and this file does not include it first.",
         "Include it, or set C/C++ > Precompiled Headers to 'Not Using' for the file."},
    };
}

} // namespace cudagen::logs
