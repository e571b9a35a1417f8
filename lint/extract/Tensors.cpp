#include "lint/extract/Tensors.h"

#include "lint/extract/Walker.h"

#include <numeric>

namespace cudalaunch {

Expr Tensors::shapeOf(const Expr &tensor) {
  const Expr handle = w_.read(tensor, Type::Pointer, 8);
  return models_.contains(handle) ? models_.at(handle) : handle;
}

std::optional<Expr> Tensors::make(const CallSite &call) {
  // The stand-in's IntArrayRef is a count and then as many of its values as fit.
  constexpr int64_t kMaxRank = 6;
  if (!call.self && call.arguments.empty())
    return std::nullopt;
  const Argument &first = call.self ? *call.self : call.arguments.front();
  const Expr handle = w_.unknown(Type::Pointer);
  if (call.self || w_.layout.sizeOf(first.source->getType()) == 8)
    models_.emplace(handle, shapeOf(first.value));
  else if (const int64_t rank = w_.read(first.value, Type::I64, 8).known().value_or(0);
           rank <= kMaxRank)
    for (int64_t axis = 0; axis < rank; ++axis)
      sizes_[handle].push_back(w_.read(advance(first.value, 8 * (axis + 1)), Type::I64, 8));
  const Expr tensor = w_.newObject(&call.expression);
  w_.write(tensor, handle, 8);
  return tensor;
}

std::optional<Expr> Tensors::sizeOf(const CallSite &call) {
  if (!call.self)
    return std::nullopt;
  const Expr shape = shapeOf(call.self->value);
  const std::optional<Expr> axis =
      call.arguments.empty() ? std::nullopt : std::optional(w_.scalarOf(call.arguments.front()));
  if (const auto found = sizes_.find(shape); found != sizes_.end()) {
    const std::vector<Expr> &sizes = found->second;
    const auto rank = std::ssize(sizes);
    if (!axis)
      return std::accumulate(sizes.begin(), sizes.end(), Expr::constant(1), std::multiplies());
    if (axis->known() >= -rank && axis->known() < rank)
      return sizes[(axis->value() + rank) % rank];
  }
  if (axis && !axis->known())
    return w_.unknown(Type::I64);
  const uint64_t id = mixHash(shape.hash(), axis ? axis->hash() : 0);
  return Expr::leaf(Op::Unknown, Type::I64, static_cast<int64_t>(id),
                    w_.program.text.nameFor(call.expression));
}

Expr Tensors::typeOf(const Expr &tensor) {
  const auto id = static_cast<int64_t>(mixHash(w_.read(tensor, Type::Pointer, 8).hash(), 1));
  const Expr type = *types_.insert(Expr::leaf(Op::Unknown, Type::I8, id)).first;
  // A dispatch under a test of the type has one case.
  return caseOf(type).value_or(type);
}

std::optional<Expr> Tensors::caseOf(const Expr &type) const {
  for (const Expr &whole : w_.state.path)
    for (const Expr &condition : conjunctsOf(whole))
      if (condition.op() == Op::Eq && withoutCasts(condition[0]) == type && condition[1].known())
        return cast(condition[1], Type::I8);
  return std::nullopt;
}

bool Tensors::areDoubles() const {
  constexpr int64_t kDouble = 7;
  return llvm::any_of(types_,
                      [&](const Expr &type) { return caseOf(type).value_or(type).is(kDouble); });
}

void Tensors::forgetOtherTypes(Launch &launch) {
  const auto isTested = [&](const Expr &type) {
    return llvm::any_of(w_.state.path,
                        [&](const Expr &condition) { return contains(condition, type); });
  };
  if (types_.size() < 2 || llvm::none_of(types_, isTested))
    return;
  for (Expr &size :
       llvm::concat<Expr>(launch.grid, launch.block, llvm::MutableArrayRef(launch.sharedBytes)))
    if (anyNode(size, kUsesUnknown,
                [&](const Expr &node) { return types_.contains(node) && !isTested(node); }))
      size = Expr::leaf(Op::Data, size.type(), static_cast<int64_t>(w_.nextId()));
}

} // namespace cudalaunch
