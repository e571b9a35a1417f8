#include "lint/extract/Folds.h"

#include "lint/extract/Mutation.h"

#include <clang/AST/ASTContext.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

bool isAssociative(std::optional<Op> op) {
  return llvm::is_contained({Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor}, op);
}

const clang::Stmt *onlyStatementOf(const clang::Stmt *statement) {
  const auto *block = llvm::dyn_cast_or_null<clang::CompoundStmt>(statement);
  return block && block->size() == 1 ? onlyStatementOf(block->body_front()) : statement;
}

class FoldMatcher {
public:
  /// The target is an expression, or else a helper's parameter.
  FoldMatcher(Program &program, const clang::Expr *target, const clang::VarDecl *parameter,
              int depth = 0)
      : program_(program), target_(target), parameter_(parameter), depth_(depth) {}

  bool areSame(const clang::Expr *a, const clang::Expr *b) const {
    std::array<llvm::FoldingSetNodeID, 2> ids;
    a->IgnoreParenImpCasts()->Profile(ids[0], program_.context, true);
    b->IgnoreParenImpCasts()->Profile(ids[1], program_.context, true);
    return ids[0] == ids[1] && !a->HasSideEffects(program_.context, false);
  }

  bool isTarget(const clang::Expr *value) const {
    return target_ ? value->IgnoreParenImpCasts()->getStmtClass() == target_->getStmtClass() &&
                         areSame(value, target_)
                   : variableNamedBy(value) == parameter_;
  }

  bool mentionsTarget(const clang::Stmt *code) const {
    return anyPart(code, [&](const clang::Stmt &part) {
      const auto *value = dyn_cast<clang::Expr>(&part);
      return value && isTarget(value);
    });
  }

  /// The operation by which the value is made from the target and from what does not mention it.
  std::optional<Op> operationOf(const clang::Expr *value) const {
    value = value->IgnoreParenImpCasts();
    if (const auto *binary = dyn_cast<clang::BinaryOperator>(value)) {
      const std::optional<Op> op = arithmeticOp(binary->getOpcode());
      if (op == Op::Sub)
        return mentionsTarget(binary->getRHS()) ? std::nullopt : through(Op::Add, binary->getLHS());
      return isAssociative(op) ? among(*op, {binary->getLHS(), binary->getRHS()}) : std::nullopt;
    }
    if (const auto *choice = dyn_cast<clang::ConditionalOperator>(value))
      return extremeOf(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
    const auto *call = dyn_cast<clang::CallExpr>(value);
    return call && call->getDirectCallee() ? operationOf(*call) : std::nullopt;
  }

  /// For `test ? then : otherwise`.
  std::optional<Op> extremeOf(const clang::Expr *test, const clang::Expr *then,
                              const clang::Expr *otherwise) const {
    const auto *comparison = dyn_cast<clang::BinaryOperator>(test->IgnoreParenImpCasts());
    if (!comparison || !comparison->isRelationalOp() || isTarget(then) == isTarget(otherwise) ||
        mentionsTarget(isTarget(then) ? otherwise : then) ||
        !program_.context.hasSameUnqualifiedType(comparison->getLHS()->getType(),
                                                 (isTarget(then) ? then : otherwise)->getType()))
      return std::nullopt;
    const clang::Expr *greater = comparison->getLHS(), *less = comparison->getRHS();
    if (comparison->getOpcode() == clang::BO_LT || comparison->getOpcode() == clang::BO_LE)
      std::swap(greater, less);
    if (areSame(greater, then) && areSame(less, otherwise))
      return Op::Max;
    return areSame(less, then) && areSame(greater, otherwise) ? std::optional(Op::Min)
                                                              : std::nullopt;
  }

private:
  std::optional<Op> through(Op op, const clang::Expr *operand) const {
    return isTarget(operand) || operationOf(operand) == op ? std::optional(op) : std::nullopt;
  }

  std::optional<Op> among(Op op, llvm::ArrayRef<const clang::Expr *> operands) const {
    auto holders = llvm::make_filter_range(
        operands, [&](const clang::Expr *one) { return mentionsTarget(one); });
    return llvm::hasSingleElement(holders) ? through(op, *holders.begin()) : std::nullopt;
  }

  std::optional<Op> operationOf(const clang::CallExpr &call) const {
    constexpr int kMaxHelpers = 2;
    const llvm::ArrayRef<const clang::Expr *> arguments(call.getArgs(), call.getNumArgs());
    const auto holds = [&](const clang::Expr *one) { return mentionsTarget(one); };
    if (llvm::count_if(arguments, holds) != 1)
      return std::nullopt;
    const size_t index = llvm::find_if(arguments, holds) - arguments.begin();
    const Meaning *meaning = meaningOf(program_, call);
    if (const auto *model = meaningAs<lib::Arithmetic>(meaning); model && isAssociative(model->op))
      return through(model->op, arguments[index]);
    if (const auto *model = meaningAs<lib::Pure>(meaning))
      return model->addsLastArgument && index + 1 == arguments.size()
                 ? through(Op::Add, arguments[index])
                 : std::nullopt;
    const Function helper = program_.definitionOf(call.getDirectCallee());
    const auto *result =
        helper && !llvm::isa<clang::CXXMethodDecl>(helper) && depth_ < kMaxHelpers &&
                index < helper->getNumParams()
            ? llvm::dyn_cast_or_null<clang::ReturnStmt>(onlyStatementOf(helper->getBody()))
            : nullptr;
    const std::optional<Op> op =
        result && result->getRetValue()
            ? FoldMatcher(program_, nullptr, helper->getParamDecl(index), depth_ + 1)
                  .operationOf(result->getRetValue())
            : std::nullopt;
    return op ? through(*op, arguments[index]) : std::nullopt;
  }

  Program &program_;
  const clang::Expr *target_;
  const clang::VarDecl *parameter_;
  int depth_;
};

const clang::BinaryOperator *assignmentIn(const clang::Stmt *statement) {
  const auto *value = llvm::dyn_cast_or_null<clang::Expr>(statement);
  const auto *binary =
      value ? dyn_cast<clang::BinaryOperator>(value->IgnoreImplicit()->IgnoreParens()) : nullptr;
  return binary && binary->isAssignmentOp() ? binary : nullptr;
}

} // namespace

const clang::VarDecl *variableNamedBy(const clang::Expr *expression) {
  const auto *name = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
  return name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
}

std::optional<Fold> foldOf(Program &program, const clang::Stmt &statement) {
  if (const auto *step = dyn_cast<clang::UnaryOperator>(&statement))
    return step->isIncrementDecrementOp() ? std::optional(Fold{step->getSubExpr()->IgnoreParens()})
                                          : std::nullopt;
  const auto *branch = dyn_cast<clang::IfStmt>(&statement);
  const clang::BinaryOperator *update =
      assignmentIn(branch ? onlyStatementOf(branch->getThen()) : &statement);
  if (!update || update->isInstantiationDependent() || update->containsErrors() ||
      (branch && (branch->getElse() || branch->getInit() || update->isCompoundAssignmentOp())))
    return std::nullopt;
  const clang::Expr *target = update->getLHS()->IgnoreParens(), *value = update->getRHS();
  // An integer drops the fraction at each step.
  if (!target->getType()->isRealFloatingType() &&
      !value->IgnoreParenImpCasts()->getType()->isIntegerType())
    return std::nullopt;
  const FoldMatcher matcher(program, target, nullptr);
  std::optional<Op> op;
  if (branch)
    op = matcher.extremeOf(branch->getCond(), value, target);
  else if (!update->isCompoundAssignmentOp())
    op = matcher.operationOf(value);
  else if (!matcher.mentionsTarget(value))
    op = arithmeticOp(clang::BinaryOperator::getOpForCompoundAssignment(update->getOpcode()));
  op = op == Op::Sub ? Op::Add : op;
  return op && isAssociative(op) ? std::optional(Fold{target, *op}) : std::nullopt;
}

std::optional<Op> reductionOf(Program &program, const clang::Stmt &loop,
                              const clang::VarDecl &variable) {
  std::set<Op> operations;
  bool isUsedOtherwise = false;
  // Inside an expression, the value of an update is used.
  const std::function<void(const clang::Stmt *)> visit = [&](const clang::Stmt *statement) {
    const std::optional<Fold> fold = statement ? foldOf(program, *statement) : std::nullopt;
    if (fold && variableNamedBy(fold->target) == &variable)
      operations.insert(fold->op);
    else if (llvm::isa_and_nonnull<clang::Expr, clang::DeclStmt, clang::ReturnStmt>(statement))
      isUsedOtherwise |= anyPart(statement, [&](const clang::Stmt &part) {
        const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
        return name && name->getDecl() == &variable;
      });
    else if (statement)
      llvm::for_each(statement->children(), visit);
  };
  visit(&loop);
  return operations.size() == 1 && !isUsedOtherwise ? std::optional(*operations.begin())
                                                    : std::nullopt;
}

} // namespace cudalaunch
