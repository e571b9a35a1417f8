// The library functions that index math and block sizes pass through. Their bodies are skipped
// while parsing, so their meaning is here.
#include "lint/extract/Walker.h"

#include <clang/AST/DeclTemplate.h>

#include <bit>

namespace cudalaunch {
namespace {

using llvm::dyn_cast;

std::optional<Op> operationNamed(llvm::StringRef name) {
  static const llvm::StringMap<Op> kOperations{
      {"min", Op::Min},     {"umin", Op::Min},     {"llmin", Op::Min},   {"ullmin", Op::Min},
      {"fmin", Op::Min},    {"fminf", Op::Min},    {"max", Op::Max},     {"umax", Op::Max},
      {"llmax", Op::Max},   {"ullmax", Op::Max},   {"fmax", Op::Max},    {"fmaxf", Op::Max},
      {"__mul24", Op::Mul}, {"__umul24", Op::Mul}, {"pow", Op::Pow},     {"powf", Op::Pow},
      {"ceil", Op::Ceil},   {"ceilf", Op::Ceil},   {"floor", Op::Floor}, {"floorf", Op::Floor},
      {"sqrt", Op::Sqrt},   {"sqrtf", Op::Sqrt}};
  const auto found = kOperations.find(name);
  return found == kOperations.end() ? std::nullopt : std::optional(found->second);
}

/// The size of a tile of the block. A tile of a tile has no answer here.
std::optional<int64_t> tileSize(const clang::CXXRecordDecl &group, bool mustDivideBlock) {
  const auto *tile = dyn_cast<clang::ClassTemplateSpecializationDecl>(&group);
  if (!tile || group.getName() != "thread_block_tile")
    return std::nullopt;
  const clang::TemplateArgumentList &arguments = tile->getTemplateArgs();
  const clang::CXXRecordDecl *parent = arguments[1].getAsType()->getAsCXXRecordDecl();
  if (mustDivideBlock && parent && parent->getName() != "thread_block")
    return std::nullopt;
  return arguments[0].getAsIntegral().getExtValue();
}

} // namespace

Expr Walker::builtIn(Op op, int axis) {
  return onDevice() ? Expr::leaf(op, Type::U32, axis) : unknown(Type::U32);
}

Expr Walker::linearRank(Op index, Op extent) {
  return (builtIn(index, 2) * builtIn(extent, 1) + builtIn(index, 1)) * builtIn(extent, 0) +
         builtIn(index, 0);
}

Expr Walker::materialize(const Dim3 &value, const void *owner) {
  const Expr address = newObject(owner);
  for (int axis = 0; axis < 3; ++axis)
    write(advance(address, int64_t{4} * axis), value[axis], 4);
  return address;
}

Expr Walker::scalarOf(const Argument &argument) {
  return argument.source->isGLValue()
             ? load(argument.value, argument.source->getType(), argument.source)
             : argument.value;
}

std::optional<Expr> Walker::callIntrinsic(Function callee, const Arguments &arguments,
                                          const Ast &call) {
  if (!callee->getIdentifier() || arguments.empty())
    return std::nullopt;
  const llvm::StringRef name = callee->getName();
  if (((name == "move" || name == "forward" || name == "addressof") && arguments.size() == 1) ||
      name == "__builtin_expect" || name == "__builtin_assume_aligned")
    return arguments.front().value;
  if (name.starts_with("make_") && call.getType()->isRecordType() && call.isPRValue() &&
      !callee->isInStdNamespace() && layout_.scalarsOf(call.getType()).size() == arguments.size()) {
    const Expr address = newObject(&call);
    for (const auto [part, argument] : llvm::zip(layout_.scalarsOf(call.getType()), arguments))
      write(advance(address, part.offset), convert(scalarOf(argument), part.type), part.bytes);
    return address;
  }
  if (const std::optional<Expr> result = callMemoryIntrinsic(name, arguments, call))
    return result;

  const std::optional<Type> type = layout_.scalarType(call.getType());
  const bool takesNumbers = llvm::all_of(arguments, [&](const Argument &argument) {
    return argument.source->getType()->isArithmeticType();
  });
  if (!type || !takesNumbers || (onDevice() && type == Type::Float))
    return std::nullopt;
  const std::optional<Op> op = operationNamed(name);
  const bool rounds =
      type == Type::Float && llvm::is_contained({"round", "roundf", "rint", "rintf"}, name);
  const bool isKnown = op || rounds || name == "abs" || name == "__umulhi" || name == "ceil_div";
  if (!isKnown || arguments.size() > 2)
    return std::nullopt;
  std::vector<Expr> operands;
  for (const Argument &argument : arguments)
    operands.push_back(convert(scalarOf(argument), *type));
  const Expr a = operands.front();
  const Expr b = operands.back();
  tally(&Work::others, 1);
  Expr result;
  if (op)
    result = Expr::make(*op, *type, operands);
  else if (rounds)
    result = Expr::make(Op::Floor, *type, {a + Expr::real(0.5)});
  else if (name == "abs")
    result = binary(Op::Max, a, cast(Expr::constant(0), *type) - a);
  else if (name == "ceil_div")
    result = binary(Op::Div, a + b - cast(Expr::constant(1), *type), b);
  else
    result =
        cast(binary(Op::Shr, cast(a, Type::U64) * cast(b, Type::U64), Expr::constant(32)), *type);
  if (op == Op::Ceil && arguments.front().source->getType()->isFloatingType())
    noteRoundingUp(*arguments.front().source, result);
  if (call.isPRValue())
    return result;
  const Expr address = newObject(&call);
  assign(address, call.getType(), result, nullptr);
  return address;
}

std::optional<Expr> Walker::callMemoryIntrinsic(llvm::StringRef name, const Arguments &arguments,
                                                const Ast &call) {
  const Argument &pointer = arguments.front();
  const clang::QualType type = pointer.source->getType()->getPointeeType();
  if (type.isNull() || !onDevice() || pointer.source->isGLValue())
    return std::nullopt;
  const auto isOneOf = [&](std::initializer_list<llvm::StringRef> names) {
    return llvm::is_contained(names, name);
  };
  if (isOneOf({"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"})) {
    const Expr copy = newObject(&call);
    assign(copy, type, load(pointer.value, type, &call), &call);
    return load(copy, type, nullptr);
  }
  if (isOneOf({"__stwb", "__stcg", "__stcs", "__stwt"}) && arguments.size() == 2) {
    assign(pointer.value, type, arguments.back().value, &call);
    return unknown(Type::I64);
  }
  if (name.starts_with("atomic")) {
    record(AccessKind::Atomic, pointer.value, type, &call);
    for (const Argument &argument : llvm::drop_begin(arguments))
      markEscaped(argument.value);
    return unknown(call.getType());
  }
  // A short copy of known length is how many kernels spell a load or store of another type.
  const std::optional<int64_t> bytes = arguments.back().value.known();
  if (isOneOf({"memcpy", "__builtin_memcpy"}) && bytes && *bytes > 0 && *bytes <= 64) {
    const clang::QualType block =
        program_.context.getConstantArrayType(program_.context.CharTy, llvm::APInt(64, *bytes),
                                              nullptr, clang::ArraySizeModifier::Normal, 0);
    const size_t first = kernel_.accesses.size();
    record(AccessKind::Load, arguments[1].value, block, &call);
    record(AccessKind::Store, pointer.value, block, &call);
    for (Access &access : llvm::drop_begin(kernel_.accesses, first))
      access.width = std::min(1 << std::countr_zero(static_cast<uint64_t>(*bytes)), 16);
    markEscaped(arguments[1].value);
    forget(pointer.value, *bytes);
    return pointer.value;
  }
  return std::nullopt;
}

std::optional<Expr> Walker::callGroupMethod(Function callee, const clang::CallExpr &call) {
  const auto *member = dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (!member || !callee->getIdentifier() || !isInNamespace(*callee, "cooperative_groups"))
    return std::nullopt;
  // The methods sit in shared base classes, so the object's own type says which group is meant.
  const clang::CXXRecordDecl *group =
      member->getBase()->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl();
  if (!group)
    return std::nullopt;
  const auto all = [&](Op op) { return Dim3{builtIn(op, 0), builtIn(op, 1), builtIn(op, 2)}; };
  const auto volume = [&](Op op) { return builtIn(op, 0) * builtIn(op, 1) * builtIn(op, 2); };
  const Expr rank = linearRank(Op::ThreadIdx, Op::BlockDim);
  const Expr threads = volume(Op::BlockDim);
  llvm::StringMap<Expr> numbers;
  llvm::StringMap<Dim3> triples;
  if (group->getName() == "thread_block") {
    numbers = {{"thread_rank", rank}, {"size", threads}, {"num_threads", threads}};
    triples = {{"thread_index", all(Op::ThreadIdx)},
               {"group_index", all(Op::BlockIdx)},
               {"group_dim", all(Op::BlockDim)},
               {"dim_threads", all(Op::BlockDim)}};
  } else if (group->getName() == "grid_group") {
    const Expr block = cast(linearRank(Op::BlockIdx, Op::GridDim), Type::U64);
    const Expr size = cast(volume(Op::GridDim), Type::U64) * threads;
    numbers = {{"thread_rank", block * threads + rank},
               {"size", size},
               {"num_threads", size},
               {"block_rank", block},
               {"num_blocks", volume(Op::GridDim)}};
    Dim3 index;
    for (int axis = 0; axis < 3; ++axis)
      index[axis] =
          builtIn(Op::BlockIdx, axis) * builtIn(Op::BlockDim, axis) + builtIn(Op::ThreadIdx, axis);
    triples = {{"thread_index", index},
               {"block_index", all(Op::BlockIdx)},
               {"group_dim", all(Op::GridDim)},
               {"dim_blocks", all(Op::GridDim)}};
  } else if (const std::optional<int64_t> lanes = tileSize(*group, false)) {
    const Expr size = Expr::constant(*lanes, Type::U32);
    numbers = {{"thread_rank", binary(Op::Rem, rank, size)}, {"size", size}, {"num_threads", size}};
    if (tileSize(*group, true)) {
      numbers["meta_group_rank"] = binary(Op::Div, rank, size);
      numbers["meta_group_size"] =
          binary(Op::Div, threads + size - Expr::constant(1, Type::U32), size);
    }
  }
  if (const auto found = triples.find(callee->getName()); found != triples.end())
    return materialize(found->second, &call);
  if (const auto found = numbers.find(callee->getName()); found != numbers.end())
    return cast(found->second, layout_.scalarType(call.getType()).value_or(Type::U32));
  return std::nullopt;
}

} // namespace cudalaunch
