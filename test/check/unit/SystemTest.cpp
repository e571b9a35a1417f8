#include "runtime_check/core/AddressSpace.h"
#include "runtime_check/core/DriverVersion.h"
#include "runtime_check/core/ThreadWatch.h"
#include "test/check/unit/Fixtures.h"

#include <future>
#include <sys/mman.h>
#include <thread>

namespace cudalaunch::check {
namespace {

using namespace std::chrono_literals;

TEST(AddressSpace, TellsMappingsApart) {
  const AddressSpace space("1000-2000 r-xp 00000000 00:01 7   /a b\n"
                           "2000-4000 ---p 00000000 00:00 0\n"
                           "6000-7000 rw-s 00000000 00:01 9   /dev/zero (deleted)\n");
  EXPECT_TRUE(space.at(0x1fff)->executable);
  EXPECT_FALSE(space.at(0x2000)->readable);
  for (const uint64_t nowhere : {0xfff, 0x4000, 0x7000})
    EXPECT_EQ(space.at(nowhere), nullptr);
  EXPECT_FALSE(space.isShared(0x1000, 0x5000));
  EXPECT_TRUE(space.isShared(0x1000, 0x5001));
  EXPECT_THAT([] { AddressSpace("1000 rw-p\n"); }, failsWith("cannot be read"));
}

TEST(AddressSpace, SeesThisProcessesSharedMemory) {
  for (const int sharing : {MAP_SHARED, MAP_PRIVATE}) {
    void *memory = mmap(nullptr, 1, PROT_READ, sharing | MAP_ANONYMOUS, -1, 0);
    EXPECT_EQ(AddressSpace(readFile("/proc/self/maps")).isShared(uint64_t(memory), 1),
              sharing == MAP_SHARED);
    munmap(memory, 1);
  }
}

TEST(ThreadWatch, NoticesAThreadThatWakes) {
  std::promise<void> wake;
  std::thread sleeper([&] { wake.get_future().wait(); });
  ThreadWatch watch(0);
  EXPECT_TRUE(watch.awaitQuiet(10s));
  wake.set_value();
  sleeper.join();
  // The kernel may list a thread for a moment after the join.
  std::this_thread::sleep_for(50ms);
  EXPECT_TRUE(watch.anyRan());
}

TEST(ThreadWatch, OverlooksOnlyTheDriversThreads) {
  for (const std::string name : {"cuda-EvtHandlr", "cuda00001400006", "cudaSolverTests"}) {
    std::atomic<int> turns = 0;
    const std::jthread busy([&](const std::stop_token &stop) {
      pthread_setname_np(pthread_self(), name.c_str());
      while (!stop.stop_requested())
        ++turns;
    });
    while (turns == 0)
      std::this_thread::yield();
    const ThreadWatch watch(0);
    for (const int before = turns; turns - before < 10'000'000;)
      std::this_thread::sleep_for(1ms);
    EXPECT_EQ(watch.anyRan(), name == "cudaSolverTests") << name;
  }
}

TEST(Driver, TheLeastVersionDependsOnTheToolkit) {
  EXPECT_NO_THROW(requireDriver(12040, 12080));
  EXPECT_NO_THROW(requireDriver(13000, 13010));
  EXPECT_THAT(
      [] { requireDriver(12020, 12080); },
      failsWith("supports CUDA 12.2, and the checker needs one for CUDA 12.4 (release 550)"));
  EXPECT_THAT(
      [] { requireDriver(12080, 13000); },
      failsWith("CUDA 13.0 (release 580) or later; update it, or build the checker with the "
                "toolkit of CUDA 12.8"));
}

} // namespace
} // namespace cudalaunch::check
