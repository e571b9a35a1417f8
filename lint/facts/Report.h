// What a run found: the input of every output format.
#pragma once

#include "lint/facts/Facts.h"

namespace cudalaunch {

enum class Severity : uint8_t { Note, Warning, Error };

struct Edit {
  Excerpt target;
  std::string replacement;

  auto operator<=>(const Edit &) const = default;
};

struct Fix {
  /// Such as "use a block of 128x2".
  std::string description;
  /// Whether the program's results are proven to stay the same.
  bool isSafe = false;
  /// They do not overlap, and go together or not at all.
  std::vector<Edit> edits;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Warning;
  Location location = {};
  /// What to underline, if not the location itself.
  Location highlight = {};
  std::string kernel = {};
  std::string message = {};
  std::vector<Remark> related = {};
  /// Of several findings about one line, the one with the highest is shown.
  double cost = 0;
  /// Findings about one line are kept apart when this differs.
  std::string subject = {};
  std::optional<Fix> fix = {};
  /// The gain of the change that the finding recommends.
  std::optional<double> predictedSpeedup = {}, measuredSpeedup = {};
  /// The launches that it is about, as indices into the report's.
  std::vector<size_t> launches = {};
};

using Extents = std::array<std::optional<int64_t>, 3>;

struct AccessReport {
  Location location;
  Space space = Space::Unknown;
  AccessKind kind = AccessKind::Load;
  int bytes = 0;
  /// Sectors for global memory, wavefronts for shared memory.
  std::optional<double> perRequest;
  /// How often a warp issues it, if the code shows that.
  std::optional<double> requestsPerWarp;
};

enum class Limiter : uint8_t { Warps, Blocks, Registers, SharedMemory };

/// What an SM holds at once.
struct Occupancy {
  int64_t blocks = 0, warps = 0;
  double share = 0;
  Limiter limiter = Limiter::Warps;
};

/// One configuration of a site.
struct LaunchReport {
  Location location;
  std::string kernel;
  Extents grid, block;
  std::optional<int64_t> sharedBytes;
  /// The block that the figures are for, when the real one is not known.
  std::optional<std::array<int64_t, 3>> assumedBlock;
  std::vector<AccessReport> accesses;
};

struct FileReport {
  std::string path;
  int launchesWritten = 0;
  int launchesAnalyzed = 0;
  int parseErrors = 0;
  std::vector<Remark> errors = {};
  std::vector<std::string> missingHeaders = {};
};

struct Report {
  std::string gpu;
  std::vector<FileReport> files;
  std::vector<Finding> findings;
  std::vector<LaunchReport> launches;
  /// Launches that could not be joined to a kernel, with the reason.
  std::vector<Remark> unanalyzed;
  /// Other code that was not looked at.
  std::vector<Remark> skipped;
  /// Files that the analysis needed and could not use.
  std::vector<Remark> failures;
};

const char *nameOf(Severity severity);
const char *nameOf(Space space);
const char *nameOf(AccessKind kind);

} // namespace cudalaunch
