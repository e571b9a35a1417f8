#include "runtime_check/record/Recorder.h"

#include "runtime_check/core/Serialize.h"
#include "runtime_check/record/ArgumentWatch.h"

#include <pthread.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace cudalaunch::check {
namespace {

using Clock = std::chrono::steady_clock;
/// Later toolkits only add fields at its end.
using KernelActivity = CUpti_ActivityKernel9;

constexpr size_t kBufferBytes = 1 << 20;
/// A process that is killed, or leaves through `_exit`, keeps what was saved last.
constexpr auto kSavePeriod = std::chrono::milliseconds(200);
/// Saving takes no more than one part in this many of a core's time.
constexpr int kSaveShare = 20;
/// More than the recording lists, since other processes may add to a launch's time.
constexpr size_t kListedInPart = 4 * Tally::kMaxListed;

class Recorder {
public:
  explicit Recorder(std::string file) : file_(std::move(file)) {}

  ArgumentWatch watch;

  void read(uint8_t *buffer, size_t bytes, CUcontext context, uint32_t stream) {
    const std::scoped_lock lock(tallying_);
    for (CUpti_Activity *record = nullptr;
         cuptiActivityGetNextRecord(buffer, bytes, &record) == CUPTI_SUCCESS;)
      if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
        add(*reinterpret_cast<const KernelActivity *>(record));
    if (size_t dropped = 0;
        cuptiActivityGetNumDroppedRecords(context, stream, &dropped) == CUPTI_SUCCESS)
      dropped_ += dropped;
    changed_ = true;
  }

  /// False once there is nothing more to save.
  bool save(bool atExit, const std::string &failure = {}) {
    const std::scoped_lock saving(saving_);
    if (over_)
      return false;
    over_ = atExit;
    if (failure.empty())
      cuptiActivityFlushAll(atExit ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
    std::unique_lock lock(tallying_);
    if (!std::exchange(changed_, false) && !atExit)
      return true;
    const Part part{{watch.gpu(), tally_.kernels(kListedInPart)}, atExit, dropped_, failure};
    lock.unlock();
    // The checker removes the folder when the run is over, which a child process can outlive.
    if (access(file_.c_str(), F_OK) != 0)
      return false;
    replaceFile(file_, serialize(part));
    return true;
  }

private:
  void add(const KernelActivity &kernel) {
    // A kernel that had not ended at exit has no time.
    const bool timed = kernel.start != 0 && kernel.end > kernel.start;
    tally_.add(kernel.name ? kernel.name : "", kernel.registersPerThread, kernel.staticSharedMemory,
               {{kernel.gridX, kernel.gridY, kernel.gridZ},
                {kernel.blockX, kernel.blockY, kernel.blockZ},
                kernel.dynamicSharedMemory},
               watch.take(kernel.correlationId, kernel.graphNodeId),
               {1, timed ? int64_t(kernel.end - kernel.start) : 0});
  }

  const std::string file_;
  std::mutex saving_;
  bool over_ = false;
  /// Guards what follows, and is not held while CUPTI delivers.
  std::mutex tallying_;
  Tally tally_;
  size_t dropped_ = 0;
  bool changed_ = false;
};

/// Never destroyed: the driver calls back until the process is gone. Null in a forked child.
Recorder *recorder = nullptr;

/// No exception may unwind through the driver.
template <class Work> void guarded(const Work &work) {
  try {
    if (recorder)
      work();
  } catch (const std::exception &error) {
    tell(error.what());
  }
}

void CUPTIAPI onCallback(void *, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                         const void *data) {
  guarded([&] { recorder->watch.onCallback(domain, id, data); });
}

void CUPTIAPI lendBuffer(uint8_t **buffer, size_t *bytes, size_t *maxRecords) {
  *buffer = static_cast<uint8_t *>(malloc(kBufferBytes));
  *bytes = *buffer ? kBufferBytes : 0;
  *maxRecords = 0;
}

void CUPTIAPI takeBuffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t,
                         size_t usedBytes) {
  guarded([&] { recorder->read(buffer, usedBytes, context, stream); });
  free(buffer);
}

void keepSaving() {
  for (Clock::duration took{};;) {
    std::this_thread::sleep_for(std::max<Clock::duration>(kSavePeriod, kSaveShare * took));
    const Clock::time_point start = Clock::now();
    if (!recorder->save(false))
      return;
    took = Clock::now() - start;
  }
}

CUptiResult subscribe() {
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = cuptiSubscribe(&subscriber, onCallback, nullptr);
  for (const auto &[domain, id] : ArgumentWatch::callbacks())
    if (result == CUPTI_SUCCESS)
      result = cuptiEnableCallback(1, subscriber, domain, id);
  if (result == CUPTI_SUCCESS)
    result = cuptiActivityRegisterCallbacks(lendBuffer, takeBuffer);
  // The other kind of record would make kernels run one at a time.
  return result == CUPTI_SUCCESS ? cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
                                 : result;
}

} // namespace

void startRecording(const std::string &folder) {
  if (access(folder.c_str(), F_OK) != 0)
    return;
  // A process ID can come again, as after an exec.
  const std::string file = format("%s/%d-%jd.part", folder.c_str(), getpid(),
                                  intmax_t(Clock::now().time_since_epoch().count()));
  replaceFile(file, serialize(Part()));
  recorder = new Recorder(file);
  pthread_atfork(nullptr, nullptr, [] { recorder = nullptr; });
  try {
    loadCupti();
  } catch (const Error &error) {
    // The reason is told when the program ends, which may take long.
    tell("cannot watch the program, which runs on unrecorded");
    recorder->save(true, error.what());
    return;
  }
  if (const CUptiResult result = subscribe(); result != CUPTI_SUCCESS) {
    const char *reason = "unknown error";
    cuptiGetResultString(result, &reason);
    recorder->save(true, format("CUPTI refused (%s); is a profiler attached too?", reason));
    return;
  }
  atexit([] { guarded([] { recorder->save(true); }); });
  std::thread([] { guarded(keepSaving); }).detach();
}

} // namespace cudalaunch::check
