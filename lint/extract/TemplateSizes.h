#pragma once

#include <string>

namespace cudalaunch {

/// The macro through which a parse is given a value for a template parameter that it would assume.
inline std::string sizeMacroFor(const std::string &name) { return "__cudalaunch_size_" + name; }

} // namespace cudalaunch
