// What the parts of the simulator share, and programs do not see.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sim {

/// Each thread gets a new, larger stamp at its start and after each barrier.
struct Stamps {
  uint32_t launch = 1, block = 1, phase = 1;
  /// 0 on the host.
  uint32_t thread = 0;
};
inline Stamps stamps;

enum class Space : uint8_t { Global, Shared };

void *allocate(Space space, size_t bytes);
void freeSharedMemory();
uint64_t hashOfGlobalMemory();

/// Ends the program with this as its result.
[[noreturn]] void fault(const char *reason);

} // namespace sim
