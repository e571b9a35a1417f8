// Writes a call of a kernel as a C++ function whose parameters are the call's unknowns.
#pragma once

#include "lint/python/Program.h"

namespace cudalaunch::python {

/// What launchers need to have been declared. It is one line.
extern const std::string_view kLauncherSupport;

struct Launcher {
  /// From the parameters up to the launch.
  std::string head;
  /// The launch, and the rest of the function.
  std::string tail;

  auto operator<=>(const Launcher &) const = default;
};

/// `kernel` is the C++ that names the kernel.
Launcher writeLauncher(const Program &program, const KernelCall &call, const std::string &kernel);

} // namespace cudalaunch::python
