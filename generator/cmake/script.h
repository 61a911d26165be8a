#pragma once

#include "model/model.h"

#include <string>
#include <string_view>
#include <vector>

namespace cudagen::generator {

/// Makes a text stand for itself inside a quoted argument.
std::string escape_cmake(std::string_view text);
/// One argument from text that is already escaped and may hold variables; quoted only where it has to be.
std::string quote_cmake(std::string_view escaped);
/// One argument that stands for exactly this text.
std::string cmake_literal(std::string_view text);

/// Lays out CMake code as a person would.
class CMakeScript {
public:
    /// `head` stays on the first line. The arguments follow it if they fit, and otherwise get a line each.
    void command(std::string_view name, std::string_view head, const std::vector<std::string>& arguments = {});
    /// The same, but nothing is written without arguments.
    void command_if_any(std::string_view name, std::string_view head, const std::vector<std::string>& arguments);
    /// An executable, or a static or shared library.
    void add_target(const std::string& name, TargetKind kind, const std::vector<std::string>& sources);
    void comment(std::string_view text);
    /// Ends a paragraph; never makes two empty lines.
    void gap();

    void begin_if(std::string_view condition);
    void begin_else();
    void end_if();

    /// Ends with one line feed.
    std::string finish();

private:
    void line(std::string_view text, int depth);

    std::string text_;
    int depth_ = 0;
};

} // namespace cudagen::generator
