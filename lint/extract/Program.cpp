#include "lint/extract/Program.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

#include "lint/extract/BuildVariants.h"

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

class FunctionFinder : public clang::DynamicRecursiveASTVisitor {
public:
  explicit FunctionFinder(const SourceMap &sources) : sources_(sources) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(clang::Decl *declaration) override {
    if (!declaration || (!llvm::isa<clang::TranslationUnitDecl>(declaration) &&
                         !sources_.isUser(declaration->getLocation())))
      return true;
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool TraverseStmt(clang::Stmt *) override { return true; }
  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    found.insert(function);
    return true;
  }

  bool VisitVarDecl(clang::VarDecl *variable) override {
    if (variable->isFileVarDecl() && !variable->isTemplated())
      globals.push_back(variable);
    return true;
  }

  llvm::SetVector<Function> found;
  std::vector<const clang::VarDecl *> globals;

private:
  const SourceMap &sources_;
};

} // namespace

Function ownerOf(Function function) {
  const auto *outer =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(function->getParentFunctionOrMethod());
  return outer && clang::isLambdaCallOperator(function) ? ownerOf(outer) : function;
}

bool isInMainFile(const Program &program, Function function) {
  const clang::SourceManager &sources = program.context.getSourceManager();
  return sources.isInMainFile(sources.getExpansionLoc(function->getLocation()));
}

std::string libraryNameOf(const clang::NamedDecl &declaration, const clang::CXXRecordDecl *object) {
  std::string name = nameBeforePrelude(declaration.getNameAsString());
  const clang::DeclContext *scope = declaration.getDeclContext();
  for (scope = object ? object : scope; scope; scope = scope->getParent()) {
    const auto *space = dyn_cast<clang::NamespaceDecl>(scope);
    // Libraries keep their versions and details in namespaces that are inline or reserved.
    if (space ? !space->isInline() && !space->getName().starts_with("_") : scope->isRecord())
      name.insert(0, llvm::cast<clang::NamedDecl>(scope)->getNameAsString() + "::");
  }
  return name;
}

const Meaning *Program::meaningOf(Function function, const clang::CXXRecordDecl *object) {
  const auto [entry, added] = meanings_.try_emplace({function, object});
  if (added && (!file.sources.isUser(function->getLocation()) || function->getBuiltinID() != 0))
    entry->second = findMeaning(libraryNameOf(*function, object));
  return entry->second;
}

clang::SourceLocation launchLocation(const clang::CallExpr &call) {
  if (const auto *launch = dyn_cast<clang::CUDAKernelCallExpr>(&call))
    return launch->getConfig() ? launch->getConfig()->getCallee()->getExprLoc()
                               : clang::SourceLocation();
  const clang::Expr *callee = call.getCallee()->IgnoreParenImpCasts();
  const clang::IdentifierInfo *name = nullptr;
  if (const auto *resolved = dyn_cast<clang::DeclRefExpr>(callee))
    name = resolved->getDecl()->getIdentifier();
  else if (const auto *pending = dyn_cast<clang::UnresolvedLookupExpr>(callee))
    name = pending->getName().getAsIdentifierInfo();
  return name && isLaunchFunction(name->getName()) ? callee->getExprLoc() : clang::SourceLocation();
}

Program::Program(const ParsedFile &parsed)
    : context(parsed.sema.getASTContext()), file(parsed), layout(context),
      text(context, parsed.sources) {
  for (const WrittenLaunch &launch : file.record.launches)
    launches_.try_emplace(launch.location, &launch);
  for (const clang::SourceLocation error : file.record.errorLocations)
    errorOffsets_.emplace(spanOf(error).file, spanOf(error).begin);
  FunctionFinder finder(file.sources);
  finder.TraverseDecl(context.getTranslationUnitDecl());
  for (const Function function : finder.found) {
    if (function->getIdentifier())
      byName_[function->getName()].push_back(function);
    if (function->doesThisDeclarationHaveABody() && function->getBody())
      functions_.push_back(function);
  }
  for (const Function function : finder.found)
    if (function->hasAttr<clang::CUDAGlobalAttr>()) {
      if (function->hasSkippedBody())
        skippedKernels_.push_back(function);
      else if (const Function definition = definitionOf(function))
        kernels_.insert(definition);
    }
  for (const Function function : functions_)
    summaryOf(function);
  globals_ = std::move(finder.globals);
  scanStartUp(globals_);
  placeLostLaunches();
}

Program::~Program() = default;

bool Program::isVariableAt(clang::SourceLocation word) {
  if (variableWords_)
    return variableWords_->contains(word);
  llvm::DenseSet<clang::SourceLocation> &words = variableWords_.emplace();
  for (const Function function : functions_) {
    if (function->isTemplateInstantiation())
      continue;
    for (const clang::ParmVarDecl *parameter : function->parameters())
      words.insert(parameter->getLocation());
    forEachPart(function->getBody(), [&](const clang::Stmt &part) {
      if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&part);
          name && llvm::isa<clang::VarDecl>(name->getDecl()))
        words.insert(name->getLocation());
      if (const auto *declarations = llvm::dyn_cast<clang::DeclStmt>(&part))
        for (const clang::Decl *one : declarations->decls())
          if (llvm::isa<clang::VarDecl>(one))
            words.insert(one->getLocation());
      return true;
    });
  }
  return words.contains(word);
}

BuildVariants &Program::variants() {
  if (!variants_)
    variants_ = std::make_unique<BuildVariants>(*this);
  return *variants_;
}

Function Program::definitionOf(Function function) {
  Function definition = nullptr;
  if (function->getBody(definition))
    return definition;
  if (function->hasSkippedBody())
    return nullptr;
  // One error costs an instance its whole body. The template as written still tells something.
  if (const Function pattern = function->getTemplateInstantiationPattern();
      pattern && pattern->getBody() && function->hasAttr<clang::CUDAGlobalAttr>() &&
      function->isInvalidDecl())
    return pattern;
  // With `__global__` on the declaration only, Clang takes the definition for another function.
  if (function->hasAttr<clang::CUDAGlobalAttr>() && function->getIdentifier())
    for (const Function other : byName_.lookup(function->getName()))
      if (other->doesThisDeclarationHaveABody() && other->getBody() &&
          keyOf(other) == keyOf(function))
        return other;
  return nullptr;
}

std::string Program::nameOf(Function function) const {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  std::string name;
  llvm::raw_string_ostream out(name);
  function->getNameForDiagnostic(out, policy, true);
  return name;
}

const std::string &Program::keyOf(Function function) {
  const auto [entry, added] = keys_.try_emplace(function);
  if (added) {
    llvm::raw_string_ostream key(entry->second);
    function->getNameForDiagnostic(key, context.getPrintingPolicy(), true);
    // The name shows no template arguments of a function that is itself one.
    if (const clang::TemplateArgumentList *arguments = function->getTemplateSpecializationArgs())
      for (const clang::TemplateArgument &argument : arguments->asArray())
        if (argument.getKind() == clang::TemplateArgument::Declaration)
          if (const Function named = argument.getAsDecl()->getAsFunction())
            key << "[" << keyOf(named) << "]";
    key << "(";
    llvm::interleaveComma(function->parameters(), key, [&](const clang::ParmVarDecl *parameter) {
      key << parameter->getType().getCanonicalType().getUnqualifiedType().getAsString();
    });
    key << ")";
    // A function's lambdas all have one name.
    if (clang::isLambdaCallOperator(function))
      key << file.sources.identify(function->getLocation());
  }
  return entry->second;
}

Expr Program::addressOf(Function function) {
  if (const Function definition = definitionOf(function))
    function = definition;
  const std::string &key = keyOf(function);
  const Expr address =
      Expr::leaf(Op::Function, Type::Pointer, static_cast<int64_t>(hashText(key)), key);
  byAddress_.try_emplace(address.hash(), function);
  addressed_.insert(function);
  return address;
}

Function Program::functionAt(const Expr &address) const {
  return byAddress_.lookup(address.hash());
}

Program::Span Program::spanOf(clang::SourceRange range) const {
  const clang::SourceManager &sources = context.getSourceManager();
  const auto [id, begin] = sources.getDecomposedLoc(sources.getExpansionLoc(range.getBegin()));
  const auto [lastId, end] =
      sources.getDecomposedLoc(sources.getExpansionRange(range.getEnd()).getEnd());
  return {id, begin, lastId == id ? end : begin};
}

bool Program::hasErrorBetween(clang::FileID id, unsigned after, unsigned before) const {
  const auto next = errorOffsets_.upper_bound({id, after});
  return next != errorOffsets_.end() && *next < std::pair(id, before);
}

bool Program::isIncomplete(Function function) const {
  if (errorOffsets_.empty())
    return false;
  const Span span = spanOf(function->getSourceRange());
  return hasErrorBetween(span.file, span.begin - (span.begin > 0 ? 1 : 0), span.end + 1);
}

const WrittenLaunch *Program::launchAt(clang::SourceLocation location) const {
  return location.isValid() ? launches_.lookup(location) : nullptr;
}

void Program::placeLostLaunches() {
  const clang::SourceManager &sources = context.getSourceManager();
  for (const WrittenLaunch &launch : file.record.launches) {
    if (kept_.contains(&launch) || launch.configuration.size() < 2)
      continue;
    const clang::CompoundStmt *owner = nullptr;
    for (const auto &[block, summary] : blocks_) {
      if (!spanOf(block->getSourceRange()).holds(spanOf(launch.location)) ||
          !sources.isPointWithin(launch.location, block->getLBracLoc(), block->getRBracLoc()))
        continue;
      if (!llvm::is_contained(summary->launches, &launch))
        summary->launches.push_back(&launch);
      if (!owner || sources.isBeforeInTranslationUnit(owner->getLBracLoc(), block->getLBracLoc()))
        owner = block;
    }
    if (owner)
      lost_[owner->getLBracLoc()].push_back(&launch);
  }
}

std::span<const WrittenLaunch *const> Program::lostIn(const clang::CompoundStmt &block) const {
  const auto found = lost_.find(block.getLBracLoc());
  return found == lost_.end() ? std::span<const WrittenLaunch *const>() : found->second;
}

Expr Program::kernelNamedBy(const WrittenLaunch &launch) {
  std::vector<Function> candidates;
  for (const Function function : byName_.lookup(launch.kernel))
    if (function->hasAttr<clang::CUDAGlobalAttr>() && !function->isTemplateInstantiation())
      candidates.push_back(function);
  std::ranges::stable_partition(candidates, [&](Function function) {
    return function->getNumParams() == launch.arguments.size();
  });
  if (candidates.empty())
    return Expr::leaf(Op::Function, Type::Pointer, static_cast<int64_t>(hashText(launch.kernel)),
                      launch.kernel.str());
  const clang::FunctionTemplateDecl *pattern = candidates.front()->getDescribedFunctionTemplate();
  const Function instance = pattern ? instantiate(*pattern, launch.templateArguments) : nullptr;
  return addressOf(instance ? instance : candidates.front());
}

const Meaning *meaningOf(Program &program, const clang::CallExpr &call) {
  const Function callee = call.getDirectCallee();
  if (!callee)
    return nullptr;
  // Methods sit in shared base classes, so the object's own type says which group is meant.
  const auto *member = dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
  const clang::Expr *first = call.getNumArgs() > 0 ? call.getArg(0) : nullptr;
  const clang::Expr *object = member ? member->getBase() : first;
  const clang::CXXRecordDecl *type =
      object ? object->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl() : nullptr;
  const Meaning *own = type ? program.meaningOf(callee, type) : nullptr;
  const auto *collective = meaningAs<lib::Collective>(own);
  const bool isByWarp = collective && collective->scope == Scope::Warp &&
                        meaningAs<lib::Collective>(program.meaningOf(callee));
  return meaningAs<lib::GroupQuery>(own) || meaningAs<lib::Barrier>(own) || isByWarp
             ? own
             : program.meaningOf(callee);
}

std::vector<Function> callOperatorsOf(Program &program, const clang::CXXRecordDecl &record) {
  std::vector<Function> found;
  if (record.hasDefinition() && program.file.sources.isUser(record.getLocation()))
    for (const clang::NamedDecl *member :
         record.lookup(program.context.DeclarationNames.getCXXOperatorName(clang::OO_Call)))
      if (const Function function = member->getAsFunction())
        found.push_back(function);
  return found;
}

} // namespace cudalaunch
