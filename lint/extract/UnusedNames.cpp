#include "lint/extract/UnusedNames.h"

#include "lint/extract/Portability.h"

namespace cudalaunch {

namespace {

bool names(const clang::Stmt *code, const clang::ValueDecl *variable) {
  return anyPart(code, [&](const clang::Stmt &part) {
    const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&part);
    return name && name->getDecl() == variable;
  });
}

} // namespace

int countUnused(Program &program) {
  llvm::DenseSet<const clang::Decl *> unread;
  llvm::DenseSet<const clang::Stmt *> assigned;
  int64_t captures = 0;
  for (const Function function : program.functions()) {
    if (!function->isExternallyVisible() && !function->isReferenced())
      unread.insert(function);
    if (program.summaryOf(function).launches.empty())
      continue;
    unread.insert(function->param_begin(), function->param_end());
    forEachPart(function->getBody(), [&](const clang::Stmt &part) {
      if (const auto *declarations = llvm::dyn_cast<clang::DeclStmt>(&part))
        unread.insert(declarations->decl_begin(), declarations->decl_end());
      if (const auto *lambda = llvm::dyn_cast<clang::LambdaExpr>(&part))
        captures +=
            llvm::count_if(lambda->explicit_captures(), [&](const clang::LambdaCapture &capture) {
              return capture.capturesVariable() &&
                     !names(lambda->getBody(), capture.getCapturedVar());
            });
      if (const auto *write = llvm::dyn_cast<clang::BinaryOperator>(&part);
          write && write->getOpcode() == clang::BO_Assign)
        assigned.insert(write->getLHS());
      if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&part);
          name && !assigned.contains(name))
        unread.erase(name->getDecl());
      return !isAssertion(part, program.context);
    });
  }
  return static_cast<int>(captures + unread.size() +
                          llvm::count_if(program.globals(), [](const clang::VarDecl *global) {
                            return !global->isReferenced();
                          }));
}

} // namespace cudalaunch
