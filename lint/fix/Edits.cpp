#include "lint/fix/Edits.h"

#include "lint/facts/Substitution.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Kind = AxisIndependence::Kind;

bool liesIn(const Excerpt &inner, const Excerpt &outer) {
  return inner.location.file == outer.location.file && outer.offset <= inner.offset &&
         inner.end() <= outer.end();
}

/// An edit must keep the number of lines, so that other findings keep their places.
std::vector<Edit> ifAllEditable(std::vector<Edit> edits) {
  const bool editable = llvm::all_of(edits, [](const Edit &edit) {
    return !edit.target.text.empty() &&
           !llvm::is_contained(edit.target.text + edit.replacement, '\n');
  });
  std::erase_if(
      edits, [&](const Edit &edit) { return !editable || edit.target.text == edit.replacement; });
  llvm::sort(edits);
  edits.erase(llvm::unique(edits), edits.end());
  return edits;
}

/// The number in the manner of the text that it replaces: `64u` stays unsigned, `16.0f` a float.
std::string numberLike(const std::string &text, int64_t value) {
  const llvm::StringRef suffix = llvm::StringRef(text).drop_while(llvm::isDigit);
  const bool isSuffix =
      llvm::isDigit(text.front()) && suffix.find_first_not_of(".0fFuUlL") == llvm::StringRef::npos;
  return std::to_string(value) + (isSuffix ? suffix.str() : "");
}

/// New values for a launch's constants.
class ConstantEditor {
public:
  explicit ConstantEditor(const LaunchSyntax &syntax) : syntax_(syntax) {}

  Expr valueOf(const Expr &extent) const {
    Values values;
    for (const EditableConstant &constant : syntax_.constants)
      values.emplace_back(constant.symbol, Expr::constant(valueOf(constant)));
    return Substitution(values)(extent);
  }

  /// Succeeds if the extent is a constant and nothing else.
  bool set(const Expr &extent, int64_t value) {
    const auto constant =
        std::ranges::find(syntax_.constants, withoutCasts(extent), &EditableConstant::symbol);
    if (constant != syntax_.constants.end())
      changed_[&*constant] = value;
    return valueOf(extent).is(value);
  }

  /// Makes the numbers that spell the old block size in a grid's extent spell the new one.
  void follow(const Expr &extent, int64_t from, int64_t to) {
    for (const EditableConstant &constant : syntax_.constants)
      if (!changed_.contains(&constant) && contains(extent, constant.symbol) &&
          (constant.value == from || (constant.value == from - 1 && constant.value > 1)))
        changed_[&constant] = constant.value - from + to;
  }

  /// Replaces an extent's whole text.
  void overwrite(const Excerpt &target, std::string text) {
    overwritten_.push_back({target, std::move(text)});
  }

  std::vector<Edit> edits() const {
    std::vector<Edit> edits = overwritten_;
    const auto isOverwritten = [&](const EditableConstant &constant) {
      return llvm::any_of(overwritten_,
                          [&](const Edit &edit) { return liesIn(constant.use, edit.target); });
    };
    for (const auto &[constant, value] : changed_) {
      const bool allAgree = !constant->definition.text.empty() &&
                            llvm::all_of(syntax_.constants, [&](const EditableConstant &other) {
                              return other.use.text != constant->use.text ||
                                     valueOf(other) == value || isOverwritten(other);
                            });
      const Excerpt &target = allAgree ? constant->definition : constant->use;
      // A name may stand for a float, which plain digits would not be.
      if (!isOverwritten(*constant) && value != constant->value)
        edits.push_back(
            {target, numberLike(target.text, value) + (isRealName(*constant, target) ? ".0" : "")});
    }
    return ifAllEditable(std::move(edits));
  }

private:
  int64_t valueOf(const EditableConstant &constant) const {
    return changed_.contains(&constant) ? changed_.at(&constant) : constant.value;
  }

  static bool isRealName(const EditableConstant &constant, const Excerpt &target) {
    return constant.isReal && !llvm::is_contained(numberLike(target.text, 0), '.');
  }

  const LaunchSyntax &syntax_;
  std::map<const EditableConstant *, int64_t> changed_;
  std::vector<Edit> overwritten_;
};

/// Whether the extent covers the bounds, and with no more than a block to spare.
bool fits(const Expr &blocks, int64_t extent, const AxisIndependence &axis) {
  const Polynomial perBlock(extent);
  const std::optional<Quotient> quotient = quotientOf(blocks);
  if (axis.dividend)
    return Polynomial::of(blocks) ==
           Polynomial::of(binary(Op::Div, axis.dividend->toExpr(), Expr::constant(extent)));
  const auto isTight = [&](const Polynomial &bound) {
    const Polynomial spare =
        (quotient ? quotient->covered : Polynomial::of(blocks) * perBlock) - bound;
    return spare.known().value_or(INT64_MAX) <= (axis.kind == Kind::Exact ? 0 : extent);
  };
  return (!quotient || quotient->divisor == perBlock) && llvm::any_of(axis.bounds, isTight) &&
         llvm::all_of(axis.bounds,
                      [&](const Polynomial &bound) { return covers(blocks, perBlock, bound); });
}

/// The text of the kernel argument that is the one bound, if evaluating it twice is harmless.
std::optional<std::string> boundTextOf(const LaunchSyntax &syntax, const AxisIndependence &axis) {
  for (const auto &[slot, argument] : syntax.arguments) {
    const std::string &text = syntax.argumentTexts[parameterOf(slot)].text;
    const bool isPlain = !text.empty() && llvm::all_of(text, [](char letter) {
      return llvm::isAlnum(letter) || llvm::is_contained("_. *", letter);
    });
    if (axis.kind == Kind::Guarded && isPlain &&
        axis.bounds == std::vector{Polynomial::of(argument)})
      return text;
  }
  return std::nullopt;
}

bool keepGridInStep(ConstantEditor &editor, const LaunchSyntax &syntax, int axis,
                    const AxisIndependence &independence, int64_t from, int64_t to) {
  const Expr &blocks = syntax.grid[axis];
  ConstantEditor followed = editor;
  followed.follow(blocks, from, to);
  if (!fits(editor.valueOf(blocks), to, independence) &&
      fits(followed.valueOf(blocks), to, independence))
    editor.follow(blocks, from, to);
  if (fits(editor.valueOf(blocks), to, independence))
    return true;
  const AxisText &text = syntax.gridTexts[axis];
  const std::optional<std::string> bound = boundTextOf(syntax, independence);
  const std::optional<int64_t> count =
      independence.bounds.size() == 1 ? independence.bounds.front().known() : std::nullopt;
  if (count && llvm::all_of(text.whole.text, llvm::isDigit) &&
      editor.set(blocks, ceilDiv(*count, to)))
    return true;
  // A number in the place of a name would no longer follow the size that the name is made from.
  if (!bound || !text.isInline)
    return count &&
           llvm::any_of(syntax.constants,
                        [&](const EditableConstant &constant) {
                          return constant.symbol == withoutCasts(blocks) &&
                                 (llvm::isDigit(constant.use.text.front()) ||
                                  (!constant.definition.text.empty() &&
                                   llvm::all_of(constant.definition.text, llvm::isDigit)));
                        }) &&
           editor.set(blocks, ceilDiv(*count, to));
  editor.overwrite(text.whole, llvm::formatv("({0} + {1}) / {2}", *bound, to - 1, to));
  return true;
}

} // namespace

std::vector<Edit> editsForBlock(const Configuration &configuration, const Shape &from,
                                const Shape &to) {
  if (!configuration.syntax || configuration.syntax->constants.empty())
    return {};
  const LaunchSyntax &syntax = *configuration.syntax;
  ConstantEditor editor(syntax);
  Dim3 grid;
  for (int axis = 0; axis < 3; ++axis) {
    grid[axis] = editor.valueOf(syntax.grid[axis]);
    if (!editor.valueOf(syntax.block[axis]).is(from[axis]))
      return {};
  }
  // Proven again in the function's own terms, since the edit serves callers that the run does not
  // see.
  const BlockIndependence independence =
      independenceOf(bindArguments(*configuration.kernel, syntax.arguments), grid, from);
  for (int axis = 0; axis < 3; ++axis)
    if (to[axis] != from[axis] &&
        (independence.axes[axis].kind == Kind::Fixed || !editor.set(syntax.block[axis], to[axis])))
      return {};
  for (int axis = 0; axis < 3; ++axis) {
    const AxisIndependence &free = independence.axes[axis];
    if (to[axis] != from[axis] && free.kind != Kind::Strided &&
        !keepGridInStep(editor, syntax, axis, free, from[axis], to[axis]))
      return {};
    if (to[axis] != from[axis] && free.kind == Kind::Strided && quotientOf(syntax.grid[axis]))
      editor.follow(syntax.grid[axis], from[axis], to[axis]);
  }
  // One constant may feed several extents, so look at all of them once more.
  for (int axis = 0; axis < 3; ++axis) {
    const Expr blocks = editor.valueOf(syntax.grid[axis]);
    const bool stays = Polynomial::of(blocks) == Polynomial::of(grid[axis]);
    const std::optional<Quotient> quotient = quotientOf(blocks), before = quotientOf(grid[axis]);
    const bool isNeverEmptier =
        blocks.known() > 0 ||
        (quotient && before && (quotient->covered - before->covered).known() >= 0);
    if (!editor.valueOf(syntax.block[axis]).is(to[axis]) || (to[axis] == from[axis] && !stays) ||
        (independence.axes[axis].kind == Kind::Strided && !stays && !isNeverEmptier))
      return {};
  }
  return editor.edits();
}

std::vector<Edit> editsForGrid(const Configuration &configuration, int64_t blocks) {
  if (!configuration.syntax || configuration.syntax->constants.empty())
    return {};
  const LaunchSyntax &syntax = *configuration.syntax;
  const ConstantEditor untouched(syntax);
  ConstantEditor editor(syntax);
  const auto stays = [&](const Expr &extent) {
    return editor.valueOf(extent) == untouched.valueOf(extent);
  };
  return editor.set(syntax.grid[0], blocks) && llvm::all_of(syntax.block, stays) &&
                 llvm::all_of(llvm::drop_begin(syntax.grid), stays)
             ? editor.edits()
             : std::vector<Edit>();
}

std::vector<Edit> editsForSwap(const Configuration &configuration, std::vector<Edit> first) {
  const LaunchSyntax *syntax = configuration.syntax;
  if (!syntax || configuration.sharesKernel || configuration.kernel->axisLetters.empty())
    return {};
  for (const Excerpt &letter :
       llvm::concat<const Excerpt>(configuration.kernel->axisLetters, syntax->axisLetters))
    first.push_back({letter, letter.text == "x" ? "y" : "x"});
  llvm::sort(first);
  first.erase(llvm::unique(first), first.end());
  const auto takeEdited = [&](const Excerpt &whole) {
    std::string text = whole.text;
    for (const Edit &edit : llvm::reverse(first))
      if (liesIn(edit.target, whole))
        text.replace(edit.target.offset - whole.offset, edit.target.text.size(), edit.replacement);
    std::erase_if(first, [&](const Edit &edit) { return liesIn(edit.target, whole); });
    return text;
  };
  std::vector<Edit> edits;
  for (const std::array<AxisText, 3> *texts : {&syntax->gridTexts, &syntax->blockTexts}) {
    const auto &[x, y, z] = *texts;
    if (!x.isArgument || !y.isArgument)
      return {};
    edits.push_back({y.whole, takeEdited(x.whole)});
    edits.push_back({x.whole, takeEdited(y.whole)});
  }
  llvm::append_range(edits, first);
  return ifAllEditable(std::move(edits));
}

} // namespace cudalaunch
