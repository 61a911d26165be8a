#pragma once

#include "machine/host.h"

#include <functional>

namespace cudagen::testing {

/// A computer of either system that exists only in memory.
class FakeHost : public Host {
public:
    using Program = std::function<ProcessResult(const Invocation&)>;

    explicit FakeHost(bool windows);

    MemoryFileSystem disk;
    Environment environment;
    std::map<std::string, std::string> links;
    /// By key, then by value name.
    std::map<std::string, std::map<std::string, std::string>> registry;
    Driver installed_driver;

    void add_program(const std::string& path, Program program);
    /// One that prints this and succeeds.
    void add_program(const std::string& path, const std::string& output);
    /// `release` is like "12.4.131".
    void add_toolkit(const std::string& folder, const std::string& release);
    /// Visual Studio Community in its usual folder, with compilers like "14.40.33807" and integrations like "12.4".
    void add_visual_studio(int year, const std::vector<std::string>& compilers,
                           const std::vector<std::string>& integrations);
    void add_gpu(const std::string& name, int architecture, Version driver_cuda);

    [[nodiscard]] bool is_windows() const override { return windows_; }
    [[nodiscard]] const Environment& variables() const override { return environment; }
    [[nodiscard]] const FileSystem& files() const override { return disk; }
    [[nodiscard]] std::string resolve_links(const std::string& path) const override;
    [[nodiscard]] std::vector<std::string> registry_keys(const std::string& key) const override;
    [[nodiscard]] std::optional<std::string> registry_value(const std::string& key,
                                                            const std::string& name) const override;
    [[nodiscard]] ProcessResult run(const Invocation& invocation) const override;
    [[nodiscard]] const Driver& driver() const override { return installed_driver; }

private:
    bool windows_;
    std::map<std::string, Program> programs_;
};

ProcessResult exited_with(int code, std::string output);

} // namespace cudagen::testing
