// Finds two accesses of one address that no barrier orders.
#pragma once

#include "lint/model/hazards/Moment.h"

namespace cudalaunch {

class Races {
public:
  explicit Races(Moment &now) : now_(now), shared_(now.schedule.regions.size()) {}

  void enterBlock();
  void access(const RegionAccess &step, const Condition &active);
  void synchronizeBlock();
  void synchronizeLanes(size_t warp, LaneMask lanes);
  /// For a collective of the whole block.
  void useStorage(const Collective &collective, const Condition &active);
  void reach(const Statement &statement, const Condition &active);

  /// One for each barrier that is missing.
  std::vector<Hazard> finish();

private:
  /// An access at one moment, by all threads that make it.
  struct Event {
    const RegionAccess *step;
    Participant where;
    int block;
    bool isByData, isPastGuess;
  };
  struct Mark {
    int event = -1;
    int16_t thread = 0;
    bool isSure = false;
    /// What tells the stored value from others: itself, or where it comes from.
    enum class Value : uint8_t { Unknown, Number, Source } kind = Value::Unknown;
    uint32_t value = 0;
  };
  /// For each AccessKind: the last access, and the one before it by the most distant thread.
  using Cell = std::array<std::array<Mark, 2>, 3>;
  struct Found {
    Hazard hazard;
    int from, to;
  };

  Expr withData(const Expr &offset, const Access &access);
  void checkCollision(const RegionAccess &step, const Expr &place, const Condition &active);
  Cell &cellAt(size_t region, int64_t granule);
  /// 0 if something orders the two, and else 1 within a warp, 2 within a block, or 3.
  int distance(const Mark &earlier, const Mark &later) const;
  void touch(Cell &cell, const Mark &mark, int64_t offset);
  bool isHarmless(const Mark &earlier, const Mark &later, int apart);
  bool mayBothHappen(const Event &a, const Event &b) const;
  bool wroteAlike(const Mark &store, const Mark &load) const;
  void report(const Mark &earlier, const Mark &later, int apart, int64_t offset);
  const Statement *remedyFor(const Found &race) const;

  Moment &now_;
  std::vector<Event> events_;
  std::vector<std::vector<Cell>> shared_;
  llvm::DenseMap<std::pair<size_t, int64_t>, Cell> global_;
  int block_ = 0;
  /// The first event since the last barrier, and the first that the present access may meet.
  int intervalStart_ = 0, firstUnordered_ = 0;
  /// For each thread, how many events there were when it last met other lanes.
  std::array<int, kMaxBlockThreads> met_ = {};
  /// The stores by which several threads write one address, and perhaps one value. With each, where
  /// the threads wrote when it last ran.
  llvm::DenseMap<const RegionAccess *, BlockLanes> redundant_;
  llvm::DenseMap<std::pair<const RegionAccess *, const RegionAccess *>, size_t> pairs_;
  std::vector<Found> found_;
  /// Each with the number of events before it.
  std::vector<std::pair<int, const Statement *>> statements_;
  std::set<const Statement *> divergent_;
  std::optional<std::pair<Expr, Participant>> storage_;
  std::map<Expr, Expr> withData_;
};

} // namespace cudalaunch
