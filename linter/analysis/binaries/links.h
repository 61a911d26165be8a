#pragma once

#include "binary/artifact.h"
#include "linter/binary_context.h"

#include <functional>
#include <map>

/// Which of the binaries that were read belong together.
namespace cudagen {

/// Objects that one link takes.
struct BinaryLink {
    std::vector<const binary::Binary*> objects;
    /// False for objects that merely share a folder.
    bool is_certain = true;
};

/// The objects and static libraries that were named together, each other static library, and the other objects of
/// each folder. Those for Windows are kept apart from those for Linux.
std::vector<BinaryLink> links_among(const std::vector<binary::Artifact>& artifacts);

/// Objects that differ from the most of their link.
struct OddObjects {
    std::vector<const binary::Binary*> objects;
    std::string value;
    /// One of the others.
    const binary::Binary* usual = nullptr;
    std::string usual_value;

    /// The four `{}` of `wording` stand for these objects, their value, the usual object and its value.
    Finding& report(BinaryContext& context, Severity severity, std::string_view wording) const;
};

/// One entry for each value but the commonest. An object whose value is empty agrees with all.
std::vector<OddObjects> odd_objects(const BinaryLink& link,
                                    const std::function<std::string(const binary::Binary&)>& value_of);

/// The files in a binary's own folder that it asks for by name.
class NeededFiles {
public:
    explicit NeededFiles(const binary::Inventory& inventory);
    [[nodiscard]] std::vector<const binary::Binary*> of(const binary::Binary& binary) const;

private:
    std::map<std::string, const binary::Binary*> libraries_;
};

/// "main.obj", or "util.obj in math.lib".
std::string short_name(const binary::Binary& binary);

} // namespace cudagen
