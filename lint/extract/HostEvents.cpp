#include "lint/extract/HostEvents.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/SaveAndRestore.h>

#include "lint/extract/Insertion.h"

namespace cudalaunch {
namespace {

using Ast = clang::Expr;
using Kind = HostEvent::Kind;
using llvm::dyn_cast;

/// The variable, or member of `this`, that an expression is or is part of.
std::string variableIn(const Ast *value) {
  value = value ? value->IgnoreUnlessSpelledInSource()->IgnoreParenCasts() : nullptr;
  if (const auto *name = llvm::dyn_cast_or_null<clang::DeclRefExpr>(value))
    return llvm::isa<clang::VarDecl>(name->getDecl()) ? name->getDecl()->getNameAsString() : "";
  if (const auto *member = llvm::dyn_cast_or_null<clang::MemberExpr>(value))
    return member->isImplicitAccess() ? member->getMemberDecl()->getNameAsString()
                                      : variableIn(member->getBase());
  if (const auto *unary = llvm::dyn_cast_or_null<clang::UnaryOperator>(value))
    return variableIn(unary->getSubExpr());
  return "";
}

bool isStream(clang::QualType type) {
  const clang::CXXRecordDecl *record =
      type.isNull() ? nullptr : type.getNonReferenceType()->getPointeeCXXRecordDecl();
  return record && record->getName() == "CUstream_st";
}

class EventReader {
public:
  EventReader(Program &program, FileFacts &facts, std::vector<Function> &pending)
      : program_(program), facts_(facts), pending_(pending) {}

  HostFunction read(Function function) {
    result_ = {program_.keyOf(function),
               program_.file.sources.locate(function->getLocation()),
               function->isExternallyVisible(),
               program_.isIncomplete(function),
               function->isMain(),
               clang::isLambdaCallOperator(function)};
    result_.leadsToLaunch = program_.leadsToLaunch(function);
    result_.mayHaveOtherCallers = program_.mayHaveOtherCallers(function);
    for (const clang::ParmVarDecl *parameter : function->parameters())
      if (isStream(parameter->getType()) && !parameter->isReferenced())
        result_.idleStream = parameter->getNameAsString();
    noteTensor(*function);
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(function))
      for (const clang::CXXCtorInitializer *part : constructor->inits())
        visit(part->getInit(), part->getMember() ? part->getMember()->getNameAsString() : "", true);
    visit(function->getBody(), "", false);
    return std::move(result_);
  }

private:
  void noteTensor(const clang::FunctionDecl &function) {
    const auto *tensor = llvm::find_if(function.parameters(), [](const clang::ParmVarDecl *one) {
      const clang::CXXRecordDecl *type = one->getType().getNonReferenceType()->getAsCXXRecordDecl();
      return type && one->getIdentifier() && isTensorType(libraryNameOf(*type));
    });
    const auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
    if (tensor == function.param_end())
      return;
    result_.tensor = (*tensor)->getNameAsString();
    if (body && !body->body_empty() && body->getLBracLoc().isFileID())
      result_.start = insertionBefore(program_, *body->body_front());
  }

  HostEvent &add(Kind kind, const clang::Stmt &where, std::string name = {},
                 std::string subject = {}) {
    if (kind == Kind::Clock || kind == Kind::Call)
      subjects_.insert(subject);
    return result_.events.emplace_back(kind, program_.file.sources.locate(where.getSourceRange()),
                                       std::move(name), std::move(subject), 0, loops_, arms_);
  }

  /// `target` receives the node's value.
  void visit(const clang::Stmt *node, const std::string &target, bool isUsed) {
    if (!node)
      return;
    if (const auto *lambda = dyn_cast<clang::LambdaExpr>(node)) {
      pending_.push_back(lambda->getCallOperator());
    } else if (const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(node)) {
      visit(member->getExpr(), target, isUsed);
    } else if (const auto *scope = dyn_cast<clang::CompoundStmt>(node)) {
      visitParts(*scope, target, false);
      addDestructors(*scope);
    } else if (const auto *declarations = dyn_cast<clang::DeclStmt>(node)) {
      for (const clang::Decl *declaration : declarations->decls())
        if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
          visitVariable(*variable);
    } else if (const auto *choice = dyn_cast<clang::IfStmt>(node)) {
      for (const clang::Stmt *part : std::initializer_list<const clang::Stmt *>{
               choice->getInit(), choice->getConditionVariableDeclStmt(), choice->getCond()})
        visit(part, "", true);
      const size_t first = result_.events.size();
      visitArms({choice->getThen(), choice->getElse()});
      if (first < result_.events.size() && testsStream(*choice))
        for (HostEvent &event : llvm::drop_begin(result_.events, first))
          event.isUnderStreamTest = true;
    } else if (llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(
                   node) &&
               repeats(*node)) {
      loops_.push_back(static_cast<int>(result_.loops.size()));
      result_.loops.push_back(describeLoop(*node));
      visitParts(*node, "", false);
      loops_.pop_back();
    } else {
      visitPlain(*node, target, isUsed);
    }
  }

  static bool testsStream(const clang::IfStmt &choice) {
    bool found = false;
    forEachPart(choice.getCond(), [&](const clang::Stmt &part) {
      const auto *value = dyn_cast<Ast>(&part);
      found |= value && !value->getType().isNull() && isStream(value->getType());
      return !llvm::isa<clang::CallExpr>(part);
    });
    return found;
  }

  void visitVariable(const clang::VarDecl &variable) {
    if (isStream(variable.getType()) && variable.hasInit() && !variable.isReferenced())
      result_.idleStream = variable.getNameAsString();
    visit(variable.getInit(), variable.getNameAsString(), true);
  }

  /// A scoped timer reads the clock as it goes.
  void addDestructors(const clang::CompoundStmt &scope) {
    for (const clang::Stmt *statement : llvm::reverse(scope.body()))
      if (const auto *declarations = dyn_cast<clang::DeclStmt>(statement))
        for (const clang::Decl *declaration : declarations->decls()) {
          const auto *variable = dyn_cast<clang::VarDecl>(declaration);
          const clang::CXXRecordDecl *record = variable && variable->hasLocalStorage()
                                                   ? variable->getType()->getAsCXXRecordDecl()
                                                   : nullptr;
          if (record && record->hasDefinition())
            addDestructor(*statement, *record, variable->getNameAsString());
        }
  }

  /// Temporaries end with the expression that they are in.
  void addDestructors(const clang::ExprWithCleanups &full) {
    forEachPart(full.getSubExpr(), [&](const clang::Stmt &part) {
      if (const auto *temporary = dyn_cast<clang::CXXBindTemporaryExpr>(&part);
          temporary && temporary->getTemporary()->getDestructor())
        addDestructor(full, *temporary->getTemporary()->getDestructor()->getParent(), "");
      return !llvm::isa<clang::LambdaExpr, clang::ExprWithCleanups>(part);
    });
  }

  /// A destructor's body does not show those of its members and bases. A library's container
  /// destroys what its template arguments name, and Thrust's wait as they free.
  void addDestructor(const clang::Stmt &where, const clang::CXXRecordDecl &record,
                     const std::string &subject, int depth = 0) {
    constexpr int kMaxDepth = 4;
    const clang::CXXDestructorDecl *destructor =
        record.hasDefinition() ? record.getDestructor() : nullptr;
    if (!destructor || destructor->isTrivial() || depth > kMaxDepth)
      return;
    std::vector<clang::QualType> parts;
    if (isOwn(destructor)) {
      if (destructor->isUserProvided())
        addCall(where, destructor, subject);
      for (const clang::FieldDecl *field : record.fields())
        parts.push_back(field->getType());
      for (const clang::CXXBaseSpecifier &base : record.bases())
        parts.push_back(base.getType());
    } else if (meaningAs<lib::HostCall>(program_.meaningOf(destructor))) {
      add(Kind::MayWait, where);
    } else if (const auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&record)) {
      for (const clang::TemplateArgument &argument : instance->getTemplateArgs().asArray())
        if (argument.getKind() == clang::TemplateArgument::Type)
          parts.push_back(argument.getAsType());
    }
    for (const clang::QualType part : parts)
      if (const clang::CXXRecordDecl *inner =
              part->getBaseElementTypeUnsafe()->getAsCXXRecordDecl())
        addDestructor(where, *inner, subject, depth + 1);
  }

  void addCall(const clang::Stmt &where, Function callee, std::string subject) {
    add(Kind::Call, where, program_.keyOf(callee), std::move(subject));
    if (Function definition = nullptr; callee->getBody(definition))
      pending_.push_back(definition);
  }

  void visitArms(llvm::ArrayRef<const clang::Stmt *> arms) {
    arms_.emplace_back(branches_++, 0);
    for (const clang::Stmt *arm : arms) {
      visit(arm, "", false);
      ++arms_.back().second;
    }
    arms_.pop_back();
  }

  void visitParts(const clang::Stmt &node, const std::string &target, bool isUsed) {
    for (const clang::Stmt *child : node.children())
      visit(child, target, isUsed);
  }

  void visitPlain(const clang::Stmt &node, const std::string &target, bool isUsed) {
    const auto *binary = dyn_cast<clang::BinaryOperator>(&node);
    const auto *call = dyn_cast<clang::CallExpr>(&node);
    const auto *overloaded = dyn_cast<clang::CXXOperatorCallExpr>(&node);
    if (overloaded && overloaded->getNumArgs() != 2)
      overloaded = nullptr;
    const Ast *left = binary ? binary->getLHS() : (overloaded ? overloaded->getArg(0) : nullptr);
    const Ast *right = binary ? binary->getRHS() : (overloaded ? overloaded->getArg(1) : nullptr);
    if ((binary && binary->getOpcode() == clang::BO_Assign) ||
        (overloaded && overloaded->getOperator() == clang::OO_Equal)) {
      visit(right, variableIn(left), true);
    } else if ((binary && binary->getOpcode() == clang::BO_Sub) ||
               (overloaded && overloaded->getOperator() == clang::OO_Minus)) {
      const size_t before = result_.events.size();
      visit(left, "", true);
      if (result_.events.size() > before || !variableIn(left).empty())
        addDifference(node, variableIn(left), variableIn(right));
      visit(right, "", true);
    } else {
      const bool passesOn =
          llvm::isa<clang::ExprWithCleanups, clang::ParenExpr, clang::CastExpr>(node);
      visitParts(node, target, passesOn ? isUsed : llvm::isa<Ast, clang::ReturnStmt>(node));
    }
    if (call)
      visitCall(*call, target, isUsed);
    else if (const auto *made = dyn_cast<clang::CXXConstructExpr>(&node);
             made && isOwn(made->getConstructor()))
      addCall(node, made->getConstructor(), target);
    else if (const auto *made = dyn_cast<clang::CXXConstructExpr>(&node);
             made && !made->getConstructor()->isTrivial() &&
             meaningAs<lib::HostCall>(program_.meaningOf(made->getConstructor())))
      add(meaningAs<lib::HostCall>(program_.meaningOf(made->getConstructor()))->kind, node);
    else if (const auto *full = dyn_cast<clang::ExprWithCleanups>(&node))
      addDestructors(*full);
  }

  void addDifference(const clang::Stmt &where, const std::string &later,
                     const std::string &earlier) {
    if (!earlier.empty() && later != earlier && subjects_.contains(earlier) &&
        subjects_.contains(later))
      add(Kind::Difference, where, earlier, later);
  }

  bool isOwn(Function function) const {
    return !function->isTrivial() && function->getBuiltinID() == 0 &&
           program_.file.sources.originOf(function->getLocation()) == Origin::User;
  }

  std::string streamOf(const Ast *argument) const {
    if (!argument || llvm::isa<clang::CXXDefaultArgExpr>(argument))
      return "";
    if (argument->isNullPointerConstant(program_.context, Ast::NPC_ValueDependentIsNotNull) !=
            Ast::NPCK_NotNull ||
        argument->IgnoreParenCasts()->isNullPointerConstant(
            program_.context, Ast::NPC_ValueDependentIsNotNull) != Ast::NPCK_NotNull)
      return "0";
    const std::string text = program_.text.excerptOf(argument->getSourceRange()).text;
    return text.empty() ? "stream" : text;
  }

  void setStream(HostEvent &event, const Ast *argument) const {
    event.subject = streamOf(argument);
    event.isOnOwnStream = !isDefaultStream(event.subject);
  }

  static bool staysOnDevice(const Ast *argument) {
    const auto *name = dyn_cast<clang::DeclRefExpr>(argument->IgnoreParenImpCasts());
    return name && name->getDecl()->getNameAsString() == kCopyWithinDevice;
  }

  void addLibraryCall(const clang::CallExpr &call, const lib::HostCall &model,
                      const std::string &target) {
    const int count = static_cast<int>(call.getNumArgs());
    const int index = model.argument == lib::HostCall::kLast ? count - 1 : model.argument;
    const Ast *argument = index >= 0 && index < count ? call.getArg(index) : nullptr;
    const std::string name = call.getDirectCallee()->getNameAsString();
    if (model.kind == Kind::Clock)
      add(model.kind, call, name, argument ? variableIn(argument) : target);
    else if (model.kind == Kind::Copy && llvm::any_of(call.arguments(), staysOnDevice))
      add(Kind::StreamWork, call, name);
    else
      setStream(add(model.kind, call, name), argument);
  }

  /// What is assigned to the stream of a local configuration that starts as zeros; null if nothing
  /// is. No answer if other code may set it.
  std::optional<const Ast *> streamInConfiguration(const Ast &address) const {
    const auto *variable = llvm::dyn_cast_or_null<clang::VarDecl>(
        address.IgnoreParenCasts()->getReferencedDeclOfCallee());
    const auto *owner =
        variable && variable->hasLocalStorage() && variable->hasInit()
            ? llvm::dyn_cast_or_null<clang::FunctionDecl>(variable->getParentFunctionOrMethod())
            : nullptr;
    const auto *zeros =
        owner ? dyn_cast<clang::InitListExpr>(variable->getInit()->IgnoreImplicit()) : nullptr;
    if (!zeros ||
        (zeros->getSyntacticForm() ? zeros->getSyntacticForm() : zeros)->getNumInits() > 1 ||
        program_.text.excerptOf(zeros->getSourceRange()).text.find('.') != std::string::npos)
      return std::nullopt;
    const auto isIt = [&](const clang::Stmt *part) {
      const auto *name = dyn_cast<clang::DeclRefExpr>(part);
      return name && name->getDecl() == variable;
    };
    const Ast *stream = nullptr;
    bool isHidden = false;
    forEachPart(owner->getBody(), [&](const clang::Stmt &part) {
      const auto *write = dyn_cast<clang::BinaryOperator>(&part);
      const auto *member = dyn_cast<clang::MemberExpr>(
          write && write->getOpcode() == clang::BO_Assign ? write->getLHS() : &part);
      if (member && isIt(member->getBase())) {
        if (isStreamMember(member->getMemberDecl()->getNameAsString())) {
          isHidden |= !write;
          stream = write ? write->getRHS() : stream;
        }
        return false;
      }
      const auto *call = dyn_cast<clang::CallExpr>(&part);
      isHidden |= isIt(&part);
      return !call || !program_.launchAt(launchLocation(*call));
    });
    return isHidden ? std::nullopt : std::optional(stream);
  }

  void visitLaunch(const clang::CallExpr &call, const WrittenLaunch &written, bool isUsed) {
    const auto *brackets = dyn_cast<clang::CUDAKernelCallExpr>(&call);
    const clang::CallExpr *configuration = brackets ? brackets->getConfig() : nullptr;
    using Form = lib::Launch::Form;
    const auto *model = brackets ? nullptr : meaningAs<lib::Launch>(meaningOf(program_, call));
    if (model && model->form >= Form::KernelNode)
      return;
    HostEvent &event =
        add(Kind::Launch, call, model ? call.getDirectCallee()->getNameAsString() : "", "0");
    if (const unsigned position = model && model->form == Form::Runtime ? 5 : 8;
        model && model->form <= Form::Driver)
      setStream(event, position < call.getNumArgs() ? call.getArg(position) : nullptr);
    else if (const std::optional<const Ast *> stream =
                 model ? streamInConfiguration(*call.getArg(0)) : std::nullopt)
      setStream(event, *stream);
    event.site = program_.file.sources.identify(written.location);
    event.location = program_.file.sources.locate(written.location);
    if (configuration)
      setStream(event, configuration->getNumArgs() > 3 ? configuration->getArg(3) : nullptr);
    else if (isUsed)
      add(Kind::ErrorCheck, call);
  }

  void visitCall(const clang::CallExpr &call, const std::string &target, bool isUsed) {
    if (const WrittenLaunch *written = program_.launchAt(launchLocation(call)))
      return visitLaunch(call, *written, isUsed);
    const Function callee = call.getDirectCallee();
    const Meaning *meaning = meaningOf(program_, call);
    // A program may declare a clock itself, and the samples bring theirs along.
    if (const Meaning *named = callee && !meaning ? findMeaning(libraryNameOf(*callee)) : nullptr;
        meaningAs<lib::Stopwatch>(named) ||
        (meaningAs<lib::HostCall>(named) && meaningAs<lib::HostCall>(named)->kind == Kind::Clock))
      meaning = named;
    if (meaningAs<lib::NoWait>(meaning))
      return;
    const auto *method = dyn_cast<clang::CXXMemberCallExpr>(&call);
    const Ast *first = call.getNumArgs() > 0 ? call.getArg(0) : nullptr;
    if (call.getNumArgs() >= 2 && !llvm::isa<clang::CXXOperatorCallExpr>(call) &&
        !variableIn(first).empty())
      addDifference(call, variableIn(first), variableIn(call.getArg(1)));
    // A function of another file may raise the limit of a kernel that it is handed.
    if (callee && program_.isUnknown(callee))
      for (const Ast *argument : call.arguments())
        if (const auto *kernel = llvm::dyn_cast_or_null<clang::FunctionDecl>(
                argument->IgnoreParenCasts()->getReferencedDeclOfCallee());
            kernel && kernel->hasAttr<clang::CUDAGlobalAttr>())
          facts_.optIns.push_back({program_.keyOf(kernel), 0});
    if (const auto *attribute = meaningAs<lib::KernelAttribute>(meaning)) {
      addOptIn(call, *attribute);
    } else if (const auto *model = meaningAs<lib::HostCall>(meaning)) {
      addLibraryCall(call, *model, target);
    } else if (meaningAs<lib::KernelNodeAccess>(meaning)) {
      facts_.accessesKernelNodes = true;
    } else if (meaningAs<lib::Stopwatch>(meaning)) {
      add(Kind::Call, call, program_.keyOf(callee), target).isStopwatch = true;
    } else if (meaningAs<lib::Allocation>(meaning) || meaningAs<lib::DeviceQuery>(meaning) ||
               meaningAs<lib::KernelHandle>(meaning) || meaningAs<lib::HostRegistration>(meaning) ||
               meaningAs<lib::TensorFactory>(meaning)) {
      add(Kind::MayWait, call, callee->getNameAsString());
    } else if (!callee || runsUnknownCode(call, *callee, meaning)) {
      add(Kind::Call, call);
    } else if (isOwn(callee)) {
      const bool fillsArgument = first && callee->getReturnType()->isVoidType();
      const bool getsReading =
          !fillsArgument && !variableIn(first).empty() && subjects_.contains(variableIn(first));
      addCall(call, callee,
              method ? variableIn(method->getImplicitObjectArgument())
                     : (fillsArgument ? variableIn(first) : target));
      // `secondsSince(start)`.
      if (getsReading)
        add(Kind::Difference, call, variableIn(first));
    }
  }

  std::optional<int64_t> constantOf(const Ast *value) const {
    Ast::EvalResult result;
    return value && !value->isValueDependent() && !value->containsErrors() &&
                   value->EvaluateAsInt(result, program_.context)
               ? result.Val.getInt().tryExtValue()
               : std::nullopt;
  }

  void addOptIn(const clang::CallExpr &call, const lib::KernelAttribute &model) {

    if (call.getNumArgs() < 3 ||
        constantOf(call.getArg(model.attribute)).value_or(kMaxDynamicSharedAttribute) !=
            kMaxDynamicSharedAttribute)
      return;
    const auto *kernel = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        call.getArg(model.kernel)->IgnoreParenCasts()->getReferencedDeclOfCallee());
    facts_.optIns.push_back(
        {kernel ? program_.keyOf(kernel) : "", constantOf(call.getArg(model.value)).value_or(0)});
  }

  /// Through an override, a library's function object, or a callback.
  bool runsUnknownCode(const clang::CallExpr &call, const clang::FunctionDecl &callee,
                       const Meaning *meaning) const {
    const auto *method = dyn_cast<clang::CXXMemberCallExpr>(&call);
    if (isOwn(&callee))
      return method && method->getMethodDecl() && method->getMethodDecl()->isVirtual();
    return (callee.getOverloadedOperator() == clang::OO_Call && !meaning) ||
           llvm::any_of(call.arguments(),
                        [&](const Ast *argument) { return isCallback(*argument); });
  }

  /// Whether the library may call it, and it may then do more than compute.
  bool isCallback(const Ast &argument) const {
    const clang::CXXRecordDecl *closure = argument.getType()->getAsCXXRecordDecl();
    const Function function = closure && closure->isLambda()
                                  ? closure->getLambdaCallOperator()
                                  : llvm::dyn_cast_or_null<clang::FunctionDecl>(
                                        argument.IgnoreParenCasts()->getReferencedDeclOfCallee());
    const Function definition =
        function && isOwn(function) ? program_.definitionOf(function) : nullptr;
    return definition && llvm::any_of(program_.reachableFrom(definition), [&](Function reached) {
             const Summary &summary = program_.summaryOf(reached);
             return summary.callsUnknown || llvm::any_of(summary.mentions, [&](Function callee) {
                      return meaningAs<lib::HostCall>(program_.meaningOf(callee)) != nullptr;
                    });
           });
  }

  bool repeats(const clang::Stmt &loop) const {
    const auto *once = dyn_cast<clang::DoStmt>(&loop);
    return !once || constantOf(once->getCond()) != 0;
  }

  HostLoop describeLoop(const clang::Stmt &loop) const {
    const auto *counted = dyn_cast<clang::ForStmt>(&loop);
    const auto *plain = dyn_cast<clang::WhileStmt>(&loop);
    const Ast *condition = counted ? counted->getCond() : (plain ? plain->getCond() : nullptr);
    const auto *test =
        condition ? dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts()) : nullptr;
    const bool compares = test && test->isComparisonOp();
    bool breaks = false, increments = false;
    forEachPart(&loop, [&](const clang::Stmt &part) {
      const auto *step = dyn_cast<clang::UnaryOperator>(&part);
      breaks |= llvm::isa<clang::BreakStmt>(part);
      increments |= compares && step && step->isIncrementOp() && !variableIn(step).empty() &&
                    variableIn(step) == variableIn(test->getLHS());
      return true;
    });
    const bool counts =
        llvm::isa<clang::CXXForRangeStmt>(loop) || (counted ? compares : increments);
    HostLoop result{.endsOnCondition = breaks || !counts};
    if (increments)
      result.trips = constantOf(test->getRHS()).value_or(0);
    return result;
  }

  Program &program_;
  FileFacts &facts_;
  std::vector<Function> &pending_;
  HostFunction result_;
  std::vector<int> loops_;
  std::vector<std::pair<int, int>> arms_;
  int branches_ = 0;
  llvm::StringSet<> subjects_;
};

} // namespace

void extractHostEvents(Program &program, FileFacts &facts) {
  // Any other function matters only if one of these calls it, and most of a header's are unused.
  std::vector<Function> pending;
  for (const Function function : llvm::reverse(program.functions()))
    if ((function->isExternallyVisible() && !function->isInlined()) ||
        function->isVirtualAsWritten() || program.leadsToLaunch(function) ||
        isInMainFile(program, function))
      pending.push_back(function);
  llvm::StringSet<> bound;
  for (const Function function : program.functions())
    if (function->getIdentifier() && isBindingFunction(function->getName()))
      for (const Function named : program.summaryOf(function).mentions)
        bound.insert(program.keyOf(named));
  llvm::DenseSet<Function> seen;
  while (!pending.empty()) {
    const Function function = pending.back();
    pending.pop_back();
    if (function && !function->isDependentContext() && !program.kernels().contains(function) &&
        seen.insert(function).second)
      facts.functions.emplace_back(EventReader(program, facts, pending).read(function)).isBound =
          bound.contains(program.keyOf(function));
  }
}

} // namespace cudalaunch
