#include "binary/artifact.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>
#include <set>

namespace cudagen::binary {
namespace {

/// Whether `prefix` starts a word and a number of two digits or more follows it, as in "_sm90" or "/sm_90".
bool has_numbered_word(std::string_view name, std::string_view prefix) {
    for (std::size_t at = ifind(name, prefix); at != std::string_view::npos; at = ifind(name, prefix, at + 1)) {
        std::string_view rest = name.substr(at + prefix.size());
        if (rest.starts_with('_') || rest.starts_with('-')) rest.remove_prefix(1);
        if ((at == 0 || !is_letter(name[at - 1])) && rest.size() >= 2 && is_digit(rest[0]) && is_digit(rest[1]))
            return true;
    }
    return false;
}

/// A wheel's own name, such as a-1.0+cu121.whl, holds for all its files alike.
std::string_view distinguishing_part(const Artifact& artifact) {
    const std::string& around = artifact.first().package.empty() ? artifact.first().input : artifact.first().package;
    return std::string_view(artifact.path).substr(std::min(around.size(), artifact.path.size()));
}

} // namespace

bool Artifact::has_device_code() const { return std::ranges::any_of(binaries, &Binary::has_device_code); }

std::vector<GpuCode> Artifact::architectures() const {
    std::set<GpuCode> codes;
    for (const Binary& binary : binaries)
        for (const GpuCode code : binary.architectures())
            codes.insert(code);
    return {codes.begin(), codes.end()};
}

std::optional<Version> Artifact::toolkit() const {
    std::optional<Version> newest;
    for (const Binary& binary : binaries)
        newest = std::max(newest, binary.toolkit());
    return newest;
}

std::optional<Version> Artifact::needed_cuda() const {
    const auto major = first().shared_runtime_major();
    return std::max(toolkit(), major ? std::optional(Version{*major}) : std::nullopt);
}

bool Artifact::is_named_for_cuda_version() const {
    return has_numbered_word(distinguishing_part(*this), "cu") || has_numbered_word(distinguishing_part(*this), "cuda");
}

bool Artifact::is_named_for_generation() const { return names_generation(distinguishing_part(*this)); }

std::vector<Artifact> artifacts_of(const Inventory& inventory) {
    std::vector<Artifact> artifacts;
    for (auto first = inventory.binaries.begin(); first != inventory.binaries.end();) {
        const std::string& library = first->static_library;
        const auto end = std::find_if(first + 1, inventory.binaries.end(), [&](const Binary& binary) {
            return library.empty() || binary.static_library != library;
        });
        artifacts.push_back({library.empty() ? first->path : library, {first, end}});
        first = end;
    }
    return artifacts;
}

bool names_generation(std::string_view name) {
    return has_numbered_word(name, "sm") || std::ranges::any_of(split_words(name, "/_-.:"), [](std::string_view word) {
               return is_one_of_ignoring_case(word, {"volta", "turing", "ampere", "ada", "hopper", "blackwell"});
           });
}

std::string describe(const std::vector<GpuCode>& codes) { return join_in_words(transformed(codes, &GpuCode::str)); }

} // namespace cudagen::binary
