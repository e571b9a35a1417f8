// Hashes that are the same in every run, so that they can be stored.
#pragma once

#include <cstdint>
#include <string_view>

namespace cudalaunch {

uint64_t mixHash(uint64_t seed, uint64_t value);
uint64_t hashText(std::string_view text);

} // namespace cudalaunch
