// A kernel template that nothing instantiates has no sizes to analyse, so one instance is assumed.
#include "lint/extract/Program.h"
#include "lint/extract/TemplateSizes.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace cudalaunch {
namespace {

namespace tok = clang::tok;

std::optional<clang::QualType> typeNamed(const WrittenLaunch::Tokens &tokens,
                                         const clang::ASTContext &context) {
  if (tokens.size() != 1)
    return std::nullopt;
  const std::map<tok::TokenKind, clang::QualType> builtIn{{tok::kw_float, context.FloatTy},
                                                          {tok::kw_double, context.DoubleTy},
                                                          {tok::kw_int, context.IntTy},
                                                          {tok::kw_short, context.ShortTy},
                                                          {tok::kw_char, context.CharTy}};
  const auto found = builtIn.find(tokens.front().getKind());
  return found == builtIn.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> numberNamed(const WrittenLaunch::Tokens &tokens, clang::Sema &sema) {
  if (tokens.size() != 1)
    return std::nullopt;
  if (tokens.front().isOneOf(tok::kw_true, tok::kw_false))
    return tokens.front().is(tok::kw_true);
  int64_t value = 0;
  const std::string spelling = sema.getPreprocessor().getSpelling(tokens.front());
  return llvm::to_integer(spelling, value) ? std::optional(value) : std::nullopt;
}

/// Whether the kernel indexes with a value of the type, or takes its bits or a remainder.
bool mustBeInteger(const clang::FunctionTemplateDecl &pattern,
                   const clang::TemplateTypeParmDecl &parameter) {
  const auto isIt = [&](clang::QualType type) {
    const auto *named = type.isNull() ? nullptr : type->getAs<clang::TemplateTypeParmType>();
    return named && named->getDepth() == parameter.getDepth() &&
           named->getIndex() == parameter.getIndex();
  };
  // The type of what depends on a template argument is known only at the leaves.
  const std::function<bool(const clang::Expr *)> hasIt = [&](const clang::Expr *value) {
    value = value->IgnoreParenImpCasts();
    if (const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(value))
      return !binary->isComparisonOp() && (hasIt(binary->getLHS()) || hasIt(binary->getRHS()));
    const auto *element = llvm::dyn_cast<clang::ArraySubscriptExpr>(value);
    return isIt(value->getType()) ||
           (element && isIt(element->getLHS()->getType()->getPointeeType()));
  };
  bool must = false;
  forEachPart(pattern.getTemplatedDecl()->getBody(), [&](const clang::Stmt &part) {
    if (const auto *element = llvm::dyn_cast<clang::ArraySubscriptExpr>(&part))
      must |= hasIt(element->getRHS());
    else if (const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(&part))
      must |=
          (binary->getOpcode() == clang::BO_Rem || binary->isShiftOp() || binary->isBitwiseOp()) &&
          hasIt(binary);
    return !must;
  });
  return must;
}

std::optional<int64_t> sizeSetFor(const clang::NamedDecl &parameter,
                                  clang::Preprocessor &preprocessor) {
  const clang::MacroInfo *macro = preprocessor.getMacroInfo(
      preprocessor.getIdentifierInfo(sizeMacroFor(parameter.getNameAsString())));
  int64_t value = 0;
  return macro && !macro->tokens_empty() &&
                 llvm::to_integer(preprocessor.getSpelling(macro->tokens().front()), value)
             ? std::optional(value)
             : std::nullopt;
}

} // namespace

Function Program::instantiate(const clang::FunctionTemplateDecl &pattern,
                              std::span<const WrittenLaunch::Tokens> written) {
  constexpr int64_t kAssumedSize = 32;
  std::vector<clang::TemplateArgument> arguments;
  std::vector<std::string> assumed;
  bool coversSize = false;
  for (const clang::NamedDecl *parameter : *pattern.getTemplateParameters()) {
    const WrittenLaunch::Tokens tokens =
        arguments.size() < written.size() ? written[arguments.size()] : WrittenLaunch::Tokens();
    const auto *number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(parameter);
    if (parameter->isParameterPack())
      return nullptr;
    if (llvm::isa<clang::TemplateTypeParmDecl>(parameter)) {
      const std::optional<clang::QualType> type = typeNamed(tokens, context);
      const bool isIndex =
          mustBeInteger(pattern, *llvm::cast<clang::TemplateTypeParmDecl>(parameter));
      arguments.emplace_back(type.value_or(isIndex ? context.IntTy : context.FloatTy));
      if (!type)
        assumed.push_back(parameter->getNameAsString() + (isIndex ? " = int" : " = float"));
    } else if (number && number->getType()->isIntegralOrEnumerationType()) {
      const clang::QualType type = number->getType().getCanonicalType().getUnqualifiedType();
      std::optional<int64_t> given = numberNamed(tokens, file.sema);
      given = given ? given : sizeSetFor(*parameter, file.sema.getPreprocessor());
      const bool isSize = !type->isBooleanType() && !type->isEnumeralType();
      const int64_t value = given.value_or(isSize ? kAssumedSize : 0);
      arguments.emplace_back(context, context.MakeIntValue(value, type), type);
      if (!given)
        assumed.push_back(parameter->getNameAsString() + " = " + std::to_string(value));
      coversSize |= !given && isSize;
    } else {
      return nullptr;
    }
  }
  // Sema lets go of the file's scope at its end, and needs it to declare a built-in function.
  if (!file.sema.TUScope)
    file.sema.TUScope = file.sema.getCurScope();
  // Sema takes what it instantiates as mutable.
  auto *target = const_cast<clang::FunctionTemplateDecl *>(&pattern);
  clang::FunctionDecl *instance = file.sema.InstantiateFunctionDeclaration(
      target, clang::TemplateArgumentList::CreateCopy(context, arguments), pattern.getLocation());
  if (!instance)
    return nullptr;
  instance->setHasSkippedBody(false);
  if (!instance->getBody())
    file.sema.InstantiateFunctionDefinition(pattern.getLocation(), instance, true, false, true);
  if (!instance->getBody())
    return nullptr;
  if (kernels_.insert(instance))
    assumptions_[instance] = {llvm::join(assumed, ", "), coversSize};
  return instance;
}

} // namespace cudalaunch
