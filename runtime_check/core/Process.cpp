#include "runtime_check/core/Process.h"

#include "runtime_check/core/Support.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <future>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

std::vector<char *> pointersTo(const std::vector<std::string> &strings) {
  std::vector<char *> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string &text) { return const_cast<char *>(text.c_str()); });
  return pointers;
}

std::vector<std::string> environmentWith(const std::vector<std::string> &added) {
  std::vector<std::string> all = added;
  for (char **entry = environ; *entry; ++entry) {
    const std::string_view name(*entry, strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(added, [&](const std::string &own) { return own.starts_with(name); }))
      all.emplace_back(*entry);
  }
  return all;
}

/// A file with no name, for what a process prints.
struct Capture {
  const int descriptor = memfd_create("output", MFD_CLOEXEC);

  ~Capture() { close(descriptor); }
  std::string text() const { return readFile(format("/proc/self/fd/%d", descriptor)); }
};

} // namespace

std::string Exit::describe() const {
  return signal ? format("was ended by signal %d (%s)", signal, strsignal(signal))
                : format("exited with status %d", status);
}

Exit run(const Command &command) {
  const Capture captured;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command.streams != Streams::Inherit)
    posix_spawn_file_actions_adddup2(
        &actions, command.streams == Streams::OutputToStderr ? STDERR_FILENO : captured.descriptor,
        STDOUT_FILENO);
  if (command.streams == Streams::CaptureBoth)
    posix_spawn_file_actions_adddup2(&actions, captured.descriptor, STDERR_FILENO);
  std::vector<std::string> arguments = command.arguments;
  // glibc 2.28 has no spawn action that changes the directory.
  if (!command.directory.empty())
    arguments.insert(arguments.begin(), {"/bin/sh", "-c", R"(cd -P "$0" && exec "$@")",
                                         std::filesystem::absolute(command.directory)});

  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments.front().c_str(), &actions, nullptr,
                                 pointersTo(arguments).data(),
                                 pointersTo(environmentWith(command.environment)).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0 && command.onStart)
    command.onStart(child);
  int status = 0;
  if (error == 0)
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (error != 0)
    throw Error("cannot run '" + command.arguments.front() + "': " + strerror(error));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 0, WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          captured.text()};
}

std::string outputDuring(const std::function<void()> &work) {
  const auto sendTo = [](int descriptor) {
    fflush(stdout);
    dup2(descriptor, STDOUT_FILENO);
  };
  const Capture captured;
  const int usual = dup(STDOUT_FILENO);
  sendTo(captured.descriptor);
  std::packaged_task<void()> task(work);
  task();
  sendTo(usual);
  close(usual);
  task.get_future().get();
  return captured.text();
}

} // namespace cudalaunch::check
