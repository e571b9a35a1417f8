// CUPTI's functions, under names that hide those of cupti.h. The library is chosen at run time, so
// that one build serves CUDA 12 and 13.
#pragma once

#include "runtime_check/gpu/DriverApi.h"

#include <cupti.h>

namespace cudalaunch::check {

/// Sets the functions below, or throws with what to install.
void loadCupti();

#define CUDALAUNCH_EACH_CUPTI_FUNCTION(DO)                                                         \
  DO(cuptiActivityEnable)                                                                          \
  DO(cuptiActivityFlushAll)                                                                        \
  DO(cuptiActivityGetNextRecord)                                                                   \
  DO(cuptiActivityGetNumDroppedRecords)                                                            \
  DO(cuptiActivityRegisterCallbacks)                                                               \
  DO(cuptiEnableCallback)                                                                          \
  DO(cuptiEnableDomain)                                                                            \
  DO(cuptiGetGraphNodeId)                                                                          \
  DO(cuptiGetResultString)                                                                         \
  DO(cuptiSubscribe)

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name.
#define DECLARE(name) inline decltype(&::name) name = nullptr;
CUDALAUNCH_EACH_CUPTI_FUNCTION(DECLARE)
#undef DECLARE

} // namespace cudalaunch::check
