#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cudagen {

/// One option of an nvcc command line, whichever way it was spelled.
struct NvccOption {
    /// The long name without dashes, such as "generate-code". Empty for what nvcc does not know, and for files.
    std::string_view name;
    std::string_view value;
    /// The first and last argument that it takes up.
    std::size_t first = 0;
    std::size_t last = 0;
    /// It needs a value, and the command line ended.
    bool lacks_value = false;
};

/// The values are views into the arguments.
std::vector<NvccOption> parse_nvcc_options(const std::vector<std::string_view>& arguments);

} // namespace cudagen
