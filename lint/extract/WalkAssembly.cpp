// Inline PTX, instruction by instruction.
#include "lint/extract/LibraryCalls.h"
#include "lint/facts/Address.h"
#include "lint/library/PtxSyntax.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {
namespace {

Type typeOf(const PtxInstruction &instruction) {
  const llvm::StringRef name = instruction.type();
  if (name == "pred" || name.contains('f'))
    return name == "pred" ? Type::Bool : Type::Float;
  const bool isSigned = name.starts_with("s");
  switch (instruction.typeBytes() * (instruction.has("wide") ? 2 : 1)) {
  case 1:
    return isSigned ? Type::I8 : Type::U8;
  case 2:
    return isSigned ? Type::I16 : Type::U16;
  case 8:
    return isSigned ? Type::I64 : Type::U64;
  default:
    return isSigned ? Type::I32 : Type::U32;
  }
}

/// Each `operator()` says whether it has modelled the instruction.
class Interpreter {
public:
  Interpreter(Walker &walker, const clang::GCCAsmStmt &assembly)
      : w_(walker), assembly_(assembly) {}

  void bind(size_t index, const Expr &value) { registers_["%" + std::to_string(index)] = value; }
  Expr operand(size_t index) const { return registers_.lookup("%" + std::to_string(index)); }

  bool run(const PtxInstruction &instruction) {
    const Meaning *meaning = findPtxMeaning(instruction.opcode);
    at_ = &instruction;
    isKnown_ = true;
    guard_ = instruction.predicate.empty() ? Expr::boolean(true)
                                           : cast(read(instruction.predicate), Type::Bool);
    bool isModelled = meaning != nullptr;
    if (meaning)
      w_.branch(guard_, [&] { isModelled = std::visit(*this, *meaning); }, [] {});
    return isModelled && isKnown_;
  }

  bool operator()(const auto &) { return false; }

  bool operator()(const lib::Pure &) {
    w_.kernel->tally(at_->type().contains('f') ? &Work::floats : &Work::others, 1);
    return giveUnknown();
  }

  bool operator()(const lib::Effect &model) {
    w_.kernel->add(&assembly_, op::Effect{name(), model.kind});
    return (*this)(lib::Pure());
  }

  bool operator()(const lib::Identity &) {
    if (!takesScalars(2))
      return giveUnknown();
    // A conversion names its source's type last.
    const Expr value = source(1);
    return give(value.type() == Type::Pointer && at_->typeBytes() == 8
                    ? value
                    : w_.convert(value, typeOf(*at_)));
  }

  bool operator()(const lib::Arithmetic &model) {
    if (!takesScalars(3))
      return false;
    w_.kernel->tally(&Work::indices, 1);
    // A shift by more than the width is clamped, which C++'s is not.
    const bool isShift = model.op == Op::Shl || model.op == Op::Shr;
    if (isShift && source(2).known().value_or(INT64_MAX) >= bitsOf(typeOf(*at_)))
      return giveUnknown();
    return give(binary(model.op, number(1), number(2)));
  }

  bool operator()(const lib::MultiplyAdd &) {
    return takesScalars(4) && give(number(1) * number(2) + cast(source(3), typeOf(*at_)));
  }

  bool operator()(const lib::Choose &) {
    return takesScalars(4) && give(select(cast(source(3), Type::Bool), number(1), number(2)));
  }

  bool operator()(const lib::Compare &) {
    if (!takesScalars(3))
      return giveUnknown();
    const Expr a = number(1), b = number(2);
    if (at_->has("eq") || at_->has("ne"))
      return give(at_->has("eq") ? binary(Op::Eq, a, b) : negation(binary(Op::Eq, a, b)));
    if (at_->has("lt") || at_->has("lo") || at_->has("le") || at_->has("ls"))
      return give(binary(at_->has("lt") || at_->has("lo") ? Op::Lt : Op::Le, a, b));
    return give(binary(at_->has("gt") || at_->has("hi") ? Op::Lt : Op::Le, b, a));
  }

  bool operator()(const lib::Load &) {
    if (!access(AccessKind::Load, 1, bytes()))
      return false;
    const Expr from = address(1);
    for (const auto [index, name] : llvm::enumerate(at_->operands[0].items))
      write(name, w_.read(advance(from, static_cast<int64_t>(index) * at_->typeBytes()),
                          typeOf(*at_), at_->typeBytes(), isVolatile()));
    return true;
  }

  bool operator()(const lib::Store &) {
    markEscaped(1);
    return access(AccessKind::Store, 0, bytes());
  }

  bool operator()(const lib::Atomic &model) {
    const size_t place = at_->opcode.starts_with("atom") ? 1 : 0;
    if (!isAddress(place) || bytes() == 0)
      return false;
    if (Access *atomic = w_.record(AccessKind::Atomic, address(place), bytes(), assembly_)) {
      atomic->atomicOp = model.op;
      atomic->type = typeOf(*at_);
      atomic->scope = at_->has("cta") || at_->has("cluster")
                          ? Scope::Block
                          : (at_->has("sys") ? Scope::System : Scope::Device);
      atomic->usesResult = place == 1;
    }
    w_.forget(address(place), bytes());
    markEscaped(place + 1);
    return place == 0 || giveUnknown(at_->operands.size());
  }

  bool operator()(const lib::AsyncCopy &) {
    const size_t count = at_->operands.size() - (at_->has("L2::cache_hint") ? 1 : 0);
    const int64_t size = count >= 3 && count <= 4 ? source(2).known().value_or(0) : 0;
    if (size <= 0 || size > 16 || !isAddress(1))
      return false;
    // A predicate to ignore the source, or how many of its bytes to take. The rest are zeros.
    const Expr limit = count > 3 ? source(3) : Expr::constant(size);
    w_.branch(
        limit.type() == Type::Bool ? negation(limit) : isAtLeast(limit, size),
        [&] { access(AccessKind::Load, 1, size); }, [] {});
    return access(AccessKind::Store, 0, size);
  }

  bool operator()(const lib::MatrixRows &model) {
    constexpr int64_t kRows = 8, kRowBytes = 16;
    const bool loads = model.kind == AccessKind::Load;
    const int64_t rows = kRows * at_->count('x');
    if (!isAddress(loads ? 1 : 0))
      return false;
    w_.branch(
        rows == kWarpSize ? Expr::boolean(true)
                          : binary(Op::Lt, lane(), Expr::constant(rows, Type::U32)),
        [&] { access(model.kind, loads ? 1 : 0, kRowBytes); }, [] {});
    w_.kernel->add(&assembly_, op::Collective{name(), Scope::Warp});
    markEscaped(loads ? 2 : 1);
    return !loads || giveUnknown(2);
  }

  bool operator()(const lib::Barrier &model) {
    // With a thread count, it is for some of the block's warps.
    if (at_->operands.size() > 1)
      return (*this)(lib::Collective{Scope::Group});
    op::Barrier barrier{.name = name(), .scope = model.scope, .isNumbered = true};
    if (model.takesMask && takesScalars(1))
      barrier.mask = cast(source(0), Type::U32);
    w_.kernel->add(&assembly_, std::move(barrier));
    return true;
  }

  bool operator()(const lib::Fence &model) {
    w_.kernel->add(&assembly_, op::Fence{name(), model.scope});
    return true;
  }

  bool operator()(const lib::Collective &model) {
    w_.kernel->add(&assembly_, op::Collective{name(), model.scope});
    const bool hasResult = !at_->opcode.starts_with("bar") || at_->has("red");
    markEscaped(hasResult ? 1 : 0);
    return !hasResult || giveUnknown();
  }

  bool operator()(const lib::WarpOp &model) {
    if (at_->operands.size() != 5)
      return false;
    // Above its low byte, the fourth operand has the lanes that a segment leaves out.
    const Expr segments = binary(Op::Shr, cast(source(3), Type::I32), Expr::constant(8, Type::I32));
    w_.kernel->add(&assembly_, op::WarpOp{name(), model.kind, cast(source(4), Type::U32), source(2),
                                          Expr::constant(kWarpSize, Type::I32) - segments,
                                          at_->operands[0].items.size() > 1});
    return giveUnknown();
  }

private:
  std::string name() const { return llvm::StringRef(at_->opcode).split('.').first.str(); }
  int64_t bytes() const { return int64_t{at_->typeBytes()} * at_->count('v'); }
  Expr lane() { return numberOf(w_, {Scope::Warp, lib::GroupQuery::Kind::ThreadRank}, kWarpSize); }

  bool isVolatile() const {
    return at_->has("volatile") || at_->has("relaxed") || at_->has("acquire") ||
           at_->has("release");
  }

  bool takesScalars(size_t count) const {
    return at_->operands.size() == count &&
           llvm::all_of(at_->operands, [](const PtxOperand &one) { return one.items.size() == 1; });
  }

  /// Keeps the condition of `valid ? 16 : 0` as the guard that it is.
  static Expr isAtLeast(const Expr &value, int64_t least) {
    const Expr core = withoutCasts(value);
    if (core.op() == Op::Select && core[1].known() && core[2].known() &&
        (core[1].value() >= least) != (core[2].value() >= least))
      return core[1].value() >= least ? core[0] : negation(core[0]);
    return binary(Op::Le, Expr::constant(least), cast(value, Type::I64));
  }

  Expr read(llvm::StringRef name) {
    if (name.consume_front("!"))
      return negation(read(name));
    if (const auto found = registers_.find(name); found != registers_.end())
      return found->second;
    if (int64_t number = 0; !name.rtrim('U').getAsInteger(0, number))
      return Expr::constant(number);
    if (!name.empty() && llvm::isDigit(name.front()))
      return w_.unknown(Type::Float);
    const Meaning *special = name.starts_with("%") ? findPtxMeaning(name) : nullptr;
    if (const auto *builtIn = meaningAs<lib::BuiltIn>(special))
      return w_.builtIn(builtIn->op, name.back() - 'x');
    if (meaningAs<lib::GroupQuery>(special))
      return lane();
    if (meaningAs<lib::Collective>(special))
      w_.kernel->add(&assembly_, op::Collective{name.str(), Scope::Warp});
    // A register of another statement may hold anything, an index too.
    isKnown_ &= special != nullptr;
    return w_.unknown(Type::U64);
  }

  void write(const std::string &name, const Expr &value) {
    const auto [entry, added] = registers_.try_emplace(name, w_.unknown(value.type()));
    const bool isOperand = name.starts_with("%") && !added;
    const Expr converted = isOperand ? w_.convert(value, entry->second.type()) : value;
    entry->second = guard_.is(1)
                        ? converted
                        : select(guard_, converted, w_.convert(entry->second, converted.type()));
  }

  Expr source(size_t index) { return read(at_->operands[index].items.front()); }

  /// A wide product extends its factors from their own type.
  Expr number(size_t index) {
    const Type type = typeOf(*at_);
    const Expr value = w_.convert(source(index), type);
    return at_->has("wide") && at_->typeBytes() == 4
               ? cast(cast(value, isSigned(type) ? Type::I32 : Type::U32), type)
               : cast(value, type);
  }

  bool isAddress(size_t index) const {
    return index < at_->operands.size() && at_->operands[index].isAddress &&
           at_->operands[index].items.size() == 1;
  }

  /// Inside a loop, the integer may show its array only once the loop is solved.
  Expr address(size_t index) {
    const Expr base = source(index);
    return advance(pointerIn(base).value_or(cast(base, Type::Pointer)),
                   read(at_->operands[index].offset));
  }

  bool access(AccessKind kind, size_t index, int64_t size) {
    if (!isAddress(index) || size == 0)
      return false;
    const Expr place = address(index);
    if (Access *recorded = w_.record(kind, place, size, assembly_))
      recorded->isVolatile = isVolatile();
    if (kind == AccessKind::Store)
      w_.forget(place, size);
    return true;
  }

  void markEscaped(size_t first) {
    for (const PtxOperand &one :
         llvm::ArrayRef(at_->operands).drop_front(std::min(first, at_->operands.size())))
      for (const std::string &item : one.items)
        w_.markEscaped(read(item));
  }

  bool give(const Expr &value) {
    write(at_->operands[0].items.front(), value);
    return true;
  }

  /// The operands from `firstInput` on go into the result.
  bool giveUnknown(size_t firstInput = 1) {
    markEscaped(firstInput);
    if (!at_->operands.empty() && !at_->operands[0].isAddress)
      for (const std::string &item : at_->operands[0].items)
        write(item, w_.unknown(registers_.contains(item) ? registers_[item].type() : Type::U32));
    return true;
  }

  Walker &w_;
  const clang::GCCAsmStmt &assembly_;
  llvm::StringMap<Expr> registers_;
  // Of the instruction that is running.
  const PtxInstruction *at_ = nullptr;
  Expr guard_;
  bool isKnown_ = true;
};

} // namespace

void Walker::walkAssembly(const clang::GCCAsmStmt &assembly) {
  Interpreter interpreter(*this, assembly);
  std::vector<Expr> outputs;
  for (const auto [index, output] : llvm::enumerate(assembly.outputs())) {
    outputs.push_back(eval(output));
    interpreter.bind(index, assembly.isOutputPlusConstraint(index)
                                ? load(outputs.back(), output->getType(), output)
                                : unknown(output->getType()));
  }
  Arguments inputs;
  for (const auto [index, input] : llvm::enumerate(assembly.inputs())) {
    inputs.push_back({eval(input), input});
    interpreter.bind(outputs.size() + index, scalarOf(inputs.back()));
  }

  const std::optional<std::vector<PtxInstruction>> instructions =
      onDevice ? parsePtx(assembly.getAsmString()) : std::nullopt;
  // After an instruction that is not modelled, which may be a branch, nothing is known.
  const auto unmodelled =
      instructions
          ? llvm::find_if_not(*instructions,
                              [&](const PtxInstruction &one) { return interpreter.run(one); })
          : std::vector<PtxInstruction>::const_iterator();
  const bool isModelled = instructions && unmodelled == instructions->end();
  if (!isModelled) {
    const auto mayExit = [](const PtxInstruction &one) {
      return meaningAs<lib::MayExit>(findPtxMeaning(one.opcode)) != nullptr;
    };
    if (instructions)
      addGap(&assembly, "the PTX instruction '" + unmodelled->opcode + "'",
             llvm::any_of(*instructions, mayExit));
    else
      addGap(&assembly, "inline assembly", true);
    for (size_t index = 0; index < outputs.size(); ++index)
      markEscaped(interpreter.operand(index));
    for (const auto [index, input] : llvm::enumerate(inputs)) {
      markEscaped(interpreter.operand(outputs.size() + index));
      escape(input, Range::Reachable);
    }
  }
  for (const auto [index, output] : llvm::enumerate(assembly.outputs()))
    assign(outputs[index], output->getType(),
           isModelled ? interpreter.operand(index) : unknown(output->getType()), output);
}

} // namespace cudalaunch
