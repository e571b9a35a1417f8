// Matches a recording to the launches as they are now.
#pragma once

#include "lint/analysis/Recording.h"
#include "lint/model/launch/Configurations.h"

namespace cudalaunch {

/// Gives each configuration the recorded launch that fits it and took the most time, and its share
/// of the time. Returns a remark for each kernel that has changed since.
std::vector<Remark> applyRecording(const Recording &recording,
                                   std::span<Configuration *const> configurations);

} // namespace cudalaunch
