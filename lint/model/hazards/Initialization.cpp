#include "lint/model/hazards/Initialization.h"

namespace cudalaunch {
namespace {

bool isInShared(int64_t offset, const Access &access) {
  return offset >= 0 && offset < kMostSharedBytes - access.bytes;
}

/// A lane whose source lies outside its segment keeps its own value.
int sourceLane(op::WarpOp::Kind kind, int lane, int64_t operand, int width) {
  const int first = lane / width * width, amount = static_cast<int>(operand & (kWarpSize - 1));
  int from = first + amount % width;
  if (kind == op::WarpOp::Kind::ShuffleXor)
    from = lane ^ amount;
  else if (kind != op::WarpOp::Kind::Shuffle)
    from = kind == op::WarpOp::Kind::ShuffleUp ? lane - amount : lane + amount;
  return from >= first && from < std::min(first + width, kWarpSize) ? from : lane;
}

} // namespace

void Initialization::enterBlock() {
  arrays_.assign(now_.schedule.regions.size(), {});
  origins_.clear();
  reads_.clear();
}

void Initialization::fillAll() {
  for (Array &array : arrays_)
    array = {.states = {}, .isFilled = true};
}

void Initialization::skip(const RegionAccess &step) {
  if (!step.region || step.access->kind == AccessKind::Load || step.isUpdate ||
      (step.access->kind == AccessKind::Atomic && step.access->atomicOp < AtomicOp::Exchange))
    return;
  arrays_[*step.region] = {.states = {}, .isFilled = true};
}

int &Initialization::stateAt(size_t region, int64_t offset) {
  Array &array = arrays_[region];
  const size_t granule = offset / now_.schedule.regions[region].granule;
  if (granule >= array.states.size())
    array.states.resize(granule + 1, array.isFilled ? 0 : kUnwritten);
  return array.states[granule];
}

int Initialization::addRead(Hazard read) {
  reads_.push_back(std::move(read));
  return static_cast<int>(reads_.size());
}

void Initialization::set(const Expr &leaf, Origins origins) {
  if (llvm::all_of(origins, [](int origin) { return origin == 0; }))
    origins_.erase(leaf);
  else
    origins_[leaf] = std::move(origins);
}

Initialization::Origins Initialization::originsOf(const Expr &origin) {
  std::map<Expr, Origins> done;
  return origins_.empty() ? Origins() : evaluate(origin, done);
}

Initialization::Origins Initialization::evaluate(const Expr &origin,
                                                 std::map<Expr, Origins> &done) {
  if (origin.op() != Op::Max && origin.op() != Op::Select)
    return origins_.contains(origin) ? origins_.at(origin) : Origins();
  if (done.contains(origin))
    return done.at(origin);
  const std::span<const Expr> arms = origin.operands().last(2);
  Origins a = evaluate(arms[0], done), b = evaluate(arms[1], done);
  ++now_.values.work;
  if (a.empty() && b.empty())
    return done[origin];
  a.resize(now_.values.warps * kWarpSize);
  b.resize(a.size());
  now_.values.work += static_cast<int64_t>(now_.values.warps);
  const Condition taken = origin.op() == Op::Select ? now_.values.test(origin[0]) : Condition();
  for (size_t thread = 0; thread < a.size(); ++thread) {
    const size_t warp = thread / kWarpSize;
    const int lane = static_cast<int>(thread % kWarpSize);
    if (origin.op() == Op::Max)
      a[thread] = std::max(a[thread], b[thread]);
    else if (hasLane(taken.unknown[warp] | (origin[0].uses(kUsesThread) ? taken.guessed[warp] : 0),
                     lane))
      a[thread] = std::min(a[thread], b[thread]);
    else if (!hasLane(taken.holds[warp], lane))
      a[thread] = b[thread];
  }
  return done[origin] = std::move(a);
}

void Initialization::enterLoop(const Loop &loop) {
  for (const Recurrence &variable : loop.recurrences)
    if (variable.placeholder.op() == Op::Origin)
      set(variable.placeholder, originsOf(variable.initial));
}

void Initialization::repeatLoop(const Loop &loop, const Condition &entered) {
  std::vector<std::pair<Expr, Origins>> all;
  for (const Recurrence &variable : loop.recurrences) {
    if (variable.placeholder.op() != Op::Origin || origins_.empty())
      continue;
    Origins origins = originsOf(variable.placeholder), next = originsOf(variable.next);
    origins.resize(now_.values.warps * kWarpSize);
    next.resize(origins.size());
    for (size_t warp = 0; warp < now_.values.warps; ++warp)
      forEachLane(entered.may(warp), [&](int lane) {
        const size_t thread = warp * kWarpSize + lane;
        origins[thread] = hasLane(entered.holds[warp], lane)
                              ? next[thread]
                              : std::min(next[thread], origins[thread]);
      });
    all.emplace_back(variable.placeholder, std::move(origins));
  }
  for (auto &[leaf, origins] : all)
    set(leaf, std::move(origins));
}

void Initialization::access(const RegionAccess &step, const Condition &active) {
  const Access &access = *step.access;
  if (!step.region || !now_.schedule.regions[*step.region].shared) {
    if (access.kind != AccessKind::Load && access.space == Space::Global)
      use(access, active);
  } else if (access.kind == AccessKind::Load) {
    load(step, active);
  } else if (access.kind == AccessKind::Store || access.atomicOp >= AtomicOp::Exchange) {
    store(step, active);
  }
}

void Initialization::load(const RegionAccess &step, const Condition &active) {
  const Access &access = *step.access;
  const size_t index = step.region.value_or(0);
  const Region &region = now_.schedule.regions[index];
  Origins origins;
  if (arrays_[index].isFilled && arrays_[index].states.empty())
    return set(access.origin, origins);
  const BlockLanes &offsets = now_.values.of(step.offset);
  std::optional<bool> isShown;
  for (size_t warp = 0; warp < now_.values.warps; ++warp) {
    const Lanes &lanes = offsets[warp];
    now_.values.work += active.holds[warp] != 0 ? 1 : 0;
    forEachLane(active.holds[warp] & ~lanes.unknown & ~lanes.guessed, [&](int lane) {
      const int64_t offset = lanes.values[lane];
      if (!isInShared(offset, access))
        return;
      int origin = stateAt(index, offset);
      for (int part = region.granule; part < access.bytes && origin != 0; part += region.granule)
        origin = stateAt(index, offset + part) == 0 ? 0 : origin;
      if (origin == 0)
        return;
      if (!isShown)
        isShown = isUniformlyGuessed(
            now_.values, access, kUsesThread | (step.offset.uses(kUsesCounter) ? kUsesCounter : 0));
      if (!*isShown)
        return;
      origins.resize(now_.values.warps * kWarpSize);
      origins[warp * kWarpSize + lane] =
          origin != kUnwritten
              ? origin
              : addRead({.kind = Hazard::Kind::Uninitialized,
                         .second = now_.participant(access, warp, lane, &access),
                         .array =
                             rootOf(access.address).isLeaf() ? rootOf(access.address) : region.root,
                         .offset = offset});
    });
  }
  set(access.origin, std::move(origins));
}

void Initialization::store(const RegionAccess &step, const Condition &active) {
  const Access &access = *step.access;
  const size_t index = step.region.value_or(0);
  const Origins origins = originsOf(access.origin);
  if (arrays_[index].isFilled && arrays_[index].states.empty() && origins.empty())
    return;
  const BlockLanes &offsets = now_.values.of(step.offset);
  for (size_t warp = 0; warp < now_.values.warps; ++warp) {
    const Lanes &lanes = offsets[warp];
    if ((active.could(warp) & (lanes.unknown | lanes.guessed)) != 0)
      return skip(step);
    now_.values.work += active.could(warp) != 0 ? 1 : 0;
    forEachLane(active.could(warp), [&](int lane) {
      const int origin = origins.empty() || !hasLane(active.holds[warp], lane)
                             ? 0
                             : origins[warp * kWarpSize + lane];
      for (int part = 0; part < access.bytes && isInShared(lanes.values[lane], access);
           part += now_.schedule.regions[index].granule)
        stateAt(index, lanes.values[lane] + part) = origin;
    });
  }
}

void Initialization::shuffle(const WarpOp &shuffle, const Condition &active) {
  const Origins sent = originsOf(shuffle.origin);
  Origins received;
  if (!shuffle.isShuffle() || (sent.empty() && now_.exited.holds == Threads()))
    return set(shuffle.result, received);
  received.resize(now_.values.warps * kWarpSize);
  const BlockLanes &operands = now_.values.of(shuffle.lane), &masks = now_.values.of(shuffle.mask);
  const int64_t width = shuffle.width.known().value_or(0);
  for (size_t warp = 0; warp < now_.values.warps && width > 0 && width <= kWarpSize; ++warp)
    forEachLane(
        active.holds[warp] & ~operands[warp].unknown & ~operands[warp].guessed, [&](int lane) {
          const int from =
              sourceLane(shuffle.kind, lane, operands[warp].values[lane], static_cast<int>(width));
          int &origin = received[warp * kWarpSize + lane];
          if (hasLane(active.holds[warp], from))
            origin = sent.empty() ? 0 : sent[warp * kWarpSize + from];
          else if (hasLane(now_.exited.holds[warp] & ~now_.exited.guessed[warp], from) &&
                   masks[warp].unknown == 0 &&
                   hasLane(static_cast<LaneMask>(masks[warp].values[lane]), from))
            origin = addRead({.kind = Hazard::Kind::ExitedLane,
                              .first = now_.participant(shuffle, warp, from),
                              .second = now_.participant(shuffle, warp, lane),
                              .name = shuffle.name});
        });
  set(shuffle.result, std::move(received));
}

void Initialization::use(const Access &write, const Condition &active) {
  for (const auto [thread, origin] : llvm::enumerate(originsOf(write.origin))) {
    const int lane = static_cast<int>(thread % kWarpSize);
    if (origin == 0 || !hasLane(active.holds[thread / kWarpSize], lane))
      continue;
    Hazard hazard = reads_[origin - 1];
    if (hazard.kind == Hazard::Kind::Uninitialized)
      hazard.first = now_.participant(write, thread / kWarpSize, lane, &write);
    if (isUniformlyGuessed(now_.values, write) && llvm::none_of(found_, [&](const Hazard &one) {
          return one.kind == hazard.kind && one.array == hazard.array;
        }))
      found_.push_back(std::move(hazard));
    return;
  }
}

} // namespace cudalaunch
