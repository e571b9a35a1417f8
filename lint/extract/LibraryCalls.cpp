#include "lint/extract/LibraryCalls.h"

#include "lint/extract/TileCalls.h"

namespace cudalaunch {
namespace {

using llvm::dyn_cast;
using Result = std::optional<Expr>;

bool isBlock(const clang::CXXRecordDecl &group) {
  const auto *barrier = meaningAs<lib::Barrier>(findMeaning(libraryNameOf(group) + "::sync"));
  return barrier && barrier->scope == Scope::Block;
}

class Evaluator {
public:
  Evaluator(Walker &walker, const CallSite &call)
      : w_(walker), site_(call), call_(call.expression), arguments_(call.arguments) {}

  Result operator()(const auto &) { return std::nullopt; }

  Result operator()(const lib::Identity &) {
    // `std::move` of a range is another function.
    return arguments_.empty() || arguments_.size() > 2 ? std::nullopt
                                                       : Result(arguments_.front().value);
  }

  Result operator()(const lib::MakeVector &) {
    const std::vector<Scalar> &parts = w_.layout.scalarsOf(call_.getType());
    if (parts.size() != arguments_.size() || !takesNumbers())
      return std::nullopt;
    const Expr address = w_.newObject(&call_);
    for (const auto [part, argument] : llvm::zip(parts, arguments_))
      w_.write(advance(address, part.offset), w_.convert(w_.scalarOf(argument), part.type),
               part.bytes);
    return address;
  }

  Result operator()(const lib::Arithmetic &model) {
    return compute([&](Type type, const std::vector<Expr> &operands) -> Result {
      if (operands.size() != (model.op >= Op::Add ? 2 : 1))
        return std::nullopt;
      const Expr result = Expr::make(model.op, type, operands);
      if (w_.launches && model.op == Op::Ceil &&
          arguments_.front().source->getType()->isFloatingType())
        w_.launches->noteRoundingUp(*arguments_.front().source, result);
      return result;
    });
  }

  Result operator()(const lib::Formula &model) {
    return compute([&](Type type, const std::vector<Expr> &operands) -> Result {
      const Expr &a = operands.front(), &b = operands.back();
      switch (model.kind) {
      case lib::Formula::Kind::Round:
        return type == Type::Float ? Result(Expr::make(Op::Floor, type, {a + Expr::real(0.5)}))
                                   : std::nullopt;
      case lib::Formula::Kind::Abs:
        return binary(Op::Max, a, cast(Expr::constant(0), type) - a);
      case lib::Formula::Kind::CeilDiv:
        return binary(Op::Div, a + b - cast(Expr::constant(1), type), b);
      case lib::Formula::Kind::MulHigh:
        return cast(binary(Op::Shr, cast(a, Type::U64) * cast(b, Type::U64), Expr::constant(32)),
                    type);
      }
      return std::nullopt;
    });
  }

  Result operator()(const lib::Load &) {
    if (!takesPointer(1))
      return std::nullopt;
    const Expr copy = w_.newObject(&call_);
    w_.assign(copy, pointee(), w_.load(address(), pointee(), &call_), &call_);
    return w_.load(copy, pointee(), nullptr);
  }

  Result operator()(const lib::Store &) {
    if (!takesPointer(2))
      return std::nullopt;
    w_.assign(address(), pointee(), arguments_[1].value, &call_);
    return nothing();
  }

  Result operator()(const lib::Atomic &model) {
    if (!takesPointer(2))
      return std::nullopt;
    if (Access *access = w_.record(AccessKind::Atomic, address(), pointee(), &call_)) {
      const auto *statement = llvm::dyn_cast_or_null<clang::Expr>(w_.currentStatement);
      access->value = access->type == Type::Float ? Expr() : arguments_.back().value;
      access->origin = w_.kernel->provenance.originOf(arguments_.back().value);
      access->atomicOp = model.op;
      access->scope = model.scope;
      access->usesResult = !statement || statement->IgnoreImplicit()->IgnoreParenCasts() != &call_;
    }
    for (const Argument &argument : llvm::drop_begin(arguments_))
      w_.markEscaped(argument.value);
    w_.forget(address(), w_.layout.sizeOf(pointee()));
    return w_.unknown(call_.getType());
  }

  /// A short copy of known length is how many kernels spell a load or store of another type.
  Result operator()(const lib::CopyBytes &) {
    if (!takesPointer(3))
      return (*this)(lib::GroupCopy());
    // `cuda::aligned_size_t` holds the size.
    const Argument &size = arguments_[2];
    const std::optional<int64_t> bytes =
        (size.source->getType()->isRecordType() ? w_.read(size.value, Type::U64, 8) : size.value)
            .known();
    const bool fillsWithZeros = arguments_.size() > 3 &&
                                arguments_[3].source->getType()->isIntegerType() &&
                                !arguments_[3].value.is(0);
    if (!bytes || *bytes <= 0 || *bytes > 64 || fillsWithZeros)
      return std::nullopt;
    for (const AccessKind kind : {AccessKind::Load, AccessKind::Store})
      if (Access *access =
              w_.record(kind, arguments_[kind == AccessKind::Load ? 1 : 0].value, *bytes, call_))
        access->needsAlignment = false;
    w_.markEscaped(arguments_[1].value);
    w_.forget(address(), *bytes);
    return address();
  }

  Result operator()(const lib::GroupCopy &) {
    const clang::CXXRecordDecl *group =
        w_.kernel && arguments_.size() >= 4
            ? arguments_[0].source->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl()
            : nullptr;
    const std::optional<int64_t> lanes = group && !isBlock(*group) ? tileSize(*group, false) : 0;
    return group && lanes && recordGroupCopy(w_, site_, *lanes) ? Result(nothing()) : std::nullopt;
  }

  Result operator()(const lib::Effect &model) {
    if (model.kind != op::Effect::Kind::Trap)
      return std::nullopt;
    if (w_.kernel)
      w_.kernel->add(&call_, op::Effect{site_.callee->getNameAsString(), model.kind});
    w_.endPath();
    return nothing();
  }

  Result operator()(const lib::Assume &) {
    if (w_.kernel && !arguments_.empty()) {
      const State before = w_.state;
      w_.branch(
          w_.convert(w_.scalarOf(arguments_.front()), Type::Bool), [] {},
          [&] {
            w_.kernel->add(&call_,
                           op::Effect{site_.callee->getNameAsString(), op::Effect::Kind::Trap});
          });
      w_.state = before;
    }
    return nothing();
  }

  Result operator()(const lib::GroupQuery &query) {
    using Kind = lib::GroupQuery::Kind;
    const Argument *group =
        site_.self ? &*site_.self : (arguments_.empty() ? nullptr : &arguments_.front());
    const clang::CXXRecordDecl *type =
        group && w_.onDevice ? group->source->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl()
                             : nullptr;
    const std::optional<int64_t> lanes =
        type && query.group == Scope::Warp ? tileSize(*type, query.kind >= Kind::GroupRank) : 0;
    if (!type || !lanes)
      return std::nullopt;
    if (query.kind < Kind::ThreadIndex)
      return cast(numberOf(w_, query, *lanes),
                  w_.layout.scalarType(call_.getType()).value_or(Type::U32));
    const Op op = std::array{
        Op::ThreadIdx, Op::BlockIdx, Op::BlockDim,
        Op::GridDim}[static_cast<size_t>(query.kind) - static_cast<size_t>(Kind::ThreadIndex)];
    const Expr triple = w_.newObject(&call_);
    for (int axis = 0; axis < 3; ++axis) {
      Expr value = w_.builtIn(op, axis);
      if (op == Op::ThreadIdx && query.group == Scope::Device)
        value = w_.builtIn(Op::BlockIdx, axis) * w_.builtIn(Op::BlockDim, axis) + value;
      w_.write(advance(triple, int64_t{4} * axis), value, 4);
    }
    return triple;
  }

  Result operator()(const lib::Allocation &model) {
    if (!w_.launches || arguments_.size() < 2 || address().type() != Type::Pointer)
      return std::nullopt;
    const Expr bytes = model.bytes ? cast(w_.scalarOf(arguments_[*model.bytes]), Type::I64)
                                   : w_.unknown(Type::I64);
    for (const Argument &argument : llvm::drop_begin(arguments_))
      w_.escape(argument, Walker::Range::Target);
    const Expr pointer = w_.newAllocation();
    w_.write(address(), pointer, 8);
    w_.launches->noteAllocation(pointer, bytes,
                                model.bytes ? *arguments_[*model.bytes].source : call_);
    return w_.unknown(call_.getType());
  }

  Result operator()(const lib::Tile &model) {
    return recordTile(w_, site_, model) ? Result(nothing()) : std::nullopt;
  }

  Result operator()(const lib::Fragment &model) {
    return recordFragment(w_, site_, model) ? Result(nothing()) : std::nullopt;
  }

  Result operator()(const lib::KernelHandle &) {
    if (!w_.launches || arguments_.size() != 2)
      return std::nullopt;
    w_.write(address(), w_.scalarOf(arguments_[1]), 8);
    return w_.unknown(call_.getType());
  }

  Result operator()(const lib::TensorFactory &) {
    return w_.launches ? w_.launches->tensors.make(site_) : std::nullopt;
  }

  Result operator()(const lib::TensorType &) {
    return w_.launches && site_.self ? Result(w_.launches->tensors.typeOf(site_.self->value))
                                     : std::nullopt;
  }

  Result operator()(const lib::TensorSize &) {
    return w_.launches ? w_.launches->tensors.sizeOf(site_) : std::nullopt;
  }

  Result operator()(const lib::HostAllocation &) {
    if (w_.onDevice)
      return std::nullopt;
    const Expr pointer = w_.newAllocation();
    w_.launches->hostMemory.add(pointer, call_,
                                site_.callee->getNameAsString() + " allocates it here");
    return pointer;
  }

  Result operator()(const lib::KernelAttribute &model) {
    if (w_.launches && arguments_.size() >= 3 &&
        arguments_[model.attribute].value.known().value_or(kMaxDynamicSharedAttribute) ==
            kMaxDynamicSharedAttribute)
      w_.launches->setSharedLimit(arguments_[model.attribute].value.known()
                                      ? w_.program.functionAt(arguments_[model.kernel].value)
                                      : nullptr,
                                  arguments_[model.value].value);
    return std::nullopt;
  }

private:
  Expr nothing() { return w_.unknown(Type::I64); }
  const Expr &address() const { return arguments_.front().value; }
  clang::QualType pointee() const { return arguments_.front().source->getType()->getPointeeType(); }

  bool takesPointer(size_t count) const {
    return w_.onDevice && arguments_.size() >= count && !pointee().isNull() &&
           !arguments_.front().source->isGLValue();
  }

  bool takesNumbers() const {
    return !arguments_.empty() && !site_.self &&
           llvm::all_of(arguments_, [](const Argument &argument) {
             return argument.source->getType()->isArithmeticType();
           });
  }

  /// Floats on the device are data, and have no formula.
  Result compute(llvm::function_ref<Result(Type, const std::vector<Expr> &)> formula) {
    const std::optional<Type> type = w_.layout.scalarType(call_.getType());
    if (!type || !takesNumbers() || arguments_.size() > 2 || (w_.onDevice && type == Type::Float))
      return std::nullopt;
    std::vector<Expr> operands;
    for (const Argument &argument : arguments_)
      operands.push_back(w_.convert(w_.scalarOf(argument), *type));
    const Result result = formula(*type, operands);
    if (result && w_.kernel)
      w_.kernel->tally(&Work::others, 1);
    if (!result || call_.isPRValue())
      return result;
    const Expr copy = w_.newObject(&call_);
    w_.assign(copy, call_.getType(), *result, nullptr);
    return copy;
  }

  Walker &w_;
  const CallSite &site_;
  const clang::Expr &call_;
  const Arguments &arguments_;
};

} // namespace

std::optional<int64_t> tileSize(const clang::CXXRecordDecl &group, bool mustDivideBlock) {
  const auto *tile = dyn_cast<clang::ClassTemplateSpecializationDecl>(&group);
  if (!tile)
    return std::nullopt;
  const clang::TemplateArgumentList &arguments = tile->getTemplateArgs();
  if (arguments.size() < 2 || arguments[0].getKind() != clang::TemplateArgument::Integral ||
      arguments[1].getKind() != clang::TemplateArgument::Type)
    return std::nullopt;
  const clang::CXXRecordDecl *parent = arguments[1].getAsType()->getAsCXXRecordDecl();
  if (mustDivideBlock && parent && !isBlock(*parent))
    return std::nullopt;
  return arguments[0].getAsIntegral().getExtValue();
}

Expr numberOf(Walker &walker, const lib::GroupQuery &query, int64_t lanes) {
  using Kind = lib::GroupQuery::Kind;
  const auto at = [&](Op op, int axis) { return walker.builtIn(op, axis); };
  const auto volume = [&](Op op) { return at(op, 0) * at(op, 1) * at(op, 2); };
  const auto rankOf = [&](Op index, Op extent) {
    return (at(index, 2) * at(extent, 1) + at(index, 1)) * at(extent, 0) + at(index, 0);
  };
  const Expr rank = rankOf(Op::ThreadIdx, Op::BlockDim), threads = volume(Op::BlockDim);
  if (query.group == Scope::Block)
    return query.kind == Kind::ThreadRank ? rank : threads;
  const size_t kind = static_cast<size_t>(query.kind);
  if (query.group == Scope::Device) {
    const Expr block = cast(rankOf(Op::BlockIdx, Op::GridDim), Type::U64);
    return std::array{block * threads + rank, cast(volume(Op::GridDim), Type::U64) * threads, block,
                      volume(Op::GridDim)}[kind];
  }
  const Expr size = Expr::constant(lanes, Type::U32);
  return std::array{binary(Op::Rem, rank, size), size, binary(Op::Div, rank, size),
                    binary(Op::Div, threads + size - Expr::constant(1, Type::U32), size)}[kind];
}

std::optional<Expr> evalLibraryCall(Walker &walker, const CallSite &call) {
  return call.meaning ? std::visit(Evaluator(walker, call), *call.meaning) : std::nullopt;
}

} // namespace cudalaunch
