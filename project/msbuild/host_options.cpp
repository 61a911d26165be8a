#include "project/compiler_arguments.h"
#include "project/msbuild/compilers.h"

namespace cudagen::msbuild {

Setting<CRuntime> runtime_library(const Settings& host) {
    return converted(host.word("RuntimeLibrary"),
                     [](const std::string& word) { return word.empty() ? CRuntime::mt : parse_c_runtime(word); });
}

Setting<int> language_standard(const Settings& host) {
    return converted(host.word("LanguageStandard"), [](const std::string& word) -> std::optional<int> {
        constexpr std::string_view prefix = "stdcpp";
        if (!istarts_with(word, prefix)) return 0;
        return iends_with(word, "latest") ? 23 : parse_int(word.substr(prefix.size(), 2));
    });
}

CompileOptions host_options(const Settings& settings, const CompileContext& context) {
    CompileOptions options;
    options.defines = settings.list("PreprocessorDefinitions");
    options.include_folders = settings.folders("AdditionalIncludeDirectories");
    options.include_folders.append(Settings(context.evaluation).folders("IncludePath"));
    options.forced_includes = settings.list("ForcedIncludeFiles");
    options.standard = language_standard(settings);
    options.c_runtime = runtime_library(settings);
    if (const auto conforming = settings.flag("UseStandardPreprocessor"); !conforming.is(false))
        options.generated_arguments.entries.push_back({"/Zc:preprocessor", conforming.origin, conforming.is(true)});

    const ArgumentContext arguments{context.toolkit, context.evaluation.folder, true};
    List undefined = settings.list("UndefinePreprocessorDefinitions");
    for (Entry& entry : undefined.entries)
        entry.text.insert(0, "/U");
    apply_host_arguments(undefined, arguments, options);
    options.arguments = settings.command_line("AdditionalOptions");
    apply_host_arguments(options.arguments, arguments, options);
    return options;
}

} // namespace cudagen::msbuild
