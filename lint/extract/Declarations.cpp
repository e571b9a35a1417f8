#include "lint/extract/Declarations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>

#include "lint/extract/BuildVariants.h"

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

constexpr std::array<llvm::StringLiteral, 4> kBuiltIns{"threadIdx", "blockIdx", "blockDim",
                                                       "gridDim"};

Parameter::Value valueOf(Program &program, clang::QualType type) {
  using Kind = Parameter::Kind;
  const std::optional<Type> scalar = program.layout.scalarType(type);
  Kind kind = scalar ? Kind::Integer : Kind::Struct;
  if (scalar == Type::Pointer || scalar == Type::Float)
    kind = scalar == Type::Pointer ? Kind::Pointer : Kind::Float;
  return {
      type.getCanonicalType().getUnqualifiedType().getAsString(program.context.getPrintingPolicy()),
      kind, program.layout.sizeOf(type)};
}

Parameter parameterOf(Program &program, std::string name, clang::QualType type) {
  Parameter parameter{std::move(name), valueOf(program, type)};
  if (type->isPointerType())
    parameter.element = valueOf(program, type->getPointeeType());
  if (parameter.value.kind == Parameter::Kind::Struct)
    for (const Scalar &scalar : program.layout.scalarsOf(type))
      parameter.fields
          .emplace_back(parameterOf(program, parameter.name + scalar.path, scalar.declared))
          .offset = scalar.offset;
  return parameter;
}

std::string symbolOf(Program &program, Function kernel) {
  if (kernel->isDependentContext() || kernel->isInvalidDecl() ||
      !kernel->hasAttr<clang::CUDAGlobalAttr>() ||
      llvm::any_of(kernel->parameters(),
                   [](const clang::Decl *one) { return one->isInvalidDecl(); }))
    return "";
  const std::unique_ptr<clang::MangleContext> mangler(program.context.createMangleContext());
  if (!mangler->shouldMangleDeclName(kernel))
    return kernel->getNameAsString();
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  mangler->mangleName(clang::GlobalDecl(kernel, clang::KernelReferenceKind::Kernel), out);
  return symbol;
}

int64_t maxThreadsOf(const clang::ASTContext &context, Function kernel) {
  const auto *bounds = kernel->getAttr<clang::CUDALaunchBoundsAttr>();
  if (!bounds || bounds->getMaxThreads()->isValueDependent())
    return 0;
  const std::optional<llvm::APSInt> threads =
      bounds->getMaxThreads()->getIntegerConstantExpr(context);
  return threads ? threads->getExtValue() : 0;
}

llvm::ArrayRef<clang::Token> tokensOf(Program &program, Function function) {
  const Function pattern = function->getTemplateInstantiationPattern();
  return program.text.tokensOf((pattern ? pattern : function)->getSourceRange());
}

/// Comments and layout do not count. The values of constants do, wherever they are defined.
uint64_t hashOf(Program &program, Function kernel) {
  const clang::SourceManager &sources = program.context.getSourceManager();
  uint64_t hash = 0;
  for (const Function function : program.reachableFrom(kernel)) {
    // They lie in one file, which Clang is slow to look up in a layer.
    const llvm::ArrayRef<clang::Token> tokens = tokensOf(program, function);
    const char *text = tokens.empty() ? nullptr : sources.getCharacterData(tokens[0].getLocation());
    for (const clang::Token &token : tokens) {
      const size_t offset =
          token.getLocation().getRawEncoding() - tokens[0].getLocation().getRawEncoding();
      hash = mixHash(hash, hashText({text + offset, token.getLength()}));
    }
    forEachPart(function->getBody(), [&](const clang::Stmt &part) {
      hash = mixHash(hash, part.getStmtClass());
      const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
      const auto *constant = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
      if (const auto *literal = dyn_cast<clang::IntegerLiteral>(&part))
        hash = mixHash(hash, literal->getValue().getLimitedValue());
      else if (const clang::APValue *value = constant ? constant->getEvaluatedValue() : nullptr;
               value && value->isInt())
        hash = mixHash(hash, value->getInt().getLimitedValue());
      return true;
    });
  }
  return hash;
}

/// Whether a function learns its place in the launch in a way that its own tokens do not show.
bool hidesAnIndex(Program &program, Function function, bool isKernel) {
  bool hides = false;
  forEachPart(function->getBody(), [&](const clang::Stmt &part) {
    if (const auto *call = dyn_cast<clang::CallExpr>(&part))
      hides |= meaningAs<lib::GroupQuery>(meaningOf(program, *call)) != nullptr;
    const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
    if (name && name->getDecl()->getIdentifier())
      hides |= llvm::is_contained(kBuiltIns, name->getDecl()->getName()) &&
               (!isKernel || name->getLocation().isMacroID());
    return !hides;
  });
  return hides;
}

std::vector<Excerpt> axisLettersOf(Program &program, Function kernel) {
  // A header's kernel may have launches in files that this run does not see.
  if (!program.text.isInMainFile(kernel->getLocation()) ||
      llvm::any_of(program.reachableFrom(kernel), [&](Function function) {
        return hidesAnIndex(program, function, function == kernel);
      }))
    return {};
  const llvm::ArrayRef<clang::Token> tokens = tokensOf(program, kernel);
  std::vector<Excerpt> letters;
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (llvm::none_of(kBuiltIns, [&](llvm::StringRef name) { return isName(tokens[i], name); }))
      continue;
    if (tokens[i + 1].isNot(clang::tok::period))
      return {};
    if (!isName(tokens[i + 2], "z"))
      letters.push_back(program.text.excerptOf(tokens[i + 2].getLocation()));
  }
  return letters;
}

/// The array that an expression reads or writes one element of, if it does.
const clang::DeclRefExpr *indexedArray(const clang::Expr &element) {
  const clang::Expr *part = element.IgnoreParens();
  while (const auto *member = dyn_cast<clang::MemberExpr>(part))
    part = member->getBase()->IgnoreParens();
  if (part->getType().isNull() || part->getType()->isArrayType())
    return nullptr;
  while (const auto *subscript = dyn_cast<clang::ArraySubscriptExpr>(part))
    part = subscript->getBase()->IgnoreParenImpCasts();
  return dyn_cast<clang::DeclRefExpr>(part);
}

/// Whether nothing sees the array's layout: no cast, pointer into it, or `sizeof`.
bool isOnlyIndexed(Program &program, const clang::VarDecl &array) {
  const auto *function =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(array.getParentFunctionOrMethod());
  if (!function)
    return false;
  std::set<clang::SourceLocation> indexed{array.getLocation()};
  bool isSeen = false;
  forEachPart(function->getBody(), [&](const clang::Stmt &part) {
    const clang::Expr *element = nullptr;
    if (const auto *read = dyn_cast<clang::ImplicitCastExpr>(&part);
        read && read->getCastKind() == clang::CK_LValueToRValue)
      element = read->getSubExpr();
    else if (const auto *write = dyn_cast<clang::BinaryOperator>(&part);
             write && write->isAssignmentOp())
      element = write->getLHS();
    else if (const auto *step = dyn_cast<clang::UnaryOperator>(&part);
             step && step->isIncrementDecrementOp())
      element = step->getSubExpr();
    if (const clang::DeclRefExpr *name = element ? indexedArray(*element) : nullptr)
      indexed.insert(name->getLocation());
    const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
    isSeen |= name && name->getDecl() == &array && !indexed.contains(name->getLocation());
    return true;
  });
  return !isSeen &&
         llvm::all_of(program.text.mentionsInScope(array.getName(), array.getLocation()),
                      [&](clang::SourceLocation mention) { return indexed.contains(mention); });
}

} // namespace

int mentionsOf(Program &program, Function function) {
  if (!function->getIdentifier())
    return 0;
  const Function pattern = function->getTemplateInstantiationPattern();
  std::vector<clang::SourceLocation> mentions = program.text.mentionsAnywhere(function->getName());
  for (const clang::FunctionDecl *declaration : (pattern ? pattern : function)->redecls())
    llvm::erase(mentions, declaration->getLocation());
  if (mentions.size() > 1)
    std::erase_if(mentions, [&](clang::SourceLocation one) { return program.isVariableAt(one); });
  // The driver API finds a kernel by its symbol.
  const std::string name = function->getNameAsString();
  const bool isInString = program.text.anyString([&](llvm::StringRef text) {
    return function->isExternC()
               ? text == name
               : text.starts_with("_Z") && text.contains(std::to_string(name.size()) + name);
  });
  return static_cast<int>(mentions.size()) + (isInString ? 1 : 0) +
         (program.text.mayBePasted(function->getName()) ? 1 : 0);
}

std::optional<Op> builtInNamed(const clang::ValueDecl &declaration) {
  const auto *found = declaration.getIdentifier() && llvm::isa<clang::VarDecl>(declaration)
                          ? llvm::find(kBuiltIns, declaration.getName())
                          : kBuiltIns.end();
  return found == kBuiltIns.end()
             ? std::nullopt
             : std::optional(std::array{Op::ThreadIdx, Op::BlockIdx, Op::BlockDim,
                                        Op::GridDim}[found - kBuiltIns.begin()]);
}

std::string spellingOf(Program &program, clang::QualType type) {
  if (const auto *argument = dyn_cast<clang::SubstTemplateTypeParmType>(type.getTypePtr());
      argument &&
      llvm::isa<clang::FunctionTemplateDecl, clang::FunctionDecl>(argument->getAssociatedDecl()) &&
      program.file.sources.isUser(argument->getAssociatedDecl()->getLocation()))
    return argument->getReplacedParameter()->getNameAsString();
  // A name from a class or a namespace may mean nothing here.
  const auto *alias = dyn_cast<clang::TypedefType>(type.getTypePtr());
  const clang::DeclContext *scope = alias ? alias->getDecl()->getDeclContext() : nullptr;
  if (scope && (scope->getRedeclContext()->isTranslationUnit() || scope->isFunctionOrMethod()))
    return alias->getDecl()->getNameAsString();
  return type.getCanonicalType().getUnqualifiedType().getAsString(
      program.context.getPrintingPolicy());
}

void describeKernel(Program &program, Function definition, Kernel &kernel) {
  const Program::Assumption assumption = program.assumptionOf(definition);
  kernel.key = program.keyOf(definition);
  kernel.name = program.nameOf(definition);
  kernel.symbol = symbolOf(program, definition);
  kernel.location = program.file.sources.locate(definition->getLocation());
  kernel.sourceHash = hashOf(program, definition);
  kernel.isExternal = definition->isExternallyVisible();
  kernel.assumption = assumption.text;
  kernel.assumesSize = assumption.coversSize;
  kernel.maxThreads = maxThreadsOf(program.context, definition);
  kernel.hasCluster = livesIn(*definition->getMostRecentDecl(), "cluster");
  kernel.isAddressTaken = program.isAddressTaken(definition);
  kernel.isDeclaredElsewhere = llvm::any_of(definition->redecls(), [&](Function declaration) {
    return program.file.sources.locate(declaration->getLocation()).file != kernel.location.file;
  });
  kernel.mentions = mentionsOf(program, definition);
  kernel.buildDependence = program.variants().dependenceOf(definition);
  // Clang drops the attributes of such a declaration, and nvcc does not.
  const Function pattern = definition->getTemplateInstantiationPattern();
  if (const Function last = (pattern ? pattern : definition)->getMostRecentDecl();
      !last->isThisDeclarationADefinition())
    kernel.buildDependence = {program.file.sources.locate(last->getLocation()),
                              "the declaration after the kernel's definition"};
  kernel.axisLetters = axisLettersOf(program, definition);
  for (const clang::ParmVarDecl *declared : definition->parameters())
    kernel.parameters.push_back(
        parameterOf(program, declared->getNameAsString(), declared->getType()));
}

SharedArray describeShared(Program &program, const clang::VarDecl &variable, const Expr &root) {
  const clang::QualType type = variable.getType();
  SharedArray array{root, variable.getNameAsString(),
                    program.file.sources.locate(variable.getLocation())};
  array.isDynamic = variable.hasExternalStorage();
  if (variable.isInvalidDecl() || type->isDependentType())
    return array;
  array.bytes = array.isDynamic ? 0 : program.layout.sizeOf(type);
  const clang::QualType element = program.context.getBaseElementType(type);
  array.elementBytes = program.layout.sizeOf(element);
  if (array.elementBytes > 0)
    array.alignment = program.context.getDeclAlign(&variable).getQuantity();
  if (llvm::isa<clang::BuiltinType>(element.getTypePtr()))
    array.elementType = element.getUnqualifiedType().getAsString();
  if (array.isDynamic || array.bytes == 0 || !variable.getTypeSourceInfo())
    return array;
  clang::TypeLoc written = variable.getTypeSourceInfo()->getTypeLoc();
  for (int rank = 1; const auto extent = written.getAs<clang::ConstantArrayTypeLoc>(); ++rank) {
    written = extent.getElementLoc();
    if (rank < 2 || written.getType()->isArrayType() || !extent.getSizeExpr())
      continue;
    array.columns = llvm::cast<clang::ConstantArrayType>(extent.getTypePtr())->getSExtSize();
    // A macro may put its argument to other uses too.
    if (isOnlyIndexed(program, variable) && extent.getLBracketLoc().isFileID() &&
        program.text.isOperand(*extent.getSizeExpr()))
      array.columnsText = program.text.excerptOf(extent.getSizeExpr()->getSourceRange());
  }
  return array;
}

} // namespace cudalaunch
