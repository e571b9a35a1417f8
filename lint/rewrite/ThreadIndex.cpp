#include "lint/rewrite/ThreadIndex.h"

#include "lint/facts/Substitution.h"

namespace cudalaunch {
namespace {

Expr symbol(int id) { return Expr::leaf(Op::Unknown, Type::U32, id); }
Expr number(int64_t value) { return Expr::constant(value, Type::U32); }

/// The value in a launch of this shape, for the thread with one and the same global index.
Polynomial under(const Expr &value, const Expr &block, const Expr &width, const Expr &blocks) {
  const Expr index = width.is(1) ? block : symbol(0);
  return Polynomial::of(Substitution(
      {{builtInX(Op::BlockIdx), block},
       {builtInX(Op::BlockDim), width},
       {builtInX(Op::GridDim), blocks},
       {builtInX(Op::ThreadIdx), width.is(1) ? number(0) : index - block * width}})(value));
}

bool suitsAnyBlock(const Expr &value) {
  return under(value, symbol(1), symbol(2), symbol(3) * number(2)) ==
         under(value, symbol(4), symbol(2) * number(2), symbol(3));
}

bool suitsOwnBlock(const Expr &value, int64_t width) {
  return width == 1 ? !contains(value, builtInX(Op::GridDim))
                    : under(value, symbol(1), number(width), symbol(2)) ==
                          under(value, symbol(3), number(width), symbol(4));
}

} // namespace

Expr globalIndex() {
  return builtInX(Op::BlockIdx) * builtInX(Op::BlockDim) + builtInX(Op::ThreadIdx);
}

Expr threadCount() { return builtInX(Op::GridDim) * builtInX(Op::BlockDim); }

bool isSameUnderBlock(const Source &source, const Expr &a, const Expr &b) {
  Values known{{builtInX(Op::BlockDim), number(source.block.x)}};
  if (source.block.x == 1)
    known.emplace_back(builtInX(Op::ThreadIdx), number(0));
  Substitution block(known);
  return Polynomial::of(block(a)) == Polynomial::of(block(b));
}

bool mentionsAxis(const Source &source, int axis) {
  return llvm::any_of(source.outline.mentions,
                      [&](const IndexMention &one) { return one.index.value() == axis; });
}

std::vector<Expr> valuesSeenBy(const Kernel &kernel) {
  std::vector<Expr> values;
  for (const Access &access : kernel.accesses())
    llvm::append_values(values, rootOf(access.address), offsetOf(access.address),
                        access.context.condition);
  for (const Escape &escape : kernel.all<Escape>())
    values.push_back(escape.value);
  for (const Loop &loop : kernel.loops)
    values.push_back(loop.continues);
  return values;
}

void reindex(const Source &source, const IndexTexts &texts, Editor &editor) {
  const std::vector<Expr> seen = valuesSeenBy(source.kernel);
  const bool isHardCoded = !llvm::all_of(seen, suitsAnyBlock);
  if (isHardCoded &&
      !llvm::all_of(seen, [&](const Expr &value) { return suitsOwnBlock(value, source.block.x); }))
    throw Refusal("the kernel uses its block other than in blockIdx.x * blockDim.x + threadIdx.x");

  // A whole index is written anew where that is shorter, or the only way.
  std::vector<TextRange> wholes;
  for (const auto &[range, value] : source.outline.values) {
    const bool isIndex = isSameUnderBlock(source, value, globalIndex());
    const auto holdsMention = [&](const IndexMention &one) {
      return range.holds(one.range) || (one.range.isEmpty() && source[one.node].value == range);
    };
    if ((!isIndex && !isSameUnderBlock(source, value, threadCount())) ||
        llvm::none_of(source.outline.mentions, holdsMention) ||
        (!isHardCoded && texts.width != "1" &&
         llvm::none_of(source.outline.mentions, [&](const IndexMention &one) {
           return one.range.isEmpty() && holdsMention(one);
         })))
      continue;
    std::string text = isIndex ? "blockIdx.x" : "gridDim.x";
    if (texts.width != "1")
      text = (source.textOf(range).contains("size_t") || source.textOf(range).contains("long") ||
                      source.textOf(range).contains("64")
                  ? "(size_t)"
                  : "") +
             text + " * " + asOperand(texts.width) + (isIndex ? " + " + texts.thread : "");
    const bool standsAlone = llvm::any_of(
        source.outline.nodes, [&](const SourceNode &node) { return node.value == range; });
    editor.replace(range, standsAlone ? text : asOperand(text));
    wholes.push_back(range);
  }
  for (const IndexMention &mention : source.outline.mentions) {
    const Op op = mention.index.op();
    if (mention.index.value() != 0 || llvm::any_of(wholes, [&](const TextRange &whole) {
          return whole.holds(mention.range) || source[mention.node].value == whole;
        }))
      continue;
    if (isHardCoded && op == Op::BlockDim && source.block.x != 1)
      throw Refusal("the kernel uses blockDim.x on its own");
    if (isHardCoded && op == Op::BlockIdx && source.block.x != 1)
      editor.giveUp("the kernel's index holds the block's size as a number");
    else if (isHardCoded && op == Op::BlockIdx && texts.width != "1")
      editor.replace(mention.range,
                     "(blockIdx.x * " + asOperand(texts.width) + " + " + texts.thread + ")");
    if (op != Op::ThreadIdx && op != Op::BlockDim)
      continue;
    std::string text = op == Op::ThreadIdx ? texts.thread : texts.width;
    if (isHardCoded && source.block.x == 1)
      text = op == Op::ThreadIdx ? "0" : "1";
    if (text == toString(mention.index))
      continue;
    const llvm::StringRef before =
        source.textOf({source[mention.node].range.begin, mention.range.begin}).rtrim();
    editor.replace(mention.range,
                   before.ends_with("+") || before.ends_with("=") ? text : asOperand(text));
  }
}

Values valuesForIndex(const Expr &index, const Shape &oldBlock, const Shape &oldGrid) {
  const Expr wide = cast(index, Type::I64), width = Expr::constant(oldBlock.x);
  return {{builtInX(Op::ThreadIdx), cast(binary(Op::Rem, wide, width), Type::U32)},
          {builtInX(Op::BlockIdx), cast(binary(Op::Div, wide, width), Type::U32)},
          {builtInX(Op::BlockDim), number(oldBlock.x)},
          {builtInX(Op::GridDim), number(oldGrid.x)}};
}

} // namespace cudalaunch
