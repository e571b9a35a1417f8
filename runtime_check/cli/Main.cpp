#include "runtime_check/cli/Check.h"
#include "runtime_check/cli/Patching.h"
#include "runtime_check/cli/Record.h"
#include "runtime_check/core/Support.h"
#include "runtime_check/report/Formats.h"
#include "runtime_check/report/Words.h"

#include <cstring>
#include <filesystem>
#include <unistd.h>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

constexpr int kNoGain = 0, kGain = 1, kFailure = 2, kProgramFailed = 3;

void print(const std::string &text) {
  if (fwrite(text.data(), 1, text.size(), stdout) != text.size() || fflush(stdout) != 0)
    throw Error(format("cannot write the results: %s", strerror(errno)));
}

/// Before the run, whose results would otherwise be lost.
void requireWritable(const std::string &file, const Options &options) {
  if (file.empty())
    return;
  std::vector<std::string> inputs = options.sources;
  inputs.push_back(options.report);
  inputs.push_back(options.program.empty() ? "" : options.program.front());
  for (const std::string &input : inputs)
    if (std::error_code ignored; fs::equivalent(file, input, ignored))
      throw Error("'" + file + "' is an input, and would be overwritten");
  if (fs::is_directory(file))
    throw Error("cannot write '" + file + "': it is a folder");
  // A recording is written beside the file that it replaces.
  const bool inPlace = file == options.recordFile ? fs::is_other(file) : fs::exists(file);
  const fs::path place =
      inPlace ? fs::path(file) : fs::weakly_canonical(fs::absolute(file)).parent_path();
  if (access(place.c_str(), W_OK) != 0)
    throw Error("cannot write '" + file + "': " + strerror(errno));
}

void requireOwnFileForPatch(const Options &options) {
  if (options.patchFile.empty())
    return;
  requireNoSource(options.patchFile, {});
  // A pipe has no path of its own.
  std::error_code ignored;
  const fs::path patch = fs::weakly_canonical(fs::absolute(options.patchFile), ignored);
  for (const std::string &other : {options.jsonFile, options.htmlFile})
    if (!other.empty() && !patch.empty() &&
        fs::weakly_canonical(fs::absolute(other), ignored) == patch)
      throw Error("'" + other + "' cannot hold both the patch and the results");
}

int runCheck(const Options &options) {
  const Results results = check(options);
  if (!options.jsonFile.empty())
    writeFile(options.jsonFile, toJson(results));
  if (!options.htmlFile.empty())
    writeFile(options.htmlFile, toHtml(results));
  if (results.patch)
    writeFile(options.patchFile, results.patch->diff);
  print(options.format == Format::Json   ? toJson(results)
        : options.format == Format::Html ? toHtml(results)
                                         : toText(results, options.color));
  if (results.patch && options.format != Format::Text)
    tell(summaryOf(*results.patch));
  if (results.patch && !results.patch->failure.empty())
    throw Error("no patch could be made: " + results.patch->failure);
  if (!results.programFailure.empty()) {
    tell("the program itself " + results.programFailure);
    return kProgramFailed;
  }
  return results.hasGain() ? kGain : kNoGain;
}

int perform(const Options &options) {
  for (const std::string &file : {options.jsonFile, options.htmlFile, options.patchFile,
                                  options.profileFile, options.recordFile})
    requireWritable(file, options);
  requireOwnFileForPatch(options);
  if (options.task == Task::Check)
    return runCheck(options);
  if (options.task == Task::Record)
    return recordProgram(options);
  if (options.task == Task::Help)
    print(helpText());
  else if (options.task == Task::Version)
    print("cudalaunch-check " CUDALAUNCH_VERSION "\n");
  else if (options.profileFile.empty())
    print(toProfile(calibrate()));
  else
    writeFile(options.profileFile, toProfile(calibrate()));
  return EXIT_SUCCESS;
}

} // namespace
} // namespace cudalaunch::check

int main(int argc, char **argv) {
  using namespace cudalaunch::check;
  try {
    return perform(readOptions({argv, argv + argc}));
  } catch (const std::exception &error) {
    tell(std::string("error: ") + error.what());
    return kFailure;
  }
}
