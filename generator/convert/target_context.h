#pragma once

#include "generator/convert/converted_target.h"
#include "support/files/file_cache.h"

#include <map>
#include <optional>

namespace cudagen::generator {

/// One of the configurations that are carried over.
struct Variant {
    const Configuration* configuration = nullptr;
    const Target* target = nullptr;
    /// The generator expression that selects it; empty if it is the only one.
    std::string condition;
};

/// What the steps that convert one target share.
struct TargetContext {
    /// The debug and the release configuration, or a single one.
    std::vector<Variant> variants;
    /// The CMake name of each target that is carried over, in every configuration.
    const std::map<const Target*, std::string>& target_names;
    FileCache& files;
    ConvertedTarget& result;

    void leave_behind(const std::string& what);

    /// Text from the project as CMake text. A property that only the environment can set becomes a variable.
    /// Nothing, with a remark, if the text depends on anything else that is unknown.
    std::optional<std::string> spell(std::string_view text, std::string_view role);
    /// The same for an absolute path, which gets its true letter case and starts at the target's folder.
    std::optional<std::string> spell_path(const std::string& path, std::string_view role);
};

/// Whether a path from spell_path() can only be meant for Windows.
bool is_windows_path(std::string_view spelled);
/// A path from spell_path(), for the places where CMake takes no relative one.
std::string anchored(const std::string& spelled);

/// The debug and the release configuration of the widest platform. Empty if the target at this index is nothing
/// that CMake has a kind of target for.
std::vector<Variant> choose_variants(const Project& project, std::size_t index);

/// Fills in `context.result`, whose name and folder are set already.
void convert_target(const Project& project, TargetContext& context);

// The steps of convert_target().

/// The include folders, definitions and options of one source, less what CMake supplies by itself or takes from
/// target properties.
std::vector<Usage> compile_usages(const Source& source, const Variant& variant, TargetContext& context);

/// The targets, libraries, folders and options of one configuration's link.
std::vector<Usage> link_usages(const Variant& variant, TargetContext& context);

/// Whether the project itself names the runtime's DLL, and not the static library before it.
bool links_shared_runtime(const Target& target);

/// Carries over what CMake sets for a whole target: architectures, standards, runtimes and relocatable code.
void convert_target_properties(TargetContext& context);

} // namespace cudagen::generator
