#include "formats/python/library/library.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"
#include "toolkit/torch_builds.h"

namespace cudagen::python {
namespace {

constexpr std::string_view unnamed_gpu = "the GPU of the build machine, which --arch names";

Value capability_of(const Value& device, Interpreter& python) {
    const std::vector<Architecture>& gpus = python.machine.gpus;
    const auto index = static_cast<std::size_t>(std::max(device.number, 0.0));
    if (index >= gpus.size() || (!device.is_known() && gpus.size() > 1))
        return python.heap.make_list({Value::unknown(unnamed_gpu), Value::unknown(unnamed_gpu)}, Value::Kind::tuple);
    const int major = gpus[index].number / 10;
    return python.heap.make_list({Value::of_number(major), Value::of_number(gpus[index].number % 10)},
                                 Value::Kind::tuple);
}

std::optional<Value> wheel_architectures(Interpreter& python) {
    const auto names = transformed(torch_gpu_code(python.machine.torch, python.machine.torch_cuda),
                                   [](GpuCode code) { return Value::of_string(code.str()); });
    if (names.empty()) return std::nullopt;
    return python.heap.make_list(python.machine.has_gpu ? names : std::vector<Value>());
}

} // namespace

std::optional<Value> torch_value(std::string_view name, Interpreter& python) {
    const Machine& machine = python.machine;
    if (name == "torch.__version__" || name == "torch.version.__version__")
        return Value{Value::Kind::version, {machine.torch.str() + ".0", {}}};
    if (name == "torch.version.cuda") return Value::of_string(machine.torch_cuda.str());
    if (name == "torch.utils.cpp_extension.CUDA_HOME") return Value::of_string(toolkit_root());
    if (name == "torch.utils.cpp_extension.IS_HIP_EXTENSION") return Value::of(false);
    if (is_one_of(name,
                  {"torch.version.hip", "torch.utils.cpp_extension.ROCM_HOME", "torch.utils.cpp_extension.HIP_HOME"}))
        return Value();
    if (name != "torch.utils.cpp_extension.IS_WINDOWS") return std::nullopt;
    python.outcome.asks_for_system = true;
    return Value::of(machine.is_windows());
}

std::optional<Value> call_torch_function(std::string_view name, const Call& call) {
    Interpreter& python = call.python;
    const Machine& machine = python.machine;
    if (name == "torch.backends.mps.is_available" || name == "torch.xpu.is_available") return Value::of(false);
    if (name == "torch.backends.cuda.is_built" || name == "torch.cuda._is_compiled") return Value::of(true);
    if (name == "torch.utils.cpp_extension.include_paths")
        return python.heap.make_list({Value::of_string(std::string(torch_root) + "/include", call.origin)});
    if (name == "torch.cuda.get_arch_list") return wheel_architectures(python);
    if (name == "torch.cuda.is_available" || name == "torch.cuda.device_count") {
        if (!python.outcome.calls_setup) python.outcome.gpu_query = call.origin.span;
        const std::size_t count = machine.has_gpu ? std::max<std::size_t>(machine.gpus.size(), 1) : 0;
        return name.ends_with("count") ? Value::of_number(static_cast<double>(count)) : Value::of(machine.has_gpu);
    }
    if (!is_one_of(name, {"torch.cuda.current_device", "torch.cuda.get_device_capability", "torch.cuda.get_device_name",
                          "torch.cuda.get_device_properties"}))
        return std::nullopt;
    if (!machine.has_gpu) python.raise();
    if (name.ends_with("device")) return Value::of_number(0);
    if (name.ends_with("name")) return Value::unknown("the name of the GPU");
    Value capability = capability_of(call.argument(0, "device"), python);
    if (name.ends_with("capability")) return capability;
    Value properties = python.heap.make(Value::Kind::object);
    python.heap.put(properties, "major", python.heap.items(capability)[0].value);
    python.heap.put(properties, "minor", python.heap.items(capability)[1].value);
    return properties;
}

} // namespace cudagen::python
