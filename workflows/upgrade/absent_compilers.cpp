#include "workflows/upgrade/other_machine.h"

#include "model/build_system.h"
#include "model/edit/statement.h"
#include "model/edit/variable_uses.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::upgrading {
namespace {

using edit::Statement;

/// A word such as `/usr/bin/g++-5` or `g++$(GCC_VERSION)`.
struct NamedCompiler {
    /// With its folder.
    std::string_view written;
    std::string_view plain_name;
    /// As it is run.
    std::string program;
};

bool is_version_suffix(std::string_view text) {
    return text.size() > 1 && text.starts_with('-') && Version::parse(text.substr(1));
}

/// Replaces a variable at the end of the text, if the file gives it one value.
std::string with_variable(std::string_view text, const std::vector<Statement>& statements) {
    const std::size_t dollar = text.find('$');
    if (dollar == std::string_view::npos || text.size() < dollar + 4) return std::string(text);
    const std::string_view name = text.substr(dollar + 2, text.size() - dollar - 3);
    const auto setter = std::ranges::find(statements, name, &Statement::variable);
    if (std::ranges::count(statements, name, &Statement::variable) != 1 || setter->values.empty()) return {};
    return std::string(text.substr(0, dollar)) + std::string(trim(text_of(setter->values.back().span)));
}

std::optional<NamedCompiler> as_versioned_compiler(std::string_view word, const std::vector<Statement>& statements) {
    const std::string_view file_name = paths::filename(word);
    const std::string_view folder = word.substr(0, word.size() - file_name.size());
    if (!folder.empty() && (!folder.starts_with('/') || contains(folder, "$"))) return std::nullopt;
    for (const std::string_view name : {"clang++", "clang", "g++", "gcc"}) {
        const std::string suffix =
            file_name.starts_with(name) ? with_variable(file_name.substr(name.size()), statements) : "";
        if (is_version_suffix(suffix)) return NamedCompiler{word, name, fmt::format("{}{}{}", folder, name, suffix)};
    }
    return std::nullopt;
}

bool is_installed(const std::string& program, const Host& host) {
    return program.starts_with('/') ? host.has_file(program) : !host.find_on_path(program).empty();
}

bool reaches_nvcc(const std::string& program, const Configuration& configuration) {
    return std::ranges::any_of(configuration.targets, [&](const Target& target) {
        return std::ranges::any_of(target.sources,
                                   [&](const Source& source) { return source.options->host_compiler.is(program); });
    });
}

void judge_compiler(RuleContext& context, const Statement& statement, const NamedCompiler& compiler, const Host& host) {
    const bool is_used = reaches_nvcc(compiler.program, context.configuration);
    if (is_installed(compiler.program, host) || (statement.is_conditional && !is_used)) return;
    const bool sets_the_compiler =
        is_one_of(statement.variable, {"CC", "CXX", "CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER", "CUDA_HOST_COMPILER"});
    const std::string_view folder = compiler.written.substr(0, compiler.written.rfind('/') + 1);
    std::string plain = std::string(folder) + std::string(compiler.plain_name);
    if (!is_installed(plain, host)) plain = compiler.plain_name;
    const Origin at{statement.span.file->span_of(compiler.written), statement.span};
    Finding& finding =
        context.report(is_used || sets_the_compiler ? Severity::error : Severity::warning, at.span, compiler.program,
                       fmt::format("the project asks for {}, which this machine does not have", compiler.program));
    finding.causes("the build will stop with \"No such file or directory\"")
        .advise(fmt::format("use {}, or install that version", plain));
    if (is_installed(plain, host)) finding.fix(Intent::correction(Intent::Subject::toolkit_paths, at, plain));
}

bool names_a_compiler(std::string_view text) {
    return contains(text, "g++") || contains(text, "gcc") || contains(text, "clang");
}

} // namespace

void report_absent_compilers(RuleContext& context, const Host& host) {
    if (context.project.build_system->editor == nullptr) return;
    edit::ParsedFiles files;
    for (const SourceFile* file : edit::build_files_of(context.configuration)) {
        if (!names_a_compiler(file->text())) continue;
        const std::vector<Statement>& statements = files.outline(*file, context.project);
        for (const Statement& statement : statements)
            for (const Statement::Value& value : statement.values)
                for (const std::string_view word : split_words(text_of(value.span), " \t\r\n\"'=;\\"))
                    if (const auto compiler = as_versioned_compiler(word, statements))
                        judge_compiler(context, statement, *compiler, host);
    }
}

} // namespace cudagen::upgrading
