#include "support/text/strings.h"
#include "tests/helpers/example_tree.h"
#include "tests/helpers/fake_host.h"
#include "workflows/doctor/doctor.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace cudagen::testing {
namespace {

constexpr auto windows_toolkit = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.4";

void make_healthy(FakeHost& host) {
    host.add_gpu("RTX 4090", 89, {12, 8});
    if (host.is_windows()) {
        host.add_toolkit(windows_toolkit, "12.4.131");
        host.add_visual_studio(2022, {"14.40.33807"}, {"12.4"});
        host.environment["PATH"] = std::string(windows_toolkit) + "/bin";
        host.environment["CUDA_PATH_V12_4"] = windows_toolkit;
    } else {
        host.add_toolkit("/usr/local/cuda-12.4", "12.4.131");
        host.add_program("/usr/bin/g++", "12.2.0");
        host.environment["PATH"] = "/usr/local/cuda-12.4/bin:/usr/bin";
    }
}

void refuse_gcc(FakeHost& host) {
    host.add_program("/usr/bin/g++", "14.2.0");
    host.add_program("/usr/local/cuda-12.4/bin/nvcc", [](const Invocation& call) {
        return call.arguments.front() == "--version"
                   ? exited_with(0, "release 12.4, V12.4.131")
                   : exited_with(1, "host_config.h:143:2: error: #error -- unsupported GNU version!");
    });
}

void add_torch(FakeHost& host, std::string_view version, std::string_view cuda) {
    host.environment["VIRTUAL_ENV"] = "/home/me/env";
    host.disk.put("/home/me/env/lib/python3.12/site-packages/torch/version.py",
                  fmt::format("__all__ = ['cuda']\n__version__ = '{}'\ncuda: Optional[str] = {}\n", version, cuda));
}

struct Machine {
    bool windows = false;
    /// Changes a healthy machine.
    void (*change)(FakeHost&) = nullptr;
    std::string_view problems;
    /// A part of the first problem's help.
    std::string_view help;
};

const std::vector<Machine> machines{
    {false, [](FakeHost&) {}},
    {true, [](FakeHost&) {}},
    {false, [](FakeHost& host) { host.environment["PATH"] = "/usr/bin"; }, "warning[nvcc-not-on-path]",
     R"(export PATH=/usr/local/cuda-12.4/bin:"$PATH")"},
    {false, [](FakeHost& host) { host.environment["CUDA_HOME"] = "/gone"; }, "warning[stale-variable]",
     "export CUDA_HOME=/usr/local/cuda-12.4"},
    {true,
     [](FakeHost& host) {
         host.add_toolkit("D:/12.6", "12.6.85");
         host.environment["CUDA_PATH"] = "D:\\12.6";
     },
     "warning[toolkits-disagree] note[integration-missing]", R"(setx CUDA_PATH "C:\Program Files\NVIDIA)"},
    {true, [](FakeHost& host) { host.environment["CUDA_PATH_V11_8"] = windows_toolkit; }, "warning[stale-variable]",
     "remove the variable"},
    {false, refuse_gcc, "error[compiler-too-new]", "install g++-13"},
    {false,
     [](FakeHost& host) {
         refuse_gcc(host);
         host.add_program("/usr/bin/g++-12", "12.2.0");
     },
     "error[compiler-too-new]", "CUDAHOSTCXX=/usr/bin/g++-12"},
    {false, [](FakeHost& host) { host.environment["PATH"] = "/usr/local/cuda-12.4/bin"; }, "error[no-host-compiler]",
     "install g++"},
    {true, [](FakeHost& host) { host.add_visual_studio(2019, {"14.29.30133"}, {}); }, "warning[integration-missing]",
     R"(2019\Community\MSBuild\Microsoft\VC\v160\BuildCustomizations)"},
    {true,
     [](FakeHost& host) {
         host.add_toolkit(windows_toolkit, "11.8.89");
         host.environment.erase("CUDA_PATH_V12_4");
     },
     "error[compiler-too-new]", "v142 in the Visual Studio Installer, or use CUDA 12.4"},
    {true, [](FakeHost& host) { host.environment.erase("CUDA_PATH_V12_4"); }, "warning[variable-missing]",
     R"(setx CUDA_PATH_V12_4 "C:\Program Files)"},
    {true,
     [](FakeHost& host) {
         host.add_visual_studio(2026, {"14.50.35717", "14.44.35207"}, {"12.4"});
         host.disk.put("C:/Program Files/Microsoft Visual Studio/2026/Community/MSBuild/Microsoft/VC/v170/a.props", "");
     },
     "warning[default-compiler-unsupported] warning[integration-missing]", "v143"},
    {false, [](FakeHost& host) { add_torch(host, "2.6.0+cu124", "'12.4'"); }, "note[probe-failed]", "inspect"},
    {false, [](FakeHost& host) { add_torch(host, "2.6.0+cpu", "None"); }, "note[torch-without-cuda]", "for CUDA"},
    {false, [](FakeHost& host) { add_torch(host, "2.9.0+cu130", "'13.0'"); },
     "error[torch-needs-newer-driver] note[probe-failed] note[torch-toolkit-differs]", "580"},
    {true, [](FakeHost& host) { host.add_visual_studio(2022, {"14.50.35717"}, {}); },
     "warning[default-compiler-unsupported]", "v143"},
    {false, [](FakeHost& host) { host.installed_driver.cuda_version = {11, 4}; }, "error[driver-too-old]", "550"},
    {false, [](FakeHost& host) { host.installed_driver.cuda_version = {12, 0}; }, "note[ptx-too-new]",
     "own architecture"},
    {false, [](FakeHost& host) { host.add_toolkit("/opt/cuda", "13.0.88"); }, "note[driver-too-old]", "580"},
    {false, [](FakeHost& host) { host.add_gpu("Tesla K80", 37, {12, 8}); }, "error[gpu-too-old]", "CUDA 11.8"},
    {false, [](FakeHost& host) { host.add_gpu("RTX 5090", 120, {12, 8}); }, "warning[gpu-too-new]",
     "CUDA 12.8 or later"},
    {false, [](FakeHost& host) { host.installed_driver = {}; }, "warning[no-driver]", "--build-only"},
    {false,
     [](FakeHost& host) {
         host.installed_driver = {};
         host.disk.put("/sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
         host.disk.put("/sys/bus/pci/devices/0000:01:00.0/class", "0x030000\n");
     },
     "error[no-driver]", "install"},
    {false,
     [](FakeHost& host) {
         host.installed_driver = {Driver::State::no_device};
         host.environment["CUDA_VISIBLE_DEVICES"] = "";
     },
     "error[no-device]", "unset it"},
    {false, [](FakeHost& host) { host.installed_driver = {Driver::State::stub}; }, "error[driver-stub]", "stubs"},
    {false, [](FakeHost& host) { host.add_program("/usr/bin/cmake", "cmake version 3.16.3"); },
     "warning[cmake-too-old]", "3.18"},
    {true, [](FakeHost& host) { host.add_program("C:/Program Files/CMake/bin/cmake.exe", "cmake version 3.20.0-rc1"); },
     "warning[cmake-too-old]", "3.21"},
    {false,
     [](FakeHost& host) {
         host.add_toolkit("/usr/local/cuda-12.4", "99.0.1"), host.installed_driver.cuda_version = {99, 0};
     }},
};

TEST(Doctor, JudgesThePartsOfAMachineTogether) {
    for (const Machine& machine : machines) {
        SCOPED_TRACE(&machine - machines.data());
        FakeHost host(machine.windows);
        make_healthy(host);
        machine.change(host);
        const doctor::Problems problems = doctor::find_problems(host, survey_machine(host), nullptr);
        std::vector<std::string> found;
        for (const doctor::Problem& problem : problems)
            found.push_back(fmt::format("{}[{}]", name_of(problem.severity), problem.id));
        EXPECT_EQ(join(found, " "), machine.problems);
        const std::string help = problems.empty() ? "" : problems.front().help;
        EXPECT_TRUE(contains(help, machine.help)) << help;
    }
}

TEST(Doctor, NamesTheFolderOfAnOlderToolsetForTheIntegration) {
    FakeHost host(true);
    make_healthy(host);
    const std::string folder = "C:/Program Files/Microsoft Visual Studio/2022/Community/MSBuild/Microsoft/VC/v160";
    host.add_visual_studio(2022, {"14.29.30133"}, {});
    host.disk.put(folder + "/Microsoft.Cpp.props", "");
    ExampleTree tree("--- App.vcxproj cuda=12.4 toolset=v142\n");
    const Workspace& workspace = tree.read();
    const doctor::Problems problems = doctor::find_problems(host, survey_machine(host), &workspace);
    ASSERT_EQ(problems.size(), 1U);
    EXPECT_TRUE(contains(problems.front().help, R"(VC\v160\BuildCustomizations)")) << problems.front().help;

    host.disk.put(folder + "/BuildCustomizations/CUDA 12.4.props", "");
    EXPECT_TRUE(doctor::find_problems(host, survey_machine(host), &workspace).empty());
}

TEST(Doctor, SaysWhenAProjectNamesAToolkitOrACompilerThatIsNotHere) {
    const auto messages = [](std::string_view toolkit, std::string_view compiler) {
        FakeHost host(false);
        make_healthy(host);
        ExampleTree tree(fmt::format("--- CMakeLists.txt\ncmake_minimum_required(VERSION 3.24)\n"
                                     "set(CMAKE_CUDA_COMPILER /usr/local/cuda-{}/bin/nvcc)\nproject(App CUDA)\n"
                                     "add_executable(app kernel.cu)\ntarget_compile_options(app PRIVATE -ccbin={})\n"
                                     "--- kernel.cu\n",
                                     toolkit, compiler));
        std::vector<std::string> found;
        for (const doctor::Problem& problem : doctor::find_problems(host, survey_machine(host), &tree.read()))
            found.push_back(problem.message.substr(0, problem.message.find(',')));
        return join(found, "; ");
    };
    EXPECT_EQ(messages("12.4", "/usr/bin/g++"), "");
    EXPECT_EQ(messages("12.4", "g++"), "");
    EXPECT_EQ(messages("10.2", "g++-8"), "CMakeLists.txt:2 names the toolkit /usr/local/cuda-10.2/bin/nvcc; "
                                         "CMakeLists.txt:5 names the host compiler g++-8");
}

TEST(Doctor, FindsACompilerThatBuildsOnlyForArm) {
    FakeHost host(true);
    host.add_visual_studio(2022, {}, {});
    host.disk.put(
        "C:/Program Files/Microsoft Visual Studio/2022/Community/VC/Tools/MSVC/14.44.35207/bin/Hostarm64/arm64/cl.exe",
        "");
    EXPECT_EQ(survey_machine(host).visual_studio.instances.at(0).compilers.size(), 1U);
}

TEST(Doctor, NamesTheToolkitToInstallWhereThereIsNone) {
    FakeHost host(false);
    host.add_gpu("GTX 1080", 61, {13, 0});
    const doctor::Problems problems = doctor::find_problems(host, survey_machine(host), nullptr);
    ASSERT_FALSE(problems.empty());
    EXPECT_EQ(problems.front().id, "no-toolkit");
    EXPECT_TRUE(contains(problems.front().help, "CUDA 12.9")) << problems.front().help;
}

} // namespace
} // namespace cudagen::testing
