// Keeps the program's other threads out of the driver while a launch is replayed. Unlike
// `std::shared_mutex`, it lets nobody in ahead of a thread that waits to close it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace cudalaunch::check {

class Gate {
public:
  void enter() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !closed_; });
    ++inside_;
  }

  void leave() {
    const std::scoped_lock lock(mutex_);
    if (--inside_ == 0)
      changed_.notify_all();
  }

  /// False if a thread is still inside after `patience`. Either way, `open` must follow.
  bool close(std::chrono::duration<double> patience) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !closed_; });
    closed_ = true;
    return changed_.wait_for(lock, patience, [&] { return inside_ == 0; });
  }

  void open() {
    const std::scoped_lock lock(mutex_);
    closed_ = false;
    changed_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int inside_ = 0;
  bool closed_ = false;
};

} // namespace cudalaunch::check
