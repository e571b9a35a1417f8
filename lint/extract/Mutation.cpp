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

} // namespace cudalaunch
