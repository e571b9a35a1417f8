#pragma once

#include <string>

namespace cudalaunch {

/// The top of the project that holds `file`.
std::string projectRootOf(const std::string &file);

} // namespace cudalaunch
