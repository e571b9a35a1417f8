// What the linter and Debian's LLVM use of glibc that 2.28 lacks.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <malloc.h>
#include <sys/random.h>
#include <unistd.h>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's names.
extern "C" {

/// Zero means that there may be other threads.
char __libc_single_threaded = 0;

uint32_t arc4random() noexcept {
  uint32_t value = 0;
  if (TEMP_FAILURE_RETRY(getrandom(&value, sizeof value, 0)) != sizeof value)
    abort();
  return value;
}

void closefrom(int lowest) noexcept {
  // The listing has a descriptor of its own, which must outlive the loop.
  std::vector<int> descriptors;
  for (const auto &entry : std::filesystem::directory_iterator("/proc/self/fd"))
    descriptors.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : descriptors)
    if (descriptor >= lowest)
      close(descriptor);
}

struct mallinfo2 mallinfo2() noexcept {
  const struct mallinfo old = mallinfo();
  const auto wide = [](int value) { return size_t(unsigned(value)); };
  return {wide(old.arena),    wide(old.ordblks), wide(old.smblks),  wide(old.hblks),
          wide(old.hblkhd),   wide(old.usmblks), wide(old.fsmblks), wide(old.uordblks),
          wide(old.fordblks), wide(old.keepcost)};
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
