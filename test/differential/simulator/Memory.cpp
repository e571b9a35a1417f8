// Device memory, with a check of every access for its bounds and for races. Programs are compiled
// with -fsanitize=thread only for the calls that it puts before each access, which end up here.
#include "Cuda.h"
#include "Device.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>

namespace sim {
namespace {

struct Buffer {
  Space space;
  size_t bytes;
  /// One for each word.
  History *history;
};

// Each buffer lies in the middle of a slot, so that an overrun lands in no other.
constexpr size_t kSlots = 32, kSlotBytes = size_t{1} << 26, kMargin = kSlotBytes / 2;
std::array<Buffer, kSlots> buffers;
char *const arena = static_cast<char *>(mmap(nullptr, kSlots *kSlotBytes, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));

char *startOf(size_t slot) { return arena + slot * kSlotBytes + kMargin; }

void scramble(size_t slot) {
  auto *words = reinterpret_cast<uint32_t *>(startOf(slot));
  for (size_t word = 0; word < buffers[slot].bytes / 4; ++word)
    words[word] = (word + 1) * 0x9E3779B9U;
}

[[gnu::noinline]] void accessArena(size_t place, size_t bytes, Kind kind) {
  // A program's static constructors may run before there is an arena.
  if (!arena || bytes == 0)
    return;
  const Buffer &buffer = buffers[place / kSlotBytes];
  const size_t offset = place % kSlotBytes - kMargin;
  if (offset >= buffer.bytes || bytes > buffer.bytes - offset)
    fault("out of bounds");
  if (stamps.warp == 0)
    return;
  for (size_t word = offset / 4; word * 4 < offset + bytes; ++word)
    checkForRace(buffer.history[word], kind, buffer.space);
}

/// Most accesses are to a thread's own variables, and must cost next to nothing.
void access(const void *address, size_t bytes, Kind kind) {
  const size_t place = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(arena);
  if (place < kSlots * kSlotBytes)
    accessArena(place, bytes, kind);
}

} // namespace

void *allocate(Space space, size_t bytes) {
  for (size_t slot = 0; slot < kSlots && bytes <= kMargin; ++slot) {
    if (buffers[slot].history)
      continue;
    void *history = std::calloc(bytes / 4 + 1, sizeof(History));
    buffers[slot] = {space, bytes, static_cast<History *>(history)};
    if (space == Space::Shared)
      scramble(slot);
    return startOf(slot);
  }
  fault("out of memory");
}

void freeMemory(Space space) {
  for (Buffer &buffer : buffers) {
    if (buffer.space == space) {
      std::free(buffer.history);
      buffer = {};
    }
  }
}

void scrambleSharedMemory() {
  for (size_t slot = 0; slot < kSlots; ++slot)
    if (buffers[slot].space == Space::Shared)
      scramble(slot);
}

uint64_t hashOfGlobalMemory() {
  uint64_t hash = 0;
  for (size_t slot = 0; slot < kSlots; ++slot) {
    const auto *words = reinterpret_cast<const uint32_t *>(startOf(slot));
    for (size_t word = 0; word < buffers[slot].bytes / 4; ++word)
      hash = (hash ^ hash >> 29 ^ words[word]) * 0x9E3779B97F4A7C15U + 1;
  }
  return hash;
}

void *allocateGlobal(size_t bytes) { return allocate(Space::Global, bytes); }

void accessAtomically(const void *address, size_t bytes) { access(address, bytes, Atomic); }

} // namespace sim

int cudaMemset(void *to, int value, size_t bytes) {
  sim::access(to, bytes, sim::Store);
  std::memset(to, value, bytes);
  return 0;
}

int cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
  sim::access(from, bytes, sim::Load);
  sim::access(to, bytes, sim::Store);
  std::memmove(to, from, bytes);
  return 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler's names.
#define HOOKS(bytes)                                                                               \
  void __tsan_read##bytes(void *at) { sim::access(at, bytes, sim::Load); }                         \
  void __tsan_write##bytes(void *at) { sim::access(at, bytes, sim::Store); }                       \
  void __tsan_unaligned_read##bytes(void *at) { sim::access(at, bytes, sim::Load); }               \
  void __tsan_unaligned_write##bytes(void *at) { sim::access(at, bytes, sim::Store); }

extern "C" {
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
void __tsan_init() {}
void __tsan_vptr_read(void *) {}
void __tsan_vptr_update(void *, void *) {}
void *__tsan_memset(void *to, int value, size_t bytes) {
  cudaMemset(to, value, bytes);
  return to;
}
void *__tsan_memcpy(void *to, const void *from, size_t bytes) {
  cudaMemcpy(to, from, bytes, {});
  return to;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
