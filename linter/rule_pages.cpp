#include "linter/rule_pages.h"

#include "linter/example.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <array>

namespace cudagen {
namespace {

enum class PageStyle { terminal, markdown };

std::string_view family_title(const Rule& rule) {
    constexpr std::array<std::string_view, 8> titles{
        "Linking",           "C runtime", "Bitness",     "GPU architectures",
        "Toolkit and tools", "Compiling", "CUDA source", "Input"};
    return titles.at(static_cast<std::size_t>(rule.code.at(2) - '1'));
}

std::string_view fix_name(FixSafety safety) {
    constexpr std::array<std::string_view, 3> names{"", "safe", "unsafe"};
    return names.at(static_cast<std::size_t>(safety));
}

std::string traits_of(const Rule& rule) {
    constexpr std::array<std::string_view, 3> fixes{"no automatic fix", "fixed by `--fix`",
                                                    "fixed by `--fix --unsafe-fixes`"};
    return fmt::format("{}, {}, {}{}", rule.code, name_of(rule.severity), fixes.at(static_cast<std::size_t>(rule.fix)),
                       rule.on_by_default ? "" : ", off unless selected");
}

/// "App.vcxproj (CUDA 10.0, Debug|Win32)".
std::string caption_of(const Example::File& file) {
    std::vector<std::string> details;
    for (const auto& [key, value] : file.settings) {
        if (key == "cuda") details.push_back(value == "none" ? "no CUDA import" : "CUDA " + value);
        else if (value != "none") details.push_back(replace_all(value, ",", ", "));
    }
    return details.empty() ? file.name : fmt::format("{} ({})", file.name, join(details, "; "));
}

std::string_view language_of(const Example::File& file) {
    const auto extension = paths::extension(file.name);
    if (is_one_of(extension, {".txt", ".cmake"})) return "cmake";
    if (extension == ".sh") return "sh";
    if (extension == ".py") return "python";
    if (is_one_of(extension, {"", ".mk"})) return "make";
    if (is_one_of(extension, {".sln", ".toml", ".json", ".cmd"})) return "text";
    return extension.starts_with(".c") || extension.starts_with(".h") ? "cpp" : "xml";
}

std::string render_file(const Example::File& file, PageStyle style) {
    const auto text = trim(file.text);
    if (style == PageStyle::markdown)
        return caption_of(file) +
               (text.empty() ? "\n\n" : fmt::format(":\n\n```{}\n{}\n```\n\n", language_of(file), text));
    return "  " + caption_of(file) +
           (text.empty() ? "\n" : fmt::format(":\n      {}\n", replace_all(text, "\n", "\n      ")));
}

/// Leaves out the files that `shown` has already, and empty ones that tell nothing.
std::string render_example(std::string_view title, const Example& example, const Example& shown, PageStyle style) {
    std::string heading(title);
    if (const auto arguments = example.headers.find("args"); arguments != example.headers.end())
        heading += fmt::format(", with `{}`", arguments->second);
    std::string page = style == PageStyle::markdown ? fmt::format("**{}**\n\n", heading) : '\n' + heading + '\n';
    for (const Example::File& file : example.files)
        if (!has_item(shown.files, file) && (!trim(file.text).empty() || !file.settings.empty()))
            page += render_file(file, style);
    return page;
}

std::string render_examples(const Rule& rule, PageStyle style) {
    const Example bad = Example::parse(rule.bad);
    return render_example("Wrong", bad, {}, style) + render_example("Right", Example::parse(rule.good), bad, style);
}

} // namespace

std::string rule_page(const Rule& rule) {
    return fmt::format("{} ({})\n\n{}.\n\n{}\n{}", rule.name, traits_of(rule), rule.summary, trim(rule.explanation),
                       render_examples(rule, PageStyle::terminal));
}

std::string rule_list() {
    std::string list;
    std::string_view family;
    for (const Rule* rule : all_rules()) {
        if (family_title(*rule) != family) {
            family = family_title(*rule);
            list += fmt::format("{}{}\n", list.empty() ? "" : "\n", family);
        }
        list += fmt::format("  {}  {:<27}{:<9}{}\n", rule->code, rule->name, name_of(rule->severity), rule->summary);
    }
    return list;
}

Json rule_json(const Rule& rule) {
    Json fix;
    if (rule.fix != FixSafety::none) fix = Json::object().set("safety", fix_name(rule.fix));
    return Json::object()
        .set("rule", rule.name)
        .set("code", rule.code)
        .set("family", rule.family())
        .set("severity", name_of(rule.severity))
        .set("default", rule.on_by_default)
        .set("fix", std::move(fix))
        .set("summary", rule.summary)
        .set("explanation", trim(rule.explanation));
}

std::string rule_reference() {
    std::string table = "| Code | Rule | Level | Fix | Finds |\n|---|---|---|---|---|\n";
    std::string pages;
    std::string_view family;
    for (const Rule* rule : all_rules()) {
        table += fmt::format("| {0} | [{1}](#{1}) | {2} | {3} | {4} |\n", rule->code, rule->name,
                             name_of(rule->severity), fix_name(rule->fix), replace_all(rule->summary, "|", "\\|"));
        if (family_title(*rule) != family) {
            family = family_title(*rule);
            pages += fmt::format("## {}\n\n", family);
        }
        pages += fmt::format("### {}\n\n{}. ({})\n\n{}\n\n{}", rule->name, rule->summary, traits_of(*rule),
                             trim(rule->explanation), render_examples(*rule, PageStyle::markdown));
    }
    return fmt::format(R"(# Rules

<!-- Made from linter/rules/ by `./dev docs`. -->

An **error** means that the build or the run will fail. A **warning** means that it very likely will, or that it
depends on something not known. A **note** is worth knowing, and leaves the exit code alone. A rule drops a level
where its evidence is weaker. `cudagen explain RULE` prints the same pages offline.

A .vcxproj example shows only the part that matters. Unless its caption says otherwise, the project builds
kernel.cu and main.cpp into a program, for Release|x64 with CUDA 12.4.

{}
{}
)",
                       table, trim(pages));
}

} // namespace cudagen
