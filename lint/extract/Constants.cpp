// What Clang's own evaluator makes of an expression.
#include "lint/extract/Program.h"

namespace cudalaunch {
namespace {

std::optional<Expr> evaluate(const clang::Expr &expression, Program &program) {
  const std::optional<Type> type = program.layout.scalarType(expression.getType());
  clang::Expr::EvalResult result;
  if (!type || expression.isValueDependent() || expression.containsErrors() ||
      !expression.EvaluateAsRValue(result, program.context) || result.HasSideEffects)
    return std::nullopt;
  if (result.Val.isInt())
    return Expr::constant(result.Val.getInt().extOrTrunc(64).getExtValue(), *type);
  if (!result.Val.isFloat())
    return std::nullopt;
  llvm::APFloat number = result.Val.getFloat();
  bool rounded = false;
  number.convert(llvm::APFloat::IEEEdouble(), llvm::RoundingMode::NearestTiesToEven, &rounded);
  return Expr::real(number.convertToDouble());
}

} // namespace

std::optional<Expr> Program::constantOf(const clang::Expr &expression) {
  // A helper is walked for each call, and a loop's body several times.
  const auto [entry, added] = constants_.try_emplace(&expression);
  if (added)
    entry->second = evaluate(expression, *this);
  return entry->second;
}

} // namespace cudalaunch
