// Runs the threads of a block one at a time, each until it ends or has to wait for others.
#include "Cuda.h"
#include "Device.h"

#include <vector>

namespace sim {
namespace {

/// What the lanes of a mask must all call.
struct Meeting {
  WarpCall call;
  uint32_t mask;
};

struct Thread {
  dim3 index;
  Fiber *fiber = nullptr;
  Meeting meeting{};
  unsigned source = 0;
  uint64_t offered = 0, received = 0;
};

struct Warp {
  /// The lanes that a partial warp lacks count as exited.
  uint32_t exited, waiting;
};

std::array<Thread, kMaxThreads> threads;
std::array<Warp, kMaxThreads / kWarpSize> warps;
unsigned threadCount = 0, started = 0, living = 0;
void (*threadBody)(void *) = nullptr;
void *threadContext = nullptr;
std::vector<unsigned> ready, atBarrier;
const void *barrierSite = nullptr;

void enter(unsigned thread) {
  rank = thread;
  threadIdx = threads[thread].index;
  stamps.warp = stamps.phase + thread / kWarpSize;
}

Warp &ownWarp() { return warps[rank / kWarpSize]; }

Thread &threadOf(unsigned lane) { return threads[rank / kWarpSize * kWarpSize + lane]; }

/// Lets the lanes go on if all have come. The running one needs no waking.
bool tryToEnd(Meeting meeting) {
  Warp &warp = ownWarp();
  if (meeting.call != WarpCall::Sync && (meeting.mask & warp.exited))
    fault("a shuffle names a lane that has exited");
  const uint32_t lanes = meeting.mask & ~warp.exited;
  if (lanes & ~warp.waiting)
    return false;
  for (uint32_t rest = lanes; rest; rest &= rest - 1) {
    const Meeting other = threadOf(lowestLane(rest)).meeting;
    if (other.call != meeting.call || other.mask != meeting.mask)
      return false;
  }
  for (uint32_t rest = lanes; rest; rest &= rest - 1) {
    Thread &thread = threadOf(lowestLane(rest));
    // CUDA leaves the value of a lane outside the mask undefined.
    const bool isNamed = lanes >> thread.source & 1;
    thread.received = isNamed ? threadOf(thread.source).offered : 0x5BAD5BAD5BAD5BADU;
    if (&thread != &threads[rank])
      ready.push_back(&thread - threads.data());
  }
  if (meeting.call == WarpCall::Sync)
    orderLanes(lanes);
  warp.waiting &= ~lanes;
  return true;
}

void exitThread() {
  Warp &warp = ownWarp();
  --living;
  warp.exited |= 1U << lane();
  for (uint32_t rest = warp.waiting; rest; rest &= (rest - 1) & warp.waiting)
    tryToEnd(threadOf(lowestLane(rest)).meeting);
}

/// Threads that never wait share one fiber. Waking others comes first, so few stacks are in use.
void startThreads() {
  while (started < threadCount && ready.empty()) {
    enter(started++);
    threadBody(threadContext);
    exitThread();
  }
}

void endPhase() { stamps.phase += (threadCount + kWarpSize - 1) / kWarpSize; }

} // namespace

void prepareBlocks(void (*thread)(void *), void *context) {
  threadBody = thread;
  threadContext = context;
  threadCount = 0;
  for (unsigned z = 0; z < blockDim.z; ++z)
    for (unsigned y = 0; y < blockDim.y; ++y)
      for (unsigned x = 0; x < blockDim.x; ++x)
        threads[threadCount++].index = {x, y, z};
}

void runBlock() {
  stamps.block = stamps.phase;
  warps = {};
  if (threadCount % kWarpSize != 0)
    warps[threadCount / kWarpSize].exited = ~0U << threadCount % kWarpSize;
  started = 0;
  living = threadCount;
  while (living > 0) {
    if (!ready.empty()) {
      enter(ready.back());
      ready.pop_back();
      resumeFiber(threads[rank].fiber);
    } else if (started < threadCount) {
      startFiber(startThreads);
    } else if (atBarrier.size() == living) {
      ready.swap(atBarrier);
      endPhase();
    } else {
      fault("deadlock");
    }
  }
  endPhase();
}

unsigned lane() { return rank % kWarpSize; }

unsigned long long meet(WarpCall call, unsigned mask, unsigned long long value, unsigned source) {
  if (!(mask >> lane() & 1))
    fault("a mask leaves out its own lane");
  Thread &thread = threads[rank];
  thread.meeting = {call, mask};
  thread.offered = value;
  thread.source = source;
  ownWarp().waiting |= 1U << lane();
  if (!tryToEnd(thread.meeting))
    suspendFiber(thread.fiber);
  return thread.received;
}

} // namespace sim

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): CUDA's name.
void __syncthreads() {
  using namespace sim;
  const void *site = __builtin_return_address(0);
  if (!atBarrier.empty() && site != barrierSite)
    fault("deadlock at two barriers");
  barrierSite = site;
  atBarrier.push_back(rank);
  suspendFiber(threads[rank].fiber);
}
