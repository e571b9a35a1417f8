#include "lint/python/Syntax.h"

#include <tree_sitter/api.h>

#include <memory>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const TSLanguage *tree_sitter_python();

namespace cudalaunch::python {
namespace {

constexpr int kMaxDepth = 200;
const Node kAbsent;

bool copyTree(TSTreeCursor &cursor, std::string_view text, int depth, Node &node) {
  const TSNode from = ts_tree_cursor_current_node(&cursor);
  const uint32_t begin = ts_node_start_byte(from);
  node.kind = ts_node_type(from);
  node.text = text.substr(begin, ts_node_end_byte(from) - begin);
  node.offset = static_cast<int>(begin);
  node.hasError = ts_node_has_error(from);
  if (!ts_tree_cursor_goto_first_child(&cursor))
    return true;
  if (depth == kMaxDepth)
    return false;
  do {
    const TSNode child = ts_tree_cursor_current_node(&cursor);
    const char *field = ts_tree_cursor_current_field_name(&cursor);
    const std::string_view kind = ts_node_type(child);
    if ((!field && !ts_node_is_named(child)) || kind == "comment" || kind == "line_continuation")
      continue;
    node.children.emplace_back().field = field ? field : "";
    if (!copyTree(cursor, text, depth + 1, node.children.back()))
      return false;
  } while (ts_tree_cursor_goto_next_sibling(&cursor));
  return ts_tree_cursor_goto_parent(&cursor);
}

void addTargets(const Node &pattern, std::vector<const Node *> &targets) {
  visit(pattern, [&](const Node &node) {
    const bool isTarget = node.is("identifier") || node.is("attribute") || node.is("subscript");
    if (isTarget)
      targets.push_back(&node);
    return !isTarget;
  });
}

} // namespace

const Node *Node::find(std::string_view name) const {
  for (const Node &child : children)
    if (child.field == name)
      return &child;
  return nullptr;
}

const Node &Node::operator[](std::string_view name) const {
  const Node *child = find(name);
  return child ? *child : kAbsent;
}

const Node &Node::first() const { return children.empty() ? kAbsent : children.front(); }

std::optional<Node> parse(std::string_view text) {
  const std::unique_ptr<TSParser, void (*)(TSParser *)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), tree_sitter_python());
  const std::unique_ptr<TSTree, void (*)(TSTree *)> tree(
      ts_parser_parse_string(parser.get(), nullptr, text.data(), text.size()), ts_tree_delete);
  if (!tree)
    return std::nullopt;
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
  Node root;
  const bool isWhole = copyTree(cursor, text, 0, root);
  ts_tree_cursor_delete(&cursor);
  return isWhole ? std::optional(std::move(root)) : std::nullopt;
}

void visit(const Node &node, const std::function<bool(const Node &)> &enter) {
  if (enter(node))
    for (const Node &child : node.children)
      visit(child, enter);
}

std::vector<const Node *> targetsIn(const Node &code) {
  std::vector<const Node *> targets;
  visit(code, [&](const Node &node) {
    const bool defines = node.is("function_definition") || node.is("class_definition");
    if (defines || node.is("named_expression"))
      addTargets(node["name"], targets);
    else if ((node.is("assignment") && node.find("right")) || node.is("augmented_assignment") ||
             node.is("for_statement"))
      addTargets(node["left"], targets);
    else if (node.is("as_pattern_target") || node.is("delete_statement") || node.is("case_pattern"))
      addTargets(node, targets);
    return !defines;
  });
  return targets;
}

} // namespace cudalaunch::python
