#include "lint/fix/Description.h"

#include "lint/model/bounds/AccessRange.h"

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
std::optional<WarpPicture> pictureOf(const LaunchFixes &views) {
  const ConcreteLaunch &concrete = *views.cost.concrete();
  Execution before = executionOf(concrete.kernel, concrete.block, concrete.grid);
  std::optional<std::pair<double, size_t>> heaviest;
  for (const Access &access : concrete.kernel.accesses()) {
    const double moved = access.space == Space::Global
                             ? before.repeatsOf(access.context) *
                                   static_cast<double>(sectorsOf(before, access).size())
                             : 0;
    if (moved > (heaviest ? heaviest->first : 0))
      heaviest = {moved, concrete.kernel.indexOf(access)};
  }
  if (!heaviest)
    return std::nullopt;
  const Access &access = std::get<Access>(concrete.kernel.operations[heaviest->second]);
  WarpPicture picture{access.location, sectorsOf(before, access)};
  const Candidate *best = views.candidates().empty() ? nullptr : &views.candidates().front();
  if (best && (best->kind == Candidate::Kind::Block || best->kind == Candidate::Kind::SwapAxes)) {
    const ConcreteLaunch changed =
        best->kind == Candidate::Kind::SwapAxes ? concrete.swapped() : concrete;
    const Shape block = blockOf(*best);
    Execution after =
        executionOf(changed.kernel, block, changed.gridFor(block).value_or(changed.grid));
    picture.after = sectorsOf(after, std::get<Access>(changed.kernel.operations[heaviest->second]));
  }
  return picture;
}

/// For a kernel that nothing launches: the grid that its own guards call for.
std::optional<Shape> gridFromGuards(const LaunchFixes &views) {
  const Shape &block = views.traffic.shape();
  Dim3 extents;
  for (int axis = 0; axis < 3; ++axis)
    extents[axis] = Expr::constant(block[axis], Type::U32);
  const Kernel kernel = withBlock(views.launch.instance.kernel, extents);
  Shape grid;
  for (int axis = 0; axis < 3; ++axis) {
    bool isOpen = false, isSet = false;
    for (const Access &access : kernel.accesses()) {
      isOpen |= access.address.uses(usesBlock(axis));
      if (access.context.condition.uses(kUsesGridDim) &&
          access.context.condition.uses(usesBlock(axis)) &&
          views.launch.instance.kernelSymbols().empty()) {
        grid[axis] = axis == 0 ? int64_t{8} * views.launch.gpu().sms : 1;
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
  for (const Access &access : execution.kernel().accesses()) {
    const Expr root = rootOf(access.address);
    if (root.op() != Op::Param &&
        !contains(root, Expr::leaf(Op::Param, Type::Pointer, pointerSlot)))
      continue;
    if (root.op() == Op::Param && root.value() != pointerSlot)
      continue;
    const std::optional<AccessRange> range =
        root.op() == Op::Load ? std::nullopt : widestRangeOf(execution, access);
    if (!range)
      return std::nullopt;
    extent = std::max(extent, range->end);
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

void addParameters(const LaunchFixes &views, const std::optional<Shape> &grid,
                   LaunchReport &report) {
  const Instance &instance = views.launch.instance;
  Execution execution = executionOf(instance.kernel, views.traffic.shape(), grid.value_or(Shape()));
  std::vector<Expr> open = symbolsOf(
      views.launch.configuration.site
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

  std::vector<ParameterReport> all;
  for (const auto [index, parameter] : llvm::enumerate(instance.kernel.parameters))
    all.push_back(reportOn(parameter, static_cast<int64_t>(index), instance.launch,
                           grid ? &execution : nullptr));
  report.setParameters(all);
}

} // namespace

std::string sourceHashOf(const Kernel &kernel) {
  return llvm::utohexstr(kernel.sourceHash, true, 16);
}

void addAdvice(const LaunchFixes &views, LaunchReport &report) {
  report.gpu = views.launch.gpu().name;
  report.gpuIsCalibrated = views.launch.gpu().isCalibrated;
  report.occupancy = views.launch.occupancy();
  report.registers = views.launch.needs().registers;
  report.dependence = views.bounds.independence().dependence;
  if (!views.launch.configuration.kernel)
    return;
  const Kernel &kernel = views.launch.instance.kernel;
  std::array<AxisIndependence, 3> axes = views.bounds.independence().axes;
  // The checker sees the real block and grid, and needs to know only what the kernel rules out.
  if (!views.launch.block && kernel.assumption.empty() &&
      !views.launch.instance.launch.isCooperativeOrClustered) {
    const Expr one = Expr::constant(1, Type::U32);
    const BlockIndependence open = independenceOf(kernel, {one, one, one}, views.traffic.shape());
    report.dependence = open.dependence;
    axes = open.axes;
  }
  report.symbol = kernel.symbol;
  report.sourceHash = sourceHashOf(kernel);
  report.kernelLocation = kernel.location;
  std::optional<Shape> grid =
      views.launch.instance.block() ? views.launch.instance.grid() : std::nullopt;
  if (!views.launch.configuration.site)
    grid = gridFromGuards(views);
  if (!views.launch.configuration.site && grid)
    report.grid = {grid->x, grid->y, grid->z};
  addParameters(views, grid, report);
  for (int axis = 0; axis < 3; ++axis) {
    const auto usesBoth = [&](const Access &access) {
      return access.address.uses(usesThread(axis)) && access.address.uses(usesBlock(axis));
    };
    report.gridFollowsBlock[axis] =
        !axes[axis].keepsGrid() && (axes[axis].kind != AxisIndependence::Kind::Fixed ||
                                    llvm::any_of(kernel.accesses(), usesBoth));
  }
  if (!views.cost.concrete()) {
    report.assumptions = "the code does not show how much work it has";
    return;
  }
  const Workload &load = views.cost.workload();
  const Cost cost = views.cost.now();
  report.assumptions = load.unknownReason.empty() ? views.cost.assumptions() : load.unknownReason;
  if (load.unknownReason.empty() && std::isfinite(cost.microseconds))
    report.prediction = {cost.microseconds, nameOf(cost.bottleneck), load.sectors, load.lines,
                         load.sectors > 0 ? load.usedBytes / (load.sectors * kSectorBytes) : 1};
  report.candidates = views.candidates();
  report.picture = pictureOf(views);
}

LaunchReport reportOn(const BoundLaunch &launch, const LaunchTraffic &measured) {
  const Configuration &configuration = launch.configuration;
  const Kernel &kernel = measured.sampled();
  const Shape &shape = measured.shape();
  LaunchReport result{.location =
                          configuration.site ? configuration.site->location : kernel.location,
                      .kernel = configuration.kernelName,
                      .grid = extentsOf(launch.sized().launch.grid),
                      .block = extentsOf(configuration.launch.block),
                      .sharedBytes = launch.sized().launch.sharedBytes.known()};
  result.timeShare = configuration.timeShare;
  if (launch.block != shape && configuration.kernel)
    result.assumedBlock = {shape.x, shape.y, shape.z};
  result.gaps = gapsOf(launch.kernel());
  if (!configuration.kernel)
    result.gaps.push_back({result.location, "the kernel's definition is not available"});

  result.accesses.reserve(countAccesses(kernel));
  for (const Access &access : kernel.accesses()) {
    const std::optional<Traffic> traffic =
        measured.isEstimated(access) ? std::nullopt : measured.execution(shape).trafficOf(access);
    result.accesses.push_back({access.location, access.space, access.kind, access.bytes, {}, {}});
    if (traffic)
      result.accesses.back().perRequest =
          access.space == Space::Shared ? traffic->wavefronts : traffic->sectors;
    Execution &run = measured.execution(shape);
    if (traffic && llvm::none_of(access.context.loops,
                                 [&](int64_t loop) { return run.tripsOf(loop).isGuess; }))
      result.accesses.back().requestsPerWarp =
          run.repeatsOf(access.context) * traffic->share * access.bytes / access.width;
  }
  return result;
}

} // namespace cudalaunch
