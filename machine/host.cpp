#include "machine/host.h"

#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen {
namespace {

class RealHost : public Host {
public:
    [[nodiscard]] bool is_windows() const override { return on_windows; }
    [[nodiscard]] const Environment& variables() const override { return environment(); }
    [[nodiscard]] const FileSystem& files() const override { return disk(); }
    [[nodiscard]] std::string resolve_links(const std::string& path) const override { return real_path(path); }
    [[nodiscard]] std::vector<std::string> registry_keys(const std::string& key) const override {
        return registry_subkeys(key);
    }
    [[nodiscard]] std::optional<std::string> registry_value(const std::string& key,
                                                            const std::string& name) const override {
        return registry_text(key, name);
    }
    [[nodiscard]] ProcessResult run(const Invocation& invocation) const override { return run_process(invocation); }
    [[nodiscard]] const Driver& driver() const override {
        static const Driver answer = query_driver();
        return answer;
    }
};

/// People put quotes around Windows paths in variables, where they do not belong.
std::string absolute_or_empty(std::string_view written) {
    const std::string path = replace_all(trim(written), "\"", "");
    return paths::is_absolute(path) ? paths::normalize(path) : "";
}

} // namespace

std::string Host::variable(const std::string& name) const {
    const auto found = variables().find(is_windows() ? to_upper(name) : name);
    return found == variables().end() ? "" : found->second;
}

std::string Host::path_variable(const std::string& name) const { return absolute_or_empty(variable(name)); }

std::string Host::text_of_file(const std::string& path) const {
    try {
        return files().read(path);
    } catch (const Error&) {
        return {};
    }
}

std::string Host::first_file(const std::vector<std::string>& candidates) const {
    const auto found = std::ranges::find_if(candidates, [&](const std::string& path) { return has_file(path); });
    return found == candidates.end() ? "" : *found;
}

std::vector<std::string> Host::subfolders(const std::string& folder) const {
    std::vector<std::string> found;
    for (const FolderEntry& entry : files().list(folder))
        if (entry.kind == FileKind::folder) found.push_back(paths::resolve(folder, entry.name));
    return found;
}

std::string Host::program_name(std::string_view name) const { return std::string(name) + (is_windows() ? ".exe" : ""); }

std::vector<std::string> Host::path_folders() const {
    const std::string path = variable("PATH");
    std::vector<std::string> folders;
    for (const auto entry : split(path, is_windows() ? ';' : ':'))
        if (const std::string folder = absolute_or_empty(entry); !folder.empty()) add_unique(folders, folder);
    return folders;
}

std::string Host::find_on_path(std::string_view name) const {
    const auto program_in = [&](const std::string& folder) { return paths::resolve(folder, program_name(name)); };
    return first_file(transformed(path_folders(), program_in));
}

std::string Host::native_spelling(std::string_view path) const {
    return is_windows() ? replace_all(path, "/", "\\") : std::string(path);
}

const Host& this_host() {
    static const RealHost host;
    return host;
}

} // namespace cudagen
