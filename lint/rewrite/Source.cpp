#include "lint/rewrite/Source.h"

#include "lint/facts/Substitution.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {
namespace {

/// Of two parameters that point into one array, the later becomes an offset from the earlier.
Kernel withAliases(Kernel kernel, const Launch &launch) {
  std::map<Expr, int64_t> firsts;
  std::map<int64_t, int64_t> aliases;
  for (const auto &[slot, argument] : launch.arguments)
    if (argument.type() == Type::Pointer && !argument.is(0) && !argument.uses(kUsesData))
      if (const auto [entry, added] = firsts.try_emplace(rootOf(argument), slot); !added)
        aliases[slot] = entry->second;
  Substitution merge(kUsesParam, [&](const Expr &node) -> std::optional<Expr> {
    if (node.op() != Op::Param || !aliases.contains(node.value()))
      return std::nullopt;
    const int64_t first = aliases.at(node.value());
    return advance(Expr::leaf(Op::Param, Type::Pointer, first),
                   (Polynomial::of(offsetOf(launch.arguments.at(node.value()))) -
                    Polynomial::of(offsetOf(launch.arguments.at(first))))
                       .toExpr());
  });
  for (Access &access : kernel.accesses())
    merge.apply(access.address);
  return kernel;
}

} // namespace

Source::Source(const Kernel &written, const Launch &given, const Shape &shape)
    : outline(*written.outline), kernel(withAliases(written, given)), launch(given), block(shape) {
  for (const Operation &operation : kernel.operations)
    nodes_.push_back(std::holds_alternative<Access>(operation) ? nodeOf(pointOf(operation)) : 0);
}

std::vector<int> Source::childrenOf(int node) const {
  std::vector<int> children;
  for (int child = node + 1; child < (*this)[node].end; child = (*this)[child].end)
    children.push_back(child);
  return children;
}

int Source::childOf(int node, Role role) const {
  for (const int child : childrenOf(node))
    if ((*this)[child].role == role)
      return child;
  return kAbsent;
}

int Source::predecessorOf(int node) const {
  if (const int parent = (*this)[node].parent; (*this)[parent].kind == Kind::Block)
    for (const int child : childrenOf(parent))
      if ((*this)[child].end == node)
        return child;
  return kAbsent;
}

int Source::startOf(int loop) const {
  int start = childOf(loop, Role::Init);
  if (start != kAbsent && (*this)[start].kind == Kind::Declarations)
    start = childrenOf(start).size() == 1 ? start + 1 : kAbsent;
  return start != kAbsent && (*this)[start].subject != kAbsent && (*this)[start].op == "="
             ? start
             : kAbsent;
}

bool Source::hasWithin(int node, Kind kind) const {
  return llvm::any_of(within(node), [&](int inner) { return (*this)[inner].kind == kind; });
}

const Excerpt &Source::functionAt(int offset) const {
  const auto found = llvm::find_if(outline.functions, [&](const Excerpt &function) {
    return function.offset <= offset && offset <= function.end();
  });
  return found == outline.functions.end() ? outline.functions.front() : *found;
}

llvm::StringRef Source::textOf(TextRange range) const {
  const Excerpt &function = functionAt(range.begin);
  return range.isEmpty() ? llvm::StringRef()
                         : llvm::StringRef(function.text)
                               .slice(range.begin - function.offset, range.end - function.offset);
}

Location Source::locationOf(int offset) const {
  const Excerpt &function = functionAt(offset);
  const llvm::StringRef before = textOf({function.offset, offset});
  return {function.location.file, function.location.line + static_cast<int>(before.count('\n')),
          static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1};
}

TextRange Source::rangeOf(const Location &location) const {
  for (const Excerpt &function : outline.functions) {
    if (location.file != function.location.file || location.line < function.location.line)
      continue;
    size_t start = 0;
    int line = function.location.line;
    for (; line < location.line && (start = function.text.find('\n', start) + 1) != 0;)
      ++line;
    if (const int begin = function.offset + static_cast<int>(start) + location.column - 1;
        line == location.line)
      return {begin, begin + std::max(location.length, 1)};
  }
  return {};
}

int Source::nodeOf(const ProgramPoint &operation) const {
  int found = 0;
  for (const Location &location :
       llvm::concat<const Location>(operation.calls, llvm::ArrayRef(operation.location)))
    if (const TextRange range = rangeOf(location); !range.isEmpty())
      for (const int node : within(found))
        if ((*this)[node].range.holds({range.begin, range.begin + 1}))
          found = node;
  return found;
}

const Loop *Source::loopAt(int node) const {
  const SourceNode &statement = (*this)[node];
  auto loops = llvm::make_filter_range(kernel.loops, [&](const Loop &loop) {
    return rangeOf(loop.point.location).begin == statement.range.begin;
  });
  return (statement.kind == Kind::For || statement.kind == Kind::OtherLoop) &&
                 llvm::hasSingleElement(loops)
             ? &*loops.begin()
             : nullptr;
}

std::vector<const Access *> Source::accessesWithin(int node) const {
  std::vector<const Access *> accesses;
  for (const auto [operation, place] : llvm::zip(kernel.operations, nodes_))
    if (const auto *access = std::get_if<Access>(&operation);
        access && access->space != Space::Local && isWithin(place, node))
      accesses.push_back(access);
  return accesses;
}

std::optional<Expr> Source::valueOf(TextRange range) const {
  const auto found = std::ranges::find(outline.values, range, &std::pair<TextRange, Expr>::first);
  return found == outline.values.end() ? std::nullopt : std::optional(found->second);
}

std::vector<int> Source::writersOf(int variable) const {
  std::vector<int> writers;
  llvm::copy_if(within(0), std::back_inserter(writers),
                [&](int node) { return (*this)[node].writes.contains(variable); });
  return writers;
}

bool Source::isInvariant(llvm::StringRef text, int node) const {
  const Excerpt &function = functionAt((*this)[node].range.begin);
  std::set<std::string> named, visible;
  for (const auto [index, one] : llvm::enumerate(outline.variables)) {
    if (!hasWord(text, one.name) ||
        (one.declaration != kAbsent &&
         &functionAt((*this)[one.declaration].range.begin) != &function))
      continue;
    named.insert(one.name);
    if (one.declaration != kAbsent && isWithin(one.declaration, node))
      return false;
    // A declarator's scope is the parent of its statement.
    if (one.declaration != kAbsent &&
        (one.declaration > node ||
         !isWithin(node, (*this)[(*this)[one.declaration].parent].parent)))
      continue;
    if (llvm::any_of(writersOf(static_cast<int>(index)),
                     [&](int writer) { return isWithin(writer, node); }))
      return false;
    visible.insert(one.name);
  }
  return named == visible;
}

std::optional<std::string> Source::spell(const Polynomial &value, int node) const {
  const auto keepsValue = [&](llvm::StringRef text) {
    return !text.contains('\n') && isInvariant(text, node) &&
           llvm::all_of(llvm::enumerate(outline.variables), [&](const auto &entry) {
             const std::vector<int> writers = writersOf(static_cast<int>(entry.index()));
             return !hasWord(text, entry.value().name) || writers.empty() ||
                    writers == std::vector{entry.value().declaration};
           });
  };
  std::optional<std::string> best;
  const Excerpt &function = functionAt((*this)[node].range.begin);
  for (const auto &[range, other] : outline.values)
    if (const llvm::StringRef text = textOf(range);
        (!best || text.size() < best->size()) && &functionAt(range.begin) == &function &&
        Polynomial::of(other) == value && keepsValue(text))
      best = text;
  if (best || value.known())
    return best ? best : std::to_string(value.constantTerm());
  if (value.terms().size() != 1 || value.terms().begin()->second < 1)
    return std::nullopt;
  const auto &[atoms, coefficient] = *value.terms().begin();
  if (atoms.size() == 1 && coefficient == 1)
    return atoms.front().op() == Op::Param && !atoms.front().name().empty() &&
                   &function == &outline.functions.front() && keepsValue(atoms.front().name())
               ? std::optional(atoms.front().name())
               : std::nullopt;
  std::vector<std::string> factors;
  if (coefficient != 1)
    factors.push_back(spell(Polynomial(coefficient), node).value_or(""));
  for (const Expr &atom : atoms) {
    const std::optional<std::string> text = spell(Polynomial::of(atom), node);
    if (!text)
      return std::nullopt;
    factors.push_back(asOperand(*text));
  }
  llvm::sort(factors);
  return llvm::join(factors, " * ");
}

Expr Source::bound(const Expr &value) const {
  return Substitution(
      kUsesParam | kUsesBlockDim | kUsesGridDim, [&](const Expr &node) -> std::optional<Expr> {
        if (node.op() == Op::BlockDim || node.op() == Op::GridDim)
          return (node.op() == Op::BlockDim ? launch.block : launch.grid)[node.value()];
        return node.op() == Op::Param && launch.arguments.contains(node.value())
                   ? std::optional(launch.arguments.at(node.value()))
                   : std::nullopt;
      })(value);
}

} // namespace cudalaunch
