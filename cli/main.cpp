#include "cli/command.h"
#include "cli/terminal.h"
#include "support/console.h"
#include "support/error.h"
#include "support/interrupt.h"

int main(int argc, char** argv) {
    using namespace cudagen;
    ExitCode code = ExitCode::trouble;
    try {
        code = run_command_line(start_console(argc, argv));
    } catch (const std::bad_alloc&) {
        print_aside("cudagen: out of memory\n");
    } catch (const std::exception& error) {
        print_trouble(error.what());
    }
    if (was_interrupted()) end_as_interrupted();
    return static_cast<int>(code);
}
