// Generates projects for random requests, and reads them back with the linter's own readers.

#include "generator/generate_project.h"
#include "generator/names.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "tests/helpers/example_tree.h"
#include "toolkit/libraries.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace cudagen::generator {
namespace {

class RequestMaker {
public:
    explicit RequestMaker(unsigned seed) : engine_(seed) {}

    template <class Range> auto pick(const Range& range) { return range[engine_() % std::size(range)]; }
    bool one_in(unsigned count) { return engine_() % count == 0; }

    Request request(const Toolkit& toolkit) {
        Request made{.toolkit = toolkit.version};
        if (one_in(8)) made.build_systems = one_in(2) ? BuildSystems::cmake : BuildSystems::visual_studio;
        while (one_in(2))
            made.gpus.push_back({pick((one_in(8) ? pick(toolkits()) : toolkit).architectures)});
        if (one_in(4)) made.visual_studio_year = pick(toolsets()).year;
        if (one_in(8)) made.toolset = pick(toolsets()).name;
        if (one_in(4)) made.standard = pick(std::vector{3, 11, 14, 17, 20, 23});
        if (one_in(4)) made.static_cuda_runtime = one_in(2);
        made.static_c_runtime = one_in(3);
        made.relocatable = one_in(4);
        made.verbose_ptxas = one_in(4);
        while (one_in(3))
            made.libraries.push_back(
                pick(std::vector<std::string>{"cublas", "cufft", "curand", "cusparse", "cusolver", "nvrtc", "driver"}));
        return made;
    }

private:
    std::mt19937 engine_;
};

void add_source_facts(const std::string& prefix, const Source& source, bool with_standard,
                      std::set<std::string>& facts) {
    const CompileOptions& options = *source.options;
    const std::string file = prefix + source.path + ' ';
    facts.insert(file + '/' + std::string(name_of(options.c_runtime.value.value())));
    if (with_standard) facts.insert(file + "C++" + std::to_string(options.standard.value.value()));
    for (const Entry& folder : options.include_folders.entries)
        if (!parse_toolkit_path(folder.text)) facts.insert(file + "-I" + folder.text);
    for (const Entry& define : options.defines.entries)
        if (define.text == "NDEBUG" || define.text.ends_with("_BUILDING")) facts.insert(file + "-D" + define.text);
    if (source.compiler != Compiler::nvcc) return;
    for (const ArchitectureEntry& entry : options.architectures.entries)
        facts.insert(file + entry.code.str());
    facts.insert(file +
                 fmt::format("rdc={} -G={}", options.relocatable.value.value(), options.device_debug.value.value()));
    for (const List* list : {&options.arguments, &options.generated_arguments, &options.host_arguments})
        for (const Entry& argument : list->entries)
            for (const std::string option : {"--ptxas-options=-v", "/Zc:preprocessor", "-lineinfo"})
                if (contains(argument.text, option)) facts.insert(file + option);
}

/// What one configuration builds, in words that do not depend on the build system.
std::set<std::string> facts_of(const Workspace& workspace, const std::string& configuration_name, bool with_standard) {
    std::set<std::string> facts;
    for (const auto& project : workspace.projects) {
        const auto configuration = std::ranges::find(project->configurations, configuration_name, &Configuration::name);
        if (configuration == project->configurations.end()) continue;
        for (const Target& target : configuration->targets) {
            const std::string prefix = cmake_target_name(target.name) + ": ";
            facts.insert(prefix + "kind " + std::to_string(static_cast<int>(target.kind)));
            for (const Dependency& dependency : target.dependencies)
                facts.insert(prefix + "links " + cmake_target_name(dependency.target->name));
            for (const Entry& input : target.libraries.entries)
                if (const std::string name = library_name(input.text);
                    target.is_linked() && input.origin.is_written() && find_cuda_library(name) != nullptr &&
                    name != "cudadevrt")
                    facts.insert(prefix + "-l" + name);
            for (const Source& source : target.sources)
                if (source.compiler != Compiler::none) add_source_facts(prefix, source, with_standard, facts);
        }
    }
    return facts;
}

void expect_clean_and_alike(const NewProject& project) {
    const BuildSettings& settings = project.description.settings;
    MemoryFileSystem files;
    for (const GeneratedFile& file : project.files)
        files.put("/new/" + file.path, file.bytes);
    FileCache cache(files);
    const Workspace workspace = read_workspace({"/new"}, {.toolkit = settings.toolkit, .jobs = 1}, cache);
    LintResult result = lint(workspace, {{}, filtered(all_rules(), &Rule::on_by_default)});
    if (contains(files.read("/new/cudagen.toml"), R"(ignore = ["arch-deprecated"])"))
        std::erase_if(result.findings, [](const Finding& finding) { return finding.rule->name == "arch-deprecated"; });
    EXPECT_EQ(testing::describe(result.findings), "");
    for (const UncheckedProject& unchecked : result.unchecked)
        ADD_FAILURE() << unchecked.project << ": " << unchecked.reason;
    if (!settings.with_cmake || !settings.with_visual_studio) return;
    for (const std::string configuration : {"Debug", "Release"}) {
        const auto visual_studio = facts_of(workspace, configuration + "|x64", settings.msvc_takes_standard());
        const auto cmake = facts_of(workspace, configuration + "|windows", settings.msvc_takes_standard());
        std::vector<std::string> differences;
        std::ranges::set_symmetric_difference(visual_studio, cmake, std::back_inserter(differences));
        EXPECT_FALSE(cmake.empty());
        EXPECT_EQ(join(differences, "\n"), "") << configuration;
    }
}

std::vector<ProjectTemplate> templates_for_both_build_systems() {
    std::vector<ProjectTemplate> templates = built_in_templates();
    std::erase_if(templates, [](const ProjectTemplate& source) { return source.needs.torch; });
    return templates;
}

TEST(Sweep, EveryAcceptedRequestLintsCleanAndMeansTheSameInBothBuildSystems) {
    const std::vector<ProjectTemplate> templates = templates_for_both_build_systems();
    const std::vector<std::string> names{"Demo", "My Project", "test", "Größe", "3d-fft.v2"};
    int accepted = 0;
    int refused = 0;
    for (unsigned seed = 0; seed < 240 && !HasFailure(); ++seed) {
        RequestMaker maker(seed);
        const Toolkit& toolkit = toolkits()[seed % toolkits().size()];
        const ProjectTemplate source = maker.pick(templates);
        SCOPED_TRACE(fmt::format("seed {}: {} with CUDA {}", seed, source.name, toolkit.version.str()));
        std::optional<NewProject> project;
        try {
            const std::string name = maker.pick(names);
            project = generate_project(name, source, maker.request(toolkit), {});
        } catch (const Error& refusal) {
            ++refused;
            EXPECT_TRUE(contains(refusal.what(), "; use ") || contains(refusal.what(), " takes ")) << refusal.what();
            continue;
        }
        ++accepted;
        expect_clean_and_alike(*project);
    }
    RecordProperty("accepted", accepted);
    RecordProperty("refused", refused);
    EXPECT_GT(accepted, 80);
    EXPECT_GT(refused, 40);
}

TEST(Sweep, EveryToolkitGeneratesWithItsDefaults) {
    for (const ProjectTemplate& source : templates_for_both_build_systems()) {
        const Version oldest = is_one_of(source.name, {"vector", "hello", "thrust"}) ? Version{4, 0} : Version{11, 0};
        for (const Toolkit& toolkit : toolkits()) {
            if (toolkit.version < oldest) continue;
            SCOPED_TRACE(source.name + " with CUDA " + toolkit.version.str());
            const NewProject project = generate_project("Demo", source, {.toolkit = toolkit.version}, {});
            EXPECT_EQ(toolset_fit(toolkit, *project.description.settings.visual_studio.toolset), Fit::yes);
            if (source.name == "vector") expect_clean_and_alike(project);
        }
    }
}

} // namespace
} // namespace cudagen::generator
