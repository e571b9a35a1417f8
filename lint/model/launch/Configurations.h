// From the launches of all files to the concrete configurations that they can run with.
#pragma once

#include "lint/facts/Facts.h"

namespace cudalaunch {

constexpr size_t kMaxConfigurations = 256;

/// One kernel with one block, as far as the code shows them.
struct Configuration {
  /// Null for a kernel with no launch in the run.
  const Site *site = nullptr;
  /// Null for a kernel whose definition is not available.
  const Kernel *kernel = nullptr;
  std::string kernelName = {};
  Launch launch = {};
  /// Whether the code picks this block on purpose: by testing for that very size, for an input
  /// of a few elements, as one of several that a loop tries, or to suit a template's instance.
  bool isDispatched = false;
  /// The file whose parse holds the launch, and the one that holds the kernel.
  const FileFacts *unit = nullptr, *kernelUnit = nullptr;
  /// Null when the launch's text cannot be edited.
  const LaunchSyntax *syntax = nullptr;
  /// Whether a compiler error may hide a part of the launch's function.
  bool isInIncompleteCode = false;
  /// Whether another site launches the kernel, or another instance of its template.
  bool sharesKernel = false;
  /// The most dynamic shared memory that an opt-in may allow the kernel; 0 without one.
  int64_t optedInBytes = 0;
  /// Other ways to the site that differ from `launch` only in values which are not known.
  std::vector<Launch> repeats = {};
  /// Whether the launch has its callers' values, though a file outside the run may call it too.
  bool mayHaveOtherCallers = false;
  /// Whether the launch has more configurations than are followed.
  bool isOneOfTooMany = false;
  /// The launch with the values of a recording. Figures rest on it, and proofs never do.
  std::optional<Launch> recorded = {};
  std::optional<int> recordedRegisters = {};
  /// How long one such launch took.
  std::optional<double> recordedMicroseconds = {};
  /// Whether `launch` is that one too, because the code does not show the block.
  bool isOnlyRecorded = false;
  /// Its share of the recording's GPU time. Nothing if the recording does not tell.
  std::optional<double> timeShare = {};
};

/// Splits a launch at each choice that its kernel or block hangs on: ternaries, branches, switch
/// arms, and the iterations of a host loop. Drops the combinations that no path reaches.
std::vector<Configuration> configurationsOf(const Launch &launch);

/// Splits a configuration's launch further, at the choices in its grid and shared size. Past `most`
/// parts, the choices stay in the expressions.
std::vector<Launch> variantsOf(const Launch &launch, size_t most);

} // namespace cudalaunch
