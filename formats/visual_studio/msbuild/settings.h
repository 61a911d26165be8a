#pragma once

#include "formats/visual_studio/msbuild/evaluation/evaluation.h"
#include "model/values.h"

namespace cudagen::msbuild {

/// The metadata of one item or item type, or the properties, as values of the build model: unescaped, with
/// origins, and unknown where they are not known.
class Settings {
public:
    /// The properties.
    explicit Settings(const Evaluation& evaluation) : evaluation_(evaluation) {}
    /// The project-wide settings of a tool.
    Settings(const Evaluation& evaluation, std::string_view type) : evaluation_(evaluation), type_(type) {}
    Settings(const Evaluation& evaluation, const Item& item)
        : evaluation_(evaluation), type_(item.type), item_(&item) {}

    /// Still escaped. One that nothing set is empty, with a default origin.
    [[nodiscard]] Value value(std::string_view name) const;
    /// Trimmed.
    [[nodiscard]] Setting<std::string> word(std::string_view name) const;
    [[nodiscard]] Setting<bool> flag(std::string_view name, bool if_empty = false) const;
    [[nodiscard]] List list(std::string_view name) const;
    /// Resolved from the project's folder, without Microsoft's own.
    [[nodiscard]] List folders(std::string_view name) const;
    [[nodiscard]] List command_line(std::string_view name) const;

private:
    const Evaluation& evaluation_;
    std::string_view type_;
    const Item* item_ = nullptr;
};

/// The setting's value through `convert`, which may itself give nothing.
template <class Convert> auto converted(const Setting<std::string>& setting, Convert convert) {
    using Result = typename decltype(convert(*setting.value))::value_type;
    return Setting<Result>{setting.value ? convert(*setting.value) : std::nullopt, setting.origin};
}

} // namespace cudagen::msbuild
