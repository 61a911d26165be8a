#include "generator/visual_studio/files.h"
#include "generator/visual_studio/layout.h"
#include "generator/visual_studio/xml_writer.h"

namespace cudagen::generator {
namespace {

/// The identifiers are those of Visual Studio's own templates.
void declare_filter(XmlWriter& xml, std::string_view name, std::string_view identifier, std::string_view extensions) {
    xml.open("Filter", {{"Include", name}});
    xml.value("UniqueIdentifier", identifier);
    xml.value("Extensions", extensions);
    xml.close();
}

} // namespace

std::string write_filters(const TargetDescription& target) {
    XmlWriter xml = start_msbuild_file("4.0");
    xml.open("ItemGroup");
    declare_filter(xml, "Source Files", "{4FC737F1-C7A5-4376-A066-2A32D752A2FF}", "cpp;c;cc;cxx;cu");
    declare_filter(xml, "Header Files", "{93995380-89BD-4b04-88EB-625FBE52EBFB}", "h;hh;hpp;hxx;inl;cuh");
    xml.close();
    for (const auto& [kind, files] : sources_by_kind(target)) {
        xml.open("ItemGroup");
        for (const std::string& file : files) {
            xml.open(item_type(kind), {{"Include", path_in_project(target, file)}});
            if (kind != SourceKind::other)
                xml.value("Filter", kind == SourceKind::header ? "Header Files" : "Source Files");
            xml.close();
        }
        xml.close();
    }
    return finish_msbuild_file(xml);
}

} // namespace cudagen::generator
