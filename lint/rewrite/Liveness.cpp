#include "lint/rewrite/Liveness.h"

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;
using Role = SourceNode::Role;

/// What happens first to a variable's value.
enum class Fate : uint8_t { Kept, Read, Overwritten };

Fate fateIn(const Source &source, int node, int variable);

/// After a statement that may jump, a store is no longer sure.
Fate fateInTurn(const Source &source, llvm::ArrayRef<int> nodes, int variable, bool &mayJump) {
  for (const int node : nodes) {
    const Fate fate = fateIn(source, node, variable);
    if (fate == Fate::Read || (fate == Fate::Overwritten && !mayJump))
      return fate;
    // What follows reads the new value, unless the jump skips both.
    if (fate == Fate::Overwritten)
      return Fate::Kept;
    mayJump |= source.hasWithin(node, Kind::Jump);
  }
  return Fate::Kept;
}

bool anyReads(const Source &source, llvm::ArrayRef<int> nodes, int variable) {
  return llvm::any_of(nodes, [&](int node) { return isLiveInto(source, node, variable); });
}

Fate fateIn(const Source &source, int node, int variable) {
  const SourceNode &statement = source[node];
  const std::vector<int> children = source.childrenOf(node);
  bool mayJump = false;
  if (statement.kind == Kind::Block || statement.kind == Kind::Declarations)
    return fateInTurn(source, children, variable, mayJump);
  if (statement.kind == Kind::For)
    if (const int start = source.childOf(node, Role::Init);
        start != kAbsent && fateIn(source, start, variable) == Fate::Overwritten)
      return Fate::Overwritten;
  if (statement.reads.contains(variable) || anyReads(source, children, variable))
    return Fate::Read;
  if (statement.kind == Kind::If)
    return children.size() == 3 &&
                   llvm::all_of(
                       llvm::drop_begin(children),
                       [&](int arm) { return fateIn(source, arm, variable) == Fate::Overwritten; })
               ? Fate::Overwritten
               : Fate::Kept;
  return statement.subject == variable && statement.op == "=" ? Fate::Overwritten : Fate::Kept;
}

} // namespace

bool isLiveInto(const Source &source, int node, int variable) {
  return fateIn(source, node, variable) == Fate::Read;
}

bool isLiveAfter(const Source &source, int node, int variable) {
  bool mayJump = false;
  for (; node != 0 && source[node].role != Role::Callee; node = source[node].parent) {
    const Kind outer = source[source[node].parent].kind;
    std::vector<int> others = source.childrenOf(source[node].parent);
    std::erase_if(others, [&](int other) {
      return outer == Kind::Block ? other <= node : source[other].role == Role::Init;
    });
    if (outer == Kind::For || outer == Kind::OtherLoop) {
      if (anyReads(source, others, variable))
        return true;
    } else if (outer == Kind::Block) {
      if (const Fate fate = fateInTurn(source, others, variable, mayJump); fate != Fate::Kept)
        return fate == Fate::Read;
    }
  }
  return false;
}

bool isZeroBefore(const Source &source, int node, int variable) {
  const auto writerIn = [&](int outer) {
    for (const int inner : llvm::reverse(source.within(outer)))
      if (source[inner].writes.contains(variable))
        return inner;
    return kAbsent;
  };
  for (; node != 0; node = source[node].parent) {
    for (int before = node; (before = source.predecessorOf(before)) != kAbsent;)
      if (const int writer = writerIn(before); writer != kAbsent)
        return source[writer].assignsZero && source[writer].subject == variable &&
               (writer == before || source[before].kind == Kind::Declarations);
    if (const int parent = source[node].parent;
        source[parent].kind != Kind::Block &&
        (source[parent].kind != Kind::If || writerIn(parent + 1) != kAbsent))
      break;
  }
  return false;
}

} // namespace cudalaunch
