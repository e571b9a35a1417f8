#include "runtime_check/replay/Experiment.h"

#include "runtime_check/core/Process.h"
#include "runtime_check/core/Reordering.h"
#include "runtime_check/core/Statistics.h"
#include "runtime_check/core/ThreadWatch.h"
#include "runtime_check/gpu/Stopwatch.h"
#include "runtime_check/replay/Snapshot.h"
#include "runtime_check/replay/Surfaces.h"

#include <algorithm>
#include <cmath>

namespace cudalaunch::check {
namespace {

constexpr int kOwnRuns = 3;
/// An idle GPU takes some milliseconds to raise its clocks.
constexpr double kWarmUpSeconds = 0.05;
/// A trial is given at least this many times the original's time before it counts as hung.
constexpr double kPatience = 200;
/// A pool's threads spin for a while before they sleep.
constexpr std::chrono::milliseconds kTimeToSettle{500};

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

bool isOtherwiseBuilt(const Trial &trial) {
  return trial.origin == Origin::Rebuilt && trial.output == Output::Differs;
}

/// The driver would not start a launch. The context is unharmed.
struct Refusal : Error {
  using Error::Error;
};

class Experiment {
public:
  Experiment(const Subject &subject, const Queue &queue, Snapshot &snapshot,
             const Surfaces &surfaces, Watchdog &watchdog, Replay &replay)
      : subject_(subject), queue_(queue), snapshot_(snapshot), surfaces_(surfaces),
        watchdog_(watchdog), replay_(replay), stopwatch_(queue) {}

  void prepare(const std::vector<Buffer> &variables) {
    for (Trial &trial : replay_.trials) {
      Call call = subject_.call;
      call.geometry = trial.geometry;
      Variant &variant = variants_.emplace_back(call);
      const std::string image = imageOf(trial);
      try {
        if (trial.status == Status::Pending && !image.empty())
          variant.replaceKernel(image, variables, subject_.findSymbols);
      } catch (const Error &error) {
        trial.status = Status::NotRun;
        trial.detail = error.what();
      }
    }
  }

  /// Finds what the original leaves in memory, and how far it strays from that itself.
  void learnResult(bool mayPrint) {
    if (!mayPrint) {
      runFirst();
    } else if (const std::string text = outputDuring([&] { runFirst(); }); !text.empty()) {
      // Some of it may be another thread's, and must not be lost.
      fwrite(text.data(), 1, text.size(), stderr);
      throw Error("the kernel prints, and each replay would add to the program's output");
    }
    changesMemory_ = snapshot_.keepResult();
    // A launch that repeats an earlier one writes what is already there, and so would seem to agree
    // with a trial that writes nothing.
    if (!changesMemory_ && snapshot_.addNoise()) {
      snapshot_.restore();
      runOnce(0);
      changesMemory_ = snapshot_.keepResult();
    }
    if (!changesMemory_)
      replay_.caveats.emplace_back("the launch changes no memory, so outputs prove nothing");

    std::vector<Difference> own = ownDifferences();
    // Doubles that are read as floats seem to differ wildly.
    bool again = false;
    for (size_t i = 0; i < own.size(); ++i)
      if (own[i].error > kMostRounding && snapshot_.buffers()[i].element == Element::Unknown) {
        snapshot_.reinterpret(i, Element::Double);
        again = true;
      }
    allowed_ = allowances(again ? ownDifferences() : own, subject_.settings.tolerance);

    for (size_t i = 0; i < allowed_.size(); ++i) {
      names_.push_back(snapshot_.buffers()[i].name);
      if (std::isinf(allowed_[i]))
        replay_.caveats.push_back("the original leaves other values in " + names_[i] +
                                  " on each run, so that output cannot be compared");
      else if (allowed_[i] > 0)
        replay_.tolerance = std::max(replay_.tolerance.value_or(0), allowed_[i]);
    }
    if (std::ranges::any_of(subject_.site.candidates, &Candidate::reordersFloats))
      learnEffects();
  }

  /// Runs a trial once, which also warms it up, and compares what it leaves.
  void verify(size_t index) {
    Trial &trial = replay_.trials[index];
    if (trial.status != Status::Pending)
      return;
    if (!imageOf(trial).empty() && std::ranges::any_of(replay_.trials, isOtherwiseBuilt)) {
      trial.status = Status::NotRun;
      trial.detail = "even the unchanged source, compiled again, gives another output; pass the "
                     "program's flags with --nvcc-flag";
      return;
    }
    snapshot_.restore();
    try {
      trial.microseconds = {runOnce(index)};
    } catch (const Refusal &refusal) {
      trial.status = Status::Refused;
      trial.detail = refusal.what();
      return;
    }
    trial.status = Status::Timed;
    if (index > 0) {
      trial.output = changesMemory_ ? Output::Same : Output::Unverified;
      if (trial.candidate && subject_.site.candidates[*trial.candidate].reordersFloats)
        judgeReorderedOutput(trial, snapshot_.compare(), effects_, allowedReordered_, names_);
      else
        judgeOutput(trial, snapshot_.compare(), allowed_, names_);
    }

    CUfunction function = variants_[index].call().function;
    const int threads = int(volume(trial.geometry.block));
    const int lanes = queue_.attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE);
    const int warps = (threads + lanes - 1) / lanes;
    int blocks = 0;
    require(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads,
                                                        trial.geometry.sharedBytes),
            "asking for the occupancy");
    trial.registers = attributeOf(function, CU_FUNC_ATTRIBUTE_NUM_REGS);
    trial.occupancy = double(blocks * warps * lanes) /
                      queue_.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  }

  /// A trial whose output differs keeps the one time of its first run.
  void time() {
    std::vector<size_t> timed;
    for (size_t i = 0; i < replay_.trials.size(); ++i)
      if (replay_.trials[i].status == Status::Timed && replay_.trials[i].output != Output::Differs)
        timed.push_back(i);
    snapshot_.removeNoise();
    snapshot_.restore();
    for (const auto start = Clock::now(); secondsSince(start) < kWarmUpSeconds;)
      sample(0);

    const auto start = Clock::now();
    std::vector<std::vector<double>> samples = sampleInterleaved(
        timed.size(), [&](size_t i) { return sample(timed[i]); },
        [&] { return secondsSince(start) > subject_.settings.budgetSeconds; });
    for (size_t i = 0; i < timed.size(); ++i)
      replay_.trials[timed[i]].microseconds = std::move(samples[i]);
  }

private:
  /// Empty for a trial of the program's own kernel.
  std::string imageOf(const Trial &trial) const {
    if (trial.origin == Origin::Rebuilt)
      return subject_.site.rebuiltImage;
    return trial.candidate ? subject_.site.candidates[*trial.candidate].image : "";
  }

  void runFirst() {
    try {
      originalSeconds_ = runOnce(0) * 1e-6;
    } catch (const Refusal &refusal) {
      throw Error(std::string("the program's own launch is refused: ") + refusal.what());
    }
  }

  double runOnce(size_t index) {
    const Trial &trial = replay_.trials[index];
    const Variant &variant = variants_[index];
    const double seconds = std::max(subject_.settings.timeoutSeconds, kPatience * originalSeconds_);
    if (index == 0)
      watchdog_.step(seconds, "the program's own launch");
    else
      watchdog_.step(seconds, "a trial with a block of " + toText(trial.geometry.block), trial);

    variant.copyVariablesIn(queue_);
    surfaces_.copyToArrays();
    if (subject_.settings.coldCache)
      stopwatch_.emptyCache();
    stopwatch_.coverLaunchDelay();
    const double microseconds = stopwatch_.time([&] {
      if (const CUresult result = enqueue(variant.call(), queue_.stream()))
        throw Refusal(describe(result));
    });
    variant.copyVariablesOut(queue_);
    surfaces_.copyFromArrays();
    return microseconds;
  }

  double sample(size_t index) {
    // For a warm cache, the trial's own run fills it. Undoing that touches only what it wrote.
    if (!subject_.settings.coldCache) {
      undo();
      runOnce(index);
    }
    undo();
    return runOnce(index);
  }

  void undo() const {
    // An original with no one result may write elsewhere on each run.
    if (std::ranges::count(allowed_, HUGE_VAL) > 0)
      snapshot_.restore();
    else
      snapshot_.restoreResult();
  }

  std::vector<Difference> ownDifferences() {
    std::vector<Difference> worst(snapshot_.buffers().size());
    for (int run = 0; run < kOwnRuns; ++run) {
      snapshot_.restore();
      runOnce(0);
      const std::vector<Difference> differences = snapshot_.compare();
      for (size_t i = 0; i < worst.size(); ++i)
        worst[i] = {std::max(worst[i].bytes, differences[i].bytes),
                    std::max(worst[i].error, differences[i].error)};
    }
    return worst;
  }

  void learnEffects() {
    snapshot_.restore();
    const std::vector<Difference> changes = snapshot_.compare();
    for (size_t i = 0; i < changes.size(); ++i) {
      const Buffer &buffer = snapshot_.buffers()[i];
      effects_.push_back({buffer.element, int64_t(buffer.bytes), changes[i], allowed_[i]});
    }
    const Geometry &original = subject_.call.geometry;
    allowedReordered_ = reorderingAllowances(
        effects_, double(volume(original.grid)) * double(volume(original.block)),
        subject_.settings.tolerance);
  }

  const Subject &subject_;
  const Queue &queue_;
  Snapshot &snapshot_;
  const Surfaces &surfaces_;
  Watchdog &watchdog_;
  Replay &replay_;
  Stopwatch stopwatch_;
  std::vector<Variant> variants_;
  double originalSeconds_ = 0;
  bool changesMemory_ = false;
  std::vector<Effect> effects_;
  std::vector<double> allowed_, allowedReordered_;
  std::vector<std::string> names_;
};

void requireLiveContext(Watchdog &watchdog) {
  if (const CUresult result = cuCtxSynchronize())
    watchdog.abandon(Status::Crashed, "crashed: " + describe(result));
}

Replay saveAndRun(const Subject &subject, std::vector<Trial> trials, Watchdog &watchdog) {
  const Queue queue;
  const ModuleSymbols symbols = subject.findSymbols(subject.call.function);
  if (symbols.usesHeap)
    throw Error("the kernel's module calls malloc or free, and the device heap cannot be saved");
  const std::vector<Buffer> variables = variablesOf(subject.call.function, symbols);
  const Surfaces surfaces(queue, subject.inventory);
  std::vector<Buffer> roots = surfaces.buffers();
  roots.insert(roots.end(), variables.begin(), variables.end());
  std::vector<Buffer> buffers =
      buffersToSave(queue, subject.inventory, subject.site, subject.call, roots);

  std::optional<ThreadWatch> threads;
  if (std::ranges::any_of(buffers, &Buffer::hostVisible) &&
      !threads.emplace(subject.thread).awaitQuiet(kTimeToSettle))
    throw Error("the kernel can reach managed or host memory, and another thread is running that "
                "may use it");
  Snapshot snapshot(queue, std::move(buffers));
  Replay replay{.symbol = nameOf(subject.call.function),
                .gpu = nameOf(queue.device()),
                .trials = std::move(trials)};
  for (const Buffer &buffer : snapshot.buffers())
    replay.savedBytes += int64_t(buffer.bytes);

  const auto restore = [&] {
    requireLiveContext(watchdog);
    watchdog.step(subject.settings.timeoutSeconds, "restoring memory");
    try {
      snapshot.removeNoise();
      snapshot.restore();
      surfaces.copyToArrays();
      queue.wait();
    } catch (const Error &error) {
      watchdog.abandon(Status::Crashed, std::string("failed: ") + error.what());
    }
    if (threads && threads->anyRan())
      watchdog.abandon(Status::Crashed, "may have undone a write to managed or host memory, since "
                                        "another thread ran during the replay");
  };
  try {
    Experiment experiment(subject, queue, snapshot, surfaces, watchdog, replay);
    experiment.prepare(variables);
    experiment.learnResult(symbols.mayPrint);
    for (size_t i = 0; i < replay.trials.size(); ++i)
      experiment.verify(i);
    experiment.time();
  } catch (const std::exception &) {
    restore();
    throw;
  }
  restore();
  return replay;
}

} // namespace

Replay runExperiment(const Subject &subject, std::vector<Trial> trials, Watchdog &watchdog) {
  const auto start = Clock::now();
  watchdog.step(subject.settings.timeoutSeconds, "saving memory");
  try {
    Replay replay = saveAndRun(subject, std::move(trials), watchdog);
    replay.seconds = secondsSince(start);
    return replay;
  } catch (const Error &) {
    requireLiveContext(watchdog);
    throw;
  }
}

} // namespace cudalaunch::check
