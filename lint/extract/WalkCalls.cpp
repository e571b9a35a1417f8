#include "lint/extract/LibraryCalls.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/Builtins.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

constexpr size_t kMaxCallDepth = 24;
/// Host code that leads to no launch is followed only as far as it may compute a size.
constexpr size_t kMaxHelperDepth = 6;
constexpr int kMaxHelperNodes = 800;

/// The member may lie in anonymous structs and unions.
std::optional<int64_t> offsetOfMember(const Layout &layout,
                                      const clang::CXXCtorInitializer &initializer) {
  if (const clang::FieldDecl *field = initializer.getMember())
    return layout.offsetOf(*field);
  int64_t sum = 0;
  for (const clang::NamedDecl *part : initializer.getIndirectMember()->chain()) {
    const auto *field = dyn_cast<clang::FieldDecl>(part);
    const std::optional<int64_t> offset = field ? layout.offsetOf(*field) : std::nullopt;
    if (!offset)
      return std::nullopt;
    sum += *offset;
  }
  return sum;
}

} // namespace

Arguments Walker::evalArguments(llvm::ArrayRef<const Ast *> sources) {
  Arguments arguments;
  for (const Ast *source : sources)
    arguments.push_back({eval(source), source});
  return arguments;
}

Expr Walker::evalCall(const clang::CallExpr &call) {
  CallSite site{call, call.getDirectCallee(), meaningOf(program, call)};
  llvm::ArrayRef<const Ast *> sources(call.getArgs(), call.getNumArgs());
  if (site.callee && site.callee->isConstexpr() && call.isPRValue() && !constants_)
    if (const std::optional<Expr> constant = program.constantOf(call))
      return *constant;
  if (site.callee && site.callee->getBuiltinID() != 0 && !site.meaning &&
      program.context.BuiltinInfo.isUnevaluated(site.callee->getBuiltinID()))
    return program.constantOf(call).value_or(unknown(call.getType()));
  if (const auto *scalar =
          dyn_cast<clang::CXXPseudoDestructorExpr>(call.getCallee()->IgnoreParens()))
    return eval(scalar->getBase());

  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(site.callee);
  const auto *member = dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (method && member) {
    site.self = {eval(member->getBase()), member->getBase()};
  } else if (method && llvm::isa<clang::CXXOperatorCallExpr>(call) && !sources.empty()) {
    site.self = {eval(sources.front()), sources.front()};
    sources = sources.drop_front();
  } else if (!site.callee) {
    site.callee = program.functionAt(valueOf(call.getCallee()));
    site.meaning = site.callee ? program.meaningOf(site.callee) : nullptr;
  }
  if (site.self && method->isVirtual() && !(member && member->hasQualifier()))
    site.isVirtual = const_cast<clang::CXXMethodDecl *>(method)->getDevirtualizedMethod(
                         site.self->source->IgnoreParenBaseCasts(), false) != method;
  site.arguments = evalArguments(sources);

  if (site.self && method->isTrivial() && llvm::isa<clang::CXXDestructorDecl>(method))
    return unknown(Type::I64);
  if (site.self && method->isTrivial() && site.arguments.size() == 1) {
    const clang::QualType type = method->getFunctionObjectParameterType();
    // Each side is reported where it is written, so the copy goes by way of a temporary.
    const Expr copy = newObject(&call);
    assign(copy, type, site.arguments.front().value, site.arguments.front().source);
    assign(site.self->value, type, copy, site.self->source);
    return site.self->value;
  }
  const Expr result = callFunction(site);
  if (const clang::QualType callee = call.getCallee()->getType();
      !site.callee && !onDevice && callee->isFunctionPointerType() &&
      callee->getPointeeType()->castAs<clang::FunctionType>()->getNoReturnAttr())
    endPath();
  return result;
}

Expr Walker::callFunction(const CallSite &call) {
  if (!state.live)
    return unknown(call.expression.getType());
  if (const std::optional<Expr> result = evalLibraryCall(*this, call))
    return *result;
  Function definition = call.callee ? program.definitionOf(call.callee) : nullptr;
  // What a lambda turns into as a function pointer has an empty body.
  if (const auto *invoker = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
      invoker && invoker->isLambdaStaticInvoker())
    definition = invoker->getParent()->isGenericLambda()
                     ? nullptr
                     : invoker->getParent()->getLambdaCallOperator();
  // The static callee's launches are still worth seeing, though an override may run instead.
  const bool followsCallee =
      definition && (!call.isVirtual || (!onDevice && program.leadsToLaunch(definition))) &&
      !llvm::isa<clang::CXXDestructorDecl>(definition) && shouldInline(definition);
  Expr result = followsCallee ? inlineCall(definition, call.self ? call.self->value : Expr(),
                                           call.arguments, call.expression)
                              : callOpaque(call);
  if (followsCallee && call.isVirtual)
    result = callOpaque(call);
  if (launches && meaningAs<lib::HostElements>(call.meaning))
    launches->hostMemory.addElements(result, call);
  if (call.callee && call.callee->isNoReturn()) {
    if (kernel)
      kernel->add(&call.expression,
                  op::Effect{call.callee->getNameAsString(), op::Effect::Kind::Trap});
    endPath();
  }
  return result;
}

bool Walker::shouldInline(Function definition) {
  if (llvm::is_contained(llvm::map_range(frames, [](const Frame &frame) { return frame.function; }),
                         definition))
    return false;
  const bool matters = onDevice || program.leadsToLaunch(definition);
  if (frames.size() > kMaxCallDepth) {
    hitLimit |= matters;
    return false;
  }
  if (matters)
    return !constants_ || ownerOf(definition) == entryFunction ||
           program.summaryOf(definition).launches.empty();
  const auto helpers = llvm::count_if(
      frames, [&](const Frame &frame) { return !program.leadsToLaunch(frame.function); });
  return static_cast<size_t>(helpers) < kMaxHelperDepth &&
         program.summaryOf(definition).nodes <= kMaxHelperNodes;
}

Expr Walker::inlineCall(Function definition, const Expr &self, const Arguments &arguments,
                        const Ast &call) {
  // A constructor or a lambda is the object that the expression stands for.
  const Expr result =
      newObject(llvm::isa<clang::CallExpr>(call) ? &call : static_cast<const void *>(definition));
  const bool isUsers = program.file.sources.isUser(call.getBeginLoc());
  frames.push_back({.function = definition,
                    .call = isUsers ? locate(call) : Location(),
                    .self = self,
                    .result = result});
  if (clang::isLambdaCallOperator(definition)) {
    Frame &lambda = frames.back();
    const clang::CXXRecordDecl *type = llvm::cast<clang::CXXMethodDecl>(definition)->getParent();
    clang::FieldDecl *captured = nullptr;
    const bool hasLayout = layout.sizeOf(program.context.getCanonicalTagType(type)) > 0;
    if (hasLayout)
      type->getCaptureFields(lambda.captures, captured);
    lambda.closure = self;
    // `[*this]` holds the object itself.
    const Expr place = advance(self, captured ? layout.offsetOf(*captured).value_or(0) : 0);
    if (captured || !hasLayout)
      lambda.self =
          captured && !captured->getType()->isPointerType() ? place : read(place, Type::Pointer, 8);
  }
  for (const auto [index, parameter] : llvm::enumerate(definition->parameters())) {
    const Expr address = newVariable(*parameter);
    if (parameter->getIdentifier() && !llvm::is_contained(names_[parameter->getName()], parameter))
      names_[parameter->getName()].push_back(parameter);
    if (index < arguments.size() && !parameter->isInvalidDecl())
      assign(address, parameter->getType(), arguments[index].value, nullptr);
  }

  const std::vector<Expr> path = state.path;
  const int endedBefore = deadEnds;
  {
    const llvm::SaveAndRestore outerJumps(jumps);
    const llvm::SaveAndRestore<std::vector<Breakable>> outerBreakables(breakables, {});
    walkBody(definition);
  }
  Frame frame = std::move(frames.back());
  frames.pop_back();
  for (State &returned : llvm::reverse(frame.returns))
    join(std::move(returned));
  if (deadEnds == endedBefore) {
    state.path = path;
    state.live = true;
  }
  for (const Expr &local : frame.locals)
    state.memory.destroy(local);
  const Expr value = load(result, definition->getReturnType(), nullptr);
  // Each branch copies the list of objects.
  if (definition->getReturnType()->isScalarType() || definition->getReturnType()->isReferenceType())
    state.memory.destroy(result);
  return value;
}

void Walker::walkBody(Function definition) {
  if (!onDevice)
    coverage_.functions.insert(definition);
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(definition)) {
    for (const clang::CXXCtorInitializer *part : constructor->inits()) {
      const clang::FieldDecl *field = part->getAnyMember();
      const clang::QualType type = field ? field->getType() : part->getInit()->getType();
      std::optional<int64_t> offset;
      if (field)
        offset = offsetOfMember(layout, *part);
      else if (part->isDelegatingInitializer())
        offset = 0;
      else if (part->isBaseInitializer() && !type.isNull())
        offset = layout.offsetOf(constructor->getParent(), type);
      initializePart(frames.back().self, offset, type, part->getInit());
    }
  }
  walk(definition->getBody());
}

} // namespace cudalaunch
