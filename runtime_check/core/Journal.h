// What the library inside the program tells the checker. The journal is only appended to, so it
// outlives a crash, and the next run of the program reads from it what is done and what to avoid.
#pragma once

#include "runtime_check/core/Geometry.h"

#include <vector>

namespace cudalaunch::check {

/// Who asked for a trial.
enum class Origin : uint8_t { Program, Rebuilt, Linter, User, Common, Sweep, FullSweep };
enum class Status : uint8_t { Pending, Timed, NotRun, Refused, Crashed, Hung };
/// From best to worst.
enum class Output : uint8_t { Same, WithinTolerance, Unverified, Differs };

/// One way to run a launch.
struct Trial {
  Origin origin = Origin::Program;
  /// Among the site's candidates.
  std::optional<int> candidate = {};
  Geometry geometry = {};
  Status status = Status::Pending;
  /// Why it was not timed, or how its output differs.
  std::string detail = {};
  Output output = Output::Same;
  /// The relative error that was allowed in the buffer that `detail` names.
  std::optional<double> tolerance = {};
  int registers = 0;
  double occupancy = 0;
  std::vector<double> microseconds = {};
};

/// The trials of one launch of the program. The first is the launch as it was.
struct Replay {
  std::string symbol;
  std::string gpu = {};
  std::vector<Trial> trials = {};
  /// The relative error that was allowed, if the original differs from itself.
  std::optional<double> tolerance = {};
  std::vector<std::string> caveats = {};
  int64_t savedBytes = 0;
  double seconds = 0;
};

enum class Event : uint8_t {
  /// The library is inside a process.
  Attached,
  /// The library cannot work; `text` says why.
  Broken,
  Started,
  Finished,
  /// `text` says why; a later launch of the site may still be replayed.
  Skipped,
  /// Like `Skipped`, but the attempt took time, so the site gets only a few more.
  Failed,
  /// The process had to end because of the replay's only trial, which is not tried again.
  TrialAborted,
  /// The process had to end for the reason in `text`, and the site is not tried again.
  SiteAborted,
};

struct Entry {
  Event event = Event::Attached;
  int site = 0;
  std::string text = {};
  Replay replay = {};
};

using Journal = std::vector<Entry>;

/// A last line that is still being written is left out.
Journal readJournal(const std::string &path);
void record(const std::string &path, const Entry &entry);

} // namespace cudalaunch::check
