// Edits a kernel statement by statement, in the layout of its file.
#pragma once

#include "lint/report/Report.h"
#include "lint/rewrite/Source.h"

namespace cudalaunch {

class Editor {
public:
  /// Each tab at the start of a line stands for one more level of indentation.
  using Lines = std::vector<std::string>;

  explicit Editor(const Source &source);

  /// The first of the names that neither the kernel nor an earlier call has.
  std::string freshName(std::initializer_list<llvm::StringRef> names);
  /// The text, to be used in an edit.
  std::string textOf(TextRange range);

  /// Whether the text that was added to the node's function has the name.
  bool mentions(int node, llvm::StringRef name) const;

  /// An edit that lies in a replaced range is dropped.
  void replace(TextRange range, std::string text);
  void insert(int offset, std::string text);
  void addBefore(int node, const Lines &lines);
  void addAfter(int node, const Lines &lines);
  void addAtStart(int block, const Lines &lines);
  void addAtEnd(int block, const Lines &lines);
  /// Puts the statement under an `if`, which it shares with neighbours under the same condition.
  void guard(int node, std::string condition);
  /// Adds a statement under such an `if`, after all else that follows the node.
  void addGuardedAfter(int node, std::string condition, const std::string &statement);
  /// A statement, or one declarator.
  void remove(int node);
  bool isRemoved(int node) const;
  /// Puts the body of an `if` in its place. With `leaves`, a thread that would skip it returns.
  void unwrap(int branch, bool leaves);
  /// The reverse: `if (a) return;` becomes `if (!a) {` around the rest of its block.
  void wrapRest(int branch);
  /// The rewrite can then only be described. The first reason is kept.
  void giveUp(std::string reason);

  /// Also removes the variables that only removed or replaced text reads. Each edit lies in one
  /// line. Empty after `giveUp`.
  std::vector<Edit> finish();
  const std::string &obstacle() const { return obstacle_; }

private:
  struct Change {
    TextRange range;
    std::string text;
    /// Orders the insertions at one offset.
    int rank = 0;
  };
  struct Surroundings {
    Lines before, after, atStart, atEnd, guardedAfter;
    /// Of the node, or else of `guardedAfter`.
    std::string guard;
    /// Whether the `if` also holds what comes before, and what comes next.
    bool joinsLast = false, joinsNext = false;
  };

  bool edits(int node);
  std::string negated(int test);
  TextRange lineAround(int offset) const;
  std::string leadOf(int offset) const;
  std::string indentationOf(int node) const;
  std::string laidOut(const Lines &lines, const std::string &indentation) const;
  int pastComment(int end) const;
  int endOfLine(int node) const { return pastComment(source_[node].range.end); }
  bool needsBraces(int node) const;
  void erase(TextRange range);
  void removeUnused();
  void applyRemovals();
  void joinGuards();
  void applySurroundings(int node, const Surroundings &around);
  void applyShifts();

  const Source &source_;
  std::string newline_, level_;
  std::set<std::string> names_;
  std::vector<Change> changes_;
  std::map<int, Surroundings> surroundings_;
  std::set<int> removed_, unwrapped_;
  /// Each range whose lines move by one level, and whether that is inwards.
  std::vector<std::pair<TextRange, bool>> shifts_;
  std::string obstacle_;
};

} // namespace cudalaunch
