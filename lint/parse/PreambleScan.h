// The includes that a file opens with: the part that can be precompiled, and shared with the other
// files that open in the same way.
#pragma once

#include <llvm/ADT/StringRef.h>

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
  /// Whether the parse comes to the include again, so that the header must have a guard.
  bool isRepeated = false;
  /// The headers that lead to it. The step of each comes later.
  std::vector<std::string> within = {};
  /// The large library, if including that is all that it does.
  std::string library = {};
};

/// Stops at the first code, and at the first macro with a body: a finding or a fix may point there.
/// A zero byte must follow the text. With the file's folder, the includes that a header opens with
/// are steps too, and so are those under an `#if` that holds code.
std::vector<PreambleStep> scanPreamble(std::string_view text, const std::string &folder = "");

/// What follows `#include` at the start of the text. Empty if it starts otherwise.
llvm::StringRef afterInclude(llvm::StringRef text);

} // namespace cudalaunch
