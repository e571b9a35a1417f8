// A launch as the program hands it to the driver, in whichever form.
#pragma once

#include "runtime_check/gpu/Call.h"
#include "runtime_check/replay/Cupti.h"

namespace cudalaunch::check {

/// Valid until the callback returns.
struct Request {
  const char *symbol = nullptr;
  CUcontext context = nullptr;
  /// A `CUfunction`, or a `CUkernel` in its guise.
  CUfunction handle = nullptr;
  Geometry geometry = {};
  void **parameters = nullptr;
  void **extra = nullptr;
  std::vector<CUlaunchAttribute> attributes = {};
  /// Why it cannot be replayed; null if it can.
  const char *obstacle = nullptr;

  /// Empty unless the callback is for a launch.
  static std::optional<Request> of(CUpti_CallbackId id, const CUpti_CallbackData &call);
  /// Empty unless a call has just succeeded that set up a kernel in a way that is not replayed.
  /// CUPTI gives no `symbol` for these.
  static std::optional<Request> withObstacle(CUpti_CallbackId id, const CUpti_CallbackData &call);

  /// These call the driver, so they are not for the callback's own thread.
  Call toCall() const;
  std::string findSymbol() const;
};

} // namespace cudalaunch::check
