// What the instances of a template that one place launches say about each other.
#pragma once

#include "lint/analysis/Join.h"

namespace cudalaunch {

void markInstances(std::vector<Configuration> &configurations);

} // namespace cudalaunch
