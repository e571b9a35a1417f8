// Records a process's launches: CUPTI's activity records give the shapes and times, and its
// callbacks the arguments.
#pragma once

#include <string>

namespace cudalaunch::check {

/// From now until the process ends, keeps a `Part` up to date in `folder`.
void startRecording(const std::string &folder);

} // namespace cudalaunch::check
