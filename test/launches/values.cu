// Where a block's size comes from.
// RUN: %expect --no-errors --select=bank-conflict %s
#include <algorithm>
#include <array>
#include <iostream>

__global__ void k() {}

#define THREADS (4 * 24)
constexpr int kSide = 12;
enum { kWarps = 3 };
static int tunable = 48;
int exported = 48;
int parsed = 64;
static dim3 globalShape(6, 7);
struct Config {
  int threads = 72;
  dim3 shape;
};
void setElsewhere(int *value);
void setByReference(int &value);

static int roundUp(int n, int unit) { return (n + unit - 1) / unit * unit; }
static void choose(int n, int &threads) { threads = n > 1000 ? 512 : 128; }
static dim3 square(int side) { return dim3(side, side); }

void constants() {
  k<<<1, THREADS>>>();               // block: 96
  k<<<1, dim3(kSide, kSide)>>>();    // block: 12x12
  k<<<1, kWarps * 32>>>();           // block: 96
  k<<<1, sizeof(double) << 2>>>();   // block: 32
  k<<<1, tunable>>>();               // block: 48
  k<<<1, exported>>>();              // block: ?
  k<<<1, globalShape>>>();           // block: 6x7
  k<<<1, (int)ceil(100 / 32.0)>>>(); // block: 4
}

void locals() {
  int threads = 16;
  threads *= 3;
  k<<<1, threads>>>(); // block: 48
  dim3 block;
  block.x = 4;
  block.y = block.x + 1;
  k<<<1, block>>>(); // block: 4x5
  Config config;
  config.shape = square(9);
  k<<<1, config.threads>>>(); // block: 72
  k<<<1, config.shape>>>();   // block: 9x9
  int *pointer = &threads;
  *pointer = 20;
  k<<<1, threads>>>(); // block: 20
  while (threads < 100)
    threads *= 2;
  k<<<1, threads>>>(); // block: 160
}

void helpers() {
  k<<<1, roundUp(100, 32)>>>();   // block: 128
  k<<<1, std::min(300, 200)>>>(); // block: 200
  k<<<1, max(3, 40)>>>();         // block: 40
  int threads;
  choose(5000, threads);
  k<<<1, threads>>>(); // block: 512
}

void choices(bool wide, int mode) {
  k<<<1, wide ? 256 : 16>>>(); // block: 16 256
  dim3 block;
  switch (mode) {
  case 0:
    block = dim3(8, 4);
    break;
  case 1:
  case 2:
    block = dim3(2, 16);
    break;
  default:
    return;
  }
  k<<<1, block>>>(); // block: 2x16 8x4
  int x = 32, y = 8;
  if (wide)
    x = 128, y = 2;
  k<<<1, dim3(x, y)>>>(); // block: 128x2 32x8
  if (wide)
    k<<<1, x>>>(); // block: 128
}

void sweeps() {
  for (int threads = 32; threads <= 128; threads *= 2)
    k<<<1, threads>>>(); // block: 32 64 128
  const int sizes[] = {24, 40};
  for (int i = 0; i < 2; ++i)
    k<<<1, sizes[i]>>>(); // block: 24 40
  for (int threads : {10, 20})
    k<<<1, threads>>>(); // block: 10 20
  for (int threads : std::array{30, 50})
    k<<<1, threads>>>(); // block: 30 50
}

template <int Threads> void byTemplate() { k<<<1, Threads>>>(); } // block: 8 80
static void byParameter(int threads = 14) { k<<<1, threads>>>(); } // block: 14 15
class Solver {
  int threads_;

public:
  Solver() : threads_(44) {}
  void step() { k<<<1, threads_>>>(); } // block: 44
};

void callers() {
  byTemplate<8>();
  byTemplate<80>();
  byParameter();
  byParameter(15);
}

// A value that may have changed out of sight must not be reported.
void parse(const char *text) { parsed = atoi(text); }
void unknown(int n) {
  int a = 1, b = 1, c = 1, d = 1, e = 1;
  setElsewhere(&a);
  setByReference(b);
  std::cin >> c;
  while (d < n)
    d *= 2;
  for (int i = 0; i < n; ++i)
    if (i == 7) {
      e = 64;
      break;
    }
  k<<<1, a>>>();      // block: ?
  k<<<1, b>>>();      // block: ?
  k<<<1, c>>>();      // block: ?
  k<<<1, d>>>();      // block: ?
  k<<<1, e>>>();      // block: ?
  k<<<1, parsed>>>(); // block: ?
}
