#include "lint/workspace/Changes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <climits>

#include "lint/support/Process.h"

namespace cudalaunch {
namespace {

using llvm::StringRef;

llvm::Expected<std::string> git(StringRef folder, std::vector<StringRef> arguments) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("git");
  if (!program)
    return llvm::createStringError("there is no git on PATH");

  arguments.insert(arguments.begin(), {"git", "-C", folder, "-c", "core.quotePath=false"});
  llvm::Expected<ProcessResult> result = runAndCapture(*program, arguments);
  if (!result)
    return result.takeError();
  if (result->status != 0)
    return llvm::createStringError("git says: " + StringRef(result->errors).split('\n').first);
  return std::move(result->output);
}

/// git ends a name that holds spaces with a tab, and quotes one that holds quotes or backslashes.
std::string unquoted(StringRef name) {
  name.consume_back("\t");
  if (!name.consume_front("\"") || !name.consume_back("\""))
    return name.str();
  std::string plain;
  for (; !name.empty(); name = name.substr(1)) {
    const bool isEscaped = name.size() > 1 && name.consume_front("\\");
    plain += isEscaped && name.front() == 't' ? '\t' : name.front();
  }
  return plain;
}

} // namespace

llvm::Expected<Changes> Changes::since(const std::string &revision, const std::string &folder) {
  std::string top;
  if (llvm::Error error = git(folder, {"rev-parse", "--show-toplevel"}).moveInto(top))
    return error;
  top = StringRef(top).rtrim('\n').str() + "/";
  // Every option that a user's git config could set otherwise is spelled out.
  llvm::Expected<std::string> diff =
      git(top, {"diff", "--merge-base", "--unified=0", "--inter-hunk-context=0", "--find-renames",
                "--ignore-space-change", "--no-color", "--no-ext-diff", "--no-textconv",
                "--no-prefix", "--output-indicator-new=>", "--end-of-options", revision, "--"});
  if (!diff)
    return llvm::createStringError(toString(diff.takeError()) +
                                   " (a shallow clone must fetch the history back to it)");
  llvm::Expected<std::string> untracked =
      git(top, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!untracked)
    return untracked.takeError();
  Changes changes;
  changes.readDiff(*diff, top);
  for (const StringRef file : llvm::split(*untracked, '\0'))
    changes.ranges_.emplace(top + file.str(), std::pair(1, INT_MAX));
  return changes;
}

void Changes::readDiff(StringRef diff, const std::string &top) {
  std::string file;
  for (StringRef line : llvm::split(diff, '\n')) {
    if (line.consume_front("+++ ")) {
      file = top + unquoted(line);
    } else if (line.starts_with("@@ ")) {
      StringRef added = line.split('+').second;
      int first = 0;
      int count = 1;
      if (!added.consumeInteger(10, first) &&
          !(added.consume_front(",") && added.consumeInteger(10, count)) && count > 0)
        ranges_.emplace(file, std::pair(first, first + count - 1));
    }
  }
}

bool Changes::touch(const std::string &file, int firstLine, int lastLine) const {
  return llvm::any_of(llvm::make_range(ranges_.equal_range(file)), [&](const auto &range) {
    return range.second.first <= lastLine && firstLine <= range.second.second;
  });
}

} // namespace cudalaunch
