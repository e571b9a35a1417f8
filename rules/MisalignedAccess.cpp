#include "lint/facts/Polynomial.h"
#include "lint/model/bounds/Overrun.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// A quick test that settles nearly every access: each term is an index times the element's size.
bool isPlainMultiple(const Expr &offset, int width) {
  const auto isMultiple = [&](const Expr &term) {
    const std::optional<int64_t> factor = (term.op() == Op::Mul ? term[1] : term).known();
    return factor && *factor % width == 0;
  };
  return offset.op() == Op::Add ? isMultiple(offset[1]) && isPlainMultiple(offset[0], width)
                                : isMultiple(offset);
}

/// The terms of an offset that are not multiples of the width by their form.
Expr unalignedPartOf(const Expr &offset, int width) {
  const Polynomial whole =
      width == 1 || isPlainMultiple(offset, width) ? Polynomial() : Polynomial::of(offset);
  Polynomial rest;
  for (const auto &[atoms, coefficient] : whole.terms())
    if (Polynomial term(coefficient); coefficient % width != 0) {
      for (const Expr &atom : atoms)
        term = term * Polynomial::of(atom);
      rest = rest + term;
    }
  return rest.toExpr();
}

/// How sure it is that the array itself starts on a boundary.
Confidence confidenceInStart(const Instance &variant, const Access &access) {
  const Expr root = rootOf(access.address);
  const Launch &launch = variant.launch;
  if (const auto array = std::ranges::find(variant.kernel.sharedArrays, root, &SharedArray::root);
      array != variant.kernel.sharedArrays.end())
    return array->alignment >= access.width ? Confidence::Certain : Confidence::Likely;
  const auto argument =
      root.op() == Op::Param ? launch.arguments.find(root.value()) : launch.arguments.end();
  if (argument == launch.arguments.end() || !offsetOf(argument->second).known() ||
      !rootOf(argument->second).isLeaf())
    return Confidence::Possible;
  return launch.allocations.contains(root.value()) ? Confidence::Certain : Confidence::Likely;
}

void report(const Instance &variant, const Access &access, Confidence confidence,
            const std::string &how, Findings &findings) {
  PendingFinding &pending = findings.inKernel(
      {Impact::Fatal, confidence}, access.location, variant.launch,
      llvm::formatv("{0}, so the kernel stops with a misaligned address; round the offset to a "
                    "multiple of {1} bytes, or use a narrower type",
                    how, access.width));
  pending.point(access);
  for (const PointerCast &conversion : llvm::reverse(variant.kernel.casts))
    if (rootOf(conversion.address) == rootOf(access.address) &&
        unalignedPartOf(offsetOf(access.address) - offsetOf(conversion.address), access.width)
            .is(0) &&
        conversion.location.line != access.location.line) {
      pending.finding.related.push_back({conversion.location, "the pointer is converted here"});
      return;
    }
}

bool check(const Instance &variant, const Access &access, const Expr &rest, Findings &findings) {
  // The range of this one-byte access is that of the remainders.
  Access probe = access;
  probe.address = advance(rootOf(access.address),
                          binary(Op::And, cast(rest, Type::I64), Expr::constant(access.width - 1)));
  probe.bytes = 1;
  // A library's callers mostly see to it that sizes suit its vectors.
  const bool followsSize = rest.uses(kUsesSize);
  if (rest.uses(kUsesData | kUsesLoad) || (followsSize && !variant.launch.isFromMain))
    return false;
  const std::vector<Expr> symbols = symbolsOfRange(variant, probe, Expr::constant(0));
  for (const Values &values : symbols.empty()
                                  ? std::vector<Values>(1)
                                  : everydayValues(variant.launch, symbols, followsSize ? 2 : 1)) {
    const std::optional<AccessRange> range = sureRangeWith(variant, probe, values);
    if (!range || range->end <= 1)
      continue;
    // No start suits two different remainders.
    Confidence confidence =
        range->end - range->begin > 1 ? Confidence::Certain : confidenceInStart(variant, access);
    if (!values.empty())
      confidence = std::min(
          confidence, likelyIf(!followsSize && (variant.block() || !rest.uses(kUsesBlockDim))));
    if (mayExitBefore(variant.kernel, access) ||
        (variant.launch.isDispatchedByLibrary && range->begin > 0))
      confidence = Confidence::Possible;
    report(variant, access, confidence,
           llvm::formatv(
               "{0}this {1} needs a multiple of {2} bytes, but for {3} its address is {4} past one",
               followsSize ? withValues(values) : "", nameOf(access.kind), access.width,
               range->begin > 0 ? "every thread" : "some threads", range->end - 1),
           findings);
    return true;
  }
  return false;
}

} // namespace

void checkMisalignedAccess(const LaunchContext &launch, Findings &findings) {
  constexpr size_t kMaxChecked = 64;
  for (const Instance &variant : launch.bounds().variants()) {
    std::set<std::tuple<Expr, Expr, int>> checked;
    std::set<Expr> reported;
    for (const Access &access : variant.kernel.accesses()) {
      if (!access.needsAlignment || !std::has_single_bit(static_cast<unsigned>(access.width)) ||
          !rootOf(access.address).isLeaf() || reported.contains(rootOf(access.address)) ||
          checked.size() >= kMaxChecked)
        continue;
      const Expr rest = unalignedPartOf(offsetOf(access.address), access.width);
      if (!rest.is(0) && checked.emplace(rest, access.context.condition, access.width).second &&
          check(variant, access, rest, findings))
        reported.insert(rootOf(access.address));
    }
  }
}

} // namespace cudalaunch
