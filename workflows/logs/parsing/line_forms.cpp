#include "support/text/strings.h"
#include "workflows/logs/diagnostic.h"
#include "workflows/logs/parsing/lines.h"
#include "workflows/logs/parsing/spelling.h"
#include "workflows/logs/parsing/topics.h"

#include <algorithm>
#include <utility>

namespace cudagen::logs {
namespace {

using Level = Diagnostic::Level;
using Tool = Diagnostic::Tool;

constexpr std::string_view error_words =
    "error|fatal error|catastrophic error|internal error|internal compiler error|command line error|command-line error|"
    "error (active)|fehler|schwerwiegender fehler|fehler (aktiv)|erreur|erreur fatale|error fatal|errore|errore fatale|"
    "erro|erro fatal|ошибка|Ошибка|фатальная ошибка|错误|致命错误|错误(活动)|錯誤|嚴重錯誤|エラー|致命的エラー|오류";
constexpr std::string_view warning_words = "warning|command line warning|warnung|attention|avertissement|aviso|avviso|"
                                           "предупреждение|Предупреждение|警告|경고";

std::optional<Level> level_named(std::string_view words) {
    const std::string name = to_lower(trim(words));
    if (equals_any(name, error_words)) return Level::error;
    if (equals_any(name, warning_words)) return Level::warning;
    return std::nullopt;
}

bool is_code(std::string_view word) {
    const std::size_t digits = word.find_first_of("0123456789");
    if (digits == std::string_view::npos) return false;
    if (word.starts_with('#')) return digits == 1;
    return equals_any(word.substr(0, digits), "C|D|E|U|LNK|MSB|PRJ") && word.size() == digits + 4 &&
           parse_int(word.substr(digits));
}

/// Reads `a.cu(3)`, `a.cpp(3,7)`, `a.cpp:3:7` or a name alone.
void read_place(std::string_view place, Diagnostic& diagnostic) {
    place = trim(place);
    if (const std::size_t open = place.rfind('('); open != std::string_view::npos && place.ends_with(')')) {
        const auto numbers = split(place.substr(open + 1, place.size() - open - 2), ',');
        diagnostic.line = parse_int(numbers[0]).value_or(0);
        if (numbers.size() > 1) diagnostic.column = parse_int(numbers[1]).value_or(0);
        if (diagnostic.line != 0) place = place.substr(0, open);
    }
    for (int part = 0; part < 2 && contains(place, ":"); ++part) {
        const auto number = parse_int(place.substr(place.rfind(':') + 1));
        if (!number) break;
        diagnostic.column = std::exchange(diagnostic.line, *number);
        place = place.substr(0, place.rfind(':'));
    }
    diagnostic.file = place;
}

bool is_linker(std::string_view program) {
    program = last_element(trim(program));
    return equals_any(program, "ld|ld.exe|ld.bfd|ld.gold|ld.lld|lld-link|mold|collect2|collect2.exe|LINK") ||
           program.ends_with("-ld");
}

Tool tool_behind(const Diagnostic& diagnostic) {
    const std::string_view file = diagnostic.file;
    if (diagnostic.code.starts_with("LNK") || is_linker(file)) return Tool::linker;
    if (starts_with_any(diagnostic.code, "MSB|PRJ") || file.ends_with(".targets")) return Tool::msbuild;
    if (file == "ninja" || diagnostic.code.starts_with('U')) return Tool::make;
    const bool is_compiler = has_any(last_element(file), "gcc|g++|c++|cc1|clang|c1xx") || equals_any(file, "cc|cl");
    return diagnostic.line != 0 || !diagnostic.code.empty() || is_compiler ? Tool::compiler : Tool::unknown;
}

/// `nvcc fatal   : …` and `ptxas a.ptx, line 21; error   : …`.
bool read_toolkit_form(std::string_view line, Diagnostic& diagnostic) {
    const std::size_t start = find_any(line, "nvcc |nvcc.exe |ptxas |nvlink |fatbinary ");
    if (start == std::string_view::npos) return false;
    const std::size_t colon = line.find(" : ", start);
    if (colon == std::string_view::npos) return false;
    const auto words = split_words(line.substr(start, colon - start));
    if (!equals_any(words.back(), "fatal|error|warning") || (words.size() > 2 && words[0] != "ptxas")) return false;
    diagnostic.tool = words[0] == "ptxas" ? Tool::ptxas : words[0] == "nvlink" ? Tool::nvlink : Tool::nvcc;
    diagnostic.level = words.back() == "warning" ? Level::warning : Level::error;
    diagnostic.message = trim(line.substr(colon + 3));
    return true;
}

bool read_cmake_form(std::string_view line, Diagnostic& diagnostic) {
    if (!starts_with_any(line, "CMake Error|CMake Warning|CMake Deprecation")) return false;
    diagnostic.tool = Tool::cmake;
    diagnostic.level = line.starts_with("CMake Error") ? Level::error : Level::warning;
    const std::size_t colon = line.find(": ");
    diagnostic.message = colon == std::string_view::npos ? "" : line.substr(colon + 2);
    const std::string_view place = text_after(line.substr(0, colon), " at ");
    read_place(place.substr(0, place.rfind(" (")), diagnostic);
    return true;
}

/// `make[2]: *** [a.o] Error 1` and `Makefile:2: *** missing separator.  Stop.`
bool read_make_form(std::string_view line, Diagnostic& diagnostic) {
    const std::size_t stars = line.find(": *** ");
    if (stars == std::string_view::npos) return false;
    diagnostic.tool = Tool::make;
    diagnostic.message = line.substr(stars + 6);
    diagnostic.level = Level::error;
    read_place(line.substr(0, stars), diagnostic);
    return true;
}

/// `PLACE: error CODE: MESSAGE`, where the place and the code may be missing.
bool read_compiler_form(std::string_view line, Diagnostic& diagnostic) {
    std::size_t begin = 0;
    for (int field = 0; field < 8; ++field) {
        const std::size_t colon = line.find(':', begin);
        if (colon == std::string_view::npos) return false;
        std::string_view label = trim(line.substr(begin, colon - begin));
        const std::string_view last = label.substr(label.rfind(' ') + 1);
        if (is_code(last)) label.remove_suffix(last.size());
        if (const auto level = level_named(label)) {
            diagnostic.level = *level;
            if (is_code(last)) diagnostic.code = last;
            diagnostic.message = trim(line.substr(colon + 1));
            if (begin > 0) read_place(line.substr(0, begin - 1), diagnostic);
            diagnostic.tool = tool_behind(diagnostic);
            return true;
        }
        begin = colon + 1;
    }
    return false;
}

/// A row of Visual Studio's Error List, or any other line with one of Microsoft's codes near its start.
bool read_code_form(std::string_view line, Diagnostic& diagnostic) {
    const auto words = split_words(line.substr(0, 80), " \t:");
    const auto code = std::ranges::find_if(words, [](auto word) { return !word.starts_with('#') && is_code(word); });
    if (code == words.end()) return false;
    const auto level = level_named(words.front());
    // "Tesla C2050" is a card.
    if (!level && code != words.begin() && code->size() == 5) return false;
    diagnostic.code = *code;
    diagnostic.level = level.value_or(starts_with_any(*code, "C4|C5|LNK4|D9") ? Level::warning : Level::error);
    diagnostic.message = trim(text_after(line, *code));
    diagnostic.tool = tool_behind(diagnostic);
    return true;
}

/// GNU ld marks its warnings, and not its errors.
bool read_linker_form(std::string_view line, Diagnostic& diagnostic) {
    const std::size_t colon = line.find(':', 2);
    const bool names_section = has_any(line, ":(.text|:(.data|:(.rodata|:(.bss");
    if (colon == std::string_view::npos || !(names_section || is_linker(line.substr(0, colon)))) return false;
    diagnostic.tool = Tool::linker;
    diagnostic.message =
        trim(names_section && contains(line, "): ") ? text_after(line, "): ") : line.substr(colon + 1));
    diagnostic.level = contains(line, "skipping incompatible") ? Level::warning : Level::error;
    return true;
}

/// The last line of a traceback: `RuntimeError: …`.
bool read_python_form(std::string_view line, Diagnostic& diagnostic) {
    const std::string_view type = line.substr(0, line.find(": "));
    if (type.size() == line.size() || contains(type, " ") || !(type.ends_with("Error") || type.ends_with("Exception")))
        return false;
    diagnostic.tool = Tool::python;
    diagnostic.level = Level::error;
    diagnostic.message = line;
    return true;
}

bool only_sums_up(const Diagnostic& diagnostic) {
    if (equals_any(diagnostic.code, "LNK1120|LNK1169|LNK1319|MSB3721|MSB3073|MSB6006|MSB8066|PRJ0019|U1077"))
        return true;
    if (diagnostic.tool == Tool::make && diagnostic.message.starts_with('[')) return true;
    if (diagnostic.file.starts_with("collect2")) return !contains(diagnostic.message, "signal");
    return has_any(to_lower(diagnostic.message),
                   "linker command failed|final link failed|ptx assembly aborted|merge_elf failed|unfinished jobs|"
                   "error generating|returned non-zero exit status|error compiling objects|error building extension|"
                   "subprocess-exited-with-error|failed with exit|failed building wheel|failed-wheel-build|"
                   "could not build wheels|failed to build installable|metadata-generation-failed|command errored out|"
                   "legacy-install-failure|process completed with exit code|did not complete successfully");
}

} // namespace

Diagnostic parse_line(std::string_view line) {
    Diagnostic diagnostic;
    // MSBuild appends the project.
    if (const std::size_t open = line.rfind(" ["); open != std::string_view::npos && line.ends_with("proj]")) {
        const std::string_view project = last_element(line.substr(open + 2));
        diagnostic.target = project.substr(0, project.rfind('.'));
        line = line.substr(0, open);
    }
    const std::string plain = replace_all(replace_all(line, "：", ": "), "\u00A0:", ":");
    diagnostic.message = plain;
    for (const auto read : {read_cmake_form, read_toolkit_form, read_make_form, read_compiler_form, read_code_form,
                            read_linker_form, read_python_form})
        if (read(plain, diagnostic)) break;
    if (diagnostic.level == Level::error && only_sums_up(diagnostic)) diagnostic.level = Level::summary;
    if (diagnostic.level == Level::error || diagnostic.level == Level::output) find_topic(diagnostic);
    return diagnostic;
}

} // namespace cudagen::logs
