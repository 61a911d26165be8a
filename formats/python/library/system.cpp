#include "formats/python/library/library.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"

#include <fmt/core.h>

namespace cudagen::python {
namespace {

Value by_system(Interpreter& python, std::string_view on_linux, std::string_view on_windows) {
    python.outcome.asks_for_system = true;
    return Value::of_string(python.machine.is_windows() ? on_windows : on_linux);
}

/// Scripts learn the toolkit's version from `nvcc -V`.
std::optional<Value> output_of(const Value& command, const Interpreter& python) {
    std::string line = command.is_sequence() ? "" : command.str();
    if (command.is_sequence())
        for (const Item& word : python.heap.items(command))
            line += (line.empty() ? "" : " ") + word.value.str();
    if (!line.ends_with("nvcc -V") && !line.ends_with("nvcc --version")) return std::nullopt;
    return Value::of_string(
        fmt::format("nvcc: NVIDIA (R) Cuda compiler driver\nCopyright (c) NVIDIA Corporation\nBuilt on\n"
                    "Cuda compilation tools, release {0}, V{0}.0\nBuild cuda_{0}\n",
                    python.machine.toolkit.str()));
}

} // namespace

std::optional<Value> system_value(std::string_view name, Interpreter& python) {
    if (name == "os.environ") return python.environment;
    if (name == "os.name") return by_system(python, "posix", "nt");
    if (name == "sys.platform") return by_system(python, "linux", "win32");
    if (name == "os.sep" || name == "os.path.sep") return Value::of_string("/");
    if (name == "os.curdir" || name == "os.path.curdir") return Value::of_string(".");
    if (name == "os.pardir" || name == "os.path.pardir") return Value::of_string("..");
    if (name == "sys.argv")
        return python.heap.make_list({Value::of_string("setup.py"), Value::of_string("bdist_wheel")});
    return std::nullopt;
}

std::optional<Value> call_system_function(std::string_view name, const Call& call) {
    Interpreter& python = call.python;
    if (name == "os.getenv") return call_method(python.environment, "get", call);
    if (name == "platform.system") return by_system(python, "Linux", "Windows");
    if (name == "platform.machine") return Value::of_string(python.machine.is_windows() ? "AMD64" : "x86_64");
    if (name == "shutil.which" && call.argument(0).str() == "nvcc")
        return Value::of_string(toolkit_root() + "/bin/nvcc", call.origin);
    if (is_one_of(name, {"sys.exit", "exit", "quit"})) python.raise();
    if (name == "subprocess.check_output" || name == "subprocess.getoutput")
        return output_of(call.argument(0, "args"), python);
    if (name.starts_with("subprocess.") || name.starts_with("shutil.copy") ||
        is_one_of(name, {"os.system", "os.symlink", "os.rename", "shutil.move"}))
        python.outcome.makes_files = true;
    return std::nullopt;
}

Value first_environment(Interpreter& python, const Span& start) {
    const Value environment = python.heap.make(Value::Kind::dict);
    python.heap.put(environment, python.machine.is_windows() ? "CUDA_PATH" : "CUDA_HOME",
                    Value::of_string(toolkit_root(), Origin::build_default_at(start)));
    for (const Definition& definition : python.machine.environment)
        python.heap.put(environment, definition.name,
                        Value::of_string(definition.value, {start, start, Origin::Kind::command_line}));
    return environment;
}

void note_reading(Interpreter& python, const Value& variable) {
    if (constexpr std::size_t most = 200; variable.is_known_text() && python.outcome.variables.size() < most)
        add_unique(python.outcome.variables, variable.str());
}

void note_assignment(Interpreter& python, const Value& variable, const Span& statement) {
    if (variable.str() == architecture_variable && python.is_certain() && !python.outcome.calls_setup &&
        !has_item(python.outcome.variables, architecture_variable))
        python.outcome.overwrites_architectures = statement;
}

} // namespace cudagen::python
