#include "lint/fix/Edits.h"
#include "lint/model/bounds/Overrun.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// The sizes in a guard only say whether there is work at all.
bool isSurelyReached(const Instance &variant, const Access &access) {
  Access probe = access;
  probe.address = rootOf(access.address);
  const std::vector<Expr> symbols = symbolsOfRange(variant, probe, Expr::constant(0));
  return llvm::none_of(symbols, [](const Expr &one) { return bitsOf(one.type()) < 32; }) &&
         llvm::any_of(everydayValues(variant.launch, symbols, 1), [&](const Values &values) {
           return sureRangeWith(variant, probe, values).has_value();
         });
}

Confidence confidenceOf(const Overrun &overrun, const Instance &variant, const Access &access) {
  if (mayExitBefore(variant.kernel, access))
    return Confidence::Possible;
  // Twice the size is no matter of rounding, which a caller's sizes might avoid.
  const bool isGross = overrun.range.end >= 2 * overrun.size - access.bytes;
  return overrun.isCertain() ? Confidence::Certain
                             : likelyIf(overrun.needsData || (overrun.isInForm && isGross) ||
                                        overrun.needsOnlyWork);
}

void checkDynamic(const LaunchContext &launch, const Instance &variant, const Access &access,
                  const SharedArray &array, Findings &findings) {
  const auto report = [&](Confidence confidence, std::string message) -> PendingFinding & {
    PendingFinding &pending =
        findings.atLaunch({Impact::Fatal, confidence}, PendingFinding::Cause::Own, variant.launch,
                          std::move(message));
    pending.point(access, llvm::formatv("this {0} is out of bounds", nameOf(access.kind)));
    return pending;
  };
  if (variant.launch.sharedBytes.is(0)) {
    report(
        isSurelyReached(variant, access) && !mayExitBefore(variant.kernel, access)
            ? Confidence::Certain
            : Confidence::Possible,
        llvm::formatv("the kernel uses the extern shared array '{0}', but the launch gives it no "
                      "bytes; pass its size third between <<< and >>>",
                      array.name));
    return;
  }
  const std::optional<Overrun> overrun = overrunOf(variant, access, variant.launch.sharedBytes);
  if (!overrun)
    return;
  const bool countsElements = array.elementBytes > 1 &&
                              overrun->range.end > overrun->size * (array.elementBytes - 1) &&
                              overrun->range.end <= overrun->size * array.elementBytes;
  PendingFinding &pending = report(
      confidenceOf(*overrun, variant, access),
      llvm::formatv("the dynamic shared size is too small: {0}the kernel reaches {1}; {2}",
                    withValues(overrun->witness), overrun->text(),
                    countsElements ? "the size is in bytes, so multiply it by that of an element"
                                   : "give it what the kernel uses"));
  pending.finding.cost = static_cast<double>(overrun->range.end);
  if (const LaunchSyntax *syntax = launch.configuration.syntax;
      syntax && countsElements && !array.elementType.empty() &&
      !llvm::StringRef(syntax->sharedText.text).contains("sizeof"))
    pending.offer("multiply it by sizeof(" + array.elementType + ")",
                  {{syntax->sharedText,
                    asOperand(syntax->sharedText.text) + " * sizeof(" + array.elementType + ")"}});
}

void checkStatic(const Instance &variant, const Access &access, const SharedArray &array,
                 Findings &findings) {
  const std::optional<Overrun> overrun = overrunOf(variant, access, Expr::constant(array.bytes));
  if (!overrun)
    return;
  PendingFinding &pending = findings.inKernel(
      {Impact::Fatal, confidenceOf(*overrun, variant, access)}, access.location, variant.launch,
      llvm::formatv(
          "{0}this {1} leaves the shared array '{2}': it reaches {3}; size the array for the "
          "block, or guard the index",
          withValues(overrun->witness), nameOf(access.kind), array.name, overrun->text()));
  pending.point(access);
  pending.finding.related.push_back({array.location, "the array is declared here"});
}

} // namespace

void checkSharedMemoryOverrun(const LaunchContext &launch, Findings &findings) {
  for (const Instance &variant : launch.bounds().variants()) {
    for (const SharedArray &array : variant.kernel.sharedArrays) {
      std::set<std::pair<Expr, Expr>> seen;
      const size_t before = findings.entries().size();
      for (const Access &access : variant.kernel.accesses()) {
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
      for (PendingFinding &pending : llvm::drop_begin(findings.entries(), before))
        pending.array = array.root;
    }
  }
}

} // namespace cudalaunch
