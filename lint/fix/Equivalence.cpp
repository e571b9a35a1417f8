#include "lint/fix/Equivalence.h"

#include "lint/facts/Substitution.h"
#include "lint/fix/Renaming.h"
#include "lint/fix/SameThreads.h"
#include "lint/gpu/Architecture.h"
#include "lint/model/launch/Configurations.h"

namespace cudalaunch {
namespace {

enum class Change : uint8_t { None, Swapped, Padded };

int64_t sharedBytesOf(const Kernel &kernel) {
  // The compiler chooses their order, so each may be followed by the most strictly aligned one.
  int64_t alignment = 16, bytes = 0;
  for (const SharedArray &array : kernel.sharedArrays)
    alignment = std::max(alignment, array.alignment);
  for (const SharedArray &array : kernel.sharedArrays)
    bytes += ceilDiv(array.bytes, alignment) * alignment;
  return bytes;
}

/// The values that say what it does. An address in a padded array is left out, since it must
/// change.
std::vector<Expr> valuesOf(Kernel kernel, const std::set<size_t> &padded) {
  for (Access &access : kernel.accesses())
    if (llvm::any_of(padded, [&](size_t index) {
          return kernel.sharedArrays[index].root == rootOf(access.address);
        }))
      access.address = rootOf(access.address);
  std::vector<Expr> values;
  forEachExpr(kernel, [&](Expr &value) { values.push_back(value); });
  for (const Operation &operation : kernel.operations) {
    const auto *access = std::get_if<Access>(&operation);
    values.push_back(
        Expr::constant(access ? -access->bytes : static_cast<int64_t>(operation.index())));
  }
  // So is one that is loaded from there.
  Substitution loads(kUsesLoad, [&](const Expr &node) {
    const bool isPadded = node.op() == Op::Load && llvm::any_of(padded, [&](size_t index) {
                            return kernel.sharedArrays[index].root == rootOf(node[0]);
                          });
    return isPadded ? std::optional(Expr::make(Op::Load, node.type(), {rootOf(node[0]), node[1]}))
                    : std::nullopt;
  });
  llvm::for_each(values, [&](Expr &value) { loads.apply(value); });
  return values;
}

bool areAlike(const std::vector<Expr> &before, const std::vector<Expr> &after) {
  Renaming renaming;
  return std::ranges::equal(before, after,
                            [&](const Expr &a, const Expr &b) { return renaming.match(a, b); });
}

/// Nothing if the kernel has changed in any other way.
std::optional<Change> changeOf(const Kernel &before, const Kernel &after) {
  if (before.maxThreads != after.maxThreads ||
      before.sharedArrays.size() != after.sharedArrays.size())
    return std::nullopt;
  std::set<size_t> padded;
  for (const auto [index, old, now] : llvm::enumerate(before.sharedArrays, after.sharedArrays)) {
    if (old.bytes == now.bytes && old.columns == now.columns)
      continue;
    if (old.columns == 0 || now.columns < old.columns ||
        old.bytes / old.columns != now.bytes / now.columns || old.columnsText.text.empty())
      return std::nullopt;
    padded.insert(index);
  }
  const std::vector<Expr> old = valuesOf(before, padded);
  std::vector<Expr> now = valuesOf(after, padded);
  if (areAlike(old, now))
    return padded.empty() ? Change::None : Change::Padded;
  Substitution exchange = exchangeOfAxes();
  llvm::for_each(now, [&](Expr &value) { exchange.apply(value); });
  return padded.empty() && !before.has<Opaque>() && areAlike(old, now)
             ? std::optional(Change::Swapped)
             : std::nullopt;
}

/// Whether each kernel that the value may be is named in the code.
bool showsKernels(const Expr &kernel) {
  return kernel.op() == Op::Select ? showsKernels(kernel[1]) && showsKernels(kernel[2])
                                   : kernel.op() == Op::Function;
}

Launch launchOf(const LaunchSyntax &syntax) {
  Launch launch{};
  launch.kernel = syntax.kernel;
  launch.grid = syntax.grid;
  launch.block = syntax.block;
  launch.arguments = syntax.arguments;
  launch.sharedBytes = Expr::constant(0);
  Values values;
  for (const EditableConstant &constant : syntax.constants)
    values.emplace_back(constant.symbol, Expr::constant(constant.value));
  Substitution substitution(values);
  forEachExpr(launch, [&](Expr &value) { substitution.apply(value); });
  return launch;
}

/// Puts the unknowns of `before` into the shape of `after`. False if their arguments differ.
bool align(const Launch &before, Launch &after, bool isSwapped) {
  Renaming renaming;
  if (!renaming.match(before.arguments, after.arguments) ||
      !renaming.match(before.sharedBytes, after.sharedBytes) ||
      !renaming.match(before.kernel, after.kernel))
    return false;
  const auto extentsOf = [](const Launch &launch) {
    return llvm::to_vector(llvm::concat<const Expr>(launch.grid, launch.block));
  };
  // The ids of an untouched launch shift too, and its unknowns pair up by their places.
  if (Renaming whole = renaming;
      std::ranges::equal(extentsOf(before), extentsOf(after),
                         [&](const Expr &a, const Expr &b) { return whole.match(a, b); }) &&
      !isSwapped)
    renaming = whole;
  renaming.pairRest(extentsOf(before), extentsOf(after));
  for (Expr &extent : llvm::concat<Expr>(after.grid, after.block))
    extent = renaming.toBefore(extent);
  return true;
}

class Comparison {
public:
  Comparison(const FileFacts &before, const FileFacts &after, const KernelLookup &findElsewhere)
      : before_(before), after_(after), findElsewhere_(findElsewhere) {}

  std::optional<Objection> run() {
    const Objection kOtherCode{true, "other code changes with it"};
    if (before_.kernels.size() != after_.kernels.size() ||
        before_.launches.size() != after_.launches.size() ||
        before_.syntaxes.size() != after_.syntaxes.size() ||
        !std::ranges::equal(before_.calls, after_.calls, [](const Call &a, const Call &b) {
          return Renaming().match(a.arguments, b.arguments);
        }))
      return kOtherCode;
    for (const auto [old, now] : llvm::zip(before_.kernels, after_.kernels)) {
      const std::optional<Change> change = changeOf(old, now);
      if (!change)
        return Objection{true, "the kernel '" + old.name + "' then computes something else"};
      if (change == Change::Padded && sharedBytesOf(now) > kDefaultSharedBytes)
        return Objection{true, "the kernel then has too much shared memory"};
      kernels_[old.key] = {&old, &now, *change};
    }
    std::vector<Launch> edited = after_.launches;
    for (auto [old, now] : llvm::zip(before_.launches, edited)) {
      const bool isSwapped = anyNode(old.kernel, kUsesFunction, [&](const Expr &node) {
        return kernels_.lookup(node.name()).change == Change::Swapped;
      });
      if (!align(old, now, isSwapped))
        return kOtherCode;
      if (std::optional<Objection> objection = compare(old, now))
        return objection;
    }
    return std::nullopt;
  }

private:
  struct Pair {
    const Kernel *before = nullptr, *after = nullptr;
    Change change = Change::None;
  };

  /// Whether the function that holds the launch may run with values that no walk has seen.
  bool mayHaveOtherCallers(const Launch &launch) const {
    const auto owner = llvm::find_if(before_.functions, [&](const HostFunction &one) {
      return hashText(one.key) == launch.owner;
    });
    return before_.errorCount > 0 || owner == before_.functions.end() || owner->mayHaveOtherCallers;
  }

  std::optional<Objection> compare(const Launch &old, const Launch &now) {
    const bool isReshaped = old.grid != now.grid || old.block != now.block;
    std::set<std::string> keys;
    forEachNode(old.kernel, kUsesFunction, [&](const Expr &node) {
      if (node.op() == Op::Function)
        keys.insert(node.name());
    });
    if (isReshaped && !showsKernels(old.kernel))
      return Objection{false, "it suits every kernel that the pointer may hold"};
    for (const std::string &key : keys) {
      const Pair pair = kernels_.lookup(key);
      if (pair.change == Change::Padded && now.sharedBytes.known().value_or(INT64_MAX) >
                                               kDefaultSharedBytes - sharedBytesOf(*pair.after))
        return Objection{false, "the block's shared memory stays within its limit"};
      if (!isReshaped && pair.change != Change::Swapped)
        continue;
      const Kernel *kernel = pair.before ? pair.before : findElsewhere_(key);
      if (!kernel)
        return Objection{false, "it suits the kernels whose definitions are not available"};
      if (std::optional<Objection> objection =
              compareShapes(old, now, *kernel, pair.change == Change::Swapped))
        return objection;
    }
    return std::nullopt;
  }

  /// Once with the callers' values, and once in the terms of the launch's own function.
  std::optional<Objection> compareShapes(const Launch &old, const Launch &now, const Kernel &kernel,
                                         bool isSwapped) {
    const auto syntax = llvm::find_if(before_.syntaxes, [&](const LaunchSyntax &one) {
      return one.site == old.site && one.owner == old.owner;
    });
    if (syntax == before_.syntaxes.end() || syntax->grid[0].uses(kUsesData))
      return Objection{true, "another launch changes with it"};
    const auto reshaping = [&](const Launch &from, const Launch &to) {
      Reshaping change{{from, bindArguments(kernel, from.arguments)}, to.grid, to.block, isSwapped};
      change.usesFloat = syntax->usesFloat;
      for (Dim3 *extents : {&change.grid, &change.block})
        if (isSwapped)
          std::swap((*extents)[0], (*extents)[1]);
      return change;
    };
    if (std::optional<Objection> objection = compareThreads(reshaping(old, now)))
      return objection;

    const Launch ownBefore = launchOf(*syntax);
    Launch ownAfter = launchOf(after_.syntaxes[syntax - before_.syntaxes.begin()]);
    if (!align(ownBefore, ownAfter, isSwapped))
      return Objection{true, "other code changes with it"};
    const bool isOpen = mayHaveOtherCallers(old) && !old.calls.empty();
    if (isOpen && !showsKernels(ownBefore.kernel))
      return Objection{false, "it suits every kernel that the pointer may hold"};
    Reshaping own = reshaping(ownBefore, ownAfter);
    own.knowsCallers = false;
    own.provesIndependence =
        isOpen && llvm::any_of(llvm::make_second_range(ownBefore.arguments),
                               [](const Expr &argument) { return argument.uses(kUsesInput); });
    std::optional<Objection> objection = compareThreads(own);
    if (objection && objection->refutes)
      objection = {false, "it suits every caller of the launch's function"};
    return objection;
  }

  const FileFacts &before_, &after_;
  const KernelLookup &findElsewhere_;
  llvm::StringMap<Pair> kernels_;
};

} // namespace

std::optional<Objection> compareFacts(const FileFacts &before, const FileFacts &after,
                                      const KernelLookup &findElsewhere) {
  if (after.errorCount > before.errorCount)
    return Objection{true, "the file then no longer compiles"};
  std::optional<Objection> objection = Comparison(before, after, findElsewhere).run();
  if (!objection && after.unusedCount > before.unusedCount)
    objection = {false, "the build allows the name that it leaves unused"};
  return objection;
}

} // namespace cudalaunch
