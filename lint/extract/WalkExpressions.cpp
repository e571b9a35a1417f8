#include "lint/extract/Walker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

std::optional<Op> arithmeticOp(clang::BinaryOperatorKind kind) {
  static const std::map<clang::BinaryOperatorKind, Op> kOps{
      {clang::BO_Add, Op::Add}, {clang::BO_Sub, Op::Sub}, {clang::BO_Mul, Op::Mul},
      {clang::BO_Div, Op::Div}, {clang::BO_Rem, Op::Rem}, {clang::BO_Shl, Op::Shl},
      {clang::BO_Shr, Op::Shr}, {clang::BO_And, Op::And}, {clang::BO_Or, Op::Or},
      {clang::BO_Xor, Op::Xor}};
  const auto found = kOps.find(kind);
  return found == kOps.end() ? std::nullopt : std::optional(found->second);
}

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
  if (const auto *full = dyn_cast<clang::FullExpr>(&node))
    return full->getSubExpr();
  if (const auto *bound = dyn_cast<clang::CXXBindTemporaryExpr>(&node))
    return bound->getSubExpr();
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

} // namespace

Expr Walker::eval(const Ast *expression) {
  const llvm::SaveAndRestore nested(nesting_, nesting_ + 1);
  if (!expression)
    return unknown(Type::I64);
  if (!state_.live || !step())
    return expression->isGLValue() ? unknown(Type::Pointer) : unknown(expression->getType());
  const Ast *inner = wrappedBy(*expression);
  const Expr value = inner ? eval(inner) : evalNode(*expression);
  return constants_ ? constants_->symbolFor(*expression, value) : value;
}

Expr Walker::valueOf(const Ast *expression) {
  const Expr result = eval(expression);
  return expression && expression->isGLValue() && layout_.scalarType(expression->getType())
             ? load(result, expression->getType(), expression)
             : result;
}

std::optional<Expr> Walker::constantOf(const Ast &expression) const {
  const std::optional<Type> type = layout_.scalarType(expression.getType());
  clang::Expr::EvalResult result;
  if (!type || expression.isValueDependent() || expression.containsErrors() ||
      !expression.EvaluateAsRValue(result, program_.context) || result.HasSideEffects)
    return std::nullopt;
  if (result.Val.isInt())
    return Expr::constant(result.Val.getInt().extOrTrunc(64).getExtValue(), *type);
  if (!result.Val.isFloat())
    return std::nullopt;
  llvm::APFloat number = result.Val.getFloat();
  bool rounded = false;
  number.convert(llvm::APFloat::IEEEdouble(), llvm::RoundingMode::NearestTiesToEven, &rounded);
  return Expr::real(number.convertToDouble());
}

Expr Walker::evalNode(const Ast &expression) {
  if (const auto *launch = dyn_cast<clang::CallExpr>(&expression))
    if (const WrittenLaunch *written = program_.launchAt(launchLocation(*launch)))
      return evalLaunch(*launch, *written);
  if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&expression))
    return evalLambda(*lambda);
  if (expression.getType().isNull() || expression.isTypeDependent())
    return evalUnknown(expression);
  if (const auto *conversion = dyn_cast<clang::CastExpr>(&expression))
    return evalCast(*conversion);
  if (const auto *name = dyn_cast<clang::DeclRefExpr>(&expression))
    return evalName(*name->getDecl(), expression);
  if (const auto *operation = dyn_cast<clang::BinaryOperator>(&expression))
    return evalBinary(*operation);
  if (const auto *operation = dyn_cast<clang::UnaryOperator>(&expression))
    return evalUnary(*operation);
  if (const auto *member = dyn_cast<clang::MemberExpr>(&expression))
    return evalMember(*member);
  if (const auto *subscript = dyn_cast<clang::ArraySubscriptExpr>(&expression)) {
    const Expr base = eval(subscript->getBase());
    const Expr index = valueOf(subscript->getIdx());
    noteSubscript(*subscript, base, index);
    return element(base, index, subscript->getType());
  }
  if (const auto *call = dyn_cast<clang::CallExpr>(&expression))
    return evalCall(*call);
  if (const auto *choice = dyn_cast<clang::AbstractConditionalOperator>(&expression)) {
    if (const auto *shortForm = dyn_cast<clang::BinaryConditionalOperator>(choice))
      opaqueValues_[shortForm->getOpaqueValue()] = eval(shortForm->getCommon());
    return evalChoice(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
  }
  if (const auto *opaque = dyn_cast<clang::OpaqueValueExpr>(&expression))
    return opaqueValues_.contains(opaque) ? opaqueValues_[opaque] : evalUnknown(expression);
  if (llvm::isa<clang::CXXThisExpr>(expression))
    return frames_.back().self;
  if (const auto *temporary = dyn_cast<clang::MaterializeTemporaryExpr>(&expression)) {
    const Expr address = newObject(temporary);
    initialize(address, temporary->getType(), temporary->getSubExpr());
    return address;
  }
  if (const auto *literal = dyn_cast<clang::CompoundLiteralExpr>(&expression))
    return eval(literal->getInitializer());
  if (llvm::isa<clang::CXXConstructExpr, clang::InitListExpr, clang::CXXParenListInitExpr,
                clang::CXXStdInitializerListExpr, clang::ImplicitValueInitExpr,
                clang::CXXScalarValueInitExpr>(expression)) {
    const Expr address = newObject(&expression);
    initialize(address, expression.getType(), &expression);
    return layout_.scalarType(expression.getType()) ? load(address, expression.getType(), nullptr)
                                                    : address;
  }
  if (const auto *allocation = dyn_cast<clang::CXXNewExpr>(&expression)) {
    const Expr address = unknown(Type::Pointer);
    if (!allocation->isArray() && !onDevice())
      initialize(address, allocation->getAllocatedType(), allocation->getInitializer());
    return address;
  }
  if (const auto *block = dyn_cast<clang::StmtExpr>(&expression)) {
    const clang::CompoundStmt *body = block->getSubStmt();
    if (body->body_empty() || !llvm::isa<Ast>(body->body_back())) {
      walk(body);
      return unknown(expression.getType());
    }
    for (const clang::Stmt *statement : llvm::drop_end(body->body()))
      walk(statement);
    return eval(llvm::cast<Ast>(body->body_back()));
  }
  if (llvm::isa<clang::CXXThrowExpr>(expression)) {
    endPath();
    return unknown(Type::I64);
  }
  if (const auto *trait = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&expression))
    if (layout_.sizeOf(trait->getTypeOfArgument()) == 0)
      return unknown(expression.getType());
  if (expression.isPRValue())
    if (const std::optional<Expr> constant = constantOf(expression))
      return *constant;
  return evalUnknown(expression);
}

Expr Walker::evalUnknown(const Ast &expression) {
  // Its parts may still launch or touch memory, and it may change any variable that it names.
  const auto *operation = dyn_cast<clang::BinaryOperator>(&expression);
  for (const clang::Stmt *child : expression.children()) {
    const auto *part = llvm::dyn_cast_or_null<Ast>(child);
    if (!part)
      continue;
    // Nothing says that the part is always evaluated, so a trap in it must not end the path.
    const State before = state_;
    const Expr value = eval(part);
    if (!state_.live)
      state_ = before;
    markEscaped(value);
    if (!operation || (operation->isAssignmentOp() && part == operation->getLHS()) ||
        operation->isShiftOp())
      escape({value, part}, false);
  }
  return expression.isGLValue() || expression.getType().isNull() ? unknown(Type::Pointer)
                                                                 : unknown(expression.getType());
}

Expr Walker::evalName(const clang::ValueDecl &declaration, const Ast &where) {
  if (const auto *function = dyn_cast<clang::FunctionDecl>(&declaration))
    return program_.addressOf(function);
  if (const auto *binding = dyn_cast<clang::BindingDecl>(&declaration))
    return eval(binding->getBinding());
  const auto *variable = dyn_cast<clang::VarDecl>(&declaration);
  if (!variable)
    return constantOf(where).value_or(unknown(where.getType()));
  const Expr address = variableAddress(*variable);
  return variable->getType()->isReferenceType() ? read(address, Type::Pointer, 8) : address;
}

Expr Walker::evalMember(const clang::MemberExpr &member) {
  const Expr base = eval(member.getBase());
  const auto *field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (!field)
    return evalName(*member.getMemberDecl(), member);
  const std::optional<int64_t> offset = layout_.offsetOf(*field);
  if (!offset || base.type() != Type::Pointer)
    return unknown(Type::Pointer);
  const Expr address = advance(base, *offset);
  if (field->getType()->isReferenceType())
    return load(address, field->getType(), &member);
  // An object that was built out of sight still has what all its constructors give it.
  if (!onDevice() && rootOf(base).op() != Op::Object && field->getType()->isIntegerType() &&
      !state_.memory.cellsOf(rootOf(address)).contains(offsetOf(address).value()))
    if (const std::optional<int64_t> value = program_.onlyValueOf(*field))
      assign(address, field->getType(), Expr::constant(*value), nullptr);
  return address;
}

Expr Walker::convert(const Expr &value, Type type) {
  // Floats on the device are data. A pointer stays one while it passes through an integer.
  if (onDevice() && (type == Type::Float) != (value.type() == Type::Float) &&
      value.op() != Op::Const) {
    markEscaped(value);
    tally(&Work::others, 1);
    return unknown(type);
  }
  if (value.type() == Type::Pointer && (type == Type::U64 || type == Type::I64))
    return value;
  if (type == Type::Pointer && value.type() != Type::Pointer && !value.known()) {
    markEscaped(value);
    return value.op() == Op::Cast && value[0].type() == Type::Pointer ? value[0] : unknown(type);
  }
  return cast(value, type);
}

Expr Walker::evalCast(const clang::CastExpr &conversion) {
  const Ast *source = conversion.getSubExpr();
  switch (conversion.getCastKind()) {
  case clang::CK_LValueToRValue:
  case clang::CK_LValueToRValueBitCast: {
    // `a = b = c` does not read `b` back.
    const auto *assignment = dyn_cast<clang::BinaryOperator>(source->IgnoreParens());
    return load(eval(source), conversion.getType(),
                assignment && assignment->isAssignmentOp() ? nullptr : source);
  }
  case clang::CK_NullToPointer:
    return Expr::constant(0, Type::Pointer);
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase: {
    Expr address = eval(source);
    const clang::QualType type = source->getType();
    const clang::CXXRecordDecl *derived =
        type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
    for (const clang::CXXBaseSpecifier *base : conversion.path()) {
      const std::optional<int64_t> offset = layout_.offsetOf(derived, base->getType());
      address = offset ? advance(address, *offset) : unknown(Type::Pointer);
      derived = base->getType()->getAsCXXRecordDecl();
    }
    return address;
  }
  default:
    break;
  }
  const Expr value = eval(source);
  const std::optional<Type> type = layout_.scalarType(conversion.getType());
  if (conversion.getCastKind() == clang::CK_Dependent)
    return conversion.isGLValue() ? unknown(Type::Pointer) : unknown(conversion.getType());
  if (!type || !conversion.isPRValue())
    return value;
  const Expr converted = convert(value, *type);
  if (value.type() == Type::I64 || value.type() == Type::U64)
    noteNarrowing(conversion, converted);
  return converted;
}

Expr Walker::element(const Expr &pointer, const Expr &index, clang::QualType type) {
  const int64_t size = !type.isNull() && type->isVoidType() ? 1 : layout_.sizeOf(type);
  if (size == 0 || pointer.type() != Type::Pointer) {
    markEscaped(pointer);
    markEscaped(index);
    return unknown(Type::Pointer);
  }
  return advance(pointer, cast(index, Type::I64) * Expr::constant(size));
}

Expr Walker::arithmetic(clang::BinaryOperatorKind kind, const Expr &a, clang::QualType aType,
                        const Expr &b) {
  const bool compares = clang::BinaryOperator::isComparisonOp(kind);
  const bool addsToPointer = clang::BinaryOperator::isAdditiveOp(kind) &&
                             (b.type() != Type::Pointer || rootOf(a) == rootOf(b));
  if (std::max(a.depth(), b.depth()) > Expr::kMaxDepth / 2 ||
      (a.type() == Type::Pointer && !compares && !addsToPointer)) {
    markEscaped(a);
    markEscaped(b);
  }
  if (onDevice() && a.type() == Type::Float && (a.op() != Op::Const || b.op() != Op::Const))
    return compares ? compare(kind, unknown(Type::I64), unknown(Type::I64)) : unknown(Type::Float);
  if (compares)
    return compare(kind, a, b);
  const std::optional<Op> op = arithmeticOp(kind);
  if (!op)
    return unknown(aType);
  if (a.type() != Type::Pointer)
    return binary(*op, a, b);
  const clang::QualType pointee =
      aType->isPointerType() ? aType->getPointeeType() : program_.context.CharTy;
  if (b.type() == Type::Pointer)
    return *op == Op::Sub && rootOf(a) == rootOf(b)
               ? binary(Op::Div, offsetOf(a) - offsetOf(b), Expr::constant(layout_.sizeOf(pointee)))
               : unknown(Type::I64);
  if (*op == Op::Add || *op == Op::Sub)
    return element(a, *op == Op::Add ? b : Expr::constant(0) - cast(b, Type::I64), pointee);
  return unknown(Type::U64);
}

Expr Walker::evalUnary(const clang::UnaryOperator &operation) {
  const Ast *source = operation.getSubExpr();
  const Expr operand = eval(source);
  const auto number = [&](int value) { return convert(Expr::constant(value), operand.type()); };
  if (operation.isIncrementDecrementOp()) {
    const Expr old = load(operand, source->getType(), source);
    const Expr one = old.type() == Type::Float ? Expr::real(1) : Expr::constant(1);
    assign(operand, source->getType(),
           arithmetic(operation.isIncrementOp() ? clang::BO_Add : clang::BO_Sub, old,
                      source->getType(), one),
           source);
    return operation.isPrefix() ? operand : old;
  }
  switch (operation.getOpcode()) {
  case clang::UO_Minus:
    return arithmetic(clang::BO_Sub, number(0), source->getType(), operand);
  case clang::UO_Not:
    return arithmetic(clang::BO_Xor, operand, source->getType(), number(-1));
  case clang::UO_LNot:
    return negation(operand);
  case clang::UO_Deref:
    // `*p` of a type that an error touched must not pass for an int.
    return layout_.sizeOf(operation.getType()) == 0 && !operation.getType()->isFunctionType() &&
                   onDevice()
               ? unknown(Type::Pointer)
               : operand;
  default:
    return operand;
  }
}

Expr Walker::evalBinary(const clang::BinaryOperator &operation) {
  const Ast *left = operation.getLHS();
  const Ast *right = operation.getRHS();
  if (operation.isLogicalOp()) {
    const bool isAnd = operation.getOpcode() == clang::BO_LAnd;
    const Expr first = convert(valueOf(left), Type::Bool);
    Expr second = first;
    branch(
        isAnd ? first : negation(first), [&] { second = convert(valueOf(right), Type::Bool); },
        [] {});
    return binary(isAnd ? Op::And : Op::Or, first, second);
  }
  if (operation.isCommaOp()) {
    eval(left);
    return eval(right);
  }
  if (operation.isAssignmentOp()) {
    Expr value = valueOf(right);
    const Expr target = eval(left);
    if (const auto *compound = dyn_cast<clang::CompoundAssignOperator>(&operation)) {
      const clang::QualType type = compound->getComputationLHSType();
      const Expr old = load(target, left->getType(), left);
      tallyOperation(operation, value);
      value = arithmetic(clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode()),
                         convert(old, layout_.scalarType(type).value_or(old.type())), type, value);
    }
    assign(target, left->getType(), value, left);
    return target;
  }
  if (operation.isPtrMemOp())
    return evalUnknown(operation);
  const Expr a = valueOf(left);
  const Expr b = valueOf(right);
  if (operation.getOpcode() == clang::BO_Add && b.type() == Type::Pointer)
    return arithmetic(clang::BO_Add, b, right->getType(), a);
  const Expr result = arithmetic(operation.getOpcode(), a, left->getType(), b);
  if (result.op() != Op::Const)
    tallyOperation(operation, b);
  if (operation.getOpcode() == clang::BO_Mul)
    noteNarrowing(operation, result);
  if (operation.getOpcode() == clang::BO_Div)
    noteQuotient(operation, a, b);
  if (operation.getOpcode() == clang::BO_Add && (a.is(1) || b.is(1)))
    noteRoundingUp(b.is(1) ? *left : *right, result);
  return result;
}

Expr Walker::evalChoice(const Ast *condition, const Ast *then, const Ast *otherwise) {
  const Expr taken = convert(valueOf(condition), Type::Bool);
  std::optional<Expr> first;
  std::optional<Expr> second;
  const auto arm = [&](const Ast *source, std::optional<Expr> &result) {
    if (const Expr value = eval(source); state_.live)
      result = value;
  };
  branch(taken, [&] { arm(then, first); }, [&] { arm(otherwise, second); });
  if (first && second)
    return select(taken, *first, cast(*second, first->type()));
  return first.value_or(second.value_or(unknown(Type::I64)));
}

} // namespace cudalaunch
