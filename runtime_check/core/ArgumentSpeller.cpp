#include "runtime_check/core/ArgumentSpeller.h"

#include <cerrno>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

/// Lower words are far more often sizes, and no process has addresses past the upper limit.
constexpr uint64_t kLowest = uint64_t(1) << 32, kHighest = uint64_t(1) << 56;
constexpr int kBitsOfStretch = 21;

/// Device memory counts too: the driver reserves each of the GPU's addresses on the host.
bool isMapped(uint64_t address) {
  static const uint64_t pageBytes = sysconf(_SC_PAGESIZE);
  const int programsError = errno;
  unsigned char resident = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never read.
  void *page = reinterpret_cast<void *>(address - address % pageBytes);
  const bool mapped = mincore(page, 1, &resident) == 0;
  errno = programsError;
  return mapped;
}

} // namespace

bool ArgumentSpeller::isAddress(uint64_t word) {
  if (word < kLowest || word >= kHighest)
    return false;
  const uint64_t stretch = word >> kBitsOfStretch;
  uint64_t &seen = seen_[stretch % seen_.size()];
  // An end pointer lies just past its memory.
  if (seen != stretch && (isMapped(word) || isMapped(word - 1)))
    seen = stretch;
  return seen == stretch;
}

std::string ArgumentSpeller::spell(std::span<const char> bytes) {
  constexpr const char *kDigits = "0123456789abcdef";
  std::string text(2 * bytes.size(), '?');
  for (size_t at = 0; at < bytes.size();) {
    uint64_t word = 0;
    const size_t length = std::min(sizeof word, bytes.size() - at), end = at + length;
    memcpy(&word, &bytes[at], length);
    if (length < sizeof word || !isAddress(word))
      for (; at < end; ++at) {
        text[2 * at] = kDigits[uint8_t(bytes[at]) / 16];
        text[2 * at + 1] = kDigits[uint8_t(bytes[at]) % 16];
      }
    at = end;
  }
  return text;
}

} // namespace cudalaunch::check
