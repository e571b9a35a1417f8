#include "lint/extract/Walker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {

using llvm::dyn_cast;

void Walker::walk(const clang::Stmt *statement) {
  const llvm::SaveAndRestore nested(nesting_, nesting_ + 1);
  if (!statement || !step())
    return;
  const llvm::SaveAndRestore current(statement_, statement);
  // A label can bring a dead path back to life.
  if (const auto *label = dyn_cast<clang::SwitchCase>(statement)) {
    walkCase(*label);
  } else if (const auto *target = dyn_cast<clang::LabelStmt>(statement)) {
    for (State &jumped : std::exchange(frames_.back().gotos[target->getDecl()], {}))
      join(std::move(jumped));
    walk(target->getSubStmt());
  } else if (const auto *block = dyn_cast<clang::CompoundStmt>(statement)) {
    walkBlock(*block);
  } else if (!state_.live || walkIfLoop(*statement)) {
    return;
  } else if (const auto *expression = dyn_cast<Ast>(statement)) {
    eval(expression);
  } else if (const auto *declarations = dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
        declare(*variable);
  } else if (const auto *choice = dyn_cast<clang::IfStmt>(statement)) {
    walkIf(*choice);
  } else if (const auto *cases = dyn_cast<clang::SwitchStmt>(statement)) {
    walkSwitch(*cases);
  } else if (const auto *attributed = dyn_cast<clang::AttributedStmt>(statement)) {
    walk(attributed->getSubStmt());
  } else if (const auto *guarded = dyn_cast<clang::CXXTryStmt>(statement)) {
    branch(
        unknown(Type::Bool), [&] { walk(guarded->getTryBlock()); },
        [&] {
          for (unsigned i = 0; i < guarded->getNumHandlers(); ++i)
            walk(guarded->getHandler(i)->getHandlerBlock());
          state_.live = false;
        });
  } else if (const auto *assembly = dyn_cast<clang::GCCAsmStmt>(statement)) {
    walkAssembly(*assembly);
  } else {
    walkJump(*statement);
  }
}

void Walker::walkBlock(const clang::CompoundStmt &block) {
  clang::SourceLocation after = block.getLBracLoc();
  size_t nextLost = 0;
  const size_t outerLocals = frames_.back().locals.size();
  for (const clang::Stmt *child : block.body()) {
    walkGap(block, after, child->getBeginLoc(), nextLost);
    walk(child);
    after = child->getEndLoc();
  }
  walkGap(block, after, block.getRBracLoc(), nextLost);
  // They stay listed, since a jump out of the block takes them along until the function ends.
  for (const Expr &local : llvm::drop_begin(frames_.back().locals, outerLocals))
    state_.memory.destroy(local);
}

Expr Walker::test(const Ast *condition) {
  const Expr value = condition ? convert(valueOf(condition), Type::Bool) : Expr::boolean(true);
  return mode_ == Mode::HostEveryBranch && frames_.size() == 1 ? unknown(Type::Bool) : value;
}

void Walker::branch(const Expr &condition, llvm::function_ref<void()> then,
                    llvm::function_ref<void()> otherwise) {
  if (condition.known()) {
    (condition.is(0) ? otherwise : then)();
    return;
  }
  markEscaped(condition);
  State other = state_;
  state_.assume(condition);
  if (state_.live)
    then();
  std::swap(state_, other);
  state_.assume(negation(condition));
  if (state_.live)
    otherwise();
  join(std::move(other));
}

void Walker::walkIf(const clang::IfStmt &statement) {
  walk(statement.getInit());
  walk(statement.getConditionVariableDeclStmt());
  branch(
      statement.isConsteval() ? Expr::boolean(statement.isNegatedConsteval())
                              : test(statement.getCond()),
      [&] { walk(statement.getThen()); }, [&] { walk(statement.getElse()); });
}

void Walker::walkSwitch(const clang::SwitchStmt &statement) {
  walk(statement.getInit());
  walk(statement.getConditionVariableDeclStmt());
  Expr subject = valueOf(statement.getCond());
  if (mode_ == Mode::HostEveryBranch && frames_.size() == 1)
    subject = unknown(subject.type());
  markEscaped(subject);
  std::vector<Expr> misses;
  bool hasDefault = false;
  for (const clang::SwitchCase *label = statement.getSwitchCaseList(); label;
       label = label->getNextSwitchCase()) {
    if (const auto *one = dyn_cast<clang::CaseStmt>(label))
      misses.push_back(negation(binary(Op::Eq, subject, valueOf(one->getLHS()))));
    else
      hasDefault = true;
  }
  const int leftBefore = deadEnds_ + jumps_;
  State entry = state_;
  breakables_.push_back({.entry = entry, .subject = subject, .unmatched = allOf(misses)});
  state_.live = false;
  walk(statement.getBody());
  Breakable done = std::move(breakables_.back());
  breakables_.pop_back();

  const std::vector<Expr> path = entry.path;
  if (!hasDefault) {
    entry.assume(done.unmatched);
    join(std::move(entry));
  }
  for (State &broken : llvm::reverse(done.breaks))
    join(std::move(broken));
  if (deadEnds_ + jumps_ == leftBefore)
    state_.path = path;
}

void Walker::walkCase(const clang::SwitchCase &label) {
  if (!breakables_.empty()) {
    const Breakable current = {.entry = breakables_.back().entry,
                               .subject = breakables_.back().subject,
                               .unmatched = breakables_.back().unmatched};
    if (std::optional<State> entered = current.entry) {
      const auto *one = dyn_cast<clang::CaseStmt>(&label);
      entered->assume(one ? binary(Op::Eq, current.subject,
                                   constantOf(*one->getLHS()).value_or(unknown(Type::I64)))
                          : current.unmatched);
      join(std::move(*entered));
    }
  }
  walk(label.getSubStmt());
}

void Walker::walkJump(const clang::Stmt &jump) {
  if (const auto *exit = dyn_cast<clang::ReturnStmt>(&jump)) {
    const clang::QualType type = frames_.back().function->getReturnType();
    if (type->isVoidType())
      walk(exit->getRetValue());
    else
      initialize(frames_.back().result, type, exit->getRetValue());
    frames_.back().returns.push_back(state_);
    ++jumps_;
  } else if (llvm::isa<clang::BreakStmt>(jump) && !breakables_.empty()) {
    breakables_.back().breaks.push_back(state_);
  } else if (llvm::isa<clang::ContinueStmt>(jump)) {
    const auto loop =
        std::ranges::find(breakables_.rbegin(), breakables_.rend(), true, &Breakable::isLoop);
    if (loop != breakables_.rend())
      loop->continues.push_back(state_);
    ++jumps_;
  } else if (const auto *leap = dyn_cast<clang::GotoStmt>(&jump)) {
    frames_.back().gotos[leap->getLabel()].push_back(state_);
    ++jumps_;
  } else {
    return;
  }
  state_.live = false;
}

void Walker::endPath() {
  state_.live = false;
  ++deadEnds_;
}

void Walker::walkAssembly(const clang::GCCAsmStmt &assembly) {
  if (onDevice())
    addEvent(Event::Kind::Opaque, &assembly, "inline assembly");
  for (const Ast *input : assembly.inputs())
    eval(input);
  const bool readsLane = assembly.getAsmString().find("%laneid") != std::string::npos;
  for (const Ast *output : assembly.outputs()) {
    const Expr value =
        readsLane && onDevice()
            ? binary(Op::Rem, linearRank(Op::ThreadIdx, Op::BlockDim), Expr::constant(32))
            : unknown(output->getType());
    assign(eval(output), output->getType(), value, output);
  }
}

} // namespace cudalaunch
