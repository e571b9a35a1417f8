#include "lint/extract/State.h"

#include <algorithm>

namespace cudalaunch {
namespace {

void eraseRange(Memory::Cells &cells, int64_t offset, int64_t bytes) {
  auto cell = cells.lower_bound(offset);
  if (cell != cells.begin() && std::prev(cell)->first + std::prev(cell)->second.bytes > offset)
    --cell;
  while (cell != cells.end() && cell->first - offset < bytes)
    cell = cells.erase(cell);
}

} // namespace

const Memory::Object *Memory::find(const Expr &root) const {
  for (const Objects *objects : {&objects_, &std::as_const(*initial_)})
    if (const auto found = objects->find(root); found != objects->end())
      return found->second.get();
  return nullptr;
}

Memory::Object Memory::copyOf(const Expr &root) const {
  const Object *object = find(root);
  return object ? *object : Object();
}

void Memory::put(const Expr &root, Object object) {
  objects_.insert_or_assign(root, std::make_shared<const Object>(std::move(object)));
}

void Memory::freeze(const Expr &root) {
  initial_->insert_or_assign(root, std::make_shared<const Object>(copyOf(root)));
  destroy(root);
}

const Memory::Cells &Memory::cellsOf(const Expr &root) const {
  static const Cells kNone;
  const Object *object = find(root);
  return object ? object->cells : kNone;
}

Expr Memory::read(const Expr &root, int64_t offset, Type type, int bytes) const {
  const Object *object = find(root);
  uint64_t id = mixHash(mixHash(root.hash(), offset), object ? object->version : 0);
  if (object) {
    if (const auto cell = object->cells.find(offset); cell != object->cells.end()) {
      const Expr &value = cell->second.value;
      if (cell->second.bytes == bytes && (value.type() == Type::Float) == (type == Type::Float))
        return cast(value, type);
      id = mixHash(id, value.hash());
    }
  }
  return Expr::leaf(unknown_, type, static_cast<int64_t>(id));
}

void Memory::write(const Expr &root, int64_t offset, Cell cell) {
  Object object = copyOf(root);
  eraseRange(object.cells, offset, cell.bytes);
  object.cells.emplace(offset, std::move(cell));
  put(root, std::move(object));
}

void Memory::forget(const Expr &root, int64_t offset, int64_t bytes, uint64_t version) {
  Object object = copyOf(root);
  eraseRange(object.cells, offset, bytes);
  object.version = version;
  put(root, std::move(object));
}

std::vector<Memory::Place> Memory::changedSince(const Memory &before) const {
  std::vector<Place> changed;
  for (const auto &[root, object] : objects_) {
    const Object *old = before.find(root);
    if (!old || old == object.get())
      continue;
    for (const auto &[offset, cell] : old->cells)
      if (const auto now = object->cells.find(offset);
          now == object->cells.end() || now->second != cell)
        changed.emplace_back(root, offset);
  }
  return changed;
}

void Memory::merge(const Expr &condition, const Memory &other) {
  std::vector<Expr> roots;
  for (const auto &[root, object] : objects_)
    if (other.find(root) != object.get())
      roots.push_back(root);
  for (const auto &[root, object] : other.objects_)
    if (!objects_.contains(root))
      roots.push_back(root);
  for (const Expr &root : roots) {
    // A variable that one side declared has no value on the other to choose between.
    if (root.op() == Op::Object && !(holds(root) && other.holds(root))) {
      if (!holds(root))
        objects_.emplace(root, other.objects_.at(root));
      continue;
    }
    Object merged = copyOf(root);
    const Object theirs = other.copyOf(root);
    merged.cells.insert(theirs.cells.begin(), theirs.cells.end());
    for (auto &[offset, cell] : merged.cells)
      cell.value = select(condition, other.read(root, offset, cell.value.type(), cell.bytes),
                          read(root, offset, cell.value.type(), cell.bytes));
    if (merged.version != theirs.version)
      merged.version = mixHash(merged.version, theirs.version);
    put(root, std::move(merged));
  }
}

void State::assume(const Expr &condition) {
  if (condition.is(0) || std::ranges::count(path, negation(condition)) > 0)
    live = false;
  else if (!condition.known() && std::ranges::count(path, condition) == 0)
    path.push_back(condition);
}

void State::merge(State other, const Expr &either) {
  if (!live || !other.live) {
    if (other.live)
      *this = std::move(other);
    return;
  }
  const auto [mine, theirs] = std::ranges::mismatch(path, other.path);
  const std::span<const Expr> myRest(mine, path.end());
  const std::span<const Expr> theirRest(theirs, other.path.end());
  const Expr here = allOf(myRest);
  const Expr there = allOf(theirRest);
  if (myRest.empty() || theirRest.empty())
    memory.merge(either, other.memory);
  else if (myRest.front() == negation(theirRest.front()))
    memory.merge(theirRest.front(), other.memory);
  else
    memory.merge(theirRest.size() <= myRest.size() ? there : negation(here), other.memory);
  path.erase(mine, path.end());
  assume(binary(Op::Or, here, there));
}

} // namespace cudalaunch
