#pragma once

#include "lint/facts/Location.h"

#include <vector>

namespace cudalaunch {

/// The files that the paths name: each file as given, and each folder's `.cu` and `.cuh` files.
/// Sorted, and without repeats. What cannot be read goes to `failures`.
std::vector<std::string> collectInputs(const std::vector<std::string> &paths,
                                       std::vector<Remark> &failures);

} // namespace cudalaunch
