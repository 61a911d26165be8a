#include "generator/templates/project_values.h"

#include "generator/choose_architectures.h"
#include "generator/cmake/files.h"
#include "generator/names.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace cudagen::generator {

TemplateValues project_values(const std::string& name, const BuildSettings& settings) {
    const VisualStudioSetup& studio = settings.visual_studio;
    TemplateValues values;
    values.texts = {
        {"name", name},
        {"target", cmake_target_name(name)},
        {"identifier", identifier_for(name)},
        {"IDENTIFIER", to_upper(identifier_for(name))},
        {"toolkit", settings.toolkit.str()},
        {"architectures", describe_architectures(settings.architectures)},
        {"std", fmt::format("{:02}", settings.standard)},
        {"vs_year", std::to_string(studio.edition->year)},
        {"toolset", std::string(studio.toolset->name)},
        {"cmake_version", oldest_cmake(settings).str()},
    };
    values.flags = {
        {"vs", settings.with_visual_studio},
        {"cmake", settings.with_cmake},
        {"cxx11", settings.standard >= 11},
        {"rdc", settings.relocatable},
    };
    return values;
}

} // namespace cudagen::generator
