#include "formats/visual_studio/msbuild/evaluation/session.h"

#include "support/files/paths.h"

namespace cudagen::msbuild {

const Script& Session::script(const std::string& path) {
    return scripts_.get(path, [&] { return Script(files.load(path)); });
}

const std::string& Session::find_above(const std::string& folder, std::string_view name) {
    return found_above_.get(std::string(folder).append("|").append(name), [&] {
        for (std::string_view at = folder;; at = paths::parent(at)) {
            if (auto found = files.find_ignoring_case(paths::resolve(at, name))) return std::move(*found);
            if (paths::parent(at) == at) return std::string();
        }
    });
}

} // namespace cudagen::msbuild
