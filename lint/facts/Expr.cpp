#include "lint/facts/Expr.h"

#include "lint/facts/Arithmetic.h"

#include <llvm/ADT/DenseSet.h>

#include <bit>
#include <unordered_map>

namespace cudalaunch {

namespace {

using Hashes = llvm::SmallDenseSet<uint64_t, 64>;

constexpr Uses kUsesNode = 1U << 31;
constexpr const char *kTooDeep = "...";

Uses usesOf(Op op, int64_t value) {
  switch (op) {
  case Op::ThreadIdx:
    return usesThread(static_cast<int>(value));
  case Op::BlockIdx:
    return usesBlock(static_cast<int>(value));
  case Op::BlockDim:
    return kUsesBlockDim;
  case Op::GridDim:
    return kUsesGridDim;
  case Op::Param:
    return kUsesParam;
  case Op::Input:
    return kUsesInput;
  case Op::Unknown:
    return kUsesUnknown;
  case Op::Data:
    return kUsesData;
  case Op::Counter:
    return kUsesCounter;
  case Op::Load:
    return kUsesLoad;
  case Op::Select:
    return kUsesSelect;
  case Op::Function:
    return kUsesFunction;
  default:
    return 0;
  }
}

bool areOpposite(const Expr &a, const Expr &b) {
  return (a.op() == Op::Not && a[0] == b) || (b.op() == Op::Not && b[0] == a);
}

bool isAddress(const Expr &value) {
  return value.op() == Op::Function || rootOf(value).op() == Op::Object;
}

std::optional<Expr> simplifyLogic(Op op, const Expr &a, const Expr &b) {
  const int64_t decisive = op == Op::And ? 0 : 1;
  if (a.is(decisive) || b.is(decisive) || areOpposite(a, b))
    return Expr::constant(decisive, Type::Bool);
  if (a.known() || a == b)
    return b;
  return b.known() ? std::optional(a) : std::nullopt;
}

std::optional<Expr> simplifyBinary(Op op, Type type, const Expr &a, const Expr &b) {
  if (a.type() == Type::Float)
    return std::nullopt;
  if (type == Type::Bool && (op == Op::And || op == Op::Or))
    return simplifyLogic(op, a, b);
  switch (op) {
  case Op::Add:
    if (a.is(0) && type != Type::Pointer)
      return cast(b, type);
    [[fallthrough]];
  case Op::Sub:
  case Op::Shl:
  case Op::Shr:
  case Op::Or:
  case Op::Xor:
    return b.is(0) ? std::optional(cast(a, type)) : std::nullopt;
  case Op::Mul:
    if (a.is(0) || b.is(0))
      return Expr::constant(0, type);
    if (a.is(1))
      return cast(b, type);
    [[fallthrough]];
  case Op::Div:
    return b.is(1) ? std::optional(cast(a, type)) : std::nullopt;
  case Op::Rem:
    return b.is(1) ? std::optional(Expr::constant(0, type)) : std::nullopt;
  case Op::Min:
  case Op::Max:
    return a == b ? std::optional(a) : std::nullopt;
  case Op::Eq:
    if (isAddress(a) && b.is(0))
      return Expr::boolean(false);
    [[fallthrough]];
  case Op::Le:
  case Op::Lt:
    return a == b ? std::optional(Expr::boolean(op != Op::Lt)) : std::nullopt;
  default:
    return std::nullopt;
  }
}

std::optional<Expr> simplifySelect(const Expr &condition, const Expr &a, const Expr &b) {
  if (const std::optional<int64_t> taken = condition.known())
    return *taken != 0 ? a : b;
  if (a == b)
    return a;
  if (condition.op() == Op::Not)
    return select(condition[0], b, a);
  if (a.op() == Op::Select && a[0] == condition)
    return select(condition, a[1], b);
  if (b.op() == Op::Select && b[0] == condition)
    return select(condition, a, b[2]);
  if (a.type() == Type::Bool && b.type() == Type::Bool) {
    if (a.known())
      return a.is(0) ? binary(Op::And, negation(condition), b) : binary(Op::Or, condition, b);
    if (b.known())
      return b.is(0) ? binary(Op::And, condition, a) : binary(Op::Or, negation(condition), a);
  }
  if (a.type() == Type::Pointer && rootOf(a) == rootOf(b))
    return advance(rootOf(a), select(condition, offsetOf(a), offsetOf(b)));
  return std::nullopt;
}

std::optional<Expr> simplify(Op op, Type type, std::span<const Expr> operands) {
  const Expr &a = operands.front();
  const Expr &b = operands.back();
  if (op == Op::Load)
    return std::nullopt;
  if (op == Op::Select)
    return simplifySelect(a, operands[1], b);
  if (a.op() == Op::Const && b.op() == Op::Const)
    if (const auto value = applyOp(op, type, a.type(), a.value(), b.value()))
      return Expr::constant(*value, type);
  if (op == Op::Cast && a.type() == type)
    return a;
  if (op == Op::Cast && type == Type::Bool && a.type() != Type::Float)
    return negation(binary(Op::Eq, a, Expr::constant(0, a.type())));
  if (op == Op::Not && a.op() == Op::Not)
    return a[0];
  if (op == Op::Add && type == Type::Pointer && a.op() == Op::Add && a.type() == Type::Pointer)
    return advance(a[0], a[1] + cast(b, Type::I64));
  return operands.size() == 2 ? simplifyBinary(op, type, a, b) : std::nullopt;
}

bool search(const Expr &node, Uses mask, Hashes &seen,
            llvm::function_ref<bool(const Expr &)> test) {
  return node.uses(mask) && seen.insert(node.hash()).second &&
         (llvm::any_of(node.operands(),
                       [&](const Expr &operand) { return search(operand, mask, seen, test); }) ||
          test(node));
}

} // namespace

int bitsOf(Type type) {
  static constexpr std::array kBits{8, 8, 8, 16, 16, 32, 32, 64, 64, 64, 64};
  return kBits[static_cast<size_t>(type)];
}

bool isSigned(Type type) {
  return type == Type::I8 || type == Type::I16 || type == Type::I32 || type == Type::I64;
}

const Expr::Node *Expr::Node::create(Op op, Type type, int64_t value, std::string_view name,
                                     llvm::ArrayRef<Expr> operands) {
  Node *node = new (::operator new(totalSizeToAlloc<Expr>(operands.size()))) Node;
  node->op = op;
  node->type = type;
  node->value = value;
  node->uses = usesOf(op, value) | kUsesNode;
  node->hash = mixHash(static_cast<uint64_t>(op) << 8 | static_cast<uint64_t>(type),
                       static_cast<uint64_t>(value));
  if (!name.empty()) {
    static auto *const kNames = new std::unordered_map<uint64_t, std::string>;
    node->names = hashText(name);
    node->name = &kNames->try_emplace(node->names, name).first->second;
  }
  node->operandCount = operands.size();
  llvm::uninitialized_copy(operands, node->getTrailingObjects());
  for (const Expr &operand : operands) {
    node->hash = mixHash(node->hash, operand.hash());
    node->names = node->names * 31 + operand.node_->names;
    node->uses |= operand.node_->uses;
    node->depth = std::max(node->depth, static_cast<int16_t>(operand.depth() + 1));
  }
  return node;
}

void Expr::Node::destroy() const {
  std::destroy_n(getTrailingObjects(), operandCount);
  ::operator delete(const_cast<Node *>(this), totalSizeToAlloc<Expr>(operandCount));
}

Expr::Expr() {
  static const Expr kPlaceholder = leaf(Op::Data, Type::I64, 0);
  node_ = kPlaceholder.node_;
}

Expr Expr::constant(int64_t value, Type type) {
  constexpr int64_t kSmall = 65;
  constexpr size_t kTypes = static_cast<size_t>(Type::Pointer) + 1;
  static std::array<std::array<std::optional<Expr>, kSmall>, kTypes> small;
  value = wrap(value, type);
  if (value < 0 || value >= kSmall)
    return leaf(Op::Const, type, value);
  std::optional<Expr> &kept = small[static_cast<size_t>(type)][value];
  return kept ? *kept : kept.emplace(leaf(Op::Const, type, value));
}

Expr Expr::real(double value) {
  return leaf(Op::Const, Type::Float, std::bit_cast<int64_t>(value));
}

Expr Expr::leaf(Op op, Type type, int64_t value, std::string_view name) {
  return Expr(Node::create(op, type, value, name, {}));
}

Expr Expr::make(Op op, Type type, llvm::ArrayRef<Expr> operands) {
  if (std::optional<Expr> simpler = simplify(op, type, operands))
    return std::move(*simpler);
  Expr result(Node::create(op, type, 0, {}, operands));
  if (result.depth() > kMaxDepth)
    return leaf(Op::Data, type, static_cast<int64_t>(result.hash()), kTooDeep);
  return result;
}

const std::string &Expr::name() const {
  static const std::string kNone;
  return node_->name ? *node_->name : kNone;
}

Uses Expr::mark() const {
  const Uses kinds = node_->uses & ~kUsesNode;
  return kinds != 0 ? std::bit_floor(kinds) : kUsesAnything;
}

bool Expr::isTooDeep() const { return op() == Op::Data && name() == kTooDeep; }

Expr binary(Op op, const Expr &left, const Expr &right) {
  const bool compares = op == Op::Lt || op == Op::Le || op == Op::Eq;
  return Expr::make(op, compares ? Type::Bool : left.type(), {left, right});
}

Expr cast(const Expr &value, Type type) {
  return value.type() == type ? value : Expr::make(Op::Cast, type, {value});
}

Expr negation(const Expr &condition) {
  return Expr::make(Op::Not, Type::Bool, {cast(condition, Type::Bool)});
}

Expr allOf(std::span<const Expr> conditions) {
  if (conditions.size() <= 1)
    return conditions.empty() ? Expr::boolean(true) : conditions.front();
  // A balanced tree keeps a long path under the depth limit.
  const size_t half = conditions.size() / 2;
  return binary(Op::And, allOf(conditions.first(half)), allOf(conditions.subspan(half)));
}

Expr select(const Expr &condition, const Expr &then, const Expr &otherwise) {
  return Expr::make(Op::Select, then.type(), {condition, then, otherwise});
}

Expr advance(const Expr &pointer, const Expr &bytes) {
  return Expr::make(Op::Add, Type::Pointer, {pointer, cast(bytes, Type::I64)});
}

Expr offsetOf(const Expr &pointer) {
  return pointer.op() == Op::Add && pointer.type() == Type::Pointer ? pointer[1]
                                                                    : Expr::constant(0);
}

Expr withoutCasts(const Expr &value) {
  return value.op() == Op::Cast ? withoutCasts(value[0]) : value;
}

std::vector<Expr> conjunctsOf(const Expr &condition) {
  std::vector<Expr> result;
  std::vector<Expr> pending{condition};
  Hashes seen;
  while (!pending.empty()) {
    const Expr term = pending.back();
    pending.pop_back();
    if (!seen.insert(term.hash()).second || term.is(1))
      continue;
    if (term.op() == Op::And && term.type() == Type::Bool)
      pending.insert(pending.end(), {term[1], term[0]});
    else if (term.op() == Op::Not && term[0].op() == Op::Or)
      pending.insert(pending.end(), {negation(term[0][1]), negation(term[0][0])});
    else
      result.push_back(term);
  }
  return result;
}

void forEachNode(const Expr &root, Uses mask, llvm::function_ref<void(const Expr &)> visit) {
  anyNode(root, mask, [&](const Expr &node) {
    visit(node);
    return false;
  });
}

bool anyNode(const Expr &root, Uses mask, llvm::function_ref<bool(const Expr &)> test) {
  if (!root.uses(mask))
    return false;
  Hashes seen;
  return search(root, mask, seen, test);
}

bool contains(const Expr &root, const Expr &part) {
  return anyNode(root, part.mark(), [&](const Expr &node) { return node == part; });
}

} // namespace cudalaunch
