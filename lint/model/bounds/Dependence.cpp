#include "lint/model/bounds/Dependence.h"

#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

struct Stride {
  int axis = 0;
  int64_t loop = 0;
  /// What the loop's index stays under, if that is all of its test.
  std::optional<Polynomial> bound = {};
  /// Whether the grid has a thread for each iteration.
  bool runsOnce = false;
};

Stride strideOf(const Instance &launch, int axis, int64_t id) {
  Stride stride{axis, id};
  const Loop &loop = *std::ranges::find(launch.kernel.loops, id, &Loop::id);
  const Expr thread = Expr::leaf(Op::ThreadIdx, Type::U32, axis);
  for (const Guard &guard : guardsIn(
           replace(loop.test, Expr::leaf(Op::Counter, Type::I64, id), Expr::constant(0)), axis))
    if (guard.inner == Polynomial::of(thread) &&
        guard.perBlock == Polynomial::of(Expr::leaf(Op::BlockDim, Type::U32, axis))) {
      stride.bound = guard.bound;
      stride.runsOnce |=
          covers(launch.launch.grid[axis], Polynomial::of(launch.launch.block[axis]), guard.bound);
    }
  return stride;
}

/// Whether their order cannot show.
bool commute(const Access &a, const Access &b) {
  if (a.kind != b.kind || a.bytes != b.bytes)
    return false;
  if (a.kind == AccessKind::Store)
    return a.value.known() && a.value == b.value;
  const auto groupOf = [](AtomicOp op) { return op == AtomicOp::Sub ? AtomicOp::Add : op; };
  return isInteger(a) && a.type == b.type && !a.usesResult && !b.usesResult &&
         a.atomicOp <= AtomicOp::Xor && groupOf(a.atomicOp) == groupOf(b.atomicOp);
}

/// The host's pointer that the access starts from.
std::optional<Expr> argumentOf(const Launch &launch, const Access &access) {
  const Expr root = rootOf(access.address);
  const auto found =
      root.op() == Op::Param ? launch.arguments.find(root.value()) : launch.arguments.end();
  return found == launch.arguments.end() ? std::nullopt : std::optional(found->second);
}

/// Whether their offsets count from one address. Binding has added the offsets that are known.
bool shareBase(const Launch &launch, const Access &a, const Access &b) {
  const std::optional<Expr> first = argumentOf(launch, a), second = argumentOf(launch, b);
  return (rootOf(a.address) == rootOf(b.address) &&
          !rootOf(a.address).uses(kUsesThread | kUsesData | kUsesCounter)) ||
         (first && second &&
          (first == second || (rootOf(*first) == rootOf(*second) && offsetOf(*first).known() &&
                               offsetOf(*second).known())));
}

/// Whether unsigned arithmetic may bring two iterations to one offset. A signed index must not
/// wrap.
bool mayMeetByWrapping(const Expr &offset, const Stride &stride) {
  // With a smaller step, only an array of many GiB gets there.
  constexpr int64_t kUsualIterations = 1 << 24;
  const int64_t iterations =
      (stride.bound ? stride.bound->known() : std::nullopt).value_or(kUsualIterations);
  return anyNode(offset, kUsesThread, [&](const Expr &node) {
    const auto line =
        node.type() == Type::U32
            ? Polynomial::of(node).linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, stride.axis))
            : std::nullopt;
    return line && iterations > 1 && line->first.known() > int64_t{UINT32_MAX} / (iterations - 1);
  });
}

/// Whether both stay within one element, which no other iteration of the thread comes to.
bool staysWithOwnElement(const Access &a, const Access &b, const std::vector<Stride> &strides) {
  const Expr offset = offsetOf(a.address);
  const std::optional<int64_t> apart =
      (Polynomial::of(offsetOf(b.address)) - Polynomial::of(offset)).known();
  if (!apart || offset.uses(kUsesData | kUsesLoad) || strides.size() > 2 ||
      anyNode(offset, kUsesCounter, [&](const Expr &node) {
        return node.op() == Op::Counter &&
               std::ranges::find(strides, node.value(), &Stride::loop) == strides.end();
      }))
    return false;
  const int64_t window =
      std::max<int64_t>(a.bytes, *apart + b.bytes) - std::min<int64_t>(*apart, 0);
  std::vector<Polynomial> steps;
  for (const Stride &stride : strides) {
    const auto line =
        Polynomial::of(offset).linearIn(Expr::leaf(Op::ThreadIdx, Type::U32, stride.axis));
    if (!line || mayMeetByWrapping(offset, stride))
      return false;
    steps.push_back(line->first);
  }
  // With two loops, one walks along a row and the other from row to row.
  for (size_t along = 0; along < steps.size(); ++along)
    if (steps[along].known() && std::abs(*steps[along].known()) >= window &&
        (steps.size() == 1 ||
         (strides[along].bound && steps[along].known() > 0 &&
          (steps[1 - along] - steps[along] * *strides[along].bound).known() >= 0)))
      return true;
  return false;
}

} // namespace

bool areApart(const Launch &launch, const Access &a, const Access &b) {
  const auto objectOf = [&](const Access &access) -> std::optional<Expr> {
    const Expr root = rootOf(access.address);
    if (root.op() == Op::Param && launch.allocations.contains(root.value()))
      return rootOf(launch.arguments.at(root.value()));
    return root.op() == Op::Object ? std::optional(root) : std::nullopt;
  };
  return objectOf(a) && objectOf(b) && objectOf(a) != objectOf(b);
}

std::string conditionForRestriding(const Instance &launch, const BlockIndependence &independence) {
  std::vector<Stride> strides;
  for (int axis = 0; axis < 3; ++axis)
    if (independence.axes[axis].kind == AxisIndependence::Kind::Strided)
      strides.push_back(strideOf(launch, axis, independence.axes[axis].loop));
  if (llvm::all_of(strides, std::mem_fn(&Stride::runsOnce)))
    return "";
  for (const Effect &effect : launch.kernel.all<Effect>())
    if (effect.kind != op::Effect::Kind::Trap)
      return "the order of the calls of " + effect.name + " does not matter";
  for (const Access &write : launch.kernel.accesses()) {
    for (const Access &other : launch.kernel.accesses()) {
      if (write.kind == AccessKind::Load ||
          !(mayAlias(write, other) || shareBase(launch.launch, write, other)) ||
          commute(write, other) || areApart(launch.launch, write, other))
        continue;
      if (!shareBase(launch.launch, write, other))
        return "the arrays that the kernel is handed do not overlap";
      if (!staysWithOwnElement(write, other, strides))
        return write.kind == AccessKind::Atomic
                   ? "the order of the atomics does not matter"
                   : "no iteration of the stride loop touches what another one writes";
    }
  }
  return "";
}

} // namespace cudalaunch
