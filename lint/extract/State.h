// What the walker knows at one point of a function: the variables' values, and how it got there.
#pragma once

#include "lint/extract/Shared.h"
#include "lint/facts/Expr.h"

#include <map>

namespace cudalaunch {

/// Variables as bytes. A struct or array is its scalar cells, so references, members and `this`
/// are all plain addresses. Copies share what they have not changed.
class Memory {
public:
  struct Cell {
    Expr value;
    int bytes = 0;
    bool operator==(const Cell &) const = default;
  };
  using Cells = std::map<int64_t, Cell>;
  /// An object's root and an offset into it.
  using Place = std::pair<Expr, int64_t>;

  /// `unknown` is the kind of leaf that a cell holds before it is written.
  explicit Memory(Op unknown) : unknown_(unknown) {}

  /// Starts an object's life with no cell known. `version` tells its unknowns from earlier ones.
  void create(const Expr &root, uint64_t version) { put({root, {}, version}); }
  void destroy(const Expr &root);
  bool holds(const Expr &root) const { return find(root) != nullptr; }
  /// Makes the object's present cells its initial ones, in every copy of this memory.
  void freeze(const Expr &root);

  const Cells &cellsOf(const Expr &root) const;
  Expr read(const Expr &root, int64_t offset, Type type, int bytes) const;
  /// On the device: whether, on some path, the value is that of a cell which nothing had set.
  static bool mayBeUnset(const Expr &value);
  /// Whether those bytes overlap a cell of another place, size or kind.
  bool punsAt(const Expr &root, int64_t offset, Type type, int bytes) const;
  void write(const Expr &root, int64_t offset, Cell cell);
  void forget(const Expr &root, int64_t offset, int64_t bytes, uint64_t version);

  /// The objects that have cells or a version of their own.
  std::vector<Expr> roots() const;
  /// The objects of `before` in which something was set or forgotten that was no cell there.
  std::vector<Expr> grownSince(const Memory &before) const;
  /// The cells that were known in `before` and hold something else here.
  std::vector<Place> changedSince(const Memory &before) const;
  /// What this holds that `before` did not, in the objects that both have.
  std::vector<Expr> valuesSetSince(const Memory &before, bool onlyNewCells) const;
  /// Takes `other`'s values where `condition` holds.
  void merge(const Expr &condition, const Memory &other);

private:
  struct Object {
    Expr root;
    Cells cells = {};
    uint64_t version = 0;
  };
  /// Sorted by the hash of the root. Flat, because every branch copies it.
  using Objects = std::vector<std::pair<uint64_t, Shared<Object>>>;

  const Object *find(const Expr &root) const;
  Object copyOf(const Expr &root) const;
  /// Copied first, if another memory shares it.
  Object &own(const Expr &root);
  void put(Object object) { put(objects_.own(), std::move(object)); }
  static void put(Objects &objects, Object object);
  void mergeObject(const Expr &condition, const Memory &other, const Expr &root);

  Op unknown_;
  Shared<Objects> objects_;
  std::shared_ptr<Objects> initial_ = std::make_shared<Objects>();
};

struct State {
  Memory memory;
  /// Conditions that all hold here.
  std::vector<Expr> path = {};
  /// False after a jump, until a label or a join.
  bool live = true;

  void assume(const Expr &condition);
  /// Joins another way of getting here. `either` decides when the paths do not tell them apart.
  void merge(State other, const Expr &either);
};

} // namespace cudalaunch
