#include "lint/extract/Walker.h"

#include <clang/AST/StmtVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

bool holds(const clang::Stmt &whole, const clang::Stmt &wanted) {
  return anyPart(&whole, [&](const clang::Stmt &part) { return &part == &wanted; });
}

/// Whether the target lies in a branch or a loop of `code` that the jump lies outside of.
bool jumpsInto(const clang::Stmt *code, const clang::Stmt &jump, const clang::Stmt &target) {
  bool found = false;
  forEachPart(code, [&](const clang::Stmt &part) {
    if (&part == &target || llvm::isa<clang::Expr>(part))
      return false;
    if (llvm::isa<clang::CompoundStmt, clang::LabelStmt, clang::SwitchCase>(part) ||
        holds(part, jump))
      return true;
    found |= holds(part, target);
    return false;
  });
  return found;
}

/// Whether a `goto` after the label leads to it.
bool isJumpedBackTo(const clang::LabelStmt &label, const clang::Stmt *body) {
  bool hasPassed = false;
  return anyPart(body, [&](const clang::Stmt &part) {
    const auto *jump = dyn_cast<clang::GotoStmt>(&part);
    hasPassed |= &part == &label;
    return hasPassed && jump && jump->getLabel() == label.getDecl();
  });
}

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): Clang's visitors dispatch so.
class Statements : public clang::ConstStmtVisitor<Statements> {
public:
  explicit Statements(Walker &walker) : w_(walker) {}

  void VisitStmt(const clang::Stmt *statement) {
    w_.addGap(statement, std::string("a statement of the kind ") + statement->getStmtClassName(),
              true);
    w_.forgetVariablesOf(statement);
  }

  void VisitNullStmt(const clang::NullStmt *) {}
  void VisitExpr(const clang::Expr *expression) { w_.eval(expression); }
  void VisitAttributedStmt(const clang::AttributedStmt *statement) {
    w_.walk(statement->getSubStmt());
  }
  void VisitGCCAsmStmt(const clang::GCCAsmStmt *assembly) { w_.walkAssembly(*assembly); }
  void VisitForStmt(const clang::ForStmt *loop) { w_.walkLoop(*loop); }
  void VisitWhileStmt(const clang::WhileStmt *loop) { w_.walkLoop(*loop); }
  void VisitDoStmt(const clang::DoStmt *loop) { w_.walkLoop(*loop); }
  void VisitCXXForRangeStmt(const clang::CXXForRangeStmt *loop) { w_.walkLoop(*loop); }

  void VisitDeclStmt(const clang::DeclStmt *declarations) {
    for (const clang::Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
        w_.declare(*variable);
  }

  void VisitCompoundStmt(const clang::CompoundStmt *block) {
    clang::SourceLocation after = block->getLBracLoc();
    size_t nextLost = 0;
    const size_t outerLocals = w_.frames.back().locals.size();
    const size_t outerCleanups = w_.frames.back().cleanups.size();
    for (const clang::Stmt *child : block->body()) {
      w_.walkGap(*block, after, child->getBeginLoc(), nextLost);
      if (w_.kernel && w_.state.live && block->getLBracLoc().isFileID())
        w_.kernel->addStatement(*child, [&] { w_.walk(child); });
      else
        w_.walk(child);
      after = child->getEndLoc();
    }
    w_.walkGap(*block, after, block->getRBracLoc(), nextLost);
    w_.runCleanups(outerCleanups);
    w_.frames.back().cleanups.resize(outerCleanups);
    // They stay listed, since a jump out of the block takes them along until the function ends.
    for (const Expr &local : llvm::drop_begin(w_.frames.back().locals, outerLocals))
      w_.state.memory.destroy(local);
  }

  void VisitIfStmt(const clang::IfStmt *statement) {
    w_.walk(statement->getInit());
    w_.walk(statement->getConditionVariableDeclStmt());
    w_.branch(
        statement->isConsteval() ? Expr::boolean(statement->isNegatedConsteval())
                                 : w_.test(statement->getCond()),
        [&] { w_.walk(statement->getThen()); }, [&] { w_.walk(statement->getElse()); });
  }

  void VisitSwitchStmt(const clang::SwitchStmt *statement) {
    w_.walk(statement->getInit());
    w_.walk(statement->getConditionVariableDeclStmt());
    Expr subject = w_.valueOf(statement->getCond());
    if (w_.takesEveryBranch())
      subject = w_.unknown(subject.type());
    w_.markEscaped(subject);
    std::vector<Expr> misses;
    bool hasDefault = false;
    for (const clang::SwitchCase *label = statement->getSwitchCaseList(); label;
         label = label->getNextSwitchCase()) {
      if (w_.onDevice && jumpsInto(statement->getBody(), *statement, *label))
        w_.addGap(label, "a case inside another statement", true);
      if (const auto *one = dyn_cast<clang::CaseStmt>(label))
        misses.push_back(negation(matches(subject, *one)));
      else
        hasDefault = true;
    }
    const int leftBefore = w_.deadEnds + w_.jumps;
    State entry = w_.state;
    w_.breakables.push_back({.entry = entry, .subject = subject, .unmatched = allOf(misses)});
    w_.state.live = false;
    w_.walk(statement->getBody());
    Walker::Breakable done = std::move(w_.breakables.back());
    w_.breakables.pop_back();

    const std::vector<Expr> path = entry.path;
    if (!hasDefault) {
      entry.assume(done.unmatched);
      w_.join(std::move(entry));
    }
    for (State &broken : llvm::reverse(done.breaks))
      w_.join(std::move(broken));
    if (w_.deadEnds + w_.jumps == leftBefore)
      w_.state.path = path;
  }

  void VisitSwitchCase(const clang::SwitchCase *label) {
    if (!w_.breakables.empty()) {
      const Walker::Breakable current = {.entry = w_.breakables.back().entry,
                                         .subject = w_.breakables.back().subject,
                                         .unmatched = w_.breakables.back().unmatched};
      if (std::optional<State> entered = current.entry) {
        const auto *one = dyn_cast<clang::CaseStmt>(label);
        entered->assume(one ? matches(current.subject, *one) : current.unmatched);
        w_.join(std::move(*entered));
      }
    }
    w_.walk(label->getSubStmt());
  }

  void VisitCXXTryStmt(const clang::CXXTryStmt *statement) {
    w_.addGap(statement, "a try block", true);
    w_.branch(
        negation(Expr::leaf(w_.onDevice ? Op::Data : Op::Unknown, Type::Bool,
                            static_cast<int64_t>(w_.nextId()), kThrows)),
        [&] { w_.walk(statement->getTryBlock()); },
        [&] {
          // The exception may come from anywhere in the block.
          w_.forgetVariablesOf(statement->getTryBlock());
          for (unsigned i = 0; i + 1 < statement->getNumHandlers(); ++i)
            w_.branch(
                w_.unknown(Type::Bool),
                [&] { w_.walk(statement->getHandler(i)->getHandlerBlock()); }, [] {});
          w_.walk(statement->getHandler(statement->getNumHandlers() - 1)->getHandlerBlock());
        });
  }

  void VisitLabelStmt(const clang::LabelStmt *label) {
    for (State &jumped : std::exchange(w_.frames.back().gotos[label->getDecl()], {}))
      w_.join(std::move(jumped));
    if (isJumpedBackTo(*label, body())) {
      w_.addGap(label, "a loop made with goto", true);
      w_.forgetVariablesOf(body());
    }
    w_.walk(label->getSubStmt());
  }

  void VisitGotoStmt(const clang::GotoStmt *jump) {
    if (const clang::Stmt *label = jump->getLabel()->getStmt();
        !label || jumpsInto(body(), *jump, *label))
      w_.addGap(jump, "a goto into another statement", true);
    ++w_.jumps;
    leave(&w_.frames.back().gotos[jump->getLabel()]);
  }

  void VisitReturnStmt(const clang::ReturnStmt *exit) {
    const clang::QualType type = w_.frames.back().function->getReturnType();
    if (type->isVoidType())
      w_.walk(exit->getRetValue());
    else
      w_.initialize(w_.frames.back().result, type, exit->getRetValue());
    if (w_.kernel && w_.frames.size() == 1 && w_.state.live)
      w_.kernel->addExit(*exit);
    ++w_.jumps;
    leave(&w_.frames.back().returns);
  }

  void VisitBreakStmt(const clang::BreakStmt *) {
    leave(w_.breakables.empty() ? nullptr : &w_.breakables.back().breaks);
  }

  void VisitContinueStmt(const clang::ContinueStmt *) {
    const auto loop = std::ranges::find(w_.breakables.rbegin(), w_.breakables.rend(), true,
                                        &Walker::Breakable::isLoop);
    ++w_.jumps;
    leave(loop == w_.breakables.rend() ? nullptr : &loop->continues);
  }

private:
  const clang::Stmt *body() const { return w_.frames.back().function->getBody(); }

  Expr matches(const Expr &subject, const clang::CaseStmt &label) {
    const auto valueOf = [&](const clang::Expr &value) {
      return w_.program.constantOf(value).value_or(w_.unknown(Type::I64));
    };
    const Expr first = valueOf(*label.getLHS());
    return label.getRHS() ? binary(Op::And, binary(Op::Le, first, subject),
                                   binary(Op::Le, subject, valueOf(*label.getRHS())))
                          : binary(Op::Eq, subject, first);
  }

  /// `waiting` holds the states that go on at the jump's target.
  void leave(std::vector<State> *waiting) {
    w_.runCleanups(0);
    if (waiting)
      waiting->push_back(w_.state);
    w_.state.live = false;
  }

  Walker &w_;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace

void Walker::walk(const clang::Stmt *statement) {
  const llvm::SaveAndRestore nested(nesting, nesting + 1);
  if (!statement || !step())
    return;
  const llvm::SaveAndRestore current(currentStatement, statement);
  // A label can bring a dead path back to life.
  if (state.live || llvm::isa<clang::SwitchCase, clang::LabelStmt, clang::CompoundStmt>(statement))
    Statements(*this).Visit(statement);
}

} // namespace cudalaunch
