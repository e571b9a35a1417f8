#include "lint/support/Process.h"

#include "lint/support/TextFile.h"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

namespace cudalaunch {

llvm::Expected<ProcessResult> runAndCapture(llvm::StringRef program,
                                            llvm::ArrayRef<llvm::StringRef> arguments) {
  std::array<llvm::SmallString<128>, 2> files;
  std::array<llvm::FileRemover, 2> removers;
  for (size_t i = 0; i < files.size(); ++i) {
    if (const auto error = llvm::sys::fs::createTemporaryFile("cudalaunch", "txt", files[i]))
      return llvm::createStringError("cannot create a temporary file: " + error.message());
    removers[i].setFile(files[i]);
  }
  std::string trouble;
  ProcessResult result;
  result.status = llvm::sys::ExecuteAndWait(program, arguments, std::nullopt,
                                            {llvm::StringRef(), files[0].str(), files[1].str()}, 0,
                                            0, &trouble);
  if (!trouble.empty())
    return llvm::createStringError(trouble);
  if (llvm::Error error = readTextFile(files[0].str().str()).moveInto(result.output))
    return error;
  if (llvm::Error error = readTextFile(files[1].str().str()).moveInto(result.errors))
    return error;
  return result;
}

} // namespace cudalaunch
