#include "support/files/file_cache.h"

#include "support/error.h"
#include "support/files/paths.h"
#include "support/files/same_name.h"
#include "support/once_map.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen {
namespace {

struct LoadedFile {
    std::shared_ptr<const SourceFile> file;
    /// Why the file is an empty stand-in.
    std::string failure;
};

const FolderEntry* entry_named(const std::vector<FolderEntry>& entries, std::string_view name) {
    const auto entry = std::ranges::lower_bound(entries, name, {}, &FolderEntry::name);
    return entry != entries.end() && entry->name == name ? &*entry : nullptr;
}

/// No system accepts a longer path, and look-ups recurse once for each element.
constexpr std::size_t longest_path = 4096;

} // namespace

std::shared_ptr<const SourceFile> FileSystem::open(const std::string& path) const {
    return std::make_shared<SourceFile>(path, read(path));
}

struct FileCache::State {
    explicit State(const FileSystem& source) : files(source) {}

    const LoadedFile& load(const std::string& path) {
        return loaded.get(path, [&]() -> LoadedFile {
            try {
                return {files.open(path), {}};
            } catch (const Error& error) {
                return {std::make_shared<SourceFile>(path, ""), error.what()};
            }
        });
    }

    const FileSystem& files;
    OnceMap<std::string, LoadedFile> loaded;
    OnceMap<std::string, std::vector<FolderEntry>> listings;
    OnceMap<std::string, std::optional<std::string>> folder_spellings;
};

FileCache::FileCache(const FileSystem& files) : state_(std::make_unique<State>(files)) {}

FileCache::~FileCache() = default;

const FileSystem& FileCache::file_system() const { return state_->files; }

const SourceFile& FileCache::load(const std::string& path) {
    const LoadedFile& loaded = state_->load(path);
    if (!loaded.failure.empty())
        throw InputError(loaded.file->span(0, 0),
                         std::string(paths::filename(path)) + " cannot be read: " + loaded.failure);
    return *loaded.file;
}

const SourceFile* FileCache::try_load(const std::string& path) {
    const LoadedFile& loaded = state_->load(path);
    return loaded.failure.empty() ? loaded.file.get() : nullptr;
}

const std::vector<FolderEntry>& FileCache::list(const std::string& folder) {
    return state_->listings.get(folder, [&] { return state_->files.list(folder); });
}

FileKind FileCache::kind(const std::string& path) {
    if (!paths::is_absolute(path) || path.starts_with('<') || path.size() > longest_path) return FileKind::missing;
    const std::string folder(paths::parent(path));
    if (folder == path) return state_->files.kind(path);
    const auto& entries = list(folder);
    // A folder may let us in without letting us list it.
    if (entries.empty()) return state_->files.kind(path);
    const FolderEntry* entry = entry_named(entries, paths::filename(path));
    return entry != nullptr ? entry->kind : FileKind::missing;
}

std::optional<std::string> FileCache::find_ignoring_case(const std::string& path) {
    if (!paths::is_absolute(path) || path.starts_with('<') || path.size() > longest_path) return std::nullopt;
    const std::string written_folder(paths::parent(path));
    if (written_folder == path) return path;
    const auto& folder =
        state_->folder_spellings.get(written_folder, [&] { return find_ignoring_case(written_folder); });
    if (!folder) return std::nullopt;
    const auto name = paths::filename(path);
    const auto in_folder = [&](std::string_view child) {
        return std::string(*folder).append(folder->ends_with('/') ? "" : "/").append(child);
    };
    const auto& entries = list(*folder);
    if (const FolderEntry* exact = entry_named(entries, name); exact != nullptr && exact->kind != FileKind::missing)
        return in_folder(name);
    for (const auto& entry : entries)
        if (entry.kind != FileKind::missing && is_same_name_on_windows(entry.name, name)) return in_folder(entry.name);
    // Windows short names and network shares exist without being listed.
    const bool may_be_unlisted = entries.empty() || contains(name, "~");
    if (may_be_unlisted && state_->files.kind(in_folder(name)) != FileKind::missing) return in_folder(name);
    return std::nullopt;
}

std::vector<std::string> FileCache::glob(const std::string& pattern, bool ignore_case) {
    const std::size_t slash = pattern.rfind('/', pattern.find_first_of("*?"));
    if (slash == std::string::npos) return {};
    const std::string written_root = paths::normalize(pattern.substr(0, slash + 1));
    const auto root = ignore_case ? find_ignoring_case(written_root) : written_root;
    if (!root) return {};
    const std::string rest = pattern.substr(slash + 1);
    const bool any_depth = contains(rest, "**");
    const auto depth = std::ranges::count(rest, '/');

    std::vector<std::string> matches;
    std::vector<std::string> pending{""};
    while (!pending.empty()) {
        const std::string prefix = std::move(pending.back());
        pending.pop_back();
        for (const auto& entry : list(paths::resolve(*root, prefix))) {
            const std::string path = prefix + entry.name;
            if (entry.kind == FileKind::file && paths::matches_glob(path, rest, ignore_case))
                matches.push_back(paths::resolve(*root, path));
            else if (entry.kind == FileKind::folder &&
                     (any_depth ? !entry.is_link : std::ranges::count(path, '/') < depth))
                pending.push_back(path + '/');
        }
    }
    std::ranges::sort(matches);
    return matches;
}

} // namespace cudagen
