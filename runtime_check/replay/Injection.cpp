// The driver loads the library that CUDA_INJECTION64_PATH names, and calls InitializeInjection.
#include "runtime_check/core/Recording.h"
#include "runtime_check/record/Recorder.h"
#include "runtime_check/replay/Interceptor.h"

#include <cerrno>
#include <cstdlib>
#include <pthread.h>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

/// Never destroyed: the driver calls back until the process is gone. Null in a forked child, which
/// cannot use CUDA, and whose locks may be held by threads that it does not have.
Interceptor *interceptor = nullptr;

void CUPTIAPI onCallback(void *, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                         const void *data) {
  if (!interceptor)
    return;
  // No exception may unwind through the driver.
  try {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
      interceptor->onDriverCall(id, *static_cast<const CUpti_CallbackData *>(data));
    else if (data)
      interceptor->onResource(id, *static_cast<const CUpti_ResourceData *>(data));
  } catch (const std::exception &error) {
    tell(error.what());
  }
}

void beforeFork() {
  if (interceptor)
    interceptor->onFork();
}

void attach(const char *planFile) {
  // The check is over, and this process has outlived it.
  if (access(planFile, F_OK) != 0 && errno == ENOENT)
    return;
  interceptor = new Interceptor(planFile);
  pthread_atfork(beforeFork, nullptr, [] { interceptor = nullptr; });
  try {
    loadCupti();
  } catch (const Error &error) {
    // The reason is told when the program ends, which may take long.
    tell("cannot watch the program, which runs on unchecked");
    return interceptor->note({Event::Broken, 0, error.what()});
  }
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = cuptiSubscribe(&subscriber, onCallback, nullptr);
  for (const auto domain : {CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CB_DOMAIN_DRIVER_API})
    if (result == CUPTI_SUCCESS)
      result = cuptiEnableDomain(1, subscriber, domain);
  if (result == CUPTI_SUCCESS)
    return interceptor->note({Event::Attached});
  const char *reason = "unknown error";
  cuptiGetResultString(result, &reason);
  interceptor->note(
      {Event::Broken, 0, format("CUPTI refused (%s); is a profiler attached too?", reason)});
}

} // namespace
} // namespace cudalaunch::check

// NOLINTNEXTLINE(readability-identifier-naming): the driver's name for it.
extern "C" int InitializeInjection() {
  try {
    if (const char *planFile = getenv(cudalaunch::check::kPlanVariable))
      cudalaunch::check::attach(planFile);
    else if (const char *folder = getenv(cudalaunch::check::kRecordVariable))
      cudalaunch::check::startRecording(folder);
  } catch (const std::exception &error) {
    cudalaunch::check::tell(error.what());
  }
  return 1;
}
