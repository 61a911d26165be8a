#include "generator/templates/project_template.h"

#include "generator/embedded_files.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/limits.h"
#include "support/text/encoding.h"
#include "support/text/json.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::generator {
namespace {

/// The members of one JSON object, each checked for its type.
class Members {
public:
    Members(const Json& object, const std::vector<std::string>& allowed) : object_(object) {
        if (object.kind() != Json::Kind::object) throw Error("expected an object with " + join_in_words(allowed, "or"));
        for (const std::string& key : object.keys())
            if (!has_item(allowed, key))
                throw Error(fmt::format("unknown key '{}'; there are {}", key, join_in_words(allowed)));
    }

    [[nodiscard]] const std::string& text(std::string_view key) const {
        return get(key, Json::Kind::string, "a string").string();
    }
    [[nodiscard]] bool flag(std::string_view key) const {
        return get(key, Json::Kind::boolean, "true or false").boolean();
    }
    [[nodiscard]] std::int64_t number(std::string_view key) const {
        return get(key, Json::Kind::integer, "a whole number").integer();
    }
    [[nodiscard]] const std::vector<Json>& list(std::string_view key) const {
        return get(key, Json::Kind::array, "a list").items();
    }

    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const {
        std::vector<std::string> values;
        for (const Json& item : list(key)) {
            if (item.string().empty()) throw Error(fmt::format("'{}' must be a list of strings", key));
            values.push_back(item.string());
        }
        return values;
    }

    [[nodiscard]] std::optional<Version> version(std::string_view key) const {
        const auto parsed = Version::parse(text(key));
        if (!parsed && !text(key).empty()) throw Error(fmt::format(R"('{}' must be written like "7.5")", key));
        return parsed;
    }

private:
    [[nodiscard]] const Json& get(std::string_view key, Json::Kind kind, std::string_view expected) const {
        const Json& value = object_[key];
        if (!value.is_null() && value.kind() != kind) throw Error(fmt::format("'{}' must be {}", key, expected));
        return value;
    }

    const Json& object_;
};

TargetKind read_target_kind(const std::string& kind) {
    if (kind.empty() || kind == "executable") return TargetKind::executable;
    if (kind == "static-library") return TargetKind::static_library;
    if (kind == "shared-library") return TargetKind::shared_library;
    throw Error(fmt::format("'kind' must be executable, static-library or shared-library, not '{}'", kind));
}

TargetDescription read_target(const Json& object) {
    const Members members(
        object, {"name", "kind", "folder", "sources", "include", "defines", "links", "relocatable", "test", "install"});
    TargetDescription target{.name = members.text("name"),
                             .kind = read_target_kind(members.text("kind")),
                             .folder = members.text("folder"),
                             .sources = members.texts("sources"),
                             .include_folder = members.text("include"),
                             .defines = members.texts("defines"),
                             .links = members.texts("links"),
                             .relocatable = members.flag("relocatable"),
                             .test = members.flag("test"),
                             .install = members.flag("install")};
    if (target.name.empty() || target.sources.empty()) throw Error("every target needs a 'name' and 'sources'");
    if (target.test && target.kind != TargetKind::executable) throw Error("only an executable can be a 'test'");
    return target;
}

void read_needs(const Json& object, Needs& needs) {
    const Members members(object, {"toolkit", "capability", "std", "thrust", "torch"});
    needs.toolkit = std::max(needs.toolkit, members.version("toolkit").value_or(Version{}));
    if (const auto capability = members.version("capability")) {
        if (capability->major > 99 || capability->minor > 9) throw Error("'capability' is no compute capability");
        needs.architecture = {capability->major * 10 + capability->minor};
    }
    needs.standard = static_cast<int>(std::clamp<std::int64_t>(members.number("std"), needs.standard, 99));
    needs.thrust = members.flag("thrust");
    needs.torch = members.flag("torch");
}

/// Fills in what a template.json says, and adds the built-in files that it asks for.
/// Throws an Error, without the file's name, for anything that docs/create.md does not describe.
void apply_manifest(std::string_view json, ProjectTemplate& result) {
    const Json root = Json::parse(json);
    if (root["version"].integer() != 1) throw Error(R"(this cudagen reads only templates that say "version": 1)");
    const Members members(root, {"version", "summary", "needs", "libs", "samples", "targets"});
    result.summary = members.text("summary");
    result.libraries = members.texts("libs");
    if (!root["needs"].is_null()) read_needs(root["needs"], result.needs);
    for (const std::string& sample : members.texts("samples"))
        result.files.push_back({"src/" + sample, std::string(embedded_file("kernels/" + sample))});
    for (const Json& object : members.list("targets")) {
        result.targets.push_back(read_target(object));
        result.needs.relocatable = result.needs.relocatable || result.targets.back().relocatable;
    }
}

constexpr std::string_view manifest_name = "template.json";

ProjectTemplate assemble_template(const std::string& name, std::vector<GeneratedFile> files) {
    ProjectTemplate result{.name = name, .needs = {.who = fmt::format("the {} template", paths::filename(name))}};
    const auto manifest = std::ranges::find(files, manifest_name, &GeneratedFile::path);
    if (manifest != files.end()) {
        try {
            apply_manifest(decode(manifest->bytes, detect_encoding(manifest->bytes)), result);
        } catch (const Error& error) {
            throw Error(fmt::format("{}/{}: {}", name, manifest_name, error.what()));
        }
        files.erase(manifest);
    }
    append_all(result.files, files);
    return result;
}

std::vector<GeneratedFile> read_template_files(const std::string& root, const FileSystem& files) {
    constexpr std::size_t most_entries = 10'000;
    std::vector<GeneratedFile> found;
    std::size_t entries = 0;
    std::size_t bytes = 0;
    for (std::vector<std::string> pending{root}; !pending.empty();) {
        const std::string folder = std::move(pending.back());
        pending.pop_back();
        for (const FolderEntry& entry : files.list(folder)) {
            const std::string path = folder + '/' + entry.name;
            if (entry.name == ".git") continue;
            if (++entries > most_entries)
                throw Error(fmt::format("{}: a template may hold at most {} files", root, most_entries));
            // A link could pull any file of this machine into a project that is about to be shared.
            if (entry.is_link) throw Error(path + ": a template may not hold symbolic links");
            if (entry.kind == FileKind::folder) {
                pending.push_back(path);
                continue;
            }
            try {
                found.push_back({path.substr(root.size() + 1), files.read(path)});
            } catch (const Error& error) {
                throw Error(fmt::format("{}: {}", path, error.what()));
            }
            bytes += found.back().bytes.size();
            if (bytes > limits::file_bytes) throw Error(root + ": a template may hold at most 64 MiB");
        }
    }
    std::ranges::sort(found, {}, &GeneratedFile::path);
    return found;
}

} // namespace

std::vector<GeneratedFile> embedded_folder(std::string_view folder) {
    std::vector<GeneratedFile> files;
    for (const EmbeddedFile& file : embedded_files())
        if (paths::is_inside(file.path, folder))
            files.push_back({std::string(file.path.substr(folder.size() + 1)), std::string(file.text)});
    return files;
}

std::vector<ProjectTemplate> built_in_templates() {
    std::vector<ProjectTemplate> all;
    for (const std::string name : {"vector", "hello", "thrust", "matrix", "library", "dll", "torch-extension"})
        all.push_back(assemble_template(name, embedded_folder("templates/" + name)));
    return all;
}

ProjectTemplate read_template(const std::string& folder, const FileSystem& files) {
    return assemble_template(folder, read_template_files(folder, files));
}

} // namespace cudagen::generator
