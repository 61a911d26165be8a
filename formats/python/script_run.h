#pragma once

#include "model/model.h"
#include "model/read_options.h"
#include "model/text.h"
#include "support/files/file_cache.h"

/// What goes into one run of a script, and what comes out.
namespace cudagen::python {

/// The computer that a script is taken to run on.
struct Machine {
    FileCache* files = nullptr;
    OperatingSystem system = OperatingSystem::gnu_linux;
    Version toolkit;
    Version torch;
    /// `torch.version.cuda`.
    Version torch_cuda;
    bool has_gpu = true;
    /// Empty if it is not known which they are.
    std::vector<Architecture> gpus;
    std::vector<Definition> environment;

    [[nodiscard]] bool is_windows() const { return system == OperatingSystem::windows; }
};

/// What setup() or load() is asked to build. Its lists hold possible entries and unknown markers.
struct Extension {
    std::string name;
    Origin origin;
    bool certain = true;
    /// PyTorch adds CUDA's folders and libraries.
    bool is_for_cuda = false;
    /// It comes from load(), which builds while the program runs.
    bool is_loaded = false;
    bool links_device_code = false;
    /// Where relative paths start.
    std::string folder;
    std::vector<Text> sources;
    std::vector<Text> include_folders;
    /// `-D` and `-U` options for both compilers.
    std::vector<Text> macros;
    std::vector<Text> host_flags;
    std::vector<Text> nvcc_flags;
    std::vector<Text> libraries;
    std::vector<Text> library_folders;
    std::vector<Text> link_flags;
    /// TORCH_CUDA_ARCH_LIST; empty if it is not set.
    Text architecture_list;
};

/// What running a script showed.
struct Outcome {
    std::vector<Extension> extensions;
    /// What might add further extensions; empty if nothing can.
    std::string open_because;
    /// `setup_requires` and `install_requires`.
    std::vector<Text> requirements;
    bool calls_setup = false;
    /// The statement that certainly ends it with an error; a null span if there is none.
    Span failure;
    /// It may have made files, by running a program or writing them.
    bool makes_files = false;
    bool asks_for_system = false;
    /// The last place before setup() where it asks whether there is a GPU.
    Span gpu_query;
    /// The environment variables that it has read.
    std::vector<std::string> variables;
    /// The statement that sets TORCH_CUDA_ARCH_LIST without a look at what the user has set.
    Span overwrites_architectures;
};

inline constexpr std::string_view architecture_variable = "TORCH_CUDA_ARCH_LIST";

} // namespace cudagen::python
