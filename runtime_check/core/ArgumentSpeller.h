// Writes a kernel's arguments as a recording holds them: in hex, and without their addresses.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace cudalaunch::check {

/// Not for several threads at once.
class ArgumentSpeller {
public:
  std::string spell(std::span<const char> bytes);

private:
  bool isAddress(uint64_t word);

  /// Stretches of memory that addresses were seen in, which saves asking the system again.
  std::array<uint64_t, 1024> seen_ = {};
};

} // namespace cudalaunch::check
