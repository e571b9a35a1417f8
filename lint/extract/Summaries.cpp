// What each function's body names, calls, launches and may change.
#include "lint/extract/Mutation.h"
#include "lint/extract/Program.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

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
      runBeforeMain_.insert_range(reachableFrom(definition));
  for (const Function function : runBeforeMain_)
    beforeMain_.insert_range(summaryOf(function).writes);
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
      if (name != callee_)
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
    callee_ = call->getCallee()->IgnoreParenImpCasts();
    if (const WrittenLaunch *launch = launchAt(launchLocation(*call))) {
      summary.launches.push_back(launch);
      kept_.insert(launch);
    } else {
      const Function callee = call->getDirectCallee();
      // Such a launch is not analysed.
      if (callee && callee->hasAttr<clang::CUDAGlobalAttr>())
        callee_ = nullptr;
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

bool Program::isEnteredUnseen(Function function) {
  const auto callsIt = [&](Function caller) {
    return llvm::any_of(summaryOf(caller).mentions,
                        [&](Function mention) { return definitionOf(mention) == function; });
  };
  // Where nothing here calls it, its own walk leaves its parameters open.
  const bool isCalledElsewhere =
      function->isExternallyVisible() && !isWholeProgram_ &&
      (function->isReferenced() || !summaryOf(function).launches.empty());
  // A library's template calls constructors and operators, and a base class its overrides.
  return isCalledElsewhere || llvm::isa<clang::CXXMethodDecl>(function) ||
         function->isOverloadedOperator() || isAddressTaken(function) ||
         runBeforeMain_.contains(function) || llvm::any_of(reachableFrom(function), callsIt);
}

bool Program::mayHaveOtherCallers(Function function) {
  if (!calledUnseen_) {
    calledUnseen_.emplace();
    for (const Function entry : functions_)
      if (!entry->isDependentContext() && leadsToLaunch(entry) && isEnteredUnseen(entry))
        calledUnseen_->insert_range(reachableFrom(entry));
  }
  return calledUnseen_->contains(function);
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

bool Program::mayRestOnKernels() {
  const auto isOnDevice = [](Function function) {
    return function->hasAttr<clang::CUDAGlobalAttr>() || livesIn(*function, "device");
  };
  const auto isLauncher = [&](Function mention) {
    const Function callee =
        file.sources.isUser(mention->getLocation()) ? definitionOf(mention) : nullptr;
    return callee && !isOnDevice(callee) && leadsToLaunch(callee);
  };
  return trustsField_ || !managed_.empty() || llvm::any_of(functions_, [&](Function function) {
           const Summary &summary = summaryOf(function);
           return isOnDevice(function) &&
                  (!summary.launches.empty() || llvm::any_of(summary.mentions, isLauncher));
         });
}

std::optional<int64_t> Program::onlyValueOf(const clang::FieldDecl &field) {
  // Anyone may fill an aggregate, and a constructor in another file may set anything.
  const auto *record = dyn_cast<clang::CXXRecordDecl>(field.getParent());
  const auto isElsewhere = [](const clang::CXXMethodDecl *method) {
    return method->isUserProvided() && !method->isDefined() && !method->isConst() &&
           !method->getTemplateInstantiationPattern();
  };
  const bool fixed = field.getType().isConstQualified();
  if (!record || (!fixed && field.getAccess() == clang::AS_public) ||
      llvm::any_of(record->methods(), [&](const clang::CXXMethodDecl *method) {
        return isElsewhere(method) && (!fixed || llvm::isa<clang::CXXConstructorDecl>(method));
      }))
    return std::nullopt;
  const std::optional<int64_t> initial = integerOf(field.getInClassInitializer(), context);
  const auto written = fieldValues_.find(&field);
  trustsField_ |= written == fieldValues_.end() ? initial.has_value() : written->second.has_value();
  if (written == fieldValues_.end())
    return initial;
  return !field.hasInClassInitializer() || written->second == initial ? written->second
                                                                      : std::nullopt;
}

} // namespace cudalaunch
