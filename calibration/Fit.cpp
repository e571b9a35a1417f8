// Fits a profile's constants to measured times, and reports how well they do on kernels that were
// left out of the fit:  fit-profile GPU KERNELS_FOLDER TIMES.csv [GPU TIMES.csv]...
#include "lint/extract/Extract.h"
#include "lint/fix/Trials.h"
#include "rules/support/LaunchContext.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cmath>
#include <numeric>

namespace cudalaunch {
namespace {

constexpr size_t kFolds = 5;
/// What the timer's events add to a launch on an idle GPU, over one that follows another.
constexpr double kEventMicroseconds = 2.5;
const llvm::ExitOnError kOrExit("fit-profile: ");

struct Sample {
  std::string name;
  Gpu card;
  std::map<Shape, double> times = {};
  double best = HUGE_VAL;
  std::map<Shape, Workload> workloads = {};
  std::vector<Trial> trials = {};

  Gpu cardWith(const Constants &constants) const {
    Gpu gpu = card;
    gpu.constants = constants;
    return gpu;
  }
};

void countWork(Sample &sample, const std::string &folder) {
  const FileFacts facts = kOrExit(extractFacts(folder + "/" + sample.name + ".cu", {}));
  Configuration configuration = configurationsOf(facts.launches.at(0)).at(0);
  configuration.kernel = &facts.kernels.at(0);
  configuration.site = &facts.sites.at(0);
  const Settings settings;
  const LaunchContext launch(configuration, settings);
  if (!launch.bounds().independence().mayChange() || !launch.cost().concrete())
    kOrExit(llvm::createStringError("the block of " + sample.name + " is not free to change"));
  const ConcreteLaunch &concrete = *launch.cost().concrete();
  for (const auto &[block, time] : sample.times)
    if (const std::optional<Shape> grid = concrete.gridFor(block))
      sample.workloads.emplace(block, concrete.workload(block, *grid));
  sample.trials = trialsOf(concrete, maxThreadsOf(concrete, 256));
  std::erase_if(sample.trials,
                [&](const Trial &trial) { return !sample.times.contains(trial.block); });
}

std::vector<Sample> readSamples(const Gpu &card, const std::string &folder,
                                const std::string &file) {
  const auto buffer = kOrExit(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(file)));
  std::vector<Sample> samples;
  for (llvm::line_iterator line(*buffer); !line.is_at_eof(); ++line) {
    llvm::SmallVector<llvm::StringRef> fields;
    line->rtrim().split(fields, ',');
    Shape block;
    double time = 0;
    // The header, and launches that the card refused.
    if (fields.size() != 4 || !llvm::to_integer(fields[1], block.x) ||
        !llvm::to_integer(fields[2], block.y) || !llvm::to_float(fields[3], time))
      continue;
    time -= kEventMicroseconds;
    if (samples.empty() || samples.back().name != fields[0])
      samples.push_back({fields[0].str(), card});
    samples.back().times[block] = time;
    samples.back().best = std::min(samples.back().best, time);
  }
  for (Sample &sample : samples)
    countWork(sample, folder);
  return samples;
}

/// Advice needs ratios within a kernel, above all among its good shapes. The level matters little.
double lossOf(const Sample &sample, const Constants &constants) {
  const Gpu gpu = sample.cardWith(constants);
  std::vector<std::pair<double, double>> errors;
  double weights = 0, level = 0;
  for (const auto &[block, workload] : sample.workloads) {
    const double time = sample.times.at(block);
    const auto [weight, error] = errors.emplace_back(
        sample.best / time + 0.1, std::log(costOf(workload, {}, gpu).microseconds / time));
    weights += weight;
    level += weight * error;
  }
  level /= weights;
  double loss = 0;
  for (const auto [weight, error] : errors)
    loss += weight * std::hypot(error - level, 0.02);
  return loss / weights + 0.15 * std::abs(level);
}

/// A pattern search on the logarithms, always from the same round numbers.
Constants fit(const std::vector<const Sample *> &samples) {
  Constants constants{.blockStartNs = 0.6,
                      .launchUs = 3.4,
                      .dramEfficiency = 0.9,
                      .latencyNs = 400,
                      .cachedLatencyShare = 0.5,
                      .blockLifeNs = 100,
                      .warpDrainNs = 4,
                      .lineDrainNs = 20,
                      .loadsInFlight = 8,
                      .dependentCycles = 2,
                      .indexWeight = 0.5,
                      .l1Cycles = 1,
                      .loadLineCycles = 1,
                      .loadSectorCycles = 0.5,
                      .storeLineCycles = 2,
                      .partialSectorCycles = 2,
                      .barrierInstructions = 2,
                      .partialLineBytes = 64,
                      .atomicCycles = 3.5,
                      .atomicSpread = 0.7,
                      .sharpness = 4};
  const auto total = [&] {
    return std::transform_reduce(samples.begin(), samples.end(), 0.0, std::plus(),
                                 [&](const Sample *sample) { return lossOf(*sample, constants); });
  };
  double least = total();
  for (int iteration = 0; iteration < 40; ++iteration) {
    const double step = 1 + 0.3 * std::pow(0.9, iteration);
    for (const NamedConstant &constant : allConstants()) {
      // Another block hardly shows these, so they are set from other measurements.
      if (llvm::is_contained({&Constants::launchUs, &Constants::atomicCycles,
                              &Constants::atomicSpread, &Constants::loadsInFlight},
                             constant.member))
        continue;
      for (const double factor : {step, 1 / step}) {
        const double before =
            std::exchange(constants.*constant.member, constants.*constant.member * factor);
        if (const double loss = total(); loss < least && constants.dramEfficiency <= 1)
          least = loss;
        else
          constants.*constant.member = before;
      }
    }
  }
  return constants;
}

class Score {
public:
  void add(const Sample &sample, const Shape &start, const Shape &end,
           std::optional<double> predicted) {
    const double gain = sample.times.at(start) / sample.times.at(end);
    const double regret = sample.times.at(end) / sample.best;
    regrets_.push_back(std::log(regret));
    worst_ = std::max(worst_, std::pair(regret, sample.name));
    slower_ += gain < 0.95 ? 1 : 0;
    if (predicted)
      errors_.push_back(std::exp(std::abs(std::log(*predicted / gain))) - 1);
  }

  void print(const char *title) {
    llvm::sort(errors_);
    llvm::outs() << llvm::formatv(
        "| {0} | {1:P1} | {2:P0} ({3}) | {4} | {5} of {6} |\n", title,
        std::exp(std::reduce(regrets_.begin(), regrets_.end()) /
                 static_cast<double>(regrets_.size())) -
            1,
        worst_.first - 1, worst_.second,
        errors_.empty() ? "" : llvm::formatv("{0:P1}", errors_[errors_.size() / 2]).str(), slower_,
        regrets_.size());
  }

private:
  std::vector<double> regrets_, errors_;
  std::pair<double, std::string> worst_;
  int slower_ = 0;
};

/// From every measured block of up to 256 threads.
void scoreAdvice(const Sample &sample, const Constants &constants, Score &score) {
  const Gpu gpu = sample.cardWith(constants);
  const auto [best, time] = rank(sample.trials, 256, {}, gpu).at(0);
  for (const auto &[start, workload] : sample.workloads) {
    const double predicted = costOf(workload, {}, gpu).microseconds / time;
    const bool advises = predicted >= kMinAdvisedSpeedup;
    if (start.threads() <= 256)
      score.add(sample, start, advises ? best->block : start,
                advises ? std::optional(predicted) : std::nullopt);
  }
}

void run(const std::vector<Sample> &samples) {
  const auto allBut = [&](size_t fold) {
    std::vector<const Sample *> kept;
    for (const auto [index, sample] : llvm::enumerate(samples))
      if (index % kFolds != fold)
        kept.push_back(&sample);
    return kept;
  };
  Score leftOut, fitted, baseline;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    const Constants constants = fit(allBut(fold));
    for (size_t index = fold; index < samples.size(); index += kFolds)
      scoreAdvice(samples[index], constants, leftOut);
  }
  const Constants constants = fit(allBut(kFolds));
  for (const Sample &sample : samples) {
    scoreAdvice(sample, constants, fitted);
    for (const auto &[start, workload] : sample.workloads)
      if (start.threads() <= 256)
        baseline.add(sample, start, sample.times.contains({32, 8}) ? Shape{32, 8} : Shape{256}, {});
  }
  llvm::outs() << "| " << samples.size()
               << " kernels | Over the best time, mean | Worst | Median error of the speedup | "
                  "Slower than before |\n|---|---|---|---|---|\n";
  leftOut.print("Left out of the fit");
  fitted.print("In the fit");
  baseline.print("Always 256 or 32x8");
  llvm::outs() << "\n  \"constants\": {\n";
  llvm::interleave(
      allConstants(), llvm::outs(),
      [&](const NamedConstant &constant) {
        llvm::outs() << llvm::formatv("    \"{0}\": {1:F3}", constant.name,
                                      constants.*constant.member);
      },
      ",\n");
  llvm::outs() << "\n  }\n";
}

} // namespace
} // namespace cudalaunch

int main(int argc, char **argv) {
  using namespace cudalaunch;
  if (argc < 4 || argc % 2 != 0)
    kOrExit(llvm::createStringError(
        "usage: fit-profile GPU KERNELS_FOLDER TIMES.csv [GPU TIMES.csv]..."));
  std::vector<Sample> samples = readSamples(kOrExit(findGpu(argv[1])), argv[2], argv[3]);
  for (int more = 4; more < argc; more += 2)
    llvm::append_range(samples, readSamples(kOrExit(findGpu(argv[more])), argv[2], argv[more + 1]));
  run(samples);
}
