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

enum Kind : uint8_t { Load, Store, Atomic };

struct Buffer {
  Space space;
  size_t bytes;
  /// For each word and kind of access, the stamp of a thread that made one.
  std::array<uint32_t, 3> *history;
};

// Each buffer lies in the middle of a slot, so that an overrun lands in no other.
constexpr size_t kSlots = 16, kSlotBytes = size_t{1} << 26, kMargin = kSlotBytes / 2;
std::array<Buffer, kSlots> buffers;
char *const arena = static_cast<char *>(mmap(nullptr, kSlots *kSlotBytes, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));

char *startOf(size_t slot) { return arena + slot * kSlotBytes + kMargin; }

bool isConcurrent(uint32_t stamp, Space space) {
  if (stamp >= stamps.block)
    return stamp >= stamps.phase && stamp != stamps.thread;
  return stamp >= stamps.launch && space == Space::Global;
}

void access(const void *address, size_t bytes, Kind kind) {
  const size_t place = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(arena);
  // A program's static constructors may run before there is an arena.
  if (!arena || place >= kSlots * kSlotBytes || bytes == 0)
    return;
  const Buffer &buffer = buffers[place / kSlotBytes];
  const size_t offset = place % kSlotBytes - kMargin;
  if (offset >= buffer.bytes || bytes > buffer.bytes - offset)
    fault("out of bounds");
  if (stamps.thread == 0)
    return;
  for (size_t word = offset / 4; word * 4 < offset + bytes; ++word) {
    std::array<uint32_t, 3> &history = buffer.history[word];
    for (const Kind earlier : {Load, Store, Atomic})
      if ((earlier != kind || kind == Store) && isConcurrent(history[earlier], buffer.space))
        fault("race");
    if (!isConcurrent(history[kind], buffer.space))
      history[kind] = stamps.thread;
  }
}

} // namespace

void *allocate(Space space, size_t bytes) {
  for (size_t slot = 0; slot < kSlots && bytes <= kMargin; ++slot) {
    if (buffers[slot].history)
      continue;
    void *history = std::calloc(bytes / 4 + 1, sizeof *buffers[slot].history);
    buffers[slot] = {space, bytes, static_cast<std::array<uint32_t, 3> *>(history)};
    return startOf(slot);
  }
  fault("out of memory");
}

void freeSharedMemory() {
  for (Buffer &buffer : buffers) {
    if (buffer.space == Space::Shared) {
      std::free(buffer.history);
      buffer = {};
    }
  }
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

} // namespace sim

int cudaMalloc(unsigned **pointer, size_t bytes) {
  *pointer = static_cast<unsigned *>(sim::allocate(sim::Space::Global, bytes));
  return 0;
}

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

unsigned atomicExch(unsigned *address, unsigned value) {
  sim::access(address, sizeof value, sim::Atomic);
  const unsigned old = *address;
  *address = value;
  return old;
}

unsigned atomicAdd(unsigned *address, unsigned value) {
  return atomicExch(address, *address + value);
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
