#include "formats/cmake/edit/declaration.h"

#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::edit {
namespace {

bool declares_target(const cmake::Command& command) {
    return !command.arguments.empty() &&
           is_one_of(command.name, {"add_executable", "add_library", "cuda_add_executable", "cuda_add_library"});
}

} // namespace

Declaration::Declaration(const Target& target, EditContext& context) {
    const cmake::Command* own = command_at(target.origin.statement, context);
    if (own == nullptr) throw CannotEdit(fmt::format("no command declares {}", target.name));
    commands_ = commands_of(*own->span.file, context);
    index_ = static_cast<std::size_t>(own - commands_.data());
    name_ = declares_target(*own) ? text_of(own->arguments.front().span) : cmake::quote_argument(target.name);
    const auto may_rename = [&](const cmake::Command& other) {
        const bool assigns = other.name == "set" && contains(name_, fmt::format("{{{}}}", other.word(0)));
        return assigns || (other.name == "project" && contains(name_, "$")) || other.name == "return";
    };
    limit_ = index_ + 1;
    while (limit_ < commands_.size() && commands_[limit_].depth >= own->depth && !may_rename(commands_[limit_]))
        ++limit_;
}

bool Declaration::is_about_target(const cmake::Command& other) const {
    const std::size_t position = other.name == "set_property" ? 1 : 0;
    return other.arguments.size() > position && other.arguments[position].text == replace_all(name_, "\"", "");
}

const cmake::Command* Declaration::last(std::string_view command_name, bool unconditional) const {
    for (std::size_t i = limit_ - 1; i > index_; --i)
        if (commands_[i].name == command_name && is_about_target(commands_[i]) &&
            (!unconditional || commands_[i].depth == command().depth))
            return &commands_[i];
    return nullptr;
}

bool Declaration::goes_to_helper() const {
    return std::ranges::any_of(commands_.subspan(index_ + 1), [&](const cmake::Command& other) {
        if (other.name == "include") return contains(other.word(0), ".cmake");
        // In a list or a loop, its name may reach any command.
        if (is_one_of(other.name, {"set", "list", "foreach"})) return has_argument(other, replace_all(name_, "\"", ""));
        return is_about_target(other) && !other.name.starts_with("target_") && !other.name.starts_with("set") &&
               !declares_target(other) && !is_one_of(other.name, {"add_dependencies", "add_test", "message"});
    });
}

Span Declaration::end() const {
    Span end = command().span;
    bool mentioned = false;
    for (std::size_t i = index_ + 1; i < limit_; ++i) {
        mentioned = mentioned || is_about_target(commands_[i]);
        if (!mentioned || commands_[i].depth != command().depth || commands_[i].partner != 0) continue;
        end = commands_[i].span;
        mentioned = false;
    }
    return end;
}

Span Declaration::end_of_block() const {
    std::size_t last = limit_ - 1;
    while (commands_[last].depth != command().depth || commands_[last].partner != 0)
        --last;
    return commands_[last].span;
}

Span Declaration::first_in_block() const {
    Span first = command().span;
    for (std::size_t i = index_; i > 0 && commands_[i - 1].depth >= command().depth; --i) {
        const cmake::Command& earlier = commands_[i - 1];
        if (is_one_of(earlier.name, {"project", "enable_language"})) break;
        if (earlier.depth == command().depth && declares_target(earlier)) first = earlier.span;
    }
    return first;
}

} // namespace cudagen::edit
