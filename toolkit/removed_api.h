#pragma once

#include "support/version.h"

#include <span>
#include <string_view>

namespace cudagen {

/// Something that source code can no longer use from a certain toolkit on.
struct RemovedApi {
    enum class Kind {
        /// A function, a type or a constant.
        name,
        /// A member of cudaDeviceProp.
        device_property,
        /// A template for variables at file scope.
        reference_type,
        /// A function that still exists, but no longer with `old_arguments` arguments or a device's number.
        signature,
        header,
    };

    std::string_view name;
    Kind kind = Kind::name;
    Version removed_in;
    /// What to do instead, where there is no successor.
    std::string_view advice;
    /// A name that can simply take its place, or the attribute that stands for a member; may be empty.
    std::string_view successor;
    int old_arguments = 0;
    /// The index of an argument that was a device's number and is now a cudaMemLocation; 0 if there is none.
    std::size_t device_argument = 0;
};

std::span<const RemovedApi> removed_apis();
/// Null for any other name.
const RemovedApi* find_removed_api(std::string_view name);

} // namespace cudagen
