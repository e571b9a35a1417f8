#include "runtime_check/replay/Watchdog.h"

#include "runtime_check/core/Support.h"

#include <future>
#include <unistd.h>

namespace cudalaunch::check {

using namespace std::chrono;

void Watchdog::watch(const std::function<void()> &work) {
  std::future<void> done = std::async(std::launch::async, work);
  while (done.wait_for(50ms) == std::future_status::timeout) {
    const std::scoped_lock lock(mutex_);
    if (seconds_ && steady_clock::now() - start_ > duration<double>(*seconds_))
      abandon(Status::Hung, format("did not end within %.3g s (--timeout)", *seconds_));
  }
  done.get();
}

void Watchdog::step(double seconds, std::string activity, std::optional<Trial> trial) {
  const std::scoped_lock lock(mutex_);
  start_ = steady_clock::now();
  seconds_ = seconds;
  activity_ = std::move(activity);
  trial_ = std::move(trial);
}

void Watchdog::abandon(Status status, const std::string &detail) {
  const std::scoped_lock lock(mutex_);
  Entry entry{trial_ ? Event::TrialAborted : Event::SiteAborted, site_, activity_ + " " + detail};
  if (trial_) {
    trial_->status = status;
    trial_->detail = detail;
    entry.replay.trials = {*trial_};
  }
  record(journal_, entry);
  _exit(EXIT_FAILURE);
}

} // namespace cudalaunch::check
