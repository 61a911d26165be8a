#include "workflows/new/surroundings.h"

#include "machine/installed_toolkits.h"
#include "machine/visual_studio.h"

#include <algorithm>

namespace cudagen {

generator::Surroundings survey_surroundings(const Host& host, const generator::Request& request) {
    generator::Surroundings found;
    if (!request.toolkit)
        for (const InstalledToolkit& toolkit : find_installed_toolkits(host))
            if (toolkit.version) found.toolkits.push_back(*toolkit.version);
    if (request.gpus.empty())
        for (const Gpu& gpu : host.driver().gpus)
            found.gpus.push_back({gpu.architecture, gpu.name});
    for (const VisualStudio& instance : find_visual_studios(host).instances) {
        const auto known = toolsets();
        const auto edition = std::ranges::find(known, instance.version.major, &Toolset::visual_studio);
        if (edition == known.end()) continue;
        for (const InstalledMsvc& compiler : instance.compilers)
            found.compilers.push_back({edition->year, compiler.msvc, compiler.version});
    }
    return found;
}

} // namespace cudagen
