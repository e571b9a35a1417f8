// What code that the walk does not follow may do to the variables that the walk knows.
#include "lint/extract/LibraryCalls.h"
#include "lint/extract/Mutation.h"

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

/// Forgets what the pointers in an object lead to, unless they point to const.
void forgetPointees(Walker &walker, const Expr &address, clang::QualType type, bool stayReachable) {
  const std::optional<int64_t> start = offsetOf(address).known();
  std::vector<Expr> pointers;
  for (const auto &[offset, cell] : walker.state.memory.cellsOf(rootOf(address))) {
    if (cell.value.type() != Type::Pointer)
      continue;
    const std::vector<Scalar> &scalars = walker.layout.scalarsOf(type);
    const auto scalar = std::ranges::find(scalars, offset - start.value_or(0), &Scalar::offset);
    const clang::QualType pointee =
        start && scalar != scalars.end() ? scalar->declared->getPointeeType() : clang::QualType();
    if (pointee.isNull() || !pointee.isConstQualified())
      pointers.push_back(cell.value);
  }
  for (const Expr &pointer : pointers)
    if (const Function callback = walker.program.functionAt(pointer);
        callback && !callback->hasAttr<clang::CUDAGlobalAttr>())
      walker.forgetWritesOf(callback);
    else
      walker.forgetReachable(pointer, stayReachable);
}

Walker::Range rangeOf(Program &program, const CallSite &call) {
  const auto isCallback = [&](const Argument &argument) {
    const clang::CXXRecordDecl *record =
        argument.source ? argument.source->getType()->getAsCXXRecordDecl() : nullptr;
    const Function function = program.functionAt(argument.value);
    return (function && !function->hasAttr<clang::CUDAGlobalAttr>()) ||
           (record && !callOperatorsOf(program, *record).empty());
  };
  if (!call.callee || llvm::any_of(call.arguments, isCallback))
    return Walker::Range::ReachableLater;
  if (call.meaning && !meaningAs<lib::HostElements>(call.meaning))
    return Walker::Range::Target;
  // A function of the C library keeps no pointer to a size.
  return call.callee->isExternC() && !program.isUnknown(call.callee)
             ? Walker::Range::Reachable
             : Walker::Range::ReachableLater;
}

/// A library's const method only looks at its object.
bool mayRunCallbacks(Program &program, const CallSite &call) {
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  return !method || !method->isConst() || method->getOverloadedOperator() == clang::OO_Call ||
         program.file.sources.isUser(method->getLocation());
}

} // namespace

void Walker::forgetVariablesOf(const clang::Stmt *code) {
  forEachMutableUse(code, [&](const clang::VarDecl &variable, const Ast &) {
    if (variable.hasGlobalStorage() || frames.back().captures.contains(&variable) ||
        state.memory.holds(objectFor(variable.getCanonicalDecl())))
      forgetReachable(referentOf(variable), false);
  });
  forEachPart(code, [&](const clang::Stmt &part) {
    if (const auto *call = dyn_cast<clang::CallExpr>(&part))
      forgetWritesOf(call->getDirectCallee());
    return true;
  });
}

void Walker::forgetWritesOf(Function function) {
  if (onDevice)
    return;
  if (!globals_) {
    globals_.emplace();
    for (const Function reached : program.reachableFrom(entryFunction))
      globals_->insert_range(program.summaryOf(reached).globals);
  }
  if (!function || program.file.sources.isUser(function->getLocation())) {
    launches->setSharedLimit(nullptr, Expr());
    // It may write through a pointer that a global holds.
    const size_t exposed = countExposed();
    for (const clang::VarDecl *global : *globals_)
      for (const auto &[offset, cell] : state.memory.cellsOf(objectFor(global)))
        expose(cell.value);
    if (countExposed() > exposed)
      clobber();
  }
  const Function definition = function ? program.definitionOf(function) : nullptr;
  bool callsUnknown = !function || program.isUnknown(function);
  if (definition && program.file.sources.isUser(definition->getLocation()))
    for (const Function reached : program.reachableFrom(definition)) {
      callsUnknown |= program.summaryOf(reached).callsUnknown;
      for (const clang::VarDecl *global : program.summaryOf(reached).writes)
        if (program.isWritten(*global))
          forget(variableAddress(*global), 0);
    }
  if (!callsUnknown)
    return;
  launches->noteUnknownCall();

  // It may call back into this file.
  for (const clang::VarDecl *global : *globals_)
    if ((program.isWritten(*global) && !global->isStaticLocal()) ||
        program.isWrittenElsewhere(*global))
      distrust(variableAddress(*global));
}

void Walker::escapeClosure(const Argument &argument, const clang::CXXRecordDecl &closure) {
  const Function body = closure.getLambdaCallOperator();
  if (!body || !body->getBody())
    return;
  const auto forgetWritten = [&](bool throughPointers) {
    if (layout.sizeOf(argument.source->getType()) == 0)
      return forgetVariablesOf(body->getBody());
    for (const auto [capture, field] : llvm::zip(closure.captures(), closure.fields())) {
      const auto *variable =
          capture.capturesVariable() ? dyn_cast<clang::VarDecl>(capture.getCapturedVar()) : nullptr;
      const Expr place = advance(argument.value, layout.offsetOf(*field).value_or(0));
      const Expr copy = field->getType()->isReferenceType() ? read(place, Type::Pointer, 8) : place;
      if (field->getType()->isReferenceType() &&
          (!variable || mayWrite(body->getBody(), *variable)))
        forgetReachable(copy, true);
      else if (throughPointers)
        forgetPointees(*this, copy, field->getType().getNonReferenceType(), true);
    }
  };
  // Whoever is handed a lambda is taken to call it, any number of times.
  forgetWritten(false);
  if (!onDevice && program.leadsToLaunch(body) && shouldInline(body))
    inlineCall(body, argument.value, {}, *argument.source);
  forgetWritten(true);
  forgetWritesOf(body);
}

void Walker::escape(const Argument &argument, Range range, bool overwrites) {
  const Ast *source = argument.source;
  if (!source || source->getType().isNull())
    return;
  const clang::QualType type = source->getType();
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record && record->isLambda())
    return escapeClosure(argument, *record);
  if (const Function callback = program.functionAt(argument.value);
      callback && !callback->hasAttr<clang::CUDAGlobalAttr>())
    return forgetWritesOf(callback);
  if (record && range != Range::Target)
    for (const Function method : callOperatorsOf(program, *record))
      forgetWritesOf(method);

  const bool isObject = source->isGLValue() || record;
  if (!isObject && !type->isPointerType())
    return;
  const auto *address = dyn_cast<clang::UnaryOperator>(source->IgnoreParenCasts());
  const bool isOneValue = address && address->getOpcode() == clang::UO_AddrOf &&
                          !llvm::isa<clang::ArraySubscriptExpr>(address->getSubExpr());
  const clang::QualType target = isObject ? type : type->getPointeeType();
  // Of a large object, the callee may read any part, or none.
  if (Access *load = source->isGLValue() && !overwrites
                         ? this->record(AccessKind::Load, argument.value, type, source)
                         : nullptr)
    load->needsAlignment &= load->bytes == load->width;
  if (range != Range::Target)
    forgetPointees(*this, argument.value,
                   isOneValue && !isObject ? address->getSubExpr()->getType() : target,
                   range == Range::ReachableLater);
  if (target.isConstQualified() || (record && !source->isGLValue()))
    return;
  if (isObject || rootOf(argument.value).op() == Op::Object ||
      rootOf(argument.value).op() == Op::Select || state.memory.holds(rootOf(argument.value)))
    forget(argument.value,
           isObject ? layout.sizeOf(type)
                    : (isOneValue ? layout.sizeOf(address->getSubExpr()->getType()) : 0));
  if (range == Range::ReachableLater)
    expose(argument.value);
}

Expr Walker::callOpaque(const CallSite &call) {
  const auto &[expression, callee, meaning, self, arguments, isVirtual] = call;
  const Range range = rangeOf(program, call);
  const Expr result =
      expression.isGLValue() ? unknown(Type::Pointer) : unknown(expression.getType());
  if (kernel) {
    recordCall(*this, call, result);
  } else {
    launches->noteCall(call);
    if (!callee || isVirtual || program.file.sources.isUser(callee->getLocation()))
      forgetWritesOf(isVirtual ? nullptr : callee);
    if (range == Range::ReachableLater && mayRunCallbacks(program, call))
      clobber();
  }

  // The toolkit's small number types, such as half, are read and written through their operators.
  const auto *operation = dyn_cast<clang::CXXOperatorCallExpr>(&expression);
  const bool assigns = operation && operation->isAssignmentOp() && (self || !arguments.empty());
  const bool steps = operation && (operation->getOperator() == clang::OO_PlusPlus ||
                                   operation->getOperator() == clang::OO_MinusMinus);
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  if (self && !self->source)
    forget(self->value, layout.sizeOf(expression.getType()));
  else if (self && !(method && method->isStatic()))
    escape(*self, range, assigns && operation->getOperator() == clang::OO_Equal);
  for (const Argument &argument : arguments)
    escape(argument, range);
  if (assigns || steps) {
    const Argument &target = self ? *self : arguments.front();
    record(AccessKind::Store, target.value, target.source->getType(), target.source);
    if (assigns)
      return target.value;
  }

  if (result.op() != Op::Unknown)
    return result;
  // `image.width()` is the same each time, which ties the grid to the kernel's arguments. What the
  // user's own method returns may follow a global, which a fix must not overlook.
  uint64_t id = result.value();
  if (self && method && method->isConst() &&
      !(isStrict && program.file.sources.isUser(method->getLocation()))) {
    id = mixHash(hashText(program.keyOf(method)), self->value.hash());
    id = mixHash(id, read(self->value, Type::I64, 8).hash());
    for (const Argument &argument : arguments)
      id = mixHash(id, argument.value.hash());
  }
  const Expr named = Expr::leaf(Op::Unknown, result.type(), static_cast<int64_t>(id),
                                method ? program.text.nameFor(expression) : "");
  launches->noteResult(call, named);
  return named;
}

} // namespace cudalaunch
