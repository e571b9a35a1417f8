#include "lint/advice/Subject.h"

#include "lint/advice/Candidates.h"
#include "lint/advice/Occupancy.h"
#include "lint/facts/Substitution.h"
#include "lint/model/Witness.h"

namespace cudalaunch {

Subject::Subject(const Configuration &given, const Settings &judging,
                 std::optional<Resources> compiled, std::vector<Measurement> measured)
    : LaunchModel(given), settings(judging), resources(compiled), measurements(std::move(measured)),
      instance{given.launch,
               given.kernel ? bindArguments(*given.kernel, given.launch.arguments) : Kernel()} {}

int64_t Subject::staticSharedBytes() const {
  int64_t bytes = 0;
  // The compiler drops an array that nothing touches.
  for (const SharedArray &array : instance.kernel.sharedArrays)
    if (llvm::any_of(configuration.kernel->accesses,
                     [&](const Access &access) { return rootOf(access.address) == array.root; }))
      bytes += array.bytes;
  return resources ? resources->sharedBytes : bytes;
}

BlockNeeds Subject::needs() const {
  return {resources ? std::optional(resources->registers) : std::nullopt,
          staticSharedBytes() +
              std::clamp<int64_t>(instance.launch.sharedBytes.known().value_or(0), 0, INT32_MAX)};
}

std::optional<Occupancy> Subject::occupancy() const {
  const std::optional<Shape> legal = instance.block();
  if (!legal)
    return std::nullopt;
  return occupancyOf(gpu().architecture, legal->threads(), needs().registers, needs().sharedBytes);
}

const Freedom &Subject::freedom() const {
  if (freedom_)
    return *freedom_;
  const Location &location =
      configuration.site ? configuration.site->location : instance.kernel.location;
  if (!configuration.kernel)
    freedom_ = {.tie = Remark{location, "the kernel's source is out of sight"}};
  else if (!instance.block())
    freedom_ = {.tie = Remark{location, block ? "the block is not legal"
                                              : "the code does not show the block"}};
  else if (!instance.kernel.assumption.empty())
    freedom_ = {.tie = Remark{location, "the kernel's template arguments are not known"}};
  else if (instance.launch.isSpecial)
    freedom_ = {.tie = Remark{location, "a cooperative launch or a cluster limits the grid"}};
  else
    freedom_ = freedomOf(instance.kernel, instance.launch.grid, *instance.block());
  return *freedom_;
}

const Problem *Subject::problem() const {
  if (!problem_) {
    problem_.emplace();
    // Of a choice of grids, as between an option and its default, the largest known one counts.
    const Instance *sized = &instance;
    for (const Instance &variant : variants())
      if (!instance.grid() && variant.grid() > sized->grid() && !variant.kernel.accesses.empty())
        sized = &variant;
    if (configuration.kernel && instance.block())
      problem_ = Problem::of(*sized, freedom());
  }
  return *problem_ ? &**problem_ : nullptr;
}

const Workload &Subject::workload() const {
  if (!workload_)
    workload_ = problem()->workload(problem()->block, problem()->grid);
  return *workload_;
}

const std::vector<Candidate> &Subject::candidates() const {
  if (candidates_)
    return *candidates_;
  candidates_ = candidatesOf(*this);
  for (Candidate &candidate : *candidates_)
    if (suitsSiblings && candidate.condition.empty() && !candidate.edits.empty() &&
        !suitsSiblings(candidate))
      candidate.condition = "it suits the other configurations of this launch too";
  return *candidates_;
}

const std::vector<Instance> &Subject::variants() const {
  constexpr size_t kMaxVariants = 8, kManyAccesses = 200;
  if (variants_)
    return *variants_;
  variants_.emplace();
  if (!configuration.site || configuration.launch.isUnreached)
    return *variants_;
  const size_t most = instance.kernel.accesses.size() > kManyAccesses ? 2 : kMaxVariants;
  const bool isClear = configuration.kernel && configuration.kernel->assumption.empty() &&
                       !configuration.kernel->isDamaged;
  for (const Launch &way :
       llvm::concat<const Launch>(llvm::ArrayRef(configuration.launch), configuration.repeats)) {
    if (variants_->size() >= most)
      break;
    for (Launch &variant : variantsOf(way, most - variants_->size())) {
      if (!isReachable(variant))
        continue;
      Kernel bound;
      if (isClear)
        bound = variant.arguments == instance.launch.arguments
                    ? instance.kernel
                    : bindArguments(*configuration.kernel, variant.arguments);

      variants_->push_back({std::move(variant), std::move(bound)});
    }
  }
  return *variants_;
}

Configuration withSizes(Configuration configuration, const std::map<std::string, double> &sizes) {
  if (sizes.empty())
    return configuration;
  Launch &launch = configuration.launch;
  const auto valueFor = [&](const std::string &name, Type type) {
    return sizes.contains(name) && type != Type::Pointer
               ? std::optional(cast(Expr::real(sizes.at(name)), type))
               : std::nullopt;
  };
  Values values;
  const auto give = [&](int64_t index, const Parameter &scalar) {
    const Parameter::Kind kind = scalar.value.kind;
    const std::optional<Expr> given =
        valueFor(scalar.name, kind == Parameter::Kind::Float ? Type::Float : Type::I64);
    if (!given || (kind != Parameter::Kind::Integer && kind != Parameter::Kind::Float))
      return;
    // The host's value for the parameter is most likely in the grid too.
    Expr &argument = launch.arguments.try_emplace(slot(index, scalar.offset), *given).first->second;
    if (const Expr open = withoutCasts(argument); open.op() != Op::Const)
      values.emplace_back(open, cast(*given, open.type()));
  };
  for (int64_t index = 0;
       configuration.kernel && index < std::ssize(configuration.kernel->parameters); ++index) {
    const Parameter &parameter = configuration.kernel->parameters[index];
    give(index, parameter);
    for (const Parameter &field : parameter.fields)
      give(index, field);
  }
  Substitution byParameter(values);
  Substitution byName(kUsesSize, [&](const Expr &node) {
    return node.isLeaf() ? valueFor(node.name(), node.type()) : std::nullopt;
  });
  forEachExpr(launch, [&](Expr &value) { value = byName(byParameter(value)); });
  configuration.repeats.clear();
  return configuration;
}

} // namespace cudalaunch
