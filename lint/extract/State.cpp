#include "lint/extract/State.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace cudalaunch {
namespace {

constexpr const char *kUnset = "?";

void eraseRange(Memory::Cells &cells, int64_t offset, int64_t bytes) {
  auto cell = cells.lower_bound(offset);
  if (cell != cells.begin() && std::prev(cell)->first + std::prev(cell)->second.bytes > offset)
    --cell;
  while (cell != cells.end() && cell->first - offset < bytes)
    cell = cells.erase(cell);
}

template <class Objects> auto placeOf(Objects &objects, const Expr &root) {
  return std::ranges::lower_bound(objects, root.hash(), {},
                                  [](const auto &entry) { return entry.first; });
}

} // namespace

const Memory::Object *Memory::find(const Expr &root) const {
  for (const Objects *objects : {&*objects_, &std::as_const(*initial_)})
    if (const auto found = placeOf(*objects, root);
        found != objects->end() && found->first == root.hash())
      return &*found->second;
  return nullptr;
}

Memory::Object Memory::copyOf(const Expr &root) const {
  const Object *object = find(root);
  return object ? *object : Object{root};
}

void Memory::put(Objects &objects, Object object) {
  const uint64_t hash = object.root.hash();
  const auto place = placeOf(objects, object.root);
  if (place == objects.end() || place->first != hash)
    objects.emplace(place, hash, Shared(std::move(object)));
  else
    place->second = Shared(std::move(object));
}

Memory::Object &Memory::own(const Expr &root) {
  Objects &objects = objects_.own();
  auto place = placeOf(objects, root);
  if (place == objects.end() || place->first != root.hash())
    place = objects.emplace(place, root.hash(), Shared(copyOf(root)));
  return place->second.own();
}

void Memory::destroy(const Expr &root) {
  Objects &objects = objects_.own();
  if (const auto place = placeOf(objects, root);
      place != objects.end() && place->first == root.hash())
    objects.erase(place);
}

void Memory::freeze(const Expr &root) {
  put(*initial_, copyOf(root));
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
  return Expr::leaf(unknown_, type, static_cast<int64_t>(id), unknown_ == Op::Data ? kUnset : "");
}

bool Memory::mayBeUnset(const Expr &value) {
  return anyNode(value, kUsesSelect, [](const Expr &node) {
    return node.op() == Op::Select && llvm::any_of(node.operands().last(2), [](const Expr &arm) {
             return withoutCasts(rootOf(arm)).name() == kUnset;
           });
  });
}

bool Memory::punsAt(const Expr &root, int64_t offset, Type type, int bytes) const {
  const Cells &cells = cellsOf(root);
  const auto next = cells.lower_bound(offset + bytes);
  if (next == cells.begin())
    return false;
  const auto &[at, cell] = *std::prev(next);
  return at + cell.bytes > offset && (at != offset || cell.bytes != bytes ||
                                      (cell.value.type() == Type::Float) != (type == Type::Float));
}

void Memory::write(const Expr &root, int64_t offset, Cell cell) {
  Object &object = own(root);
  eraseRange(object.cells, offset, cell.bytes);
  object.cells.emplace(offset, std::move(cell));
}

void Memory::forget(const Expr &root, int64_t offset, int64_t bytes, uint64_t version) {
  Object &object = own(root);
  eraseRange(object.cells, offset, bytes);
  object.version = version;
}

std::vector<Expr> Memory::roots() const {
  std::vector<Expr> all;
  all.reserve(objects_->size());
  for (const auto &[hash, object] : *objects_)
    all.push_back(object->root);
  return all;
}

std::vector<Expr> Memory::grownSince(const Memory &before) const {
  std::vector<Expr> grown;
  for (const auto &[hash, object] : *objects_) {
    const Object *old = before.find(object->root);
    // What a pointer leads to was there before, though the walk had not touched it.
    if (old == &*object || (!old && object->root.op() == Op::Object))
      continue;
    if (!old ||
        llvm::any_of(object->cells,
                     [&](const auto &cell) { return !old->cells.contains(cell.first); }) ||
        old->version != object->version)
      grown.push_back(object->root);
  }
  return grown;
}

std::vector<Memory::Place> Memory::changedSince(const Memory &before) const {
  std::vector<Place> changed;
  for (const auto &[hash, object] : *objects_) {
    const Expr &root = object->root;
    const Object *old = before.find(root);
    if (!old || old == &*object)
      continue;
    for (const auto &[offset, cell] : old->cells)
      if (const auto now = object->cells.find(offset);
          now == object->cells.end() || now->second != cell)
        changed.emplace_back(root, offset);
  }
  return changed;
}

std::vector<Expr> Memory::valuesSetSince(const Memory &before, bool onlyNewCells) const {
  std::vector<Expr> values;
  for (const auto &[hash, object] : *objects_) {
    const Object *old = before.find(object->root);
    if (!old || old == &*object)
      continue;
    for (const auto &[offset, cell] : object->cells)
      if (const auto then = old->cells.find(offset);
          then == old->cells.end() || (!onlyNewCells && then->second != cell))
        values.push_back(cell.value);
  }
  return values;
}

void Memory::mergeObject(const Expr &condition, const Memory &other, const Expr &root) {
  // A variable that one side declared has no value on the other to choose between.
  if (root.op() == Op::Object && !(holds(root) && other.holds(root))) {
    if (!holds(root))
      put(other.copyOf(root));
    return;
  }
  Object merged = copyOf(root);
  const Object theirs = other.copyOf(root);
  merged.cells.insert(theirs.cells.begin(), theirs.cells.end());
  for (auto &[offset, cell] : merged.cells)
    cell.value = select(condition, other.read(root, offset, cell.value.type(), cell.bytes),
                        read(root, offset, cell.value.type(), cell.bytes));
  if (merged.version != theirs.version)
    merged.version = mixHash(merged.version, theirs.version);
  put(std::move(merged));
}

void Memory::merge(const Expr &condition, const Memory &other) {
  if (objects_ == other.objects_)
    return;
  Objects differing;
  std::ranges::set_symmetric_difference(*objects_, *other.objects_, std::back_inserter(differing));
  for (size_t i = 0; i < differing.size(); ++i)
    if (i == 0 || differing[i].first != differing[i - 1].first)
      mergeObject(condition, other, differing[i].second->root);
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
