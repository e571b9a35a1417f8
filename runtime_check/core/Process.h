// Runs another program and waits for it; catches what a process prints.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace cudalaunch::check {

enum class Streams : uint8_t { Inherit, OutputToStderr, CaptureOutput, CaptureBoth };

struct Command {
  std::vector<std::string> arguments;
  Streams streams = Streams::CaptureBoth;
  /// `NAME=value`, on top of this process's own.
  std::vector<std::string> environment = {};
  std::string directory = {};
  /// Gets the ID of the new process.
  std::function<void(int)> onStart = {};
};

struct Exit {
  int status = 0;
  int signal = 0;
  std::string output = {};

  bool succeeded() const { return status == 0 && signal == 0; }
  /// As in "exited with status 3".
  std::string describe() const;
};

/// Throws if the program cannot be started.
Exit run(const Command &command);

/// What this process writes to stdout during `work`, which then does not go there.
std::string outputDuring(const std::function<void()> &work);

} // namespace cudalaunch::check
