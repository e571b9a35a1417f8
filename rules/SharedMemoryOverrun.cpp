#include "lint/advice/Edits.h"
#include "lint/model/Overrun.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// The sizes in a guard only say whether there is work at all.
bool isSurelyReached(const Instance &variant, const Access &access) {
  Access probe = access;
  probe.address = rootOf(access.address);
  const std::vector<Expr> symbols = symbolsOfReach(variant, probe, Expr::constant(0));
  return llvm::none_of(symbols, [](const Expr &one) { return bitsOf(one.type()) < 32; }) &&
         llvm::any_of(everydayValues(variant.launch, symbols, 1), [&](const Values &values) {
           return sureReachWith(variant, probe, values).has_value();
         });
}

Severity severityOf(const Overrun &overrun, const Access &access) {
  // Twice the size is no matter of rounding, which a caller's sizes might avoid.
  const bool isGross = overrun.reach.end >= 2 * overrun.size - access.bytes;
  if (overrun.witness.empty())
    return Severity::Error;
  return (overrun.isInForm && isGross) || overrun.needsOnlyWork ? Severity::Warning
                                                                : Severity::Note;
}

void checkDynamic(const Subject &launch, const Instance &variant, const Access &access,
                  const SharedArray &array, Findings &findings) {
  const auto report = [&](Severity severity, std::string message) -> Claim & {
    Claim &claim =
        findings.atLaunch(severity, Claim::Cause::Own, variant.launch, std::move(message));
    claim.point(access, llvm::formatv("this {0} is out of bounds", nameOf(access.kind)));
    return claim;
  };
  if (variant.launch.sharedBytes.is(0)) {
    report(
        isSurelyReached(variant, access) ? Severity::Error : Severity::Note,
        llvm::formatv("the kernel uses the extern shared array '{0}', but the launch gives it no "
                      "bytes; pass its size third between the chevrons",
                      array.name));
    return;
  }
  const std::optional<Overrun> overrun = overrunOf(variant, access, variant.launch.sharedBytes);
  if (!overrun)
    return;
  const bool countsElements = array.elementBytes > 1 &&
                              overrun->reach.end > overrun->size * (array.elementBytes - 1) &&
                              overrun->reach.end <= overrun->size * array.elementBytes;
  Claim &claim = report(
      severityOf(*overrun, access),
      llvm::formatv("the dynamic shared size is too small: {0}the kernel reaches {1}; {2}",
                    withValues(overrun->witness), overrun->text(),
                    countsElements ? "the size is in bytes, so multiply it by that of an element"
                                   : "give it what the kernel uses"));
  claim.finding.cost = static_cast<double>(overrun->reach.end);
  if (const Spelling *spelling = launch.configuration.spelling;
      spelling && countsElements && !array.elementType.empty() &&
      !llvm::StringRef(spelling->sharedText.text).contains("sizeof"))
    claim.offer("multiply it by sizeof(" + array.elementType + ")",
                {{spelling->sharedText,
                  asOperand(spelling->sharedText.text) + " * sizeof(" + array.elementType + ")"}});
}

void checkStatic(const Instance &variant, const Access &access, const SharedArray &array,
                 Findings &findings) {
  const std::optional<Overrun> overrun = overrunOf(variant, access, Expr::constant(array.bytes));
  if (!overrun)
    return;
  Claim &claim = findings.inKernel(
      severityOf(*overrun, access), access.location, variant.launch,
      llvm::formatv(
          "{0}this {1} leaves the shared array '{2}': it reaches {3}; size the array for the "
          "block, or guard the index",
          withValues(overrun->witness), nameOf(access.kind), array.name, overrun->text()));
  claim.point(access);
  claim.finding.related.push_back({array.location, "the array is declared here"});
}

} // namespace

void checkSharedMemoryOverrun(const Subject &launch, Findings &findings) {
  for (const Instance &variant : launch.variants()) {
    for (const SharedArray &array : variant.kernel.sharedArrays) {
      std::set<std::pair<Expr, Expr>> seen;
      const size_t before = findings.claims().size();
      for (const Access &access : variant.kernel.accesses) {
        if (rootOf(access.address) != array.root ||
            !seen.emplace(access.address, access.context.condition).second)
          continue;
        if (array.isDynamic)
          checkDynamic(launch, variant, access, array, findings);
        else if (array.bytes > 0)
          checkStatic(variant, access, array, findings);
      }
      if (!array.isDynamic)
        findings.fold(before, "this access leaves it too");
      for (Claim &claim : llvm::drop_begin(findings.claims(), before))
        claim.array = array.root;
    }
  }
}

} // namespace cudalaunch
