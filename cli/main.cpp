#include "cli/command.h"
#include "cli/terminal.h"
#include "support/error.h"
#include "support/file_system.h"
#include "support/source_file.h"

int main(int argc, char** argv) {
    using namespace cudagen;
    try {
        return static_cast<int>(run_command_line({argv + 1, argv + argc}));
    } catch (const std::exception& error) {
        print_trouble(error.what());
    }
    return static_cast<int>(ExitCode::trouble);
}
