#include "machine/installed_toolkits.h"

#include "support/collections.h"
#include "support/files/paths.h"
#include "support/system/parallel.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen {
namespace {

constexpr std::string_view later_on_path = "later on PATH";

/// Collects the places that have an nvcc.
class NvccCandidates {
public:
    explicit NvccCandidates(const Host& host) : host_(host), nvcc_(host.program_name("nvcc")) {}

    std::vector<InstalledToolkit> found;

    void add_chosen() {
        add_program(host_.path_variable("CUDACXX"), "CUDACXX");
        add_program(host_.find_on_path("nvcc"), "PATH");
        for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"})
            add_folder(host_.path_variable(name), name);
    }

    void add_others() {
        for (const std::string& folder : host_.path_folders())
            add_program(paths::resolve(folder, nvcc_), std::string(later_on_path));
        for (const auto& [name, value] : host_.variables())
            if (name.starts_with("CUDA_PATH_V")) add_folder(host_.path_variable(name), name);
        add_conda();
        const std::string key = R"(SOFTWARE\NVIDIA Corporation\GPU Computing Toolkit\CUDA)";
        for (const std::string& version : host_.registry_keys(key))
            add_folder(host_.registry_value(key + '\\' + version, "InstallDir").value_or(""), "registry");
        for (const std::string& folder : usual_folders())
            add_folder(folder, "usual folder");
    }

private:
    void add_conda() {
        const std::string home = host_.path_variable(host_.is_windows() ? "USERPROFILE" : "HOME");
        const std::string environments =
            host_.variable("CONDA_PREFIX") + '\n' + host_.text_of_file(home + "/.conda/environments.txt");
        for (const auto folder : split_words(environments, "\r\n"))
            add_folder(std::string(folder) + (host_.is_windows() ? "/Library" : ""), "conda");
    }

    [[nodiscard]] std::vector<std::string> usual_folders() const {
        if (host_.is_windows())
            return host_.subfolders(host_.path_variable("ProgramFiles") + "/NVIDIA GPU Computing Toolkit/CUDA");
        std::vector<std::string> folders{"/usr"};
        for (const char* parent : {"/usr/local", "/opt"})
            for (const std::string& folder : host_.subfolders(parent))
                if (paths::filename(folder).starts_with("cuda")) folders.push_back(folder);
        for (const std::string& system : host_.subfolders("/opt/nvidia/hpc_sdk"))
            for (const std::string& release : host_.subfolders(system))
                append_all(folders, host_.subfolders(release + "/cuda"));
        return folders;
    }

    void add_folder(const std::string& folder, const std::string& source) {
        if (paths::is_absolute(folder)) add_program(paths::resolve(folder, "bin/" + nvcc_), source);
    }

    /// nvcc looks for its headers beside the path that it is called by, so links are followed; but not one to a
    /// launcher such as ccache, which goes by the link's name.
    [[nodiscard]] std::string follow_link(const std::string& program) const {
        const std::string target = host_.resolve_links(program);
        return iequals(paths::filename(target), nvcc_) ? target : program;
    }

    /// A script or launcher that calls the real nvcc is the same toolkit. A dry run tells where the real one is.
    [[nodiscard]] std::string follow_wrapper(const std::string& program) const {
        if (host_.has_file(program + ".profile") || host_.is_windows()) return program;
        constexpr std::string_view label = "#$ _HERE_=";
        const ProcessResult result = host_.run(
            {.program = program, .arguments = {"--dryrun", "-E", "probe.cu"}, .time_limit = std::chrono::seconds(3)});
        for (const auto line : split_words(result.output, "\n"))
            if (line.starts_with(label) && host_.has_file(paths::resolve(line.substr(label.size()), nvcc_)))
                return follow_link(paths::resolve(line.substr(label.size()), nvcc_));
        return program;
    }

    void add_program(const std::string& program, const std::string& source) {
        if (program.empty() || !host_.has_file(program)) return;
        const std::string linked = follow_link(program);
        if (!real_programs_.contains(linked)) real_programs_[linked] = follow_wrapper(linked);
        const std::string& nvcc = real_programs_[linked];
        auto known = std::ranges::find(found, nvcc, &InstalledToolkit::nvcc);
        if (known == found.end())
            known = found.insert(known, {.nvcc = nvcc, .folder = std::string(paths::parent(paths::parent(nvcc)))});
        if (source != later_on_path || !known->is_found_by("PATH")) add_unique(known->found_by, source);
    }

    const Host& host_;
    std::string nvcc_;
    std::map<std::string, std::string> real_programs_;
};

/// Reads "Cuda compilation tools, release 12.4, V12.4.131".
void ask_nvcc_version(const Host& host, InstalledToolkit& toolkit) {
    const ProcessResult result = host.run({toolkit.nvcc, {"--version"}});
    const auto words = split_words(result.output, " ,\r\n");
    const auto release = std::ranges::find(words, "release");
    if (result.succeeded() && words.end() - release >= 3) toolkit.version = Version::parse(release[1]);
    if (!toolkit.version) {
        toolkit.failure = result.succeeded() ? "does not print a CUDA version" : result.describe_end();
        return;
    }
    // Before 5.5, the last word is nvcc's own version: V0.2.1221.
    toolkit.release = release[2].substr(1).starts_with(release[1]) ? release[2].substr(1) : release[1];
}

} // namespace

std::vector<InstalledToolkit> find_installed_toolkits(const Host& host) {
    NvccCandidates candidates(host);
    candidates.add_chosen();
    const auto chosen = std::ssize(candidates.found);
    candidates.add_others();
    auto installed = std::move(candidates.found);
    // The threads only wait, so there may be more of them than cores.
    parallel_for(installed.size(), 16, [&](std::size_t index) { ask_nvcc_version(host, installed[index]); });
    std::ranges::stable_sort(installed.begin() + chosen, installed.end(), std::greater{}, &InstalledToolkit::version);
    return installed;
}

const InstalledToolkit* default_toolkit(const std::vector<InstalledToolkit>& installed) {
    return first_where(installed, [](const InstalledToolkit& toolkit) { return toolkit.version.has_value(); });
}

const InstalledToolkit* installed_toolkit(const std::vector<InstalledToolkit>& installed, Version version) {
    return first_with(installed, version.without_patch(), &InstalledToolkit::version);
}

} // namespace cudagen
