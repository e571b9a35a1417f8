#include "lint/facts/Encoding.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/LEB128.h>

namespace cudalaunch {
namespace {

/// Stands where the number of an earlier text or expression would. Those count from 1.
constexpr size_t kNew = 0;
constexpr size_t kMaxDigits = 10;

size_t operandCount(Op op) {
  if (op == Op::Select)
    return 3;
  if (op >= Op::Load)
    return 2;
  return op >= Op::Cast ? 1 : 0;
}

bool namesAxis(Op op) { return op >= Op::ThreadIdx && op <= Op::GridDim; }

} // namespace

void Encoder::writeNumber(int64_t number) {
  std::array<uint8_t, kMaxDigits> digits = {};
  bytes += llvm::toStringRef(
      llvm::ArrayRef(digits).take_front(llvm::encodeSLEB128(number, digits.data())));
}

void Encoder::writeText(std::string_view text) {
  const auto [entry, isNew] = texts_.try_emplace(text, texts_.size() + 1);
  write(isNew ? kNew : entry->second);
  if (!isNew)
    return;
  write(text.size());
  bytes += text;
}

void Encoder::write(const Expr &value) {
  const size_t earlier = exprs_.lookup(value.hashWithNames());
  write(earlier);
  if (earlier != kNew)
    return;
  write(value.op());
  write(value.type());
  if (value.isLeaf()) {
    write(value.value());
    write(value.name());
  }
  for (const Expr &operand : value.operands())
    write(operand);
  exprs_.try_emplace(value.hashWithNames(), exprs_.size() + 1);
}

void Decoder::giveUp() {
  isSound_ = false;
  rest_.remove_prefix(rest_.size());
}

int64_t Decoder::readNumber() {
  // Given more, LLVM would shift by over 64 bits.
  const llvm::ArrayRef<uint8_t> bytes = llvm::arrayRefFromStringRef(rest_.substr(0, kMaxDigits));
  unsigned length = 0;
  const char *error = nullptr;
  const int64_t number = llvm::decodeSLEB128(bytes.begin(), &length, bytes.end(), &error);
  rest_.remove_prefix(length);
  if (error)
    giveUp();
  return number;
}

size_t Decoder::readAtMost(size_t most) {
  const auto number = next<size_t>();
  if (number > most)
    giveUp();
  return isSound_ ? number : 0;
}

std::string_view Decoder::readText() {
  if (const size_t earlier = readAtMost(texts_.size()); earlier != kNew)
    return texts_[earlier - 1];
  const auto size = next<size_t>();
  if (size > rest_.size()) {
    giveUp();
    return {};
  }
  texts_.push_back(rest_.substr(0, size));
  rest_.remove_prefix(size);
  return texts_.back();
}

Expr Decoder::readExpr(int depth) {
  if (const size_t earlier = readAtMost(exprs_.size()); earlier != kNew)
    return exprs_[earlier - 1];
  const auto op = static_cast<Op>(readAtMost(static_cast<size_t>(Op::Select)));
  const auto type = static_cast<Type>(readAtMost(static_cast<size_t>(Type::Pointer)));
  if (depth > Expr::kMaxDepth)
    giveUp();
  if (!isSound_)
    return {};
  llvm::SmallVector<Expr, 3> operands(operandCount(op));
  if (operands.empty()) {
    const int64_t value = namesAxis(op) ? static_cast<int64_t>(readAtMost(2)) : readNumber();
    return exprs_.emplace_back(Expr::leaf(op, type, value, readText()));
  }
  for (Expr &operand : operands)
    operand = readExpr(depth + 1);
  return exprs_.emplace_back(Expr::make(op, type, operands));
}

} // namespace cudalaunch
