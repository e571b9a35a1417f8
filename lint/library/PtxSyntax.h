// The text of an `asm` statement as instructions.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <optional>
#include <string>
#include <vector>

namespace cudalaunch {

struct PtxOperand {
  /// A register or a number, or those of a vector `{a, b}` or a pair `a|b`.
  std::vector<std::string> items;
  /// For `[base + offset]`, whose base is the one item.
  bool isAddress = false;
  std::string offset = "0";
};

struct PtxInstruction {
  /// The `p` or `!p` of `@p`, if it has one.
  std::string predicate;
  /// With its modifiers, such as "ld.global.v4.f32".
  std::string opcode;
  std::vector<PtxOperand> operands;

  bool has(llvm::StringRef modifier) const;
  /// The last modifier that is a type, such as "f32", and its size. Empty and 0 without one.
  llvm::StringRef type() const;
  int typeBytes() const;
  /// The 4 of `.v4` for 'v', or of `.x4` for 'x', and 1 without.
  int count(char letter) const;
};

/// Leaves out declarations, labels, comments and the braces of scopes. An operand of the `asm`
/// statement stays as `%0`, and `%%` becomes `%`. Nothing if the text is no PTX that this reads.
std::optional<std::vector<PtxInstruction>> parsePtx(llvm::StringRef text);

} // namespace cudalaunch
