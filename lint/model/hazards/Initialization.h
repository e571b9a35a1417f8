// Follows what is read from uninitialised shared memory, or from a lane that has exited, as
// MemorySanitizer does. Only what reaches global memory is a hazard: padding is often loaded and
// then masked.
#pragma once

#include "lint/model/hazards/Moment.h"

#include <llvm/ADT/DenseMap.h>

namespace cudalaunch {

class Initialization {
public:
  explicit Initialization(Moment &now) : now_(now) {}

  void enterBlock();
  void access(const RegionAccess &step, const Condition &active);
  void shuffle(const WarpOp &shuffle, const Condition &active);
  /// For a store that is not simulated, and for all arrays.
  void skip(const RegionAccess &step);
  void fillAll();

  void enterLoop(const Loop &loop);
  /// At the end of an iteration.
  void repeatLoop(const Loop &loop, const Condition &entered);

  std::vector<Hazard> finish() { return std::move(found_); }

private:
  /// For each thread, the number of an entry of `reads_`, from 1. Empty if all are 0.
  using Origins = std::vector<int>;
  static constexpr int kUnwritten = -1;
  struct Array {
    /// For each granule: kUnwritten, 0, or the origin of what it holds.
    std::vector<int> states;
    /// Whether any of it may have been written.
    bool isFilled = false;
  };
  Origins originsOf(const Expr &origin);
  void set(const Expr &leaf, Origins origins);
  Origins evaluate(const Expr &origin, std::map<Expr, Origins> &done);
  int &stateAt(size_t region, int64_t offset);
  void load(const RegionAccess &step, const Condition &active);
  void store(const RegionAccess &step, const Condition &active);
  void use(const Access &write, const Condition &active);
  int addRead(Hazard read);

  Moment &now_;
  std::vector<Array> arrays_;
  std::map<Expr, Origins> origins_;
  std::vector<Hazard> reads_, found_;
};

} // namespace cudalaunch
