#include "support/collections.h"
#include "toolkit/nvcc_options.h"
#include "workflows/logs/causes/families.h"

#include <algorithm>

namespace cudagen::logs {
namespace {

bool starts_with_typeset_dash(std::string_view argument) { return starts_with_any(argument, "–|—|−|‐|‑"); }

bool find_typeset_dash(Clue& clue) {
    auto arguments = clue.arguments();
    arguments.push_back(clue.quoted());
    const auto found = std::ranges::find_if(arguments, starts_with_typeset_dash);
    return found != arguments.end() &&
           clue.tell(fmt::format("'{}' starts with a typeset dash, not a hyphen, as text copied from a web page or a "
                                 "PDF often does. nvcc takes it for a file.",
                                 *found));
}

constexpr std::string_view quoted_pdb = "The path of the PDB file has a space in it. Its quotes end those around "
                                        "-Xcompiler's value, so nvcc takes the rest of the path for a second source.";
constexpr std::string_view move_the_pdb =
    "Set C/C++ > Output Files > Program Database File Name (ProgramDataBaseFileName) to a relative path without "
    "spaces, or move the project to such a path.";

/// The quotes around a path end the quotes around the value of -Xcompiler.
bool find_quoted_pdb(Clue& clue) {
    const std::string_view command = clue.diagnostic.command ? *clue.diagnostic.command : std::string_view();
    const std::string_view path = text_after(text_after(command, "-Xcompiler \""), "/Fd\"");
    return contains(path.substr(0, path.find('"')), " ");
}

/// The first argument that is no option, no option's value and no source.
std::string stray_argument(const Clue& clue) {
    const auto arguments = clue.arguments();
    if (arguments.empty()) return "";
    const std::vector<std::string_view> views(arguments.begin() + 1, arguments.end());
    for (const NvccOption& option : parse_nvcc_options(views)) {
        const std::string_view argument = views[option.first];
        if (option.name.empty() && !argument.starts_with('-') && !has_any(last_element(argument), ".cu|.cpp|.cc"))
            return std::string(argument);
    }
    return "";
}

bool looks_like_cl_option(std::string_view argument) {
    return argument.starts_with('/') && argument.find('/', 1) == std::string_view::npos;
}

bool tell_host_option(Clue& clue, const std::string& option) {
    const bool for_linker = option.starts_with("-Wl,");
    const std::string passed = for_linker ? "-Xlinker=" + option.substr(4) : "-Xcompiler=" + option;
    return clue.tell(
        fmt::format("nvcc got {}, which is an option of the host's {}.", option, for_linker ? "linker" : "compiler"),
        for_linker ? fmt::format("Write {} in its place.", passed)
                   : fmt::format(fmt::runtime(clue.remedies().host_option_for_nvcc), option, passed));
}

bool tell_unknown_option(Clue& clue) {
    const std::string quoted = clue.quoted();
    const std::string option = quoted.starts_with('-') ? quoted : "-" + quoted;
    if (starts_with_any(option, "-f|-W|-m|-pthread|-pedantic|-pipe|-rdynamic|-openmp|-EH|-Z") &&
        !starts_with_any(option, "-forward|-Wno-deprecated-gpu|-Wext-lambda"))
        return tell_host_option(clue, option);
    return clue.tell(fmt::format("The nvcc of {} does not know {}. It is misspelled, meant for the host compiler, or "
                                 "from another CUDA version.",
                                 clue.toolkit_name(), option),
                     "Look for it in 'nvcc --help', and check 'nvcc --version' against what the project needs. A host "
                     "compiler's option goes behind -Xcompiler.");
}

bool tell_stray_argument(Clue& clue) {
    const std::string stray = clue.matches("what to do with") ? clue.quoted() : stray_argument(clue);
    if (clue.matches("what to do with ''"))
        return clue.tell(
            "nvcc was given an empty argument, which it takes for a file.",
            "Find the variable or generator expression among nvcc's flags that comes out empty, and leave it out.");
    if (stray.empty()) return true;
    if (looks_like_cl_option(stray)) return tell_host_option(clue, stray);
    if (contains(stray, ".so."))
        return clue.tell("nvcc does not take a library whose name ends in a version number.",
                         fmt::format("Write -Xlinker {} in its place.", stray));
    if (has_any(last_element(stray), ".h|.cuh"))
        return clue.tell("nvcc was given a header as a file to compile.", "Take the header out of the command.");
    return clue.tell(fmt::format("nvcc takes '{}' for a file to compile. It is probably the rest of a path or an "
                                 "option that has a space in it and no quotes.",
                                 stray),
                     "Put quotes around what it belongs to, or move the project to a path without spaces.");
}

bool tell_newest_standard(Clue& clue) {
    const int wanted = parse_int(leading_word(text_after(clue.quoted(), "++"))).value_or(0);
    const Toolkit* first = first_where(toolkits(), [&](const Toolkit& one) { return one.max_standard >= wanted; });
    if (wanted == 0 || first == nullptr || !clue.quoted().starts_with("c++"))
        return clue.tell(fmt::format("nvcc has no standard '{}'.", clue.quoted()), "Write one such as -std=c++17.");
    const int usable = clue.toolkit() != nullptr ? clue.toolkit()->max_standard : std::max(wanted - 3, 11);
    clue.tell(fmt::format("nvcc has C++{} only from CUDA {} on.", wanted, first->version.str()),
              fmt::format("Use CUDA {} or later, or C++{} if the code allows it.", first->version.str(), usable));
    return usable >= wanted || clue.advise(&Remedies::standard, std::to_string(usable));
}

bool tell_needed_standard(Clue& clue) {
    const std::string text = folded(clue.diagnostic.message);
    const std::string_view needed = leading_word(text_after(text, "c++"));
    if (!equals_any(needed, "11|14|17|20")) return clue.advise(&Remedies::standard, "17");
    clue.tell(fmt::format("A header needs C++{}, and the file is compiled for an older standard.", needed),
              fmt::format("Compile it as C++{}.", needed));
    return clue.raise_standard(needed);
}

constexpr std::string_view too_many_inputs = "a single input file is required|don't know what to do with";

/// nvcc reads -march=native as its own -m, and after a bare -O it takes the next argument for the level.
bool tell_misread_option(Clue& clue) {
    const std::string value = clue.quoted();
    if (!clue.matches("expected a number")) return true;
    if (value.starts_with('-'))
        return clue.tell(fmt::format("The option before {} needs a number, as a bare -O does for nvcc.", value),
                         "Give it one, as in -O2.");
    if (starts_with_any(value, "arch|tune|avx|sse|fma|cpu")) return tell_host_option(clue, "-m" + value);
    return !equals_any(value, "s|g|fast") || tell_host_option(clue, "-O" + value);
}

bool find_part_after_comma(Clue& clue) {
    const std::string part = clue.diagnostic.name.substr(0, clue.diagnostic.name.rfind(".obj"));
    const auto has_it = [&](const std::string& argument) { return contains(argument, ',' + part); };
    return (contains(part, "=") || std::ranges::any_of(clue.arguments(), has_it)) &&
           clue.tell(fmt::format("The linker takes '{}' for a file. It is the rest of an option with a comma in it, at "
                                 "which nvcc splits what it hands on.",
                                 part));
}

} // namespace

Signatures option_signatures() {
    return {
        {"non-ascii-dash",
         {too_many_inputs},
         "An option starts with a typeset dash, not a hyphen, so nvcc takes it for a file.",
         "Type each such dash again, as a plain hyphen (-).",
         "non-ascii-dash",
         find_typeset_dash},
        {"pdb-path-with-space", {too_many_inputs}, quoted_pdb, move_the_pdb, "", find_quoted_pdb},
        {"pdb-path-with-space",
         {"msb3721 & /fd"},
         quoted_pdb,
         move_the_pdb,
         "",
         find_quoted_pdb,
         LogSignature::Kind::symptom},
        {"host-flag-to-nvcc",
         {too_many_inputs},
         "nvcc took an argument for a file to compile. Usually that is an option of cl.exe such as /W4, or a path with "
         "a space and no quotes.",
         "Pass host options with -Xcompiler, and quote paths. A verbose build shows the command, and with it cudagen "
         "names the argument.",
         "host-flag-to-nvcc",
         tell_stray_argument},
        {"host-flag-to-nvcc",
         {"nvcc fatal & unknown option"},
         "nvcc was given an option that it does not know.",
         "Pass host options with -Xcompiler.",
         "host-flag-to-nvcc",
         tell_unknown_option},
        {"host-flag-to-nvcc",
         {"nvcc fatal & is not defined for option 'werror'|expected a number"},
         "nvcc was given a host compiler's option, such as -Werror or -Os, and took it for one of its own.",
         "Pass host options with -Xcompiler.",
         "host-flag-to-nvcc",
         tell_misread_option},
        {"nvcc-flag-to-host",
         {"unrecognized command-line option|unrecognized command line option|unknown argument|unsupported option & "
          "-xcompiler|-gencode|--generate-code|-arch=|-expt-|-extended-lambda|use_fast_math|-rdc|-lineinfo|-ccbin|-"
          "xptxas|-xcudafe|-forward-unknown",
          "unrecognized debug output level & encode"},
         "The C++ compiler was given an option that only nvcc knows.",
         "Give it to the .cu files alone. In CMake, wrap it: $<$<COMPILE_LANGUAGE:CUDA>:OPTION>."},
        {"option-split-at-comma",
         {"=missing_library & .obj & ~nvcc"},
         "nvcc splits the value of -Xlinker or -Xcompiler at each comma, and a part of an option is taken for a file.",
         "Take that part out of the option, or write a backslash before its comma.",
         "",
         find_part_after_comma},
        {"option-repeated",
         {"nvcc fatal & redefinition of argument|redefinition of keyword"},
         "nvcc was given this option twice. Often the build system adds one, and the project another.",
         "Take the project's own out."},
        {"language-standard",
         {"is not defined for option 'std'"},
         "This toolkit's nvcc lacks the C++ standard that the build asks for.",
         "Use a newer toolkit, or an older standard.",
         "language-standard",
         tell_newest_standard},
        {"language-standard",
         {"requires at least c++1|requires at least c++2|requires c++1|requires c++2|or later compatible compiler is "
          "required|you need c++|c++ versions less than|support for the iso c++ 2011 standard",
          "c++ dialect & thrust|cub |libcu++|cccl & error"},
         "A header needs a newer C++ standard than the file is compiled for.",
         "Raise the standard.",
         "language-standard",
         tell_needed_standard},
        {"language-standard",
         {"requires the language dialect 'cuda"},
         "CMake knows no option that gives this nvcc that C++ standard: either of them is too old. C++17 needs CUDA "
         "11.0 and CMake 3.18; C++20 needs CUDA 12.0 and CMake 3.25.2.",
         "Check which nvcc CMake found, and update the one that is too old; or lower CMAKE_CUDA_STANDARD.",
         "language-standard cmake-too-old"},
        {"msvc-preprocessor",
         {"/zc:preprocessor & traditional preprocessor"},
         "Thrust, CUB and libcu++ need MSVC's conforming preprocessor.",
         "Give nvcc -Xcompiler=/Zc:preprocessor.",
         "msvc-preprocessor",
         [](Clue& clue) { return clue.add_host_option("/Zc:preprocessor"); }},
        {"extended-lambda",
         {"-extended-lambda & lambda requires|nvcc flag",
          "cannot be used in the template argument type of a __global__ function template instantiation"},
         "A lambda is used on the device without nvcc's option for that.",
         "Mark the lambda __device__, and give nvcc --extended-lambda.",
         "missing-extended-lambda",
         [](Clue& clue) { return clue.add_nvcc_option("--extended-lambda"); }},
        {"relaxed-constexpr",
         {"calling a constexpr __host__ function"},
         "Device code calls a constexpr function of the host, such as std::min, which nvcc allows only on request.",
         "Give nvcc --expt-relaxed-constexpr.",
         "missing-relaxed-constexpr",
         [](Clue& clue) { return clue.add_nvcc_option("--expt-relaxed-constexpr"); }},
        {"relocatable-code",
         {"unresolved extern function|requires separate compilation mode|separate compilation mode is required"},
         "Device code calls a function that this file does not define, or launches a kernel, and relocatable device "
         "code is off.",
         "Turn on relocatable device code, or define the function in a header as inline.",
         "missing-relocatable-code",
         [](Clue& clue) { return clue.advise(&Remedies::relocatable); }},
    };
}

} // namespace cudagen::logs
