// Runs each program in a process of its own, and prints its name and then its result.
#include "Cuda.h"
#include "Device.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

const void *readInput(size_t bytes) {
  auto *words = static_cast<uint32_t *>(std::malloc(bytes));
  for (size_t word = 0; word < bytes / 4; ++word)
    words[word] = word * 0x9E3779B97F4A7C15U >> 54;
  return words;
}

void sim::fault(const char *reason) {
  std::printf("fault: %s\n", reason);
  std::exit(0);
}

int main() {
  // Processor time, so that a busy machine changes no result.
  const rlimit seconds{3, 3}, noCoreFile{0, 0};
  for (const sim::Program *program = sim::kPrograms; program->name; ++program) {
    std::printf("== %s\n", program->name);
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
      setrlimit(RLIMIT_CPU, &seconds);
      setrlimit(RLIMIT_CORE, &noCoreFile);
      if (program->run() != 0)
        sim::fault("the exit status is not 0");
      std::printf("memory %" PRIx64 "\n", sim::hashOfGlobalMemory());
      return 0;
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      return 1;
    if (WIFSIGNALED(status))
      std::printf("fault: %s\n", strsignal(WTERMSIG(status)));
  }
}
