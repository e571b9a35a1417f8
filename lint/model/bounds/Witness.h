// Values for what the code leaves open, under which a launch is reached and goes wrong.
#pragma once

#include "lint/model/launch/Binding.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cudalaunch {

/// The value under the values, if it is then a known integer.
std::optional<int64_t> evaluate(const Expr &value, const Values &values);

/// Whether the launch's path is free of contradictions, as far as trying values shows.
bool isReachable(const Launch &launch);

/// The first values of the symbols that meet the path and pass the test. A condition that relates
/// them to another unknown rules them all out. The search starts from everyday sizes, and then
/// changes one at a time: to `unusual`, and to the values next to the path's own limits.
std::optional<Values> findWitness(const Launch &launch, std::span<const Expr> symbols,
                                  llvm::ArrayRef<int64_t> unusual,
                                  llvm::function_ref<bool(const Values &)> test);

/// The first of the wishes, or else a value next to a limit, that the path allows the symbol.
std::optional<int64_t> allowedValue(const Launch &launch, const Expr &symbol,
                                    llvm::ArrayRef<int64_t> wishes);

/// Up to `count` choices of everyday sizes under which the launch's grid and block are legal.
std::vector<Values> everydayValues(const Launch &launch, std::span<const Expr> symbols,
                                   size_t count);

/// The symbols in the grid, the block and `others`.
std::vector<Expr> symbolsOfShape(const Launch &launch, std::vector<Expr> others = {});

/// Whether the symbol is a size that a caller chooses. What a library returns has limits of its
/// own.
bool isCallersSize(const Expr &symbol, const Launch &launch);

/// "with n = 1000, " or nothing.
std::string withValues(const Values &values);

} // namespace cudalaunch
