#include "support/atomic_write.h"

#include "support/environment.h"
#include "support/error.h"
#include "support/file_system.h"
#include "support/interrupt.h"
#include "support/native_path.h"
#include "support/paths.h"
#include "support/staged_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace cudagen {
namespace {

void refuse_if_unsafe(const FileChange& change) {
    if (!change.before) {
        std::error_code ignored;
        if (exists(symlink_status(to_native(change.path), ignored))) throw Error("it already exists");
        return;
    }
    if (disk().read(change.path) != *change.before) throw Error("it has changed since it was read");
    using std::filesystem::perms;
    std::error_code ignored;
    if ((status(to_native(change.path), ignored).permissions() & perms::owner_write) == perms::none)
        throw Error("it is read-only");
}

/// Stages every file before it replaces the first, so that a full disk stops it with nothing changed.
class Transaction {
public:
    explicit Transaction(const std::vector<FileChange>& changes) : changes_(changes) {}

    void run() {
        std::size_t at = 0;
        try {
            for (at = 0; at < changes_.size(); ++at)
                stage(changes_[at]);
            for (at = 0; at < changes_.size(); ++at) {
                refuse_if_unsafe(changes_[at]);
                commit_staged_file(steps_[at].staged, steps_[at].destination);
                ++committed_;
            }
        } catch (const Error& error) {
            const std::string outcome = roll_back() ? "nothing was changed" : "some other files were changed already";
            throw Error(fmt::format("{} cannot be written: {}; {}", changes_[at].path, error.what(), outcome));
        }
    }

private:
    struct Step {
        std::string destination;
        std::string staged;
    };

    void make_folder(const std::string& folder) {
        if (disk().kind(folder) != FileKind::missing || paths::parent(folder) == folder) return;
        make_folder(std::string(paths::parent(folder)));
        std::error_code failure;
        create_directory(to_native(folder), failure);
        if (failure) throw Error(failure.message());
        new_folders_.push_back(folder);
    }

    void stage(const FileChange& change) {
        refuse_if_unsafe(change);
        const std::string destination = real_path(change.path);
        const std::string folder(paths::parent(destination));
        make_folder(folder);
        const std::string staged = paths::resolve(folder, fmt::format(".cudagen-{:08x}.tmp", random_()));
        write_staged_file(staged, change.after, destination);
        steps_.push_back({destination, staged});
    }

    bool roll_back() {
        bool whole = true;
        std::error_code ignored;
        for (std::size_t i = committed_; i < steps_.size(); ++i)
            remove(to_native(steps_[i].staged), ignored);
        for (std::size_t i = 0; i < committed_; ++i)
            whole = restore(steps_[i], changes_[i].before) && whole;
        std::ranges::reverse(new_folders_);
        for (const std::string& folder : new_folders_)
            remove(to_native(folder), ignored);
        return whole;
    }

    static bool restore(const Step& step, const std::optional<std::string>& bytes) {
        std::error_code ignored;
        if (!bytes) return remove(to_native(step.destination), ignored);
        try {
            write_staged_file(step.staged, *bytes, step.destination);
            commit_staged_file(step.staged, step.destination);
            return true;
        } catch (const Error&) {
            return false;
        }
    }

    const std::vector<FileChange>& changes_;
    std::vector<Step> steps_;
    std::size_t committed_ = 0;
    std::vector<std::string> new_folders_;
    std::random_device random_;
};

} // namespace

void write_files(const std::vector<FileChange>& changes) {
    const InterruptGuard until_all_are_written;
    Transaction(changes).run();
    if (was_interrupted()) throw Interrupted();
}

} // namespace cudagen
