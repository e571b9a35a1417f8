#include "lint/extract/Mutation.h"
#include "lint/extract/Walker.h"

#include <clang/AST/StmtVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;
using Ast = clang::Expr;

Expr compare(clang::BinaryOperatorKind kind, Expr a, Expr b) {
  if (a.type() == Type::Pointer && rootOf(a) == rootOf(b)) {
    a = offsetOf(a);
    b = offsetOf(b);
  }
  switch (kind) {
  case clang::BO_LT:
    return binary(Op::Lt, a, b);
  case clang::BO_GT:
    return binary(Op::Lt, b, a);
  case clang::BO_LE:
    return binary(Op::Le, a, b);
  case clang::BO_GE:
    return binary(Op::Le, b, a);
  case clang::BO_EQ:
    return binary(Op::Eq, a, b);
  default:
    return negation(binary(Op::Eq, a, b));
  }
}

/// The expression that a node only wraps, if it does.
const clang::Expr *wrappedBy(const clang::Expr &node) {
  if (const auto *full = dyn_cast<clang::ConstantExpr>(&node))
    return full->getSubExpr();
  if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&node))
    return argument->getExpr();
  if (const auto *initializer = dyn_cast<clang::CXXDefaultInitExpr>(&node))
    return initializer->getExpr();
  if (const auto *parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&node))
    return parameter->getReplacement();
  if (const auto *rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(&node))
    return rewritten->getSemanticForm();
  if (const auto *list = dyn_cast<clang::InitListExpr>(&node);
      list && list->isGLValue() && list->getNumInits() == 1)
    return list->getInit(0);
  return node.IgnoreParens() == &node ? nullptr : node.IgnoreParens();
}

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): Clang's visitors dispatch so.
class Expressions : public clang::ConstStmtVisitor<Expressions, Expr> {
public:
  explicit Expressions(Walker &walker) : w_(walker) {}

  Expr evaluate(const Ast &expression) {
    const auto *call = dyn_cast<clang::CallExpr>(&expression);
    if (const WrittenLaunch *written =
            call ? w_.program.launchAt(launchLocation(*call)) : nullptr) {
      if (w_.launches)
        return w_.launches->evalLaunch(*call, *written);
      w_.addGap(call, "a launch from the device");
      for (const Argument &argument : w_.evalArguments({call->getArgs(), call->getNumArgs()}))
        w_.markEscaped(argument.value);
      return w_.unknown(Type::U32);
    }
    if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&expression))
      return w_.makeClosure(*lambda);
    return expression.getType().isNull() || expression.isTypeDependent()
               ? w_.evalUnknown(expression)
               : Visit(&expression);
  }

  /// Every kind without a method of its own.
  Expr VisitExpr(const Ast *expression) {
    const std::optional<Expr> constant =
        expression->isPRValue() ? w_.program.constantOf(*expression) : std::nullopt;
    return constant ? *constant : w_.evalUnknown(*expression);
  }

  Expr VisitCallExpr(const clang::CallExpr *call) { return w_.evalCall(*call); }
  Expr VisitCXXThisExpr(const clang::CXXThisExpr *) { return w_.frames.back().self; }
  Expr VisitCompoundLiteralExpr(const clang::CompoundLiteralExpr *literal) {
    return temporary(*literal, literal->getInitializer());
  }
  Expr VisitCXXNullPtrLiteralExpr(const clang::CXXNullPtrLiteralExpr *) {
    return Expr::constant(0, Type::Pointer);
  }
  Expr VisitStringLiteral(const clang::StringLiteral *literal) { return text(*literal); }
  Expr VisitPredefinedExpr(const clang::PredefinedExpr *name) { return text(*name); }
  Expr VisitSourceLocExpr(const clang::SourceLocExpr *place) {
    return place->isIntType() ? VisitExpr(place) : text(*place);
  }
  Expr VisitMaterializeTemporaryExpr(const clang::MaterializeTemporaryExpr *made) {
    return temporary(*made, made->getSubExpr());
  }
  Expr VisitCXXConstructExpr(const clang::CXXConstructExpr *made) { return temporary(*made, made); }
  Expr VisitInitListExpr(const clang::InitListExpr *made) {
    return made->getType()->isVoidType() ? w_.evalUnknown(*made) : temporary(*made, made);
  }
  Expr VisitCXXParenListInitExpr(const clang::CXXParenListInitExpr *made) {
    return temporary(*made, made);
  }
  Expr VisitCXXStdInitializerListExpr(const clang::CXXStdInitializerListExpr *made) {
    return temporary(*made, made);
  }
  Expr VisitImplicitValueInitExpr(const clang::ImplicitValueInitExpr *made) {
    return temporary(*made, made);
  }
  Expr VisitCXXScalarValueInitExpr(const clang::CXXScalarValueInitExpr *made) {
    return temporary(*made, made);
  }

  Expr VisitCXXBindTemporaryExpr(const clang::CXXBindTemporaryExpr *bound) {
    const Expr address = w_.eval(bound->getSubExpr());
    w_.addCleanup(address, bound->getType(), bound);
    return address;
  }

  Expr VisitExprWithCleanups(const clang::ExprWithCleanups *full) {
    const size_t outer = w_.frames.back().cleanups.size();
    const Expr value = w_.eval(full->getSubExpr());
    w_.runCleanups(outer);
    w_.frames.back().cleanups.resize(outer);
    return value;
  }

  Expr VisitUnaryExprOrTypeTraitExpr(const clang::UnaryExprOrTypeTraitExpr *trait) {
    return w_.layout.sizeOf(trait->getTypeOfArgument().getNonReferenceType()) == 0
               ? w_.unknown(trait->getType())
               : VisitExpr(trait);
  }

  Expr VisitOpaqueValueExpr(const clang::OpaqueValueExpr *opaque) {
    return w_.opaqueValues.contains(opaque) ? w_.opaqueValues[opaque] : w_.evalUnknown(*opaque);
  }

  Expr VisitAbstractConditionalOperator(const clang::AbstractConditionalOperator *choice) {
    if (const auto *shortForm = dyn_cast<clang::BinaryConditionalOperator>(choice)) {
      const Expr common = w_.eval(shortForm->getCommon());
      w_.opaqueValues[shortForm->getOpaqueValue()] = common;
    }
    return choose(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
  }

  Expr VisitArraySubscriptExpr(const clang::ArraySubscriptExpr *subscript) {
    const Expr base = w_.eval(subscript->getBase());
    const Expr index = w_.valueOf(subscript->getIdx());
    if (w_.kernel)
      w_.kernel->addSubscript(*subscript, base, index, w_.variableAt(rootOf(base)));
    const Expr element = w_.element(base, index, subscript->getType());
    w_.noteElement(element, base, subscript->getBase()->IgnoreParenImpCasts()->getType());
    return element;
  }

  Expr VisitCXXNewExpr(const clang::CXXNewExpr *allocation) {
    const Function allocator = allocation->getOperatorNew();
    const bool isPlaced = allocator && allocator->isReservedGlobalPlacementOperator() &&
                          allocation->getNumPlacementArgs() == 1;
    if (!isPlaced || allocation->isArray())
      w_.addGap(allocation, "operator new");
    const Expr address = isPlaced ? w_.valueOf(allocation->getPlacementArg(0)) : w_.newAllocation();
    if (w_.launches && allocator && allocator->isReplaceableGlobalAllocationFunction() &&
        !allocator->isDefined())
      w_.launches->hostMemory.add(address, *allocation, "new allocates it here");
    if (allocation->isArray())
      return address;
    // Built aside, since nothing is recorded of an initialiser's own stores.
    const clang::QualType type = allocation->getAllocatedType();
    const Expr built = w_.onDevice ? w_.newObject(allocation) : address;
    w_.initialize(built, type, allocation->getInitializer());
    if (w_.onDevice && allocation->hasInitializer())
      w_.assign(address, type, w_.load(built, type, nullptr), allocation);
    return address;
  }

  Expr VisitStmtExpr(const clang::StmtExpr *block) {
    const clang::CompoundStmt *body = block->getSubStmt();
    if (body->body_empty() || !llvm::isa<Ast>(body->body_back())) {
      w_.walk(body);
      return w_.unknown(block->getType());
    }
    for (const clang::Stmt *statement : llvm::drop_end(body->body()))
      w_.walk(statement);
    return w_.eval(llvm::cast<Ast>(body->body_back()));
  }

  Expr VisitCXXThrowExpr(const clang::CXXThrowExpr *thrown) {
    w_.addGap(thrown, "an exception", true);
    w_.endPath();
    return w_.unknown(Type::I64);
  }

  Expr VisitDeclRefExpr(const clang::DeclRefExpr *name) { return named(*name->getDecl(), *name); }

  Expr VisitMemberExpr(const clang::MemberExpr *member) {
    const Expr base = w_.eval(member->getBase());
    const auto *field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    if (!field)
      return named(*member->getMemberDecl(), *member);
    const std::optional<int64_t> offset = w_.layout.offsetOf(*field);

    if (!offset || base.type() != Type::Pointer)
      return w_.havoc(Type::Pointer, {base});
    const Expr address = advance(base, *offset);
    if (field->getType()->isReferenceType())
      return w_.load(address, field->getType(), member);
    // An object that was built elsewhere still has what all its constructors give it.
    if (!w_.onDevice && rootOf(base).op() != Op::Object && field->getType()->isIntegerType() &&
        !w_.state.memory.cellsOf(rootOf(address)).contains(offsetOf(address).value()))
      if (const std::optional<int64_t> value = w_.program.onlyValueOf(*field))
        w_.write(address,
                 Expr::constant(*value, w_.layout.scalarType(field->getType()).value_or(Type::I64)),
                 static_cast<int>(w_.layout.sizeOf(field->getType())));
    return address;
  }

  Expr VisitCastExpr(const clang::CastExpr *conversion) {
    const Ast *source = conversion->getSubExpr();
    switch (conversion->getCastKind()) {
    case clang::CK_LValueToRValue: {
      if (const auto *member = dyn_cast<clang::MemberExpr>(source->IgnoreParens());
          member && member->refersToBitField() && w_.onDevice) {
        const Expr whole = w_.eval(member->getBase());
        if (!w_.isTracked(whole) || rootOf(whole).op() != Op::Object)
          w_.addGap(source, "a bit-field in memory");
        return w_.havoc(conversion->getType(), {whole});
      }
      // `a = b = c` does not read `b` back.
      const auto *assignment = dyn_cast<clang::BinaryOperator>(source->IgnoreParens());
      const Expr value = w_.load(w_.eval(source), conversion->getType(),
                                 assignment && assignment->isAssignmentOp() ? nullptr : source);
      // A signal handler or a `longjmp` may have set it.
      return !w_.onDevice && source->getType().isVolatileQualified() ? w_.unknown(value.type())
                                                                     : value;
    }
    case clang::CK_NullToPointer:
      return Expr::constant(0, Type::Pointer);
    case clang::CK_LValueToRValueBitCast: {
      const Expr bits = w_.eval(source);
      w_.record(AccessKind::Load, bits, source->getType(), source);
      return w_.havoc(conversion->getType(), {bits});
    }
    case clang::CK_BaseToDerived:
      return downcast(*conversion);
    case clang::CK_Dynamic:
      return w_.havoc(Type::Pointer, {w_.eval(source)});
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase: {
      Expr address = w_.eval(source);
      const clang::QualType type = source->getType();
      const clang::CXXRecordDecl *derived =
          type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
      for (const clang::CXXBaseSpecifier *base : conversion->path()) {
        const std::optional<int64_t> offset = w_.layout.offsetOf(derived, base->getType());
        address = offset ? advance(address, *offset) : w_.havoc(Type::Pointer, {address});
        derived = base->getType()->getAsCXXRecordDecl();
      }
      return address;
    }
    default:
      break;
    }
    const Expr value = w_.eval(source);
    const std::optional<Type> type = w_.layout.scalarType(conversion->getType());
    if (w_.kernel &&
        llvm::is_contained({clang::CK_BitCast, clang::CK_LValueBitCast}, conversion->getCastKind()))
      w_.kernel->addCast(*conversion, value);
    if (w_.kernel && conversion->getCastKind() == clang::CK_FloatingCast)
      w_.kernel->addPromotion(*source, conversion->getType());
    if (conversion->getCastKind() == clang::CK_Dependent)
      return conversion->isGLValue() ? w_.havoc(Type::Pointer, {value})
                                     : w_.havoc(conversion->getType(), {value});
    if (!type || !conversion->isPRValue())
      return value;
    const Expr converted = rounded(w_.convert(value, *type), conversion->getType());
    if (w_.kernel && (value.type() == Type::I64 || value.type() == Type::U64))
      w_.kernel->addNarrowing(*conversion, converted);
    return converted;
  }

  Expr VisitUnaryOperator(const clang::UnaryOperator *operation) {
    const Ast *source = operation->getSubExpr();
    const Expr operand = w_.eval(source);
    const auto number = [&](int value) {
      return w_.convert(Expr::constant(value), operand.type());
    };
    if (operation->isIncrementDecrementOp()) {
      const Expr old = w_.load(operand, source->getType(), source);
      const Expr one = old.type() == Type::Float ? Expr::real(1) : Expr::constant(1);
      w_.assign(operand, source->getType(),
                arithmetic(operation->isIncrementOp() ? clang::BO_Add : clang::BO_Sub, old,
                           source->getType(), one),
                source);
      return operation->isPrefix() ? operand : old;
    }
    switch (operation->getOpcode()) {
    case clang::UO_Minus:
      return arithmetic(clang::BO_Sub, number(0), source->getType(), operand);
    case clang::UO_Not:
      return arithmetic(clang::BO_Xor, operand, source->getType(), number(-1));
    case clang::UO_LNot:
      return negation(operand);
    case clang::UO_Deref:
      // `*p` of a type that an error touched must not pass for an int.
      return w_.layout.sizeOf(operation->getType()) == 0 &&
                     !operation->getType()->isFunctionType() && w_.onDevice
                 ? w_.havoc(Type::Pointer, {operand})
                 : operand;
    case clang::UO_AddrOf:
    case clang::UO_Plus:
    case clang::UO_Extension:
      return operand;
    default:
      return w_.evalUnknown(*operation);
    }
  }

  Expr VisitBinaryOperator(const clang::BinaryOperator *operation) {
    const Ast *left = operation->getLHS();
    const Ast *right = operation->getRHS();
    if (operation->isLogicalOp()) {
      const bool isAnd = operation->getOpcode() == clang::BO_LAnd;
      const Expr first = w_.convert(w_.valueOf(left), Type::Bool);
      Expr second = first;
      w_.branch(
          isAnd ? first : negation(first),
          [&] { second = w_.convert(w_.valueOf(right), Type::Bool); }, [] {});
      return binary(isAnd ? Op::And : Op::Or, first, second);
    }
    if (operation->isCommaOp()) {
      w_.eval(left);
      return w_.eval(right);
    }
    if (operation->isAssignmentOp()) {
      Expr value = w_.valueOf(right);
      const Expr target = w_.eval(left);
      if (const auto *compound = dyn_cast<clang::CompoundAssignOperator>(operation)) {
        const clang::QualType type = compound->getComputationLHSType();
        const Expr old = w_.load(target, left->getType(), left);
        if (w_.kernel) {
          w_.kernel->tally(*operation, value);
          w_.kernel->addPromotion(*right, left->getType());
        }
        value = arithmetic(
            clang::BinaryOperator::getOpForCompoundAssignment(operation->getOpcode()),
            w_.convert(old, w_.layout.scalarType(type).value_or(old.type())), type, value);
        value = rounded(value, left->getType());
      }
      w_.assign(target, left->getType(), value, left);
      return target;
    }
    if (operation->isPtrMemOp())
      return w_.evalUnknown(*operation);
    const Expr a = w_.valueOf(left);
    const Expr b = w_.valueOf(right);
    if (operation->getOpcode() == clang::BO_Add && b.type() == Type::Pointer)
      return arithmetic(clang::BO_Add, b, right->getType(), a);
    const Expr result =
        rounded(arithmetic(operation->getOpcode(), a, left->getType(), b), operation->getType());
    if (w_.launches) {
      w_.launches->noteArithmetic(*operation, a, b, result);
    } else if (result.op() != Op::Const) {
      w_.kernel->tally(*operation, b);
      if (operation->getOpcode() == clang::BO_Mul)
        w_.kernel->addNarrowing(*operation, result);
    }
    return result;
  }

private:
  Expr text(const Ast &literal) { return w_.newObject(&literal); }

  Expr temporary(const Ast &made, const Ast *initializer) {
    const Expr address = w_.newObject(&made);
    w_.initialize(address, made.getType(), initializer);
    return made.isPRValue() ? w_.load(address, made.getType(), nullptr) : address;
  }

  Expr named(const clang::ValueDecl &declaration, const Ast &where) {
    if (const auto *function = dyn_cast<clang::FunctionDecl>(&declaration))
      return w_.program.addressOf(function);
    if (const auto *binding = dyn_cast<clang::BindingDecl>(&declaration))
      return w_.eval(binding->getBinding());
    if (const auto *variable = dyn_cast<clang::VarDecl>(&declaration))
      return w_.referentOf(*variable);
    if (const auto *enumerator = dyn_cast<clang::EnumConstantDecl>(&declaration);
        enumerator && !where.isValueDependent() && !enumerator->isInvalidDecl())
      return Expr::constant(enumerator->getInitVal().extOrTrunc(64).getExtValue(),
                            w_.layout.scalarType(where.getType()).value_or(Type::I32));
    const std::optional<Expr> constant = w_.program.constantOf(where);
    return constant ? *constant : w_.evalUnknown(where);
  }

  Expr downcast(const clang::CastExpr &conversion) {
    Expr address = w_.eval(conversion.getSubExpr());
    const clang::QualType type = conversion.getType();
    const clang::CXXRecordDecl *derived =
        type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
    for (const clang::CXXBaseSpecifier *base : conversion.path()) {
      const std::optional<int64_t> offset = w_.layout.offsetOf(derived, base->getType());
      address = offset ? advance(address, -*offset) : w_.havoc(Type::Pointer, {address});
      derived = base->getType()->getAsCXXRecordDecl();
    }
    return address;
  }

  /// A float holds fewer digits than the doubles that constants are folded in.
  Expr rounded(const Expr &value, clang::QualType type) const {
    return value.op() == Op::Const && value.type() == Type::Float && w_.layout.sizeOf(type) == 4 &&
                   type->isRealFloatingType()
               ? Expr::real(static_cast<float>(std::bit_cast<double>(value.value())))
               : value;
  }

  Expr arithmetic(clang::BinaryOperatorKind kind, const Expr &a, clang::QualType aType,
                  const Expr &b) {
    const bool compares = clang::BinaryOperator::isComparisonOp(kind);
    // Soon it will be too deep to be kept.
    if (std::max(a.depth(), b.depth()) > Expr::kMaxDepth / 2) {
      w_.markEscaped(a);
      w_.markEscaped(b);
    }
    if (w_.onDevice && a.type() == Type::Float && (a.op() != Op::Const || b.op() != Op::Const)) {
      const Expr result = w_.unknown(compares ? Type::I64 : Type::Float);
      w_.kernel->provenance.derive(result, {a, b});
      if (const std::optional<Op> op = compares ? std::nullopt : arithmeticOp(kind))
        w_.kernel->texels.combine(result, *op, a, b);
      return compares ? compare(kind, result, Expr::constant(0)) : result;
    }
    if (compares)
      return compare(kind, a, b);
    const std::optional<Op> op = arithmeticOp(kind);
    if (!op)
      return w_.havoc(aType, {a, b});
    if (a.type() != Type::Pointer)
      return binary(*op, a, b);
    const clang::QualType pointee =
        aType->isPointerType() ? aType->getPointeeType() : w_.program.context.CharTy;
    if (b.type() == Type::Pointer)
      return *op == Op::Sub && rootOf(a) == rootOf(b)
                 ? binary(Op::Div, offsetOf(a) - offsetOf(b),
                          Expr::constant(w_.layout.sizeOf(pointee)))
                 : w_.havoc(Type::I64, {a, b});
    if (*op == Op::Add || *op == Op::Sub)
      return w_.element(a, *op == Op::Add ? b : Expr::constant(0) - cast(b, Type::I64), pointee);
    return w_.havoc(Type::U64, {a, b});
  }

  Expr choose(const Ast *condition, const Ast *then, const Ast *otherwise) {
    const Expr taken = w_.convert(w_.valueOf(condition), Type::Bool);
    std::optional<Expr> first;
    std::optional<Expr> second;
    const auto arm = [&](const Ast *source, std::optional<Expr> &result) {
      if (const Expr value = w_.eval(source); w_.state.live)
        result = value;
    };
    w_.branch(taken, [&] { arm(then, first); }, [&] { arm(otherwise, second); });
    if (first && second)
      return select(taken, *first, cast(*second, first->type()));
    return first.value_or(second.value_or(w_.unknown(Type::I64)));
  }

  Walker &w_;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace

Expr Walker::eval(const Ast *expression) {
  const llvm::SaveAndRestore nested(nesting, nesting + 1);
  if (!expression)
    return unknown(Type::I64);
  if (!state.live || !step())
    return expression->isGLValue() ? unknown(Type::Pointer) : unknown(expression->getType());
  const Ast *inner = wrappedBy(*expression);
  const Expr value = inner ? eval(inner) : Expressions(*this).evaluate(*expression);
  if (kernel)
    kernel->noteValue(*expression, value);
  return constants_ ? constants_->symbolFor(*expression, value) : value;
}

Expr Walker::valueOf(const Ast *expression) {
  const Expr result = eval(expression);
  return expression && expression->isGLValue() && layout.scalarType(expression->getType())
             ? load(result, expression->getType(), expression)
             : result;
}

Expr Walker::evalUnknown(const Ast &expression) {
  if (!expression.isInstantiationDependent() && !expression.containsErrors())
    addGap(&expression, std::string("an expression of the kind ") + expression.getStmtClassName());
  else if (!program.isIncomplete(frames.back().function) && !entryFunction->isDependentContext())
    addGap(&expression, "code that could not be parsed", true);
  // Its parts may still launch or touch memory, and it may change any variable that it names.
  const auto *operation = dyn_cast<clang::BinaryOperator>(&expression);
  for (const clang::Stmt *child : expression.children()) {
    const auto *part = llvm::dyn_cast_or_null<Ast>(child);
    if (!part)
      continue;
    // Nothing says that the part is always evaluated, so a trap in it must not end the path.
    const State before = state;
    const Expr value = eval(part);
    if (!state.live)
      state = before;
    markEscaped(value);
    if (!operation ||
        ((operation->isAssignmentOp() || operation->isPtrMemOp()) && part == operation->getLHS()) ||
        operation->isShiftOp())
      escape({value, part}, Range::ReachableLater);
  }
  return expression.isGLValue() || expression.getType().isNull() ? unknown(Type::Pointer)
                                                                 : unknown(expression.getType());
}

} // namespace cudalaunch
