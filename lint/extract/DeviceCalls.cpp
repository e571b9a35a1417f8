// The operations that a call in a kernel amounts to, when the walk does not enter it.
#include "lint/extract/LibraryCalls.h"
#include "lint/extract/TileCalls.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

Arguments operandsOf(const CallSite &call) {
  Arguments all = call.arguments;
  if (call.self)
    all.push_back(*call.self);
  return all;
}

/// Whether the call's value goes into a variable that is then only used under further conditions.
bool isResultGuarded(const Walker &walker, const clang::Expr &call) {
  const clang::ValueDecl *variable =
      walker.currentVariable && walker.currentVariable->hasInit() &&
              walker.currentVariable->getInit()->IgnoreParenCasts() == &call
          ? walker.currentVariable
          : nullptr;
  const clang::Expr *target = nullptr;
  if (const auto *copy = llvm::dyn_cast_or_null<clang::BinaryOperator>(walker.currentStatement);
      copy && copy->getOpcode() == clang::BO_Assign &&
      copy->getRHS()->IgnoreParenCasts() == &call) {
    target = copy->getLHS()->IgnoreParens();
    variable = llvm::dyn_cast_or_null<clang::VarDecl>(target->getReferencedDeclOfCallee());
  }

  const auto isUse = [&](const clang::Stmt &part) {
    const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
    return name && name != target && name->getDecl() == variable;
  };
  bool isGuarded = variable != nullptr;
  forEachPart(walker.frames.back().function->getBody(), [&](const clang::Stmt &part) {
    const auto *branch = dyn_cast<clang::IfStmt>(&part);
    const auto *choice = dyn_cast<clang::ConditionalOperator>(&part);
    const clang::Expr *condition =
        branch ? branch->getCond() : (choice ? choice->getCond() : nullptr);
    if (condition && !anyPart(&part, [&](const clang::Stmt &inner) { return &inner == &call; })) {
      isGuarded &= !anyPart(condition, isUse);
      return false;
    }
    isGuarded &= !isUse(part);
    return isGuarded;
  });
  return isGuarded;
}

/// Whether a function object works on its arguments and members alone, as a reduction's does.
bool onlyCombines(Walker &walker, const clang::CXXRecordDecl &functor) {
  Program &program = walker.program;
  bool reachesOut = llvm::any_of(functor.fields(), [](const clang::FieldDecl *field) {
    return !field->getType()->getPointeeType().isNull();
  });
  const auto look = [&](const clang::Stmt &part) {
    const auto *value = dyn_cast<clang::Expr>(&part);
    const auto *name = dyn_cast<clang::DeclRefExpr>(&part);
    const auto *variable = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    const auto *call = dyn_cast<clang::CallExpr>(&part);
    const Function callee = call ? call->getDirectCallee() : nullptr;
    reachesOut |= llvm::isa<clang::AsmStmt>(part) ||
                  (variable && variable->hasGlobalStorage() && !variable->isConstexpr()) ||
                  (callee && program.isUnknown(callee)) ||
                  (value && !llvm::isa<clang::CXXThisExpr>(value) && !value->getType().isNull() &&
                   value->getType()->isObjectPointerType());
    return !reachesOut;
  };
  for (const Function method : callOperatorsOf(program, functor)) {
    const Function written = method->getTemplateInstantiationPattern()
                                 ? method->getTemplateInstantiationPattern()
                                 : method;
    reachesOut |= !program.definitionOf(written) || program.isIncomplete(written);
    for (const Function reached : program.reachableFrom(written))
      forEachPart(reached->getBody(), look);
  }
  return !reachesOut;
}

/// Whether it is a `cuda::pipeline<cuda::thread_scope_thread>`.
bool isThreadsOwnPipeline(const clang::Expr *value) {
  const auto *type = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      value && !value->getType().isNull() ? value->getType()->getAsCXXRecordDecl() : nullptr);
  if (!type || type->getName() != "pipeline" ||
      type->getTemplateArgs()[0].getKind() != clang::TemplateArgument::Integral)
    return false;
  const clang::TemplateArgument &scope = type->getTemplateArgs()[0];
  const clang::EnumDecl *scopes = scope.getIntegralType()->getAsEnumDecl();
  return scopes && llvm::any_of(scopes->enumerators(), [&](const clang::EnumConstantDecl *one) {
           return one->getName() == "thread_scope_thread" &&
                  llvm::APSInt::isSameValue(one->getInitVal(), scope.getAsIntegral());
         });
}

/// Each method returns roughly how many instructions the call takes.
class CallRecorder {
public:
  CallRecorder(Walker &walker, const CallSite &call)
      : w_(walker), call_(call),
        name_(call.callee ? nameBeforePrelude(call.callee->getNameAsString()) : "") {}

  double operator()(const auto &) {
    const bool isUsers =
        !call_.callee || w_.program.file.sources.isUser(call_.callee->getLocation());
    w_.addGap(&call_.expression,
              !call_.callee
                  ? "a call through a pointer"
                  : std::string(call_.isVirtual ? "the virtual call of '" : "the call of '") +
                        name_ + "'",
              isUsers);
    return kUsual;
  }

  double operator()(const lib::Pure &model) { return pure(model.instructions); }
  double operator()(const lib::Arithmetic &model) { return pure(model.instructions); }
  double operator()(const lib::Formula &model) { return pure(model.instructions); }
  double operator()(const lib::MakeVector &) { return pure(kUsual); }
  double operator()(const lib::CopyBytes &) {
    return reachesMemory() ? (*this)(lib::Unmodelled()) : kUsual;
  }
  double operator()(const lib::Effect &model) {
    return add(op::Effect{name_, model.kind, model.isUncounted}, kUsual);
  }
  double operator()(const lib::Fence &model) { return add(op::Fence{name_, model.scope}); }
  double operator()(const lib::HostCall &model) {
    return model.kind == HostEvent::Kind::Clock && call_.arguments.empty()
               ? (*this)(lib::Effect{op::Effect::Kind::Clock})
               : (*this)(lib::Unmodelled());
  }
  double operator()(const lib::TextureFetch &model) {
    if (std::ssize(call_.arguments) == 1 + model.coordinates)
      w_.kernel->addFetch(call_.expression, call_.arguments.front().value, call_.arguments[1].value,
                          model.coordinates > 1 ? std::optional(call_.arguments[2].value)
                                                : std::nullopt);
    return pure(kUsual);
  }
  double operator()(const lib::GroupQuery &) {
    return add(op::Collective{name_, Scope::Group, 0, Expr::constant(0, Type::Pointer)}, kUsual);
  }

  double operator()(const lib::Barrier &model) {
    op::Barrier barrier{name_, scopeOf(model.scope)};
    // A tile names its own lanes.
    if (model.scope == Scope::Warp && !model.takesMask)
      barrier.mask = Expr();
    if (model.takesMask && !call_.arguments.empty())
      barrier.mask = cast(call_.arguments.front().value, Type::U32);
    return add(std::move(barrier));
  }

  double operator()(const lib::Collective &model) {
    const Arguments operands = operandsOf(call_);
    if (llvm::none_of(operands, [&](const Argument &one) { return isPointerToMemory(one); }) &&
        isThreadsOwnPipeline(operands.empty() ? &call_.expression : operands.back().source))
      return (*this)(lib::Fence{Scope::Block});
    // With a count of the valid items, a smaller block may do.
    const bool takesCount = call_.arguments.size() > 1 && call_.callee->getNumParams() > 1 &&
                            call_.callee->parameters().back()->getType()->isIntegerType();
    const bool isRun = !llvm::isa<clang::CXXConstructorDecl>(call_.callee);
    if (!isRun)
      w_.kernel->storages[call_.self->value] =
          w_.kernel->lastStorages[call_.callee->getDeclContext()] =
              call_.arguments.empty() ? Expr() : call_.arguments.front().value;
    add(op::Collective{name_, scopeOf(model.scope),
                       isRun && !takesCount ? blockThreadsOf(call_) : 0,
                       isRun ? storageOf(w_, call_) : Expr::constant(0, Type::Pointer)});
    return llvm::any_of(call_.arguments,
                        [&](const Argument &argument) { return isPointerToMemory(argument); })
               ? (*this)(lib::Unmodelled())
               : kUsual;
  }

  double operator()(const lib::WarpOp &model) {
    const size_t first = model.takesMask ? 1 : 0;
    const auto argument = [&](size_t index, const Expr &otherwise) {
      return index < call_.arguments.size() ? call_.arguments[index].value : otherwise;
    };
    op::WarpOp operation{name_, model.kind,
                         model.takesMask ? cast(argument(0, {}), Type::U32) : Expr()};
    if (operation.isShuffle()) {
      operation.lane = argument(first + 1, {});
      operation.width = argument(first + 2, Expr::constant(32));
      operation.isResultGuarded = isResultGuarded(w_, call_.expression);
      operation.origin = w_.kernel->provenance.originOf(argument(first, {}));
      operation.result = origin.emplace(w_.kernel->newOrigin());
    }
    return add(std::move(operation));
  }

  /// The Origin that the call sets, if any.
  std::optional<Expr> origin;

private:
  static constexpr double kUsual = 4, kBuiltIn = 2;

  /// A tile may span several warps.
  Scope scopeOf(Scope listed) const {
    const Arguments operands = operandsOf(call_);
    return listed == Scope::Warp &&
                   llvm::any_of(operands,
                                [](const Argument &operand) {
                                  const clang::CXXRecordDecl *type =
                                      operand.source ? operand.source->IgnoreParenImpCasts()
                                                           ->getType()
                                                           ->getAsCXXRecordDecl()
                                                     : nullptr;
                                  return type && tileSize(*type, false) > kWarpSize;
                                })
               ? Scope::Group
               : listed;
  }

  template <class What> double add(What what, double instructions = kBuiltIn) {
    w_.kernel->add(&call_.expression, std::move(what));
    return instructions;
  }

  bool isPointerToMemory(const Argument &argument) const {
    return argument.source && argument.source->getType()->isPointerType() &&
           !argument.value.is(0) && !w_.isTracked(argument.value);
  }

  /// What it does through a reference to a number type, such as half, is recorded as accesses.
  bool reachesMemory() const {
    return llvm::any_of(operandsOf(call_), [&](const Argument &argument) {
      const clang::Expr *source = argument.source;
      const bool mayWrite = source && source->isGLValue() &&
                            !source->getType().isConstQualified() &&
                            !llvm::isa<clang::CXXOperatorCallExpr>(call_.expression);
      return isPointerToMemory(argument) ||
             ((mayWrite || !source) && !w_.isTracked(argument.value));
    });
  }

  double pure(double instructions) {
    return reachesMemory() ? add(op::Effect{name_}, instructions) : instructions;
  }

  Walker &w_;
  const CallSite &call_;
  std::string name_;
};

} // namespace

void recordCall(Walker &walker, const CallSite &call, const Expr &result) {
  for (const Argument &argument : operandsOf(call))
    walker.markEscaped(argument.value);
  CallRecorder recorder(walker, call);
  const bool runsUserCode = llvm::any_of(call.arguments, [&](const Argument &argument) {
    const clang::CXXRecordDecl *type =
        argument.source ? argument.source->getType()->getAsCXXRecordDecl() : nullptr;
    return argument.value.op() == Op::Function ||
           (type && !callOperatorsOf(walker.program, *type).empty() &&
            !(meaningAs<lib::Collective>(call.meaning) && onlyCombines(walker, *type)));
  });
  const double instructions = call.meaning && !runsUserCode ? std::visit(recorder, *call.meaning)
                                                            : recorder(lib::Unmodelled());
  if (recorder.origin)
    walker.kernel->provenance.setOrigin(result, *recorder.origin);
  else if (meaningAs<lib::Pure>(call.meaning) || meaningAs<lib::Arithmetic>(call.meaning) ||
           meaningAs<lib::Formula>(call.meaning))
    walker.kernel->provenance.derive(
        result, llvm::map_to_vector(operandsOf(call), std::mem_fn(&Argument::value)));
  const clang::QualType type = call.expression.getType();
  walker.kernel->tally(!type.isNull() && type->isDoubleType() ? &Work::doubles : &Work::others,
                       instructions);
}

} // namespace cudalaunch
