// Most of a file's facts are what its kernels do, which only the rules read. So a large
// run keeps that packed, and has a few files unpacked at a time.
#pragma once

#include "lint/analysis/Unit.h"

#include <deque>
#include <mutex>

namespace cudalaunch {

/// Of what a kernel does, this keeps one access for each file that holds any, which tells where it
/// is written. The bytes must outlive the result.
std::optional<Unit> unpackInPart(std::string_view packed, bool isInput);

class KernelStore {
public:
  /// The units must outlive it.
  KernelStore(const std::vector<Unit> &units, unsigned threads);

  /// All that is known of one of the file's kernels. Safe to call from several threads.
  std::shared_ptr<const Kernel> wholeOf(const FileFacts &file, const Kernel &kernel);

private:
  struct Entry {
    std::string_view packed;
    std::weak_ptr<const std::vector<Kernel>> kernels = {};
  };

  std::mutex mutex_;
  std::map<const FileFacts *, Entry> entries_;
  std::deque<std::shared_ptr<const std::vector<Kernel>>> recent_;
};

} // namespace cudalaunch
