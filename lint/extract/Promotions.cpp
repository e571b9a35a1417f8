#include "lint/extract/Promotions.h"

#include <clang/AST/ASTContext.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

// In double-precision instructions. A conversion runs at a quarter of their rate, and there is no
// special function unit for a quotient or an exponential.
constexpr double kConversion = 4, kLibraryFactor = 4, kQuotient = 10;

class PromotionFinder {
public:
  explicit PromotionFinder(Program &program) : program_(program) {}

  /// Returns whether the value follows from floats, integers and literals alone.
  bool add(const clang::Expr *value) {
    value = value->IgnoreParens();
    if (!value->getType()->isDoubleType()) {
      found.extraDoubles += value->isEvaluatable(program_.context) ? 0 : kConversion;
      hasFloat |= value->getType()->isFloat32Type();
      return true;
    }
    if (const auto *literal = dyn_cast<clang::FloatingLiteral>(value)) {
      found.literals.push_back(program_.text.excerptOf(literal->getSourceRange()));
      const double number = literal->getValueAsApproximateDouble();
      isExact &= static_cast<double>(static_cast<float>(number)) == number;
      return number == 0 || std::isnormal(static_cast<float>(number));
    }
    if (const auto *conversion = dyn_cast<clang::ImplicitCastExpr>(value))
      return conversion->getCastKind() != clang::CK_LValueToRValue && add(conversion->getSubExpr());
    if (const auto *sign = dyn_cast<clang::UnaryOperator>(value))
      return sign->isArithmeticOp() && add(sign->getSubExpr());
    if (const auto *binary = dyn_cast<clang::BinaryOperator>(value)) {
      if (!value->isEvaluatable(program_.context))
        addOperation(binary->getOpcode() == clang::BO_Div ? kQuotient : 1, 1);
      return (binary->isAdditiveOp() || binary->isMultiplicativeOp()) && add(binary->getLHS()) &&
             add(binary->getRHS());
    }
    const auto *call = dyn_cast<clang::CallExpr>(value);
    const Meaning *meaning = call ? meaningOf(program_, *call) : nullptr;
    const auto *pure = meaningAs<lib::Pure>(meaning);
    const auto *arithmetic = meaningAs<lib::Arithmetic>(meaning);
    if (!pure && !arithmetic)
      return false;
    const double instructions = pure ? pure->instructions : arithmetic->instructions;
    addOperation(instructions, instructions > 1 ? kLibraryFactor : 1);
    isExact = false;
    return llvm::all_of(call->arguments(), [&](const clang::Expr *one) { return add(one); });
  }

  Promotion found{.extraDoubles = kConversion};
  bool hasFloat = false, isExact = true;
  int operations = 0;

private:
  void addOperation(double instructions, double factor) {
    ++operations;
    found.instructions += instructions;
    found.extraDoubles += instructions * (factor - 1);
  }

  Program &program_;
};

} // namespace

std::optional<Promotion> promotionOf(Program &program, const clang::Expr &value) {
  if (value.isInstantiationDependent() || value.containsErrors() ||
      !value.getType()->isDoubleType() || value.isEvaluatable(program.context))
    return std::nullopt;
  PromotionFinder finder(program);
  // One operation on values that a float holds exactly is compiled as a float's.
  if (!finder.add(&value) || !finder.hasFloat || finder.found.literals.empty() ||
      finder.operations < (finder.isExact ? 2 : 1))
    return std::nullopt;
  return std::move(finder.found);
}

} // namespace cudalaunch
