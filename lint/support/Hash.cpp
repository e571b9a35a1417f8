#include "lint/support/Hash.h"

#include <array>
#include <bit>
#include <llvm/Support/xxhash.h>

namespace cudalaunch {

uint64_t mixHash(uint64_t seed, uint64_t value) {
  const auto bytes = std::bit_cast<std::array<uint8_t, 16>>(std::array{seed, value});
  // The top bit stays clear: LLVM's hash tables reserve the two largest keys.
  return llvm::xxh3_64bits(bytes) >> 1;
}

uint64_t hashText(std::string_view text) { return llvm::xxh3_64bits(llvm::StringRef(text)) >> 1; }

} // namespace cudalaunch
