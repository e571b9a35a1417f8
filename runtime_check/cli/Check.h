// A check from end to end: find the GPU, lint, build, run, judge.
#pragma once

#include "runtime_check/cli/Options.h"
#include "runtime_check/core/Card.h"
#include "runtime_check/report/Results.h"

namespace cudalaunch::check {

Results check(const Options &options);
Card calibrate();

} // namespace cudalaunch::check
