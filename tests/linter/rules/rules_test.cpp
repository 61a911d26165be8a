// Runs the examples on every rule's page, and the cases in <rule>.txt beside this file.
//
// A case starts with `=== its name` and is an Example. Each finding of that rule needs one line
// `expect: SEVERITY | part of the line it points at | part of the message`; a case with none must stay silent.
#include "support/strings.h"
#include "tests/helpers/example_tree.h"
#include "tests/helpers/test_data.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace cudagen::testing {
namespace {

std::vector<Finding> findings_of(const Rule& rule, ExampleTree& tree) {
    auto findings = tree.lint().findings;
    for (const Finding& finding : findings)
        if (finding.rule != &rule && finding.rule->name == "unreadable-project") ADD_FAILURE() << describe({finding});
    std::erase_if(findings, [&](const Finding& finding) { return finding.rule != &rule; });
    return findings;
}

bool meets(const Finding& finding, std::string_view expectation) {
    auto parts = split(expectation, '|');
    parts.resize(3);
    return name_of(finding.severity) == trim(parts[0]) &&
           contains(finding.where.file->line_at(finding.where.begin), trim(parts[1])) &&
           contains(finding.message, trim(parts[2]));
}

void run_case(const Rule& rule, std::string_view text) {
    SCOPED_TRACE(text.substr(0, text.find('\n')));
    ExampleTree tree(text.substr(text.find('\n')));
    auto findings = findings_of(rule, tree);
    const std::string found = describe(findings);
    for (const auto& [key, expectation] : tree.example.headers) {
        if (key != "expect") continue;
        const auto match =
            std::ranges::find_if(findings, [&](const Finding& finding) { return meets(finding, expectation); });
        ASSERT_NE(match, findings.end()) << "expected " << expectation << "\nfound:\n" << found;
        findings.erase(match);
    }
    EXPECT_EQ(describe(findings), "");
}

class EachRule : public ::testing::TestWithParam<const Rule*> {};

TEST_P(EachRule, BadExampleDrawsIt) {
    ExampleTree tree(GetParam()->bad);
    const auto findings = findings_of(*GetParam(), tree);
    ASSERT_FALSE(findings.empty()) << describe(tree.lint().findings);
    for (const Finding& finding : findings)
        EXPECT_LE(finding.severity, GetParam()->severity);
}

TEST_P(EachRule, GoodExampleIsClean) {
    ExampleTree tree(GetParam()->good);
    auto findings = tree.lint().findings;
    std::erase_if(findings, [](const Finding& finding) {
        return finding.severity == Severity::note && finding.rule != GetParam();
    });
    EXPECT_EQ(describe(findings), "");
}

TEST_P(EachRule, CasesHold) {
    const std::string cases =
        '\n' + disk().read(repository_path("tests/linter/rules/" + std::string(GetParam()->name) + ".txt"));
    constexpr std::string_view opening = "\n=== ";
    ASSERT_TRUE(contains(cases, opening));
    for (std::size_t at = cases.find(opening); at != std::string::npos;) {
        const std::size_t begin = at + opening.size();
        at = cases.find(opening, begin);
        run_case(*GetParam(), std::string_view(cases).substr(begin, at - begin));
    }
}

TEST_P(EachRule, NameAndCodeAreItsOwn) {
    EXPECT_EQ(find_rule(GetParam()->name), GetParam());
    EXPECT_EQ(find_rule(GetParam()->code), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Rules, EachRule, ::testing::ValuesIn(all_rules().begin(), all_rules().end()),
                         [](const auto& rule) { return replace_all(rule.param->name, "-", "_"); });

} // namespace
} // namespace cudagen::testing
