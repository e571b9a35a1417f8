#include "lint/extract/SideEffects.h"

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

/// What an assignment, an increment or a decrement changes.
const clang::Expr *targetOf(const clang::Stmt &node) {
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(&node))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const auto *unary = dyn_cast<clang::UnaryOperator>(&node);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

/// Whether it is a local variable of the function, or a member of one.
bool isOwnedBy(const clang::Expr &target, Function function) {
  if (const auto *member = dyn_cast<clang::MemberExpr>(target.IgnoreParens())) {
    const auto *field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    return field && !member->isArrow() && !field->getType()->isReferenceType() &&
           isOwnedBy(*member->getBase(), function);
  }
  const auto *name = dyn_cast<clang::DeclRefExpr>(target.IgnoreParens());
  const auto *variable = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
         variable->getParentFunctionOrMethod() == function;
}

} // namespace

bool SideEffects::areAt(const clang::Stmt &node) {
  if (const auto *call = dyn_cast<clang::CallExpr>(&node))
    return ofCall(call->getDirectCallee());
  if (const auto *made = dyn_cast<clang::CXXConstructExpr>(&node))
    return ofCall(made->getConstructor());
  if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&node))
    return areIn(argument->getExpr());

  if (const auto *declarations = dyn_cast<clang::DeclStmt>(&node))
    return llvm::any_of(declarations->decls(), [&](const clang::Decl *declared) {
      const auto *variable = dyn_cast<clang::VarDecl>(declared);
      return variable &&
             (variable->isStaticLocal() || variable->needsDestruction(program_.context));
    });
  return targetOf(node) ||
         llvm::isa<clang::CXXNewExpr, clang::CXXDeleteExpr, clang::CXXThrowExpr, clang::StmtExpr,
                   clang::CXXBindTemporaryExpr, clang::AtomicExpr, clang::VAArgExpr, clang::AsmStmt,
                   clang::PseudoObjectExpr, clang::RecoveryExpr>(node);
}

bool SideEffects::areIn(const clang::Stmt *root) {
  bool found = false;
  forEachPart(root, [&](const clang::Stmt &part) {
    found = found || areAt(part);
    return !found && !llvm::isa<clang::UnaryExprOrTypeTraitExpr>(part);
  });
  return found;
}

bool SideEffects::ofCall(Function callee) {
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  if (!callee || (method && method->isVirtual()))
    return true;
  const bool isConstructor = llvm::isa<clang::CXXConstructorDecl>(callee);
  if (isConstructor && callee->isTrivial())
    return false;
  if (program_.file.sources.isUser(callee->getLocation())) {
    // A function that calls itself keeps this answer.
    if (!functions_.try_emplace(callee, true).second)
      return functions_[callee];
    const Function definition = program_.definitionOf(callee);
    const bool found = !definition || ofBody(definition);
    return functions_[callee] = found;
  }
  const bool mayWrite = llvm::any_of(callee->parameters(), [](const clang::ParmVarDecl *one) {
    const clang::QualType target = one->getType()->getPointeeType();
    return !target.isNull() && !target.isConstQualified();
  });
  if (mayWrite || (method && method->isInstance() && !isConstructor))
    return mayWrite || !method->isConst() || method->getOverloadedOperator() == clang::OO_Call;
  const Meaning *meaning = program_.meaningOf(callee);
  return !(callee->isConstexpr() || (isConstructor && method->getParent()->getName() == "dim3") ||
           meaningAs<lib::Pure>(meaning) || meaningAs<lib::Arithmetic>(meaning) ||
           meaningAs<lib::Formula>(meaning) || meaningAs<lib::MakeVector>(meaning));
}

bool SideEffects::ofBody(Function definition) {
  const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(definition);
  bool found = constructor && llvm::any_of(constructor->inits(), [&](const auto *member) {
                 return areIn(member->getInit());
               });
  forEachPart(definition->getBody(), [&](const clang::Stmt &part) {
    const clang::Expr *target = targetOf(part);
    found = found || (target ? !isOwnedBy(*target, definition) : areAt(part));
    return !found;
  });
  return found;
}

} // namespace cudalaunch
