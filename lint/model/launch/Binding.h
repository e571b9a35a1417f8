// Puts a launch's arguments, and values for what the code leaves open, into a kernel.
#pragma once

#include "lint/facts/Facts.h"
#include "lint/gpu/Shape.h"

namespace cudalaunch {

/// Values for the symbols of a launch.
using Values = std::vector<std::pair<Expr, Expr>>;

/// The sizes that the values leave open, in the order in which they come up. Pointers are none.
std::vector<Expr> symbolsOf(std::span<const Expr> values);

/// The kernel in the host's terms, so that its guards can be held against the grid. Each pointer
/// parameter stays an array of its own. Accesses that the arguments rule out are dropped.
Kernel bindArguments(const Kernel &kernel, const std::map<int64_t, Expr> &arguments);

/// A launch, and its bound kernel, with values in place of symbols.
struct Instance {
  Launch launch;
  Kernel kernel;

  Instance with(const Values &values) const;
  /// Nothing unless all three extents are known and legal.
  std::optional<Shape> block() const;
  std::optional<Shape> grid() const;
  /// The sizes left open in the kernel's addresses, conditions and loops.
  std::vector<Expr> kernelSymbols() const;
};

/// Only the launch's grid, block and shared size, which are cheap to try values on.
Instance shapeOf(const Launch &launch);

/// "n = 1000, m = 3". Empty if a symbol has no name.
std::string describe(const Values &values);

} // namespace cudalaunch
