#include "runtime_check/cli/Diff.h"

#include "runtime_check/cli/Scratch.h"
#include "runtime_check/core/Process.h"

#include <algorithm>

namespace cudalaunch::check {
namespace {

/// As git spells a name in a header.
std::string headerName(const std::string &name) {
  const auto isSpecial = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  if (std::ranges::none_of(name, isSpecial))
    return name.find(' ') == std::string::npos ? name : name + '\t';
  std::string quoted;
  for (const char c : name)
    quoted += isSpecial(c) ? format("\\%03o", c) : std::string(1, c);
  return '"' + quoted + '"';
}

} // namespace

void requireDiff() {
  try {
    run({{"diff", "--version"}});
  } catch (const Error &error) {
    throw Error(error.what() + std::string("; install diffutils"));
  }
}

std::string unifiedDiff(const std::filesystem::path &path, const std::string &before,
                        const std::string &after) {
  if (before == after)
    return "";
  const Scratch scratch;
  writeFile(scratch.path / "a", before);
  writeFile(scratch.path / "b", after);
  const Exit exit = run({.arguments = {"diff", "-a", "-u", "a", "b"},
                         .streams = Streams::CaptureOutput,
                         .environment = {"LC_ALL=C"},
                         .directory = scratch.path});
  const size_t hunks = exit.output.find("\n@@ ");
  if (exit.status != 1 || hunks == std::string::npos)
    throw Error("diff " + exit.describe() + " for '" + path.string() + "'");
  // Under a `diff --git` line, git would take the paths from the top of the repository.
  return "--- " + headerName("a/" + path.relative_path().string()) + "\n+++ " +
         headerName("b/" + path.relative_path().string()) + exit.output.substr(hunks);
}

} // namespace cudalaunch::check
