// Variables, temporaries and closures: how they begin and end.
#include "lint/extract/Walker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

constexpr size_t kMaxInitializers = 128;
constexpr int64_t kMaxConstructed = 8;

std::optional<Space> declaredSpace(const clang::VarDecl &variable) {
  if (livesIn(variable, "shared"))
    return Space::Shared;
  if (livesIn(variable, "constant"))
    return Space::Constant;
  return livesIn(variable, "device") ? std::optional(Space::Global) : std::nullopt;
}

/// As the destructor of a fatal log message does.
bool neverReturns(Function function) {
  const auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function->getBody());
  const auto *last = body ? llvm::dyn_cast_or_null<clang::CallExpr>(body->body_back()) : nullptr;
  return function->isNoReturn() ||
         (last && last->getDirectCallee() && last->getDirectCallee()->isNoReturn() &&
          !anyPart(body,
                   [](const clang::Stmt &part) { return llvm::isa<clang::ReturnStmt>(part); }));
}

/// The user's destructors that do something when an object of the type ends.
std::vector<Function> destructorsOf(Program &program, const clang::CXXRecordDecl &record) {
  const clang::CXXDestructorDecl *own =
      record.hasDefinition() && !record.isInvalidDecl() ? record.getDestructor() : nullptr;
  if (!own || own->isTrivial() || !program.file.sources.isUser(own->getLocation()))
    return {};
  std::vector<Function> all;
  if (const auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(own->getBody());
      own->isUserProvided() && !(body && body->body_empty()))
    all.push_back(own);
  const auto add = [&](clang::QualType type) {
    if (const clang::CXXRecordDecl *part = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl())
      llvm::append_range(all, destructorsOf(program, *part));
  };
  for (const clang::FieldDecl *field : record.fields())
    add(field->getType());
  for (const clang::CXXBaseSpecifier &base : record.bases())
    add(base.getType());
  return all;
}

} // namespace

void Walker::declare(const clang::VarDecl &variable) {
  if (variable.getIdentifier() && !llvm::is_contained(names_[variable.getName()], &variable))
    names_[variable.getName()].push_back(&variable);
  // A static local that nothing changes holds what its first call gave it.
  if (declaredSpace(variable) ||
      (variable.hasGlobalStorage() && (!variable.hasInit() || program.isWritten(variable)))) {
    if (launches && program.isWritten(variable))
      launches->noteFrozen(variable);
    return;
  }
  const Expr address = newVariable(variable);
  if (variable.isInvalidDecl())
    return;
  const llvm::SaveAndRestore declared(currentVariable, &variable);
  initialize(address, variable.getType(), variable.getInit());
  addCleanup(address, variable.getType(), nullptr);
  if (variable.hasAttr<clang::CleanupAttr>())
    addGap(nullptr, "a cleanup attribute");
  if (launches)
    launches->noteFrozen(variable);
  if (const std::optional<Type> type = layout.scalarType(variable.getType())) {
    const int bytes = static_cast<int>(layout.sizeOf(variable.getType()));
    const Expr value = state.memory.read(address, 0, *type, bytes);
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
  if (state.memory.holds(address) || (kernel && kernel->isPlaced(address)))
    return address;
  std::optional<Space> space = declaredSpace(variable);
  if (!space && variable.isStaticLocal() && program.isWritten(variable))
    space = Space::Global;
  const bool isFixedScalar = variable.getType().isConstQualified() && variable.hasInit() &&
                             variable.getType()->isArithmeticType();
  if (kernel && space && !isFixedScalar && program.file.sources.isUser(variable.getLocation()))
    kernel->place(variable, address, *space);
  else
    createGlobal(variable, address);
  return address;
}

Expr Walker::referentOf(const clang::VarDecl &variable) {
  const Frame &frame = frames.back();
  const clang::FieldDecl *field = frame.captures.lookup(&variable);
  if (!field) {
    const Expr address = variableAddress(variable);
    return variable.getType()->isReferenceType() ? read(address, Type::Pointer, 8) : address;
  }
  const Expr address = advance(frame.closure, layout.offsetOf(*field).value_or(0));
  return field->getType()->isReferenceType() ? read(address, Type::Pointer, 8) : address;
}

void Walker::createGlobal(const clang::VarDecl &variable, const Expr &address) {
  static const llvm::StringMap<Op> kBuiltIns{{"threadIdx", Op::ThreadIdx},
                                             {"blockIdx", Op::BlockIdx},
                                             {"blockDim", Op::BlockDim},
                                             {"gridDim", Op::GridDim}};
  state.memory.create(address, 0);
  const std::string name = variable.getNameAsString();
  const bool isOwn = program.file.sources.isUser(variable.getLocation());
  const clang::QualType type = variable.getType();
  const Ast *initializer = variable.isInvalidDecl() ? nullptr : variable.getAnyInitializer();
  // Before `main` nothing has changed a global yet. Elsewhere, anything may have.
  const bool isFixed = !program.isWritten(variable) && !program.isWrittenElsewhere(variable);
  const bool holdsInitial =
      variable.hasGlobalStorage()
          ? isFixed || (entryFunction->isMain() && !program.isWrittenBeforeMain(variable))
          : variable.isUsableInConstantExpressions(program.context);
  if (const auto found = kBuiltIns.find(name); found != kBuiltIns.end() && !isOwn) {
    for (int axis = 0; axis < 3; ++axis)
      write(advance(address, int64_t{4} * axis), builtIn(found->second, axis), 4);
  } else if (name == "warpSize" && !isOwn) {
    write(address, Expr::constant(32, Type::I32), 4);
  } else if (initializer && holdsInitial) {
    // Its temporaries must outlive the function that happens to read it first.
    frames.push_back({.function = frames.back().function});
    const llvm::SaveAndRestore path(state.path, {});
    if (const std::optional<Expr> constant = program.constantOf(*initializer);
        constant && !type->isReferenceType())
      assign(address, type, *constant, nullptr);
    // Any other initialiser ran at another time, and may have read what has changed since.
    else if (type.isConstant(program.context) || !isStrict)
      initialize(address, type, initializer);
    frames.pop_back();
  } else if (variable.hasGlobalStorage() ||
             variable.getParentFunctionOrMethod() != frames.back().function) {
    // A global, or what a lambda captured on the host: all threads see the same.
    fill(address, type, name, [&](const Scalar &scalar, const std::string &part) {
      return Expr::leaf(Op::Unknown, scalar.type, static_cast<int64_t>(nextId()), part);
    });
  }
  state.memory.freeze(address);
}

void Walker::initialize(const Expr &address, clang::QualType type, const Ast *initializer) {
  const llvm::SaveAndRestore nested(nesting, nesting + 1);
  if (!initializer || !state.live || !step())
    return;
  if (type->isReferenceType()) {
    write(address, eval(initializer), 8);
  } else if (const auto *construction = dyn_cast<clang::CXXConstructExpr>(initializer)) {
    construct(address, construction->getType(), *construction);
  } else if (const auto *inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(initializer)) {
    Arguments arguments;
    for (const clang::ParmVarDecl *parameter : frames.back().function->parameters())
      arguments.push_back({load(objectFor(parameter), parameter->getType(), nullptr)});
    const Function constructor = inherited->getConstructor();
    callFunction({*inherited, constructor, nullptr, Argument{address}, arguments});
  } else if (const auto *list = dyn_cast<clang::InitListExpr>(initializer);
             list && !list->getType()->isVoidType() && !list->isTypeDependent()) {
    if (list->getNumInits() == 1 && list->isTransparent())
      initialize(address, type, list->getInit(0));
    else if (const clang::FieldDecl *member =
                 type->isUnionType() ? list->getInitializedFieldInUnion() : nullptr)
      initializePart(address, layout.offsetOf(*member), member->getType(),
                     list->getNumInits() > 0 ? list->getInit(0) : nullptr);
    else
      initializeList(address, type, list->inits(), list->getArrayFiller());
  } else if (const auto *values = dyn_cast<clang::CXXParenListInitExpr>(initializer)) {
    initializeList(address, type, values->getInitExprs(), values->getArrayFiller());
  } else if (llvm::isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr>(initializer)) {
    initializeList(address, type, {});
  } else if (const auto *braces = dyn_cast<clang::CXXStdInitializerListExpr>(initializer)) {
    const auto *array = program.context.getAsConstantArrayType(braces->getSubExpr()->getType());
    write(address, eval(braces->getSubExpr()), 8);
    if (array)
      write(advance(address, 8), Expr::constant(array->getSExtSize(), Type::U64), 8);
  } else if (const auto *copy = dyn_cast<clang::ArrayInitLoopExpr>(initializer);
             copy && type.isTriviallyCopyableType(program.context)) {
    assign(address, type, eval(copy->getCommonExpr()->getSourceExpr()),
           copy->getCommonExpr()->getSourceExpr());
  } else if (const Expr value = valueOf(initializer); !initializer->isTypeDependent()) {
    assign(address, type, value, initializer);
  }
}

void Walker::initializePart(const Expr &whole, std::optional<int64_t> offset, clang::QualType type,
                            const Ast *initializer) {
  const Expr address = offset ? advance(whole, *offset) : newObject(initializer);
  initialize(address, type, initializer);
  if (offset)
    return;
  markEscaped(address);
  if (!isTracked(whole))
    addGap(initializer, "the initialiser of a member without an address");
}

void Walker::initializeList(const Expr &address, clang::QualType type, llvm::ArrayRef<Ast *> values,
                            const Ast *filler) {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || values.empty())
    fill(address, type, "",
         [](const Scalar &scalar, const std::string &) { return Expr::constant(0, scalar.type); });
  if (const clang::ArrayType *array = program.context.getAsArrayType(type)) {
    const clang::QualType item = array->getElementType();
    const auto *sized = dyn_cast<clang::ConstantArrayType>(array);
    const size_t count = sized && filler && !llvm::isa<clang::ImplicitValueInitExpr>(filler)
                             ? sized->getZExtSize()
                             : values.size();
    const auto valueAt = [&](size_t index) {
      return index < values.size() ? values[index] : filler;
    };
    for (size_t index = 0; index < count && count <= kMaxInitializers; ++index)
      initialize(element(address, Expr::constant(static_cast<int64_t>(index)), item), item,
                 valueAt(index));
    // Of a long table, only what its entries do counts.
    for (size_t index = 0; index < std::min(count, values.size() + 1) && count > kMaxInitializers;
         ++index)
      if (!valueAt(index) || valueAt(index)->isValueDependent() ||
          !valueAt(index)->isEvaluatable(program.context))
        initializePart(address, std::nullopt, item, valueAt(index));
  } else if (record && record->hasDefinition()) {
    // A default member initialiser may read the members before it.
    const llvm::SaveAndRestore self(frames.back().self);
    const Expr outer = frames.back().self;
    const auto next = [&](std::optional<int64_t> offset, clang::QualType part) {
      if (values.empty())
        return;
      frames.back().self =
          llvm::isa_and_nonnull<clang::CXXDefaultInitExpr>(values.front()) ? address : outer;
      initializePart(address, offset, part, values.front());
      values = values.drop_front();
    };
    for (const clang::CXXBaseSpecifier &base : record->bases())
      next(layout.offsetOf(record, base.getType()), base.getType());
    for (const clang::FieldDecl *field : record->fields())
      if (!field->isUnnamedBitField())
        next(layout.offsetOf(*field), field->getType());
  } else if (!values.empty()) {
    initialize(address, type, values.front());
  }
}

void Walker::construct(const Expr &address, clang::QualType type,
                       const clang::CXXConstructExpr &construction) {
  const clang::CXXConstructorDecl *constructor = construction.getConstructor();
  if (construction.requiresZeroInitialization())
    initializeList(address, type, {});
  if (type->isArrayType()) {
    const clang::QualType item = program.context.getBaseElementType(type);
    const int64_t size = layout.sizeOf(item), count = size > 0 ? layout.sizeOf(type) / size : 0;
    // One stands for all of a long array, which has no cells.
    const bool isShort = count > 0 && count <= kMaxConstructed;
    for (int64_t index = 0; !constructor->isTrivial() && index < (isShort ? count : 1); ++index)
      construct(advance(address, index * size), item, construction);
    if (!isShort && !constructor->isTrivial()) {
      forget(address, layout.sizeOf(type));
      forgetWritesOf(constructor);
    }
    return;
  }
  const Arguments arguments = evalArguments({construction.getArgs(), construction.getNumArgs()});
  if (constructor->isTrivial() && constructor->isCopyOrMoveConstructor())
    assign(address, type, arguments.front().value, arguments.front().source);
  else if (!constructor->isTrivial())
    callFunction(
        {construction, constructor, program.meaningOf(constructor), Argument{address}, arguments});
  if (launches)
    launches->noteComma(address, construction);
}

Expr Walker::makeClosure(const clang::LambdaExpr &lambda) {
  const Expr closure = newObject(&lambda);
  const clang::CXXRecordDecl *type = lambda.getLambdaClass();
  if (layout.sizeOf(lambda.getType()) > 0) {
    for (const auto [field, value] : llvm::zip(type->fields(), lambda.capture_inits()))
      initializePart(closure, layout.offsetOf(*field), field->getType(), value);
    return closure;
  }
  // In a template or beside an error it has no layout, and its body names the variables themselves.
  write(closure, frames.back().self, 8);
  for (const clang::LambdaCapture &capture : lambda.captures())
    if (lambda.isInitCapture(&capture))
      if (const auto *variable = dyn_cast<clang::VarDecl>(capture.getCapturedVar()))
        declare(*variable);
  return closure;
}

void Walker::addCleanup(const Expr &address, clang::QualType type, const clang::Stmt *where) {
  const clang::CXXRecordDecl *record =
      type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || destructorsOf(program, *record).empty())
    return;
  addGap(where, "the destructor of '" + record->getNameAsString() + "'");
  frames.back().cleanups.emplace_back(address, record);
}

void Walker::runCleanups(size_t first) {
  for (const auto &[address, record] :
       llvm::to_vector(llvm::drop_begin(frames.back().cleanups, first))) {
    if (!state.live)
      return;
    for (const auto &[offset, cell] : Memory::Cells(state.memory.cellsOf(rootOf(address))))
      forgetReachable(cell.value, false);
    for (const Function destructor : destructorsOf(program, *record)) {
      forgetWritesOf(destructor);
      if (!onDevice && neverReturns(destructor))
        endPath();
    }
  }
}

} // namespace cudalaunch
