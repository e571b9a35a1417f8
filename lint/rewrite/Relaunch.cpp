#include "lint/rewrite/Relaunch.h"

#include "lint/facts/Substitution.h"
#include "lint/gpu/Architecture.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

using Form = LaunchSyntax::Form;

/// Whether the extent is 1 for every caller of the launch's function.
bool isOne(const LaunchSyntax &syntax, const Expr &extent) {
  Values values;
  for (const EditableConstant &constant : syntax.constants)
    values.emplace_back(constant.symbol, Expr::constant(constant.value));
  return Substitution(values)(extent).is(1);
}

/// A product needs parentheses only around a sum, or what binds still less.
std::string asFactor(llvm::StringRef text) {
  int depth = 0;
  const bool isProduct = llvm::all_of(text, [&](char letter) {
    depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
    return depth > 0 || llvm::isAlnum(letter) || llvm::is_contained("_.:) */", letter);
  });
  return isProduct ? text.str() : asOperand(text);
}

/// Of the grid, or else of the block.
std::string extentText(const LaunchSyntax &syntax, bool isGrid, int axis) {
  const std::string &whole = syntax.configurationTexts[isGrid ? 0 : 1].text;
  const Form form = syntax.forms[isGrid ? 0 : 1];
  if (form == Form::Integer)
    return axis == 0 ? whole : "1";
  return (form == Form::Dim3 ? asOperand(whole) : "dim3(" + whole + ")") + "." + "xyz"[axis];
}

std::string shapeText(std::vector<std::string> extents) {
  while (extents.size() > 1 && extents.back() == "1")
    extents.pop_back();
  return extents.size() == 1 ? extents.front() : "dim3(" + llvm::join(extents, ", ") + ")";
}

std::string product(const std::string &extent, const std::string &factor) {
  if (extent == "1" || factor == "1")
    return extent == "1" ? factor : extent;
  return asFactor(extent) + " * " + asOperand(factor);
}

} // namespace

llvm::Expected<std::vector<Edit>> editsFor(const Relaunch &relaunch,
                                           const Configuration &configuration) {
  if (relaunch.changesNothing())
    return std::vector<Edit>();
  const Launch &launch = configuration.launch;
  const LaunchSyntax *syntax = configuration.syntax;
  if (!syntax || syntax->configurationTexts.size() < 2 || launch.isCooperativeOrClustered ||
      llvm::any_of(llvm::ArrayRef(syntax->configurationTexts).take_front(2),
                   [](const Excerpt &one) {
                     return one.text.empty() || llvm::is_contained(one.text, '\n');
                   }))
    return llvm::createStringError("cannot be edited");
  if (launch.grid[0].known() > kMaxGridExtents[0] / relaunch.factor)
    return llvm::createStringError("would have too many blocks");

  const std::string width = extentText(*syntax, false, 0);
  std::string factor = std::to_string(relaunch.factor);
  if (relaunch.divisor > 0 && !llvm::all_of(width, llvm::isDigit))
    factor =
        relaunch.divisor == 1 ? width : asFactor(width) + " / " + std::to_string(relaunch.divisor);
  std::vector<Edit> edits;
  if (const AxisText &x = syntax->gridTexts[0];
      x.isInline && x.isArgument && !x.whole.text.empty() && syntax->forms[0] == Form::Dim3 &&
      !llvm::is_contained(x.whole.text, '.')) {
    edits.push_back({x.whole, relaunch.blocks > 0 ? std::to_string(relaunch.blocks)
                                                  : product(x.whole.text, factor)});
  } else {
    std::vector<std::string> extents{relaunch.blocks > 0
                                         ? std::to_string(relaunch.blocks)
                                         : product(extentText(*syntax, true, 0), factor)};
    for (const int axis : {1, 2})
      extents.push_back(isOne(*syntax, syntax->grid[axis]) ? "1" : extentText(*syntax, true, axis));
    edits.push_back({syntax->configurationTexts[0], shapeText(std::move(extents))});
  }
  if (const std::optional<Shape> &block = relaunch.block)
    edits.push_back({syntax->configurationTexts[1],
                     shapeText({std::to_string(block->x), std::to_string(block->y),
                                std::to_string(block->z)})});
  std::erase_if(edits, [](const Edit &edit) { return edit.target.text == edit.replacement; });
  return edits;
}

} // namespace cudalaunch
