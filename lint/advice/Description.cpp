#include "lint/advice/Description.h"

#include "lint/model/Reach.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <cmath>

namespace cudalaunch {
namespace {

std::vector<TouchedSector> sectorsOf(Execution &execution, const Access &access) {
  const std::optional<Request> request =
      execution.requestAt(access, {.block = execution.interiorBlock(0)});
  std::map<int64_t, uint32_t> masks;
  for (int lane = 0; request && lane < kWarpSize; ++lane)
    forEachSector(*request, lane, access.bytes,
                  [&](int64_t sector, uint32_t mask) { masks[sector] |= mask; });
  std::vector<TouchedSector> sectors;
  for (const auto [sector, mask] : masks) {
    TouchedSector &touched =
        sectors.emplace_back(0, !sectors.empty() && !masks.contains(sector - 1));
    for (int word = 0; word < kSectorBytes / 4; ++word)
      touched.words |= (mask >> (4 * word) & 0xf) != 0 ? 1 << word : 0;
  }
  return sectors;
}

/// Of the global access that moves the most, as it is and under the best candidate.
std::optional<WarpPicture> pictureOf(const Subject &launch) {
  const Problem &problem = *launch.problem();
  Execution before = executionOf(problem.kernel, problem.block, problem.grid);
  std::optional<std::pair<double, size_t>> heaviest;
  for (const auto [index, access] : llvm::enumerate(problem.kernel.accesses)) {
    const double moved = access.space == Space::Global
                             ? before.repeatsOf(access.context) *
                                   static_cast<double>(sectorsOf(before, access).size())
                             : 0;
    if (moved > (heaviest ? heaviest->first : 0))
      heaviest = {moved, index};
  }
  if (!heaviest)
    return std::nullopt;
  const Access &access = problem.kernel.accesses[heaviest->second];
  WarpPicture picture{access.location, sectorsOf(before, access)};
  const Candidate *best = launch.candidates().empty() ? nullptr : &launch.candidates().front();
  if (best && (best->kind == Candidate::Kind::Block || best->kind == Candidate::Kind::SwapAxes)) {
    const Problem changed = best->kind == Candidate::Kind::SwapAxes ? problem.swapped() : problem;
    const Shape block = blockOf(*best);
    Execution after =
        executionOf(changed.kernel, block, changed.gridFor(block).value_or(changed.grid));
    picture.after = sectorsOf(after, changed.kernel.accesses[heaviest->second]);
  }
  return picture;
}

/// For a kernel that nothing launches: the grid that its own guards call for.
std::optional<Shape> gridFromGuards(const Subject &launch) {
  const Shape &block = launch.shape();
  Dim3 extents;
  for (int axis = 0; axis < 3; ++axis)
    extents[axis] = Expr::constant(block[axis], Type::U32);
  const Kernel kernel = withBlock(launch.instance.kernel, extents);
  Shape grid;
  for (int axis = 0; axis < 3; ++axis) {
    bool isOpen = false, isSet = false;
    for (const Access &access : kernel.accesses) {
      isOpen |= access.address.uses(usesBlock(axis));
      if (access.context.condition.uses(kUsesGridDim) &&
          access.context.condition.uses(usesBlock(axis)) &&
          launch.instance.kernelSymbols().empty()) {
        grid[axis] = axis == 0 ? int64_t{8} * launch.gpu().sms : 1;
        isSet = true;
      }
      for (const Guard &guard : guardsIn(access.context.condition, axis)) {
        const std::optional<int64_t> bound = guard.bound.known(), perBlock = guard.perBlock.known();
        if (bound && perBlock)
          grid[axis] = std::max(grid[axis], ceilDiv(*bound, *perBlock));
        isSet |= bound && perBlock;
      }
    }
    if (isOpen && !isSet)
      return std::nullopt;
  }
  return grid;
}

std::optional<int64_t> extentOf(Execution &execution, int64_t pointerSlot) {
  int64_t extent = 0;
  for (const Access &access : execution.kernel().accesses) {
    const Expr root = rootOf(access.address);
    if (root.op() != Op::Param &&
        !contains(root, Expr::leaf(Op::Param, Type::Pointer, pointerSlot)))
      continue;
    if (root.op() == Op::Param && root.value() != pointerSlot)
      continue;
    const std::optional<Reach> reach =
        root.op() == Op::Load ? std::nullopt : widestReachOf(execution, access);
    if (!reach)
      return std::nullopt;
    extent = std::max(extent, reach->end);
  }
  return extent;
}

/// `execution` is null when the grid is not known.
ParameterReport reportOn(Parameter parameter, int64_t index, const Launch &launch,
                         Execution *execution) {
  const std::vector<Parameter> fields = std::exchange(parameter.fields, {});
  const int64_t place = slot(index, parameter.offset);
  const Parameter::Kind kind = parameter.value.kind;
  ParameterReport entry{std::move(parameter)};
  const auto argument = launch.arguments.find(place);
  if (kind == Parameter::Kind::Pointer && execution)
    entry.extentBytes = extentOf(*execution, place);
  else if (kind != Parameter::Kind::Struct && argument != launch.arguments.end() &&
           argument->second.op() == Op::Const)
    entry.value = std::bit_cast<double>(cast(argument->second, Type::Float).value());
  entry.fields.reserve(fields.size());
  for (const Parameter &field : fields)
    entry.fields.push_back(reportOn(field, index, launch, execution));
  return entry;
}

void addParameters(const Subject &launch, const std::optional<Shape> &grid, LaunchReport &report) {
  const Instance &instance = launch.instance;
  Execution execution = executionOf(instance.kernel, launch.shape(), grid.value_or(Shape()));
  std::vector<Expr> open = symbolsOf(
      launch.configuration.site
          ? std::vector{instance.launch.grid[0], instance.launch.grid[1], instance.launch.grid[2],
                        instance.launch.block[0], instance.launch.block[1],
                        instance.launch.block[2], instance.launch.sharedBytes}
          : std::vector<Expr>());
  llvm::append_range(open, instance.kernelSymbols());
  std::set<std::string> missing;
  for (const Expr &symbol : open)
    if (!symbol.name().empty())
      missing.insert(symbol.name());
  report.missing.assign(missing.begin(), missing.end());

  report.parameters.reserve(instance.kernel.parameters.size());
  for (const auto [index, parameter] : llvm::enumerate(instance.kernel.parameters))
    report.parameters.push_back(reportOn(parameter, static_cast<int64_t>(index), instance.launch,
                                         grid ? &execution : nullptr));
}

} // namespace

std::string sourceHashOf(const Kernel &kernel) {
  return llvm::utohexstr(kernel.sourceHash, true, 16);
}

std::string assumptionsOf(const Subject &launch) {
  const Values &assumed = launch.problem()->assumed;
  constexpr size_t kMaxNamed = 6;
  const std::string named = assumed.size() <= kMaxNamed ? describe(assumed) : "";
  return named.empty() && (!assumed.empty() || !launch.instance.grid())
             ? llvm::itostr(launch.problem()->grid.threads()) + " blocks"
             : named;
}

void addAdvice(const Subject &launch, LaunchReport &report) {
  report.gpu = launch.gpu().name;
  report.gpuIsCalibrated = launch.gpu().isCalibrated;
  report.occupancy = launch.occupancy();
  report.registers = launch.needs().registers;
  report.tie = launch.freedom().tie;
  if (!launch.configuration.kernel)
    return;
  const Kernel &kernel = launch.instance.kernel;
  // The checker sees the real block and grid, and needs to know only what the kernel rules out.
  if (!launch.block && kernel.assumption.empty() && !launch.instance.launch.isSpecial) {
    const Expr one = Expr::constant(1, Type::U32);
    report.tie = freedomOf(kernel, {one, one, one}, launch.shape()).tie;
  }
  report.symbol = kernel.symbol;
  report.sourceHash = sourceHashOf(kernel);
  report.kernelLocation = kernel.location;
  std::optional<Shape> grid = launch.instance.block() ? launch.instance.grid() : std::nullopt;
  if (!launch.configuration.site)
    grid = gridFromGuards(launch);
  if (!launch.configuration.site && grid)
    report.grid = {grid->x, grid->y, grid->z};
  addParameters(launch, grid, report);
  for (int axis = 0; axis < 3; ++axis) {
    const auto usesBoth = [&](const Access &access) {
      return access.address.uses(usesThread(axis)) && access.address.uses(usesBlock(axis));
    };
    report.gridFollowsBlock[axis] =
        launch.freedom().axes[axis].kind != AxisFreedom::Kind::Strided &&
        (launch.freedom().axes[axis].kind != AxisFreedom::Kind::Fixed ||
         llvm::any_of(kernel.accesses, usesBoth));
  }
  if (!launch.problem()) {
    report.assumptions = "the code does not show how much work it has";
    return;
  }
  const Workload &load = launch.workload();
  const Cost cost = costOf(load, launch.needs(), launch.gpu());
  report.assumptions = load.doubt.empty() ? assumptionsOf(launch) : load.doubt;
  if (load.doubt.empty() && std::isfinite(cost.microseconds))
    report.prediction = {cost.microseconds, cost.bottleneck, load.sectors, load.lines,
                         load.sectors > 0 ? load.usedBytes / (load.sectors * kSectorBytes) : 1};
  report.candidates = launch.candidates();
  report.picture = pictureOf(launch);
}

} // namespace cudalaunch
