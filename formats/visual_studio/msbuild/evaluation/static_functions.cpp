#include "formats/visual_studio/msbuild/evaluation/condition.h"
#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/functions.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/files/paths.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <functional>

namespace cudagen::msbuild {
namespace {

using Result = Function::Result;

std::string with_slash(const std::string& path) { return path.empty() || ends_in_slash(path) ? path : path + '/'; }

Result combine(const Call& call) {
    std::string path;
    for (const std::string& part : call.arguments)
        if (!part.empty()) path = paths::is_absolute(part) ? part : with_slash(path) + part;
    return path;
}

Result full_path(const Call& call) {
    const std::string path = combine(call).value_or("");
    if (path.empty()) return std::nullopt;
    const std::string full = paths::resolve(call.scope.evaluation.folder, path);
    return ends_in_slash(path) ? with_slash(full) : full;
}

Result full_folder(const Call& call) {
    const Result path = full_path(call);
    return path ? Result(with_slash(*path)) : std::nullopt;
}

const std::string& file_above(const Call& call, const std::string& start, const std::string& name) {
    Evaluation& evaluation = call.scope.evaluation;
    return evaluation.session.find_above(paths::resolve(evaluation.folder, start), name);
}

Result path_of_file_above(const Call& call) {
    return file_above(call, call.size() > 1 ? call[1] : std::string(paths::parent(call.scope.file.path())), call[0]);
}

Result folder_of_file_above(const Call& call) {
    std::string_view path = file_above(call, call[0], call[1]);
    for (std::size_t levels = split_words(call[1], "/\\").size(); levels > 0; --levels)
        path = paths::parent(path);
    return std::string(path);
}

Result make_relative(const Call& call) {
    const std::string folder = paths::resolve(call.scope.evaluation.folder, call[0]);
    const std::string path = paths::relative(paths::resolve(folder, call[1]), folder);
    return ends_in_slash(call[1]) && path != "." ? with_slash(path) : path;
}

Result exists(const Call& call) {
    const auto found = path_exists(call[0], call.scope.evaluation.folder, call.scope.evaluation.session);
    return found == Truth::unknown ? std::nullopt : Function::truth(found == Truth::yes && !call[0].empty());
}

/// Takes a leading `v`, and drops what follows `-` or `+`. Absent parts are zero.
std::optional<std::vector<int>> lenient_version(std::string_view text) {
    text = trim(text.substr(0, text.find_first_of("-+")));
    auto parts = parse_dotted(text.substr(istarts_with(text, "v") ? 1 : 0));
    if (parts) parts->resize(4);
    return parts;
}

template <class Relation> Result compare_versions(const Call& call) {
    const auto left = lenient_version(call[0]);
    const auto right = lenient_version(call[1]);
    return left && right ? Function::truth(Relation{}(*left, *right)) : std::nullopt;
}

/// Whole numbers give a whole number, also in a division.
template <class Operation> Result calculate(const Call& call) {
    const auto left = parse_number(call[0]);
    const auto right = parse_number(call[1]);
    if (!left || !right) return std::nullopt;
    const double result = Operation{}(*left, *right);
    if (!std::isfinite(result) || std::abs(result) > 1e15) return std::nullopt;
    const bool whole = !contains(call[0], ".") && !contains(call[1], ".");
    return whole ? std::to_string(static_cast<long long>(result)) : fmt::format("{}", result);
}

struct Remainder {
    double operator()(double left, double right) const { return std::fmod(left, right); }
};

/// Only plain `{0}` holes.
Result format_string(const Call& call) {
    const std::string& pattern = call[0];
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const char c = pattern[at];
        if (c != '{' && c != '}') {
            text += c;
        } else if (pattern[at + 1] == c) {
            text += pattern[++at];
        } else {
            const std::size_t close = pattern.find('}', at);
            const auto index = parse_int(pattern.substr(at + 1, close - at - 1));
            if (c == '}' || close == std::string::npos || !index || static_cast<std::size_t>(*index) >= call.size() - 1)
                return std::nullopt;
            const std::string& argument = call[static_cast<std::size_t>(*index) + 1];
            call.scope.evaluation.spend(argument.size(), {});
            text += argument;
            at = close;
        }
    }
    return text;
}

template <std::string_view (*Part)(std::string_view)> Result part_of_path(const Call& call) {
    return std::string(Part(call[0]));
}

Result first_argument(const Call& call) { return call[0]; }

} // namespace

std::span<const Function> static_functions() {
    constexpr std::size_t many = Function::any_number;
    static constexpr auto functions = std::to_array<Function>({
        {"MSBuild::Add", 2, 2, calculate<std::plus<>>},
        {"MSBuild::Subtract", 2, 2, calculate<std::minus<>>},
        {"MSBuild::Multiply", 2, 2, calculate<std::multiplies<>>},
        {"MSBuild::Divide", 2, 2, calculate<std::divides<>>},
        {"MSBuild::Modulo", 2, 2, calculate<Remainder>},
        {"MSBuild::VersionEquals", 2, 2, compare_versions<std::equal_to<>>},
        {"MSBuild::VersionNotEquals", 2, 2, compare_versions<std::not_equal_to<>>},
        {"MSBuild::VersionGreaterThan", 2, 2, compare_versions<std::greater<>>},
        {"MSBuild::VersionGreaterThanOrEquals", 2, 2, compare_versions<std::greater_equal<>>},
        {"MSBuild::VersionLessThan", 2, 2, compare_versions<std::less<>>},
        {"MSBuild::VersionLessThanOrEquals", 2, 2, compare_versions<std::less_equal<>>},
        {"MSBuild::Escape", 1, 1, [](const Call& c) -> Result { return escape(c[0]); }, true},
        {"MSBuild::Unescape", 1, 1, [](const Call& c) -> Result { return unescape(c[0]); }, true},
        {"MSBuild::ValueOrDefault", 2, 2, [](const Call& c) -> Result { return c[c[0].empty() ? 1 : 0]; }, true},
        {"MSBuild::IsOSPlatform", 1, 1, [](const Call& c) { return Function::truth(iequals(c[0], "Windows")); }},
        {"MSBuild::IsOSUnixLike", 0, 0, [](const Call&) { return Function::truth(false); }},
        {"MSBuild::EnsureTrailingSlash", 1, 1, [](const Call& c) -> Result { return with_slash(c[0]); }, true},
        {"MSBuild::NormalizePath", 1, many, full_path, true},
        {"MSBuild::NormalizeDirectory", 1, many, full_folder, true},
        {"MSBuild::MakeRelative", 2, 2, make_relative},
        {"MSBuild::GetPathOfFileAbove", 1, 2, path_of_file_above},
        {"MSBuild::GetDirectoryNameOfFileAbove", 2, 2, folder_of_file_above},
        {"System.IO.Path::Combine", 1, many, combine, true},
        {"System.IO.Path::GetFullPath", 1, 1, full_path, true},
        {"System.IO.Path::GetDirectoryName", 1, 1, part_of_path<paths::parent>},
        {"System.IO.Path::GetExtension", 1, 1, part_of_path<paths::extension>},
        {"System.IO.Path::GetFileName", 1, 1, part_of_path<paths::filename>},
        {"System.IO.Path::GetFileNameWithoutExtension", 1, 1, part_of_path<paths::stem>},
        {"System.IO.Path::IsPathRooted", 1, 1, [](const Call& c) { return Function::truth(paths::is_absolute(c[0])); },
         true},
        {"System.IO.File::Exists", 1, 1, exists, true},
        {"System.IO.Directory::Exists", 1, 1, exists, true},
        {"System.Environment::GetEnvironmentVariable", 1, 1, [](const Call& c) { return environment_value(c[0]); }},
        {"System.String::Concat", 1, many, [](const Call& c) -> Result { return join(c.arguments, ""); }, true},
        {"System.String::Copy", 1, 1, first_argument, true},
        {"System.String::new", 1, 1, first_argument, true},
        {"System.String::Format", 1, many, format_string, true},
        {"System.String::Empty", 0, 0, [](const Call&) -> Result { return ""; }},
        {"System.String::IsNullOrEmpty", 1, 1, [](const Call& c) { return Function::truth(c[0].empty()); }},
        {"System.String::IsNullOrWhiteSpace", 1, 1, [](const Call& c) { return Function::truth(trim(c[0]).empty()); }},
    });
    return functions;
}

} // namespace cudagen::msbuild
