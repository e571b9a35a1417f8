#pragma once

#include "lint/advice/Subject.h"

namespace cudalaunch {

/// Adds what `--advise` shows and cudalaunch-check reads.
void addAdvice(const Subject &launch, LaunchReport &report);

/// What a prediction rests on, as "n = 16777216". Empty when the code shows every size.
std::string assumptionsOf(const Subject &launch);

/// Ties a measurement to the source that it was taken on.
std::string sourceHashOf(const Kernel &kernel);

} // namespace cudalaunch
