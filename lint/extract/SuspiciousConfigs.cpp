#include "lint/extract/SideEffects.h"
#include "lint/extract/Walker.h"

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

/// Whether it is computed from a parameter that may be a size, directly or through local variables.
bool dependsOnParameter(const clang::Expr *value, int depth = 0) {
  constexpr int kMaxDepth = 8;
  bool depends = false;
  forEachPart(value, [&](const clang::Stmt &part) {
    const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
    const auto *variable = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    if (variable && variable->hasLocalStorage())
      depends |= llvm::isa<clang::ParmVarDecl>(variable) ||
                 (depth < kMaxDepth && dependsOnParameter(variable->getInit(), depth + 1));
    return !depends && !llvm::isa<clang::LambdaExpr, clang::UnaryExprOrTypeTraitExpr>(part);
  });
  return depends;
}

/// Whether every assignment is like `if (!size) size = f(n);`, and there is one.
bool isSetOnceFromParameter(const clang::VarDecl &variable, const clang::Stmt *body) {
  const auto assigned = [&](const clang::Stmt &part) -> const clang::Expr * {
    const auto *write = dyn_cast<clang::BinaryOperator>(&part);
    return write && write->isAssignmentOp() &&
                   write->getLHS()->getReferencedDeclOfCallee() == &variable
               ? write->getRHS()
               : nullptr;
  };
  const auto testsOnlyStatics = [](const clang::Expr *condition) {
    int statics = 0, others = 0;
    forEachPart(condition, [&](const clang::Stmt &part) {
      const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
      const auto *tested = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
      if (name)
        ++(tested && tested->isStaticLocal() ? statics : others);
      return true;
    });
    return statics > 0 && others == 0;
  };
  int all = 0, once = 0;
  forEachPart(body, [&](const clang::Stmt &part) {
    all += assigned(part) ? 1 : 0;
    if (const auto *choice = dyn_cast<clang::IfStmt>(&part);
        choice && testsOnlyStatics(choice->getCond()))
      forEachPart(choice->getThen(), [&](const clang::Stmt &inner) {
        once += dependsOnParameter(assigned(inner)) ? 1 : 0;
        return true;
      });
    return true;
  });
  return once > 0 && once == all;
}

} // namespace

void LaunchRecorder::noteComma(const Expr &address, const clang::CXXConstructExpr &construction) {
  if (construction.getNumArgs() != 3 ||
      !llvm::isa<clang::CXXDefaultArgExpr>(construction.getArg(1)) ||
      construction.getConstructor()->getNameAsString() != "dim3")
    return;
  const Ast *written = construction.getArg(0)->IgnoreImpCasts();
  const auto *comma = dyn_cast<clang::BinaryOperator>(written->IgnoreParenImpCasts());
  if (!comma || !comma->isCommaOp() || !comma->getLHS()->getType()->isArithmeticType() ||
      SideEffects(w_.program).areIn(comma->getLHS()))
    return;
  std::string meant;
  llvm::raw_string_ostream out(meant);
  comma->printPretty(out, nullptr, w_.program.context.getPrintingPolicy());
  // A name is no part of a value's identity, so this is still 1, and every copy keeps the mark.
  const Expr marked = Expr::leaf(Op::Const, Type::U32, 1, std::to_string(suspicions_.size()));
  w_.write(advance(address, 8), marked, 4);
  const clang::SourceRange parentheses =
      written->IgnoreParens() == written ? clang::SourceRange() : written->getSourceRange();
  suspicions_.emplace_back(marked,
                           SuspiciousConfig{.kind = SuspiciousConfig::Kind::Comma,
                                            .location = w_.locate(*written),
                                            .text = llvm::join(llvm::split(meant, " , "), ", "),
                                            .source = w_.program.text.excerptOf(parentheses)});
}

void LaunchRecorder::noteFrozen(const clang::VarDecl &variable) {
  const Function function = w_.frames.back().function;
  const bool isLazy = w_.program.isWritten(variable);
  if (!variable.isStaticLocal() || function->isMain() ||
      !(isLazy ? isSetOnceFromParameter(variable, function->getBody())
               : dependsOnParameter(variable.getInit())))
    return;
  const Expr address = w_.variableAddress(variable);
  for (const Scalar &scalar : w_.layout.scalarsOf(variable.getType())) {
    const Expr place = advance(address, scalar.offset);
    const Expr value = w_.read(place, scalar.type, scalar.bytes);
    // What a query about the device returns is rightly kept.
    const bool isComputed =
        value.known() || value.uses(kUsesInput | (w_.isStrict ? kUsesUnknown : 0)) ||
        llvm::any_of(function->parameters(), [&](const clang::ParmVarDecl *parameter) {
          return llvm::any_of(w_.state.memory.cellsOf(w_.objectFor(parameter)),
                              [&](const auto &cell) { return contains(value, cell.second.value); });
        });
    if (!isLazy && (value.is(1) || !isComputed))
      continue;
    // `main` shows every call, and so far they agree.
    if (!isLazy && w_.entryFunction->isMain() &&
        firstValues_.try_emplace(place, value).first->second == value && value.known())
      continue;
    const Expr kept = Expr::leaf(Op::Unknown, scalar.type, static_cast<int64_t>(w_.nextId()),
                                 variable.getNameAsString());
    w_.write(place, kept, scalar.bytes);
    suspicions_.emplace_back(
        kept, SuspiciousConfig{.kind = SuspiciousConfig::Kind::Frozen,
                               .location = w_.program.file.sources.locate(variable.getLocation()),
                               .text = variable.getNameAsString()});
  }
}

std::vector<SuspiciousConfig> LaunchRecorder::suspicionsOf(const Launch &launch) const {
  std::vector<SuspiciousConfig> found;
  const std::array<std::pair<const char *, std::span<const Expr>>, 3> parts{
      {{"grid", launch.grid}, {"block", launch.block}, {"shared size", {&launch.sharedBytes, 1}}}};
  for (const auto &[carrier, suspicion] : suspicions_)
    for (const auto &[part, values] : parts)
      if (llvm::any_of(values, [&](const Expr &value) {
            return carrier.known() ? value == carrier && value.name() == carrier.name()
                                   : contains(value, carrier);
          }))
        found.emplace_back(suspicion).part = part;
  return found;
}

} // namespace cudalaunch
