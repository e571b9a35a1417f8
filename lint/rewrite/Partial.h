#pragma once

#include "lint/rewrite/Editor.h"

namespace cudalaunch {

/// A value of which each of several threads holds a part.
struct Partial {
  std::string name, typeText;
  Op op = Op::Add;

  /// The statement that folds another value in.
  std::string fold(const std::string &value) const;
  /// The loop that leaves the whole in each of so many lanes.
  Editor::Lines shuffled(const std::string &mask, int64_t lanes, const std::string &offset) const;
};

} // namespace cudalaunch
