#include "lint/fix/Edits.h"
#include "rules/Rules.h"

#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

/// Sizes the allocation by the kernel's own element type.
std::vector<Edit> editsFor(const Excerpt &size, const Parameter::Value &element, int64_t factor) {
  const std::string sizeOfElement = "sizeof(" + element.type + ")";
  const llvm::StringRef text = size.text;
  if (factor < 2 || element.bytes % factor != 0)
    return {};
  if (!text.contains("sizeof"))
    return factor == element.bytes
               ? std::vector<Edit>{{size, asOperand(size.text) + " * " + sizeOfElement}}
               : std::vector<Edit>();
  const llvm::Regex written(R"(sizeof *\([^()]*\))");
  return text.count("sizeof") == 1 && written.match(text)
             ? std::vector<Edit>{{size, written.sub(sizeOfElement, text)}}
             : std::vector<Edit>();
}

void report(const Instance &variant, const AllocationOverrun &found, Findings &findings) {
  const auto &[access, overrun, blamesAllocation, factor] = found;
  const Expr root = rootOf(access->address);
  const Excerpt &size = variant.launch.allocationSizes.at(root.value());
  const Parameter::Value &element = variant.kernel.parameters[parameterOf(root.value())].element;
  std::string remedy = "allocate as much as the kernel is told that it has";
  if (factor > 1 && factor == element.bytes)
    remedy = "the size is in bytes, so multiply it by that of an element";
  else if (factor > 1 && element.bytes % factor == 0)
    remedy = llvm::formatv("the size is for elements of {0} bytes, but these have {1}",
                           element.bytes / factor, element.bytes);
  Confidence confidence =
      overrun.isCertain() ? Confidence::Certain
                          : likelyIf(overrun.needsData ||
                                     (overrun.isInForm &&
                                      (factor > 1 || access->context.condition.uses(kUsesBlock))));
  if (mayExitBefore(variant.kernel, *access))
    confidence = Confidence::Possible;
  PendingFinding &pending = findings.inKernel(
      {Impact::Fatal, confidence}, access->location, variant.launch,
      llvm::formatv("the allocation for '{0}' is too small: {1}this {2} reaches {3}; {4}",
                    root.name(), withValues(overrun.witness), nameOf(access->kind), overrun.text(),
                    remedy));
  pending.finding.related.insert(pending.finding.related.begin(),
                                 {size.location, "the size is given here"});
  pending.finding.dedupKey = root.name();
  pending.point(*access);
  pending.offerRemedy("size it by sizeof(" + element.type + ")", editsFor(size, element, factor));
}

} // namespace

void checkAllocationTooSmall(const LaunchContext &launch, Findings &findings) {
  for (const Instance &variant : launch.bounds().variants()) {
    std::set<Expr> reported;
    for (const AllocationOverrun &found : launch.bounds().overrunsOf(variant))
      if (found.blamesAllocation && reported.insert(rootOf(found.access->address)).second)
        report(variant, found, findings);
  }
}

} // namespace cudalaunch
