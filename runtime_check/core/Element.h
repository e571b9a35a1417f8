// Shared with device code, so it includes next to nothing.
#pragma once

#include <cstdint>

namespace cudalaunch::check {

/// What a buffer holds, as far as rounding is concerned.
enum class Element : uint8_t { Unknown, Integer, Half, BFloat16, Float, Double };

} // namespace cudalaunch::check
