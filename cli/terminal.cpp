#include "cli/terminal.h"

#include "support/encoding.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace cudagen {

void print_result(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void print_aside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void print_trouble(std::string_view message) { print_aside("cudagen: " + printable(message, true) + '\n'); }

bool use_colour() { return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr; }

} // namespace cudagen
