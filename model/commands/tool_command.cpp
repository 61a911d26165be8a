#include "model/commands/tool_command.h"

#include "model/commands/words.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/nvcc_options.h"

#include <algorithm>

namespace cudagen {
namespace {

using Step = ToolCommand::Step;

Tool tool_named(std::string_view program) {
    const std::string name = replace_all(to_lower(paths::filename(program)), ".exe", "");
    if (!is_known(name)) return Tool::other;
    if (name == "nvcc") return Tool::nvcc;
    if (is_one_of(name, {"cl", "clang-cl"})) return Tool::msvc;
    // A prefix names the target and a suffix the version: x86_64-linux-gnu-g++-12.
    std::vector<std::string_view> parts = split(name, '-');
    if (parts.size() > 1 && !parts.back().empty() && is_digit(parts.back().front())) parts.pop_back();
    if (parts.back() == "ar") return Tool::archiver;
    if (is_one_of(parts.back(), {"gcc", "g++", "cc", "c++", "clang", "clang++", "icc", "icpc", "icx", "icpx"}))
        return Tool::gnu;
    return is_one_of(name, {"mpicc", "mpicxx", "mpic++", "mpiicc", "mpiicpc", "h5cc", "h5c++", "nvcc_wrapper"})
               ? Tool::wrapper
               : Tool::other;
}

std::span<const Text> without_launchers(std::span<const Text> words) {
    const auto launches = [](const Text& word) {
        return is_one_of(paths::filename(word.str()), {"ccache", "sccache", "distcc", "time", "nice", "exec", "env"}) ||
               (word.str().find('=') < word.str().find('/') && !word.str().starts_with('-'));
    };
    while (words.size() > 1 && launches(words.front()))
        words = words.subspan(1);
    return words;
}

List with_option_files(std::span<const Text> words, const std::string& folder, FileCache& files) {
    List list{.origin = words.front().origin()};
    for (std::size_t at = 1; at < words.size(); ++at) {
        const std::string& word = words[at].str();
        const bool names_next = is_one_of(word, {"--options-file", "-optf"}) && at + 1 < words.size();
        if (!names_next && !word.starts_with('@')) {
            if (!word.empty()) list.add(words[at]);
            continue;
        }
        const SourceFile* file =
            files.try_load(paths::resolve(folder, names_next ? words[++at].str() : word.substr(1)));
        if (file == nullptr) list.open("an options file");
        else
            for (const Text& inner :
                 split_command_line({file->text(), Origin::at(file->span_of(file->text()))}, Quoting::windows))
                list.add(inner);
    }
    return list;
}

/// One option with its value, or one file, under nvcc's long name for it where there is one.
using Option = NvccOption;

bool takes_next_word(std::string_view flag, bool msvc) {
    return is_one_of(flag, {"I", "D", "U", "isystem", "iquote", "idirafter", "isysroot", "include", "MF", "MQ",
                            "Xlinker", "Xclang", "framework", "arch", "target", "T", "u", "z"}) ||
           (flag == "MT" && !msvc);
}

std::vector<Option> parse_host_options(const std::vector<std::string_view>& words, bool msvc) {
    std::vector<Option> options;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string_view word = words[at];
        Option option{.first = at};
        const auto take = [&](std::string_view name, std::size_t length) {
            option.name = name;
            option.value = word.size() == length && at + 1 < words.size() ? words[++at] : word.substr(length);
        };
        const bool is_option = word.starts_with('-') || (msvc && word.starts_with('/') && !is_code_file(word));
        const std::string_view flag = is_option ? word.substr(1) : std::string_view();
        if (is_one_of(flag, {"c", "S"})) option.name = "compile";
        else if (is_one_of(flag, {"E", "M", "MM", "-version", "fsyntax-only"})) option.name = "preprocess";
        else if (flag == (msvc ? "LD" : "shared")) option.name = "shared";
        else if (msvc && (flag.starts_with("Fo") || flag.starts_with("Fe"))) take("output-file", 3);
        else if (!msvc && flag.starts_with('o') && !flag.starts_with("openmp")) take("output-file", 2);
        else if (!msvc && flag.starts_with('l')) take("library", 2);
        else if (!msvc && flag.starts_with('L')) take("library-path", 2);
        else if (!msvc && flag.starts_with('x')) take("x", 2);
        else if (takes_next_word(flag, msvc)) take("other", word.size());
        else if (is_option) option.name = "other";
        option.last = at;
        options.push_back(option);
    }
    return options;
}

void add_library_inputs(const Option& option, const Entry& written, ToolCommand& command) {
    // nvcc takes lists: -lcublas,cufft.
    for (const std::string_view value : split_words(option.value, command.tool == Tool::nvcc ? "," : "")) {
        if (option.name == "library") {
            command.inputs.push_back({"-l" + std::string(value), written.origin, written.certain});
            continue;
        }
        command.library_folders.entries.push_back(
            {command.path_of({std::string(value)}), written.origin, written.certain});
        if (!is_known(value)) command.library_folders.open(unknown_cause(value));
    }
}

Step step_for(const std::vector<Option>& options) {
    const auto has = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(options, [&](const Option& option) { return is_one_of(option.name, names); });
    };
    if (has({"preprocess", "generate-dependencies", "generate-nonsystem-dependencies", "version", "help", "dryrun"}))
        return Step::none;
    if (has({"compile", "device-c", "device-w", "ptx", "cubin", "fatbin", "optix-ir", "cuda"})) return Step::compile;
    if (has({"lib"})) return Step::archive;
    return has({"device-link"}) ? Step::device_link : Step::link;
}

/// A word that starts with something unknown is taken for a file only if its ending says so.
bool is_input_file(std::string_view word) {
    if (word.starts_with('-')) return false;
    if (is_code_file(word) || contains(word, ".so.")) return true;
    return is_one_of_ignoring_case(paths::extension(word), {".o", ".obj", ".a", ".so", ".lib"}) ||
           (is_known(word) && !word.starts_with('/') && !contains(word, "="));
}

void read_compiler_words(const List& words, ToolCommand& command) {
    const std::vector<std::string_view> texts = words.texts();
    const auto options =
        command.tool == Tool::nvcc ? parse_nvcc_options(texts) : parse_host_options(texts, command.tool == Tool::msvc);
    command.step = step_for(options);
    const auto names_no_other_language = [](const Option& option) {
        return option.name != "x" || option.value == "c++";
    };
    if (has_item(options, "x", &Option::name))
        command.reads_c_as_cxx = std::ranges::all_of(options, names_no_other_language);
    command.makes_shared_library = has_item(options, "shared", &Option::name);
    // Unknown parts of file names hide no options.
    if (std::ranges::all_of(texts, is_known)) command.arguments.open_because = words.open_because;
    for (const Option& option : options) {
        const Entry& last = words.entries[option.last];
        if (option.name == "output-file") command.output = {std::string(option.value), last.origin, last.certain};
        else if (option.name == "x") command.all_sources_are_cuda = option.value.starts_with("cu");
        else if (is_one_of(option.name, {"library", "library-path"})) add_library_inputs(option, last, command);
        else if (option.name.empty() && is_input_file(last.text)) command.inputs.push_back(last);
        else if (option.name != "compile")
            for (std::size_t at = option.first; at <= option.last; ++at) {
                command.arguments.entries.push_back(words.entries[at]);
                if (!is_known(texts[at])) command.arguments.open(unknown_cause(texts[at]));
            }
    }
}

/// `ar rcs libname.a one.o other.o`.
void read_archiver_words(const List& words, ToolCommand& command) {
    const auto& entries = words.entries;
    const auto archive = std::ranges::find_if(entries, [](const Entry& word) { return contains(word.text, "."); });
    if (archive == entries.begin() || archive == entries.end() ||
        std::none_of(entries.begin(), archive,
                     [](const Entry& mode) { return mode.text.find_first_of("rq") != std::string::npos; }))
        return;
    command.step = Step::archive;
    command.output = *archive;
    command.inputs.assign(archive + 1, entries.end());
}

} // namespace

std::string ToolCommand::path_of(const Entry& file) const {
    return file.text.starts_with(marker_open) ? file.text : paths::resolve(folder, file.text);
}

ToolCommand parse_tool_command(const ShellCommand& command, FileCache& files) {
    const std::span<const Text> words = without_launchers(command.words);
    ToolCommand parsed{.tool = tool_named(words.front().str()),
                       .program = {words.front().str(), words.front().origin()},
                       .folder = command.folder,
                       .certain = command.certain};
    const List arguments = with_option_files(words, command.folder, files);
    parsed.arguments.origin = parsed.library_folders.origin = words.back().origin();
    if (parsed.tool == Tool::archiver) {
        read_archiver_words(arguments, parsed);
        return parsed;
    }
    const std::string_view name = paths::filename(parsed.program.text);
    parsed.reads_c_as_cxx = contains(name, "++") || is_one_of(name, {"mpicxx", "icpc", "icpx", "mpiicpc"});
    read_compiler_words(arguments, parsed);
    // Only its options tell a compiler that is not known from a program that copies or deletes the files.
    const bool names_source = std::ranges::any_of(parsed.inputs, is_compiled_file, &Entry::text);
    const bool looks_like_compiler = names_source && (!parsed.output.text.empty() || !is_known(parsed.program.text));
    if (parsed.inputs.empty() && !parsed.arguments.is_open()) parsed.step = Step::none;
    if (parsed.tool == Tool::other && !looks_like_compiler) parsed.step = Step::none;
    return parsed;
}

} // namespace cudagen
