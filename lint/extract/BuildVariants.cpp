#include "lint/extract/BuildVariants.h"

#include "lint/extract/Mutation.h"
#include "lint/extract/Portability.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/TypeSwitch.h>
#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

bool isSetByBuild(Program &program, llvm::StringRef name) {
  clang::Preprocessor &preprocessor = program.file.sema.getPreprocessor();
  // Without NDEBUG an assertion is there, which this parse does not show.
  const clang::MacroInfo *macro =
      preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name == "assert" ? "NDEBUG" : name));
  return isArchitectureMacro(name) || variesWithToolchain(program, name) ||
         (macro &&
          (name == "assert" || program.context.getSourceManager().isWrittenInCommandLineFile(
                                   macro->getDefinitionLoc())));
}

const clang::Expr *conditionOf(const clang::Stmt &node) {
  const auto *logical = dyn_cast<clang::BinaryOperator>(&node);
  return llvm::TypeSwitch<const clang::Stmt *, const clang::Expr *>(&node)
      .Case<clang::IfStmt, clang::SwitchStmt, clang::ForStmt, clang::WhileStmt,
            clang::ConditionalOperator>([](const auto *branch) { return branch->getCond(); })
      .Default([&](const clang::Stmt *) {
        return logical && logical->isLogicalOp() ? logical->getLHS() : nullptr;
      });
}

/// Whether the name is a whole argument of the call that the tokens start with.
bool isArgumentOf(llvm::ArrayRef<clang::Token> call, llvm::StringRef name) {
  namespace tok = clang::tok;
  int depth = 0;
  for (size_t index = 1; index + 1 < call.size(); ++index) {
    depth += static_cast<int>(call[index].is(tok::l_paren)) -
             static_cast<int>(call[index].is(tok::r_paren));
    if (depth <= 0)
      return false;
    if (depth == 1 && isName(call[index], name) &&
        call[index - 1].isOneOf(tok::l_paren, tok::comma) &&
        call[index + 1].isOneOf(tok::r_paren, tok::comma))
      return true;
  }
  return false;
}

} // namespace

/// Follows names from a piece of code to their declarations, until it meets conditional text.
class BuildVariants::Search : public clang::ConstDynamicRecursiveASTVisitor {
public:
  /// Conditional text that holds the anchor is there whenever the anchor is.
  Search(BuildVariants &variants, clang::SourceLocation anchor)
      : variants_(variants), program_(variants.program_), conditionals_(variants.conditionals_),
        sources_(program_.context.getSourceManager()), anchor_(sources_.getExpansionLoc(anchor)) {
    ShouldVisitImplicitCode = true;
  }

  void addCode(const clang::Stmt *code) {
    if (!code || found_ || !codes_.insert(code).second)
      return;
    addText(code->getSourceRange());
    TraverseStmt(code);
  }

  void add(const clang::Decl *declaration) {
    if (declaration && program_.file.sources.isUser(declaration->getLocation()))
      declarations_.insert(declaration);
  }

  /// Of a host function only the statements count that its launch rests on, and its callers.
  void addHost(Function function, const clang::Stmt &within) {
    hosts_.try_emplace(ownerOf(function), &within);
    checkMentions(*ownerOf(function), true);
  }

  std::optional<Remark> run() {
    for (const Conditionals::Group &group : conditionals_.groups()) {
      if (group.holds(anchor_))
        continue;
      const bool isNear = sources_.isWrittenInMainFile(group.begin) ||
                          sources_.isWrittenInSameFile(group.begin, anchor_);
      if (group.includes && isNear)
        blame(group.begin, "the conditional #include");
      if ((group.changesMeaning || (group.isFragment && isNear)) &&
          !variants_.isInFunction(group.begin))
        blame(group.begin, "the conditional text");
    }
    for (size_t next = 0; next < declarations_.size() && !found_; ++next)
      examine(*declarations_[next]);
    return found_;
  }

  bool VisitStmt(const clang::Stmt *node) override {
    if (const char *what = portability_.dependenceOf(*node);
        what && program_.file.sources.isUser(node->getBeginLoc()))
      blame(node->getBeginLoc(), what);
    return !found_;
  }
  bool VisitTemplateSpecializationTypeLoc(clang::TemplateSpecializationTypeLoc type) override {
    if (const char *what = Portability::dependenceOf(type.getTypePtr()->template_arguments());
        what && program_.file.sources.isUser(type.getBeginLoc()))
      blame(type.getBeginLoc(), what);
    return !found_;
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr *name) override { return follow(name->getDecl()); }
  bool VisitMemberExpr(const clang::MemberExpr *member) override {
    return follow(member->getMemberDecl());
  }
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr *made) override {
    return follow(made->getConstructor());
  }
  bool VisitCXXInheritedCtorInitExpr(const clang::CXXInheritedCtorInitExpr *made) override {
    return follow(made->getConstructor());
  }
  bool VisitTypedefType(const clang::TypedefType *type) override { return follow(type->getDecl()); }
  bool VisitTagType(const clang::TagType *type) override {
    return follow(type->getDecl()->getDefinition());
  }

private:
  bool follow(const clang::Decl *declaration) {
    add(declaration);
    return !found_;
  }

  void blame(clang::SourceLocation place, const std::string &what) {
    if (!found_)
      found_ = {program_.file.sources.locate(place), what};
  }

  void checkPlace(clang::SourceLocation place, const std::string &what) {
    if (const std::optional<clang::SourceLocation> group = conditionals_.around(place, anchor_))
      blame(*group, what);
  }

  void addTokens(llvm::ArrayRef<clang::Token> tokens) {
    for (const clang::Token &token : tokens) {
      if (found_ || token.isNot(clang::tok::raw_identifier) ||
          !names_.insert(token.getRawIdentifier()).second)
        continue;
      const llvm::StringRef name = token.getRawIdentifier();
      if (isSetByBuild(program_, name))
        blame(token.getLocation(), "the macro " + name.str());
      for (const Conditionals::Macro &macro : conditionals_.macrosNamed(name)) {
        checkPlace(macro.name, "the conditional definition of " + name.str());
        addTokens(macro.body);
        if (llvm::any_of(macro.body,
                         [](const clang::Token &one) { return one.is(clang::tok::hashhash); }))
          blame(macro.name, "the token pasting in " + name.str());
        // It shows a kernel whether the build defines a name.
        if (hosts_.empty() && llvm::any_of(macro.body, [](const clang::Token &one) {
              return one.is(clang::tok::hash);
            }))
          blame(macro.name, "the stringizing in " + name.str());
      }
    }
  }

  void addText(clang::SourceRange range) {
    const llvm::ArrayRef<clang::Token> tokens =
        range.isValid() && program_.file.sources.isUser(range.getBegin())
            ? program_.text.tokensOf(range)
            : llvm::ArrayRef<clang::Token>();
    if (tokens.empty())
      return;
    for (const Conditionals::Group &group : conditionals_.groups())
      if (tokens.front().getLocation() <= group.end && group.begin <= tokens.back().getLocation() &&
          !(group.holds(anchor_) && group.holds(tokens.front().getLocation())))
        blame(group.begin, "the conditional text");
    addTokens(tokens);
  }

  /// Conditional text in a function's body cannot declare the name anew, but can use or set it.
  void checkMentions(const clang::NamedDecl &declaration, bool anyUseCounts) {
    if (!declaration.getIdentifier())
      return;
    for (const clang::SourceLocation mention :
         program_.text.mentionsAnywhere(declaration.getName()))
      if (conditionals_.around(mention, anchor_) &&
          (anyUseCounts || !variants_.isInFunction(mention)))
        checkPlace(mention, "the conditional text that names " + declaration.getName().str());
  }

  /// Whether some definition of the macro holds the name. Blames one that is conditional.
  bool namesThrough(llvm::StringRef macroName, llvm::StringRef name, llvm::StringSet<> &seen) {
    bool names = false;
    if (seen.insert(macroName).second)
      for (const Conditionals::Macro &macro : conditionals_.macrosNamed(macroName))
        for (const clang::Token &token : macro.body)
          if (token.is(clang::tok::raw_identifier) &&
              (isName(token, name) || namesThrough(token.getRawIdentifier(), name, seen))) {
            checkPlace(macro.name, "the conditional definition of " + macroName.str());
            names = true;
          }
    return names;
  }

  /// A macro may use a variable that its call does not name, or set one in another build only.
  void checkMacrosAround(const clang::VarDecl &variable, Function owner) {
    namespace tok = clang::tok;
    for (llvm::ArrayRef<clang::Token> rest = program_.text.tokensOf(owner->getSourceRange());
         !rest.empty(); rest = rest.drop_front()) {
      const llvm::StringRef name =
          rest[0].is(tok::raw_identifier) ? rest[0].getRawIdentifier() : "";
      if (conditionals_.macrosNamed(name).empty())
        continue;
      if (llvm::StringSet<> seen; namesThrough(name, variable.getName(), seen))
        checkPlace(rest[0].getLocation(), "the conditional use of " + name.str());
      if (!variable.getType().isConstQualified() && isArgumentOf(rest, variable.getName()))
        addTokens(rest.take_front());
    }
  }

  void examineLocal(const clang::VarDecl &variable, Function function) {
    const clang::Stmt *within = hosts_.lookup(ownerOf(function));
    if (!within)
      return;
    // Only the arrays' addresses count, and a constant can only be declared anew.
    const bool isPointer = variable.getType()->isPointerType();
    for (const clang::SourceLocation mention :
         variable.getIdentifier()
             ? program_.text.mentionsInScope(variable.getName(), variable.getLocation())
             : std::vector<clang::SourceLocation>()) {
      const std::optional<clang::Token> next =
          clang::Lexer::findNextToken(mention, sources_, program_.context.getLangOpts());
      if (!program_.spanOf(ownerOf(function)->getSourceRange()).holds(program_.spanOf(mention)))
        break;
      if (!(isPointer || variable.getType().isConstQualified()) ||
          (next && next->isOneOf(clang::tok::equal, clang::tok::plusequal, clang::tok::minusequal,
                                 clang::tok::l_paren, clang::tok::l_brace)))
        checkPlace(mention, "the conditional text that names " + variable.getName().str());
    }
    if (variable.getIdentifier())
      checkMacrosAround(variable, ownerOf(function));
    addWriters(ownerOf(function)->getBody(), variable, *within);
    if (const auto *parameter = dyn_cast<clang::ParmVarDecl>(&variable))
      addArguments(function, parameter->getFunctionScopeIndex());
  }

  /// Adds each outermost statement that may write the variable, and does not hold `within`.
  void addWriters(const clang::Stmt *body, const clang::VarDecl &variable,
                  const clang::Stmt &within) {
    forEachPart(body, [&](const clang::Stmt &part) {
      if (&part == &within || !mayWrite(&part, variable))
        return false;
      if (llvm::isa<clang::CompoundStmt>(part) ||
          program_.spanOf(part.getSourceRange()).holds(program_.spanOf(within.getSourceRange())))
        return true;
      if (!isOnlyAllocatedIn(part, variable))
        addCode(&part);
      return false;
    });
  }

  /// Whatever its size and however its status is checked, an allocation is apart from all others.
  bool isOnlyAllocatedIn(const clang::Stmt &statement, const clang::VarDecl &variable) {
    int others = 0;
    forEachMutableUse(&statement, [&](const clang::VarDecl &one, const clang::Expr &) {
      others += &one == &variable ? 1 : 0;
    });
    forEachPart(&statement, [&](const clang::Stmt &part) {
      const auto *call = dyn_cast<clang::CallExpr>(&part);
      if (call && meaningAs<lib::Allocation>(meaningOf(program_, *call)) &&
          mayWrite(call->getArg(0), variable))
        --others;
      return true;
    });
    return others == 0;
  }

  /// A call that this build rules out may be made in another.
  void addConditionsOf(const clang::Stmt &call, Function caller) {
    const Program::Span place = program_.spanOf(call.getSourceRange());
    forEachPart(caller->getBody(), [&](const clang::Stmt &part) {
      const Program::Span span = program_.spanOf(part.getSourceRange());
      if (span.begin > place.begin)
        return false;
      bool decides = span.holds(place);
      if (!decides && llvm::isa<clang::IfStmt>(part))
        forEachPart(&part, [&](const clang::Stmt &inner) {
          return !(
              decides |=
              llvm::isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt>(
                  inner));
        });
      if (decides)
        addCode(conditionOf(part));
      return span.holds(place);
    });
  }

  void addArguments(Function callee, unsigned index) {
    for (const auto &[caller, call] : variants_.callsOf(callee)) {
      if (calls_.insert(call).second) {
        addHost(caller, *call);
        addConditionsOf(*call, caller);
      }
      const unsigned position = index + (llvm::isa<clang::CXXOperatorCallExpr>(call) ? 1 : 0);
      addCode(position < call->getNumArgs() ? call->getArg(position) : nullptr);
    }
  }

  void examine(const clang::Decl &declaration) {
    const auto *function = dyn_cast<clang::FunctionDecl>(&declaration);
    // A kernel has a search of its own.
    if (function && function->hasAttr<clang::CUDAGlobalAttr>() && !hosts_.empty())
      return;
    const auto *variable = dyn_cast<clang::VarDecl>(&declaration);
    if (const auto *parent =
            llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration.getParentFunctionOrMethod())) {
      if (variable)
        examineLocal(*variable, parent);
    } else if (const auto *named = dyn_cast<clang::NamedDecl>(&declaration);
               named && declaration.getDeclContext()->getRedeclContext()->isFileContext()) {
      checkMentions(*named, variable && !variable->getType().isConstQualified());
    } else if (declaration.getDeclContext()->isRecord()) {
      add(llvm::cast<clang::Decl>(declaration.getDeclContext()));
    }

    if (function) {
      for (const Conditionals::Group &group : conditionals_.groups())
        if (function->isOverloadedOperator() && !isLambdaCallOperator(function) &&
            group.declaresOperator && !group.holds(anchor_))
          blame(group.begin, "the conditional operator function");
      const Function definition =
          program_.definitionOf(function) ? program_.definitionOf(function) : function;
      const Function pattern = definition->getTemplateInstantiationPattern();
      addText((pattern ? pattern : definition)->getSourceRange());
      for (const clang::FunctionDecl *other : function->redecls())
        addText(other->getSourceRange());
      TraverseDecl(definition);
    } else if (const auto *record = dyn_cast<clang::CXXRecordDecl>(&declaration)) {
      const clang::CXXRecordDecl *pattern = record->getTemplateInstantiationPattern();
      addText((pattern ? pattern : record)->getSourceRange());
      for (const clang::FieldDecl *field : record->fields())
        TraverseDecl(field);
      for (const clang::CXXBaseSpecifier &base : record->bases())
        TraverseType(base.getType());
    } else {
      addText(declaration.getSourceRange());
      TraverseDecl(&declaration);
      if (llvm::isa<clang::EnumConstantDecl>(declaration))
        add(llvm::cast<clang::Decl>(declaration.getDeclContext()));
      if (variable && variable->isFileVarDecl() && program_.isWritten(*variable))
        for (const Function writer : program_.functions())
          if (program_.summaryOf(writer).writes.contains(variable->getCanonicalDecl()))
            add(writer);
    }
  }

  BuildVariants &variants_;
  Program &program_;
  const Conditionals &conditionals_;
  const clang::SourceManager &sources_;
  const clang::SourceLocation anchor_;
  llvm::SetVector<const clang::Decl *> declarations_;
  llvm::DenseSet<const clang::Stmt *> codes_, calls_;
  Portability portability_{program_};
  /// Each with its launch, or its call that leads there.
  llvm::DenseMap<Function, const clang::Stmt *> hosts_;
  llvm::StringSet<> names_;
  std::optional<Remark> found_;
};

BuildVariants::BuildVariants(Program &program)
    : program_(program), conditionals_(program.text, program.file.sources.userFiles()) {}

bool BuildVariants::isInFunction(clang::SourceLocation place) {
  const auto [entry, added] = inFunction_.try_emplace(place);
  if (added)
    entry->second =
        llvm::any_of(program_.functions(), [&, span = program_.spanOf(place)](Function function) {
          return program_.spanOf(function->getBody()->getSourceRange()).holds(span);
        });
  return entry->second;
}

llvm::ArrayRef<BuildVariants::Call> BuildVariants::callsOf(Function callee) {
  for (; indexed_ < program_.functions().size(); ++indexed_) {
    const Function caller = program_.functions()[indexed_];
    forEachPart(caller->getBody(), [&](const clang::Stmt &part) {
      if (const auto *call = dyn_cast<clang::CallExpr>(&part);
          call && call->getDirectCallee() &&
          program_.summaryOf(caller).mentions.contains(call->getDirectCallee()))
        calls_[call->getDirectCallee()->getCanonicalDecl()].emplace_back(caller, call);
      return true;
    });
  }
  return calls_[callee->getCanonicalDecl()];
}

bool BuildVariants::mayMapThreadsOtherwise(Function kernel) {
  static const llvm::Regex kName("^(threadIdx|blockIdx|blockDim|gridDim|__sync.*|__shfl.*)$");
  const clang::SourceLocation anchor =
      program_.context.getSourceManager().getExpansionLoc(kernel->getLocation());
  // Each with whether conditional text leads to it.
  std::vector<std::pair<llvm::ArrayRef<clang::Token>, bool>> pending;
  for (const Function function : program_.reachableFrom(kernel))
    if (program_.file.sources.isUser(function->getLocation()))
      pending.emplace_back(program_.text.tokensOf(function->getSourceRange()), false);
  for (std::set<std::pair<llvm::StringRef, bool>> seen; !pending.empty();) {
    const auto [tokens, isReachedSo] = pending.back();
    pending.pop_back();
    for (const clang::Token &token : tokens) {
      if (token.isNot(clang::tok::raw_identifier))
        continue;
      const llvm::StringRef name = token.getRawIdentifier();
      const bool isConditional = isReachedSo || conditionals_.around(token.getLocation(), anchor);
      if (!seen.emplace(name, isConditional).second)
        continue;
      if (isConditional && kName.match(name))
        return true;
      for (const Conditionals::Macro &macro : conditionals_.macrosNamed(name))
        pending.emplace_back(macro.body, isConditional);
    }
  }
  return false;
}

std::optional<Remark> BuildVariants::pastLimit(clang::SourceLocation place) {
  constexpr int kMaxInstances = 16;
  return ++searches_[place] > kMaxInstances
             ? std::optional<Remark>(
                   {program_.file.sources.locate(place), "each further instance of the template"})
             : std::nullopt;
}

std::optional<Remark> BuildVariants::dependenceOf(Function kernel) {
  if (std::optional<Remark> unsearched = pastLimit(kernel->getLocation()))
    return unsearched;
  Search search(*this, kernel->getLocation());
  search.add(kernel);
  return search.run();
}

std::optional<Remark> BuildVariants::dependenceOf(const clang::CUDAKernelCallExpr &launch,
                                                  Function owner) {
  if (std::optional<Remark> unsearched = pastLimit(launch.getBeginLoc()))
    return unsearched;
  Search search(*this, launch.getBeginLoc());
  search.addHost(owner, launch);
  search.addCode(&launch);
  return search.run();
}

} // namespace cudalaunch
