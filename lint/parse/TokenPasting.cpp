#include "lint/parse/TokenPasting.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalaunch {

bool canBePasted(llvm::StringRef name, const llvm::StringSet<> &tokens) {
  // Whether the name's first so many letters can be put together.
  std::vector<bool> isMade{true};
  for (size_t end = 1; end <= name.size(); ++end)
    isMade.push_back(
        llvm::any_of(llvm::seq<size_t>(end == name.size() ? 1 : 0, end), [&](size_t start) {
          return isMade[start] && tokens.contains(name.slice(start, end));
        }));
  return isMade.back();
}

bool mayPaste(llvm::StringRef text, llvm::StringRef name) {
  const auto isLetter = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
  llvm::StringSet<> tokens;
  while (!(text = text.drop_until(isLetter)).empty()) {
    const llvm::StringRef token = text.take_while(isLetter);
    if (name.contains(token))
      tokens.insert(token);
    text = text.drop_front(token.size());
  }
  return canBePasted(name, tokens);
}

} // namespace cudalaunch
