#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>
#include <string>

namespace cudalaunch {

struct ProcessResult {
  int status = 0;
  std::string output, errors;
};

/// Runs the program with nothing on its standard input. `arguments` start with its name. Fails when
/// it cannot start or is killed.
llvm::Expected<ProcessResult> runAndCapture(llvm::StringRef program,
                                            llvm::ArrayRef<llvm::StringRef> arguments);

} // namespace cudalaunch
