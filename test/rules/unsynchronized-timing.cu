// RUN: %expect --no-errors --select=unsynchronized-timing %s

#include <chrono>
#include <cstdio>
#include <ctime>
#include <sys/time.h>
extern "C" double omp_get_wtime();
extern "C" double MPI_Wtime();
using Clock = std::chrono::steady_clock;

__global__ void work(float *a) { a[threadIdx.x] = 1; }
#define WORK work<<<1, 32>>>(a)
#define WAIT() do { if (cudaDeviceSynchronize() != cudaSuccess) puts("failed"); } while (0)
static double seconds() { timeval now; gettimeofday(&now, nullptr); return now.tv_sec + 1e-6 * now.tv_usec; }
static double settledSeconds() { WAIT(); return seconds(); }
struct Timer {
  Clock::time_point begin;
  void start() { begin = Clock::now(); }
  double stop() { return std::chrono::duration<double>(Clock::now() - begin).count(); }
};
template <class T> void step(T *a) { WORK; } // expect: unsynchronized-timing
void outOfSight();

auto chrono(float *a) { auto t = Clock::now(); WORK; return Clock::now() - t; } // expect: unsynchronized-timing
auto ticks(float *a) { clock_t t = clock(); WORK; t = clock() - t; return t; } // expect: unsynchronized-timing
auto openMp(float *a) { double t = omp_get_wtime(); WORK; double u = omp_get_wtime(); return u - t; } // expect: unsynchronized-timing
auto mpi(float *a) { double t = MPI_Wtime(); for (int i = 0; i < 9; ++i) WORK; return MPI_Wtime() - t; } // expect: unsynchronized-timing
auto posix(float *a) {
  timespec t, u;
  clock_gettime(CLOCK_MONOTONIC, &t);
  WORK; // expect: unsynchronized-timing
  clock_gettime(CLOCK_MONOTONIC, &u);
  WAIT();
  return u.tv_nsec - t.tv_nsec;
}
auto helpers(float *a) { double t = seconds(); step(a); return seconds() - t; }
auto object(float *a) { Timer timer; timer.start(); WORK; return timer.stop(); } // expect: unsynchronized-timing
auto withinDevice(float *a) { double t = seconds(); WORK; cudaMemcpy(a + 32, a, 4, cudaMemcpyDeviceToDevice); return seconds() - t; } // expect: unsynchronized-timing
auto bothWays(float *a) {
  auto t = Clock::now();
  WORK; // expect: unsynchronized-timing note
  auto queued = Clock::now();
  WAIT();
  auto done = Clock::now();
  return (queued - t) / (done - t);
}

auto waits(float *a) { double t = seconds(); WORK; WAIT(); return seconds() - t; } // silent
auto waitsInside(float *a) { double t = settledSeconds(); WORK; return settledSeconds() - t; } // silent
auto copies(float *a, float *host) { double t = seconds(); WORK; cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost); return seconds() - t; } // silent
auto mayWait(float *a) { double t = seconds(); WORK; outOfSight(); return seconds() - t; } // silent
auto apart(float *a) { double t = seconds(), u = seconds(); WORK; double v = seconds(); WAIT(); return (u - t) + (seconds() - v); } // silent

struct Started {
  double begin = seconds();
  double taken() const { return seconds() - begin; }
};
struct Scoped {
  double begin;
  Scoped() : begin(seconds()) {}
  ~Scoped() { printf("%f\n", seconds() - begin); }
};
struct Settled : Started { ~Settled() { WAIT(); printf("%f\n", taken()); } };
static double since(double t) { return seconds() - t; }
template <class F> double timeOf(F run) { double t = seconds(); run(); return seconds() - t; }

auto started(float *a) { Started timer; WORK; return timer.taken(); } // expect: unsynchronized-timing
void scoped(float *a) { Scoped timer; WORK; } // expect: unsynchronized-timing
auto handed(float *a) { double t = seconds(); WORK; return since(t); } // expect: unsynchronized-timing
void lambdas(float *a) {
  timeOf([&] { WORK; WAIT(); }); // silent
  timeOf([&] { WORK; });         // expect: unsynchronized-timing
  timeOf([&] { WORK; WAIT(); }); // silent
}
void scopedWaits(float *a) { Scoped timer; WORK; WAIT(); } // silent
void settled(float *a) { Settled timer; WORK; } // silent
void ended(float *a) { { Scoped timer; } WORK; WAIT(); } // silent
