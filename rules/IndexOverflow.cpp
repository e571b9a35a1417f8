#include "lint/model/bounds/Overrun.h"
#include "rules/Rules.h"

namespace cudalaunch {
namespace {

/// Past both kinds of 32-bit integer, and past the signed one alone.
constexpr int64_t kHugeCount = 5'000'000'000, kLargeCount = 3'000'000'000;

/// The 32-bit values that are widened and then added up to the offset. Only their range matters:
/// what wraps around inside one wraps back.
void addNarrowParts(const Expr &offset, std::set<Expr> &parts) {
  if (!offset.uses(kUsesBlock) || offset.type() == Type::Float)
    return;
  if (bitsOf(offset.type()) == 32)
    parts.insert(offset);
  else if (llvm::is_contained({Op::Cast, Op::Add, Op::Sub, Op::Mul}, offset.op()))
    for (const Expr &operand : offset.operands())
      addNarrowParts(operand, parts);
}

/// Unsigned arithmetic that is meant to wrap: a hash that is then cut down, or a negative number.
bool wrapsOnPurpose(const Expr &part) {
  static constexpr int64_t kLeastMultiplier = 1 << 16;
  const auto isScrambled = [](const Expr &node) {
    return node.op() == Op::Mul && node.type() == Type::U32 &&
           llvm::any_of(node.operands(),
                        [](const Expr &factor) { return factor.known() > kLeastMultiplier; });
  };
  return anyNode(part, kUsesBlock, [&](const Expr &node) {
    const auto isNegative = [](const Expr &operand) {
      return operand.type() == Type::U32 && operand.known() > INT32_MAX;
    };
    return llvm::any_of(node.operands(), isNegative) ||
           (llvm::is_contained({Op::Shr, Op::Rem, Op::And, Op::Xor}, node.op()) &&
            anyNode(node, kUsesBlock, isScrambled));
  });
}

int64_t limitOf(const Expr &part) { return isSigned(part.type()) ? INT32_MAX : UINT32_MAX; }

/// What the part would be at most if it had 64 bits, for a thread that the guards let pass.
std::optional<int64_t> exactRange(const Instance &variant, Access access, const Expr &part,
                                  const Values &values) {
  Instance wide = shapeOf(variant.launch);
  if (!wide.with(values).grid())
    return std::nullopt;
  const Expr exact = Polynomial::of(part).toExpr();
  access.address = advance(rootOf(access.address), exact);
  access.context.condition = Polynomial::of(access.context.condition).toExpr();

  for (const Loop &loop : variant.kernel.loops)
    if (llvm::is_contained(access.context.loops, loop.id))
      wide.kernel.loops.push_back({loop.id, Polynomial::of(loop.continues).toExpr()});
  const std::optional<AccessRange> range = sureRangeWith(wide, access, values);
  return range ? std::optional(range->end - access.bytes) : std::nullopt;
}

/// A count is 64-bit when it is so on the host too, and the kernel tests the index against it.
std::vector<Expr> wideCountsFor(const Access &access, const Expr &part) {
  std::vector<Expr> bounds;
  for (const Expr &term : conjunctsOf(access.context.condition))
    if (differenceOf(term) && contains(term, part))
      bounds.push_back(term);
  std::vector<Expr> counts = symbolsOf(bounds);
  // A count that is cut to 32 bits on its way is the usual `int n`.
  forEachNode(allOf(bounds), kUsesSize, [&](const Expr &node) {
    if (bitsOf(node.type()) == 32)
      std::erase_if(counts, [&](const Expr &one) { return contains(node, one); });
  });
  std::erase_if(counts, [](const Expr &one) { return bitsOf(one.type()) < 64; });
  return counts;
}

/// Whether a GPU holds the arrays by the time that the part wraps around. Those of a kernel that
/// follows stored indices hardly get that long, and have others beside them.
bool fitsOnGpu(const Kernel &kernel, const Expr &part) {
  constexpr int64_t kLargeGpuBytes = int64_t{80} << 30;
  std::map<Expr, int64_t> steps;
  for (const Access &access : kernel.accesses()) {
    if (access.space != Space::Global)
      continue;
    if (offsetOf(access.address).uses(kUsesLoad) && access.address.uses(kUsesThread))
      return false;
    if (contains(access.address, part))
      steps[rootOf(access.address)] = access.bytes;
  }
  return llvm::sum_of(llvm::make_second_range(steps)) <= kLargeGpuBytes / limitOf(part);
}

void report(const Instance &variant, const Access &access, const Expr &part, Confidence confidence,
            const std::string &range, Findings &findings) {
  const Narrowing *cause = nullptr;
  for (const Narrowing &one : variant.kernel.narrowings)
    if (one.value.uses(kUsesBlock) && contains(part, one.value) &&
        (!cause || one.value.depth() > cause->value.depth()))
      cause = &one;
  PendingFinding &pending = findings.inKernel(
      {Impact::Wrong, confidence}, cause ? cause->location : access.location, variant.launch,
      llvm::formatv("this index is computed in 32 bits, but {0}; widen its first factor to 64 bits",
                    range));
  pending.point(access, cause ? "it wraps around before this access" : "");
  if (!cause || (!cause->variable.empty() && cause->variableType.text.empty()) ||
      part.uses(kUsesGridDim))
    return;
  std::vector<Edit> edits{{cause->factor, "(long long)" + cause->factor.text}};
  if (!cause->variable.empty() && cause->variableType.text != "auto")
    edits.push_back({cause->variableType, "long long"});
  pending.offer("widen it", std::move(edits));
}

void checkPart(const Instance &variant, const Access &access, const Expr &part,
               Findings &findings) {
  if (const std::optional<int64_t> range = exactRange(variant, access, part, {});
      range > limitOf(part)) {
    report(variant, access, part, Confidence::Certain,
           llvm::formatv("reaches {0} in this launch", *range), findings);
    return;
  }
  const std::vector<Expr> counts = wideCountsFor(access, part);
  if (counts.empty())
    return;
  const auto overflows = [&](const Values &values) {
    return llvm::any_of(values,
                        [&](const auto &one) {
                          return one.second.known() > limitOf(part) &&
                                 llvm::is_contained(counts, one.first);
                        }) &&
           exactRange(variant, access, part, values) > limitOf(part);
  };
  // What a library call gives to `main`, such as a container's size, may be known to be small.
  const bool isCallersCount =
      !variant.launch.isFromMain ||
      llvm::none_of(counts, [](const Expr &count) { return count.op() == Op::Unknown; });
  // One row of a matrix is hardly that long, whatever the type of its length.
  const bool isWholeIndex =
      !access.address.uses(usesBlock(1) | usesBlock(2)) &&
      Polynomial::of(offsetOf(access.address)).termsUsing(kUsesSize).terms().empty();
  if (const std::optional<Values> witness = findWitness(
          variant.launch, symbolsOfShape(variant.launch, {access.context.condition, part}),
          {kHugeCount, kLargeCount}, overflows))
    report(variant, access, part,
           likelyIf(isWholeIndex && isCallersCount && fitsOnGpu(variant.kernel, part)),
           "the count has 64: " + withValues(*witness) + "it wraps around", findings);
}

} // namespace

void checkIndexOverflow(const LaunchContext &launch, Findings &findings) {

  for (const Instance &variant : launch.bounds().variants()) {
    std::set<Expr> checked;
    for (const Access &access : variant.kernel.accesses()) {
      std::set<Expr> parts;
      if (access.space == Space::Global)
        addNarrowParts(offsetOf(access.address), parts);
      for (const Expr &part : parts)
        if (!part.isLeaf() && !part.uses(kUsesData | kUsesLoad) && !wrapsOnPurpose(part) &&
            checked.insert(part).second)
          checkPart(variant, access, part, findings);
    }
  }
}

} // namespace cudalaunch
