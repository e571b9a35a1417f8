// An `f` for the literals that make arithmetic on floats run in double precision.
#include "lint/fix/Transform.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {
namespace {

bool matches(const LaunchViews &views) { return !views.launch.kernel().promotions.empty(); }

double timeWithFloats(const Proposals &proposals, const ConcreteLaunch &sized) {
  Kernel kernel = sized.kernel;
  for (const Promotion &promotion : kernel.promotions)
    kernel.work.push_back({.context = promotion.point.context,
                           .floats = promotion.instructions,
                           .doubles = -promotion.instructions - promotion.extraDoubles});
  return proposals.timeOf(sized.workload(kernel, sized.block, sized.grid));
}

void propose(Proposals &proposals) {
  const ConcreteLaunch &concrete = proposals.concrete;
  const double microseconds = timeWithFloats(proposals, concrete);
  if (!proposals.pays(microseconds))
    return;
  Candidate &candidate = proposals.add(
      Candidate::Kind::SinglePrecision, "single precision", concrete.block, concrete.grid,
      microseconds, [&](const ConcreteLaunch &sized) { return timeWithFloats(proposals, sized); });
  candidate.condition = "single precision is enough for it";
  candidate.reordersFloats = true;
  candidate.gridFactor = 1;
  std::set<Edit> edits;
  for (const Promotion &promotion : concrete.kernel.promotions) {
    // A literal that a macro names may serve other code too.
    if (llvm::all_of(promotion.literals, [](const Excerpt &one) {
          return !one.text.empty() && (llvm::isDigit(one.text.front()) || one.text.front() == '.');
        }))
      for (const Excerpt &literal : promotion.literals)
        edits.insert({literal, literal.text + "f"});
    else
      candidate.obstacle = "a macro hides a literal";
  }
  if (candidate.obstacle.empty())
    candidate.edits.assign(edits.begin(), edits.end());
}

} // namespace

const Transform kSinglePrecision{Candidate::Kind::SinglePrecision, false, matches, propose};

} // namespace cudalaunch
