#pragma once

#include "formats/cmake/edit/commands.h"

#include <span>

namespace cudagen::edit {

/// The command that declares a target, and the commands about it that follow in the same block.
class Declaration {
public:
    /// Throws CannotEdit if the target's origin is no command.
    Declaration(const Target& target, EditContext& context);

    [[nodiscard]] const cmake::Command& command() const { return commands_[index_]; }
    /// An argument that names the target there, such as `${PROJECT_NAME}`.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// The last command of that name about the target; null if there is none.
    [[nodiscard]] const cmake::Command* last(std::string_view command_name, bool unconditional) const;
    /// Whether it is handed to a function or put in a list, or a file is included after it. Each may link it.
    [[nodiscard]] bool goes_to_helper() const;
    /// The last command about the target, or the end of the block that holds it.
    [[nodiscard]] Span end() const;
    /// The last command after which its name still means the target.
    [[nodiscard]] Span end_of_block() const;
    /// The first command in the same block that declares a target.
    [[nodiscard]] Span first_in_block() const;

private:
    [[nodiscard]] bool is_about_target(const cmake::Command& other) const;

    std::span<const cmake::Command> commands_;
    std::size_t index_ = 0;
    /// Where the block ends, or the name may start to mean another target.
    std::size_t limit_ = 0;
    std::string name_;
};

} // namespace cudagen::edit
