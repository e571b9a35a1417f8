// A kernel's statements together with what they do, under one launch.
#pragma once

#include "lint/facts/Facts.h"
#include "lint/facts/Polynomial.h"
#include "lint/gpu/Shape.h"
#include "lint/rewrite/Words.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringRef.h>

namespace cudalaunch {

class Source {
public:
  using Kind = SourceNode::Kind;
  using Role = SourceNode::Role;

  Source(const Kernel &written, const Launch &given, const Shape &shape);

  const Outline &outline;
  /// With its parameters open, so that a rewrite suits any arguments. Pointers that the launch
  /// takes from one array share a root.
  const Kernel kernel;
  const Launch &launch;
  const Shape block;
  /// The description of the one rewrite that is wanted, unless all are.
  llvm::StringRef wanted;

  const SourceNode &operator[](int node) const { return outline.nodes[node]; }
  const SourceVariable &variable(int index) const { return outline.variables[index]; }
  /// The node and its descendants.
  auto within(int node) const { return llvm::seq(node, outline.nodes[node].end); }
  bool isWithin(int node, int outer) const { return outer <= node && node < (*this)[outer].end; }
  std::vector<int> childrenOf(int node) const;
  int childOf(int node, Role role) const;
  /// The statement before it in its block.
  int predecessorOf(int node) const;
  /// The declarator or expression with which a `for` sets its variable.
  int startOf(int loop) const;
  bool hasWithin(int node, Kind kind) const;

  const Excerpt &functionAt(int offset) const;
  llvm::StringRef textOf(TextRange range) const;
  Location locationOf(int offset) const;
  /// Empty outside the outlined functions.
  TextRange rangeOf(const Location &location) const;
  int lineOf(int node) const { return locationOf((*this)[node].range.begin).line; }

  /// The innermost node that an operation lies in.
  int nodeOf(const ProgramPoint &operation) const;
  /// Null if the node is no loop, or no thread gets to it.
  const Loop *loopAt(int node) const;
  std::vector<const Access *> accessesWithin(int node) const;
  std::optional<Expr> valueOf(TextRange range) const;
  /// The nodes that may change the variable.
  std::vector<int> writersOf(int variable) const;
  /// Whether the variables that the text names are declared before the node, and keep their values
  /// throughout it.
  bool isInvariant(llvm::StringRef text, int node) const;
  /// Text that has the value at the node, if possible in the user's own words.
  std::optional<std::string> spell(const Polynomial &value, int node) const;
  /// The value with the launch's arguments in it.
  Expr bound(const Expr &value) const;

private:
  std::vector<int> nodes_;
};

} // namespace cudalaunch
