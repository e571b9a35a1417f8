#include "lint/extract/Induction.h"
#include "lint/extract/Walker.h"
#include "lint/facts/Substitution.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

constexpr int64_t kMaxCountedTrips = 64;

template <class T> std::span<T> tail(std::vector<T> &items, size_t from) {
  return std::span(items).subspan(from);
}

/// A cell that the loop changes. A pointer keeps its root, so that it stays in its array, and only
/// its offset is left open.
struct Carried {
  Memory::Place place;
  Memory::Cell initial;
  Expr placeholder;

  bool isPointer() const { return initial.value.type() == Type::Pointer; }
  Expr around(const Expr &open) const {
    return isPointer() ? advance(rootOf(initial.value), open) : open;
  }
  Expr openPart(const Expr &value) const {
    if (!isPointer())
      return value;
    return rootOf(value) == rootOf(initial.value) ? offsetOf(value) : Expr();
  }
};

} // namespace

bool Walker::walkIfLoop(const clang::Stmt &statement) {
  if (const auto *loop = dyn_cast<clang::ForStmt>(&statement)) {
    walk(loop->getInit());
    walkLoop({.loop = loop,
              .declaration = loop->getConditionVariableDeclStmt(),
              .condition = loop->getCond(),
              .body = loop->getBody(),
              .increment = loop->getInc()});
  } else if (const auto *repeat = dyn_cast<clang::WhileStmt>(&statement)) {
    walkLoop({.loop = repeat,
              .declaration = repeat->getConditionVariableDeclStmt(),
              .condition = repeat->getCond(),
              .body = repeat->getBody()});
  } else if (const auto *each = dyn_cast<clang::CXXForRangeStmt>(&statement)) {
    for (const clang::Stmt *part : std::initializer_list<const clang::Stmt *>{
             each->getInit(), each->getRangeStmt(), each->getBeginStmt(), each->getEndStmt()})
      walk(part);
    walkLoop({.loop = each,
              .condition = each->getCond(),
              .element = each->getLoopVarStmt(),
              .body = each->getBody(),
              .increment = each->getInc()});
  } else if (const auto *once = dyn_cast<clang::DoStmt>(&statement)) {
    const std::optional<Expr> again = constantOf(*once->getCond());
    if (again && again->is(0))
      for (State &broken : iterate({.body = once->getBody(), .testsLast = true}))
        join(std::move(broken));
    else
      walkLoop(
          {.loop = once, .condition = once->getCond(), .body = once->getBody(), .testsLast = true});
  } else {
    return false;
  }
  return true;
}

void Walker::markLeftEscaped(const Memory &left, const Memory &start, bool onlyNewCells) {
  if (!onDevice())
    return;
  const llvm::SaveAndRestore live(state_.live, true);
  for (const Expr &value : left.valuesSetSince(start, onlyNewCells))
    markEscaped(value);
}

std::vector<State> Walker::iterate(const LoopParts &parts) {
  breakables_.push_back({.isLoop = true});
  const auto check = [&] {
    if (!parts.condition || !state_.live)
      return;
    const Expr condition = test(parts.condition);
    markEscaped(condition);
    state_.assume(condition);
  };
  walk(parts.declaration);
  if (!parts.testsLast)
    check();
  walk(parts.element);
  walk(parts.body);
  Breakable done = std::move(breakables_.back());
  breakables_.pop_back();
  for (State &continued : done.continues)
    join(std::move(continued));
  walk(parts.increment);
  if (parts.testsLast)
    check();
  return std::move(done.breaks);
}

void Walker::walkLoop(const LoopParts &parts) {
  if (!state_.live)
    return;
  const State entry = state_;
  const Mark before = mark();
  const Expr counter = Expr::leaf(Op::Counter, Type::I64, static_cast<int64_t>(nextId()));
  std::set<Memory::Place> &changing = carried_[parts.loop];
  std::vector<Carried> carried;
  std::vector<State> breaks;

  // Only a walk shows what the body changes, so walk again until no change comes as a surprise.
  loops_.push_back(counter.value());
  for (size_t known = SIZE_MAX; known != changing.size();) {
    known = changing.size();
    rollBack(before);
    state_ = entry;
    carried.clear();
    for (const auto &[root, offset] : changing) {
      const Memory::Cells &cells = entry.memory.cellsOf(root);
      if (const auto cell = cells.find(offset); cell != cells.end()) {
        const Type type = cell->second.value.type();
        const Carried &added =
            carried.emplace_back(Memory::Place(root, offset), cell->second,
                                 unknown(type == Type::Pointer ? Type::I64 : type));
        state_.memory.write(root, offset, {added.around(added.placeholder), added.initial.bytes});
      }
    }
    const Memory start = state_.memory;
    breaks = iterate(parts);
    for (const State &broken : breaks)
      markLeftEscaped(broken.memory, start);
    if (state_.live)
      markLeftEscaped(state_.memory, start, true);
    if (state_.live)
      for (const Memory::Place &place : state_.memory.changedSince(start))
        changing.insert(place);
  }
  std::vector<Recurrence> recurrences;
  for (const Carried &cell : carried) {
    const Expr last = state_.memory.read(cell.place.first, cell.place.second,
                                         cell.initial.value.type(), cell.initial.bytes);
    recurrences.push_back({cell.placeholder, cell.openPart(cell.initial.value),
                           state_.live ? cell.openPart(last) : cell.placeholder});
  }
  Substitution closed(solve(recurrences, counter));
  for (const Recurrence &variable : recurrences) {
    if (!onDevice() || !closed(variable.placeholder).isLeaf() ||
        variable.next == variable.placeholder)
      continue;
    markEscaped(variable.initial);
    markEscaped(variable.next);
    addEvent(Event::Kind::Carry, parts.loop);
  }
  loops_.pop_back();
  const auto beyondEntry = std::ranges::mismatch(state_.path, entry.path).in1;
  const Loop loop{counter.value(), state_.live ? closed(allOf({beyondEntry, state_.path.end()}))
                                               : Expr::boolean(false)};
  rewriteSince(before, closed);
  kernel_.loops.push_back(loop);
  for (Launch &launch : tail(facts_.launches, before.launches))
    launch.loops.push_back(loop);

  Expr trips = unknown(Type::I64);
  if (const auto count = constantTrips(loop.continues, counter, kMaxCountedTrips);
      count && breaks.empty())
    trips = Expr::constant(*count + (parts.testsLast ? 1 : 0));
  else if (!loop.continues.uses(kUsesThread | kUsesData | kUsesLoad))
    trips = Expr::leaf(Op::Unknown, Type::I64, trips.value());
  Substitution atExit({{counter, trips}});
  Memory after = entry.memory;
  for (const Carried &cell : carried)
    after.write(cell.place.first, cell.place.second,
                {cell.around(atExit(closed(cell.placeholder))), cell.initial.bytes});
  for (const State &broken : breaks)
    for (const auto &[root, offset] : broken.memory.changedSince(entry.memory))
      if (!changing.contains({root, offset}))
        after.forget(root, offset, 1, nextId());
  state_ = entry;
  state_.memory = std::move(after);
}

Walker::Mark Walker::mark() const {
  return {kernel_.accesses.size(),      kernel_.loops.size(),   kernel_.events.size(),
          kernel_.work.size(),          facts_.launches.size(), facts_.calls.size(),
          frames_.back().returns.size()};
}

void Walker::rollBack(const Mark &mark) {
  kernel_.accesses.resize(mark.accesses);
  kernel_.loops.resize(mark.loops);
  kernel_.events.resize(mark.events);
  kernel_.work.resize(mark.work);
  workPlace_ = 0;
  facts_.launches.resize(mark.launches);
  facts_.calls.resize(mark.calls);
  std::vector<State> &returns = frames_.back().returns;
  returns.erase(returns.begin() + static_cast<std::ptrdiff_t>(mark.returns), returns.end());
}

void Walker::rewriteSince(const Mark &mark, Substitution &substitution) {
  for (Access &access : tail(kernel_.accesses, mark.accesses)) {
    substitution.apply(access.address);
    substitution.apply(access.context.condition);
  }
  for (Loop &loop : tail(kernel_.loops, mark.loops))
    substitution.apply(loop.continues);
  for (Event &event : tail(kernel_.events, mark.events))
    for (Expr *part : {&event.value, &event.detail, &event.context.condition})
      substitution.apply(*part);
  for (Work &work : tail(kernel_.work, mark.work))
    substitution.apply(work.context.condition);
  for (Launch &launch : tail(facts_.launches, mark.launches))
    forEachExpr(launch, [&](Expr &value) { substitution.apply(value); });
  for (Call &call : tail(facts_.calls, mark.calls))
    for (auto &[slot, argument] : call.arguments)
      substitution.apply(argument);
}

} // namespace cudalaunch
