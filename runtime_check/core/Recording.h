// What a run launched, summed up in bounded memory. docs/recordings.md describes the file.
#pragma once

#include "runtime_check/core/Geometry.h"

#include <map>
#include <string_view>
#include <vector>

namespace cudalaunch::check {

/// Names the folder in which each process leaves its `Part`.
inline constexpr const char *kRecordVariable = "CUDALAUNCH_CHECK_RECORD";

/// Each parameter in hex, with '?' for what is an address or varies. Empty if not known.
using Arguments = std::optional<std::vector<std::string>>;

struct Totals {
  int64_t count = 0;
  int64_t nanoseconds = 0;

  Totals &operator+=(const Totals &other) {
    count += other.count;
    nanoseconds += other.nanoseconds;
    return *this;
  }
};

struct RecordedLaunch {
  Geometry geometry = {};
  Arguments arguments = {};
  Totals totals = {};
};

struct RecordedKernel {
  std::string symbol;
  int registers = 0;
  int64_t staticSharedBytes = 0;
  /// Of all launches, also those that are not listed.
  Totals totals = {};
  std::vector<RecordedLaunch> launches = {};
  std::vector<std::string> definitions = {};
};

struct Recording {
  std::string gpu;
  std::vector<RecordedKernel> kernels = {};
};

/// The share of one process.
struct Part {
  Recording recording = {};
  /// False while the process runs, and so if it was killed.
  bool complete = false;
  /// Launches that CUPTI had no room for.
  size_t dropped = 0;
  /// Why the process could not be recorded.
  std::string failure = {};
};

class Tally {
public:
  /// The most launches that are listed for a kernel, or told apart within one shape.
  static constexpr size_t kMaxListed = 16;
  /// Past this many shapes of a kernel, the half with the least time is forgotten.
  static constexpr size_t kMaxShapes = 512;

  void add(std::string_view symbol, int registers, int64_t staticSharedBytes,
           const Geometry &geometry, const Arguments &arguments, Totals totals);
  void add(const RecordedKernel &kernel);

  /// The kernels, and the `listed` costliest launches of each, with the most time first.
  std::vector<RecordedKernel> kernels(size_t listed = kMaxListed) const;

private:
  struct Shape {
    int64_t nanoseconds = 0;
    std::vector<RecordedLaunch> launches;
    /// Its arguments have varied too often, so it has one launch that stands for all.
    bool merged = false;
  };
  struct Kernel {
    RecordedKernel head;
    std::map<Geometry, Shape> shapes = {};
  };

  Kernel &kernelOf(std::string_view symbol, int registers, int64_t staticSharedBytes);
  static void list(Kernel &kernel, const Geometry &geometry, const Arguments &arguments,
                   Totals totals);

  std::map<std::string, Kernel, std::less<>> kernels_;
};

} // namespace cudalaunch::check
