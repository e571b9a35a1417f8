#include "lint/rewrite/Accumulators.h"

#include "lint/facts/Substitution.h"
#include "lint/rewrite/Iterations.h"
#include "lint/rewrite/ThreadIndex.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;

/// Whether the value changes in the loop or in one inside it.
bool varies(const Expr &value, const Access &access, int64_t loop) {
  const std::vector<int64_t> &loops = access.context.loops;
  return value.uses(kUsesData) ||
         std::any_of(llvm::find(loops, loop), loops.end(), [&](int64_t id) {
           return contains(value, Expr::leaf(Op::Counter, Type::I64, id));
         });
}

/// A test that comes out the same in every iteration may keep the thread from an element that is
/// not there, or not its own.
bool isGuarded(const Access &access, const Loop &loop) {
  const std::vector<Expr> outer = conjunctsOf(loop.point.context.condition);
  return llvm::any_of(conjunctsOf(access.context.condition), [&](const Expr &term) {
    return !llvm::is_contained(outer, term) && !varies(term, access, loop.id);
  });
}

std::optional<Op> foldOf(const Source &source, const Accumulator &accumulator, int loop) {
  std::set<std::optional<Op>> operations;
  for (const Access *access : accumulator.accesses) {
    int node = source.nodeOf(*access);
    while (node > loop &&
           !(source[node].fold && source.textOf(source[node].target) == accumulator.text))
      node = source[node].parent;
    operations.insert(node > loop &&
                              source.textOf(source.rangeOf(access->location)) == accumulator.text
                          ? source[node].fold
                          : std::nullopt);
  }
  return operations.size() == 1 ? *operations.begin() : std::nullopt;
}

/// The statement before the loop, apart from declarations such as `int i;`.
int lastActionBefore(const Source &source, int loop) {
  const auto onlyDeclares = [&](int node) {
    return source[node].kind == Kind::Declarations &&
           source.textOf(source[node].range).find_first_of("=({") == llvm::StringRef::npos;
  };
  int node = source.predecessorOf(loop);
  while (node != kAbsent && onlyDeclares(node))
    node = source.predecessorOf(node);
  return node;
}

} // namespace

std::vector<Accumulator> accumulatorsOf(const Source &source, int loop) {
  std::vector<Accumulator> found;
  const Loop *facts = source.loopAt(loop);
  const std::vector<const Access *> accesses = source.accessesWithin(loop);
  for (const Access *store : accesses) {
    const SourceNode &statement = source[source.nodeOf(*store)];
    if (!facts || store->kind != AccessKind::Store || store->space != Space::Global ||
        varies(store->address, *store, facts->id) || !statement.type ||
        statement.target != source.rangeOf(store->location) ||
        llvm::any_of(
            found, [&](const Accumulator &one) { return llvm::is_contained(one.accesses, store); }))
      continue;
    Accumulator accumulator{
        {}, source.textOf(statement.target).str(), statement.typeText, statement.type};
    bool isAlone = true;
    for (const Access *other : accesses) {
      const std::optional<int64_t> apart =
          (Polynomial::of(offsetOf(other->address)) - Polynomial::of(offsetOf(store->address)))
              .known();
      const bool isInArray = rootOf(other->address) == rootOf(store->address);
      if (isInArray && apart == 0 && other->bytes == store->bytes && other->type == store->type &&
          other->kind != AccessKind::Atomic && llvm::is_contained(other->context.loops, facts->id))
        accumulator.accesses.push_back(other);
      else if (conflict(*store, *other))
        isAlone &= isInArray && apart && (*apart >= store->bytes || -*apart >= other->bytes);
    }
    if (!isAlone || accumulator.accesses.size() < 2 ||
        llvm::any_of(accumulator.accesses,
                     [&](const Access *one) { return isGuarded(*one, *facts); }))
      continue;
    accumulator.fold = foldOf(source, accumulator, loop);
    if (const int before = lastActionBefore(source, loop);
        before != kAbsent && source[before].kind == Kind::Expression &&
        source[before].writes.empty() && llvm::StringRef(source[before].op).ends_with("=") &&
        !source[before].value.isEmpty() && source.textOf(source[before].target) == accumulator.text)
      accumulator.initializer = before;
    found.push_back(std::move(accumulator));
  }
  return found;
}

void redirect(const Source &source, const Accumulator &accumulator, int loop,
              const std::string &variable, Editor &editor) {
  if (!source.isInvariant(accumulator.text, loop))
    editor.giveUp(llvm::formatv("'{0}' cannot be written before the loop", accumulator.text));
  std::set<TextRange> ranges;
  for (const Access *access : accumulator.accesses) {
    const TextRange range = source.rangeOf(access->location);
    if (!source[loop].range.holds(range) || source.textOf(range) != accumulator.text)
      editor.giveUp(llvm::formatv("the loop reaches '{0}' in several ways", accumulator.text));
    else if (ranges.insert(range).second)
      editor.replace(range, variable);
  }
}

std::string conditionFor(const Source &source, const Accumulator &accumulator) {
  for (int axis = 0; axis < 3; ++axis)
    if (source.block[axis] > 1 && !mentionsAxis(source, axis))
      throw Refusal(llvm::formatv("the threads along {0} race to update '{1}'", "xyz"[axis],
                                  accumulator.text));
  return llvm::formatv("'{0}' is the thread's own even when its loop does not run",
                       accumulator.text);
}

void hoist(Kernel &kernel, const std::vector<Location> &places, int64_t loop) {
  for (Access &access : kernel.accesses()) {
    std::vector<int64_t> &loops = access.context.loops;
    if (!llvm::is_contained(places, access.location) || !llvm::is_contained(loops, loop))
      continue;
    loops.erase(llvm::find(loops, loop), loops.end());
    access.context.condition =
        std::ranges::find(kernel.loops, loop, &Loop::id)->point.context.condition;
  }
}

} // namespace cudalaunch
