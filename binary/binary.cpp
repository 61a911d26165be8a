#include "binary/binary.h"

#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <algorithm>
#include <set>

namespace cudagen::binary {
namespace {

/// "cudart" for libcudart.so.12, cudart64_12.dll, and libcudart-1a2b3c4d.so.12 as a wheel renames it.
std::string library_stem(std::string_view name) {
    const std::string lower = to_lower(paths::filename(name));
    const std::size_t begin = lower.starts_with("lib") ? 3 : 0;
    return lower.substr(begin, lower.find_first_of("-._0123456789") - begin);
}

std::optional<int> number_after(std::string_view text, std::string_view marker) {
    const std::size_t at = text.find(marker);
    if (at == std::string_view::npos) return std::nullopt;
    const std::string_view rest = text.substr(at + marker.size());
    return parse_int(rest.substr(0, rest.find_first_not_of("0123456789")));
}

} // namespace

std::vector<GpuCode> Container::architectures() const {
    std::set<GpuCode> codes;
    for (const Image& image : images)
        if (image.form != Image::Form::other) codes.insert(image.code);
    return {codes.begin(), codes.end()};
}

bool Binary::has_device_code() const {
    return std::ranges::any_of(containers, [](const Container& container) { return !container.is_empty; });
}

std::vector<GpuCode> Binary::architectures() const {
    return transformed(sizes(), [](const auto& size) { return size.first; });
}

std::map<GpuCode, std::uint64_t> Binary::sizes() const {
    std::map<GpuCode, std::uint64_t> totals;
    for (const Container& container : containers)
        for (const Image& image : container.images)
            if (!container.is_empty && image.form != Image::Form::other) totals[image.code] += image.size;
    return totals;
}

std::size_t Binary::count(Image::Form form) const {
    std::size_t total = 0;
    for (const Container& container : containers)
        total += static_cast<std::size_t>(std::ranges::count(container.images, form, &Image::form));
    return total;
}

bool Binary::has_debug_code() const {
    const auto is_debug = [](const Container& container) {
        return !container.is_empty && std::ranges::any_of(container.images, &Image::debug);
    };
    return std::ranges::any_of(containers, is_debug) || std::ranges::any_of(linked_from, is_debug);
}

std::optional<Version> Binary::toolkit() const {
    std::optional<Version> newest;
    for (const auto* list : {&containers, &linked_from})
        for (const Container& container : *list)
            newest = std::max(newest, container.toolkit);
    return newest;
}

std::optional<int> Binary::shared_runtime_major() const {
    std::optional<int> major;
    for (const std::string& library : needed)
        if (is_shared_runtime(library)) major = std::max(major, cuda_major_of_library(library));
    return major;
}

std::optional<int> cuda_major_of_library(std::string_view name) {
    const std::string stem = library_stem(name);
    if (!is_one_of(stem, {"cudart", "cublas", "cublaslt", "nvrtc", "nvjitlink", "nppc"})) return std::nullopt;
    if (const auto major = number_after(name, ".so.")) return major;
    // Older Windows names have the minor version too: cudart64_90.dll, cudart64_110.dll.
    const auto number = number_after(paths::filename(name), "_");
    return number && *number >= 20 ? *number / 10 : number;
}

bool is_shared_runtime(std::string_view library) { return library_stem(library) == "cudart"; }

} // namespace cudagen::binary
