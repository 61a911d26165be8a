#include "support/process_supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

namespace cudagen {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// A program in a process group of its own, so that all it starts can be ended with it.
class ChildProcess {
public:
    /// Throws a std::system_error if the program does not start.
    explicit ChildProcess(const Invocation& invocation) {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
        output_ = ends[0];
        const int failure = spawn(invocation, ends[1]);
        close(ends[1]);
        if (failure == 0) return;
        close(output_);
        throw std::system_error(failure, std::generic_category());
    }
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    ~ChildProcess() {
        // The program has not been reaped yet, so its number cannot belong to another group.
        kill(-id_, SIGKILL);
        // A program that hangs inside a driver may never go.
        for (int waited = 0; waited < 2000 && waitpid(id_, nullptr, WNOHANG) == 0; ++waited)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        close(output_);
    }

    /// Waits a moment for output, and says whether there was any.
    bool read_output(ProcessResult& result) {
        pollfd waiting{output_closed_ ? -1 : output_, POLLIN, 0};
        if (poll(&waiting, 1, output_closed_ ? 1 : 20) <= 0) return false;
        std::array<char, 16384> buffer{};
        const ssize_t count = read(output_, buffer.data(), buffer.size());
        output_closed_ = count == 0;
        if (count > 0) result.add_output({buffer.data(), static_cast<std::size_t>(count)});
        return count > 0;
    }

    /// Records how it ended, if it has.
    bool has_ended(ProcessResult& result) const {
        siginfo_t status{};
        if (waitid(P_PID, static_cast<id_t>(id_), &status, WEXITED | WNOHANG | WNOWAIT) != 0 || status.si_pid == 0)
            return false;
        result.end = status.si_code == CLD_EXITED ? ProcessResult::End::exited : ProcessResult::End::crashed;
        result.code = status.si_status;
        return true;
    }

private:
    int spawn(const Invocation& invocation, int output) {
        std::vector<std::string> arguments = invocation.arguments;
        arguments.insert(arguments.begin(), invocation.program);
        Environment merged = invocation.variables;
        merged.insert(environment().begin(), environment().end());
        std::vector<std::string> variables;
        variables.reserve(merged.size());
        for (const auto& [name, value] : merged)
            variables.push_back(name + '=' + value);

        posix_spawn_file_actions_t actions{};
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        if (!invocation.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, invocation.folder.c_str());
        // We ignore SIGPIPE, which the program would inherit; and with SIGCHLD ignored its exit code would be lost.
        std::signal(SIGCHLD, SIG_DFL);
        sigset_t restored{};
        sigemptyset(&restored);
        sigaddset(&restored, SIGPIPE);
        posix_spawnattr_t attributes{};
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setsigdefault(&attributes, &restored);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
        const int failure = posix_spawn(&id_, invocation.program.c_str(), &actions, &attributes,
                                        pointers_to(arguments).data(), pointers_to(variables).data());
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
        return failure;
    }

    pid_t id_ = 0;
    int output_ = -1;
    bool output_closed_ = false;
};

} // namespace

ProcessResult run_process(const Invocation& invocation) { return supervise<ChildProcess>(invocation); }

} // namespace cudagen
