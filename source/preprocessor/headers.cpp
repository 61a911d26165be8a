#include "source/preprocessor/headers.h"

#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <unordered_set>

namespace cudagen::source {

bool is_system_header(std::string_view name) {
    static const auto names = [] {
        const auto words = split_words(
            "assert complex conio cpuid crtdbg ctype direct dirent dlfcn emmintrin errno execinfo fcntl fenv float "
            "getopt immintrin intrin inttypes io iso646 libgen limits locale malloc math memory mmsystem omp process "
            "pthread sched sdkddkver semaphore setjmp shellapi shlobj shlwapi signal smmintrin stdarg stdbool stddef "
            "stdint stdio stdlib string strings strsafe syslog tchar termios time unistd wchar wctype winbase windows "
            "windowsx winsock winsock2 ws2tcpip x86intrin xmmintrin");
        return std::unordered_set<std::string_view, CaselessHash, CaselessEqual>(words.begin(), words.end());
    }();
    for (const std::string_view folder : {"sys/", "linux/", "arpa/", "netinet/", "bits/"})
        if (name.starts_with(folder)) return true;
    if (iends_with(name, ".h")) return names.contains(name.substr(0, name.size() - 2));
    // The C++ library's headers are bare lower-case names.
    return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string_view::npos || name == "ciso646";
}

const ScannedFile* ScannedFiles::scan(const SourceFile& file, std::string_view failure) {
    const auto make = [&] {
        auto scanned = std::make_unique<ScannedFile>(file, words_, count_++);
        scanned->complete = scanned->complete && failure.empty();
        if (!failure.empty()) scanned->problem = failure;
        return Scan{file.shared_from_this(), std::move(scanned)};
    };
    return scanned_.get(&file, make).file.get();
}

const ScannedFile* ScannedFiles::find(const std::string& path) {
    return by_spelling_.get(path, [&]() -> const ScannedFile* {
        const auto spelling = files_->find_ignoring_case(path);
        if (!spelling || files_->kind(*spelling) != FileKind::file) return nullptr;
        try {
            return scan(files_->load(*spelling), {});
        } catch (const InputError& error) {
            // The message starts with the file's name.
            const std::string_view message = error.what();
            return scan(*error.where().file, trim(message.substr(paths::filename(*spelling).size())));
        }
    });
}

void ScannedFiles::look_again_in(FileCache& files) {
    files_ = &files;
    by_spelling_.clear();
}

const ScannedFile* SearchPath::find(const Word* header) {
    return found_.get(header, [&]() -> const ScannedFile* {
        for (const std::string& folder : folders_)
            if (const ScannedFile* file = files_.find(paths::resolve(folder, unquoted(header->text)))) return file;
        return nullptr;
    });
}

const ScannedFile* HeaderFinder::beside(const ScannedFile& includer, const Word* header) {
    const auto [entry, is_new] = found_.try_emplace({includer.folder, header});
    if (is_new) entry->second = files_.find(paths::resolve(includer.folder->text, unquoted(header->text)));
    return entry->second;
}

const ScannedFile* HeaderFinder::named_by(const ScannedFile& includer, const Piece& include, SearchPath& path) {
    if (includer.id >= answers_.size()) answers_.resize((2 * std::size_t{includer.id}) + 1);
    answers_[includer.id].resize(includer.include_count);
    Answer& answer = answers_[includer.id][include.include_number];
    if (answer.path != &path) answer = {&path, find(includer, include.subject, path)};
    return answer.file;
}

const ScannedFile* HeaderFinder::find(const ScannedFile& includer, const Word* header, SearchPath& path) {
    if (const ScannedFile* file = header->text.starts_with('"') ? beside(includer, header) : nullptr) return file;
    const auto [entry, is_new] = found_.try_emplace({&path, header});
    if (is_new) entry->second = path.find(header);
    return entry->second;
}

} // namespace cudagen::source
