#include "lint/model/hazards/Races.h"

#include "lint/facts/Substitution.h"
#include "lint/model/bounds/LoadedIndex.h"

namespace cudalaunch {

void Races::enterBlock() {
  ++block_;
  synchronizeBlock();
}

void Races::synchronizeBlock() {
  intervalStart_ = static_cast<int>(events_.size());
  storage_.reset();
}

void Races::synchronizeLanes(size_t warp, LaneMask lanes) {
  forEachLane(lanes,
              [&](int lane) { met_[warp * kWarpSize + lane] = static_cast<int>(events_.size()); });
}

void Races::useStorage(const Collective &collective, const Condition &active) {
  const Participant here = now_.participant(collective, 0, 0);
  const bool isReused = storage_ && storage_->first == collective.storage;
  if (isReused && now_.values.warps > 1 && active.holds.front() != 0 &&
      llvm::none_of(found_,
                    [&](const Found &one) { return one.hazard.second.point == &collective; }))
    found_.push_back({{.kind = Hazard::Kind::StorageReuse,
                       .first = storage_->second,
                       .second = here,
                       .array = rootOf(collective.storage),
                       .name = collective.name},
                      static_cast<int>(events_.size()) - 1,
                      static_cast<int>(events_.size())});
  synchronizeBlock();
  if (rootOf(collective.storage).op() == Op::Object && offsetOf(collective.storage).known() &&
      active.holds.front() != 0) {
    storage_ = {collective.storage, here};
    events_.push_back({nullptr, here, block_, false, false});
  }
}

void Races::reach(const Statement &statement, const Condition &active) {
  statements_.emplace_back(events_.size(), &statement);
  for (size_t warp = 0; warp < now_.values.warps; ++warp)
    if (active.may(warp) != 0 &&
        active.holds[warp] != lanesOf(now_.values.block, static_cast<int64_t>(warp)))
      divergent_.insert(&statement);
}

/// The offset when all the data in it is 0, or in another trial 1. Data if that may be no value of
/// it: what lanes exchange or a search finds may well stay within the thread's own part.
Expr Races::withData(const Expr &offset, const Access &access) {
  const auto [entry, added] = withData_.try_emplace(offset);
  if (!added)
    return entry->second;
  const Kernel &kernel = now_.launch.kernel;
  const bool takesAny =
      access.kind == AccessKind::Atomic || (!kernel.has<WarpOp>() && !kernel.has<Collective>());
  return entry->second =
             Substitution(kUsesData | kUsesLoad, [&](const Expr &node) -> std::optional<Expr> {
               const bool isCarried =
                   node.op() == Op::Data && llvm::any_of(kernel.loops, [&](const Loop &loop) {
                     return loop.trips == node || std::ranges::count(loop.recurrences, node,
                                                                     &Recurrence::placeholder) > 0;
                   });
               if (node.op() == Op::Load || (node.op() == Op::Data && takesAny && !isCarried))
                 return Expr::constant(now_.trial % 2);
               return std::nullopt;
             })(offset);
}

void Races::checkCollision(const RegionAccess &step, const Expr &place, const Condition &active) {
  const Region &region = now_.schedule.regions[step.region.value_or(0)];
  if (place.uses(kUsesThread | kUsesData) || pairs_.contains({&step, nullptr}))
    return;
  int64_t threads = 0;
  for (const LaneMask lanes : active.holds)
    threads += std::popcount(lanes);
  std::optional<int64_t> bytes;
  if (region.shared) {
    bytes =
        region.shared->isDynamic ? now_.launch.launch.sharedBytes.known() : region.shared->bytes;
  } else if (const auto &sizes = now_.launch.launch.allocations;
             region.root.op() == Op::Param && sizes.contains(region.root.value())) {
    bytes = sizes.at(region.root.value()).known();
  }
  // A permutation would not be cut down to a range.
  const std::optional<int64_t> values = valuesOfLoadedIndex(step.offset);
  const int64_t elements =
      std::min(values.value_or(INT64_MAX), bytes > 0 ? *bytes / step.access->bytes : INT64_MAX);
  const int64_t updates =
      threads * (region.shared || place.uses(kUsesBlock) ? 1 : now_.values.grid.threads());
  if (threads < 2 || elements >= updates + (values ? 1 : 0))
    return;
  pairs_.try_emplace({&step, nullptr}, found_.size());
  const Participant here = now_.participant(*step.access, 0, 0, step.access);
  found_.push_back({{.kind = Hazard::Kind::Collision,
                     .first = here,
                     .second = here,
                     .array = region.root,
                     .offset = elements},
                    0,
                    0});
}

Races::Cell &Races::cellAt(size_t region, int64_t granule) {
  if (!now_.schedule.regions[region].shared)
    return global_[{region, granule}];
  std::vector<Cell> &cells = shared_[region];
  if (granule >= std::ssize(cells))
    cells.resize(granule + 1);
  return cells[granule];
}

void Races::access(const RegionAccess &step, const Condition &active) {
  constexpr int kMaxGranules = 32;
  const Access &access = *step.access;
  const size_t index = step.region.value_or(0);
  const Region &region = now_.schedule.regions[index];
  ThreadValues &values = now_.values;
  if (!region.isWritten)
    return;
  firstUnordered_ = access.space == Space::Global ? 0 : intervalStart_;
  const BlockLanes *offsets = &values.of(step.offset);
  const bool isByData =
      llvm::all_of(offsets->warps, [](const Lanes &lanes) { return lanes.unknown == kAllLanes; });
  if (isByData) {
    const Expr place = withData(step.offset, access);
    if (step.isUpdate)
      checkCollision(step, place, active);
    if (!region.shared)
      return;
    offsets = &values.of(place);
  }
  const int event = static_cast<int>(events_.size());
  events_.push_back({&step, now_.participant(access, 0, 0, &access), block_, isByData,
                     now_.guessedIterations > 0});
  const bool stores = access.kind == AccessKind::Store;
  const BlockLanes none,
      &numbers = stores ? values.of(access.value) : none,
      &sources = stores ? values.of(access.source.type() == Type::Pointer ? offsetOf(access.source)
                                                                          : access.source)
                        : none;
  const uint64_t sourceRoot =
      access.source.type() == Type::Pointer ? rootOf(access.source).hash() : 0;
  const int granules = std::min(access.bytes / region.granule, kMaxGranules);
  const int shift = std::countr_zero(static_cast<unsigned>(region.granule));
  for (size_t warp = 0; warp < values.warps; ++warp) {
    const Lanes &lanes = (*offsets)[warp];
    values.work += active.may(warp) != 0 ? 4 * granules : 0;
    forEachLane(active.may(warp) & ~lanes.unknown, [&](int lane) {
      const int64_t offset = lanes.values[lane];
      if (step.isClamped && offset == lanes.values[lane ^ 1])
        return;
      if ((offset & (region.granule - 1)) != 0 ||
          (region.shared && (offset < 0 || offset >= kMostSharedBytes)))
        return;
      Mark mark{event, static_cast<int16_t>(warp * kWarpSize + lane),
                hasLane(active.holds[warp], lane)};
      if (!hasLane(numbers[warp].unknown, lane)) {
        mark.kind = Mark::Value::Number;
        mark.value = static_cast<uint32_t>(numbers[warp].values[lane]);
      } else if (!hasLane(sources[warp].unknown, lane)) {
        mark.kind = Mark::Value::Source;
        mark.value = static_cast<uint32_t>(sourceRoot + sources[warp].values[lane]);
      }
      for (int piece = 0; piece < granules; ++piece)
        touch(cellAt(index, (offset >> shift) + piece), mark, offset + (int64_t{piece} << shift));
    });
  }
  if (const auto found = redundant_.find(&step); found != redundant_.end())
    found->second = *offsets;
}

int Races::distance(const Mark &earlier, const Mark &later) const {
  if (earlier.event < firstUnordered_)
    return 0;
  const Event &then = events_[earlier.event];
  if (then.block != block_)
    return then.step->access->space == Space::Global && !now_.schedule.ordersBlocks ? 3 : 0;
  if (earlier.event < intervalStart_ || earlier.thread == later.thread)
    return 0;
  if (earlier.thread / kWarpSize != later.thread / kWarpSize)
    return 2;
  return std::min(met_[earlier.thread], met_[later.thread]) > earlier.event ? 0 : 1;
}

void Races::touch(Cell &cell, const Mark &mark, int64_t offset) {
  const AccessKind own = events_.back().step->access->kind;
  for (const AccessKind kind : {AccessKind::Store, AccessKind::Atomic, AccessKind::Load})
    if (kind != own || kind == AccessKind::Store)
      for (const Mark &earlier : cell[static_cast<size_t>(kind)])
        if (const int apart = distance(earlier, mark);
            apart > 0 && !isHarmless(earlier, mark, apart))
          report(earlier, mark, apart, offset);
  auto &[last, distant] = cell[static_cast<size_t>(own)];
  if (last.event >= 0 && std::pair(distance(last, mark), last.isSure) >=
                             std::pair(distance(distant, mark), distant.isSure))
    distant = last;
  last = mark;
}

/// Whether two accesses of shared memory stand under one test of each thread's own data, as in
/// `if (isActive[i])`. Nothing then keeps two threads from passing it together.
bool Races::mayBothHappen(const Event &a, const Event &b) const {
  const auto onData = [](const Event &event) {
    std::set<Expr> terms;
    for (const Expr &term : conjunctsOf(event.step->condition))
      if (term.uses(kUsesData | kUsesLoad))
        terms.insert(term);
    return terms;
  };
  const auto isFlag = [](const Expr &term) {
    const Expr &test = term.op() == Op::Not ? term[0] : term;
    const Expr &flag = test.op() == Op::Eq && test[1].is(0) ? test[0] : test;
    return withoutCasts(flag).op() == Op::Load && !flag.uses(kUsesData);
  };
  if (a.step->access->space != Space::Shared || a.isByData || b.isByData ||
      a.step->access->kind == b.step->access->kind || !a.step->offset.uses(kUsesThread) ||
      !b.step->offset.uses(kUsesThread))
    return false;
  const std::set<Expr> terms = onData(a);
  return !terms.empty() && llvm::all_of(terms, isFlag) && terms == onData(b);
}

/// Whether the thread that loads has itself taken part in the store, at the same address.
bool Races::wroteAlike(const Mark &store, const Mark &load) const {
  const BlockLanes &offsets = redundant_.at(events_[store.event].step);
  const auto offsetFor = [&](const Mark &mark) {
    return offsets[mark.thread / kWarpSize].values[mark.thread % kWarpSize];
  };
  return offsetFor(store) == offsetFor(load);
}

bool Races::isHarmless(const Mark &earlier, const Mark &later, int apart) {
  const Event &a = events_[earlier.event], &b = events_[later.event];
  const AccessKind first = a.step->access->kind, second = b.step->access->kind;
  // Data may pick one thread, or give each its own place. A real loop may be shorter.
  if ((!earlier.isSure && !later.isSure && !mayBothHappen(a, b)) || (a.isByData && b.isByData) ||
      (apart == 3 && (a.isPastGuess || b.isPastGuess)))
    return true;
  const int onData = static_cast<int>(a.step->condition.uses(kUsesData | kUsesLoad)) +
                     static_cast<int>(b.step->condition.uses(kUsesData | kUsesLoad));
  if (apart == 3 && onData + static_cast<int>(now_.schedule.mayElectBlock) > 1)
    return true;
  if (first == AccessKind::Atomic || second == AccessKind::Atomic)
    return a.step->isPeek || b.step->isPeek;
  if (first == second) {
    const bool differs =
        earlier.kind == later.kind
            ? earlier.kind != Mark::Value::Unknown && earlier.value != later.value
            : a.step != b.step &&
                  (a.step->access->value.op() == Op::Const ||
                   b.step->access->value.op() == Op::Const ||
                   (earlier.kind != Mark::Value::Unknown && later.kind != Mark::Value::Unknown));
    if (!differs && a.step == b.step && !a.step->isUpdate)
      redundant_.try_emplace(a.step);
    return !differs;
  }
  const Mark &store = first == AccessKind::Store ? earlier : later;
  const RegionAccess *step = events_[store.event].step;
  // A flag that some threads raise while others test it, or a value that each writes for itself.
  return (!store.isSure && step->access->value.known() && !step->offset.uses(kUsesThread) &&
          step->isUpdate) ||
         (redundant_.contains(step) &&
          (apart == 3 || (first == AccessKind::Store && wroteAlike(earlier, later))));
}

void Races::report(const Mark &earlier, const Mark &later, int apart, int64_t offset) {
  const Event &a = events_[earlier.event], &b = events_[later.event];
  // Lanes that write one address in one instruction are in no order, however they are synchronised.
  const Hazard::Kind kind = apart > 1 || &a == &b ? Hazard::Kind::Race : Hazard::Kind::WarpRace;
  const auto [entry, added] = pairs_.try_emplace(std::minmax(a.step, b.step), found_.size());
  if (added)
    found_.emplace_back();
  else if (found_[entry->second].hazard.kind <= kind)
    return;
  Hazard hazard{.kind = kind,
                .first = a.where,
                .second = b.where,
                .array = now_.schedule.regions[b.step->region.value_or(0)].root,
                .offset = offset,
                .isLikely = !now_.schedule.hasSpinLoop,
                .isByData = a.isByData || b.isByData};
  if (const Expr own = rootOf(b.step->access->address); own.isLeaf())
    hazard.array = own;
  hazard.first.thread = earlier.thread;
  hazard.second.thread = later.thread;
  found_[entry->second] = {std::move(hazard), earlier.event, later.event};
}

/// The least deeply nested statement between the two that all threads, or all lanes, get to.
const Statement *Races::remedyFor(const Found &race) const {
  const auto isUniform = [&](const Context &context) {
    return !context.condition.uses(kUsesThread | kUsesData) &&
           llvm::none_of(now_.launch.kernel.loops, [&](const Loop &loop) {
             return llvm::is_contained(context.loops, loop.id) &&
                    loop.continues.uses(kUsesThread | kUsesData);
           });
  };
  const auto depthOf = [](const Statement *one) {
    return std::pair(one->point.context.loops.size(), one->point.calls.size());
  };
  const Statement *best = nullptr;
  for (const auto &[events, statement] : statements_)
    if (events > race.from && events <= race.to && (!best || depthOf(statement) <= depthOf(best)) &&
        (race.hazard.kind == Hazard::Kind::WarpRace ? !divergent_.contains(statement)
                                                    : isUniform(statement->point.context)))
      best = statement;
  return race.hazard.first.block == race.hazard.second.block ? best : nullptr;
}

std::vector<Hazard> Races::finish() {
  std::ranges::stable_sort(found_, {},
                           [](const Found &one) { return std::pair(one.hazard.kind, one.to); });
  std::vector<Found> causes;
  for (Found &race : found_) {
    const Hazard &hazard = race.hazard;
    const auto same = llvm::find_if(causes, [&](const Found &cause) {
      if (!hazard.second.access || !cause.hazard.second.access ||
          hazard.second.access->space != cause.hazard.second.access->space)
        return false;
      const bool isOneRemedy = race.from < cause.to && cause.from < race.to &&
                               cause.hazard.first.block == cause.hazard.second.block;
      return isOneRemedy ||
             (hazard.array == cause.hazard.array && (hazard.kind == Hazard::Kind::WarpRace ||
                                                     hazard.second.access->space == Space::Global));
    });
    if (same == causes.end()) {
      causes.push_back(std::move(race));
      continue;
    }
    if (race.from < same->to)
      same->from = std::max(same->from, race.from);
    same->hazard.others.insert(same->hazard.others.end(),
                               {hazard.first.access, hazard.second.access});
  }
  std::vector<Hazard> hazards;
  for (Found &cause : causes) {
    cause.hazard.remedy = remedyFor(cause);
    hazards.push_back(std::move(cause.hazard));
  }
  return hazards;
}

} // namespace cudalaunch
