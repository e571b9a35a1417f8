#include "runtime_check/core/Turn.h"

#include "runtime_check/core/Support.h"

#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace cudalaunch::check {

// Not on the journal itself: closing any descriptor of a file drops the process's lock on it.
Turn::Turn(const std::string &journal)
    : descriptor_(open((journal + ".lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) {
  if (descriptor_ >= 0 && TEMP_FAILURE_RETRY(lockf(descriptor_, F_LOCK, 0)) == 0)
    return;
  const std::string reason = strerror(errno);
  if (descriptor_ >= 0)
    close(descriptor_);
  throw Error("cannot lock '" + journal + ".lock': " + reason);
}

Turn::~Turn() { close(descriptor_); }

} // namespace cudalaunch::check
