// Python's syntax tree as plain values, so that nothing else sees tree-sitter.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalaunch::python {

/// Kinds and fields have the names of tree-sitter's grammar. `text` points into the parsed text.
struct Node {
  std::string_view kind;
  std::string_view field;
  std::string_view text;
  int offset = 0;
  bool hasError = false;
  /// Without comments, and without punctuation that fills no field.
  std::vector<Node> children;

  const Node *find(std::string_view name) const;
  /// An empty node if there is none, which spares the callers a check in damaged code.
  const Node &operator[](std::string_view name) const;
  const Node &first() const;
  bool is(std::string_view name) const { return kind == name; }
};

/// Nothing if the tree is too deep to walk by recursion.
std::optional<Node> parse(std::string_view text);

/// Visits in source order, and enters the nodes for which `enter` is true.
void visit(const Node &node, const std::function<bool(const Node &)> &enter);

/// What the code assigns to, once for each place: names, attributes and subscripts. The bodies of
/// nested functions and classes do not count.
std::vector<const Node *> targetsIn(const Node &code);

} // namespace cudalaunch::python
