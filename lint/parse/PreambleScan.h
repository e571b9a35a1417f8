// The includes that a file opens with: the part that can be precompiled, and shared with the other
// files that open in the same way.
#pragma once

#include <string>
#include <vector>

namespace cudalaunch {

/// An include, or a conditional group that holds one, with the directives that lead up to it.
struct PreambleStep {
  /// Without comments between the lines.
  std::string text;
  /// Where the rest of the file starts; 0 if an include before it has yet to come.
  unsigned end = 0;
  /// Whether what it includes may depend on the file's folder.
  bool isLocal = false;
};

/// Stops at the first code, and at the first macro with a body: a finding or a fix may point there.
/// A zero byte must follow the text.
std::vector<PreambleStep> scanPreamble(std::string_view text);

} // namespace cudalaunch
