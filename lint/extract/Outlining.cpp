#include "lint/extract/Outlining.h"

#include "lint/extract/BuildVariants.h"
#include "lint/extract/Declarations.h"
#include "lint/extract/Folds.h"
#include "lint/extract/Mutation.h"

#include <clang/AST/TypeLoc.h>
#include <clang/Basic/CharInfo.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;
using Kind = SourceNode::Kind;
using Role = SourceNode::Role;

bool hasLoop(const clang::Stmt *code) {
  return anyPart(code, [](const clang::Stmt &part) { return llvm::isa<clang::ForStmt>(part); });
}

/// Whether a pointer or a reference that is set to the value may lead to a local.
bool leadsToLocal(const clang::Expr *value) {
  bool leads = false;
  forEachPart(value, [&](const clang::Stmt &part) {
    const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
    const auto *variable = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    leads |= variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType();
    const auto *read = dyn_cast<clang::ImplicitCastExpr>(&part);
    return !read || read->getCastKind() != clang::CK_LValueToRValue;
  });
  return leads;
}

bool hidesFlow(const clang::Stmt &part) {
  if (const auto *declarations = dyn_cast<clang::DeclStmt>(&part))
    return llvm::any_of(declarations->decls(), [](const clang::Decl *one) {
      const auto *variable = dyn_cast<clang::VarDecl>(one);
      return variable && (llvm::isa<clang::DecompositionDecl>(variable) ||
                          (variable->getType()->isPointerOrReferenceType() &&
                           leadsToLocal(variable->getInit())));
    });
  if (const auto *assignment = dyn_cast<clang::BinaryOperator>(&part))
    return assignment->getOpcode() == clang::BO_Assign && assignment->getType()->isPointerType() &&
           leadsToLocal(assignment->getRHS());
  if (llvm::isa<clang::SwitchStmt, clang::CXXForRangeStmt>(part))
    return anyPart(&part, llvm::IsaPred<clang::ReturnStmt, clang::ContinueStmt>);
  return llvm::isa<clang::GotoStmt, clang::IndirectGotoStmt, clang::LambdaExpr, clang::AsmStmt,
                   clang::StmtExpr>(part);
}

bool isZero(const clang::Expr &value) {
  const clang::Expr *literal = value.IgnoreParenCasts();
  const auto *whole = dyn_cast<clang::IntegerLiteral>(literal);
  const auto *real = dyn_cast<clang::FloatingLiteral>(literal);
  return (whole && whole->getValue().isZero()) || (real && real->getValue().isZero());
}

class Outliner {
public:
  Outliner(Program &program, Function kernel)
      : program_(program), sources_(program.context.getSourceManager()), kernel_(kernel),
        file_(sources_.getFileID(kernel->getBody()->getBeginLoc())) {}

  std::shared_ptr<const Outline> run(const ExpressionValues &values) {
    // Planning a rewrite compares pairs of statements, and parts of their values.
    constexpr size_t kMaxNodes = 1500;
    constexpr int kMaxDepth = 64;
    if (!addFunction(kernel_, kAbsent) || outline_.nodes.size() > kMaxNodes)
      return nullptr;
    outline_.name = rangeOf(kernel_->getLocation()).begin;
    std::map<TextRange, Expr> byRange;
    for (const auto &[expression, value] : values)
      if (const TextRange range =
              expressions_.contains(expression) ? rangeOf(expression) : TextRange();
          !range.isEmpty())
        byRange.insert_or_assign(range, value);
    if (llvm::any_of(byRange, [](const auto &one) { return one.second.depth() > kMaxDepth; }))
      return nullptr;
    outline_.values.assign(byRange.begin(), byRange.end());
    return std::make_shared<const Outline>(std::move(outline_));
  }

private:
  int offsetOf(clang::SourceLocation location) const {
    return static_cast<int>(sources_.getFileOffset(location));
  }

  TextRange rangeOf(clang::SourceRange range) const {
    const clang::CharSourceRange written = clang::Lexer::makeFileCharRange(
        clang::CharSourceRange::getTokenRange(range), sources_, program_.context.getLangOpts());
    return written.isValid() && sources_.getFileID(written.getBegin()) == file_
               ? TextRange{offsetOf(written.getBegin()), offsetOf(written.getEnd())}
               : TextRange();
  }
  TextRange rangeOf(const clang::Stmt *node) const {
    return node ? rangeOf(node->getSourceRange()) : TextRange();
  }

  bool addFunction(Function function, int caller) {
    const clang::Stmt *body = function->getBody();
    if (!body->getBeginLoc().isFileID() || rangeOf(body).isEmpty() || anyPart(body, hidesFlow))
      return false;
    const llvm::StringRef text = sources_.getBufferData(file_);
    const clang::SourceLocation name = sources_.getExpansionLoc(function->getLocation());
    Excerpt lines = program_.text.excerptOf(body->getSourceRange());
    if (lines.text.empty() || sources_.getFileID(name) != file_)
      return false;
    lines.location = program_.file.sources.locate(name);
    lines.offset = offsetOf(name) - (lines.location.column - 1);
    lines.location.column = 1;
    lines.text =
        text.slice(lines.offset, std::min(text.find('\n', rangeOf(body).end), text.size()));
    outline_.functions.push_back(std::move(lines));
    for (const clang::ParmVarDecl *parameter : function->parameters())
      declare(*parameter, kAbsent);
    addStatement(body, caller, caller == kAbsent ? Role::Plain : Role::Callee);
    return true;
  }

  template <class Typed> void setType(Typed &typed, clang::QualType type) const {
    typed.typeText = spellingOf(program_, type);
    if (type->isRealType() && !type->isEnumeralType() && !type.isVolatileQualified() &&
        llvm::is_contained({4, 8}, program_.layout.sizeOf(type)))
      typed.type = program_.layout.scalarType(type);
  }

  /// The macro that stands for just the number type of the variable, or of its elements. Another
  /// build may define it otherwise.
  std::optional<std::string> macroForType(const clang::VarDecl &variable) const {
    clang::TypeLoc type = variable.getTypeSourceInfo() ? variable.getTypeSourceInfo()->getTypeLoc()
                                                       : clang::TypeLoc();
    while (type && type.getNextTypeLoc())
      type = type.getNextTypeLoc();
    const TextRange range = type && type.getBeginLoc().isMacroID() && type.getType()->isRealType()
                                ? rangeOf(type.getSourceRange())
                                : TextRange();
    const llvm::StringRef text = sources_.getBufferData(file_).slice(range.begin, range.end);
    return clang::isValidAsciiIdentifier(text) ? std::optional(text.str()) : std::nullopt;
  }

  int declare(const clang::VarDecl &variable, int node) {
    SourceVariable &added = outline_.variables.emplace_back(variable.getNameAsString());
    added.declaration = node;
    setType(added, variable.getType());
    if (variable.getType()->isRealType())
      added.typeText = macroForType(variable).value_or(added.typeText);
    return variables_[&variable] = static_cast<int>(outline_.variables.size()) - 1;
  }

  int numberOf(const clang::VarDecl *variable) const {
    return variables_.lookup_or(variable, kAbsent);
  }

  int open(Kind kind, clang::SourceRange range, int parent, Role role) {
    SourceNode node{kind, role, parent};
    node.range = rangeOf(range);
    node.isEditable = !node.range.isEmpty();
    if (!node.isEditable)
      node.range = rangeOf(sources_.getExpansionRange(range).getAsRange());
    outline_.nodes.push_back(std::move(node));
    return static_cast<int>(outline_.nodes.size()) - 1;
  }

  void close(int index) { outline_.nodes[index].end = static_cast<int>(outline_.nodes.size()); }

  void addBody(const clang::Stmt *body, int parent, Role role, clang::SourceLocation opening) {
    const size_t index = outline_.nodes.size();
    addStatement(body, parent, role);
    if (body && opening.isFileID())
      outline_.nodes[index].opening = rangeOf(opening).end;
  }

  void addStatement(const clang::Stmt *statement, int parent, Role role) {
    if (const auto *attributed = llvm::dyn_cast_or_null<clang::AttributedStmt>(statement))
      statement = attributed->getSubStmt();
    if (!statement)
      return;
    const int index = open(Kind::Other, statement->getSourceRange(), parent, role);
    const Kind kind = addParts(*statement, index);
    close(index);
    SourceNode &node = outline_.nodes[index];
    node.kind = kind;
    if (const std::optional<Fold> fold = foldOf(program_, *statement)) {
      node.fold = fold->op;
      setTarget(node, *fold->target);
    }
    if (node.isEditable && kind != Kind::Block && (role == Role::Plain || role >= Role::Body))
      if (const std::optional<clang::Token> next = clang::Lexer::findNextToken(
              sources_.getExpansionRange(statement->getEndLoc()).getEnd(), sources_,
              program_.context.getLangOpts());
          next && next->is(clang::tok::semi) &&
          !llvm::is_contained(";}", sources_.getBufferData(file_)[node.range.end - 1]))
        node.range.end = offsetOf(next->getLocation()) + 1;
  }

  Kind addParts(const clang::Stmt &statement, int index) {
    if (const auto *block = dyn_cast<clang::CompoundStmt>(&statement)) {
      for (const clang::Stmt *child : block->body())
        addStatement(child, index, Role::Plain);
      return Kind::Block;
    }
    if (const auto *declarations = dyn_cast<clang::DeclStmt>(&statement)) {
      for (const clang::Decl *declaration : declarations->decls())
        if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
          addDeclarator(*variable, index);
      return Kind::Declarations;
    }
    if (const auto *branch = dyn_cast<clang::IfStmt>(&statement);
        branch && !branch->getInit() && !branch->getConditionVariable()) {
      addStatement(branch->getCond(), index, Role::Test);
      addBody(branch->getThen(), index, Role::Body, branch->getRParenLoc());
      addBody(branch->getElse(), index, Role::Else, branch->getElseLoc());
      return Kind::If;
    }
    if (const auto *loop = dyn_cast<clang::ForStmt>(&statement);
        loop && !loop->getConditionVariable()) {
      addStatement(loop->getInit(), index, Role::Init);
      addStatement(loop->getCond(), index, Role::Test);
      addStatement(loop->getInc(), index, Role::Step);
      addBody(loop->getBody(), index, Role::Body, loop->getRParenLoc());
      return Kind::For;
    }
    if (const auto *loop = dyn_cast<clang::WhileStmt>(&statement);
        loop && !loop->getConditionVariable()) {
      addStatement(loop->getCond(), index, Role::Test);
      addBody(loop->getBody(), index, Role::Body, loop->getRParenLoc());
      return Kind::OtherLoop;
    }
    if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(statement))
      return Kind::Jump;
    addUses(statement, index);
    if (const auto *value = dyn_cast<clang::Expr>(&statement))
      return describe(*value->IgnoreImplicit()->IgnoreParens(), outline_.nodes[index]);
    return anyPart(&statement, llvm::IsaPred<clang::ReturnStmt>) ? Kind::Return : Kind::Other;
  }

  void addDeclarator(const clang::VarDecl &variable, int parent) {
    const int index =
        open(Kind::Declarator, {variable.getLocation(), variable.getEndLoc()}, parent, Role::Plain);
    const int subject = declare(variable, index);
    if (variable.getInit())
      addUses(*variable.getInit(), index);
    close(index);
    SourceNode &node = outline_.nodes[index];
    node.writes.insert(node.subject = subject);
    node.op = "=";
    if (variable.getInit() && variable.getInitStyle() != clang::VarDecl::ListInit) {
      node.value = rangeOf(variable.getInit());
      node.assignsZero = isZero(*variable.getInit());
    }
  }

  void setTarget(SourceNode &node, const clang::Expr &target) const {
    node.target = rangeOf(&target);
    node.subject = numberOf(variableNamedBy(&target));
    setType(node, target.getType());
    if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(&target))
      if (const clang::VarDecl *array = variableNamedBy(element->getBase()->IgnoreImpCasts()))
        node.typeText = macroForType(*array).value_or(node.typeText);
  }

  Kind describe(const clang::Expr &expression, SourceNode &node) const {
    if (const auto *call = dyn_cast<clang::CallExpr>(&expression);
        call && call->getNumArgs() == 2 && meaningAs<lib::Atomic>(meaningOf(program_, *call))) {
      node.op = call->getDirectCallee()->getNameAsString();
      node.target = rangeOf(call->getArg(0));
      node.value = rangeOf(call->getArg(1));
      setType(node, call->getType());
      return Kind::Atomic;
    }
    if (const auto *step = dyn_cast<clang::UnaryOperator>(&expression);
        step && step->isIncrementDecrementOp())
      node.op = step->isIncrementOp() ? "+=" : "-=";
    const auto *binary = dyn_cast<clang::BinaryOperator>(&expression);
    if (!binary || !(binary->isAssignmentOp() ||
                     (binary->isRelationalOp() && binary->getLHS()->getType()->isIntegerType())))
      return Kind::Expression;
    setTarget(node, *binary->getLHS());
    node.op = binary->getOpcodeStr();
    node.value = rangeOf(binary->getRHS());
    // Were it empty, a step would pass for `i++`.
    if (node.value.isEmpty() && node.op != "=")
      node.op.clear();
    node.assignsZero = node.op == "=" && isZero(*binary->getRHS());
    if (node.op == "=" && node.subject != kAbsent &&
        !anyPart(binary->getRHS(), [&](const clang::Stmt &part) {
          const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
          return name && name->getDecl() == variableNamedBy(binary->getLHS());
        }))
      node.reads.erase(node.subject);
    return Kind::Expression;
  }

  void addUses(const clang::Stmt &code, int index) {
    forEachMutableUse(&code, [&](const clang::VarDecl &variable, const clang::Expr &) {
      // A subscript of a tensor's accessor leaves the accessor as it is, and a reference leads to
      // the GPU's memory.
      if (numberOf(&variable) != kAbsent && !variable.getType()->isReferenceType() &&
          !(llvm::isa<clang::ParmVarDecl>(variable) && variable.getType()->isRecordType()))
        outline_.nodes[index].writes.insert(numberOf(&variable));
    });
    std::vector<const clang::CallExpr *> calls;
    forEachPart(&code, [&](const clang::Stmt &part) {
      if (const auto *value = dyn_cast<clang::Expr>(&part)) {
        expressions_.insert(value);
        if (const int variable = numberOf(variableNamedBy(value)); variable != kAbsent)
          outline_.nodes[index].reads.insert(variable);
      }
      if (const auto *call = dyn_cast<clang::CallExpr>(&part))
        calls.push_back(call);
      return addMentions(part, index, true);
    });
    for (const clang::CallExpr *call : calls)
      addCall(*call, index);
  }

  /// Returns whether the part may hold more.
  bool addMentions(const clang::Stmt &part, int index, bool isOwn) {
    const auto *member = dyn_cast<clang::MemberExpr>(&part);
    const auto *call = dyn_cast<clang::CallExpr>(&part);
    const auto *name = dyn_cast<clang::DeclRefExpr>(member ? member->getBase() : &part);
    const std::optional<Op> builtIn = name ? builtInNamed(*name->getDecl()) : std::nullopt;
    if (builtIn && member)
      outline_.mentions.push_back(
          {Expr::leaf(*builtIn, Type::U32, member->getMemberDecl()->getName().front() - 'x'), index,
           isOwn ? rangeOf(member) : TextRange()});
    else if (builtIn || (call && meaningAs<lib::GroupQuery>(meaningOf(program_, *call))))
      for (int axis = 0; axis < 3; ++axis)
        outline_.mentions.push_back(
            {Expr::leaf(builtIn.value_or(Op::ThreadIdx), Type::U32, axis), index});
    return !builtIn;
  }

  void addCall(const clang::CallExpr &call, int index) {
    const Function helper =
        call.getDirectCallee() ? program_.definitionOf(call.getDirectCallee()) : nullptr;
    if (!helper)
      return;
    if (hasLoop(helper->getBody()) && !llvm::isa<clang::CXXMethodDecl>(helper) &&
        isInMainFile(program_, helper) && mentionsOf(program_, helper) == 1 &&
        llvm::none_of(call.arguments(), leadsToLocal) && addFunction(helper, index))
      return;
    for (const Function function : program_.reachableFrom(helper))
      forEachPart(function->getBody(),
                  [&](const clang::Stmt &part) { return addMentions(part, index, false); });
  }

  Program &program_;
  const clang::SourceManager &sources_;
  const Function kernel_;
  const clang::FileID file_;
  Outline outline_;
  llvm::DenseMap<const clang::VarDecl *, int> variables_;
  llvm::DenseSet<const clang::Expr *> expressions_;
};

} // namespace

std::shared_ptr<const Outline> outlineOf(Program &program, Function kernel,
                                         const ExpressionValues &values) {
  return program.variants().mayMapThreadsOtherwise(kernel) ? nullptr
                                                           : Outliner(program, kernel).run(values);
}

} // namespace cudalaunch
