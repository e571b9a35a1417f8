#include "lint/parse/TokenPasting.h"

#include <llvm/ADT/Sequence.h>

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
  llvm::StringSet<> tokens;
  for (const char *end = text.begin(); end != text.end();) {
    const char *begin = std::find_if(end, text.end(), isInWord);
    end = std::find_if_not(begin, text.end(), isInWord);
    if (const std::string_view token(begin, end);
        std::string_view(name).find(token) != std::string_view::npos)
      tokens.insert(token);
  }
  return canBePasted(name, tokens);
}

} // namespace cudalaunch
