#include "lint/extract/Mutation.h"

#include "lint/extract/SourceText.h"

#include <clang/AST/ExprCXX.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;
using Visit = llvm::function_ref<void(const clang::VarDecl &, const clang::Expr &)>;

bool isConstant(clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return type.isConstQualified() &&
         !(record && record->hasDefinition() && record->hasMutableFields());
}

/// `isRead` says that whatever the node names is only read.
void scan(const clang::Stmt *node, bool isRead, Visit visit) {
  if (!node || llvm::isa<clang::UnaryExprOrTypeTraitExpr>(node))
    return;
  if (const auto *name = dyn_cast<clang::DeclRefExpr>(node)) {
    if (const auto *variable = dyn_cast<clang::VarDecl>(name->getDecl());
        variable && !isRead && !isConstant(name->getType()))
      visit(*variable, *name);
  } else if (const auto *member = dyn_cast<clang::MemberExpr>(node)) {
    if (const auto *variable = dyn_cast<clang::VarDecl>(member->getMemberDecl());
        variable && !isRead)
      visit(*variable, *member);
    scan(member->getBase(), isRead, visit);
  } else if (const auto *conversion = dyn_cast<clang::CastExpr>(node)) {
    const clang::QualType type = conversion->getType();
    const bool decays = conversion->getCastKind() == clang::CK_ArrayToPointerDecay;
    scan(conversion->getSubExpr(),
         conversion->getCastKind() == clang::CK_LValueToRValue || type->isVoidType() ||
             (conversion->isGLValue() && (isRead || isConstant(type))) ||
             (type->isPointerType() && isConstant(type->getPointeeType()) && !decays),
         visit);
  } else if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(node)) {
    const clang::Expr *array = element->getBase()->IgnoreParenImpCasts();
    const bool isArray = !array->getType().isNull() && array->getType()->isArrayType();
    scan(isArray ? array : element->getBase(), isArray && isRead, visit);
    scan(element->getIdx(), false, visit);
  } else if (const auto *lambda = dyn_cast<clang::LambdaExpr>(node)) {
    for (const auto [capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits()))
      if (lambda->isInitCapture(&capture))
        scan(value, false, visit);
    scan(lambda->getBody(), false, visit);
  } else {
    for (const clang::Stmt *child : node->children())
      scan(child, isRead && llvm::isa<clang::ParenExpr, clang::ConditionalOperator>(node), visit);
  }
}

} // namespace

std::optional<Op> arithmeticOp(clang::BinaryOperatorKind kind) {
  static const std::map<clang::BinaryOperatorKind, Op> kOps{
      {clang::BO_Add, Op::Add}, {clang::BO_Sub, Op::Sub}, {clang::BO_Mul, Op::Mul},
      {clang::BO_Div, Op::Div}, {clang::BO_Rem, Op::Rem}, {clang::BO_Shl, Op::Shl},
      {clang::BO_Shr, Op::Shr}, {clang::BO_And, Op::And}, {clang::BO_Or, Op::Or},
      {clang::BO_Xor, Op::Xor}};
  const auto found = kOps.find(kind);
  return found == kOps.end() ? std::nullopt : std::optional(found->second);
}

void forEachMutableUse(const clang::Stmt *root, Visit visit) { scan(root, false, visit); }

bool mayWrite(const clang::Stmt *root, const clang::VarDecl &variable) {
  bool found = false;
  forEachMutableUse(
      root, [&](const clang::VarDecl &one, const clang::Expr &) { found |= &one == &variable; });
  return found;
}

std::optional<Op>
reductionOf(const clang::Stmt &loop, const clang::VarDecl &variable,
            llvm::function_ref<std::optional<Op>(const clang::FunctionDecl &)> operationOf) {
  const auto isIt = [&](const clang::Stmt *part) {
    const auto *value = dyn_cast<clang::Expr>(part);
    const auto *name = value ? dyn_cast<clang::DeclRefExpr>(value->IgnoreParenImpCasts()) : nullptr;
    return name && name->getDecl() == &variable;
  };
  std::set<std::optional<Op>> operations;
  int others = 0;
  forEachPart(&loop, [&](const clang::Stmt &part) {
    others += llvm::isa<clang::DeclRefExpr>(part) && isIt(&part) ? 1 : 0;
    const auto *update = dyn_cast<clang::BinaryOperator>(&part);
    if (!update || !update->isAssignmentOp() || !isIt(update->getLHS()))
      return true;
    const clang::Expr *value = update->getRHS()->IgnoreParenImpCasts();
    const auto *binary = dyn_cast<clang::BinaryOperator>(value);
    const auto *call = dyn_cast<clang::CallExpr>(value);
    std::optional<Op> operation;
    if (update->isCompoundAssignmentOp())
      operation =
          arithmeticOp(clang::BinaryOperator::getOpForCompoundAssignment(update->getOpcode()));
    else if (binary && (isIt(binary->getLHS()) ||
                        (binary->getOpcode() != clang::BO_Sub && isIt(binary->getRHS()))))
      operation = arithmeticOp(binary->getOpcode());
    else if (call && call->getDirectCallee() && llvm::any_of(call->arguments(), isIt))
      operation = operationOf(*call->getDirectCallee());
    operations.insert(operation == Op::Sub ? Op::Add : operation);
    others -= update->isCompoundAssignmentOp() ? 1 : 2;
    return true;
  });
  const std::optional<Op> only =
      operations.size() == 1 && others == 0 ? *operations.begin() : std::nullopt;
  return llvm::is_contained({Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor}, only)
             ? only
             : std::nullopt;
}

} // namespace cudalaunch
