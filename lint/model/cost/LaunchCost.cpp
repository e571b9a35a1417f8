#include "lint/model/cost/LaunchCost.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {
namespace {

/// A recording holds about half of a launch's overhead.
std::optional<double> recordedTimeOf(const BoundLaunch &launch) {
  const std::optional<double> &time = launch.configuration.recordedMicroseconds;
  return time ? std::optional(*time + launch.gpu().constants.launchUs / 2) : std::nullopt;
}

/// Whether the recorded time is nearer to that of data from DRAM than to that of data in L2.
bool ranCold(Workload load, const BoundLaunch &launch) {
  const double warm = costOf(load, launch.needs(), launch.gpu()).microseconds;
  load.isCold = true;
  const double cold = costOf(load, launch.needs(), launch.gpu()).microseconds;
  return recordedTimeOf(launch) > (warm + cold) / 2;
}

/// The launch with the loaded count that explains its recorded time, to within a tenth.
std::optional<ConcreteLaunch> withRecordedCount(const ConcreteLaunch &concrete,
                                                const BoundLaunch &launch) {
  constexpr double kStep = 1.1;
  std::optional<ConcreteLaunch> fitting;
  for (double low = 1, high = INT32_MAX; high > kStep * low;) {
    const double middle = std::sqrt(low * high);
    std::optional<ConcreteLaunch> trial = concrete.withLoadedCount(std::llround(middle));
    const Workload load = trial ? trial->workload(trial->block, trial->grid) : Workload();
    if (!trial || !load.unknownReason.empty())
      return std::nullopt;
    const bool fits =
        costOf(load, launch.needs(), launch.gpu()).microseconds <= recordedTimeOf(launch);
    (fits ? low : high) = middle;
    if (fits)
      fitting = std::move(trial);
  }
  return fitting;
}

} // namespace

/// Of a choice of grids, as between an option and its default, the largest known one counts.
const Instance &LaunchCost::sized() const {
  const Instance *sized = &launch_.sized();
  for (const Instance &variant : bounds_.variants())
    if (!launch_.sized().grid() && variant.grid() > sized->grid() &&
        !variant.kernel.accesses().empty())
      sized = &variant;
  return *sized;
}

const ConcreteLaunch *LaunchCost::concrete() const {
  if (!concrete_) {
    concrete_.emplace();
    if (launch_.configuration.kernel && launch_.instance.block())
      concrete_ = ConcreteLaunch::of(sized(), bounds_.independence());
    const bool isRecorded = *concrete_ && launch_.configuration.recordedMicroseconds;
    if (std::optional<ConcreteLaunch> counted = isRecorded && workload().guessesTrips
                                                    ? withRecordedCount(**concrete_, launch_)
                                                    : std::nullopt) {
      concrete_ = std::move(counted);
      workload_.reset();
    }
    if (isRecorded && ranCold(workload(), launch_))
      (*concrete_)->isCold = workload_->isCold = true;
  }
  return *concrete_ ? &**concrete_ : nullptr;
}

const std::vector<std::pair<ConcreteLaunch, Workload>> &LaunchCost::alternatives() const {
  if (alternatives_)
    return *alternatives_;
  alternatives_.emplace();
  for (const auto scale : {ConcreteLaunch::Scale::Small, ConcreteLaunch::Scale::Large})
    if (std::optional<ConcreteLaunch> other =
            concrete()->assumed.empty()
                ? std::nullopt
                : ConcreteLaunch::of(sized(), bounds_.independence(), scale);
        other && other->assumed != concrete()->assumed) {
      const Workload load = other->workload(other->block, other->grid);
      alternatives_->emplace_back(std::move(*other), load);
    }
  // Data that was in L2 in one run need not be in the next.
  if (launch_.recorded && !concrete()->isCold) {
    auto &[cold, load] = alternatives_->emplace_back(*concrete(), workload());
    cold.isCold = load.isCold = true;
  }
  return *alternatives_;
}

std::string LaunchCost::assumedNames() const {
  constexpr size_t kMaxNamed = 3;
  if (concrete()->assumed.empty())
    return "whether its data is in L2";
  std::vector<std::string> names;
  for (const Expr &symbol : llvm::make_first_range(concrete()->assumed))
    names.push_back(symbol.name());
  return names.size() > kMaxNamed || llvm::is_contained(names, "") ? "the sizes"
                                                                   : llvm::join(names, " and ");
}

const Workload &LaunchCost::workload() const {
  if (!workload_)
    workload_ = concrete()->workload(concrete()->block, concrete()->grid);
  return *workload_;
}

std::optional<double> LaunchCost::explainedShare() const {
  const std::optional<double> recorded = recordedTimeOf(launch_);
  return recorded ? std::optional(now().microseconds / *recorded) : std::nullopt;
}

double LaunchCost::corrected(double gain) const {
  constexpr double kMostExcess = 4;
  // The model's error counts by the share of the time that the change removes. Time that it did not
  // find may lie in what stays, so that counts half.
  const double excess = std::min(1 / explainedShare().value_or(1), kMostExcess);
  const double removed = std::max(1 - 1 / gain, 0.0);
  return std::max(gain * std::pow(excess, excess > 1 ? removed / 2 : removed), std::min(gain, 1.0));
}

bool LaunchCost::matchesRecording() const {
  constexpr double kTolerance = 1.25;
  // How long atomics queue changes with the launch in ways that one time cannot show.
  return workload().queuedAtomics == 0 && concrete()->uncounted.empty() &&
         explainedShare() >= 1 / kTolerance && explainedShare() <= kTolerance;
}

std::string LaunchCost::assumptions() const {
  const Values &assumed = concrete()->assumed;
  constexpr size_t kMaxNamed = 6;
  const std::string named = assumed.size() <= kMaxNamed ? describe(assumed) : "";
  return named.empty() && (!assumed.empty() || !launch_.sized().grid())
             ? llvm::itostr(concrete()->grid.threads()) + " blocks"
             : named;
}

} // namespace cudalaunch
