// Names that no token spells, since a macro puts them together.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace cudalaunch {

inline bool isInWord(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

/// Whether `##` can make the name from two or more of the tokens.
bool canBePasted(llvm::StringRef name, const llvm::StringSet<> &tokens);

/// Whether a source text may make the name with `##`, be it through a macro of another file.
bool mayPaste(llvm::StringRef text, llvm::StringRef name);

} // namespace cudalaunch
