#include "lint/extract/Walker.h"

#include <llvm/ADT/DenseSet.h>

namespace cudalaunch {
namespace {

constexpr size_t kRecentQuotients = 8;

/// The conditions that bear on what is launched. Most of a host path is error checks.
std::vector<Expr> relevantTo(Launch &launch, const std::vector<Expr> &path) {
  constexpr Uses kSymbols = kUsesInput | kUsesUnknown | kUsesCounter;
  llvm::DenseSet<uint64_t> symbols;
  forEachExpr(launch, [&](const Expr &value) {
    forEachNode(value, kSymbols, [&](const Expr &node) { symbols.insert(node.hash()); });
  });
  std::vector<Expr> relevant;
  for (const Expr &condition : path) {
    bool shares = condition.uses(kUsesInput | kUsesCounter);
    forEachNode(condition, kSymbols,
                [&](const Expr &node) { shares = shares || symbols.contains(node.hash()); });
    if (shares)
      llvm::append_range(relevant, conjunctsOf(condition));
  }
  return relevant;
}

} // namespace

Dim3 Walker::dim3At(const Expr &address) {
  return {read(address, Type::U32, 4), read(advance(address, 4), Type::U32, 4),
          read(advance(address, 8), Type::U32, 4)};
}

Dim3 Walker::dim3Of(const Ast *expression) {
  const Expr value = valueOf(expression);
  const Expr one = Expr::constant(1, Type::U32);
  // Inside a template or beside an error, Clang leaves a number unconverted.
  if (expression->getType()->isArithmeticType())
    return {convert(value, Type::U32), one, one};
  return dim3At(expression->isTypeDependent() ? unknown(Type::Pointer) : value);
}

Expr Walker::evalLaunch(const clang::CallExpr &call, const WrittenLaunch &written) {
  Launch launch;
  launch.sharedBytes = Expr::constant(0, Type::U64);
  if (const auto *brackets = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&call)) {
    const clang::CallExpr &configuration = *brackets->getConfig();
    if (configuration.getNumArgs() < 2)
      return unknown(Type::I32);
    launch.grid = dim3Of(configuration.getArg(0));
    launch.block = dim3Of(configuration.getArg(1));
    launch.blockRange = locate(*configuration.getArg(1));
    if (configuration.getNumArgs() > 2)
      launch.sharedBytes = convert(valueOf(configuration.getArg(2)), Type::U64);
    const bool isResolved =
        !llvm::isa<clang::OverloadExpr>(call.getCallee()->IgnoreParenImpCasts()) &&
        !call.getCallee()->containsErrors();
    launch.kernel = isResolved ? valueOf(call.getCallee()) : program_.kernelNamedBy(written);
    launch.arguments = slotsOf(evalArguments({call.getArgs(), call.getNumArgs()}));
  } else if (call.getNumArgs() >= 2 && !call.isTypeDependent()) {
    readApiLaunch(call, launch);
  } else {
    return evalUnknown(call);
  }
  addLaunch(std::move(launch), written);
  return unknown(Type::U32);
}

void Walker::readApiLaunch(const clang::CallExpr &call, Launch &launch) {
  const llvm::StringRef name = call.getDirectCallee()->getName();
  const Ast *list = nullptr;
  launch.isCooperativeOrClustered = name != "cudaLaunchKernel";
  if (name.starts_with("cudaLaunchKernelEx")) {
    // cudaLaunchConfig_t: two dim3s, then the shared size.
    const Expr configuration = valueOf(call.getArg(0));
    launch.grid = dim3At(configuration);
    launch.block = dim3At(advance(configuration, 12));
    launch.sharedBytes = read(advance(configuration, 24), Type::U64, 8);
    launch.blockRange = locate(*call.getArg(0));
    launch.kernel = valueOf(call.getArg(1));
    if (name.ends_with("C"))
      list = call.getArg(2);
    else
      launch.arguments = slotsOf(evalArguments({call.getArgs() + 2, call.getNumArgs() - 2}));
  } else if (call.getNumArgs() >= 5) {
    launch.kernel = valueOf(call.getArg(0));
    launch.grid = dim3Of(call.getArg(1));
    launch.block = dim3Of(call.getArg(2));
    launch.blockRange = locate(*call.getArg(2));
    launch.sharedBytes = valueOf(call.getArg(4));
    list = call.getArg(3);
  }
  // `void *args[]` says nothing of types, so the kernel's parameters do.
  const Function kernel = program_.functionAt(launch.kernel);
  if (!list || !kernel)
    return;
  const Expr pointers = valueOf(list);
  for (const auto [index, parameter] : llvm::enumerate(kernel->parameters())) {
    const auto position = static_cast<int64_t>(index);
    const Expr address = read(advance(pointers, 8 * position), Type::Pointer, 8);
    for (const Scalar &scalar : layout_.scalarsOf(parameter->getType()))
      launch.arguments.emplace(slot(position, scalar.offset),
                               read(advance(address, scalar.offset), scalar.type, scalar.bytes));
  }
}

void Walker::noteQuotient(const clang::BinaryOperator &division, const Expr &dividend,
                          const Expr &divisor) {
  const auto *sum = llvm::dyn_cast<clang::BinaryOperator>(division.getLHS()->IgnoreParenImpCasts());
  if (onDevice() || !sum || !sum->isAdditiveOp() || dividend.type() == Type::Float ||
      sum->HasSideEffects(program_.context))
    return;
  const Polynomial spare = Polynomial::of(divisor) - Polynomial(1);
  const auto valueOfPart = [&](const Ast *part) { return Polynomial::of(valueOf(part)); };
  // `n + 255`, `n + (d - 1)` or `n + d - 1`.
  bool roundsUp = sum->getOpcode() == clang::BO_Add && valueOfPart(sum->getRHS()) == spare;
  if (const auto *inner =
          llvm::dyn_cast<clang::BinaryOperator>(sum->getLHS()->IgnoreParenImpCasts());
      inner && inner->getOpcode() == clang::BO_Add && sum->getOpcode() == clang::BO_Sub)
    roundsUp = valueOfPart(inner->getRHS()) - valueOfPart(sum->getRHS()) == spare;
  if (roundsUp)
    roundedUp_.push_back({Polynomial::of(binary(Op::Div, dividend, divisor)),
                          Polynomial::of(divisor), (Polynomial::of(dividend) - spare).toExpr()});
}

void Walker::noteRoundingUp(const Ast &quotient, const Expr &rounded) {
  const auto *division = llvm::dyn_cast<clang::BinaryOperator>(quotient.IgnoreParenImpCasts());
  if (onDevice() || rounded.op() != Op::Const || !division ||
      division->getOpcode() != clang::BO_Div || division->HasSideEffects(program_.context) ||
      division->getType()->isFloatingType() != (rounded.type() == Type::Float))
    return;
  const auto wholeOf = [&](const Ast *part) { return convert(valueOf(part), Type::I64); };
  const Ast *count = division->getLHS();
  // `(n - 1) / d + 1`.
  if (const auto *less = llvm::dyn_cast<clang::BinaryOperator>(count->IgnoreParenImpCasts());
      less && less->getOpcode() == clang::BO_Sub && rounded.type() != Type::Float &&
      wholeOf(less->getRHS()).is(1))
    count = less->getLHS();
  roundedUp_.push_back({Polynomial::of(convert(rounded, Type::I64)),
                        Polynomial::of(wholeOf(division->getRHS())), wholeOf(count)});
}

bool Walker::allocate(Function callee, const Arguments &arguments) {
  if (onDevice() || !callee->getIdentifier() || arguments.size() < 2 ||
      arguments[0].value.type() != Type::Pointer ||
      (callee->getName() != "cudaMalloc" && callee->getName() != "cudaMallocManaged"))
    return false;
  const Expr pointer = unknown(Type::Pointer);
  write(arguments[0].value, pointer, 8);
  allocations_.emplace(pointer, cast(scalarOf(arguments[1]), Type::I64));
  return true;
}

void Walker::addLaunch(Launch launch, const WrittenLaunch &written) {
  if (onDevice() || !state_.live)
    return;
  launch.site = program_.file.sources.identify(written.location);
  launch.calls = callChain();
  launch.entry = program_.keyOf(entry_);
  launch.owner = hashText(program_.keyOf(ownerOf(frames_.back().function)));
  launch.suspicions = suspicionsOf(launch);
  for (int axis = 0; axis < 3; ++axis) {
    const Polynomial blocks = Polynomial::of(launch.grid[axis]),
                     threads = Polynomial::of(launch.block[axis]);
    // A grid of one block is written as a plain 1 too often to be matched by its value.
    for (const auto &[quotient, divisor, count] :
         llvm::ArrayRef(roundedUp_).take_back(kRecentQuotients)) {
      if (blocks.known() != 1 && quotient == blocks && divisor == threads)
        launch.counts[axis] = count;
      else if (axis == 0 && blocks.known() != 1 && quotient == threads && divisor == blocks)
        launch.suspicions.push_back({.kind = SuspiciousConfig::Kind::Swapped, .part = "block"});
    }
  }
  for (const auto &[slot, argument] : launch.arguments)
    if (const auto found = allocations_.find(rootOf(argument)); found != allocations_.end())
      launch.allocations.emplace(slot, found->second);
  launch.path = relevantTo(launch, state_.path);
  coverage_.sites.insert(launch.site);
  facts_.launches.push_back(std::move(launch));
}

} // namespace cudalaunch
