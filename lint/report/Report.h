// What a run found: the input of every output format.
#pragma once

#include "lint/facts/Facts.h"
#include "lint/gpu/Occupancy.h"

namespace cudalaunch {

enum class Severity : uint8_t { Note, Warning, Error };

enum class Impact : uint8_t {
  /// Cheap, or deliberate.
  Minor,
  Slow,
  /// A wrong result.
  Wrong,
  /// The launch is refused, or memory is overrun.
  Fatal,
};

enum class Confidence : uint8_t {
  /// It depends on what the code does not show.
  Possible,
  Likely,
  /// The code shows every value that it rests on.
  Certain,
};

struct Edit {
  Excerpt target;
  std::string replacement;

  auto operator<=>(const Edit &) const = default;
};

inline Edit insertStatement(const Insertion &place, const std::string &statement) {
  return {place.start, place.indentation + statement + place.separator + place.start.text};
}

struct Fix {
  /// Such as "use block 128x2".
  std::string description;
  /// Whether the program's results are proven to stay the same.
  bool isSafe = false;
  /// They do not overlap, and go together or not at all.
  std::vector<Edit> edits;
  /// If it edits a kernel that other files can name: where that is, and its plain name.
  std::optional<Remark> sharedKernel = {};
  /// Whether it is offered only if the edited text no longer has the finding.
  bool mustRemoveFinding = false;
  /// For a rewrite: its kernel. It was made for the launches as they are, so it goes with no other
  /// fix of them.
  Location rewrites = {};
};

/// The least and the most that a change gains over the plausible sizes.
using SpeedupRange = std::optional<std::array<double, 2>>;

inline std::optional<double> leastOf(std::optional<double> measured,
                                     std::optional<double> predicted, const SpeedupRange &range) {
  if (measured || predicted)
    return measured ? measured : predicted;
  return range ? std::optional(range->front()) : std::nullopt;
}

struct Finding {
  std::string rule;
  Impact impact = Impact::Minor;
  Confidence confidence = Confidence::Certain;
  /// Made from those two by `triage`, unless the user's config sets another.
  Severity severity = Severity::Note;
  Location location = {};
  /// What to underline, if not the location itself.
  Location highlight = {};
  std::string kernel = {};
  std::string message = {};
  std::vector<Remark> related = {};
  /// Of several findings about one line, the one with the highest is shown.
  double cost = 0;
  /// Findings about one line are kept apart when this differs.
  std::string dedupKey = {};
  std::optional<Fix> fix = {};
  /// What to change and what that gains. It joins `related` once findings are merged, and
  /// `addFixHints` completes it there.
  std::optional<Remark> recommendation = {};
  /// The gain of the change that the finding recommends.
  std::optional<double> predictedSpeedup = {}, measuredSpeedup = {};
  /// The launches that it is about, as indices into the report's.
  std::vector<size_t> launches = {};
  /// Why triage lowered the impact to Minor, if it did.
  std::string minorBecause = {};
  /// In the place of `predictedSpeedup`, where that depends on an assumed size.
  SpeedupRange speedupRange = {};
  /// The share of a recording's GPU time that its launches take.
  std::optional<double> timeShare = {};
  /// Whether it would be true of most launches, so that once a file is enough to say it.
  bool isCommon = false;
  /// The kind of rewrite that it recommends.
  std::string transform = {};

  /// The least gain that is known.
  std::optional<double> speedup() const {
    return leastOf(measuredSpeedup, predictedSpeedup, speedupRange);
  }
};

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

/// Another way to launch, or a change to the kernel.
struct Candidate {
  enum class Kind : uint8_t { Block, Grid, SwapAxes, PadTile, Rewrite, SinglePrecision };
  Kind kind = Kind::Block;
  /// Such as "block 128x2".
  std::string description = {};
  std::array<int64_t, 3> block = {};
  Extents grid = {};
  std::optional<double> predictedSpeedup = {}, measuredSpeedup = {};
  /// What must hold for it to keep the result, and is not proven. Empty when it is safe.
  std::string condition = {};
  /// Empty when the source offers no place for them.
  std::vector<Edit> edits = {};
  /// As in Fix.
  std::optional<Remark> sharedKernel = {};
  /// For PadTile: the array's root.
  Expr array = {};
  SpeedupRange speedupRange = {};
  /// What the range depends on, unless that is the assumed sizes.
  std::string dependsOn = {};
  /// For a Rewrite: its kind, and the loops and accesses whose cost it takes away.
  std::string transform = {};
  std::vector<Location> places = {};
  /// What it multiplies grid.x by. Nothing if it sets that.
  std::optional<int64_t> gridFactor = {};
  /// Whether floats are rounded otherwise.
  bool reordersFloats = false;
  /// Why it has no edits, if that is known.
  std::string obstacle = {};
  /// For a block of a kernel that only seems to work with any: what its dynamic shared memory must
  /// grow by.
  std::optional<int64_t> addedSharedBytes = {};

  std::optional<double> speedup() const {
    return leastOf(measuredSpeedup, predictedSpeedup, speedupRange);
  }
};

/// The cost model's view of the launch as it stands.
struct Prediction {
  double microseconds = 0;
  std::string bottleneck;
  /// Over all requests of one block to global memory.
  double sectorsPerBlock = 0, linesPerBlock = 0;
  /// The share of the bytes in those sectors that is asked for.
  double efficiency = 1;
};

/// For each sector that one warp touches, in the order of the addresses.
struct TouchedSector {
  /// One bit for each four bytes.
  uint8_t words = 0;
  bool followsGap = false;
};

struct WarpPicture {
  Location access;
  std::vector<TouchedSector> before = {}, after = {};
};

struct ParameterReport {
  Parameter parameter;
  std::optional<double> value = {};
  /// For a pointer: how far the accesses reach.
  std::optional<int64_t> extentBytes = {};
  /// In the place of the parameter's own.
  std::vector<ParameterReport> fields = {};
};

/// One configuration of a site.
struct LaunchReport {
  Location location;
  std::string kernel;
  Extents grid = {}, block = {};
  std::optional<int64_t> sharedBytes = {};
  /// The block that the figures are for, when the real one is not known.
  std::optional<std::array<int64_t, 3>> assumedBlock = {};
  std::vector<AccessReport> accesses = {};
  /// The places that were not modelled.
  std::vector<Remark> gaps = {};
  /// Its share of a recording's GPU time.
  std::optional<double> timeShare = {};

  // The rest is filled in only when advice is asked for.
  std::string gpu = {};
  bool gpuIsCalibrated = false;
  std::string symbol = {}, sourceHash = {};
  Location kernelLocation = {};
  /// Encoded, since they would be half of a large report. Only the JSON holds them.
  std::string packedParameters = {};
  /// The sizes that the code leaves open, by name.
  std::vector<std::string> missing = {};
  std::optional<int> registers = {};
  std::optional<Occupancy> occupancy = {};
  std::optional<Prediction> prediction = {};
  /// What the prediction assumes, or why there is none.
  std::string assumptions = {};
  /// Why the block may not change.
  std::optional<Remark> dependence = {};
  std::array<bool, 3> gridFollowsBlock = {};
  /// Best first.
  std::vector<Candidate> candidates = {};
  std::optional<WarpPicture> picture = {};
  /// The kernels of the other configurations that it stands for.
  std::vector<std::string> merged = {};

  /// The best change of the block alone.
  const Candidate *advice() const;
  std::vector<ParameterReport> parameters() const;
  void setParameters(const std::vector<ParameterReport> &all);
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
  bool gpuIsCalibrated = false;
  /// The card that the measured figures come from, if there are any.
  std::string measuredOn;
  /// The same for the recording.
  std::string recordedOn;
  /// The names of the user's sizes that some launch has.
  std::set<std::string> usedSizes;
  std::vector<FileReport> files;
  std::vector<Finding> findings;
  std::vector<LaunchReport> launches;
  /// Kernels that nothing launches, under an assumed block.
  std::vector<LaunchReport> unlaunched;
  /// Launches that could not be joined to a kernel, with the reason.
  std::vector<Remark> unanalyzed;
  /// Other code that was not looked at.
  std::vector<Remark> skipped;
  /// Files that the analysis needed and could not use.
  std::vector<Remark> failures;
};

/// "1.7x", "1.05x" or "13x".
std::string timesText(double speedup);
/// "1.2x to 1.7x".
std::string timesText(const std::array<double, 2> &range);

const char *nameOf(Severity severity);
const char *nameOf(Impact impact);
const char *nameOf(Confidence confidence);
const char *nameOf(Space space);
const char *nameOf(AccessKind kind);
const char *nameOf(Limiter limiter);
const char *nameOf(Candidate::Kind kind);
const char *nameOf(Parameter::Kind kind);

} // namespace cudalaunch
