// Runs each program in a process of its own, and prints its name and then its results.
#include "Cuda.h"
#include "Device.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace {

/// All runs share the process, since a new one would cost more than most runs do.
void runAll(const sim::Program &program) {
  std::vector<char *> words;
  for (char *word = std::strtok(strdup(program.commands), " "); word;
       word = std::strtok(nullptr, " ")) {
    if (*word != ';') {
      words.push_back(word);
      continue;
    }
    if (program.main(static_cast<int>(words.size()), words.data()) != 0)
      sim::fault("the exit status is not 0");
    std::printf("memory %" PRIx64 "\n", sim::hashOfGlobalMemory());
    sim::freeMemory(sim::Space::Global);
    words.clear();
  }
}

} // namespace

void sim::fault(const char *reason) {
  std::printf("fault: %s\n", reason);
  std::exit(0);
}

int main() {
  // Processor time, so that a busy machine changes no result.
  const rlimit seconds{15, 15}, noCoreFile{0, 0};
  for (const sim::Program *program = sim::kPrograms; program->name; ++program) {
    std::printf("== %s\n", program->name);
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
      setrlimit(RLIMIT_CPU, &seconds);
      setrlimit(RLIMIT_CORE, &noCoreFile);
      runAll(*program);
      return 0;
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      return 1;
    if (WIFSIGNALED(status))
      std::printf("fault: %s\n", strsignal(WTERMSIG(status)));
  }
}
