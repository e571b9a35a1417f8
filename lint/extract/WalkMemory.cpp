// Variables, and reads and writes through addresses. What the walker tracks changes its memory;
// what lies in the GPU's memory becomes an Access.
#include "lint/extract/Walker.h"

#include "lint/extract/Declarations.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

constexpr size_t kMaxTableEntries = 32;
constexpr size_t kMaxInitializers = 128;
constexpr int64_t kWholeObject = INT32_MAX;

std::optional<Space> declaredSpace(const clang::VarDecl &variable) {
  if (livesIn(variable, "shared"))
    return Space::Shared;
  if (livesIn(variable, "constant"))
    return Space::Constant;
  return livesIn(variable, "device") ? std::optional(Space::Global) : std::nullopt;
}

/// The two addresses that one made by `?:` may be.
std::pair<Expr, Expr> armsOf(const Expr &address) {
  const Expr root = rootOf(address);
  return {advance(root[1], offsetOf(address)), advance(root[2], offsetOf(address))};
}

} // namespace

Expr Walker::objectFor(const void *owner) {
  const auto [entry, added] = objects_.try_emplace(owner);
  if (added)
    entry->second = Expr::leaf(Op::Object, Type::Pointer, static_cast<int64_t>(nextId()));
  return entry->second;
}

Expr Walker::newObject(const void *owner) {
  const Expr address = objectFor(owner);
  state_.memory.create(address, nextId());
  frames_.back().locals.push_back(address);
  return address;
}

void Walker::declare(const clang::VarDecl &variable) {
  if (variable.getIdentifier() && !llvm::is_contained(names_[variable.getName()], &variable))
    names_[variable.getName()].push_back(&variable);
  // A static local that nothing changes holds what its first call gave it.
  if (declaredSpace(variable) ||
      (variable.hasGlobalStorage() && (!variable.hasInit() || program_.isWritten(variable)))) {
    if (program_.isWritten(variable))
      noteFrozen(variable);
    return;
  }
  const Expr address = newObject(variable.getCanonicalDecl());
  if (variable.isInvalidDecl())
    return;
  const llvm::SaveAndRestore declared(declared_, &variable);
  initialize(address, variable.getType(), variable.getInit());
  noteFrozen(variable);
  if (const std::optional<Type> type = layout_.scalarType(variable.getType())) {
    const int bytes = static_cast<int>(layout_.sizeOf(variable.getType()));
    const Expr value = read(address, *type, bytes);
    if (value.op() == Op::Unknown && value.name().empty())
      write(address, Expr::leaf(Op::Unknown, *type, value.value(), variable.getNameAsString()),
            bytes);
  }
  if (const auto *decomposition = dyn_cast<clang::DecompositionDecl>(&variable))
    for (const clang::BindingDecl *binding : decomposition->bindings())
      if (const clang::VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

Expr Walker::variableAddress(const clang::VarDecl &variable) {
  const Expr address = objectFor(variable.getCanonicalDecl());
  if (state_.memory.holds(address) || spaces_.contains(address))
    return address;
  const std::optional<Space> space = declaredSpace(variable);
  const bool isFixedScalar = variable.getType().isConstQualified() && variable.hasInit() &&
                             variable.getType()->isArithmeticType();
  if (onDevice() && space && !isFixedScalar &&
      program_.file.sources.isUser(variable.getLocation())) {
    spaces_.emplace(address, *space);
    if (space == Space::Shared)
      kernel_.sharedArrays.push_back(describeShared(program_, variable, address));
  } else {
    createGlobal(variable, address);
  }
  return address;
}

void Walker::createGlobal(const clang::VarDecl &variable, const Expr &address) {
  static const llvm::StringMap<Op> kBuiltIns{{"threadIdx", Op::ThreadIdx},
                                             {"blockIdx", Op::BlockIdx},
                                             {"blockDim", Op::BlockDim},
                                             {"gridDim", Op::GridDim}};
  state_.memory.create(address, 0);
  const std::string name = variable.getNameAsString();
  const bool isOwn = program_.file.sources.isUser(variable.getLocation());
  const clang::QualType type = variable.getType();
  const Ast *initializer = variable.isInvalidDecl() ? nullptr : variable.getAnyInitializer();
  // Before `main` nothing has changed a global yet. Elsewhere, anything may have.
  const bool holdsInitial = variable.hasGlobalStorage()
                                ? !program_.isWritten(variable) || entry_->isMain()
                                : variable.isUsableInConstantExpressions(program_.context);
  if (const auto found = kBuiltIns.find(name); found != kBuiltIns.end() && !isOwn) {
    for (int axis = 0; axis < 3; ++axis)
      write(advance(address, int64_t{4} * axis), builtIn(found->second, axis), 4);
  } else if (name == "warpSize" && !isOwn) {
    write(address, Expr::constant(32, Type::I32), 4);
  } else if (initializer && holdsInitial) {
    // Its temporaries must outlive the function that happens to read it first.
    frames_.push_back({.function = frames_.back().function});
    const llvm::SaveAndRestore path(state_.path, {});
    if (const std::optional<Expr> constant = constantOf(*initializer);
        constant && !type->isReferenceType())
      assign(address, type, *constant, nullptr);
    else
      initialize(address, type, initializer);
    frames_.pop_back();
  } else if (variable.hasGlobalStorage() ||
             variable.getParentFunctionOrMethod() != frames_.back().function) {
    // A global, or what a lambda captured on the host: all threads see the same.
    fill(address, type, name, [&](const Scalar &scalar, const std::string &part) {
      return Expr::leaf(Op::Unknown, scalar.type, static_cast<int64_t>(nextId()), part);
    });
  }
  state_.memory.freeze(address);
}

void Walker::fill(const Expr &address, clang::QualType type, const std::string &name,
                  llvm::function_ref<Expr(const Scalar &, const std::string &)> make) {
  for (const Scalar &scalar : layout_.scalarsOf(type))
    write(advance(address, scalar.offset), make(scalar, name + scalar.path), scalar.bytes);
}

void Walker::initialize(const Expr &address, clang::QualType type, const Ast *initializer) {
  if (!initializer || !state_.live)
    return;
  if (type->isReferenceType()) {
    write(address, eval(initializer), 8);
  } else if (const auto *construction = dyn_cast<clang::CXXConstructExpr>(initializer)) {
    construct(address, *construction);
  } else if (const auto *list = dyn_cast<clang::InitListExpr>(initializer);
             list && !list->getType()->isVoidType() && !list->isTypeDependent()) {
    if (list->getNumInits() == 1 && list->isTransparent())
      initialize(address, type, list->getInit(0));
    else if (!type->isUnionType())
      initializeList(address, type, list->inits());
  } else if (const auto *values = dyn_cast<clang::CXXParenListInitExpr>(initializer)) {
    initializeList(address, type, values->getInitExprs());
  } else if (llvm::isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr>(initializer)) {
    initializeList(address, type, {});
  } else if (const auto *braces = dyn_cast<clang::CXXStdInitializerListExpr>(initializer)) {
    const auto *array = program_.context.getAsConstantArrayType(braces->getSubExpr()->getType());
    write(address, eval(braces->getSubExpr()), 8);
    if (array)
      write(advance(address, 8), Expr::constant(array->getSExtSize(), Type::U64), 8);
  } else {
    const Expr value = valueOf(initializer);
    if (!initializer->isTypeDependent())
      assign(address, type, value, initializer);
  }
}

void Walker::initializeList(const Expr &address, clang::QualType type,
                            llvm::ArrayRef<Ast *> values) {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || values.empty())
    fill(address, type, "",
         [](const Scalar &scalar, const std::string &) { return Expr::constant(0, scalar.type); });
  if (const clang::ArrayType *array = program_.context.getAsArrayType(type)) {
    const clang::QualType item = array->getElementType();
    if (values.size() <= kMaxInitializers)
      for (const auto [index, value] : llvm::enumerate(values))
        initialize(element(address, Expr::constant(static_cast<int64_t>(index)), item), item,
                   value);
  } else if (record && record->hasDefinition()) {
    // A default member initialiser may read the members before it.
    const llvm::SaveAndRestore self(frames_.back().self);
    const Expr outer = frames_.back().self;
    const auto next = [&](std::optional<int64_t> offset, clang::QualType part) {
      if (values.empty())
        return;
      frames_.back().self =
          llvm::isa_and_nonnull<clang::CXXDefaultInitExpr>(values.front()) ? address : outer;
      initialize(offset ? advance(address, *offset) : unknown(Type::Pointer), part, values.front());
      values = values.drop_front();
    };
    for (const clang::CXXBaseSpecifier &base : record->bases())
      next(layout_.offsetOf(record, base.getType()), base.getType());
    for (const clang::FieldDecl *field : record->fields())
      if (!field->isUnnamedBitField())
        next(layout_.offsetOf(*field), field->getType());
  } else if (!values.empty()) {
    initialize(address, type, values.front());
  }
}

void Walker::assign(const Expr &address, clang::QualType type, const Expr &value,
                    const Ast *where) {
  const int64_t size = layout_.sizeOf(type);
  const std::optional<Type> scalar = layout_.scalarType(type);
  if (!scalar)
    record(AccessKind::Load, value, type, where);
  record(AccessKind::Store, address, type, where);
  // Only the first scalars of a large value are followed.
  constexpr int64_t kFollowedBytes = 32;
  if (!isTracked(address) || size == 0 || size > kFollowedBytes)
    markEscaped(value);
  if (!isTracked(address) || size == 0)
    return;
  if (scalar) {
    write(address, convert(value, *scalar), static_cast<int>(size));
    return;
  }
  std::vector<Expr> parts;
  for (const Scalar &part : layout_.scalarsOf(type))
    parts.push_back(read(advance(value, part.offset), part.type, part.bytes));
  if (offsetOf(address).known() && rootOf(address).op() != Op::Select)
    state_.memory.forget(rootOf(address), offsetOf(address).value(), size, nextId());
  else
    forget(address, size);
  for (const auto [part, content] : llvm::zip(layout_.scalarsOf(type), parts))
    write(advance(address, part.offset), content, part.bytes);
}

bool Walker::isTracked(const Expr &address) const {
  const Expr root = rootOf(address);
  if (!onDevice())
    return root.type() == Type::Pointer;
  if (root.op() == Op::Select)
    return isTracked(root[1]) || isTracked(root[2]);
  return root.op() == Op::Object && !spaces_.contains(root);
}

Space Walker::spaceOf(const Expr &address) const {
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

Expr Walker::load(const Expr &address, clang::QualType type, const Ast *where) {
  const std::optional<Type> scalar = layout_.scalarType(type);
  if (!scalar)
    return address;
  record(AccessKind::Load, address, type, where);
  const int64_t size = layout_.sizeOf(type);
  return size == 0 ? unknown(*scalar) : read(address, *scalar, static_cast<int>(size));
}

Expr Walker::read(const Expr &address, Type type, int bytes) {
  const Expr root = rootOf(address);
  if (!isTracked(address))
    return type == Type::Float || address.uses(kUsesData) || address.type() != Type::Pointer
               ? unknown(type)
               : Expr::make(Op::Load, type, {address});
  if (root.op() == Op::Select && step()) {
    const auto [then, otherwise] = armsOf(address);
    const Expr first = read(then, type, bytes);
    return select(root[0], first, read(otherwise, type, bytes));
  }
  const Expr offset = offsetOf(address);
  if (const std::optional<int64_t> at = offset.known()) {
    const Expr value = state_.memory.read(root, *at, type, bytes);
    // Reading a cell as another type loses what it held.
    if (value.op() == Op::Data && state_.memory.punsAt(root, *at, type, bytes))
      markEscaped(address);
    return value;
  }
  markEscaped(address);
  // A small table, such as the block sizes to try, is a choice among its entries.
  const Memory::Cells &cells = state_.memory.cellsOf(root);
  Expr choice = unknown(type);
  if (cells.size() <= kMaxTableEntries && type != Type::Float)
    for (const auto &[at, cell] : llvm::reverse(cells))
      if (cell.bytes == bytes && cell.value.type() == type)
        choice = select(binary(Op::Eq, offset, Expr::constant(at)), cell.value, choice);
  return choice;
}

void Walker::write(const Expr &address, const Expr &value, int bytes) {
  if (!isTracked(address))
    return;
  const std::optional<int64_t> offset = offsetOf(address).known();
  if (offset && rootOf(address).op() != Op::Select) {
    if (onDevice() && state_.memory.punsAt(rootOf(address), *offset, value.type(), bytes))
      markEscaped(address);
    state_.memory.write(rootOf(address), *offset, {value, bytes});
  } else {
    markEscaped(value);
    forget(address, bytes);
  }
}

void Walker::forget(const Expr &address, int64_t bytes) {
  if (!isTracked(address) || !step())
    return;
  markEscaped(address);
  if (rootOf(address).op() == Op::Select) {
    forget(armsOf(address).first, bytes);
    forget(armsOf(address).second, bytes);
    return;
  }
  const std::optional<int64_t> offset = offsetOf(address).known();
  state_.memory.forget(rootOf(address), offset.value_or(0),
                       offset && bytes > 0 ? bytes : kWholeObject, nextId());
}

void Walker::record(AccessKind kind, const Expr &address, clang::QualType type, const Ast *where) {
  const int64_t size = onDevice() && where && state_.live ? layout_.sizeOf(type) : 0;
  const clang::CXXRecordDecl *record = size > 0 ? type->getAsCXXRecordDecl() : nullptr;
  if (size == 0 || size > kWholeObject || isTracked(address) || (record && record->isEmpty()))
    return;
  kernel_.accesses.push_back({.location = locate(*where),
                              .calls = callChain(),
                              .kind = kind,
                              .address = address,
                              .bytes = static_cast<int>(size),
                              .width = layout_.widthOf(type),
                              .context = context()});
}

} // namespace cudalaunch
