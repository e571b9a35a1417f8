// nvcc accepts `<< <` and `>> >`, which Visual Studio's formatter writes. Clang does not.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudalaunch {

/// The text with each launch's brackets joined and every other byte in its place, or nothing when
/// there is none to join.
std::optional<std::string> joinLaunchBrackets(std::string_view text);

} // namespace cudalaunch
