#pragma once

#include <string>

namespace cudalaunch {

/// The linker's hash of this program, which stays the same when it is stripped or installed.
std::string buildId();

} // namespace cudalaunch
