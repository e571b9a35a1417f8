#include "lint/extract/LaunchRecorder.h"

#include "lint/extract/Walker.h"
#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

constexpr size_t kRecentQuotients = 8;
constexpr Uses kSymbols = kUsesInput | kUsesUnknown | kUsesCounter;

bool isDeterministic(const CallSite &call) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  return meaningAs<lib::Pure>(call.meaning) || call.callee->hasAttr<clang::PureAttr>() ||
         call.callee->hasAttr<clang::ConstAttr>() ||
         (method ? method->isConst() && method->getParent()->isInStdNamespace()
                 : call.callee->isInStdNamespace());
}

} // namespace

Dim3 LaunchRecorder::dim3Of(const Ast *expression) {
  const Expr value = w_.valueOf(expression);
  const Expr one = Expr::constant(1, Type::U32);
  // Inside a template or beside an error, Clang leaves a number unconverted.
  if (expression->getType()->isArithmeticType())
    return {w_.convert(value, Type::U32), one, one};
  return w_.dim3At(expression->isTypeDependent() ? w_.unknown(Type::Pointer) : value);
}

std::map<int64_t, Expr> LaunchRecorder::slotsOf(const Arguments &arguments) {
  std::map<int64_t, Expr> slots;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    const auto parameter = static_cast<int64_t>(index);
    const clang::QualType type = argument.source->getType();
    if (argument.source->isPRValue() && w_.layout.scalarType(type))
      slots.emplace(slot(parameter, 0), argument.value);
    else if (!type.isNull() && !type->isArrayType())
      for (const Scalar &scalar : w_.layout.scalarsOf(type))
        slots.emplace(slot(parameter, scalar.offset),
                      w_.read(advance(argument.value, scalar.offset), scalar.type, scalar.bytes));
  }
  return slots;
}

Expr LaunchRecorder::evalLaunch(const clang::CallExpr &call, const WrittenLaunch &written) {
  Launch launch;
  launch.sharedBytes = Expr::constant(0, Type::U64);
  if (const auto *brackets = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&call)) {
    const clang::CallExpr &configuration = *brackets->getConfig();
    if (configuration.getNumArgs() < 2)
      return w_.unknown(Type::I32);
    launch.grid = dim3Of(configuration.getArg(0));
    launch.block = dim3Of(configuration.getArg(1));
    launch.blockRange = w_.locate(*configuration.getArg(1));
    if (configuration.getNumArgs() > 2)
      launch.sharedBytes = w_.convert(w_.valueOf(configuration.getArg(2)), Type::U64);
    const bool isResolved =
        !llvm::isa<clang::OverloadExpr>(call.getCallee()->IgnoreParenImpCasts()) &&
        !call.getCallee()->containsErrors();
    launch.kernel = isResolved ? w_.valueOf(call.getCallee()) : w_.program.kernelNamedBy(written);
    if (configuration.getNumArgs() > 3)
      w_.eval(configuration.getArg(3));
    launch.arguments = slotsOf(w_.evalArguments({call.getArgs(), call.getNumArgs()}));
  } else if (const auto *form = meaningAs<lib::Launch>(meaningOf(w_.program, call));
             form && call.getNumArgs() >= 2 && !call.isTypeDependent()) {
    if (!readApiLaunch(call, *form, launch)) {
      const uint64_t site = w_.program.file.sources.identify(written.location);
      coverage_.sites.insert(site);
      coverage_.otherNodes.insert(site);
      return w_.unknown(Type::U32);
    }
  } else {
    return w_.evalUnknown(call);
  }
  add(std::move(launch), written);
  return w_.unknown(Type::U32);
}

void LaunchRecorder::add(Launch launch, const WrittenLaunch &written) {
  if (!w_.state.live)
    return;
  applyKernelAttributes(launch);
  tensors.forgetOtherTypes(launch);
  launch.isForDoubleTensors = tensors.areDoubles();
  launch.site = w_.program.file.sources.identify(written.location);
  launch.calls = w_.callChain();
  launch.entry = w_.program.keyOf(w_.entryFunction);
  launch.owner = hashText(w_.program.keyOf(ownerOf(w_.frames.back().function)));
  launch.suspicions = suspicionsOf(launch);
  for (int axis = 0; axis < 3; ++axis) {
    const Polynomial blocks = Polynomial::of(launch.grid[axis]),
                     threads = Polynomial::of(launch.block[axis]);
    // A grid of one block is written as a plain 1 too often to be matched by its value.
    for (const auto &[quotient, divisor, count] :
         llvm::ArrayRef(roundedUp_).take_back(kRecentQuotients)) {
      if (blocks.known() != 1 && quotient == blocks && divisor == threads)
        launch.counts[axis] = count;
    }
    for (const auto &[dividend, divisor] : llvm::ArrayRef(divisions_).take_back(kRecentQuotients))
      if (!launch.counts.contains(axis) && Polynomial::of(divisor) == threads &&
          threads.known() != 1 && Polynomial::of(binary(Op::Div, dividend, divisor)) == blocks)
        launch.dividends[axis] = dividend;
  }
  if (launch.grid[0].known() > 1 &&
      quotients_.contains({launch.block[0].known().value_or(0), launch.grid[0].value()}))
    launch.suspicions.push_back({.kind = SuspiciousConfig::Kind::Swapped, .part = "block"});
  for (const auto &[slot, argument] : launch.arguments)
    if (const auto found = allocations_.find(rootOf(argument)); found != allocations_.end()) {
      launch.allocations.emplace(slot, found->second.first);
      launch.allocationSizes.emplace(slot, found->second.second);
    }
  launch.hostPointers = hostMemory.among(launch.arguments);
  if (const auto limit = sharedLimits_.find(w_.program.functionAt(launch.kernel));
      limit != sharedLimits_.end())
    launch.sharedLimit = w_.read(limit->second, Type::I64, 8);
  launch.path = pathOf(launch);
  launch.followsUnknownCall = followsUnknownCall_;
  addChecks(launch);
  noteRetries(launch);
  forgetWhatKernelsWrite(launch);
  coverage_.sites.insert(launch.site);
  facts_.launches.push_back(std::move(launch));
}

const LaunchRecorder::PathCondition &LaunchRecorder::describe(const Expr &condition) {
  const auto [entry, added] = conditions_.try_emplace(condition.hash());
  PathCondition &known = entry->second;
  if (!added)
    return known;
  for (const Expr &term : conjunctsOf(condition))
    known.asksDevice |= known.terms.emplace_back(term, w_.dependsOnDevice(term)).second;
  forEachNode(condition, kUsesAnything, [&](const Expr &node) {
    known.isDispatchedByLibrary |=
        libraryAnswers_.contains(node) ||
        (node.op() == Op::Cast && node[0].type() == Type::Pointer && node.type() != Type::Bool);
    if (node.op() == Op::Unknown)
      for (const auto &[result, size] : llvm::make_range(askedAbout_.equal_range(node)))
        known.sizesAskedAbout.push_back(size);
    if (node.uses(kSymbols) && node.isLeaf())
      known.symbols.push_back(node.hash());
  });
  return known;
}

std::vector<Expr> LaunchRecorder::pathOf(Launch &launch) {
  llvm::DenseSet<uint64_t> symbols;
  forEachExpr(launch, [&](const Expr &value) {
    forEachNode(value, kSymbols, [&](const Expr &node) { symbols.insert(node.hash()); });
  });
  std::vector<Expr> relevant;
  for (const Expr &condition : w_.state.path)
    if (const PathCondition &known = describe(condition);
        condition.uses(kUsesInput | kUsesCounter) ||
        llvm::any_of(known.symbols, [&](uint64_t symbol) { return symbols.contains(symbol); }))
      llvm::append_range(relevant, llvm::make_first_range(known.terms));
  return relevant;
}

void LaunchRecorder::addChecks(Launch &launch) {
  bool asksMore = w_.dependsOnDevice(launch.sharedBytes) || w_.dependsOnDevice(launch.kernel);
  int64_t least = 0;
  for (const Expr &whole : w_.state.path) {
    const PathCondition &known = describe(whole);
    launch.asksDevice |= known.asksDevice;
    launch.isDispatchedByLibrary |= known.isDispatchedByLibrary;
    launch.checkedSizes.insert(known.sizesAskedAbout.begin(), known.sizesAskedAbout.end());
    for (const auto &[condition, asksDevice] : known.terms) {
      const std::optional<int64_t> size = sizeCheckedBy(condition, launch);
      const Expr test = condition.op() == Op::Not ? condition[0] : condition;
      if (size)
        launch.checkedSizes.insert(*size);
      if (!size || llvm::none_of(test.operands(), [&](const Expr &side) {
            return w_.isSharedLimit(withoutCasts(side));
          }))
        asksMore |= asksDevice;
      else // `size < limit` and `!(limit <= size)` need one byte more.
        least = std::max(least, *size + ((test.op() == Op::Lt) == (test == condition) ? 1 : 0));
    }
  }
  launch.asksDevice |= asksMore;
  launch.leastSharedLimit = asksMore ? 0 : least;
}

/// A launch that is tried again when it fails is how a program asks the device for its limits.
void LaunchRecorder::noteRetries(const Launch &retry) {
  std::set<size_t> earlier;
  const auto note = [&](const Expr &value) {
    if (const auto found = statuses_.find(value); found != statuses_.end())
      earlier.insert(found->second);
  };
  for (const Expr &condition : w_.state.path)
    if (condition.op() == Op::Not && condition[0].op() == Op::Eq && condition[0][1].is(0))
      note(withoutCasts(condition[0][0]));
  for (const Expr &size :
       llvm::concat<const Expr>(retry.grid, retry.block, llvm::ArrayRef(retry.sharedBytes)))
    forEachNode(size, kUsesUnknown, note);
  for (const size_t index : earlier) {
    if (index >= facts_.launches.size())
      continue;
    Launch &tried = facts_.launches[index];
    tried.asksDevice = true;
    for (const Expr &extent : llvm::concat<const Expr>(tried.grid, tried.block))
      tried.checkedSizes.insert(extent.known().value_or(0));
  }
}

/// The host may read managed or mapped memory afterwards.
void LaunchRecorder::forgetWhatKernelsWrite(const Launch &launch) {
  for (const Expr &argument : llvm::make_second_range(launch.arguments))
    if (argument.type() == Type::Pointer)
      sharedWithKernels_.insert(rootOf(argument));
  for (const Expr &root : w_.state.memory.roots())
    if (sharedWithKernels_.contains(root))
      w_.forgetReachable(root, false);
  for (const clang::VarDecl *global : w_.program.managedGlobals())
    w_.forgetReachable(w_.variableAddress(*global), false);
}

void LaunchRecorder::noteAllocation(const Expr &pointer, const Expr &bytes, const Ast &size) {
  Excerpt text = w_.program.text.excerptOf(size.getSourceRange());
  if (text.text.empty())
    text.location = w_.locate(size);
  allocations_.try_emplace(pointer, bytes, std::move(text));
}

void LaunchRecorder::setSharedLimit(Function kernel, const Expr &bytes) {
  if (!kernel) {
    for (const Expr &limit : llvm::make_second_range(sharedLimits_))
      w_.forget(limit, 8);
    return;
  }
  const auto [entry, added] = sharedLimits_.try_emplace(kernel);
  if (added) {
    entry->second = w_.objectFor(&entry->second);
    w_.state.memory.create(entry->second, 0);
    w_.state.memory.freeze(entry->second);
  }
  w_.write(entry->second, cast(bytes, Type::I64), 8);
}

void LaunchRecorder::noteCall(const CallSite &call) {
  const bool hasSources =
      llvm::all_of(call.arguments, [](const Argument &argument) { return argument.source; });
  if (call.callee && hasSources && w_.program.isDefinedElsewhere(call.callee)) {
    Launch way;
    way.arguments = slotsOf(call.arguments);
    way.path = pathOf(way);
    addChecks(way);
    // A loop's counter means nothing without the loop.
    if (!w_.loops.empty())
      way.path.clear();
    facts_.calls.push_back({w_.program.keyOf(call.callee), w_.locate(call.expression),
                            w_.program.keyOf(w_.entryFunction), way.arguments, way.path,
                            way.checkedSizes, way.asksDevice, hostMemory.among(way.arguments)});
  }
  hostMemory.noteCall(call);
  // Each device has limits of its own.
  if (const auto *model = meaningAs<lib::HostCall>(call.meaning);
      model && model->kind == HostEvent::Kind::SetDevice)
    setSharedLimit(nullptr, Expr());
  if (!meaningAs<lib::DeviceQuery>(call.meaning) || !hasSources)
    return;
  for (const Argument &argument : call.arguments)
    if (rootOf(argument.value).op() == Op::Object) {
      w_.markDeviceProperties(argument.value);
      noteProperties(argument.value, argument.source->getType());
    }
  if (call.arguments.size() == 3 && call.arguments[1].source->getType()->isEnumeralType() &&
      call.arguments[1].value.is(kSharedOptInAttribute))
    w_.markSharedLimit(call.arguments[0].value);
}

void LaunchRecorder::noteProperties(const Expr &pointer, clang::QualType type) {
  if (const clang::CXXRecordDecl *properties = type->getPointeeCXXRecordDecl();
      properties && properties->hasDefinition())
    for (const clang::FieldDecl *field : properties->fields())
      if (field->getName() == kSharedOptInProperty)
        w_.markSharedLimit(advance(pointer, w_.layout.offsetOf(*field).value_or(0)));
}

void LaunchRecorder::noteResult(const CallSite &call, const Expr &result) {
  if (meaningAs<lib::DeviceQuery>(call.meaning) && result.type() == Type::Pointer) {
    w_.markDeviceProperties(result);
    noteProperties(result, call.expression.getType());
  }
  if (const auto *model = meaningAs<lib::HostCall>(call.meaning);
      model && model->kind == HostEvent::Kind::ErrorCheck && facts_.launches.size() > firstLaunch_)
    statuses_.emplace(result, facts_.launches.size() - 1);
  if (call.callee && w_.frames.size() > 1 && isDeterministic(call))
    libraryAnswers_.insert(result);
  // A library's status says nothing of a size, unless it is that of an opt-in.
  if (call.callee && !meaningAs<lib::KernelAttribute>(call.meaning) &&
      !w_.program.file.sources.isUser(call.callee->getLocation()))
    return;
  for (const Argument &argument : call.arguments)
    if (const std::optional<int64_t> size = argument.value.known())
      askedAbout_.emplace(result, *size);
}

void LaunchRecorder::noteArithmetic(const clang::BinaryOperator &operation, const Expr &a,
                                    const Expr &b, const Expr &result) {
  const clang::BinaryOperatorKind kind = operation.getOpcode();
  if (a.type() == Type::Pointer && !result.known() &&
      (kind == clang::BO_Rem || operation.isBitwiseOp()))
    libraryAnswers_.insert(result);
  if (kind == clang::BO_Div) {
    noteQuotient(operation, a, b);
    if (a.type() != Type::Float && a.type() != Type::Pointer)
      divisions_.emplace_back(a, b);
    // A real quotient is rounded later, and one may be added to any.
    if (const std::optional<int64_t> whole = cast(result, Type::I64).known(),
        divisor = cast(b, Type::I64).known();
        whole < INT32_MAX && whole && divisor)
      quotients_.insert({{*whole, *divisor}, {*whole + 1, *divisor}});
  }
  if (kind == clang::BO_Add && (a.is(1) || b.is(1)))
    noteRoundingUp(b.is(1) ? *operation.getLHS() : *operation.getRHS(), result);
  if (a.type() == Type::Float || a.type() == Type::Pointer)
    return;
  if (kind == clang::BO_Mul)
    remainders_.insert({{a, b}, {b, a}});
  else if (kind == clang::BO_Rem)
    remainders_.emplace(binary(Op::Div, a, b), b);
  else if (const int64_t mask = cast(b, Type::I32).known().value_or(0);
           kind == clang::BO_And && mask != 0)
    remainders_.emplace(binary(Op::Div, a, Expr::constant(mask < 0 ? -mask : mask + 1, a.type())),
                        Expr::constant(mask < 0 ? -mask : mask + 1));
}

void LaunchRecorder::noteQuotient(const clang::BinaryOperator &division, const Expr &dividend,
                                  const Expr &divisor) {
  const auto *sum = llvm::dyn_cast<clang::BinaryOperator>(division.getLHS()->IgnoreParenImpCasts());
  if (!sum || !sum->isAdditiveOp() || dividend.type() == Type::Float ||
      sum->HasSideEffects(w_.program.context))
    return;
  const Polynomial spare = Polynomial::of(divisor) - Polynomial(1);
  const auto valueOfPart = [&](const Ast *part) { return Polynomial::of(w_.valueOf(part)); };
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

void LaunchRecorder::noteRoundingUp(const Ast &quotient, const Expr &rounded) {
  const auto *division = llvm::dyn_cast<clang::BinaryOperator>(quotient.IgnoreParenImpCasts());
  if (rounded.op() != Op::Const || !division || division->getOpcode() != clang::BO_Div ||
      division->HasSideEffects(w_.program.context) ||
      division->getType()->isFloatingType() != (rounded.type() == Type::Float))
    return;
  const auto wholeOf = [&](const Ast *part) { return w_.convert(w_.valueOf(part), Type::I64); };
  const Ast *count = division->getLHS();
  // `(n - 1) / d + 1`.
  if (const auto *less = llvm::dyn_cast<clang::BinaryOperator>(count->IgnoreParenImpCasts());
      less && less->getOpcode() == clang::BO_Sub && rounded.type() != Type::Float &&
      wholeOf(less->getRHS()).is(1))
    count = less->getLHS();
  roundedUp_.push_back({Polynomial::of(w_.convert(rounded, Type::I64)),
                        Polynomial::of(wholeOf(division->getRHS())), wholeOf(count)});
}

void LaunchRecorder::rollBack(const Mark &mark) {
  facts_.launches.resize(mark.launches);
  facts_.calls.resize(mark.calls);
}

void LaunchRecorder::endLoop(const Mark &mark, const Loop &loop, Substitution &substitution) {
  // A loop that ends with the first launch to succeed asks the device for its limits.
  const bool retries = facts_.launches.size() > mark.launches &&
                       anyNode(loop.continues, kUsesUnknown,
                               [&](const Expr &node) { return statuses_.contains(node); });
  for (Launch &launch : llvm::drop_begin(facts_.launches, mark.launches)) {
    forEachExpr(launch, [&](Expr &value) { substitution.apply(value); });
    launch.loops.push_back(loop);
    launch.asksDevice |= retries;
  }
  for (Call &call : llvm::drop_begin(facts_.calls, mark.calls))
    for (auto &[slot, argument] : call.arguments)
      substitution.apply(argument);
}

void LaunchRecorder::finish() {
  const auto plain = [](const Expr &value) {
    return value.known() ? Expr::constant(value.value()) : withoutCasts(value);
  };
  for (Launch &launch : llvm::drop_begin(facts_.launches, firstLaunch_))
    for (int axis = 0; axis < 3; ++axis) {
      if (launch.grid[axis].is(1))
        continue;
      launch.hasRemainderCode[axis] = llvm::any_of(remainders_, [&](const auto &pair) {
        return plain(pair.second) == plain(launch.block[axis]) &&
               Polynomial::of(pair.first) == Polynomial::of(launch.grid[axis]);
      });
    }
}

} // namespace cudalaunch
