#include "lint/model/hazards/Divergence.h"

#include <llvm/ADT/Sequence.h>

namespace cudalaunch {
namespace {

bool mayExitOnData(const Kernel &kernel) {
  const auto isOnData = [](const ProgramPoint &exit) {
    const std::vector<Expr> terms = conjunctsOf(exit.context.condition);
    return llvm::any_of(terms, [](const Expr &term) {
      return term.uses(kUsesData) || (term.uses(kUsesLoad) && term.uses(kUsesThread));
    });
  };
  return llvm::any_of(kernel.exits, isOnData) ||
         llvm::any_of(kernel.all<Effect>(), [&](const Effect &effect) {
           return effect.kind == op::Effect::Kind::Trap && isOnData(effect);
         });
}

} // namespace

LaneMask Divergence::absentFrom(const Condition &active, size_t warp) const {
  return lanesOf(now_.values.block, static_cast<int64_t>(warp)) & ~active.may(warp) &
         ~now_.exited.may(warp);
}

bool Divergence::isPartial(const Condition &active) const {
  return active.mayHold() && llvm::any_of(llvm::seq(now_.values.warps), [&](size_t warp) {
           return absentFrom(active, warp) != 0;
         });
}

void Divergence::add(Found found) {
  const auto same = llvm::find_if(found_, [&](const Found &one) {
    return one.hazard.second.point == found.hazard.second.point;
  });
  if (same == found_.end())
    found_.push_back(std::move(found));
  else if (found.hazard.isLikely && !same->hazard.isLikely)
    *same = std::move(found);
}

void Divergence::barrier(const Barrier &barrier, const Condition &active) {
  now_.isOutOfStep |= isPartial(active);
  if (barrier.isNumbered)
    return;
  // The first thread of each kind, and rather one for which no guess decides.
  std::array<std::optional<std::pair<bool, Participant>>, 2> sides;
  const BlockLanes &sources = now_.values.of(barrier.source);
  std::optional<std::pair<int64_t, Participant>> tested;
  for (size_t warp = 0; warp < now_.values.warps; ++warp) {
    for (auto [side, lanes] :
         llvm::zip(sides, std::array{absentFrom(active, warp), active.holds[warp]})) {
      const LaneMask sure = lanes & ~active.guessed[warp];
      if (lanes != 0 && (!side || (sure != 0 && !side->first)))
        side = {sure != 0,
                now_.participant(barrier, warp, std::countr_zero(sure != 0 ? sure : lanes))};
    }
    forEachLane(active.holds[warp] & active.guessed[warp] & ~sources[warp].unknown, [&](int lane) {
      if (!tested)
        tested = {sources[warp].values[lane], now_.participant(barrier, warp, lane)};
      else if (tested->first != sources[warp].values[lane] && !mayExitOnData(now_.launch.kernel))
        add({{.kind = Hazard::Kind::DivergentBarrier,
              .first = now_.participant(barrier, warp, lane),
              .second = tested->second,
              .name = barrier.name,
              .isByData = true}});
    });
  }
  if (const auto &[absent, present] = sides; absent && present)
    add({{.kind = Hazard::Kind::DivergentBarrier,
          .first = absent->second,
          .second = present->second,
          .name = barrier.name,
          .isLikely =
              absent->first && (present->first || isUniformlyGuessed(now_.values, barrier))}});
}

void Divergence::warpOperation(const ProgramPoint &point, const std::string &name, const Expr &mask,
                               const Expr &source, const Condition &active) {
  // The lanes may call the same function in the two arms of a branch.
  if (std::erase_if(found_, [&](const Found &one) {
        return one.absent != 0 && one.hazard.name == name && one.hazard.second.point != &point &&
               (active.may(one.warp) & one.absent) != 0 &&
               (active.holds[one.warp] & one.present) == 0;
      }) > 0) {
    now_.isOutOfStep = true;
    return;
  }
  const BlockLanes &masks = now_.values.of(mask), &sources = now_.values.of(source);
  for (size_t warp = 0; warp < now_.values.warps; ++warp) {
    const Lanes &named = masks[warp], &tested = sources[warp];
    const LaneMask callers = active.may(warp) & ~named.unknown & ~named.guessed;
    forEachLane(
        named.isUniform && named.values[0] == kAllLanes ? callers & -callers : callers,
        [&](int lane) {
          const auto lanes = static_cast<LaneMask>(named.values[lane]);
          const auto report = [&](Hazard::Kind kind, LaneMask others, bool isLikely,
                                  bool isByData) {
            add({{.kind = kind,
                  .first = now_.participant(point, warp, std::countr_zero(others)),
                  .second = now_.participant(point, warp, lane),
                  .name = name,
                  .isLikely = isLikely,
                  .isByData = isByData},
                 warp,
                 isByData ? 0 : active.holds[warp],
                 kind == Hazard::Kind::AbsentLane ? others : 0});
          };
          const LaneMask absent = lanes & absentFrom(active, warp),
                         sure = absent & ~active.guessed[warp];
          const bool isThere = hasLane(active.holds[warp], lane);
          LaneMask differing = 0;
          forEachLane(
              hasLane(tested.unknown, lane) ? 0 : lanes & active.unknown[warp] & ~tested.unknown,
              [&](int other) {
                differing |= static_cast<LaneMask>(tested.values[other] != tested.values[lane])
                             << other;
              });
          const bool isShown =
              !hasLane(active.guessed[warp], lane) || isUniformlyGuessed(now_.values, point);
          if (isThere && !hasLane(lanes, lane))
            report(Hazard::Kind::UnnamedLane, LaneMask{1} << lane, isShown, false);
          else if (isThere && absent != 0)
            report(Hazard::Kind::AbsentLane, sure != 0 ? sure : absent, sure != 0 && isShown,
                   false);
          else if (differing != 0 && !mayExitOnData(now_.launch.kernel))
            report(Hazard::Kind::AbsentLane, differing, true, true);
        });
  }
}

std::vector<Hazard> Divergence::finish() {
  std::vector<Hazard> hazards;
  // A reduction has many steps under one condition.
  std::set<std::pair<Hazard::Kind, Expr>> conditions;
  for (Found &found : found_)
    if (conditions.emplace(found.hazard.kind, found.hazard.second.point->context.condition).second)
      hazards.push_back(std::move(found.hazard));
  return hazards;
}

} // namespace cudalaunch
