// Stacks for threads that wait. `setcontext` makes a system call, so it only enters a new stack.
// The checked `longjmp` refuses to change stacks.
#undef _FORTIFY_SOURCE
#include "Device.h"

#include <cstdlib>
#include <setjmp.h>
#include <ucontext.h>
#include <vector>

namespace sim {

struct Fiber {
  jmp_buf state;
};

namespace {

// No power of two, or the tops of all stacks would compete for the same lines of the cache.
constexpr size_t kStackBytes = size_t{32} * 1024 + 448;

Fiber scheduler, *runningFiber = nullptr;
std::vector<Fiber *> idleFibers;
void (*nextJob)() = nullptr;

void serveJobs() {
  Fiber self;
  runningFiber = &self;
  while (true) {
    nextJob();
    suspendFiber(idleFibers.emplace_back());
  }
}

void enterNewStack() {
  static char *unused = static_cast<char *>(std::malloc(kMaxThreads * kStackBytes));
  static ucontext_t context;
  if (!context.uc_stack.ss_size)
    getcontext(&context);
  context.uc_stack.ss_sp = unused;
  context.uc_stack.ss_size = kStackBytes;
  unused += kStackBytes;
  makecontext(&context, serveJobs, 0);
  if (_setjmp(scheduler.state) == 0)
    setcontext(&context);
}

} // namespace

void startFiber(void (*job)()) {
  nextJob = job;
  if (idleFibers.empty())
    return enterNewStack();
  Fiber *fiber = idleFibers.back();
  idleFibers.pop_back();
  resumeFiber(fiber);
}

void resumeFiber(Fiber *fiber) {
  runningFiber = fiber;
  if (_setjmp(scheduler.state) == 0)
    _longjmp(fiber->state, 1);
}

void suspendFiber(Fiber *&place) {
  place = runningFiber;
  if (_setjmp(place->state) == 0)
    _longjmp(scheduler.state, 1);
}

} // namespace sim
