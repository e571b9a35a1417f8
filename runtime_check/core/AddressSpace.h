// What is mapped where in a process. CUDA's memory shows here too: under unified addressing, the
// driver reserves each GPU address on the host, with no access.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cudalaunch::check {

struct Mapping {
  uint64_t begin = 0, end = 0;
  bool readable = false, executable = false, shared = false;
};

class AddressSpace {
public:
  /// From the text of /proc/PID/maps. Throws if a line cannot be read.
  explicit AddressSpace(const std::string &maps);

  /// Sorted by address.
  const std::vector<Mapping> &mappings() const { return mappings_; }
  /// Null if nothing is mapped there.
  const Mapping *at(uint64_t address) const;
  /// Whether any of these bytes is mapped with `MAP_SHARED`.
  bool isShared(uint64_t address, uint64_t bytes) const;

private:
  std::vector<Mapping> mappings_;
};

} // namespace cudalaunch::check
