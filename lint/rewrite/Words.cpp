#include "lint/rewrite/Words.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {
namespace {

bool isInWord(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

} // namespace

bool hasWord(llvm::StringRef text, llvm::StringRef name) {
  for (size_t at = text.find(name); !name.empty() && at != llvm::StringRef::npos;
       at = text.find(name, at + 1))
    if ((at == 0 || (!isInWord(text[at - 1]) && text[at - 1] != '.')) &&
        (at + name.size() == text.size() || !isInWord(text[at + name.size()])))
      return true;
  return false;
}

std::string asOperand(llvm::StringRef text) {
  int depth = 0;
  const bool isSingle = llvm::all_of(text, [&](char letter) {
    depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
    return depth > 0 || llvm::isAlnum(letter) || llvm::is_contained("_.:)", letter);
  });
  return isSingle ? text.str() : "(" + text.str() + ")";
}

} // namespace cudalaunch
