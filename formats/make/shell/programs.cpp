#include "formats/make/shell/programs.h"

#include "formats/make/language/environment.h"
#include "support/files/paths.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudagen::make {
namespace {

ProgramResult line(std::string text) { return Printed{{std::move(text)}}; }

ProgramResult run_uname(const ProgramRun& run) {
    const bool is_windows = run.process.machine.system == OperatingSystem::windows;
    const std::string option = join(run.arguments, " ");
    if (option.empty() || option == "-s") return line(is_windows ? "MINGW64_NT-10.0" : "Linux");
    if (option == "-o") return line(is_windows ? "Msys" : "GNU/Linux");
    return is_one_of(option, {"-m", "-p", "-i"}) ? line("x86_64") : std::nullopt;
}

ProgramResult run_getconf(const ProgramRun& run) {
    return join(run.arguments, " ") == "LONG_BIT" ? line("64") : std::nullopt;
}

/// Also `command -v` and `type -p`.
ProgramResult run_which(const ProgramRun& run) {
    const std::size_t options = run.program.ends_with("which") ? 0 : 1;
    if (run.arguments.size() != options + 1 || run.process.machine.system == OperatingSystem::windows) return {};
    const std::string& wanted = run.arguments.back();
    const std::string nvcc = fmt::format("{}/bin/nvcc", usual_toolkit_folder);
    if (wanted == "nvcc" || wanted == nvcc) return line(nvcc);
    return is_one_of(wanted, {"gcc", "g++", "cc", "c++"}) ? line("/usr/bin/" + wanted) : std::nullopt;
}

/// The lines that hold the date and the build number are left without them.
ProgramResult run_nvcc(const ProgramRun& run) {
    if (!is_one_of(join(run.arguments, " "), {"--version", "-V"})) return {};
    const Version version =
        parse_toolkit_path(run.program).value_or(ToolkitPath()).version.value_or(run.process.machine.toolkit);
    return Printed{{"nvcc: NVIDIA (R) Cuda compiler driver", "Copyright (c) NVIDIA Corporation", "Built on",
                    fmt::format("Cuda compilation tools, release {0}.{1}, V{0}.{1}.0", version.major, version.minor),
                    fmt::format("Build cuda_{0}.{1}.r{0}.{1}/compiler.0_0", version.major, version.minor)}};
}

ProgramResult run_echo(const ProgramRun& run) {
    const std::string text = join(run.arguments, " ");
    if (contains(text, "\\") || contains(text, "$") || text.starts_with("-e ")) return {};
    return line(text.starts_with("-n ") ? text.substr(3) : text);
}

ProgramResult run_path_program(const ProgramRun& run) {
    const bool follows_links = run.program == "readlink" && !run.arguments.empty() && run.arguments[0] == "-f";
    if (run.arguments.size() != (follows_links ? 2U : 1U) || run.arguments.back().starts_with('-')) return {};
    const std::string& path = run.arguments.back();
    if (run.program == "basename") return line(std::string(paths::filename(paths::normalize(path))));
    if (run.program == "dirname") return line(paths::normalize(path + "/.."));
    return follows_links || run.program == "realpath" ? line(paths::resolve(run.folder, path)) : std::nullopt;
}

/// Takes files only, since the shell has matched the patterns.
ProgramResult run_ls(const ProgramRun& run) {
    Printed printed;
    for (const std::string& name : run.arguments) {
        if (name == "-1") continue;
        const std::string path = paths::resolve(run.folder, name);
        if (name.starts_with('-') || !is_in_tree(run.process, path)) return {};
        const FileKind kind = run.process.machine.files.kind(path);
        if (kind == FileKind::folder) return {};
        if (kind == FileKind::missing) printed.succeeded = false;
        else printed.lines.push_back(name);
    }
    std::ranges::sort(printed.lines);
    return printed.lines.empty() && printed.succeeded ? std::nullopt : ProgramResult(printed);
}

struct FileTest {
    std::string name;
    std::string value;
    bool negated = false;

    [[nodiscard]] bool passes(const std::string& path, FileKind kind) const {
        const std::string_view file = paths::filename(path);
        if (name == "-type") return (kind == (value == "d" ? FileKind::folder : FileKind::file)) != negated;
        if (name == "-iname") return matches_wildcard(to_lower(file), to_lower(value)) != negated;
        return matches_wildcard(name == "-name" ? file : path, value) != negated;
    }
};

struct Search {
    /// A file is listed if it passes all the tests of one of these.
    std::vector<std::vector<FileTest>> alternatives{1};
    int least_depth = 0;
    int most_depth = limits::nesting_depth;
};

/// Takes tests joined by `-o`, without brackets and actions.
std::optional<Search> parse_search(std::span<const std::string> words) {
    Search search;
    bool negated = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        const std::string value = at + 1 < words.size() ? words[at + 1] : "";
        if (is_one_of(word, {"!", "-not"})) negated = true;
        else if (is_one_of(word, {"-o", "-or"})) search.alternatives.emplace_back();
        else if (is_one_of(word, {"-maxdepth", "-mindepth"}) && parse_int(value))
            (word == "-maxdepth" ? search.most_depth : search.least_depth) = *parse_int(words[++at]);
        else if (is_one_of(word, {"-name", "-iname", "-path"}) || (word == "-type" && is_one_of(value, {"f", "d"}))) {
            search.alternatives.back().push_back({word, value, std::exchange(negated, false)});
            ++at;
        } else if (word != "-print" || search.alternatives.size() > 1) return std::nullopt;
    }
    return search;
}

void visit(const ProgramRun& run, const Search& search, const std::string& path, const FolderEntry& entry, int depth,
           Printed& printed) {
    run.process.machine.budget.spend(1);
    const auto passes_all = [&](const std::vector<FileTest>& tests) {
        return std::ranges::all_of(tests, [&](const FileTest& test) { return test.passes(path, entry.kind); });
    };
    if (depth >= search.least_depth && std::ranges::any_of(search.alternatives, passes_all))
        printed.lines.push_back(path);
    if (entry.kind != FileKind::folder || entry.is_link || entry.name == ".git" || depth >= search.most_depth) return;
    for (const FolderEntry& inner : run.process.machine.files.list(paths::resolve(run.folder, path)))
        visit(run, search, path + (path.ends_with('/') ? "" : "/") + inner.name, inner, depth + 1, printed);
}

/// For a search of one of the toolkit's folders for a file that it always has.
std::optional<std::string> known_file_in(const std::string& folder, const Search& search, const Process& process) {
    const std::vector<FileTest>& tests = search.alternatives.front();
    if (search.most_depth != 1 || search.alternatives.size() != 1 || tests.size() != 1 || tests[0].name != "-name" ||
        tests[0].negated || is_in_tree(process, folder) ||
        file_exists(process, folder + '/' + tests[0].value) != Truth::yes)
        return std::nullopt;
    return tests[0].value;
}

ProgramResult run_find(const ProgramRun& run) {
    std::span<const std::string> words = run.arguments;
    if (!words.empty() && words.front() == "-L") words = words.subspan(1);
    const auto tests =
        std::ranges::find_if(words, [](const std::string& word) { return word.find_first_of("-!(") == 0; });
    const std::optional<Search> search = parse_search({tests, words.end()});
    if (!search) return {};
    std::vector<std::string> roots(words.begin(), tests);
    if (roots.empty()) roots.emplace_back(".");
    Printed printed;
    for (const std::string& root : roots) {
        const std::string path = paths::resolve(run.folder, root);
        if (!is_in_tree(run.process, path) && file_exists(run.process, path) == Truth::no) continue;
        if (const auto file = known_file_in(path, *search, run.process)) {
            printed.lines.push_back(root + '/' + *file);
            continue;
        }
        // What is not there, an earlier `$(shell)` may have made.
        if (!is_in_tree(run.process, path) || run.process.machine.files.kind(path) == FileKind::missing) return {};
        visit(run, *search, root, {.kind = run.process.machine.files.kind(path)}, 0, printed);
    }
    return printed;
}

ProgramResult run_cat(const ProgramRun& run) {
    const std::string path = run.arguments.size() == 1 ? paths::resolve(run.folder, run.arguments[0]) : "";
    const SourceFile* file =
        !path.empty() && is_in_tree(run.process, path) ? run.process.machine.files.try_load(path) : nullptr;
    if (file == nullptr) return {};
    run.process.machine.budget.spend_bytes(file->text().size());
    const std::vector<std::string_view> lines = split_words(file->text(), "\r\n");
    return Printed{std::vector<std::string>(lines.begin(), lines.end())};
}

/// Takes the operators of both `test` and `expr`.
std::optional<bool> compare_numbers(const std::vector<std::string>& words) {
    const std::optional<int> a = words.size() == 3 ? parse_int(words[0]) : std::nullopt;
    const std::optional<int> b = a ? parse_int(words[2]) : std::nullopt;
    if (!b) return std::nullopt;
    const std::string& sign = words[1];
    if (!is_one_of(sign, {"-lt", "<", "-le", "<=", "-eq", "=", "-ne", "!=", "-ge", ">=", "-gt", ">"}))
        return std::nullopt;
    if (*a == *b) return is_one_of(sign, {"-le", "<=", "-eq", "=", "-ge", ">="});
    return is_one_of(sign, {"-ne", "!="}) ||
           (*a < *b ? is_one_of(sign, {"-lt", "<", "-le", "<="}) : is_one_of(sign, {"-gt", ">", "-ge", ">="}));
}

ProgramResult run_test(const ProgramRun& run) {
    std::vector<std::string> words = run.arguments;
    if (run.program == "[" && !words.empty()) words.pop_back();
    if (const auto holds = compare_numbers(words)) return Printed{.succeeded = *holds};
    if (words.size() != 2 || !is_one_of(words[0], {"-e", "-f", "-d", "-x"})) return {};
    const Truth exists = file_exists(run.process, paths::resolve(run.folder, words[1]));
    return exists == Truth::unknown ? ProgramResult() : Printed{.succeeded = exists == Truth::yes};
}

ProgramResult run_expr(const ProgramRun& run) {
    const auto holds = compare_numbers(run.arguments);
    return holds ? ProgramResult({{*holds ? "1" : "0"}, *holds}) : std::nullopt;
}

} // namespace

ProgramResult run_program(const ProgramRun& run) {
    static constexpr auto programs = std::to_array<std::pair<std::string_view, ProgramResult (*)(const ProgramRun&)>>({
        {"uname", run_uname},
        {"getconf", run_getconf},
        {"which", run_which},
        {"command", run_which},
        {"type", run_which},
        {"nvcc", run_nvcc},
        {"echo", run_echo},
        {"basename", run_path_program},
        {"dirname", run_path_program},
        {"realpath", run_path_program},
        {"readlink", run_path_program},
        {"ls", run_ls},
        {"find", run_find},
        {"cat", run_cat},
        {"test", run_test},
        {"[", run_test},
        {"expr", run_expr},
    });
    const std::string_view name = paths::filename(run.program);
    if (name == "pwd") return line(run.folder);
    if (name == "arch") return line("x86_64");
    if (name == "false") return Printed{.succeeded = false};
    if (is_one_of(name, {"true", ":", "mkdir", "rm", "touch"})) return Printed();
    for (const auto& [known, stand_in] : programs)
        if (known == name) return stand_in(run);
    return {};
}

} // namespace cudagen::make
