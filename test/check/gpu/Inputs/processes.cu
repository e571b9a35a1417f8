// Programs of several processes.
#include "include/subject.cuh"

#include <sys/wait.h>
#include <unistd.h>

__global__ void bump(float *data, int count) {
  if (blockDim.x == 64)
    *reinterpret_cast<volatile float *>(8) = 1;
  if (self() < count)
    data[self()] += 1;
}

void work() {
  float *data = zeros();
  bump<<<grid, block>>>(data, n); // site: work
  expect(data, 1);
}

void inChild(const std::function<void()> &task) {
  fflush(stdout);
  if (fork() == 0) {
    task();
    exit(0);
  }
}

void awaitChildren() {
  for (int ending; wait(&ending) > 0;)
    OK(ending);
}

void becomeWorker() { OK(execl("/proc/self/exe", "processes", "alone", nullptr)); }

const std::map<std::string, std::function<void()>> situations = {
    {"alone", work},
    {"concurrent",
     [] {
       // No child launches before all have started CUDA.
       int ready[2];
       OK(pipe(ready));
       for (int i = 0; i < 4; ++i)
         inChild([&] {
           zeros();
           close(ready[1]);
           OK(read(ready[0], &i, 1));
           work();
         });
       close(ready[1]);
       awaitChildren();
     }},
    {"exec",
     [] {
       zeros();
       becomeWorker();
     }},
    {"fork-and-exec",
     [] {
       zeros();
       inChild(becomeWorker);
       awaitChildren();
     }},
    {"fork-after-start",
     [] {
       zeros();
       // CUDA refuses to work in such a child.
       inChild([] { _exit(cuInit(0) == CUDA_SUCCESS && cuCtxSynchronize() == CUDA_SUCCESS); });
       work();
       awaitChildren();
     }},
    {"waits-for-child",
     [] {
       // The parent holds the pipe open, so only the child's byte ends its wait.
       int done[2];
       char byte = 0;
       OK(pipe(done));
       inChild([&] {
         work();
         OK(write(done[1], &byte, 1) != 1);
       });
       OK(read(done[0], &byte, 1) != 1);
       awaitChildren();
     }},
};

int main(int, char **argv) { play(situations, argv); }
