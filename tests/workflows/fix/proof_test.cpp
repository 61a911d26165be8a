#include "linter/settings/rule_selection.h"
#include "support/text/strings.h"
#include "tests/helpers/example_tree.h"
#include "workflows/fix/fixer.h"
#include "workflows/fix/offers.h"
#include "workflows/fix/proof.h"

#include <gtest/gtest.h>

namespace cudagen::testing {
namespace {

constexpr std::string_view two_programs = R"(args: --toolkit 13.0
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.28)
set(CMAKE_CUDA_ARCHITECTURES 86)
project(app CXX CUDA)
set(STD 14)
add_executable(a a.cu main.cpp)
set_target_properties(a PROPERTIES CUDA_STANDARD ${STD})
target_link_libraries(a PRIVATE m)
add_executable(b b.cu)
# more
--- a.cu
#include <thrust/sort.h>
--- main.cpp
--- b.cu
)";

std::vector<Intent> for_first_target(const Reading& reading, Intent intent) {
    std::vector<Intent> intents;
    intent.project = reading.workspace.projects.at(0).get();
    for (const Configuration& configuration : intent.project->configurations) {
        intent.configuration = &configuration;
        intent.target = &configuration.targets.at(0);
        if (intent.subject == Intent::Subject::cuda_standard)
            intent.at = intent.target->sources.at(0).options->standard.origin;
        intents.push_back(intent);
    }
    return intents;
}

/// What the proof says of a replacement in CMakeLists.txt that was made for an intent about the target `a`.
std::string verdict_on(const Intent& intent, std::string_view more, std::string_view from, std::string_view to) {
    const ExampleTree tree(replace_all(two_programs, "# more", more));
    Session session(tree.files);
    const Reading before = session.read(tree.inputs, tree.read_options);
    session.put("/tree/CMakeLists.txt", replace_all(tree.files.read("/tree/CMakeLists.txt"), from, to));
    return unintended_change(before.workspace, session.read(tree.inputs, tree.read_options).workspace,
                             for_first_target(before, intent));
}

Intent standard_17() { return {.subject = Intent::Subject::cuda_standard, .value = "17"}; }

TEST(Proof, AcceptsWhatTheIntentNames) { EXPECT_EQ(verdict_on(standard_17(), "", "STD 14", "STD 17"), ""); }

TEST(Proof, NamesEachOtherUseOfASharedVariable) {
    for (const auto& [use, change] : std::initializer_list<std::pair<const char*, const char*>>{
             {"target_include_directories(a PRIVATE cxx${STD})", "the include folders of a.cu (a)"},
             {"target_compile_definitions(a PRIVATE LEVEL=${STD})", "the macro definitions of a.cu (a)"},
             {"set_target_properties(a PROPERTIES CXX_STANDARD ${STD})", "the language standard of main.cpp (a)"},
             {"set_target_properties(b PROPERTIES CUDA_STANDARD ${STD})", "the language standard of b.cu (b)"},
             {"target_link_libraries(b PRIVATE compat${STD})", "the libraries of b"},
             {"target_sources(a PRIVATE shim${STD}.cpp)", "the list of sources of a"},
             {"add_library(compat${STD} STATIC b.cu)", "the targets of CMakeLists.txt"}}) {
        const std::string verdict = verdict_on(standard_17(), use, "STD 14", "STD 17");
        EXPECT_TRUE(contains(verdict, change)) << use << ": " << verdict;
    }
}

TEST(Proof, AnAdditionMayNotDropAnEntry) {
    const Intent link{.action = Intent::Action::append, .subject = Intent::Subject::libraries, .value = "dl"};
    EXPECT_EQ(verdict_on(link, "", "PRIVATE m", "PRIVATE m dl"), "");
    EXPECT_TRUE(contains(verdict_on(link, "", "PRIVATE m", "PRIVATE dl"), "the libraries of a"));
}

TEST(Proof, ARemovalMayNotDropANeighbour) {
    const Intent unlink{.action = Intent::Action::remove, .subject = Intent::Subject::libraries, .old_value = "dl"};
    constexpr std::string_view more = "target_link_libraries(a PRIVATE dl rt)";
    EXPECT_EQ(verdict_on(unlink, more, "PRIVATE dl rt", "PRIVATE rt"), "");
    EXPECT_TRUE(contains(verdict_on(unlink, more, "PRIVATE dl rt", "PRIVATE"), "the libraries of a"));
}

TEST(Proof, RefusesAResultThatCannotBeRead) {
    EXPECT_TRUE(contains(verdict_on(standard_17(), "", "STD 14)", "STD \"17)"), "could not be read"));
}

TEST(Proof, ASharedVariableStaysAndItsUserIsRepaired) {
    const ExampleTree tree(replace_all(two_programs, "# more", "target_include_directories(a PRIVATE cxx${STD})"));
    const auto check = [](Session& session, const Reading& after) {
        EXPECT_TRUE(contains(session.files().read("/tree/CMakeLists.txt"), "set(STD 14)"));
        const Target& target = after.workspace.projects.at(0)->configurations.at(0).targets.at(0);
        EXPECT_TRUE(target.sources.at(0).options->standard.is(17));
    };
    Session direct(tree.files, tree.inputs);
    const Reading before = direct.read(tree.inputs, tree.read_options);
    apply_proved(direct, before, for_first_target(before, standard_17()));
    check(direct, direct.read(tree.inputs, tree.read_options));

    Session fixed(tree.files, tree.inputs);
    fix_findings({tree.inputs, tree.read_options, {.rules = rules_named("language-standard")}}, {.unsafe = true},
                 fixed);
    check(fixed, fixed.read(tree.inputs, tree.read_options));
}

/// Reports each of three words in the build file. Only the fix for "good" cures its finding without doing harm.
void report_words(RuleContext& context) {
    const SourceFile& build_file = *context.configuration.origin.span.file;
    for (const std::string word : {"good", "stubborn", "harmful"}) {
        const std::size_t at = build_file.text().find('#' + word);
        if (at == std::string_view::npos) continue;
        const Span place = build_file.span(at, at + word.size() + 1);
        const std::map<std::string, std::string> cures{
            {"good", "#"}, {"stubborn", "#stubborn still"}, {"harmful", "target_compile_definitions(b PRIVATE X)"}};
        context.report(Severity::warning, place, word, word).fix(Intent::replace_text(place, cures.at(word)));
    }
}

TEST(Offers, AreKeptThoughAFindingWithTheSameSubjectCannotBeRepaired) {
    const auto check = [](RuleContext& context) {
        const SourceFile& build_file = *context.configuration.origin.span.file;
        for (const std::string_view word : split_words(build_file.text())) {
            const Span place = build_file.span_of(word);
            if (is_one_of(word, {"#good", "#stubborn"}))
                context.report(Severity::warning, place, "", "a word")
                    .fix(Intent::replace_text(place, word == "#good" ? "#" : "#stubborn"));
        }
    };
    const Rule rule{.name = "words", .code = "CG699", .fix = FixSafety::safe, .check = check};
    const ExampleTree tree(replace_all(two_programs, "# more", "#good\n#stubborn"));
    const LintJob job{tree.inputs, tree.read_options, {.rules = {&rule}}};
    Session session(tree.files, tree.inputs);
    LintRun run = run_lint(job, session);
    keep_proved_fixes(job, session, run);
    ASSERT_EQ(run.result.findings.size(), 2);
    EXPECT_EQ(run.result.findings[0].safety, FixSafety::safe);
    EXPECT_EQ(run.result.findings[1].safety, FixSafety::none);
    EXPECT_EQ(fix_findings(job, {}, session).repaired_count(), 1);
}

TEST(Offers, AreNotKeptForARefusedFixWhoseLineReadsLikeARepairedOne) {
    const ExampleTree tree(R"(
args: --toolkit 12.4
--- CMakeLists.txt
cmake_minimum_required(VERSION 3.24)
project(App CUDA)
add_executable(a a.cu)
add_executable(b b.cu)
set(A
  8.6)
set(B
  8.6)
set_target_properties(a PROPERTIES CUDA_ARCHITECTURES ${A})
set_target_properties(b PROPERTIES CUDA_ARCHITECTURES ${B})
target_compile_definitions(b PRIVATE CAP=${B})
--- a.cu
--- b.cu
)");
    const LintJob job{tree.inputs, tree.read_options, {.rules = {find_rule("arch-malformed")}}};
    Session session(tree.files, tree.inputs);
    LintRun run = run_lint(job, session);
    keep_proved_fixes(job, session, run);
    ASSERT_EQ(run.result.findings.size(), 2);
    EXPECT_EQ(run.result.findings[1].safety, FixSafety::none);
    EXPECT_EQ(fix_findings(job, {}, session).repaired_count(), 1);
}

TEST(Offers, AreExactlyWhatTheFixerDoes) {
    const Rule rule{.name = "words", .code = "CG699", .fix = FixSafety::safe, .check = report_words};
    const ExampleTree tree(replace_all(two_programs, "# more", "#good\n#stubborn\n#harmful"));
    const LintJob job{tree.inputs, tree.read_options, {.rules = {&rule}}};
    Session session(tree.files, tree.inputs);
    LintRun run = run_lint(job, session);
    keep_proved_fixes(job, session, run);
    EXPECT_TRUE(session.changes().empty());
    const std::vector<Finding>& findings = run.result.findings;
    ASSERT_EQ(findings.size(), 3);
    EXPECT_EQ(findings[0].safety, FixSafety::safe);
    EXPECT_EQ(findings[1].safety, FixSafety::none);
    EXPECT_TRUE(contains(findings[1].help, "would not have cured it")) << findings[1].help;
    EXPECT_EQ(findings[2].safety, FixSafety::none);
    EXPECT_TRUE(contains(findings[2].help, "the macro definitions of b.cu")) << findings[2].help;

    EXPECT_EQ(fix_findings(job, {}, session).repaired_count(), 1);
    EXPECT_TRUE(session.files().read("/tree/CMakeLists.txt").ends_with("#\n#stubborn\n#harmful\n"));
}

} // namespace
} // namespace cudagen::testing
