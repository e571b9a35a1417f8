// Lets one process at a time replay, so that two neither time each other's work nor do the same.
#pragma once

#include <string>

namespace cudalaunch::check {

/// A record lock, which a forked child does not inherit and a dying process gives up.
class Turn {
public:
  /// Waits until no other process that writes to `journal` has the turn.
  explicit Turn(const std::string &journal);
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn();

private:
  int descriptor_;
};

} // namespace cudalaunch::check
