// Chooses the iterations of a loop that a simulation runs, and steps its variables.
#pragma once

#include "lint/model/hazards/Schedule.h"
#include "lint/model/hazards/ThreadValues.h"

namespace cudalaunch {

class LoopRun {
public:
  /// With `isBrief`, it runs as few iterations as show what one leaves to the next.
  LoopRun(const Nest &nest, ThreadValues &values, const Condition &threads, bool isBrief);

  /// Starts the next iteration that is to be run. False if there is none.
  bool enter();
  /// Whether that call passed over iterations, or may have under another guess.
  bool hasSkipped() const { return hasSkipped_; }
  bool endsOnGuess() const { return endsOnGuess_; }
  int64_t iteration() const { return iteration_; }
  const Condition &entered() const { return entered_; }
  void advance();
  /// Sets what the code after the loop knows of it.
  void leave();

private:
  std::optional<int64_t> findEnd();
  void forgetVariables();
  void plan();

  const Nest &nest_;
  const Loop &loop_;
  ThreadValues &values_;
  bool isBrief_, hasSkipped_ = false, endsOnGuess_ = false;
  /// The threads that have come this far, and those of them that pass the test.
  Condition inside_, entered_;
  int64_t iteration_ = 0;
  /// At this iteration it jumps ahead, or else stops.
  int64_t stop_ = INT64_MAX;
  std::optional<int64_t> resumption_;
  /// For each thread that its test has ended the loop for: after how many iterations.
  BlockLanes trips_;
};

} // namespace cudalaunch
