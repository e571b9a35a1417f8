#include "lint/model/launch/BoundLaunch.h"

#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

std::optional<Shape> knownBlockOf(const Launch &launch) {
  constexpr int64_t kAbsurd = 1 << 20;
  const auto [x, y, z] = extentsOf(launch.block);
  return x && y && z && std::min({*x, *y, *z}) > 0 && std::max({*x, *y, *z}) < kAbsurd
             ? std::optional(Shape{*x, *y, *z})
             : std::nullopt;
}

} // namespace

BoundLaunch::BoundLaunch(const Configuration &given, const Settings &chosen,
                         std::optional<Resources> compiled)
    : configuration(given), settings(chosen), resources(compiled),
      instance{given.launch,
               given.kernel ? bindArguments(*given.kernel, given.launch.arguments) : Kernel()},
      recorded(given.recorded && given.kernel
                   ? std::optional(Instance{
                         *given.recorded, bindArguments(*given.kernel, given.recorded->arguments)})
                   : std::nullopt),
      grid(extentsOf(given.launch.grid)), block(knownBlockOf(given.launch)) {}

int64_t BoundLaunch::staticSharedBytes() const {
  int64_t bytes = 0;
  // The compiler drops an array that nothing touches.
  for (const SharedArray &array : instance.kernel.sharedArrays)
    if (llvm::any_of(configuration.kernel->accesses(),
                     [&](const Access &access) { return rootOf(access.address) == array.root; }))
      bytes += array.bytes;
  return resources ? resources->sharedBytes : bytes;
}

BlockNeeds BoundLaunch::needs() const {
  return {resources ? std::optional(resources->registers) : configuration.recordedRegisters,
          staticSharedBytes() +
              std::clamp<int64_t>(sized().launch.sharedBytes.known().value_or(0), 0, INT32_MAX)};
}

std::optional<Occupancy> BoundLaunch::occupancy() const {
  const std::optional<Shape> legal = instance.block();
  if (!legal)
    return std::nullopt;
  return occupancyOf(gpu().architecture, legal->threads(), needs().registers, needs().sharedBytes);
}

Configuration withSizes(Configuration configuration, const std::map<std::string, double> &sizes,
                        std::set<std::string> &used) {
  if (sizes.empty())
    return configuration;
  Launch &launch = configuration.launch;
  const auto valueFor = [&](const std::string &name, Type type) {
    if (!sizes.contains(name) || type == Type::Pointer)
      return std::optional<Expr>();
    used.insert(name);
    return std::optional(cast(Expr::real(sizes.at(name)), type));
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
