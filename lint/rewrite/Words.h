// What an edit needs to know of C++ text.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace cudalaunch {

/// Whether the name stands in the text as a whole word.
bool hasWord(llvm::StringRef text, llvm::StringRef name);
/// The text, in parentheses unless it is a single name, number, member or call.
std::string asOperand(llvm::StringRef text);

} // namespace cudalaunch
