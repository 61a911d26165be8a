#include "tests/helpers/fake_host.h"

#include "toolkit/host_compilers.h"

#include <fmt/core.h>

namespace cudagen::testing {

FakeHost::FakeHost(bool windows) : windows_(windows) {
    if (windows)
        environment = {{"PROGRAMFILES", R"(C:\Program Files)"}, {"PROGRAMFILES(X86)", R"(C:\Program Files (x86))"}};
}

void FakeHost::add_program(const std::string& path, Program program) {
    disk.put(path, "");
    programs_[path] = std::move(program);
}

void FakeHost::add_program(const std::string& path, const std::string& output) {
    add_program(path, [output](const Invocation&) { return exited_with(0, output); });
}

void FakeHost::add_toolkit(const std::string& folder, const std::string& release) {
    disk.put(folder + "/bin/nvcc.profile", "");
    add_program(folder + "/bin/" + program_name("nvcc"),
                fmt::format("nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release {}, V{}\n",
                            release.substr(0, release.rfind('.')), release));
}

void FakeHost::add_visual_studio(int year, const std::vector<std::string>& compilers,
                                 const std::vector<std::string>& integrations) {
    const std::string folder = fmt::format("C:/Program Files/Microsoft Visual Studio/{}/Community", year);
    disk.put(folder + "/MSBuild/Current/Bin/MSBuild.exe", "");
    for (const std::string& version : compilers)
        disk.put(fmt::format("{}/VC/Tools/MSVC/{}/bin/Hostx64/x64/cl.exe", folder, version), "");
    for (const std::string& version : integrations)
        disk.put(fmt::format("{}/MSBuild/Microsoft/VC/v{}0/BuildCustomizations/CUDA {}.props", folder,
                             toolset_of_year(year)->visual_studio, version),
                 "");
}

void FakeHost::add_gpu(const std::string& name, int architecture, Version driver_cuda) {
    installed_driver.state = Driver::State::working;
    installed_driver.cuda_version = driver_cuda;
    installed_driver.gpus.push_back({static_cast<int>(installed_driver.gpus.size()), name, {architecture}, 8192});
}

std::string FakeHost::resolve_links(const std::string& path) const {
    return links.contains(path) ? links.at(path) : path;
}

std::vector<std::string> FakeHost::registry_keys(const std::string& key) const {
    std::vector<std::string> names;
    for (const auto& [path, values] : registry)
        if (path.starts_with(key + '\\')) names.push_back(path.substr(key.size() + 1));
    return names;
}

std::optional<std::string> FakeHost::registry_value(const std::string& key, const std::string& name) const {
    if (!registry.contains(key) || !registry.at(key).contains(name)) return std::nullopt;
    return registry.at(key).at(name);
}

ProcessResult FakeHost::run(const Invocation& invocation) const {
    const auto program = programs_.find(invocation.program);
    return program != programs_.end() ? program->second(invocation) : ProcessResult{.output = "no such program"};
}

ProcessResult exited_with(int code, std::string output) {
    return {ProcessResult::End::exited, code, std::move(output)};
}

} // namespace cudagen::testing
