// A folder of entries that any number of runs may read, write and prune at once. An entry appears
// whole or not at all, and one that is damaged, or is another build's, counts as absent.
#pragma once

#include <llvm/Support/Chrono.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalaunch {

/// A short name for the bytes, which no other bytes have in practice.
std::string digestOf(std::string_view bytes);

class Cache {
public:
  /// Makes the folder, if it can.
  Cache(std::string folder, uint64_t maxBytes);

  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> file;
    /// Both lie in the file. The body is aligned as a precompiled header must be.
    std::string_view head, body;
    uint64_t bodyHash = 0;
  };
  std::optional<Entry> find(std::string_view key) const;
  /// Does nothing when the entry cannot be written.
  void store(std::string_view key, std::string_view head, std::string_view body) const;
  bool isWritable() const { return isWritable_; }

  /// Removes the entries that were used longest ago, until the rest fit. Does nothing unless
  /// an entry was written since this object was made.
  void prune() const;

private:
  std::string nameFor(std::string_view key) const;

  std::string folder_, build_;
  uint64_t maxBytes_;
  llvm::sys::TimePoint<> lastWritten_;
  bool isWritable_ = false;
};

} // namespace cudalaunch
