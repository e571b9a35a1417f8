#pragma once

#include <string_view>

namespace cudalaunch {

/// Whether the parser that the first byte chooses keeps its promises on the rest: F for compiler
/// flags, C for NOLINT comments, S for the scanners of source text, any other for cache entries.
bool survives(std::string_view input);

} // namespace cudalaunch
