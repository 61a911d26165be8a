#include "generator/cmake/script.h"

#include "support/text/encoding.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::generator {

std::string escape_cmake(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (contains("\\\"$;", {&c, 1})) escaped += '\\';
        escaped += c;
    }
    return escaped;
}

std::string quote_cmake(std::string_view escaped) {
    const bool plain = !escaped.empty() && escaped.find_first_of(" \t\r\n\\\"#();[]'") == std::string_view::npos;
    return plain ? std::string(escaped) : fmt::format("\"{}\"", escaped);
}

std::string cmake_literal(std::string_view text) { return quote_cmake(escape_cmake(text)); }

void CMakeScript::line(std::string_view text, int depth) {
    text_.append(2 * static_cast<std::size_t>(depth), ' ').append(text).append("\n");
}

void CMakeScript::command(std::string_view name, std::string_view head, const std::vector<std::string>& arguments) {
    constexpr std::size_t width = 96;
    const std::string opening = fmt::format("{}({}", name, head);
    const std::string whole = opening + (head.empty() || arguments.empty() ? "" : " ") + join(arguments, " ") + ')';
    if (arguments.empty() || whole.size() <= width) {
        line(whole, depth_);
        return;
    }
    line(opening, depth_);
    for (const std::string& argument : arguments)
        line(argument, depth_ + 1);
    line(")", depth_);
}

void CMakeScript::command_if_any(std::string_view name, std::string_view head,
                                 const std::vector<std::string>& arguments) {
    if (!arguments.empty()) command(name, head, arguments);
}

void CMakeScript::add_target(const std::string& name, TargetKind kind, const std::vector<std::string>& sources) {
    if (kind == TargetKind::executable) command("add_executable", name, sources);
    else command("add_library", name + (kind == TargetKind::static_library ? " STATIC" : " SHARED"), sources);
}

void CMakeScript::comment(std::string_view text) { line("# " + printable(text), depth_); }

void CMakeScript::gap() {
    if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

void CMakeScript::begin_if(std::string_view condition) {
    command("if", condition);
    ++depth_;
}

void CMakeScript::begin_else() { line("else()", depth_ - 1); }

void CMakeScript::end_if() { line("endif()", --depth_); }

std::string CMakeScript::finish() {
    if (text_.ends_with("\n\n")) text_.pop_back();
    return std::move(text_);
}

} // namespace cudagen::generator
