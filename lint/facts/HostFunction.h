// What a host function does with the GPU and the clock, in the order of its text.
#pragma once

#include "lint/facts/Location.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace cudalaunch {

struct HostEvent {
  enum class Kind : uint8_t {
    /// `subject` is its stream; empty when none is written.
    Launch,
    /// Of the kernels in a graph, on the stream `subject`.
    GraphLaunch,
    /// Other queued work, on the stream `subject`.
    StreamWork,
    /// A synchronisation, perhaps of the stream `subject` alone, and a copy that blocks.
    Wait,
    Copy,
    /// A library call that may wait.
    MayWait,
    /// Makes a device the current one.
    SetDevice,
    /// `cudaGetLastError`, or a use of what a launch function returns.
    ErrorCheck,
    /// Reads a host clock into the variable `subject`.
    Clock,
    /// Records a CUDA event, as a correct timer does.
    EventRecord,
    /// Of the user's function whose key is `name`, for the variable `subject`. No key: any at all.
    Call,
    /// `subject - name`, where no subject means the call just before.
    Difference,
  };
  Kind kind = Kind::Call;
  Location location = {};
  std::string name = {};
  std::string subject = {};
  uint64_t site = 0;
  /// The enclosing loops, outermost first, numbered within the function.
  std::vector<int> loops = {};
  /// The enclosing branches, each with the arm that is taken.
  std::vector<std::pair<int, int>> arms = {};
  /// Whether `subject` is a stream of the program's own, and not one of the default streams.
  bool isOnOwnStream = false;
  /// For a Call: whether it is known to read a clock and do nothing else.
  bool isStopwatch = false;
  /// Whether a branch around it tests a stream, which may then be the default one.
  bool isUnderStreamTest = false;
};

/// Whether the two lie in different arms of one branch.
inline bool areAlternatives(const HostEvent &a, const HostEvent &b) {
  const auto [left, right] = std::ranges::mismatch(a.arms, b.arms);
  return left != a.arms.end() && right != b.arms.end() && left->first == right->first;
}

struct HostLoop {
  /// 0 when the code does not show it.
  int64_t trips = 0;
  /// Whether it runs until something is so, as an iteration to convergence does.
  bool endsOnCondition = false;
};

struct HostFunction {
  std::string key;
  Location location;
  bool isExternal = false;
  /// Whether a compiler error may have hidden some of its events.
  bool isIncomplete = false;
  /// Whether it is `main`, and whether it is a lambda.
  bool isMain = false, isLambda = false;
  /// The name of a stream that it is handed and never uses.
  std::string idleStream = {};
  std::vector<HostEvent> events = {};
  std::vector<HostLoop> loops = {};
  /// Its first parameter that is a PyTorch tensor, and then the start of its body.
  std::string tensor = {};
  std::optional<Insertion> start = {};
  /// Whether its file binds it for Python.
  bool isBound = false;
  bool leadsToLaunch = false;
  /// Whether it leads to a launch, and may run with values that no walk has seen.
  bool mayHaveOtherCallers = false;
};

/// A call of `cudaFuncSetAttribute` that raises a kernel's dynamic shared memory.
struct SharedOptIn {
  /// The kernel's key; empty when it may be any.
  std::string kernel;
  /// 0 when the code does not show it.
  int64_t bytes = 0;
};

} // namespace cudalaunch
