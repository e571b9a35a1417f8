// As much of 64-bit ELF as finds the symbols of a cubin and the device code of an object file.
#pragma once

#include <string>
#include <vector>

namespace cudalaunch::check {

struct ElfSymbol {
  std::string_view name;
  /// Empty for a symbol that is defined elsewhere.
  std::string_view section;
  bool isFunction = false;
  size_t bytes = 0;
};

/// The results point into `image`. Both throw if it is no ELF file, or is cut short.
std::vector<ElfSymbol> elfSymbols(std::string_view image);
/// Empty if there is no such section.
std::string_view elfSection(std::string_view image, std::string_view name);

} // namespace cudalaunch::check
