// The data that programs read, which is the same for both versions of a program.
#include "Cuda.h"

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

/// Up to and with `most`.
uint64_t drawNumber(uint64_t most) {
  static uint64_t state = 0;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (state >> 16) % (most + 1);
}

} // namespace

const void *readInput(size_t bytes) {
  auto *words = static_cast<uint32_t *>(std::malloc(bytes));
  for (size_t word = 0; word < bytes / 4; ++word)
    words[word] = word * 0x9E3779B97F4A7C15U >> 54;
  return words;
}

void readValues(void *to, size_t count, size_t width, long long least, long long most) {
  for (size_t index = 0; index < count; ++index) {
    const uint64_t value = least + drawNumber(most - least);
    std::memcpy(static_cast<char *>(to) + index * width, &value, width);
  }
}

void readOffsets(int *to, size_t count, int longest) {
  for (size_t index = 0; index < count; ++index)
    to[index] = index == 0 ? 0 : to[index - 1] + static_cast<int>(drawNumber(longest));
}
