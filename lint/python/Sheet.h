// The C++ text under construction, with one row for each line of the Python file.
#pragma once

#include "lint/python/Text.h"

#include <set>

namespace cudalaunch::python {

struct Row {
  std::string text;
  /// A directive shares its row with nothing.
  bool isDirective = false;
  /// Whether the row ends inside a declaration of a CUDA source.
  bool isInsideCode = false;
  /// The namespace that is open at its end, with `::`.
  std::string space;
};

class Sheet {
public:
  explicit Sheet(std::string_view python);

  /// Both count from 0.
  int rowOf(int offset) const;
  int columnOf(int offset) const { return offset - starts_[rowOf(offset)]; }
  Row &operator[](int row);
  std::string text() const;

  /// Writes a CUDA source where its lines stand in the file, below the sources placed before it.
  /// Parts that are out of order go between their neighbours, or else into `flags`. With a `space`,
  /// the source's names and macros are kept from the others. Returns its last row, or `kNowhere` if
  /// a kernel cannot stand on its own lines.
  int place(const Text &source, const std::string &space, const std::set<int> &launchRows,
            std::vector<std::string> &flags);

private:
  std::vector<int> starts_;
  std::vector<Row> rows_;
  /// The first row that a source may use. Row 0 is for the launches' declarations.
  int floor_ = 0;
};

} // namespace cudalaunch::python
