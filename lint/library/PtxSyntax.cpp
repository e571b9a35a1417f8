#include "lint/library/PtxSyntax.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cudalaunch {
namespace {

/// Also makes blanks of all white space.
std::string withoutComments(llvm::StringRef text) {
  std::string plain;
  while (!text.empty()) {
    if (text.starts_with("//") || text.starts_with("/*")) {
      text = text.split(text[1] == '/' ? "\n" : "*/").second;
      plain += ' ';
      continue;
    }
    plain += llvm::isSpace(text.front()) ? ' ' : text.front();
    text = text.drop_front(text.starts_with("%%") ? 2 : 1);
  }
  return plain;
}

bool takeOperand(llvm::StringRef &rest, PtxOperand &operand) {
  operand.isAddress = rest.consume_front("[");
  const char *end = operand.isAddress ? "]" : (rest.consume_front("{") ? "}" : ",");
  auto [inside, after] = rest.split(end);
  rest = after;
  if (operand.isAddress && inside.contains('+')) {
    const auto [base, offset] = inside.split('+');
    inside = base;
    operand.offset = offset.trim();
  }
  llvm::SmallVector<llvm::StringRef> items;
  llvm::SplitString(inside, items, ",|");
  for (const llvm::StringRef item : items)
    operand.items.push_back(item.trim().str());
  return !items.empty();
}

} // namespace

bool PtxInstruction::has(llvm::StringRef modifier) const {
  return llvm::is_contained(llvm::split(opcode, '.'), modifier);
}

llvm::StringRef PtxInstruction::type() const {
  static const llvm::Regex kType("^(pred|[subf](8|16|32|64|128)|b?f16(x2)?)$");
  llvm::StringRef last;
  for (const llvm::StringRef modifier : llvm::split(opcode, '.'))
    if (kType.match(modifier))
      last = modifier;
  return last;
}

int PtxInstruction::typeBytes() const {
  llvm::StringRef rest = type().drop_until(llvm::isDigit);
  int bits = 0;
  return rest.consumeInteger(10, bits) ? 0 : bits / 8 * (rest == "x2" ? 2 : 1);
}

int PtxInstruction::count(char letter) const {
  for (const int number : {2, 4, 8})
    if (has(letter + std::to_string(number)))
      return number;
  return 1;
}

std::optional<std::vector<PtxInstruction>> parsePtx(llvm::StringRef text) {
  static const llvm::Regex kLabel("^[[:alnum:]_$%=]+:");
  const std::string plain = withoutComments(text);
  std::vector<PtxInstruction> instructions;
  for (llvm::StringRef rest : llvm::split(plain, ';')) {
    for (llvm::SmallVector<llvm::StringRef, 1> label;
         kLabel.match(rest = rest.ltrim("{} "), &label);)
      rest = rest.drop_front(label[0].size());
    if (rest.empty() || rest.starts_with(".reg") || rest.starts_with(".pragma"))
      continue;
    PtxInstruction &instruction = instructions.emplace_back();
    if (rest.consume_front("@")) {
      instruction.predicate = rest.split(' ').first;
      rest = rest.split(' ').second.ltrim();
    }
    instruction.opcode =
        rest.take_until([](char letter) { return llvm::is_contained(" {[%", letter); });
    for (rest = rest.drop_front(instruction.opcode.size()).trim(); !rest.empty();
         rest = rest.ltrim(", "))
      if (!takeOperand(rest, instruction.operands.emplace_back()))
        return std::nullopt;
  }
  return instructions;
}

} // namespace cudalaunch
