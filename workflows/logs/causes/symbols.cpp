#include "support/collections.h"
#include "toolkit/api.h"
#include "toolkit/api_index.h"
#include "workflows/logs/causes/families.h"

#include <algorithm>
#include <array>

namespace cudagen::logs {
namespace {

std::string library_of_symbol(std::string_view symbol) {
    if (is_runtime_function(symbol) || starts_with_any(symbol, "__cuda|cudaLaunch|cudaConfigureCall|cudaSetupArgument"))
        return "cudart";
    if (const ApiFacts* facts = find_api(symbol); facts != nullptr && facts->kind == ApiFacts::Kind::function)
        return std::string(facts->library);
    if (const LibraryApi* api = library_of_function(symbol)) return std::string(api->library);
    for (const std::string_view library : {"cupti", "cudnn", "nccl", "nvml"})
        if (symbol.starts_with(library) && symbol.size() > library.size() && symbol[library.size()] != '_')
            return std::string(library);
    return "";
}

/// GNU ld takes from a library only what the files before it need.
bool find_library_before_objects(Clue& clue) {
    const std::string option = "-l" + library_of_symbol(clue.diagnostic.name);
    const auto arguments = clue.arguments();
    if (option == "-l" || arguments.empty() || contains(arguments.front(), "nvcc")) return false;
    const auto is_library = [&](const std::string& argument) {
        return argument == option || argument == option + "_static";
    };
    const auto decisive = std::find_if(arguments.rbegin(), arguments.rend(), [&](const std::string& argument) {
        return is_library(argument) || (!argument.starts_with('-') && has_any(last_element(argument), ".o|.a|.c"));
    });
    if (decisive == arguments.rend() || is_library(*decisive)) return false;
    return std::ranges::any_of(arguments, is_library) &&
           clue.tell(fmt::format("{} stands before {} in the link command. The linker takes from a library only what "
                                 "the files before it need.",
                                 option, *decisive),
                     fmt::format("Move {} after the objects, to the end of the command.", option));
}

bool find_missing_runtime(Clue& clue) {
    return library_of_symbol(clue.diagnostic.name) == "cudart" && !clue.matches("$-lcudart|nvcc ") &&
           clue.link(clue.log.build.windows ? "cudart_static" : "cudart");
}

bool find_missing_library(Clue& clue) {
    const std::string library = library_of_symbol(clue.diagnostic.name);
    if (library.empty() || clue.matches("symbol lookup error|importerror|oserror")) return false;
    const auto arguments = clue.arguments();
    if (library == "cudart" || has_item(arguments, "-l" + library))
        return clue.tell(fmt::format("The {} library that is linked lacks {}. It is probably from another version "
                                     "than the headers.",
                                     library, clue.diagnostic.name),
                         "Take the headers and the library from one toolkit, and build everything again.");
    const bool is_wanted_by_library = clue.matches(".so: undefined|.so.") && arguments.empty();
    clue.tell(fmt::format("{} is in the library {}, which is not linked{}.", clue.diagnostic.name, library,
                          is_wanted_by_library ? ", or is linked in an older version" : ""));
    if (equals_any(library, "cudnn|nccl|npp|nvml")) return true;
    return clue.link(library);
}

bool is_template_instance(Clue& clue) { return contains(clue.diagnostic.name, "<") || clue.matches("hidden symbol"); }

bool is_in_cuda_build(Clue& clue) { return clue.matches("~nvcc|.cu.o|tmpxft|nvlink|.cu:"); }

struct SystemLibrary {
    std::string_view symbols;
    std::string_view remedy;
};

constexpr auto system_libraries = std::to_array<SystemLibrary>({
    {"_Zd|_Znw|_Zna|__gxx_personality|__cxa_guard|operator new|operator delete|std::ios_base::Init|std::cout|vtable "
     "for __cxxabiv1",
     "Link with g++ or nvcc rather than gcc, or add -lstdc++."},
    {"omp_|GOMP_", "Add -fopenmp to the link; for nvcc, -Xcompiler=-fopenmp."},
    {"dlopen|dlsym|dlclose|dlvsym|dlerror|shm_open|shm_unlink|pthread_|sem_|clock_gettime",
     "Add -ldl -lrt -lpthread at the end of the link command; the static CUDA runtime needs them too."},
    {"__asan_|__ubsan_|__tsan_",
     "Give the link the -fsanitize option that the objects were compiled with, or take it out of both."},
    {"__gcov_", "Give the link --coverage, as the objects were compiled with it."},
    {"__kmpc_", "Add the OpenMP library of Clang or Intel to the link: -lomp or -liomp5."},
    {"std::filesystem::|std::experimental::filesystem",
     "With GCC 8 or older, add -lstdc++fs at the end of the link command."},
    {"MPI_|ompi_|MPI::", "Link with mpicxx, or add the options that 'mpicxx -show' prints."},
});

bool find_system_library(Clue& clue) {
    for (const SystemLibrary& library : system_libraries)
        if (starts_with_any(clue.diagnostic.name, library.symbols))
            return clue.tell(fmt::format("{} is in a library of the system that is not linked.", clue.diagnostic.name),
                             std::string(library.remedy));
    return false;
}

} // namespace

Signatures symbol_signatures() {
    return {
        {"dependency-of-library-missing",
         {"=missing_symbol & .so: undefined reference & @cu|nv & ~@libcu|@libnv"},
         "A ready-made library was built against versions of CUDA's libraries that the linker does not find. The names "
         "after @ in the log show which.",
         "Install those versions and add their folder to LD_LIBRARY_PATH, or get a build of that library for your CUDA "
         "version."},
        {"runtime-version-mismatch",
         {"=missing_symbol & "
          "@__cudapopcall|__cudapushcall|__cudaregisterfatbinaryend|cudasetupargument|cudaconfigurecall|__"
          "cudagetkernel|__cudalaunchkernel & symbol lookup error|importerror|oserror",
          "=missing_symbol & "
          "@__cudapopcall|__cudapushcall|__cudaregisterfatbinaryend|__cudagetkernel|__cudalaunchkernel & $cudart & "
          "!~__cudaunregisterfatbinary",
          "=missing_symbol & @cuda & libcudart.so. & !to symbol"},
         "The code was compiled by one CUDA version, and meets the runtime library of another.",
         "Build and run with one toolkit; for a Python extension, the version that its framework was built for. Then "
         "start from an empty build folder.",
         "mixed-toolkits"},
        {"device-runtime-missing",
         {"=missing_symbol & @cuda_device_runtime",
          "=missing_symbol & @cudagetparameterbuffer|cudalaunchdevice|__cudacdp"},
         "The device runtime, cudadevrt, is missing from the final link, or is from another toolkit than the one in "
         "the device link.",
         "Link the cudadevrt of the toolkit that compiled the code: -lcudadevrt, after the objects.",
         "missing-device-link"},
        {"device-symbol-missing",
         {"nvlink & =missing_symbol & @_z3powfi|_z3powdi|_z3powii"},
         "Device code calls pow with an integer, and this toolkit has no such form of it for the GPU.",
         "Convert both arguments, as in powf(x, float(n)), or use a newer toolkit."},
        {"device-symbol-missing",
         {"nvlink & =missing_symbol"},
         "The device link lacks the definition of a device function or variable.",
         "Compile the file that defines it with -rdc=true and for the same architectures, and put it in the same "
         "device link. A shared library's device code cannot be reached.",
         "missing-device-link missing-relocatable-code cu-not-compiled"},
        {"device-link-missing",
         {"=missing_symbol & @__cudaregisterlinkedbinary|__fatbinwrap"},
         "Relocatable device code reached the final link without a device link.",
         "Add the device link, and link cudadevrt.",
         "missing-device-link",
         [](Clue& clue) { return clue.advise(&Remedies::device_link); }},
        {"template-kernel-in-other-file",
         {"=missing_symbol & ~#20280-d|static-global-template-stub"},
         "A kernel template is launched in one file and instantiated in another. Since CUDA 13.0, such an instance is "
         "hidden from other files.",
         "Define the template in the header, so that each file instantiates it; or give nvcc "
         "-static-global-template-stub=false.",
         "template-kernel-in-other-file",
         [](Clue& clue) {
             return is_template_instance(clue) && clue.add_nvcc_option("-static-global-template-stub=false");
         }},
        {"machine-bitness",
         {"=missing_symbol & lnk2019|lnk2001 & symbol _cu|symbol __imp__cu|symbol ___cuda & @cu"},
         "This is a 32-bit build, as the underscore before the name shows, and no 32-bit CUDA library is linked. Newer "
         "toolkits have only 64-bit ones.",
         "Choose the x64 platform; with CMake, configure a new build folder with -A x64. If the error stays, link the "
         "library.",
         "unsupported-32bit machine-bitness"},
        {"library-order",
         {"=missing_symbol"},
         "A library stands before the objects that need it, so the linker passes it over.",
         "Move it after the objects.",
         "library-order",
         find_library_before_objects},
        {"cudart-missing",
         {"=missing_symbol"},
         "The CUDA runtime library is not linked. Only nvcc adds it to a link by itself.",
         "Link it.",
         "missing-cudart machine-bitness",
         find_missing_runtime},
        {"cuda-library-missing",
         {"=missing_symbol"},
         "The code calls a CUDA library that is not linked.",
         "Link it.",
         "missing-cuda-library",
         find_missing_library},
        {"main-missing",
         {"=missing_symbol & 'main'| symbol main & crt1.o|_start|crtstartup|invoke_main|(.text+0x"},
         "The linker was asked for a program, and none of its files has a main function.",
         "Add the file with main to the command, or give -c to compile without linking.",
         "",
         [](Clue& clue) { return clue.diagnostic.name == "main"; }},
        {"defined-twice",
         {"=duplicate_symbol & !libcmt|msvcrt|msvcprt|libcpmt"},
         "Two files define the same function or variable. Usually it is defined in a header that both include, or a "
         ".cu file is both compiled and included.",
         "In a header, mark a function inline and a kernel static, or keep only the declaration there. Declare a "
         "variable extern, and define it in one file. Never include a .cu file that is compiled too.",
         "device-function-in-header",
         is_in_cuda_build},
        {"system-library-missing",
         {"=missing_symbol"},
         "The link lacks one of the system's libraries.",
         "Link it.",
         "",
         find_system_library},
        {"string-abi-mismatch",
         {"=missing_symbol & @__cxx11|abi:cxx11 & ~glibcxx_use_cxx11_abi|torch"},
         "Code with GCC's new std::string meets a library with the old one, or one of another version.",
         "Compile everything with the library's value of _GLIBCXX_USE_CXX11_ABI."},
        {"system-library-too-old",
         {"version 'glibcxx_|version 'glibc_|version 'cxxabi_ & not found",
          "=missing_symbol & glibcxx_3|glibc_2|cxxabi_1 & !to symbol"},
         "The C or C++ library that is used is older than the one that this code was built with. conda's own libstdc++ "
         "is a common case.",
         "Update that library (conda install -c conda-forge libstdcxx-ng), or build everything with one compiler on "
         "this system."},
        {"cudart-missing",
         {"hidden symbol & is referenced by dso & cudart_static"},
         "A shared library calls the CUDA runtime and does not link it. The program's static runtime is hidden from "
         "libraries.",
         "Link the runtime into that shared library too, or use the shared runtime (-lcudart) everywhere.",
         "missing-cudart"},
    };
}

} // namespace cudagen::logs
