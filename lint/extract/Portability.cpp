#include "lint/extract/Portability.h"

#include "lint/extract/Mutation.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprConcepts.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

constexpr const char *kSignOfChar = "the sign of char";

/// These are signed on x86-64, and unsigned on Arm.
bool hasSignOfPlatform(clang::QualType type) {
  return !type.isNull() &&
         (type->isSpecificBuiltinType(clang::BuiltinType::Char_S) ||
          type->isSpecificBuiltinType(clang::BuiltinType::Char_U) || type->isWideCharType());
}

bool namesSuchType(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  return llvm::any_of(arguments, [](const clang::TemplateArgument &argument) {
    return argument.getKind() == clang::TemplateArgument::Pack
               ? namesSuchType(argument.pack_elements())
               : argument.getKind() == clang::TemplateArgument::Type &&
                     hasSignOfPlatform(argument.getAsType());
  });
}

/// An element behind a kernel's parameter, whose value the walk does not follow.
bool isInArray(const clang::Expr &target) {
  const auto *element = dyn_cast<clang::ArraySubscriptExpr>(target.IgnoreParens());
  const auto *array = llvm::dyn_cast_or_null<clang::ParmVarDecl>(
      element ? element->getBase()->getReferencedDeclOfCallee() : nullptr);
  return array &&
         llvm::cast<clang::Decl>(array->getDeclContext())->hasAttr<clang::CUDAGlobalAttr>();
}

/// A number or a text, and not an attribute or another name for a function.
bool standsForValue(clang::Preprocessor &preprocessor, const clang::MacroInfo &macro, int depth) {
  constexpr int kMaxDepth = 8;
  const auto *first = llvm::find_if_not(macro.tokens(), [](const clang::Token &token) {
    return token.isOneOf(clang::tok::l_paren, clang::tok::minus, clang::tok::tilde);
  });
  if (macro.isBuiltinMacro() || macro.isFunctionLike() || first == macro.tokens_end())
    return macro.isBuiltinMacro();
  const clang::MacroInfo *inner = first->getIdentifierInfo() && depth < kMaxDepth
                                      ? preprocessor.getMacroInfo(first->getIdentifierInfo())
                                      : nullptr;
  return first->isLiteral() || (inner && standsForValue(preprocessor, *inner, depth + 1));
}

} // namespace

const char *Portability::dependenceOf(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  return namesSuchType(arguments) ? kSignOfChar : nullptr;
}

const char *Portability::dependenceOf(const clang::Stmt &node) {
  if (followsSignOfChar(node))
    return kSignOfChar;
  if (followsOrder(node))
    return "the order of evaluation";
  return isAssertion(node, program_.context) &&
                 effects_.areIn(llvm::cast<clang::ConditionalOperator>(node).getCond())
             ? "the side effect in an assertion"
             : nullptr;
}

bool Portability::followsSignOfChar(const clang::Stmt &node) {
  const auto isUpdated = [](const clang::Expr &target) {
    return hasSignOfPlatform(target.getType()) && !isInArray(target);
  };
  if (const auto *name = dyn_cast<clang::DeclRefExpr>(&node)) {
    const auto *trait = dyn_cast<clang::VarTemplateSpecializationDecl>(name->getDecl());
    return trait && namesSuchType(trait->getTemplateArgs().asArray());
  }
  if (const auto *test = dyn_cast<clang::ConceptSpecializationExpr>(&node))
    return namesSuchType(test->getTemplateArguments());
  if (const auto *test = dyn_cast<clang::TypeTraitExpr>(&node))
    return llvm::any_of(test->getArgs(), [](const clang::TypeSourceInfo *type) {
      return hasSignOfPlatform(type->getType());
    });
  if (const auto *literal = dyn_cast<clang::CharacterLiteral>(&node))
    return literal->getValue() > INT8_MAX;
  if (const auto *literal = dyn_cast<clang::StringLiteral>(&node))
    return literal->getCharByteWidth() == 1 && literal->containsNonAscii();
  if (const auto *step = dyn_cast<clang::UnaryOperator>(&node))
    return step->isIncrementDecrementOp() && isUpdated(*step->getSubExpr());
  if (const auto *operation = dyn_cast<clang::BinaryOperator>(&node)) {
    if (operation->getOpcode() == clang::BO_Assign && isInArray(*operation->getLHS()))
      for (const clang::Expr *value = operation->getRHS()->IgnoreParens();
           const auto *conversion = dyn_cast<clang::CastExpr>(value);
           value = conversion->getSubExpr()->IgnoreParens())
        stored_.insert(conversion);
    return operation->isCompoundAssignmentOp() && isUpdated(*operation->getLHS());
  }
  const auto *conversion = dyn_cast<clang::CastExpr>(&node);
  const clang::Expr *source = conversion ? conversion->getSubExpr() : nullptr;
  if (!source || !hasSignOfPlatform(conversion->getType()) ||
      hasSignOfPlatform(source->getType()) || stored_.contains(conversion))
    return false;
  const std::optional<llvm::APSInt> value =
      source->isValueDependent() ? std::nullopt : source->getIntegerConstantExpr(program_.context);
  return !value || value->isNegative() || *value > INT8_MAX;
}

/// Whether one operand may change a variable that another uses, where C++ fixes no order.
bool Portability::followsOrder(const clang::Stmt &node) {
  const auto *operation = dyn_cast<clang::BinaryOperator>(&node);
  if (operation ? operation->isLogicalOp() || operation->isCommaOp() || operation->isAssignmentOp()
                : !llvm::isa<clang::CallExpr, clang::CXXConstructExpr>(node))
    return false;
  for (const clang::Stmt *operand : node.children()) {
    if (writesNothing_.contains(operand))
      continue;
    llvm::SmallPtrSet<const clang::Decl *, 4> written;
    llvm::SmallVector<const clang::Stmt *> parts;
    // Naming a variable for the callee to write changes nothing yet.
    forEachPart(operand, [&](const clang::Stmt &part) {
      parts.push_back(&part);
      const auto *step = dyn_cast<clang::UnaryOperator>(&part);
      const auto *assignment = dyn_cast<clang::BinaryOperator>(&part);
      const auto *call = dyn_cast<clang::CallExpr>(&part);
      const Function callee = call && call->getDirectCallee()
                                  ? program_.definitionOf(call->getDirectCallee())
                                  : nullptr;
      const bool isOwn =
          callee && program_.file.sources.isUser(callee->getLocation()) && effects_.areIn(call);
      if (isOwn || (step && step->isIncrementDecrementOp()) ||
          (assignment && assignment->isAssignmentOp()))
        forEachMutableUse(&part, [&](const clang::VarDecl &variable, const clang::Expr &) {
          written.insert(variable.getCanonicalDecl());
        });
      if (isOwn)
        for (const Function reached : program_.reachableFrom(callee))
          written.insert_range(program_.summaryOf(reached).writes);
      return !llvm::isa<clang::LambdaExpr>(part);
    });
    if (written.empty())
      writesNothing_.insert_range(parts);
    const auto usesOne = [&](const clang::Stmt &part) {
      const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
      const auto *function = name ? dyn_cast<clang::FunctionDecl>(name->getDecl()) : nullptr;
      const Function definition = function ? program_.definitionOf(function) : nullptr;
      return name && (written.contains(name->getDecl()->getCanonicalDecl()) ||
                      (definition && llvm::any_of(program_.summaryOf(definition).globals,
                                                  [&](const clang::VarDecl *global) {
                                                    return written.contains(global);
                                                  })));
    };
    if (!written.empty() && llvm::any_of(node.children(), [&](const clang::Stmt *other) {
          return other != operand && anyPart(other, usesOne);
        }))
      return true;
  }
  return false;
}

bool variesWithToolchain(Program &program, llvm::StringRef name) {
  // Each instance of a template asks again for all its words.
  static llvm::StringMap<std::optional<bool>> known;
  const auto [entry, added] = known.try_emplace(name);
  if (added)
    entry->second = macroVariesWithToolchain(name);
  if (entry->second)
    return *entry->second;
  clang::Preprocessor &preprocessor = program.file.sema.getPreprocessor();
  const clang::MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  return macro && !program.file.sources.isUser(macro->getDefinitionLoc()) &&
         standsForValue(preprocessor, *macro, 0);
}

bool isAssertion(const clang::Stmt &node, const clang::ASTContext &context) {
  const auto *test = dyn_cast<clang::ConditionalOperator>(&node);
  return test && test->getQuestionLoc().isMacroID() &&
         clang::Lexer::getImmediateMacroName(test->getQuestionLoc(), context.getSourceManager(),
                                             context.getLangOpts()) == "assert";
}

} // namespace cudalaunch
