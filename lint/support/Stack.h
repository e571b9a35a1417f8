#pragma once

namespace cudalaunch {

/// Clang recurses once for each term of a long expression.
constexpr unsigned kParserStackBytes = 256U << 20;

} // namespace cudalaunch
