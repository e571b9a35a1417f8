// Changes to compiled code, for a candidate that the linter cannot write as source.
#pragma once

#include <string>

namespace cudalaunch::check {

/// With x and y exchanged in the index and the extent of threads and blocks.
std::string withAxesSwapped(std::string ptx);

} // namespace cudalaunch::check
