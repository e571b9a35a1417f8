#include "lint/extract/Folds.h"
#include "lint/extract/Induction.h"
#include "lint/extract/Walker.h"
#include "lint/facts/Substitution.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

constexpr int64_t kMaxCountedTrips = 64;

struct LoopParts {
  const clang::Stmt *loop = nullptr;
  const clang::Stmt *declaration = nullptr;
  const clang::Expr *condition = nullptr;
  const clang::Stmt *element = nullptr;
  const clang::Stmt *body = nullptr;
  const clang::Expr *increment = nullptr;
  bool testsLast = false;
};

/// A cell that the loop changes. Of a pointer that stays in its array, only the offset is left
/// open.
struct Carried {
  Memory::Place place;
  Memory::Cell initial;
  Expr placeholder;
  /// Stands for the origin of its value.
  Expr origin = Expr::constant(0);

  bool staysInArray() const { return initial.value.type() != placeholder.type(); }
  Expr around(const Expr &open) const {
    return staysInArray() ? advance(rootOf(initial.value), open) : open;
  }
  Expr openPart(const Expr &value) const {
    if (!staysInArray())
      return value;
    return rootOf(value) == rootOf(initial.value) ? offsetOf(value) : Expr();
  }
};

struct Iteration {
  std::vector<State> breaks = {};
  Expr test = Expr::boolean(true);
};

Iteration iterate(Walker &walker, const LoopParts &parts) {
  walker.breakables.push_back({.isLoop = true});
  const auto check = [&] {
    const Expr condition =
        parts.condition && walker.state.live ? walker.test(parts.condition) : Expr::boolean(true);
    walker.markEscaped(condition);
    walker.state.assume(condition);
    return condition;
  };
  Iteration iteration;
  walker.walk(parts.declaration);
  if (!parts.testsLast)
    iteration.test = check();
  walker.walk(parts.element);
  walker.walk(parts.body);
  Walker::Breakable done = std::move(walker.breakables.back());
  walker.breakables.pop_back();
  for (State &continued : done.continues)
    walker.join(std::move(continued));
  walker.walk(parts.increment);
  if (parts.testsLast)
    check();
  iteration.breaks = std::move(done.breaks);
  return iteration;
}

/// A library's loop over the dimensions of an array has no closed form, but few iterations. If they
/// are all there are, `parts` is left without a loop.
void unroll(Walker &walker, LoopParts &parts, std::vector<State> &breaks) {
  constexpr int kMaxUnrolled = 8;
  if (!parts.condition || parts.testsLast || parts.declaration ||
      parts.condition->HasSideEffects(walker.program.context, false))
    return;
  for (int trip = 0; trip <= kMaxUnrolled && walker.state.live; ++trip) {
    const Expr goesOn = walker.test(parts.condition);
    if (goesOn.is(0))
      parts.loop = nullptr;
    if (!goesOn.is(1))
      return;
    llvm::append_range(breaks, iterate(walker, parts).breaks);
  }
}

class LoopWalk {
public:
  LoopWalk(Walker &walker, const LoopParts &parts)
      : w_(walker), parts_(parts), entry_(walker.state),
        changing_(walker.changedByLoop[parts.loop]),
        counter_(Expr::leaf(Op::Counter, Type::I64, static_cast<int64_t>(walker.nextId()))),
        returns_(walker.frames.back().returns.size()), gotos_(walker.frames.back().gotos) {}

  void run() {
    Loop loop{counter_.value(), {}};
    if (w_.kernel) {
      kernelMark_ = w_.kernel->mark();
      loop.point = w_.kernel->pointOf(parts_.loop);
      loop.body = w_.locate(*parts_.body);
    } else {
      launchMark_ = w_.launches->mark();
    }
    std::set<Expr> outerReads = std::exchange(w_.blindReads, {});
    w_.loops.push_back(counter_.value());

    const size_t exposed = w_.countExposed();
    learnCounter();
    learn();
    // The walk began with less exposed, or less unknown, than a later iteration does.
    if (w_.countExposed() != exposed || (w_.isStrict && !grown_.empty())) {
      if (w_.isStrict)
        renew(entry_.memory);
      if (w_.isStrict || w_.loops.size() == 1)
        learn();
    }

    std::vector<Recurrence> recurrences;
    for (const Carried &cell : carried_) {
      const Expr last = w_.state.memory.read(cell.place.first, cell.place.second,
                                             cell.initial.value.type(), cell.initial.bytes);
      if (cell.placeholder.type() == Type::Pointer)
        recurrences.push_back({cell.placeholder, cell.placeholder, cell.placeholder});
      else
        recurrences.push_back({cell.placeholder, cell.openPart(cell.initial.value),
                               w_.state.live ? cell.openPart(last) : cell.placeholder});
    }
    Substitution closed(solve(recurrences, counter_));
    if (w_.kernel) {
      listCarried(recurrences, closed, loop);
      listRecurrences(recurrences, closed, loop);
    } else {
      llvm::copy_if(recurrences, std::back_inserter(loop.recurrences), [](const Recurrence &one) {
        return one.next.known() || one.next.op() == Op::Select;
      });
    }
    w_.blindReads.merge(outerReads);
    w_.loops.pop_back();

    const auto beyondEntry = std::ranges::mismatch(w_.state.path, entry_.path).in1;
    loop.continues =
        w_.state.live ? closed(allOf({beyondEntry, w_.state.path.end()})) : Expr::boolean(false);
    loop.test = closed(iteration_.test);
    const bool leavesScope = !jumpsOut().empty();
    loop.hasOtherExit = leavesScope || !iteration_.breaks.empty();
    leave(loop, closed);
    repeatLastTest();
    if (w_.launches)
      return w_.launches->endLoop(launchMark_, loop, closed);
    w_.kernel->rewriteSince(kernelMark_, closed);
    // Nothing tells which threads have left.
    if (leavesScope) {
      loop.endsNormally = w_.unknown(Type::Bool);
      w_.state.assume(loop.endsNormally);
    }
    w_.kernel->addLoop(std::move(loop));
  }

private:
  /// The test that ends the loop may change variables too. Its operations are listed already.
  void repeatLastTest() {
    if (parts_.testsLast || !parts_.condition ||
        (!parts_.declaration && !parts_.condition->HasSideEffects(w_.program.context)))
      return;
    KernelRecorder::Mark kernelMark = w_.kernel ? w_.kernel->mark() : KernelRecorder::Mark();
    const LaunchRecorder::Mark launchMark =
        w_.launches ? w_.launches->mark() : LaunchRecorder::Mark();
    // After a break, it is not run.
    w_.branch(
        iteration_.breaks.empty() ? Expr::boolean(true) : w_.unknown(Type::Bool),
        [&] {
          w_.walk(parts_.declaration);
          w_.test(parts_.condition);
        },
        [] {});
    if (w_.launches)
      return w_.launches->rollBack(launchMark);
    kernelMark.sources = w_.kernel->mark().sources;
    w_.kernel->rollBack(kernelMark);
  }

  /// The states of the returns and gotos that leave the loop.
  std::vector<const State *> jumpsOut() const {
    std::vector<const State *> states;
    const Frame &frame = w_.frames.back();
    for (const State &returned : llvm::drop_begin(frame.returns, returns_))
      states.push_back(&returned);
    for (const auto &[label, jumped] : frame.gotos)
      for (size_t i = gotos_.contains(label) ? gotos_.at(label).size() : 0; i < jumped.size(); ++i)
        states.push_back(&jumped[i]);
    return states;
  }

  void rollBack() {
    if (w_.kernel) {
      w_.kernel->rollBack(kernelMark_);
      // A store in the body comes before the next iteration's loads.
      w_.kernel->startVersion();
    } else {
      w_.launches->rollBack(launchMark_);
    }
    Frame &frame = w_.frames.back();
    frame.returns.erase(frame.returns.begin() + static_cast<std::ptrdiff_t>(returns_),
                        frame.returns.end());
    frame.gotos = gotos_;
    w_.state = entry_;
  }

  /// The walk drops what an iteration leaves in variables from outside the loop.
  void markLeftEscaped(const Memory &left, const Memory &start, bool onlyNewCells = false) {
    if (!w_.onDevice)
      return;
    const llvm::SaveAndRestore live(w_.state.live, true);
    for (const Expr &value : left.valuesSetSince(start, onlyNewCells))
      w_.markEscaped(value);
  }

  /// Knowing the loop's own variable saves the first walk, often the only one too many.
  void learnCounter() {
    const auto *step = dyn_cast_or_null<clang::UnaryOperator>(parts_.increment);
    const auto *update = dyn_cast_or_null<clang::CompoundAssignOperator>(parts_.increment);
    const clang::Expr *target = update ? update->getLHS() : nullptr;
    target = step && step->isIncrementDecrementOp() ? step->getSubExpr() : target;
    const clang::VarDecl *variable = target ? variableNamedBy(target) : nullptr;
    if (!w_.kernel || !changing_.empty() || !variable || !variable->hasLocalStorage() ||
        !variable->getType()->isIntegerType() || parts_.declaration ||
        (parts_.condition && parts_.condition->HasSideEffects(w_.program.context)))
      return;
    if (const Expr address = w_.referentOf(*variable);
        address.op() == Op::Object && !w_.test(parts_.condition).is(0))
      changing_.emplace(address, 0);
  }

  /// Only a walk shows what the body changes, so walk again until no change comes as a surprise.
  void learn() {
    for (size_t known = SIZE_MAX; known != changing_.size() + moved_.size();) {
      known = changing_.size() + moved_.size();
      walkOnce();
    }
  }

  void walkOnce() {
    rollBack();
    carried_.clear();
    for (const auto &[root, offset] : changing_) {
      const Memory::Cells &cells = entry_.memory.cellsOf(root);
      if (const auto cell = cells.find(offset); cell != cells.end()) {
        const Type type = cell->second.value.type();
        Carried &added = carried_.emplace_back(
            Memory::Place(root, offset), cell->second,
            w_.unknown(type == Type::Pointer && !moved_.contains({root, offset}) ? Type::I64
                                                                                 : type));
        if (w_.kernel && w_.kernel->provenance.hasOrigins()) {
          added.origin = w_.kernel->newOrigin();
          w_.kernel->provenance.setOrigin(added.placeholder, added.origin);
        }
        w_.state.memory.write(root, offset, {added.around(added.placeholder), added.initial.bytes});
      }
    }
    const Memory start = w_.state.memory;
    iteration_ = iterate(w_, parts_);
    grown_.clear();
    for (const State &broken : iteration_.breaks) {
      markLeftEscaped(broken.memory, start);
      llvm::set_union(grown_, broken.memory.grownSince(start));
    }
    for (const State *jumped : jumpsOut())
      markLeftEscaped(jumped->memory, start);
    if (!w_.state.live)
      return;
    noteMovedPointers();
    markLeftEscaped(w_.state.memory, start, true);
    llvm::set_union(grown_, w_.state.memory.grownSince(start));
    for (const Memory::Place &place : w_.state.memory.changedSince(start))
      changing_.insert(place);
  }

  /// Finds the pointers that an iteration leaves in another array, as double buffering does.
  void noteMovedPointers() {
    for (const Carried &cell : carried_) {
      const Expr last = w_.state.memory.read(cell.place.first, cell.place.second,
                                             cell.initial.value.type(), cell.initial.bytes);
      if (last.type() != Type::Pointer ||
          (cell.staysInArray() && rootOf(last) == rootOf(cell.initial.value)))
        continue;
      if (w_.onDevice) {
        w_.addGap(parts_.loop, "a pointer that the loop moves to another array");
        continue;
      }
      moved_.insert(cell.place);
      // A later iteration may write through it.
      for (const Expr &root : {rootOf(cell.initial.value), rootOf(last)})
        if (root.op() == Op::Object || root.op() == Op::Select)
          w_.forget(root, 0);
    }
  }

  /// What was read from these before the loop is no longer what they hold.
  void renew(Memory &memory) {
    for (const Expr &root : grown_)
      memory.forget(root, INT32_MAX, 0, w_.nextId());
  }

  CarriedVariable describe(const Expr &root, int64_t offset, CarriedVariable::Kind kind) {
    const clang::VarDecl *variable = w_.variableAt(root);
    CarriedVariable carried{variable ? variable->getNameAsString() : "", kind};
    if (!variable)
      return carried;
    for (const Scalar &scalar : w_.layout.scalarsOf(variable->getType()))
      carried.name += scalar.offset == offset ? scalar.path : "";
    if (kind != CarriedVariable::Kind::Other)
      return carried;
    if (!reductions_.contains(variable))
      reductions_[variable] = reductionOf(w_.program, *parts_.loop, *variable);
    if (const std::optional<Op> op = reductions_[variable]) {
      carried.kind = CarriedVariable::Kind::Reduction;
      carried.op = *op;
    }
    return carried;
  }

  void listCarried(const std::vector<Recurrence> &recurrences, Substitution &closed, Loop &loop) {
    using Kind = CarriedVariable::Kind;
    for (const auto [cell, variable] : llvm::zip(carried_, recurrences)) {
      if (variable.next == variable.placeholder)
        continue;
      const bool isSolved =
          !closed(variable.placeholder).isLeaf() || closed(variable.placeholder) == counter_;
      const Expr step = withoutCasts(variable.next);
      loop.staysRolled |= isSolved && step.op() == Op::Add && !isSigned(step.type()) &&
                          !step[1].known() && contains(iteration_.test, variable.placeholder);
      if (!isSolved) {
        w_.markEscaped(variable.initial);
        w_.markEscaped(variable.next);
      }
      loop.carried.push_back(
          describe(cell.place.first, cell.place.second, isSolved ? Kind::Induction : Kind::Other));
    }
    // An array, or a variable without a value at the start, may take one from an earlier iteration.
    for (const Expr &root : grown_)
      if (w_.blindReads.contains(root))
        loop.carried.push_back(describe(root, -1, Kind::Other));
  }

  void listRecurrences(const std::vector<Recurrence> &recurrences, Substitution &closed,
                       Loop &loop) {
    Provenance &provenance = w_.kernel->provenance;
    for (const auto [cell, variable] : llvm::zip(carried_, recurrences)) {
      const Expr symbol = closed(variable.placeholder);
      if (symbol.isLeaf() && symbol.value() == variable.placeholder.value() &&
          symbol.type() != Type::Float)
        loop.recurrences.push_back({symbol, variable.initial, closed(variable.next)});
      const Expr first = provenance.originOf(variable.initial),
                 next = provenance.originOf(variable.next);
      if (!cell.origin.is(0) && (!first.is(0) || (next != cell.origin && !next.is(0))))
        loop.recurrences.push_back({cell.origin, first, closed(next)});
    }
  }

  void leave(Loop &loop, Substitution &closed) {
    Expr trips = w_.unknown(Type::I64);
    if (const auto count = constantTrips(loop.continues, counter_, kMaxCountedTrips);
        count && iteration_.breaks.empty())
      trips = Expr::constant(*count + (parts_.testsLast ? 1 : 0));
    else if (!loop.continues.uses(kUsesThread | kUsesData | kUsesLoad))
      trips = Expr::leaf(Op::Unknown, Type::I64, trips.value());
    if (w_.kernel)
      loop.trips = trips;
    Substitution atExit({{counter_, trips}});
    Memory after = entry_.memory;
    renew(after);
    for (const Carried &cell : carried_) {
      const Expr last = atExit(closed(cell.placeholder));
      // A break may come after some of an iteration's steps.
      const bool isSure = llvm::all_of(iteration_.breaks, [&](const State &broken) {
        return broken.memory.read(cell.place.first, cell.place.second, cell.initial.value.type(),
                                  cell.initial.bytes) == cell.around(cell.placeholder);
      });
      after.write(cell.place.first, cell.place.second,
                  {cell.around(isSure ? last : w_.havoc(last.type(), {last})), cell.initial.bytes});
    }
    for (const State &broken : iteration_.breaks)
      for (const auto &[root, offset] : broken.memory.changedSince(entry_.memory))
        if (!changing_.contains({root, offset}))
          after.forget(root, offset, 1, w_.nextId());
    w_.state = entry_;
    w_.state.memory = std::move(after);
  }

  Walker &w_;
  const LoopParts &parts_;
  State entry_;
  std::set<Memory::Place> &changing_;
  const Expr counter_;
  // As they were at the entry.
  const size_t returns_;
  const decltype(Frame::gotos) gotos_;
  KernelRecorder::Mark kernelMark_;
  LaunchRecorder::Mark launchMark_;
  std::set<Memory::Place> moved_;
  /// An array asks once for each of its cells.
  std::map<const clang::VarDecl *, std::optional<Op>> reductions_;

  // Of the latest walk.
  std::vector<Carried> carried_;
  Iteration iteration_;
  std::set<Expr> grown_;
};

} // namespace

void Walker::walkLoop(const clang::Stmt &statement) {
  LoopParts parts{.loop = &statement};
  if (const auto *loop = dyn_cast<clang::ForStmt>(&statement)) {
    walk(loop->getInit());
    parts = {.loop = loop,
             .declaration = loop->getConditionVariableDeclStmt(),
             .condition = loop->getCond(),
             .body = loop->getBody(),
             .increment = loop->getInc()};
  } else if (const auto *repeat = dyn_cast<clang::WhileStmt>(&statement)) {
    parts = {.loop = repeat,
             .declaration = repeat->getConditionVariableDeclStmt(),
             .condition = repeat->getCond(),
             .body = repeat->getBody()};
  } else if (const auto *each = dyn_cast<clang::CXXForRangeStmt>(&statement)) {
    for (const clang::Stmt *part : std::initializer_list<const clang::Stmt *>{
             each->getInit(), each->getRangeStmt(), each->getBeginStmt(), each->getEndStmt()})
      walk(part);
    parts = {.loop = each,
             .condition = each->getCond(),
             .element = each->getLoopVarStmt(),
             .body = each->getBody(),
             .increment = each->getInc()};
  } else {
    const auto &once = llvm::cast<clang::DoStmt>(statement);
    parts = {.loop = &once, .condition = once.getCond(), .body = once.getBody(), .testsLast = true};
    if (const std::optional<Expr> again = program.constantOf(*once.getCond());
        again && again->is(0)) {
      parts.condition = nullptr;
      for (State &broken : iterate(*this, parts).breaks)
        join(std::move(broken));
      return;
    }
  }
  std::vector<State> breaks;
  if (!program.file.sources.isUser(statement.getBeginLoc()))
    unroll(*this, parts, breaks);
  if (state.live && parts.loop)
    LoopWalk(*this, parts).run();
  for (State &broken : breaks)
    join(std::move(broken));
}

} // namespace cudalaunch
