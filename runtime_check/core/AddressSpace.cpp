#include "runtime_check/core/AddressSpace.h"

#include "runtime_check/core/Support.h"

#include <algorithm>
#include <sstream>

namespace cudalaunch::check {

AddressSpace::AddressSpace(const std::string &maps) {
  for (const std::string &line : linesOf(maps)) {
    std::istringstream fields(line);
    uint64_t begin = 0, end = 0;
    char dash = 0;
    std::string mode;
    if (!(fields >> std::hex >> begin >> dash >> end >> mode) || mode.size() != 4)
      throw Error("the process's memory map cannot be read: " + line);
    mappings_.push_back({begin, end, mode[0] == 'r', mode[2] == 'x', mode[3] == 's'});
  }
}

const Mapping *AddressSpace::at(uint64_t address) const {
  const auto mapping = std::ranges::upper_bound(mappings_, address, {}, &Mapping::end);
  return mapping != mappings_.end() && mapping->begin <= address ? &*mapping : nullptr;
}

bool AddressSpace::isShared(uint64_t address, uint64_t bytes) const {
  return std::ranges::any_of(mappings_, [&](const Mapping &mapping) {
    return mapping.shared && mapping.begin < address + bytes && address < mapping.end;
  });
}

} // namespace cudalaunch::check
