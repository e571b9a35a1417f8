// One line on stderr that tells how far a run is. It shows only on a terminal, and only once the
// work has taken long enough for someone to wonder.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace cudalaunch {

class Progress {
public:
  Progress(const char *activity, size_t files);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  /// Wipes the line.
  ~Progress();

  void begin(const std::string &file);
  void end(const std::string &file);
  void show();

private:
  const char *activity_;
  size_t files_, ended_ = 0;
  std::vector<std::string> running_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool isShown_ = false;
};

} // namespace cudalaunch
