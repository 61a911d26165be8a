#include "cli/project_request.h"

namespace cudagen {

ProjectRequest resolve_request(const std::string& path, const ProjectArguments& arguments, const std::string& gpus) {
    ProjectRequest request{load_settings(path, disk()), arguments.read_options()};
    request.settings.complete(request.read_options);
    if (!request.read_options.toolkit) request.read_options.toolkit = resolve_toolkit(request.settings.toolkit);
    request.gpus = resolve_gpus(gpus.empty() ? request.settings.gpus : gpus);
    return request;
}

} // namespace cudagen
