#include "lint/extract/Walker.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/Builtins.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

constexpr size_t kMaxCallDepth = 24;
/// Host code that leads to no launch is followed only as far as it may compute a size.
constexpr size_t kMaxHelperDepth = 6;
constexpr int kMaxHelperNodes = 800;

bool copiesBytes(const clang::CXXMethodDecl *method) {
  if (!method || !method->isTrivial())
    return false;
  const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(method);
  return constructor ? constructor->isCopyOrMoveConstructor()
                     : method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator();
}

std::string textOf(const clang::Expr &expression, const clang::ASTContext &context) {
  constexpr size_t kMaxLength = 32;
  const llvm::StringRef text = clang::Lexer::getSourceText(
      clang::CharSourceRange::getTokenRange(expression.getSourceRange()),
      context.getSourceManager(), context.getLangOpts());
  return text.size() <= kMaxLength && !text.contains('\n') ? text.str() : "";
}

} // namespace

Walker::Arguments Walker::evalArguments(llvm::ArrayRef<const Ast *> sources) {
  Arguments arguments;
  for (const Ast *source : sources)
    arguments.push_back({eval(source), source});
  return arguments;
}

Expr Walker::evalCall(const clang::CallExpr &call) {
  Function callee = call.getDirectCallee();
  llvm::ArrayRef<const Ast *> sources(call.getArgs(), call.getNumArgs());
  if (callee && callee->isConstexpr() && call.isPRValue() && !constants_)
    if (const std::optional<Expr> constant = constantOf(call))
      return *constant;
  if (callee && callee->getBuiltinID() != 0 &&
      program_.context.BuiltinInfo.isUnevaluated(callee->getBuiltinID()))
    return unknown(call.getType());
  if (callee && onDevice())
    if (const std::optional<Expr> result = callGroupMethod(callee, call))
      return *result;

  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  std::optional<Argument> self;
  if (const auto *member = dyn_cast<clang::CXXMemberCallExpr>(&call)) {
    self = {eval(member->getImplicitObjectArgument()), member->getImplicitObjectArgument()};
  } else if (method && llvm::isa<clang::CXXOperatorCallExpr>(call) && !sources.empty()) {
    self = {eval(sources.front()), sources.front()};
    sources = sources.drop_front();
  } else if (!callee) {
    callee = program_.functionAt(valueOf(call.getCallee()));
  }
  const Arguments arguments = evalArguments(sources);
  if (self && copiesBytes(method) && arguments.size() == 1) {
    const clang::QualType type = method->getFunctionObjectParameterType();
    // Each side is reported where it is written, so the copy goes by way of a temporary.
    const Expr copy = newObject(&call);
    assign(copy, type, arguments.front().value, arguments.front().source);
    assign(self->value, type, copy, self->source);
    return self->value;
  }
  return callFunction(callee, self, arguments, call);
}

void Walker::construct(const Expr &address, const clang::CXXConstructExpr &construction) {
  const clang::CXXConstructorDecl *constructor = construction.getConstructor();
  const Arguments arguments = evalArguments({construction.getArgs(), construction.getNumArgs()});
  if (construction.getType()->isArrayType())
    return;
  if (construction.requiresZeroInitialization())
    initializeList(address, construction.getType(), {});
  if (copiesBytes(constructor))
    assign(address, construction.getType(), arguments.front().value, arguments.front().source);
  else if (!constructor->isTrivial())
    callFunction(constructor, Argument{address}, arguments, construction);
  noteComma(address, construction);
}

Expr Walker::evalLambda(const clang::LambdaExpr &lambda) {
  // Its body names the captured variables themselves, so the closure needs no cells.
  lambdaSelves_[lambda.getLambdaClass()] = frames_.back().self;
  for (const clang::LambdaCapture &capture : lambda.captures())
    if (lambda.isInitCapture(&capture))
      if (const auto *variable = dyn_cast<clang::VarDecl>(capture.getCapturedVar()))
        declare(*variable);
  return newObject(&lambda);
}

Expr Walker::callFunction(Function callee, const std::optional<Argument> &self,
                          const Arguments &arguments, const Ast &call) {
  if (!state_.live)
    return unknown(call.getType());
  if (callee && callee->isNoReturn()) {
    endPath();
    return unknown(call.getType());
  }
  if (callee && allocate(callee, arguments))
    return unknown(call.getType());
  if (callee && !self && !program_.file.sources.isUser(callee->getLocation()))
    if (const std::optional<Expr> result = callIntrinsic(callee, arguments, call))
      return *result;
  const Function definition = callee ? program_.definitionOf(callee) : nullptr;
  if (definition && shouldInline(definition))
    return inlineCall(definition, self ? self->value : Expr(), arguments, call);
  return callOpaque(callee, self, arguments, call);
}

bool Walker::shouldInline(Function definition) {
  if (llvm::is_contained(
          llvm::map_range(frames_, [](const Frame &frame) { return frame.function; }), definition))
    return false;
  const auto *method = dyn_cast<clang::CXXMethodDecl>(definition);
  const bool matters = onDevice() || program_.leadsToLaunch(definition);
  if (frames_.size() > kMaxCallDepth) {
    hitLimit_ |= matters;
    return false;
  }
  if (matters)
    return !constants_ || ownerOf(definition) == entry_ ||
           program_.summaryOf(definition).launches.empty();
  const auto helpers = llvm::count_if(
      frames_, [&](const Frame &frame) { return !program_.leadsToLaunch(frame.function); });
  return !(method && method->isVirtual()) && static_cast<size_t>(helpers) < kMaxHelperDepth &&
         program_.summaryOf(definition).nodes <= kMaxHelperNodes;
}

Expr Walker::inlineCall(Function definition, const Expr &self, const Arguments &arguments,
                        const Ast &call) {
  const Expr result = newObject(call.getStmtClass() == clang::Stmt::CXXConstructExprClass
                                    ? static_cast<const void *>(definition)
                                    : &call);
  const bool isUsers = program_.file.sources.isUser(call.getBeginLoc());
  frames_.push_back({.function = definition,
                     .call = isUsers ? locate(call) : Location(),
                     .self = self,
                     .result = result});
  if (clang::isLambdaCallOperator(definition))
    frames_.back().self =
        lambdaSelves_.lookup(llvm::cast<clang::CXXMethodDecl>(definition)->getParent());
  for (const auto [index, parameter] : llvm::enumerate(definition->parameters())) {
    const Expr address = newObject(parameter);
    if (parameter->getIdentifier() && !llvm::is_contained(names_[parameter->getName()], parameter))
      names_[parameter->getName()].push_back(parameter);
    if (index < arguments.size() && !parameter->isInvalidDecl())
      assign(address, parameter->getType(), arguments[index].value, nullptr);
  }

  const std::vector<Expr> path = state_.path;
  const int deadEnds = deadEnds_;
  {
    const llvm::SaveAndRestore jumps(jumps_);
    const llvm::SaveAndRestore<std::vector<Breakable>> breakables(breakables_, {});
    walkBody(definition);
  }
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  for (State &returned : llvm::reverse(frame.returns))
    join(std::move(returned));
  if (deadEnds_ == deadEnds) {
    state_.path = path;
    state_.live = true;
  }
  for (const Expr &local : frame.locals)
    state_.memory.destroy(local);
  return load(result, definition->getReturnType(), nullptr);
}

void Walker::walkBody(Function definition) {
  if (!onDevice())
    coverage_.functions.insert(definition);
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(definition)) {
    for (const clang::CXXCtorInitializer *part : constructor->inits()) {
      const clang::FieldDecl *field = part->getMember();
      const clang::QualType type = field ? field->getType() : part->getInit()->getType();
      std::optional<int64_t> offset;
      if (field)
        offset = layout_.offsetOf(*field);
      else if (part->isDelegatingInitializer())
        offset = 0;
      else if (part->isBaseInitializer() && !type.isNull())
        offset = layout_.offsetOf(constructor->getParent(), type);
      if (offset)
        initialize(advance(frames_.back().self, *offset), type, part->getInit());
    }
  }
  walk(definition->getBody());
}

void Walker::escape(const Argument &argument, bool overwrites) {
  const Ast *source = argument.source;
  if (!source || source->getType().isNull())
    return;
  // Whoever is handed a lambda is taken to call it.
  if (const clang::CXXRecordDecl *closure = source->getType()->getAsCXXRecordDecl();
      closure && closure->isLambda()) {
    const Function body = closure->getLambdaCallOperator();
    if (!onDevice() && body && body->getBody() && program_.leadsToLaunch(body) &&
        shouldInline(body))
      inlineCall(body, argument.value, {}, *source);
    return;
  }
  const clang::QualType type = source->getType();
  if (source->isGLValue()) {
    if (!overwrites)
      record(AccessKind::Load, argument.value, type, source);
    if (!type.isConstQualified())
      forget(argument.value, layout_.sizeOf(type));
  } else if (type->isPointerType() && !type->getPointeeType().isConstQualified()) {
    const auto *address = dyn_cast<clang::UnaryOperator>(source->IgnoreParenCasts());
    const bool isOneValue = address && address->getOpcode() == clang::UO_AddrOf &&
                            !llvm::isa<clang::ArraySubscriptExpr>(address->getSubExpr());
    if (rootOf(argument.value).op() == Op::Object || state_.memory.holds(rootOf(argument.value)))
      forget(argument.value, isOneValue ? layout_.sizeOf(address->getSubExpr()->getType()) : 0);
  }
}

Expr Walker::callOpaque(Function callee, const std::optional<Argument> &self,
                        const Arguments &arguments, const Ast &call) {
  noteOpaqueCall(callee, self, arguments, call);
  if (callee && !onDevice() && program_.isDefinedElsewhere(callee))
    facts_.calls.push_back(
        {program_.keyOf(callee), locate(call), program_.keyOf(entry_), slotsOf(arguments)});
  if (const Function definition = callee && !onDevice() ? program_.definitionOf(callee) : nullptr)
    for (const Function reached : program_.reachableFrom(definition))
      for (const clang::VarDecl *global : program_.summaryOf(reached).writes)
        if (program_.isWritten(*global))
          forget(variableAddress(*global), 0);

  // The toolkit's small number types, such as half, are read and written through their operators.
  const auto *operation = dyn_cast<clang::CXXOperatorCallExpr>(&call);
  const bool assigns = operation && operation->isAssignmentOp() && (self || !arguments.empty());
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  if (self && method && method->isConst() && self->source && self->source->isGLValue())
    record(AccessKind::Load, self->value, self->source->getType(), self->source);
  else if (self)
    escape(*self, assigns && operation->getOperator() == clang::OO_Equal);
  for (const Argument &argument : arguments)
    escape(argument, false);
  if (assigns) {
    const Argument &target = self ? *self : arguments.front();
    record(AccessKind::Store, target.value, target.source->getType(), target.source);
    return target.value;
  }

  const Expr result = call.isGLValue() ? unknown(Type::Pointer) : unknown(call.getType());
  if (result.op() != Op::Unknown)
    return result;
  // `image.width()` is the same each time, which ties the grid to the kernel's arguments.
  uint64_t id = result.value();
  if (self && method && method->isConst()) {
    id = mixHash(hashText(program_.keyOf(method)), self->value.hash());
    id = mixHash(id, read(self->value, Type::I64, 8).hash());
    for (const Argument &argument : arguments)
      id = mixHash(id, argument.value.hash());
  }
  return Expr::leaf(Op::Unknown, result.type(), static_cast<int64_t>(id),
                    method ? textOf(call, program_.context) : "");
}

std::map<int64_t, Expr> Walker::slotsOf(const Arguments &arguments) {
  std::map<int64_t, Expr> slots;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    const auto parameter = static_cast<int64_t>(index);
    const clang::QualType type = argument.source->getType();
    if (argument.source->isPRValue() && layout_.scalarType(type))
      slots.emplace(slot(parameter, 0), argument.value);
    else if (!type.isNull() && !type->isArrayType())
      for (const Scalar &scalar : layout_.scalarsOf(type))
        slots.emplace(slot(parameter, scalar.offset),
                      read(advance(argument.value, scalar.offset), scalar.type, scalar.bytes));
  }
  return slots;
}

} // namespace cudalaunch
