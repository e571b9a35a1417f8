// Most of a file's facts are what its kernels do, which only the rules read. So a large
// run keeps that packed, and has a few files unpacked at a time.
#pragma once

#include "lint/analysis/Unit.h"

#include <deque>

namespace cudalaunch {

class KernelStore {
public:
  /// The units must outlive it.
  explicit KernelStore(const std::vector<Unit> &units);

  /// All that is known of one of the file's kernels.
  std::shared_ptr<const Kernel> wholeOf(const FileFacts &file, const Kernel &kernel);

private:
  using Groups = std::map<size_t, std::vector<Kernel>>;
  struct Entry {
    std::string_view packed;
    std::weak_ptr<Groups> groups = {};
  };

  std::map<const FileFacts *, Entry> entries_;
  std::deque<std::shared_ptr<Groups>> recent_{2};
};

} // namespace cudalaunch
