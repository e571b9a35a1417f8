#include "lint/extract/KernelRecorder.h"

#include "lint/extract/Declarations.h"
#include "lint/extract/Insertion.h"
#include "lint/extract/Promotions.h"
#include "lint/facts/Address.h"
#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

bool isProduct(const clang::Expr &operand) {
  const auto *operation = dyn_cast<clang::BinaryOperator>(operand.IgnoreParenImpCasts());
  return operation && operation->getOpcode() == clang::BO_Mul;
}

/// Such a pointer may lead to one of the thread's own variables.
bool hasUnknownRoot(const Expr &address) {
  const Expr root = rootOf(address);
  return root.op() == Op::Select ? hasUnknownRoot(root[1]) || hasUnknownRoot(root[2])
                                 : root.op() == Op::Data || root.op() == Op::Cast;
}

/// The compiler moves a member of a packed struct byte by byte.
bool isInPackedStruct(const clang::Stmt &where, int width, const clang::ASTContext &context) {
  const auto *part = dyn_cast<clang::Expr>(&where);
  for (; part; part = part->IgnoreParenImpCasts()) {
    if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(part)) {
      part = element->getBase();
      continue;
    }
    const auto *member = dyn_cast<clang::MemberExpr>(part);
    const auto *field = member ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
    if (!field || field->getParent()->isInvalidDecl() || field->getParent()->isDependentType())
      break;
    if (context.getDeclAlign(field).getQuantity() < width)
      return true;
    part = member->getBase();
  }
  return false;
}

void placeInVector(op::Access &access, const clang::Stmt &where, const Layout &layout,
                   const clang::ASTContext &context) {
  constexpr int64_t kWidestVector = 16;
  const auto *whole = dyn_cast<clang::Expr>(&where);
  const auto *member = whole ? dyn_cast<clang::MemberExpr>(whole->IgnoreParens()) : nullptr;
  const auto *field = member ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
  const std::optional<int64_t> offset = field ? layout.offsetOf(*field) : std::nullopt;
  if (!offset)
    return;
  const int64_t bytes = std::min(
      context.getTypeAlignInChars(context.getCanonicalTagType(field->getParent())).getQuantity(),
      kWidestVector);
  if (access.bytes < bytes && *offset % bytes + access.bytes <= bytes) {
    access.vectorBytes = static_cast<int>(bytes);
    access.offsetInVector = static_cast<int>(*offset % bytes);
  }
}

template <class T, class Key> void dropRepeats(std::vector<T> &items, Key keyOf) {
  std::set<std::invoke_result_t<Key, const T &>> seen;
  std::erase_if(items, [&](const T &item) { return !seen.insert(keyOf(item)).second; });
}

} // namespace

ProgramPoint KernelRecorder::pointOf(const clang::Stmt *where) {
  where = where ? where : at_.currentStatement;
  return {at_.locate(where ? *where : *at_.entryFunction->getBody()), at_.callChain(),
          at_.context(), ++order_};
}

void KernelRecorder::push(Operation operation) {
  const auto *effect = std::get_if<Effect>(&operation);
  if (!std::holds_alternative<WarpOp>(operation) &&
      (!effect || effect->kind == op::Effect::Kind::Memory))
    startVersion();
  mayBeRewritten_ &= effect && effect->kind == op::Effect::Kind::Trap;
  kernel_.operations.push_back(std::move(operation));
}

op::Access KernelRecorder::targetOf(const Expr &address, Type type) const {
  const Expr root = rootOf(address);
  const bool isWhole = root.op() == Op::Param && root.value() == slot(parameterOf(root.value()), 0);
  return {.space = spaceOf(address),
          .address = address,
          .type = type,
          .isRestrict = isWhole && at_.entryFunction->getParamDecl(parameterOf(root.value()))
                                       ->getType()
                                       .isRestrictQualified()};
}

Access *KernelRecorder::addAccess(AccessKind kind, const Expr &address, clang::QualType type,
                                  const clang::Stmt &where) {
  const int64_t size = at_.state.live ? at_.layout.sizeOf(type) : 0;
  const clang::CXXRecordDecl *record = size > 0 ? type->getAsCXXRecordDecl() : nullptr;
  if (size == 0 || size > INT32_MAX || (record && record->isEmpty()))
    return nullptr;
  op::Access access = targetOf(address, at_.layout.scalarType(type).value_or(Type::U8));
  access.kind = kind;
  access.bytes = static_cast<int>(size);
  access.width = at_.layout.widthOf(type);
  access.isVolatile = type.isVolatileQualified();
  access.needsAlignment = !isInPackedStruct(where, access.width, at_.program.context);
  placeInVector(access, where, at_.layout, at_.program.context);
  mayBeRewritten_ &= access.space != Space::Shared && !access.isVolatile;
  if (access.space == Space::Shared) {
    ++sharedAccesses_;
    if (kind == AccessKind::Load) {
      access.origin = newOrigin();
      lastLoad_ = {rootOf(address), access.origin};
    }
  }
  if (kind != AccessKind::Load)
    written_[{rootOf(address), access.type}] = {access, ++versions_};
  return &std::get<Access>(
      kernel_.operations.emplace_back(Access{pointOf(&where), std::move(access)}));
}

void KernelRecorder::addFetch(const clang::Expr &call, const Expr &texture, const Expr &x,
                              const std::optional<Expr> &y) {
  constexpr int64_t kLargestTexel = 16;
  const int64_t bytes = std::min(at_.layout.sizeOf(call.getType()), kLargestTexel);
  const std::optional<Expr> offset = texels.offsetOf(x, y, bytes);
  if (!offset || !at_.state.live || !std::has_single_bit(static_cast<uint64_t>(bytes)))
    return;
  const Expr root = Expr::leaf(Op::Object, Type::Pointer, static_cast<int64_t>(texture.hash()));
  kernel_.fetches.push_back({pointOf(&call),
                             {.space = Space::Global,
                              .address = advance(root, *offset),
                              .bytes = static_cast<int>(bytes),
                              .width = static_cast<int>(bytes)}});
}

void KernelRecorder::noteLoaded(const Expr &address, const Expr &value) {
  if (provenance.isRunTime(address) || spaceOf(address) == Space::Shared)
    provenance.setRunTime(value);
  if (rootOf(address) == lastLoad_.first)
    provenance.setOrigin(value, lastLoad_.second);
  else if (value.op() == Op::Data && spaceOf(address) == Space::Global)
    provenance.setSource(value, address);
}

void KernelRecorder::addCast(const clang::CastExpr &conversion, const Expr &address) {
  const auto widthOf = [&](const clang::Expr &pointer) {
    return at_.layout.widthOf(pointer.isGLValue() ? pointer.getType()
                                                  : pointer.getType()->getPointeeType());
  };
  if (at_.state.live && address.type() == Type::Pointer && !offsetOf(address).is(0) &&
      widthOf(conversion) > std::max(widthOf(*conversion.getSubExpr()), 1))
    kernel_.casts.push_back({at_.locate(conversion), address});
}

void KernelRecorder::addStatement(const clang::Stmt &statement, llvm::function_ref<void()> walk) {
  const int accesses = sharedAccesses_, order = ++order_;
  const std::vector<Expr> path = at_.state.path;
  walk();
  if (sharedAccesses_ == accesses)
    return;
  if (std::optional<Insertion> before = insertionBefore(at_.program, statement))
    kernel_.statements.push_back(
        {{{}, at_.callChain(), {allOf(path), at_.loops}, order}, std::move(*before)});
}

void KernelRecorder::addEscape(const Expr &value) {
  // Inside a loop, an index is Data until the loop is solved.
  if (at_.state.live && value.type() != Type::Float &&
      value.uses(kUsesGeometry | kUsesCounter | (at_.loops.empty() ? 0 : kUsesData)))
    kernel_.operations.emplace_back(Escape{
        {at_.locate(at_.currentStatement ? *at_.currentStatement : *at_.entryFunction->getBody())},
        {value}});
}

void KernelRecorder::addSubscript(const clang::ArraySubscriptExpr &subscript, const Expr &base,
                                  const Expr &index, const clang::VarDecl *variable) {
  const clang::Expr *array = subscript.getBase()->IgnoreParenImpCasts();
  if (!at_.state.live)
    return;
  if (spaceOf(base) == Space::Shared && array->getType()->isArrayType() &&
      llvm::isa<clang::ArraySubscriptExpr>(array))
    kernel_.columns.push_back({at_.context(), rootOf(base), index});
  if (variable && variable->hasLocalStorage() && variable->getType()->isArrayType() &&
      spaceOf(base) == Space::Local && !index.known())
    kernel_.localIndices.push_back({at_.locate(subscript), at_.context(),
                                    variable->getNameAsString(),
                                    at_.layout.sizeOf(variable->getType()), index});
}

void KernelRecorder::addNarrowing(const clang::Expr &expression, const Expr &value) {
  Program &program = at_.program;
  if (!at_.state.live || bitsOf(value.type()) != 32 || value.isLeaf() ||
      !value.uses(kUsesBlock | kUsesCounter | kUsesData) ||
      !program.file.sources.isUser(expression.getBeginLoc()))
    return;
  Narrowing &narrowing = kernel_.narrowings.emplace_back(at_.locate(expression), value);
  const clang::Expr *factor = &expression;
  while (isProduct(*factor))
    factor = llvm::cast<clang::BinaryOperator>(factor->IgnoreParenImpCasts())->getLHS();
  if (factor != &expression)
    narrowing.factor = program.text.excerptOf(factor->getSourceRange());
  const clang::VarDecl *variable = at_.currentVariable;
  if (variable && variable->getType()->isIntegerType() && variable->getTypeSourceInfo() &&
      at_.layout.sizeOf(variable->getType()) == 4 &&
      program.spanOf(variable->getSourceRange())
          .holds(program.spanOf(expression.getSourceRange()))) {
    narrowing.variable = variable->getNameAsString();
    narrowing.variableType =
        program.text.excerptOf(variable->getTypeSourceInfo()->getTypeLoc().getSourceRange());
  }
}

void KernelRecorder::addPromotion(const clang::Expr &value, clang::QualType type) {
  if (type.isNull() || !type->isFloat32Type() || !at_.state.live ||
      !at_.program.file.sources.isUser(value.getExprLoc()))
    return;
  if (std::optional<Promotion> promotion = promotionOf(at_.program, value)) {
    promotion->point = pointOf(&value);
    tally(&Work::doubles, promotion->extraDoubles);
    kernel_.promotions.push_back(std::move(*promotion));
  }
}

void KernelRecorder::noteValue(const clang::Expr &expression, const Expr &value) {
  // A kernel with more is too long for a patch that someone will read.
  constexpr size_t kMaxValues = 4096;
  mayBeRewritten_ &= values_.size() < kMaxValues;
  if (mayBeRewritten_ && value.type() != Type::Float && value.type() != Type::Pointer &&
      value.type() != Type::Bool && expression.isPRValue())
    values_.emplace_back(&expression, value);
}

void KernelRecorder::tally(double Work::*kind, double instructions) {
  if (!at_.state.live)
    return;
  const uint64_t place =
      mixHash(mixHash(at_.state.path.size(), at_.loops.empty() ? 0 : at_.loops.back()),
              at_.state.path.empty() ? 0 : at_.state.path.back().hash());
  if (std::exchange(workPlace_, place) != place || kernel_.work.empty())
    kernel_.work.push_back({at_.context()});
  kernel_.work.back().*kind += instructions;
}

void KernelRecorder::tally(const clang::BinaryOperator &operation, const Expr &right) {
  const clang::QualType type = operation.getRHS()->getType();
  const clang::BinaryOperatorKind kind =
      operation.isCompoundAssignmentOp()
          ? clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
          : operation.getOpcode();
  const bool divides = kind == clang::BO_Div || kind == clang::BO_Rem;
  if (type->isRealFloatingType()) {
    const bool isFused = clang::BinaryOperator::isAdditiveOp(kind) &&
                         (isProduct(*operation.getLHS()) || isProduct(*operation.getRHS()));
    if (!isFused)
      tally(at_.layout.sizeOf(type) > 4 ? &Work::doubles : &Work::floats, divides ? 10 : 1);
  } else if (divides) {
    tally(&Work::others, right.known() ? 3 : 20);
  } else {
    const bool mixesBits =
        clang::BinaryOperator::isShiftOp(kind) || clang::BinaryOperator::isBitwiseOp(kind);
    tally(mixesBits ? &Work::others : &Work::indices, 1);
  }
}

void KernelRecorder::place(const clang::VarDecl &variable, const Expr &address, Space space) {
  spaces_.emplace(address, space);
  if (space == Space::Shared)
    kernel_.sharedArrays.push_back(describeShared(at_.program, variable, address));
}

Space KernelRecorder::spaceOf(const Expr &address) const {
  const Expr root = rootOf(address);
  switch (root.op()) {
  case Op::Select: {
    if (rootOf(root[1]).is(0) || rootOf(root[2]).is(0))
      return spaceOf(root[rootOf(root[1]).is(0) ? 2 : 1]);
    const Space space = spaceOf(root[1]);
    return space == spaceOf(root[2]) ? space : Space::Unknown;
  }
  case Op::Object:
    return spaces_.contains(root) ? spaces_.at(root) : Space::Local;
  case Op::Load:
    // A pointer that was kept in shared memory may well point there.
    return spaceOf(root[0]) == Space::Shared ? Space::Unknown : Space::Global;
  case Op::Param:
  case Op::Unknown:
    return Space::Global;
  default:
    return Space::Unknown;
  }
}

Expr KernelRecorder::versionOf(const Expr &address, Type type, bool isVolatile) {
  if (isVolatile)
    return Expr::constant(++versions_);
  const op::Access load = targetOf(address, type);
  int64_t version = load.space == Space::Constant ? 0 : allWritten_;
  for (const auto &[store, began] : llvm::make_second_range(written_))
    if (began > version && mayAlias(load, store))
      version = began;
  return Expr::constant(version);
}

KernelRecorder::Mark KernelRecorder::mark() const {
  return {kernel_.operations.size(),   kernel_.loops.size(),      kernel_.columns.size(),
          kernel_.localIndices.size(), kernel_.narrowings.size(), kernel_.work.size(),
          kernel_.exits.size(),        kernel_.statements.size(), kernel_.casts.size(),
          provenance.sources.size(),   kernel_.promotions.size(), values_.size(),
          kernel_.fetches.size()};
}

void KernelRecorder::rollBack(const Mark &mark) {
  kernel_.operations.resize(mark.operations);
  kernel_.loops.resize(mark.loops);
  kernel_.columns.resize(mark.columns);
  kernel_.localIndices.resize(mark.localIndices);
  kernel_.narrowings.resize(mark.narrowings);
  kernel_.work.resize(mark.work);
  kernel_.exits.resize(mark.exits);
  kernel_.statements.resize(mark.statements);
  kernel_.casts.resize(mark.casts);
  provenance.sources.resize(mark.sources);
  kernel_.promotions.resize(mark.promotions);
  values_.resize(mark.values);
  kernel_.fetches.resize(mark.fetches);
  workPlace_ = 0;
}

void KernelRecorder::rewriteSince(const Mark &mark, Substitution &substitution) {
  const ExprVisitor apply = [&](Expr &value) { substitution.apply(value); };
  const auto rewrite = [&](auto &facts, size_t first) {
    for (auto &fact : llvm::drop_begin(facts, first))
      forEachExpr(fact, apply);
  };
  rewrite(kernel_.operations, mark.operations);
  rewrite(kernel_.loops, mark.loops);
  rewrite(kernel_.columns, mark.columns);
  rewrite(kernel_.localIndices, mark.localIndices);
  for (Narrowing &narrowing : llvm::drop_begin(kernel_.narrowings, mark.narrowings))
    apply(narrowing.value);
  for (Access &fetch : llvm::drop_begin(kernel_.fetches, mark.fetches)) {
    apply(fetch.context.condition);
    apply(fetch.address);
  }
  for (Work &work : llvm::drop_begin(kernel_.work, mark.work))
    apply(work.context.condition);
  for (ProgramPoint &exit : llvm::drop_begin(kernel_.exits, mark.exits))
    apply(exit.context.condition);
  for (Statement &statement : llvm::drop_begin(kernel_.statements, mark.statements))
    apply(statement.point.context.condition);
  for (PointerCast &conversion : llvm::drop_begin(kernel_.casts, mark.casts))
    apply(conversion.address);
  for (Promotion &promotion : llvm::drop_begin(kernel_.promotions, mark.promotions))
    apply(promotion.point.context.condition);
  if (mayBeRewritten_)
    llvm::for_each(llvm::make_second_range(llvm::drop_begin(values_, mark.values)), apply);
  llvm::for_each(llvm::drop_begin(provenance.sources, mark.sources), apply);
}

void KernelRecorder::addSources() {
  const auto sourceOf = [&](const Expr &value) {
    const Expr source = provenance.sourceOf(
        value, [&](const Expr &address) { return spaceOf(address) == Space::Global; });
    return source.type() == Type::Pointer && spaceOf(source) != Space::Global ? Expr() : source;
  };
  const auto testedAt = [&](const ProgramPoint &point) {
    std::vector<Expr> terms = conjunctsOf(point.context.condition);
    for (const Loop &loop : kernel_.loops)
      if (llvm::is_contained(point.context.loops, loop.id))
        llvm::append_range(terms, conjunctsOf(loop.continues));
    for (const Expr &term : terms)
      if (const Expr source = sourceOf(term); source.uses(kUsesThread))
        return source;
    return Expr();
  };
  for (Operation &operation : kernel_.operations) {
    if (auto *access = std::get_if<Access>(&operation)) {
      if (access->kind == AccessKind::Store && access->value.uses(kUsesData | kUsesLoad))
        access->source = sourceOf(access->value);
      if (access->kind == AccessKind::Load && !access->context.loops.empty() &&
          offsetOf(access->address).uses(kUsesData | kUsesLoad))
        access->source = sourceOf(offsetOf(access->address));
      if (access->value.uses(kUsesData))
        access->value = Expr();
    } else if (auto *barrier = std::get_if<Barrier>(&operation)) {
      barrier->source = testedAt(*barrier);
    } else if (auto *warp = std::get_if<WarpOp>(&operation)) {
      warp->source = testedAt(*warp);
    }
  }
  for (const Loop &loop : kernel_.loops)
    for (const Recurrence &variable : loop.recurrences)
      if (provenance.isRunTime(variable.initial) || provenance.isRunTime(variable.next))
        provenance.setRunTime(variable.placeholder);
  for (LocalIndex &local : kernel_.localIndices)
    local.followsData = local.index.uses(kUsesData) && provenance.isRunTime(local.index);
}

Kernel KernelRecorder::finish() {
  addSources();
  Program &program = at_.program;
  std::vector<Operation> all = std::exchange(kernel_.operations, {});
  kernel_.isIncomplete = at_.hitLimit;
  const auto addGap = [&](ProgramPoint point, const char *reason) {
    kernel_.operations.emplace_back(Opaque{std::move(point), {reason, kernel_.isIncomplete}});
  };
  const auto placeOf = [&](Function function) {
    return ProgramPoint{program.file.sources.locate(function->getLocation())};
  };
  if (at_.hitLimit)
    addGap(placeOf(at_.entryFunction), "code past a limit of the analysis");
  for (const Function function : program.reachableFrom(at_.entryFunction))
    if (program.isIncomplete(function) ||
        (function == at_.entryFunction && function->isDependentContext())) {
      kernel_.isIncomplete = true;
      addGap(placeOf(function), "code that could not be parsed");
    }

  std::set<Expr> escaped;
  for (Operation &operation : all) {
    if (const auto *escape = std::get_if<Escape>(&operation);
        escape && (!escape->value.uses(kUsesGeometry | kUsesCounter) ||
                   !escaped.insert(escape->value).second))
      continue;
    if (auto *access = std::get_if<Access>(&operation)) {
      // Solving a loop may have shown where a pointer leads.
      if (const Expr root = rootOf(access->address); root.op() == Op::Cast)
        access->address = advance(pointerIn(root[0]).value_or(root), offsetOf(access->address));
      access->space = spaceOf(access->address);
      if (access->space == Space::Unknown && hasUnknownRoot(access->address))
        addGap(*access, "an access through a pointer of unknown origin");
    }
    kernel_.operations.push_back(std::move(operation));
  }
  kernel_.operations.shrink_to_fit();
  dropRepeats(kernel_.narrowings, [](const Narrowing &one) { return one.value; });
  std::erase_if(kernel_.narrowings,
                [](const Narrowing &one) { return !one.value.uses(kUsesCounter | kUsesBlock); });
  dropRepeats(kernel_.columns, [](const Column &one) {
    return std::tuple(one.array, one.index, one.context.condition);
  });
  dropRepeats(kernel_.localIndices, [](const LocalIndex &one) {
    return std::tuple(one.array, one.index, one.context.condition);
  });
  dropRepeats(kernel_.casts, [](const PointerCast &one) { return one.address; });
  describeKernel(program, at_.entryFunction, kernel_);
  if (mayBeRewritten_ && !kernel_.has<Opaque>() && kernel_.assumption.empty() &&
      !kernel_.hasCluster)
    kernel_.outline = outlineOf(program, at_.entryFunction, values_);
  return std::move(kernel_);
}

} // namespace cudalaunch
