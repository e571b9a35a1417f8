#include "lint/rewrite/Partial.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {

std::string Partial::fold(const std::string &value) const {
  static const std::map<Op, const char *> kSigns{
      {Op::Add, "+"}, {Op::Mul, "*"}, {Op::And, "&"}, {Op::Or, "|"}, {Op::Xor, "^"}};
  if (kSigns.contains(op))
    return llvm::formatv("{0} {1}= {2};", name, kSigns.at(op), value);
  // `min` and `max` take any other type, a template's or a macro's too.
  const bool isReal = typeText == "float" || typeText == "double";
  return llvm::formatv("{0} = {1}{2}{3}({0}, {4});", name, isReal ? "f" : "",
                       op == Op::Min ? "min" : "max", typeText == "float" ? "f" : "", value);
}

Editor::Lines Partial::shuffled(const std::string &mask, int64_t lanes,
                                const std::string &offset) const {
  return {llvm::formatv("for (int {0} = {1}; {0} > 0; {0} /= 2)", offset, lanes / 2),
          "\t" + fold(llvm::formatv("__shfl_xor_sync({0}, {1}, {2})", mask, name, offset))};
}

} // namespace cudalaunch
