// The message ends the program before the launch.
#include <cstdlib>

__global__ void clear(float *a) { a[threadIdx.x] = 0; }

struct Fatal {
  ~Fatal() { exit(1); }
  Fatal &operator<<(const char *) { return *this; }
};

void run(float *a) {
  const int threads = 4096;
  if (threads > 1024) Fatal() << "too many threads";
  clear<<<1, threads>>>(a);
}
