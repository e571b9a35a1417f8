#include "lint/extract/Walker.h"

namespace cudalaunch {
namespace {

bool isCutShort(const Access &access) {
  return anyNode(access.address, kUsesData, std::mem_fn(&Expr::isTooDeep));
}

} // namespace

Walker::Walker(Program &walked, Function entry, Mode mode, FileFacts &facts, Coverage &coverage)
    : AbstractMemory(walked, entry, mode == Mode::Device), mode_(mode), facts_(facts),
      coverage_(coverage) {
  if (!onDevice)
    launches.emplace(*this, facts, coverage);
}

void Walker::run(bool entersBody) {
  // No variable of the walk lies where `this` points.
  frames.push_back(
      {.function = entryFunction, .self = isStrict ? unknown(Type::Pointer) : newAllocation()});
  frames.back().result = newObject(entryFunction);
  bindEntryParameters();
  if (entersBody)
    walkBody(entryFunction);
  else
    addGap(entryFunction->getBody(), "an instance past the limit on work for its template");

  if (hitLimit)
    facts_.skipped.push_back({program.file.sources.locate(entryFunction->getLocation()),
                              "part of '" + program.nameOf(entryFunction) +
                                  "' is too large or too deeply nested to follow"});
  if (launches)
    return launches->finish();
  const auto accesses = facts_.kernels.emplace_back(kernel->finish()).accesses();
  if (const auto cut = llvm::find_if(accesses, isCutShort); cut != accesses.end())
    facts_.skipped.push_back({(*cut).location, "this address takes more than " +
                                                   std::to_string(Expr::kMaxDepth) +
                                                   " operations in a row"});
}

void Walker::bindEntryParameters() {
  for (const auto [index, parameter] : llvm::enumerate(entryFunction->parameters())) {
    Expr address = newVariable(*parameter);
    names_[parameter->getName()].push_back(parameter);
    if (parameter->getType()->isReferenceType()) {
      const Expr referent = newObject(parameter->getTypeSourceInfo());
      write(address, referent, 8);
      address = referent;
      // It may name what another parameter or a global does.
      if (isStrict)
        expose(referent);
    }
    if (parameter->isInvalidDecl())
      continue;
    fill(address, parameter->getType().getNonReferenceType(), parameter->getNameAsString(),
         [&](const Scalar &scalar, const std::string &name) {
           return Expr::leaf(onDevice ? Op::Param : Op::Input, scalar.type,
                             slot(static_cast<int64_t>(index), scalar.offset), name);
         });
  }
}

void Walker::join(State other) { state.merge(std::move(other), unknown(Type::Bool)); }

void Walker::branch(const Expr &condition, llvm::function_ref<void()> then,
                    llvm::function_ref<void()> otherwise) {
  if (condition.known()) {
    (condition.is(0) ? otherwise : then)();
    return;
  }
  markEscaped(condition);
  State other = state;
  state.assume(condition);
  if (state.live)
    then();
  std::swap(state, other);
  state.assume(negation(condition));
  if (state.live)
    otherwise();
  join(std::move(other));
}

Expr Walker::test(const Ast *condition) {
  const Expr value = condition ? convert(valueOf(condition), Type::Bool) : Expr::boolean(true);
  return takesEveryBranch() ? unknown(Type::Bool) : value;
}

void Walker::endPath() {
  state.live = false;
  ++deadEnds;
}

void Walker::addGap(const clang::Stmt *where, std::string reason, bool mayExit) {
  if (kernel)
    kernel->add(where, op::Opaque{std::move(reason), mayExit});
}

} // namespace cudalaunch
