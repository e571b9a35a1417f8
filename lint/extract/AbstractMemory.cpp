#include "lint/extract/AbstractMemory.h"

#include "lint/facts/Address.h"

#include <bit>

namespace cudalaunch {
namespace {

constexpr size_t kMaxTableEntries = 32;
constexpr int64_t kWholeObject = INT32_MAX;

/// The two addresses that one made by `?:` may be.
std::pair<Expr, Expr> armsOf(const Expr &address) {
  const Expr root = rootOf(address);
  return {advance(root[1], offsetOf(address)), advance(root[2], offsetOf(address))};
}

} // namespace

AbstractMemory::AbstractMemory(Program &walked, Function entry, bool isDevice)
    : Cursor(walked, entry, isDevice) {
  if (isDevice)
    kernel.emplace(*this);
}

Expr AbstractMemory::objectFor(const void *owner) {
  const auto [entry, added] = objects_.try_emplace(owner);
  if (added)
    entry->second = Expr::leaf(Op::Object, Type::Pointer, static_cast<int64_t>(nextId()));
  return entry->second;
}

Expr AbstractMemory::newObject(const void *owner) {
  const Expr address = objectFor(owner);
  state.memory.create(address, nextId());
  frames.back().locals.push_back(address);
  return address;
}

Expr AbstractMemory::newVariable(const clang::VarDecl &variable) {
  const Expr address = newObject(variable.getCanonicalDecl());
  variables_[address.hash()] = &variable;
  return address;
}

Expr AbstractMemory::newAllocation() { return *allocations_.insert(unknown(Type::Pointer)).first; }

bool AbstractMemory::isTracked(const Expr &address) const {
  const Expr root = rootOf(address);
  if (!onDevice)
    return root.type() == Type::Pointer;
  if (root.op() == Op::Select)
    return isTracked(root[1]) || isTracked(root[2]);
  return root.op() == Op::Object && !kernel->isPlaced(root);
}

std::vector<Expr> AbstractMemory::reachableFrom(std::vector<Expr> pointers) const {
  std::vector<Expr> roots;
  for (llvm::SmallDenseSet<uint64_t, 16> seen; !pointers.empty();) {
    const Expr root = rootOf(pointers.back());
    pointers.pop_back();
    if (root.type() != Type::Pointer || !seen.insert(root.hash()).second)
      continue;
    if (root.op() == Op::Select)
      pointers.insert(pointers.end(), {root[1], root[2]});
    else if (state.memory.holds(root))
      roots.push_back(root);
    for (const auto &[offset, cell] : state.memory.cellsOf(root))
      pointers.push_back(cell.value);
  }
  return roots;
}

void AbstractMemory::markEscaped(const Expr &value) {
  if (!kernel || !state.live)
    return;
  kernel->addEscape(value);
  if (value.type() == Type::Pointer)
    for (const Expr &root : reachableFrom({value})) {
      // Whoever gets the address may read what the walk has no cell for.
      if (!loops.empty())
        blindReads.insert(root);
      for (const auto &[offset, cell] : state.memory.cellsOf(root))
        kernel->addEscape(cell.value);
    }
}

Expr AbstractMemory::convert(const Expr &value, Type type) {
  // Floats on the device are data. A pointer stays one while it passes through an integer.
  if (onDevice && (type == Type::Float) != (value.type() == Type::Float) &&
      value.op() != Op::Const) {
    kernel->tally(&Work::others, 1);
    const Expr result = havoc(type, {value});
    if (type == Type::Float)
      kernel->texels.convert(result, value);
    return result;
  }
  if (value.type() == Type::Pointer && (type == Type::U64 || type == Type::I64))
    return value;
  if (type == Type::Pointer && value.type() != Type::Pointer && !value.known()) {
    const std::optional<Expr> pointer = pointerIn(value);
    return pointer ? *pointer : havoc(type, {value});
  }
  return cast(value, type);
}

Expr AbstractMemory::element(const Expr &pointer, const Expr &index, clang::QualType type) {
  const int64_t size = !type.isNull() && type->isVoidType() ? 1 : layout.sizeOf(type);
  if (size == 0 || pointer.type() != Type::Pointer)
    return havoc(Type::Pointer, {pointer, index});
  return advance(pointer, cast(index, Type::I64) * Expr::constant(size));
}

void AbstractMemory::noteElement(const Expr &element, const Expr &array, clang::QualType type) {
  if (!onDevice || offsetOf(element).known() || !isTracked(element))
    return;
  // An array of one element at the end of a struct is often longer than it says.
  const auto *sized = program.context.getAsConstantArrayType(type);
  if (const auto outer = arrayAround(array))
    arrays_[element] = *outer;
  else if (sized && sized->getZExtSize() > 1 && offsetOf(array).known() && layout.sizeOf(type) > 0)
    arrays_[element] = {offsetOf(array).value(), layout.sizeOf(type)};
  else
    arrays_.erase(element);
}

std::optional<std::pair<int64_t, int64_t>> AbstractMemory::arrayAround(Expr address) const {
  for (; !arrays_.contains(address); address = advance(rootOf(address), offsetOf(address)[0]))
    if (offsetOf(address).op() != Op::Add || !offsetOf(address)[1].known())
      return std::nullopt;
  return arrays_.at(address);
}

Access *AbstractMemory::record(AccessKind kind, const Expr &address, clang::QualType type,
                               const clang::Expr *where) {
  if (!kernel || !where || (isTracked(address) && kernel->spaceOf(address) == Space::Local))
    return nullptr;
  return kernel->addAccess(kind, address, type, *where);
}

Access *AbstractMemory::record(AccessKind kind, const Expr &address, int64_t bytes,
                               const clang::Stmt &where) {
  if (!kernel || (isTracked(address) && kernel->spaceOf(address) == Space::Local))
    return nullptr;
  const clang::QualType block = program.context.getConstantArrayType(
      program.context.CharTy, llvm::APInt(64, bytes), nullptr, clang::ArraySizeModifier::Normal, 0);
  Access *access = kernel->addAccess(kind, address, block, where);
  if (access)
    access->width = std::min(1 << std::countr_zero(static_cast<uint64_t>(bytes)), 16);
  return access;
}

Expr AbstractMemory::load(const Expr &address, clang::QualType type, const clang::Expr *where) {
  const std::optional<Type> scalar = layout.scalarType(type);
  if (!scalar)
    return address;
  record(AccessKind::Load, address, type, where);
  const int64_t size = layout.sizeOf(type);
  const bool isVolatile =
      type.isVolatileQualified() || (where && where->getType().isVolatileQualified());
  return size == 0 ? havoc(*scalar, {address})
                   : read(address, *scalar, static_cast<int>(size), isVolatile);
}

Expr AbstractMemory::scalarOf(const Argument &argument) {
  return argument.source->isGLValue()
             ? load(argument.value, argument.source->getType(), argument.source)
             : argument.value;
}

void AbstractMemory::assign(const Expr &address, clang::QualType type, const Expr &value,
                            const clang::Expr *where) {
  const int64_t size = layout.sizeOf(type);
  const std::optional<Type> scalar = layout.scalarType(type);
  if (!scalar)
    record(AccessKind::Load, value, type, where);
  Access *store = record(AccessKind::Store, address, type, where);
  if (store && scalar) {
    store->value = value;
    store->origin = kernel->provenance.originOf(value);
  }
  const bool isFollowed = isTracked(address) && size > 0 && (scalar || layout.isAllScalars(type));
  if (store || !isFollowed)
    markEscaped(value);
  if (!isFollowed && value.type() == Type::Pointer)
    for (const auto &[offset, cell] : state.memory.cellsOf(rootOf(value)))
      expose(cell.value);
  if (!isTracked(address) || size == 0)
    return;
  const Expr root = rootOf(address);
  // Nothing shows where this pointer leads. No size is a float.
  if (!onDevice && root.op() != Op::Object && !allocations_.contains(root) &&
      scalar != Type::Float && (isStrict || root.op() == Op::Unknown))
    clobber(root);
  if (scalar) {
    write(address, convert(value, *scalar), static_cast<int>(size));
    return;
  }
  std::vector<Expr> parts;
  for (const Scalar &part : layout.scalarsOf(type))
    parts.push_back(read(advance(value, part.offset), part.type, part.bytes));
  if (offsetOf(address).known() && root.op() != Op::Select)
    state.memory.forget(root, offsetOf(address).value(), size, nextId());
  else
    forget(address, size);
  for (const auto [part, content] : llvm::zip(layout.scalarsOf(type), parts))
    write(advance(address, part.offset), content, part.bytes);
}

Expr AbstractMemory::read(const Expr &address, Type type, int bytes, bool isVolatile) {
  const Expr root = rootOf(address);
  if (!isTracked(address)) {
    const Expr value =
        !kernel || type == Type::Float || address.uses(kUsesData) || address.type() != Type::Pointer
            ? unknown(type)
            : Expr::make(Op::Load, type, {address, kernel->versionOf(address, type, isVolatile)});
    if (kernel)
      kernel->noteLoaded(address, value);
    return value;
  }
  if (root.op() == Op::Select && step()) {
    const auto [then, otherwise] = armsOf(address);
    const Expr first = read(then, type, bytes);
    return select(root[0], first, read(otherwise, type, bytes));
  }
  // It must be there to be forgotten.
  if (isStrict && root.op() != Op::Object && !state.memory.holds(root))
    state.memory.create(root, 0);
  const Expr offset = offsetOf(address);
  const Memory::Cells &cells = state.memory.cellsOf(root);
  if (onDevice && !loops.empty() && !(offset.known() && cells.contains(offset.value())))
    blindReads.insert(root);
  if (const std::optional<int64_t> at = offset.known()) {
    const Expr value = state.memory.read(root, *at, type, bytes);
    if (onDevice && !loops.empty() && Memory::mayBeUnset(value))
      blindReads.insert(root);
    // Reading a cell as another type loses what it held.
    if (value.op() == Op::Data && state.memory.punsAt(root, *at, type, bytes))
      markEscaped(address);
    if (deviceProperties_.contains(root))
      deviceProperties_.insert(value);
    if (sharedLimits_.contains(address))
      sharedLimits_.insert(value);
    return value;
  }
  markEscaped(address);
  // A small table, such as the block sizes to try, is a choice among its entries.
  Expr choice = unknown(type);
  for (const auto &[at, cell] : llvm::reverse(cells))
    if (cells.size() > kMaxTableEntries)
      expose(cell.value);
    else if (type != Type::Float && cell.bytes == bytes && cell.value.type() == type)
      choice = select(binary(Op::Eq, offset, Expr::constant(at)), cell.value, choice);
  return choice;
}

void AbstractMemory::write(const Expr &address, const Expr &value, int bytes) {
  if (!isTracked(address))
    return;
  const Expr root = rootOf(address);
  const std::optional<int64_t> offset = offsetOf(address).known();
  if (!offset || root.op() != Op::Object)
    expose(value);
  if (offset && root.op() != Op::Select) {
    if (onDevice && state.memory.punsAt(root, *offset, value.type(), bytes))
      markEscaped(address);
    state.memory.write(root, *offset, {value, bytes});
  } else {
    markEscaped(value);
    forget(address, bytes);
  }
}

void AbstractMemory::forget(const Expr &address, int64_t bytes) {
  if (!isTracked(address) || !step())
    return;
  markEscaped(address);
  if (rootOf(address).op() == Op::Select) {
    forget(armsOf(address).first, bytes);
    forget(armsOf(address).second, bytes);
    return;
  }
  // A vector may be stored over the end of the array.
  if (const auto array = bytes > 0 ? arrayAround(address) : std::nullopt;
      array && array->second % bytes == 0)
    return state.memory.forget(rootOf(address), array->first, array->second, nextId());
  const std::optional<int64_t> offset = offsetOf(address).known();
  state.memory.forget(rootOf(address), offset.value_or(0),
                      offset && bytes > 0 ? bytes : kWholeObject, nextId());
}

void AbstractMemory::fill(const Expr &address, clang::QualType type, const std::string &name,
                          llvm::function_ref<Expr(const Scalar &, const std::string &)> make) {
  for (const Scalar &scalar : layout.scalarsOf(type))
    write(advance(address, scalar.offset), make(scalar, name + scalar.path), scalar.bytes);
}

Dim3 AbstractMemory::dim3At(const Expr &address) {
  return {read(address, Type::U32, 4), read(advance(address, 4), Type::U32, 4),
          read(advance(address, 8), Type::U32, 4)};
}

void AbstractMemory::expose(const Expr &pointer) {
  const Expr root = rootOf(pointer);
  if (onDevice || root.type() != Type::Pointer)
    return;
  if (root.op() == Op::Select && step()) {
    expose(root[1]);
    expose(root[2]);
  } else if (root.op() == Op::Object || state.memory.holds(root)) {
    exposed_.insert(root);
  }
}

bool AbstractMemory::isConstant(const Expr &root) const {
  const clang::VarDecl *variable = variableAt(root);
  return variable && variable->getType().isConstant(program.context);
}

void AbstractMemory::distrust(const Expr &root) {
  if (isConstant(root) || !state.memory.holds(root))
    return;
  if (isStrict)
    return forget(root, 0);
  for (const auto &[offset, cell] : Memory::Cells(state.memory.cellsOf(root)))
    if (const Op op = withoutCasts(cell.value).op();
        op != Op::Unknown && op != Op::Input && op != Op::Function)
      state.memory.write(root, offset, {unknown(cell.value.type()), cell.bytes});
}

void AbstractMemory::clobber(const Expr &except) {
  constexpr int64_t kPointersInStep = 4;
  std::vector<Expr> pointers(exposed_.begin(), exposed_.end());
  if (isStrict)
    llvm::copy_if(state.memory.roots(), std::back_inserter(pointers), [&](const Expr &root) {
      return root.op() != Op::Object && !allocations_.contains(root);
    });
  step(std::ssize(pointers) / kPointersInStep);
  for (const Expr &root : reachableFrom(std::move(pointers))) {
    // Once the pointer to it is forgotten, nothing else would lead there.
    exposed_.insert(root);
    if (root != except)
      distrust(root);
  }
}

void AbstractMemory::forgetReachable(const Expr &pointer, bool staysReachable) {
  for (const Expr &root : reachableFrom({pointer})) {
    if (staysReachable)
      expose(root);
    if (!isConstant(root))
      forget(root, 0);
  }
}

bool AbstractMemory::dependsOnDevice(const Expr &value) const {
  return !deviceProperties_.empty() && anyNode(value, kUsesUnknown, [&](const Expr &node) {
    return node.type() != Type::Pointer && deviceProperties_.contains(node);
  });
}

} // namespace cudalaunch
