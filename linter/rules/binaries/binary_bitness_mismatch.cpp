#include "linter/analysis/binaries/links.h"
#include "linter/binary_context.h"

#include <fmt/core.h>

namespace cudagen::rules::binary_bitness_mismatch {
namespace {

using binary::Binary;

constexpr std::string_view remedy = "build all of them as 64-bit, since CUDA 12 and later build nothing else";

void check(BinaryContext& context) {
    const auto bits_of = [](const Binary& object) { return object.bits == 0 ? "" : std::to_string(object.bits); };
    for (const BinaryLink& link : links_among(context.artifacts))
        for (const OddObjects& odd : odd_objects(link, bits_of))
            odd.report(context, link.is_certain ? Severity::error : Severity::warning, "{} is {}-bit, and {} is {}-bit")
                .causes(odd.usual->for_windows
                            ? "a link of both will fail with LNK1112, \"module machine type conflicts with target\""
                            : "a link of both will fail, since the linker finds one of them \"incompatible\"")
                .advise(remedy);

    const NeededFiles needed(context.inventory);
    for (const Binary& binary : context.inventory.binaries)
        for (const Binary* library : needed.of(binary))
            if (binary.bits != 0 && library->bits != 0 && binary.bits != library->bits)
                context
                    .report(Severity::warning, binary.path, library->own_name,
                            fmt::format("it is {}-bit, and the {} beside it is {}-bit", binary.bits,
                                        short_name(*library), library->bits))
                    .causes(fmt::format("unless another copy is found, it will not start ({})",
                                        binary.for_windows ? "error 0xc000007b" : "\"wrong ELF class\""))
                    .advise(remedy);
}

} // namespace

extern constinit const Rule rule{
    .name = "binary-bitness-mismatch",
    .code = "CG340",
    .severity = Severity::error,
    .summary = "Built files of one link or program are 32-bit and 64-bit",
    .explanation = R"(
`cudagen inspect` reports this. A link of 32-bit and 64-bit objects fails, on Windows with LNK1112. A program that
finds a library of the other kind does not start, on Windows with error 0xc000007b.

The objects and static libraries that are named together count as one link, and so does each static library. Objects
that only share a folder get a warning, and so does a program with such a library beside it.
)",
    .bad = R"(
args: kernel.o util.o
--- build.sh
nvcc -c kernel.cu
g++ -c -m32 util.cpp
)",
    .good = R"(
args: kernel.o util.o
--- build.sh
nvcc -c kernel.cu
g++ -c -m64 util.cpp
)",
    .check_binaries = check,
};

} // namespace cudagen::rules::binary_bitness_mismatch
