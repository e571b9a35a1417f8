// Longer rows for a shared array, so that a column falls into different banks.
#include "lint/facts/Polynomial.h"
#include "lint/facts/Substitution.h"
#include "lint/fix/Edits.h"
#include "lint/fix/Transform.h"
#include "lint/model/bounds/AccessRange.h"
#include "lint/model/launch/Guards.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

/// Whether no block or iteration takes the index further than the first and the last do, or than
/// the row's end.
bool peaksAtCorners(const Expr &index, int64_t columns) {
  constexpr Uses kSampled = kUsesBlock | kUsesCounter;
  const Expr core = withoutCasts(index);
  const auto isNonNegative = [](const Expr &value) {
    return !isSigned(value.type()) ||
           llvm::all_of(Polynomial::of(value).terms(), [](const auto &term) {
             return term.second > 0 && llvm::all_of(term.first, std::mem_fn(&Expr::isLeaf));
           });
  };
  if ((core.op() == Op::Rem && isNonNegative(core[0])) || core.op() == Op::And)
    if (const std::optional<int64_t> limit = core[1].known();
        limit > 0 && *limit <= columns - (core.op() == Op::And ? 1 : 0))
      return true;
  const Polynomial sum = Polynomial::of(index);
  return llvm::all_of(llvm::make_first_range(sum.terms()), [](const auto &factors) {
    return llvm::all_of(factors, [&](const Expr &factor) {
      return !factor.uses(kSampled) || (factor.isLeaf() && llvm::count(factors, factor) == 1);
    });
  });
}

/// Whether the site also runs with other values than those of this configuration.
bool hasOtherValues(const Configuration &site) {
  return site.mayHaveOtherCallers || !site.repeats.empty() || !site.launch.loops.empty();
}

/// The loops that move the index.
auto loopsOf(const Column &column, const Kernel &kernel) {
  return llvm::make_filter_range(kernel.loops, [&](const Loop &loop) {
    return contains(column.index, Expr::leaf(Op::Counter, Type::I64, loop.id));
  });
}

/// Whether no thread runs the loop for longer than the first warp does, which is the one counted.
bool isLongestInFirstWarp(const Loop &loop) {
  const Expr counter = Expr::leaf(Op::Counter, Type::I64, loop.id);
  return llvm::all_of(conjunctsOf(loop.continues), [&](const Expr &term) {
    if (replace(term, counter, Expr::constant(0)).uses(kUsesBlock | kUsesCounter))
      return false;
    const std::optional<Polynomial> difference = differenceOf(term);
    return !term.uses(kUsesThread) ||
           (difference &&
            llvm::all_of(difference->termsUsing(kUsesThread).terms(), [](const auto &one) {
              return one.second > 0 && llvm::all_of(one.first, std::mem_fn(&Expr::isLeaf));
            }));
  });
}

/// Whether every last index is within its row: one that runs on would land elsewhere when padded.
bool staysInRows(const Proposals &proposals, const SharedArray &array) {
  const Configuration &site = proposals.launch.configuration;
  const auto mayDiffer = [&](const Column &column) {
    constexpr Uses kOpen = kUsesParam | kUsesBlock | kUsesGridDim;
    return column.array == array.root &&
           (column.index.uses(kOpen) ||
            llvm::any_of(loopsOf(column, *site.kernel),
                         [](const Loop &loop) { return loop.continues.uses(kOpen); }));
  };
  if (hasOtherValues(site) && (!site.syntax || llvm::any_of(site.kernel->columns, mayDiffer) ||
                               llvm::any_of(site.syntax->block, [](const Expr &extent) {
                                 return extent.uses(kUsesInput | kUsesCounter);
                               })))
    return false;
  Execution execution(proposals.launch.instance.kernel,
                      {proposals.concrete.block, proposals.launch.grid}, Guesses::Kind::Aligned);
  return llvm::all_of(proposals.launch.kernel().columns, [&](const Column &column) {
    if (column.array != array.root)
      return true;
    if ((column.index.uses(kUsesBlock) && !proposals.launch.instance.grid()) ||
        !llvm::all_of(loopsOf(column, proposals.launch.kernel()), isLongestInFirstWarp))
      return false;
    const std::optional<AccessRange> range = widestRangeOf(execution, accessOf(column));
    return range && range->begin >= 0 && range->end <= array.columns &&
           peaksAtCorners(column.index, array.columns);
  });
}

/// The kernel's other arrays may want as much for each row.
bool leavesRoom(const Proposals &proposals, int64_t bytesPerRow) {
  int64_t bytes = proposals.needs.sharedBytes;
  for (const SharedArray &array : proposals.concrete.kernel.sharedArrays)
    if (array.columns > 0 && array.elementBytes > 0)
      bytes += array.bytes / (array.columns * array.elementBytes) * bytesPerRow;
  const Configuration &site = proposals.launch.configuration;
  if (hasOtherValues(site) && !(site.syntax && site.syntax->sharedBytes.known()))
    return false;
  return proposals.launch.instance.launch.sharedBytes.known() && bytes <= kDefaultSharedBytes;
}

void proposePadding(Proposals &proposals, const SharedArray &array) {
  const auto isInArray = [&](const AccessCost<Conflict> &conflict) {
    return rootOf(conflict.access->address) == array.root;
  };
  if (array.columns == 0 || array.elementBytes == 0 ||
      llvm::none_of(proposals.traffic.conflicts(), isInArray))
    return;
  const auto bytesWith = [&](int64_t padding) {
    return proposals.needs.sharedBytes + array.bytes / array.columns * padding;
  };
  const auto timeWith = [&](const ConcreteLaunch &sized, int64_t padding) {
    return costOf(
               sized.padded(array, padding * array.elementBytes).workload(sized.block, sized.grid),
               {proposals.needs.registers, bytesWith(padding)}, proposals.launch.gpu())
        .microseconds;
  };
  std::optional<std::pair<double, int64_t>> best;
  const int64_t unit =
      paddingUnitOf(array.root, proposals.traffic.execution(proposals.traffic.shape()));
  for (int64_t words = unit / 4; words <= 4; words *= 2) {
    const int64_t padding = words * ceilDiv(4, array.elementBytes);
    const double microseconds = timeWith(proposals.concrete, padding);
    if (bytesWith(padding) <= kDefaultSharedBytes && (!best || microseconds < 0.99 * best->first))
      best = {microseconds, padding};
  }
  if (!best || !proposals.pays(best->first))
    return;
  const auto [microseconds, padding] = *best;
  Candidate &candidate = proposals.add(
      Candidate::Kind::PadTile,
      llvm::formatv("padding the rows of '{0}' to {1}", array.name, array.columns + padding),
      proposals.concrete.block, proposals.concrete.grid, microseconds,
      [&](const ConcreteLaunch &sized) { return timeWith(sized, best->second); });
  candidate.array = array.root;
  if (array.columnsText.text.empty())
    candidate.condition = "every pointer into the array follows the new row length";
  else if (!staysInRows(proposals, array))
    candidate.condition = "no index runs past the end of a row";
  else if (!leavesRoom(proposals, padding * array.elementBytes))
    candidate.condition = "the block's shared memory stays within its limit";
  else if (proposals.launch.configuration.sharesKernel)
    candidate.condition = "the kernel's other launches have room for the larger array";
  if (!array.columnsText.text.empty() && !llvm::is_contained(array.columnsText.text, '\n'))
    candidate.edits = {{array.columnsText,
                        llvm::formatv("{0} + {1}", asOperand(array.columnsText.text), padding)}};
}

bool matches(const LaunchViews &views) { return !views.traffic.conflicts().empty(); }

void propose(Proposals &proposals) {
  for (const SharedArray &array : proposals.concrete.kernel.sharedArrays)
    proposePadding(proposals, array);
}

} // namespace

const Transform kPadTile{Candidate::Kind::PadTile, true, matches, propose};

} // namespace cudalaunch
