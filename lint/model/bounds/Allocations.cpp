#include "lint/model/bounds/Allocations.h"

#include "lint/model/launch/Guards.h"

namespace cudalaunch {
namespace {

/// Whether each axis that the address follows is tested with `<`, so that the bounds are counts.
bool isStrictlyGuarded(const Access &access) {
  std::vector<Expr> terms = conjunctsOf(access.context.condition);
  std::erase_if(terms, [](const Expr &term) {
    return !term.uses(kUsesThread | kUsesBlock | kUsesCounter) || term.op() == Op::Eq;
  });
  for (int axis = 0; axis < 3; ++axis)
    if (access.address.uses(usesThread(axis)) &&
        (!allOf(terms).uses(usesThread(axis)) ||
         (access.address.uses(usesBlock(axis)) && !allOf(terms).uses(usesBlock(axis)))))
      return false;
  return llvm::all_of(terms, [](const Expr &term) {
    // A test of a rounded index, such as that of a warp's first lane, lets spare threads pass.
    const bool isRounded = anyNode(term, kUsesThread, [](const Expr &node) {
      return node.type() != Type::Bool &&
             llvm::is_contained({Op::Div, Op::Rem, Op::Shr, Op::And}, node.op());
    });
    return !isRounded && (term.op() == Op::Lt || (term.op() == Op::Not && term[0].op() == Op::Le));
  });
}

int64_t elementBytesOf(const Instance &launch, const Access &access) {
  const int64_t bytes =
      launch.kernel.parameters[parameterOf(rootOf(access.address).value())].element.bytes;
  return bytes > 0 ? bytes : access.bytes;
}

int64_t factorOf(const Instance &launch, const Access &access, const Overrun &overrun) {
  constexpr int64_t kFewElements = 8;
  // The access may be to the first member of the last element.
  const int64_t element = elementBytesOf(launch, access),
                end = ceilDiv(std::min(overrun.range.end, INT64_MAX / 2), element) * element;
  if (overrun.size <= 0 || end < kFewElements * element)
    return 0;
  // The threads that were tried may stop short of the count that the kernel is given.
  const int64_t factor = ceilDiv(end, overrun.size);
  return end % overrun.size == 0 || llvm::any_of(llvm::make_second_range(launch.launch.arguments),
                                                 [&](const Expr &one) {
                                                   return one.type() != Type::Pointer &&
                                                          evaluate(one, overrun.witness) ==
                                                              factor * overrun.size / element;
                                                 })
             ? factor
             : 0;
}

bool blamesAllocation(const Instance &launch, const Access &access, const Overrun &overrun,
                      int64_t factor) {
  const int64_t element = elementBytesOf(launch, access);
  if (overrun.range.begin < 0 || overrun.range.end > INT64_MAX / 2)
    return false;
  if (isStrictlyGuarded(access))
    return factor > 1 || overrun.range.begin < element;
  // Without a guard, spare threads explain less than one block too many.
  const Excerpt &size = launch.launch.allocationSizes.at(rootOf(access.address).value());
  return factor > 1 && element % factor == 0 &&
         (extentsOf(launch.launch.grid) != Extents{1, 1, 1} ||
          (factor == element && !llvm::StringRef(size.text).contains("sizeof")));
}

} // namespace

std::optional<Expr> allocationOf(const Launch &launch, const Access &access) {
  const Expr root = rootOf(access.address);
  const auto found =
      root.op() == Op::Param ? launch.allocations.find(root.value()) : launch.allocations.end();
  if (found == launch.allocations.end() || !offsetOf(launch.arguments.at(root.value())).known())
    return std::nullopt;
  return found->second;
}

std::vector<AllocationOverrun> findAllocationOverruns(const Instance &launch) {
  std::vector<AllocationOverrun> found;
  std::set<std::tuple<Expr, Expr, int>> seen;
  for (const Access &access : launch.kernel.accesses()) {
    const std::optional<Expr> size =
        access.space == Space::Global ? allocationOf(launch.launch, access) : std::nullopt;
    if (!size ||
        !seen.emplace(access.address, access.context.condition, access.location.line).second)
      continue;
    const std::optional<Overrun> overrun = overrunOf(launch, access, *size);
    if (!overrun || (!overrun->witness.empty() && size->known()) || overrun->ignoresSizes)
      continue;
    const int64_t factor = factorOf(launch, access, *overrun);
    found.push_back(
        {&access, *overrun, blamesAllocation(launch, access, *overrun, factor), factor});
  }
  return found;
}

} // namespace cudalaunch
