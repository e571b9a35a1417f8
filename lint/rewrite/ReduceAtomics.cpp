#include "lint/rewrite/ReduceAtomics.h"

#include "lint/rewrite/Team.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;
using Role = SourceNode::Role;

const std::map<AtomicOp, Op> kFolds{{AtomicOp::Add, Op::Add}, {AtomicOp::Sub, Op::Add},
                                    {AtomicOp::Min, Op::Min}, {AtomicOp::Max, Op::Max},
                                    {AtomicOp::And, Op::And}, {AtomicOp::Or, Op::Or},
                                    {AtomicOp::Xor, Op::Xor}};

/// The value that a fold leaves as it is.
std::string identityOf(Op op, Type type) {
  const std::string prefix = bitsOf(type) == 64 ? "LLONG" : "INT";
  if (op == Op::Max && isSigned(type))
    return prefix + "_MIN";
  if (op == Op::Min || op == Op::And)
    return isSigned(type) ? (op == Op::And ? "-1" : prefix + "_MAX") : "U" + prefix + "_MAX";
  return "0";
}

bool isUniform(const Expr &value) { return !value.uses(kUsesThread | kUsesData | kUsesLoad); }

/// The block at whose end all threads meet, once for each address.
int scopeOf(const Source &source, const Access &atomic) {
  int scope = 0;
  for (const int node : source.within(0))
    if (const Loop *loop = source.loopAt(node);
        loop && contains(atomic.address, Expr::leaf(Op::Counter, Type::I64, loop->id)))
      scope = source.childOf(node, Role::Body);
  const Loop *loop = scope == 0 ? nullptr : source.loopAt(source[scope].parent);
  if (loop &&
      (source[scope].kind != Kind::Block || loop->hasOtherExit ||
       source.hasWithin(scope, Kind::Jump) || !isUniform(loop->continues) ||
       !isUniform(loop->point.context.condition) || !source.isWithin(source.nodeOf(atomic), scope)))
    throw Refusal(
        llvm::formatv("the threads of a block do not go through the loop on line {0} together",
                      loop->point.location.line));
  return scope;
}

/// Turns each `if (...) return;` into a guard, so that every thread gets to the end.
int removeReturns(const Source &source, Editor &editor) {
  int first = source[0].end;
  for (const int node : source.within(0)) {
    if (source[node].kind != Kind::Return || editor.isRemoved(node) ||
        &source.functionAt(source[node].range.begin) != &source.outline.functions.front())
      continue;
    const int parent = source[node].parent;
    const int arm =
        source[parent].role == Role::Body && source[parent].end == parent + 2 ? parent : node;
    const int branch = source[arm].parent;
    if (source[arm].role != Role::Body || source[branch].kind != Kind::If ||
        source[branch].parent != 0 || source[branch].end != source[arm].end ||
        source[branch].end == source[0].end)
      throw Refusal(llvm::formatv("a thread that returns on line {0} would hold up its block",
                                  source.lineOf(node)));
    editor.wrapRest(branch);
    first = std::min(first, branch);
  }
  return first;
}

void reduce(const Source &source, const Access &atomic, int firstReturn, Editor &editor) {
  const int node = source.nodeOf(atomic), scope = scopeOf(source, atomic);
  const SourceNode &call = source[node];
  if (call.kind != Kind::Atomic || !call.type || !call.isEditable ||
      &source.functionAt(call.range.begin) != &source.outline.functions.front())
    return editor.giveUp(llvm::formatv("the atomic on line {0} is no statement of the kernel's own",
                                       atomic.location.line));
  const std::string address = editor.textOf(call.target);
  // It is needed at the end of the scope, past the guards that the returns have become.
  int statement = node;
  while (source[statement].parent != scope)
    statement = source[statement].parent;
  for (const int later : source.childrenOf(scope))
    if (later >= std::min(statement, scope == 0 ? firstReturn : statement) &&
        !source.isInvariant(address, later))
      editor.giveUp(llvm::formatv("'{0}' cannot be written after the reduction", address));

  const Partial partial{editor.freshName({"partial", "part"}), call.typeText,
                        kFolds.at(atomic.atomicOp)};
  const std::string identity = identityOf(partial.op, *call.type),
                    array = editor.freshName({partial.name + "s"}),
                    value = editor.textOf(call.value);
  editor.addAtStart(scope,
                    {llvm::formatv("{0} {1} = {2};", partial.typeText, partial.name, identity)});
  // The call converted its argument.
  const std::optional<Expr> folded = source.valueOf(call.value);
  const bool isCast = asOperand(value) == value && value.starts_with("(" + partial.typeText + ")");
  const bool converts =
      !isCast &&
      (partial.op == Op::Min || partial.op == Op::Max ||
       (call.type != Type::Float && folded && withoutCasts(*folded).type() == Type::Float));
  editor.replace(call.range,
                 partial.fold(converts ? "(" + partial.typeText + ")" + asOperand(value) : value));

  const bool isFlat = source.block.threads() == source.block.x;
  const std::string rank = isFlat ? "threadIdx.x" : editor.freshName({"rank", "thread"}),
                    warp = editor.freshName({"warp", "other"});
  Editor::Lines lines =
      partial.shuffled("0xffffffff", kWarpSize, editor.freshName({"offset", "distance"}));
  if (!isFlat)
    lines.push_back("const int " + rank +
                    " = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;");
  llvm::append_values(
      lines, llvm::formatv("__shared__ {0} {1}[32];", partial.typeText, array).str(),
      "if (" + rank + " % 32 == 0)",
      llvm::formatv("\t{0}[{1} / 32] = {2};", array, rank, partial.name).str(), "__syncthreads();",
      "if (" + rank + " == 0) {",
      llvm::formatv("\tfor (int {0} = 1; {0} < {1} / 32; ++{0})", warp,
                    isFlat ? "blockDim.x" : "blockDim.x * blockDim.y * blockDim.z")
          .str(),
      "\t\t" + partial.fold(array + "[" + warp + "]"),
      llvm::formatv("\tif ({0} != {1})", partial.name, identity).str(),
      llvm::formatv("\t\t{0}({1}, {2});", call.op, address, partial.name).str(), "}");
  // The next iteration stores to the array again.
  if (scope != 0)
    lines.emplace_back("__syncthreads();");
  editor.addAtEnd(scope, lines);
}

} // namespace

std::vector<const Access *> reducibleAtomics(const Source &source) {
  std::vector<const Access *> atomics;
  for (const Access *access : source.accessesWithin(0))
    if (access->kind == AccessKind::Atomic && isUniform(access->address) && !access->usesResult &&
        kFolds.contains(access->atomicOp))
      atomics.push_back(access);
  return atomics;
}

void reduceAtomics(const Source &source, Rewrite &rewrite, Editor &editor) {
  const std::vector<const Access *> atomics = reducibleAtomics(source);
  for (const Access *atomic : atomics)
    rewrite.places.push_back(atomic->location);
  if (source.block.threads() % kWarpSize != 0)
    editor.giveUp("the block has a partial warp");
  const int firstReturn = removeReturns(source, editor);
  for (const Access *atomic : atomics) {
    for (const Access *other : source.accessesWithin(0))
      if (const std::optional<int64_t> apart =
              (Polynomial::of(offsetOf(other->address)) - Polynomial::of(offsetOf(atomic->address)))
                  .known();
          conflict(*atomic, *other) &&
          std::abs(apart.value_or(0)) < std::max(atomic->bytes, other->bytes))
        throw Refusal(llvm::formatv("line {0} may touch the same address", other->location.line));
    reduce(source, *atomic, firstReturn, editor);
    rewrite.reordersFloats |= atomic->type == Type::Float;
  }
  requireDistinctArrays(source, source.accessesWithin(0), rewrite);
  if (rewrite.reordersFloats)
    rewrite.conditions.emplace_back("floats may be added in another order");
  rewrite.extendModel([places = rewrite.places](Kernel &kernel, const ConcreteLaunch &) {
    // Five shuffles and additions, and the trip through shared memory.
    constexpr double kReducing = 16;
    Expr isFirst = Expr::boolean(true);
    for (int axis = 0; axis < 3; ++axis)
      isFirst = binary(
          Op::And, isFirst,
          binary(Op::Eq, Expr::leaf(Op::ThreadIdx, Type::U32, axis), Expr::constant(0, Type::U32)));
    for (Access &access : kernel.accesses())
      if (llvm::is_contained(places, access.location) && access.kind == AccessKind::Atomic &&
          isUniform(access.address)) {
        std::erase_if(access.context.loops, [&](int64_t loop) {
          return !contains(access.address, Expr::leaf(Op::Counter, Type::I64, loop));
        });
        kernel.work.push_back({.context = {.loops = access.context.loops}, .others = kReducing});
        access.context.condition = isFirst;
      }
  });
}

void proposeAtomicReduction(const Source &source, std::vector<Rewrite> &rewrites) {
  if (!reducibleAtomics(source).empty())
    attempt(source, {"reduce-atomics", Rewrite::Remedy::Other, "one atomic for each block"},
            rewrites,
            [&](Rewrite &rewrite, Editor &editor) { reduceAtomics(source, rewrite, editor); });
}

} // namespace cudalaunch
