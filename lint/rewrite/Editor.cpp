#include "lint/rewrite/Editor.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = SourceNode::Kind;
using Role = SourceNode::Role;

/// At one offset: what ends inner statements, what ends outer ones, what starts outer ones, what
/// starts inner ones, and last the text itself.
constexpr int kLastRank = INT32_MAX;

bool isBlank(llvm::StringRef text) { return text.trim().empty(); }

} // namespace

Editor::Editor(const Source &source) : source_(source) {
  const std::string &text = source.outline.functions.front().text;
  newline_ = llvm::StringRef(text).contains("\r\n") ? "\r\n" : "\n";
  for (const int node : llvm::drop_begin(source.within(0)))
    if (const std::string inner = leadOf(source[node].range.begin),
        outer = leadOf(source[source[node].parent].range.begin);
        level_.empty() && inner.size() > outer.size() && source[node].role == Role::Plain &&
        source[source[node].parent].kind == Kind::Block)
      level_ = inner.substr(outer.size());
  level_ = level_.empty() ? "  " : level_;
  for (const Excerpt &function : source.outline.functions)
    for (const llvm::StringRef line : llvm::split(function.text, '\n'))
      if (line.ltrim().starts_with("#") && !line.contains("pragma"))
        giveUp("the kernel holds a preprocessor directive");
}

void Editor::giveUp(std::string reason) {
  if (obstacle_.empty())
    obstacle_ = std::move(reason);
}

bool Editor::edits(int node) {
  if (!source_[node].isEditable)
    giveUp(llvm::formatv("a macro hides the statement on line {0}", source_.lineOf(node)));
  return source_[node].isEditable;
}

std::string Editor::freshName(std::initializer_list<llvm::StringRef> names) {
  for (int number = 1;; ++number)
    for (const llvm::StringRef stem : names)
      if (const std::string name = stem.str() + (number > 1 ? std::to_string(number) : "");
          llvm::none_of(source_.outline.functions,
                        [&](const Excerpt &function) {
                          return llvm::any_of(llvm::split(function.text, '\n'),
                                              [&](llvm::StringRef line) {
                                                return hasWord(line.split("//").first, name);
                                              });
                        }) &&
          names_.insert(name).second)
        return name;
}

std::string Editor::textOf(TextRange range) {
  if (range.isEmpty())
    giveUp("a macro hides a part of the kernel that must change");
  return source_.textOf(range).str();
}

bool Editor::mentions(int node, llvm::StringRef name) const {
  const auto isBeside = [&](int offset) {
    return &source_.functionAt(offset) == &source_.functionAt(source_[node].range.begin);
  };
  const auto hasName = [&](const std::string &text) { return hasWord(text, name); };
  return llvm::any_of(
             changes_,
             [&](const Change &one) { return isBeside(one.range.begin) && hasName(one.text); }) ||
         llvm::any_of(surroundings_, [&](const auto &entry) {
           const Surroundings &one = entry.second;
           return isBeside(source_[entry.first].range.begin) &&
                  (hasName(one.guard) ||
                   llvm::any_of(llvm::concat<const std::string>(one.before, one.after, one.atStart,
                                                                one.atEnd, one.guardedAfter),
                                hasName));
         });
}

void Editor::replace(TextRange range, std::string text) {
  if (!textOf(range).empty())
    changes_.push_back({range, std::move(text), kLastRank});
}

void Editor::insert(int offset, std::string text) {
  changes_.push_back({{offset, offset}, std::move(text), kLastRank - 1});
}

void Editor::addBefore(int node, const Lines &lines) {
  llvm::append_range(surroundings_[node].before, lines);
}

void Editor::addAfter(int node, const Lines &lines) {
  llvm::append_range(surroundings_[node].after, lines);
}

void Editor::addAtStart(int block, const Lines &lines) {
  llvm::append_range(surroundings_[block].atStart, lines);
}

void Editor::addAtEnd(int block, const Lines &lines) {
  llvm::append_range(surroundings_[block].atEnd, lines);
}

void Editor::guard(int node, std::string condition) {
  surroundings_[node].guard = std::move(condition);
}

void Editor::addGuardedAfter(int node, std::string condition, const std::string &statement) {
  guard(node, std::move(condition));
  surroundings_[node].guardedAfter.push_back("\t" + statement);
}

void Editor::remove(int node) { removed_.insert(node); }

bool Editor::isRemoved(int node) const {
  return llvm::any_of(removed_, [&](int outer) { return source_.isWithin(node, outer); });
}

std::string Editor::negated(int test) {
  static const std::map<std::string, std::string> kOpposites{
      {"<", ">="}, {"<=", ">"}, {">", "<="}, {">=", "<"}};
  const SourceNode &node = source_[test];
  return kOpposites.contains(node.op)
             ? textOf(node.target) + " " + kOpposites.at(node.op) + " " + textOf(node.value)
             : "!" + asOperand(textOf(node.range));
}

TextRange Editor::lineAround(int offset) const {
  const Excerpt &function = source_.functionAt(offset);
  const llvm::StringRef text = function.text;
  const size_t at = offset - function.offset;
  return {function.offset + static_cast<int>(text.rfind('\n', at) + 1),
          function.offset +
              static_cast<int>(std::min(text.find_first_of("\r\n", at), text.size()))};
}

std::string Editor::leadOf(int offset) const {
  const llvm::StringRef line = source_.textOf(lineAround(offset));
  return line.drop_back(line.ltrim().size()).str();
}

std::string Editor::indentationOf(int node) const {
  const int begin = source_[node].range.begin;
  std::string indentation = leadOf(begin);
  if (!isBlank(source_.textOf({lineAround(begin).begin, begin})) &&
      source_[node].kind != Kind::Block)
    indentation += level_;
  for (const auto &[range, isInwards] : shifts_)
    if (range.holds({begin, begin + 1}))
      indentation = isInwards ? indentation + level_
                              : indentation.substr(std::min(level_.size(), indentation.size()));
  return indentation;
}

/// Each line starts with a line break.
std::string Editor::laidOut(const Lines &lines, const std::string &indentation) const {
  std::string text;
  for (llvm::StringRef line : lines) {
    text += newline_ + indentation;
    while (line.consume_front("\t"))
      text += level_;
    text += line;
  }
  return text;
}

int Editor::pastComment(int end) const {
  const llvm::StringRef rest = source_.textOf({end, lineAround(end).end}).ltrim();
  return rest.empty() || rest.starts_with("//") ? lineAround(end).end : end;
}

bool Editor::needsBraces(int node) const {
  return (source_[node].role == Role::Body || source_[node].role == Role::Else) &&
         !unwrapped_.contains(source_[node].parent);
}

/// With its lines, if nothing else is on them.
void Editor::erase(TextRange range) {
  const TextRange lines{lineAround(range.begin).begin, lineAround(range.end).end};
  const llvm::StringRef rest = source_.textOf({range.end, lines.end}).ltrim();
  if (isBlank(source_.textOf({lines.begin, range.begin})) &&
      (rest.empty() || rest.starts_with("//")))
    range = {lines.begin, lines.end + static_cast<int>(newline_.size())};
  else if (!rest.empty())
    range.end = lines.end - static_cast<int>(rest.size());
  replace(range, "");
}

void Editor::unwrap(int branch, bool leaves) {
  const int test = source_.childOf(branch, Role::Test), body = source_.childOf(branch, Role::Body);
  const SourceNode &inner = source_[body];
  if (!edits(branch) || !edits(body) || !edits(test) || inner.opening == 0 || needsBraces(branch))
    return giveUp(llvm::formatv("the 'if' on line {0} cannot be undone", source_.lineOf(branch)));
  unwrapped_.insert(branch);
  const bool isBlock = inner.kind == Kind::Block;
  const int opened = isBlock ? inner.range.begin + 1 : inner.opening;
  if (leaves) {
    replace(source_[test].range, negated(test));
    changes_.push_back({{inner.opening, opened}, " return;", kLastRank});
  } else {
    erase({source_[branch].range.begin, opened});
  }
  if (isBlock)
    erase({inner.range.end - 1, inner.range.end});
  shifts_.emplace_back(TextRange{opened, inner.range.end}, false);
}

void Editor::wrapRest(int branch) {
  const int test = source_.childOf(branch, Role::Test), block = source_[branch].parent;
  const int opening = source_[source_.childOf(branch, Role::Body)].opening;
  if (!edits(branch) || !edits(test) || opening == 0)
    return giveUp("a macro hides an early return");
  const int last = source_.childrenOf(block).back();
  replace(source_[test].range, negated(test));
  replace({opening, source_[branch].range.end}, " {");
  changes_.push_back(
      {{endOfLine(last), endOfLine(last)}, laidOut({"}"}, indentationOf(branch)), -branch});
  shifts_.emplace_back(TextRange{source_[branch].range.end, source_[last].range.end}, true);
}

void Editor::removeUnused() {
  const auto stillReads = [&](int node, int variable) {
    const TextRange range = source_[node].range;
    std::string text = source_.textOf(range).str();
    bool isChanged = false;
    for (const Change &change : changes_)
      for (int at = std::max(change.range.begin, range.begin);
           at < std::min(change.range.end, range.end); ++at) {
        text[at - range.begin] = ' ';
        isChanged = true;
      }
    return !isRemoved(node) && (!isChanged || hasWord(text, source_.variable(variable).name));
  };
  // A variable is made from earlier ones.
  for (int variable = static_cast<int>(source_.outline.variables.size()); variable-- > 0;) {
    const std::vector<int> writers = source_.writersOf(variable);
    auto readers = llvm::make_filter_range(
        source_.within(0), [&](int node) { return source_[node].reads.contains(variable); });
    const auto isPlain = [&](int writer) {
      return isRemoved(writer) ||
             (source_[writer].subject == variable && source_[writer].writes.size() == 1 &&
              source_[writer].role == Role::Plain && source_[writer].isEditable &&
              source_.accessesWithin(writer).empty());
    };
    if (source_.variable(variable).declaration != kAbsent && !readers.empty() &&
        !mentions(source_.variable(variable).declaration, source_.variable(variable).name) &&
        llvm::all_of(writers, isPlain) && llvm::none_of(readers, [&](int node) {
          return !llvm::is_contained(writers, node) && stillReads(node, variable);
        }))
      removed_.insert(writers.begin(), writers.end());
  }
}

void Editor::applyRemovals() {
  for (const int node : source_.within(0))
    if (source_[node].kind == Kind::Declarations && source_[node].end > node + 1 &&
        llvm::all_of(source_.childrenOf(node), [&](int child) { return isRemoved(child); }))
      removed_.insert(node);
  for (const int node : removed_) {
    const SourceNode &statement = source_[node];
    if (isRemoved(statement.parent) || !edits(node))
      continue;
    if (statement.kind != Kind::Declarator) {
      if (needsBraces(node))
        replace(statement.range, "{}");
      else
        erase(statement.range);
      continue;
    }
    const std::vector<int> all = source_.childrenOf(statement.parent);
    const auto own = llvm::find(all, node);
    if (!llvm::all_of(all, [&](int one) { return source_.variable(source_[one].subject).type; }))
      giveUp(llvm::formatv("line {0} declares several kinds of variable", source_.lineOf(node)));
    else if (std::all_of(all.begin(), own, [&](int one) { return isRemoved(one); }))
      replace({statement.range.begin, source_[own[1]].range.begin}, "");
    else
      replace({source_[own[-1]].range.end, statement.range.end}, "");
  }
}

void Editor::joinGuards() {
  for (auto &[node, around] : surroundings_) {
    const auto last =
        node == 0 ? surroundings_.end() : surroundings_.find(source_.predecessorOf(node));
    if (last != surroundings_.end() && !around.guard.empty() &&
        last->second.guard == around.guard && around.before.empty() &&
        around.guardedAfter.empty() &&
        (last->second.after.empty() || !last->second.guardedAfter.empty()))
      around.joinsLast = last->second.joinsNext = true;
  }
  for (Surroundings &around : llvm::make_second_range(surroundings_)) {
    if (around.joinsLast && !around.joinsNext)
      around.after.insert(around.after.begin(), "}");
    if (around.guardedAfter.empty())
      continue;
    const bool hasBraces = around.joinsNext || around.guardedAfter.size() > 1;
    around.after.push_back("if (" + std::exchange(around.guard, "") + (hasBraces ? ") {" : ")"));
    llvm::append_range(around.after, around.guardedAfter);
    if (hasBraces && !around.joinsNext)
      around.after.emplace_back("}");
  }
}

void Editor::applySurroundings(int node, const Surroundings &around) {
  const SourceNode &statement = source_[node];
  if (!edits(node))
    return;
  const std::string indentation = indentationOf(node);
  const auto add = [&](int offset, std::string text, int rank) {
    changes_.push_back({{offset, offset}, std::move(text), rank});
  };
  if (!around.atStart.empty())
    add(pastComment(statement.range.begin + 1), laidOut(around.atStart, indentationOf(node + 1)),
        0);
  if (!around.atEnd.empty())
    add(endOfLine(source_.childrenOf(node).back()), laidOut(around.atEnd, indentationOf(node + 1)),
        -node);
  const int begin = statement.range.begin;
  // A `#pragma unroll` stays with its loop.
  if (const TextRange above = lineAround(std::max(lineAround(begin).begin - 1, 0));
      !around.before.empty() && source_.textOf(above).ltrim().starts_with("#pragma"))
    add(lineAround(above.begin - 1 - static_cast<int>(newline_.size() > 1)).end,
        laidOut(around.before, indentation), node);
  else if (!around.before.empty())
    add(begin,
        laidOut(around.before, indentation).substr(newline_.size() + indentation.size()) +
            laidOut({""}, indentation),
        node);
  if (!around.guard.empty()) {
    if (statement.role != Role::Plain && statement.role < Role::Body)
      return giveUp(llvm::formatv("the head of line {0} stores", source_.lineOf(node)));
    add(begin,
        around.joinsLast ? level_
                         : "if (" + around.guard + (around.joinsNext ? ") {" : ")") +
                               laidOut({"\t"}, indentation),
        node);
    shifts_.emplace_back(statement.range, true);
  }
  add(endOfLine(node), laidOut(around.after, indentation), -node);
  // Braces also keep an `else` from going to the new `if`.
  if (!needsBraces(node) || (around.before.empty() && around.after.empty() && around.guard.empty()))
    return;
  if (statement.opening == 0)
    return giveUp(llvm::formatv("a macro hides the head of line {0}", source_.lineOf(node)));
  if (const TextRange gap{statement.opening, begin};
      isBlank(source_.textOf(gap)) && !source_.textOf(gap).contains('\n'))
    changes_.push_back({gap, " {" + laidOut({""}, indentation), 0});
  else
    add(statement.opening, " {", -static_cast<int>(source_.outline.nodes.size()));
  add(endOfLine(node), laidOut({"}"}, indentationOf(statement.parent)), -node);
}

void Editor::applyShifts() {
  std::map<int, int> levels;
  for (const auto &[range, isInwards] : shifts_)
    for (const auto [at, letter] : llvm::enumerate(source_.textOf(range)))
      if (letter == '\n')
        levels[range.begin + static_cast<int>(at) + 1] += isInwards ? 1 : -1;
  for (auto [start, count] : levels) {
    llvm::StringRef line = source_.textOf(lineAround(start));
    if (isBlank(line) || line.starts_with("#"))
      continue;
    Change shift{{start, start}, "", INT32_MIN};
    for (; count > 0; --count)
      shift.text += level_;
    for (; count < 0 && line.consume_front(level_); ++count)
      shift.range.end += static_cast<int>(level_.size());
    changes_.push_back(std::move(shift));
  }
}

std::vector<Edit> Editor::finish() {
  removeUnused();
  applyRemovals();
  joinGuards();
  for (const auto &[node, around] : surroundings_)
    applySurroundings(node, around);
  applyShifts();
  std::ranges::stable_sort(changes_, {}, [](const Change &change) {
    return std::tuple(change.range.begin,
                      change.range.isEmpty() ? 0 : -change.range.end + kLastRank, change.rank);
  });
  std::map<int, std::string> lines;
  std::map<int, int> done;
  int reached = 0;
  const auto moveTo = [&](int offset, bool keeps) {
    const int start = lineAround(offset).begin;
    int &at = done.try_emplace(start, start).first->second;
    lines[start] += keeps ? source_.textOf({at, offset}) : "";
    at = offset;
    return start;
  };
  for (const Change &change : changes_) {
    if (change.range.begin < reached) {
      if (change.range.end > reached)
        giveUp("two of its edits overlap");
      continue;
    }
    lines[moveTo(change.range.begin, true)] += change.text;
    for (int at = change.range.begin; at < change.range.end; ++at)
      done[moveTo(at, false)] = at + 1;
    reached = change.range.end;
  }
  std::vector<Edit> result;
  for (const auto &[start, text] : lines) {
    const int end = std::min(lineAround(start).end + static_cast<int>(newline_.size()),
                             source_.functionAt(start).end());
    Edit edit{{source_.locationOf(start), start, source_.textOf({start, end}).str()},
              text + source_.textOf({done.at(start), end}).str()};
    edit.target.location.length = end - start;
    if (edit.target.text != edit.replacement && obstacle_.empty())
      result.push_back(std::move(edit));
  }
  return result;
}

} // namespace cudalaunch
