// A launch as the program hands it to the driver, in whichever form.
#pragma once

#include "runtime_check/gpu/Call.h"

#include <cupti.h>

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

  /// Empty unless the callback is for a launch.
  static std::optional<Request> of(CUpti_CallbackId id, const CUpti_CallbackData &call);

  /// Calls the driver, so it is not for the callback's own thread.
  Call toCall() const;
};

} // namespace cudalaunch::check
