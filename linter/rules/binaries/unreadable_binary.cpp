#include "linter/binary_context.h"

namespace cudagen::rules::unreadable_binary {
namespace {

void check(BinaryContext& context) {
    for (const binary::Omission& file : context.inventory.unreadable)
        context.report(Severity::error, file.path, "", file.reason).causes("what could not be read was not checked");
}

} // namespace

extern constinit const Rule rule{
    .name = "unreadable-binary",
    .code = "CG840",
    .severity = Severity::error,
    .summary = "A built file or an archive is cut short, is damaged, or passes a limit",
    .explanation = R"(
`cudagen inspect` reports this, and still judges the other files. The usual cause is a download or a copy that
did not finish.

Archives may lie 4 deep inside each other, and those of one file may unpack to 32 GiB.
)",
    .bad = R"(
args: copy.o
--- build.sh
nvcc -c kernel.cu
head -c 1000 kernel.o >copy.o
)",
    .good = R"(
args: copy.o
--- build.sh
nvcc -c kernel.cu
cp kernel.o copy.o
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::unreadable_binary
