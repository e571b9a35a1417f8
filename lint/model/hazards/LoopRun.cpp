#include "lint/model/hazards/LoopRun.h"

namespace cudalaunch {
namespace {

Lanes lanesWhere(const Condition &condition, size_t warp) {
  Lanes lanes{.unknown = condition.unknown[warp], .isUniform = condition.holds[warp] == kAllLanes};
  forEachLane(condition.holds[warp], [&](int lane) { lanes.values[lane] = 1; });
  return lanes;
}

} // namespace

LoopRun::LoopRun(const Nest &nest, ThreadValues &values, const Condition &threads, bool isBrief)
    : nest_(nest), loop_(*nest.loop), values_(values), isBrief_(isBrief), inside_(threads) {
  trips_.warps.resize(values.warps, trips_.warps.front());
  for (const Recurrence &variable : loop_.recurrences)
    if (variable.placeholder.op() != Op::Origin)
      values_.set(variable.placeholder, values_.of(variable.initial));
}

/// The first iteration that no thread finishes, if the counter alone tells.
std::optional<int64_t> LoopRun::findEnd() {
  constexpr int64_t kEndless = int64_t{1} << 30;
  const auto goesOn = [&](int64_t iteration) {
    values_.setCounter(loop_.id, iteration);
    return (inside_ & values_.test(loop_.continues)).mayHold();
  };
  if (llvm::any_of(loop_.recurrences, [&](const Recurrence &variable) {
        return variable.placeholder.op() != Op::Origin &&
               contains(loop_.continues, variable.placeholder);
      }))
    return std::nullopt;
  int64_t low = iteration_ - 1, high = iteration_;
  while (high < kEndless && goesOn(high))
    low = std::exchange(high, high < kWarpSize * kWarpSize ? 2 * high : kWarpSize * high);
  if (high >= kEndless)
    return std::nullopt;
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    (goesOn(middle) ? low : high) = middle;
  }
  return high;
}

void LoopRun::plan() {
  // Enough for a reduction over the largest block.
  constexpr int64_t kFew = 12, kFilling = 16, kLast = 2;
  constexpr size_t kFewSteps = 4;
  const bool isOnData = entered_.holds == Threads();
  if (nest_.isGeometric || (nest_.body.empty() && !loop_.recurrences.empty())) {
    stop_ = isOnData ? iteration_ : kFew;
    return;
  }
  // The last iterations under a guess may reach where no real size does.
  const bool isGuessed = (inside_ & values_.test(loop_.continues)).isGuessed();
  const bool fills = nest_.storesShared && !isBrief_ && !nest_.synchronizes;
  const bool onlyCopies =
      fills && nest_.body.size() <= kFewSteps && llvm::none_of(nest_.body, [](const Step &step) {
        return std::holds_alternative<Nest>(step.what);
      });
  std::optional<int64_t> end =
      nest_.synchronizes || !isGuessed || onlyCopies ? findEnd() : std::nullopt;
  if (isGuessed && onlyCopies && end > kFilling)
    end.reset();
  if (!end) {
    stop_ = nest_.synchronizes && !isBrief_ && !isOnData && !loop_.recurrences.empty() && !isGuessed
                ? kFew
                : iteration_;
  } else if (*end > (fills ? kFilling : iteration_ + kLast)) {
    stop_ = iteration_;
    resumption_ = *end - (nest_.synchronizes ? kLast : 1);
  }
}

void LoopRun::forgetVariables() {
  for (const Recurrence &variable : loop_.recurrences)
    if (variable.placeholder.op() != Op::Origin)
      values_.set(variable.placeholder, {});
}

bool LoopRun::enter() {
  hasSkipped_ = false;
  const auto test = [&] {
    values_.setCounter(loop_.id, iteration_);
    entered_ = inside_ & values_.test(loop_.test);
    for (size_t warp = 0; warp < values_.warps; ++warp) {
      Lanes &trips = trips_.warps[warp];
      const LaneMask ended = inside_.holds[warp] & ~entered_.may(warp);
      forEachLane(ended, [&](int lane) { trips.values[lane] = iteration_; });
      trips.isUniform = false;
      trips.unknown &= ~ended;
      trips.guessed |= ended & entered_.guessed[warp];
    }
    return entered_.mayHold();
  };
  if (!test()) {
    endsOnGuess_ = entered_.isGuessed();
    hasSkipped_ = endsOnGuess_ && iteration_ == 0;
    return false;
  }
  // Three show the two halves of a double buffer, and the return to the first.
  if (iteration_ == (nest_.synchronizes && !isBrief_ ? 3 : 2)) {
    plan();
    values_.setCounter(loop_.id, iteration_);
  }
  if (iteration_ < stop_)
    return true;
  hasSkipped_ = true;
  forgetVariables();
  if (!resumption_)
    return false;
  values_.setCounter(loop_.id, *resumption_ - 1);
  inside_ = inside_ & values_.test(loop_.continues);
  iteration_ = *resumption_;
  stop_ = INT64_MAX;
  return test();
}

void LoopRun::advance() {
  std::vector<std::pair<Expr, BlockLanes>> next;
  next.reserve(loop_.recurrences.size());
  std::vector<Lanes> entered;
  for (size_t warp = 0; warp < values_.warps && !loop_.recurrences.empty(); ++warp)
    entered.push_back(lanesWhere(entered_, warp));
  for (const Recurrence &variable : loop_.recurrences) {
    if (variable.placeholder.op() == Op::Origin)
      continue;
    const BlockLanes &before = values_.of(variable.placeholder), &after = values_.of(variable.next);
    BlockLanes &merged = next.emplace_back(variable.placeholder, BlockLanes()).second;
    merged.warps.resize(values_.warps);
    for (size_t warp = 0; warp < values_.warps; ++warp)
      evaluateSelect(merged.warps[warp], entered[warp], after[warp], before[warp]);
    values_.work += static_cast<int64_t>(values_.warps);
  }
  inside_ = entered_ & values_.test(loop_.continues);
  // A loop that tests last ends here.
  for (size_t warp = 0; warp < values_.warps && !loop_.hasOtherExit; ++warp) {
    const LaneMask ended = entered_.holds[warp] & ~inside_.may(warp);
    forEachLane(ended, [&](int lane) { trips_.warps[warp].values[lane] = iteration_ + 1; });
    trips_.warps[warp].unknown &= ~ended;
    trips_.warps[warp].guessed |= ended & inside_.guessed[warp];
  }
  for (auto &[variable, value] : next)
    values_.set(variable, std::move(value));
  ++iteration_;
}

void LoopRun::leave() {
  if (loop_.hasOtherExit)
    forgetVariables();
  BlockLanes endsNormally = trips_;
  for (Lanes &lanes : endsNormally.warps)
    setUniform(lanes, 1);
  values_.set(loop_.endsNormally, std::move(endsNormally));
  values_.set(loop_.trips, std::move(trips_));
}

} // namespace cudalaunch
