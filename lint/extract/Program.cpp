#include "lint/extract/Program.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

#include "lint/extract/BuildVariants.h"
#include "lint/extract/Mutation.h"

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

std::optional<int64_t> integerOf(const clang::Expr *value, const clang::ASTContext &context) {
  if (!value || value->getType().isNull() || value->isValueDependent() ||
      !value->getType()->isIntegerType())
    return std::nullopt;
  const std::optional<llvm::APSInt> result = value->getIntegerConstantExpr(context);
  return result ? result->tryExtValue() : std::nullopt;
}

bool holdsSizes(clang::QualType type) {
  type = type.getNonReferenceType();
  return type->isIntegerType() || type->isRecordType();
}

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

/// Whether an error lies on that line, and `=` or `&` stands beside the name.
bool Program::isAssignedAt(clang::SourceLocation mention) const {
  const Span span = spanOf(mention);
  const llvm::StringRef buffer = context.getSourceManager().getBufferData(span.file);
  const size_t start = buffer.rfind('\n', span.begin) + 1,
               end = std::min(buffer.find(';', span.begin), buffer.size());
  const llvm::StringRef before = buffer.slice(start, span.begin).rtrim();
  return hasErrorBetween(span.file, start > 0 ? start - 1 : 0, end) &&
         (before.ends_with("&") || before.ends_with(">>") ||
          buffer.slice(span.begin, end).contains('='));
}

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

void Program::scanStartUp(llvm::ArrayRef<const clang::VarDecl *> globals) {
  Summary startUp;
  for (const clang::VarDecl *global : globals)
    scanRoot(global->getInit(), false, startUp);
  llvm::copy_if(globals, std::back_inserter(managed_),
                [](const clang::VarDecl *global) { return livesIn(*global, "managed"); });
  // The blocks of a lambda in an initialiser belong to no function.
  std::erase_if(blocks_, [&](const auto &block) { return block.second == &startUp; });
  for (const Function function : functions_)
    if (function->hasAttr<clang::ConstructorAttr>())
      startUp.mentions.insert(function);
  beforeMain_.insert_range(startUp.writes);
  for (const Function mention : startUp.mentions)
    if (const Function definition = definitionOf(mention))
      for (const Function reached : reachableFrom(definition))
        beforeMain_.insert_range(summaryOf(reached).writes);
  // A statement that an error dropped may have set it.
  for (const clang::VarDecl *global :
       errorOffsets_.empty() ? llvm::ArrayRef<const clang::VarDecl *>() : globals)
    if (global->getIdentifier() && !global->getType().isConstQualified() &&
        llvm::any_of(text.mentionsAnywhere(global->getName()),
                     [&](clang::SourceLocation mention) { return isAssignedAt(mention); })) {
      written_.insert(global->getCanonicalDecl());
      beforeMain_.insert(global->getCanonicalDecl());
    }
  isWholeProgram_ =
      errorOffsets_.empty() &&
      llvm::any_of(functions_, [](Function function) { return function->isMain(); }) &&
      llvm::none_of(functions_, [&](Function function) {
        return llvm::any_of(summaryOf(function).mentions,
                            [&](Function callee) { return isUnknown(callee); });
      });
}

void Program::scanRoot(const clang::Stmt *root, bool isPattern, Summary &summary) {
  scan(root, nullptr, summary);
  // In a template as written, nothing tells a read from a write. Its instances do.
  if (!isPattern)
    forEachMutableUse(root, [&](const clang::VarDecl &variable, const clang::Expr &) {
      if (variable.hasGlobalStorage()) {
        summary.writes.insert(variable.getCanonicalDecl());
        written_.insert(variable.getCanonicalDecl());
      }
    });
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

void Program::noteValue(const clang::FieldDecl &field, const clang::Expr *value) {
  const std::optional<int64_t> constant = integerOf(value, context);
  if (const auto [entry, added] = fieldValues_.try_emplace(&field, constant);
      entry->second != constant)
    entry->second.reset();
}

void Program::noteWrite(const clang::Expr &target, const clang::Expr *value) {
  const clang::Expr *part = target.IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<clang::MemberExpr>(part)) {
    if (const auto *field = dyn_cast<clang::FieldDecl>(member->getMemberDecl()))
      noteValue(*field, value);
    if (!member->isArrow())
      noteWrite(*member->getBase(), nullptr);
  } else if (const auto *address = dyn_cast<clang::UnaryOperator>(part);
             address && address->getOpcode() == clang::UO_AddrOf) {
    noteWrite(*address->getSubExpr(), nullptr);
  }
}

void Program::scan(const clang::Stmt *node, const clang::Stmt *parent, Summary &summary) {
  if (!node)
    return;
  ++summary.nodes;
  if (const auto *block = dyn_cast<clang::CompoundStmt>(node)) {
    if (!file.record.errorLocations.empty())
      blocks_.emplace_back(block, &summary);
  } else if (const auto *name = dyn_cast<clang::DeclRefExpr>(node)) {
    if (const auto *function = dyn_cast<clang::FunctionDecl>(name->getDecl())) {
      summary.mentions.insert(function);
      if (function->hasAttr<clang::CUDAGlobalAttr>() && !launched_.contains(name))
        addressTaken_.insert(keyOf(function));
    } else if (const auto *variable = dyn_cast<clang::VarDecl>(name->getDecl());
               variable && variable->hasGlobalStorage() &&
               !variable->getType().isConstQualified() &&
               file.sources.isUser(variable->getLocation()))
      summary.globals.insert(variable->getCanonicalDecl());
  } else if (const auto *member = dyn_cast<clang::MemberExpr>(node)) {
    if (const auto *method = dyn_cast<clang::FunctionDecl>(member->getMemberDecl())) {
      summary.mentions.insert(method);
      if (!member->isArrow() && !member->getBase()->getType().isConstQualified())
        noteWrite(*member->getBase(), nullptr);
    }
  } else if (const auto *construction = dyn_cast<clang::CXXConstructExpr>(node)) {
    summary.mentions.insert(construction->getConstructor());
  } else if (const auto *operation = dyn_cast<clang::BinaryOperator>(node)) {
    if (operation->isAssignmentOp())
      noteWrite(*operation->getLHS(),
                operation->isCompoundAssignmentOp() ? nullptr : operation->getRHS());
  } else if (const auto *unary = dyn_cast<clang::UnaryOperator>(node)) {
    if (unary->isIncrementDecrementOp() || unary->getOpcode() == clang::UO_AddrOf)
      noteWrite(*unary->getSubExpr(), nullptr);
  } else if (const auto *call = dyn_cast<clang::CallExpr>(node)) {
    if (const WrittenLaunch *launch = launchAt(launchLocation(*call))) {
      summary.launches.push_back(launch);
      kept_.insert(launch);
      launched_.insert(call->getCallee()->IgnoreParenImpCasts());
    } else {
      const Function callee = call->getDirectCallee();
      summary.callsOut |= callee && isDefinedElsewhere(callee);
      summary.callsUnknown |= !callee || isUnknown(callee) || callee->isVirtualAsWritten();
    }
  }
  // What is bound to a reference, or decays to a pointer, may be written through it.
  const auto *value = dyn_cast<clang::Expr>(node);
  if (value && !value->getType().isNull() &&
      llvm::isa_and_nonnull<clang::CallExpr, clang::RecoveryExpr, clang::CXXConstructExpr,
                            clang::DeclStmt, clang::ReturnStmt, clang::InitListExpr>(parent) &&
      (value->isGLValue() || value->IgnoreImpCasts()->getType()->isArrayType()) &&
      !value->getType().isConstQualified())
    noteWrite(*value, nullptr);
  for (const clang::Stmt *child : node->children())
    scan(child, node, summary);
}

const Summary &Program::summaryOf(Function function) {
  const auto [entry, added] = summaries_.try_emplace(function);
  Summary &summary = entry->second;
  if (!added)
    return summary;
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
    for (const clang::CXXCtorInitializer *initializer : constructor->inits()) {
      scanRoot(initializer->getInit(), function->isDependentContext(), summary);
      if (initializer->getMember() && !constructor->isCopyOrMoveConstructor())
        noteValue(*initializer->getMember(), initializer->getInit());
    }
  }
  scanRoot(function->getBody(), function->isDependentContext(), summary);
  return summary;
}

const llvm::SetVector<Function> &Program::reachableFrom(Function function) {
  const auto [entry, added] = reachable_.try_emplace(function);
  llvm::SetVector<Function> &reached = entry->second;
  if (added) {
    reached.insert(function);
    for (size_t next = 0; next < reached.size(); ++next)
      for (const Function mention : summaryOf(reached[next]).mentions)
        if (const Function callee = definitionOf(mention);
            callee && !kernels_.contains(callee) && file.sources.isUser(callee->getLocation()))
          reached.insert(callee);
  }
  return reached;
}

bool Program::leadsToLaunch(Function function) {
  const auto [entry, added] = launching_.try_emplace(function);
  if (added)
    entry->second = llvm::any_of(reachableFrom(function), [&](Function callee) {
      return !summaryOf(callee).launches.empty();
    });
  return entry->second;
}

bool Program::isDefinedElsewhere(Function function) {
  return !function->isDefined() && !function->isVariadic() && function->isExternallyVisible() &&
         file.sources.isUser(function->getLocation()) &&
         llvm::any_of(function->parameters(), [](const clang::ParmVarDecl *parameter) {
           return holdsSizes(parameter->getType());
         });
}

bool Program::isUnknown(Function function) {
  return !function->isDefined() && !function->getTemplateInstantiationPattern() &&
         !function->isTrivial() && !function->isDefaulted() && function->getBuiltinID() == 0 &&
         !function->hasAttr<clang::CUDAGlobalAttr>() &&
         file.sources.isUser(function->getLocation());
}

bool Program::isWrittenElsewhere(const clang::VarDecl &global) const {
  return !isWholeProgram_ && global.isFileVarDecl() && global.isExternallyVisible() &&
         !global.getType().isConstQualified();
}

bool Program::isWritten(const clang::VarDecl &global) const {
  return !global.getType().isConstQualified() && written_.contains(global.getCanonicalDecl());
}

std::optional<int64_t> Program::onlyValueOf(const clang::FieldDecl &field) const {
  // Anyone may fill an aggregate, and a constructor in another file may set anything.
  const auto *record = dyn_cast<clang::CXXRecordDecl>(field.getParent());
  const auto isElsewhere = [&](const clang::CXXMethodDecl *method) {
    return method->isUserProvided() && !method->isDefined() && !method->isConst() &&
           (!method->getTemplateInstantiationPattern() || !skippedKernels_.empty());
  };
  const bool fixed = field.getType().isConstQualified();
  if (!record || (!fixed && field.getAccess() == clang::AS_public) ||
      (!fixed && !skippedKernels_.empty() && record->hasFriends()) ||
      llvm::any_of(record->methods(), [&](const clang::CXXMethodDecl *method) {
        return isElsewhere(method) && (!fixed || llvm::isa<clang::CXXConstructorDecl>(method));
      }))
    return std::nullopt;
  const std::optional<int64_t> initial = integerOf(field.getInClassInitializer(), context);
  const auto written = fieldValues_.find(&field);
  if (written == fieldValues_.end())
    return initial;
  return !field.hasInClassInitializer() || written->second == initial ? written->second
                                                                      : std::nullopt;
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
