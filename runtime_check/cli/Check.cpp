#include "runtime_check/cli/Check.h"

#include "runtime_check/cli/Build.h"
#include "runtime_check/cli/Diff.h"
#include "runtime_check/cli/Harness.h"
#include "runtime_check/cli/Installation.h"
#include "runtime_check/cli/Patching.h"
#include "runtime_check/cli/Scratch.h"
#include "runtime_check/cli/Supervise.h"
#include "runtime_check/core/Serialize.h"
#include "runtime_check/core/Support.h"
#include "runtime_check/report/Patch.h"
#include "runtime_check/report/Words.h"

#include <algorithm>
#include <cmath>
#include <future>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

void requireNvcc(const std::string &nvcc) {
  try {
    run({{nvcc, "--version"}});
  } catch (const Error &error) {
    throw Error(error.what() + std::string("; install the CUDA Toolkit, or name it with --nvcc"));
  }
}

LintReport lint(const Options &options, const std::string &target) {
  const fs::path beside = ownFolder() / "cudalaunch-lint";
  std::vector<std::string> command = {!options.linter.empty() ? options.linter
                                      : fs::exists(beside)    ? beside.string()
                                                              : "cudalaunch-lint",
                                      "--format=json", "--fail-on=never", "--ptxas",
                                      "--gpu=" + (options.gpu.empty() ? target : options.gpu)};
  // Only whole numbers bear on sizes.
  for (const auto &[name, value] : options.values)
    if (value == std::floor(value))
      command.insert(command.end(), {"--set", format("%s=%.0f", name.c_str(), value)});
  command.insert(command.end(), options.sources.begin(), options.sources.end());
  command.emplace_back("--");
  command.insert(command.end(), options.nvccFlags.begin(), options.nvccFlags.end());
  const Exit exit = run({command, Streams::CaptureOutput});
  if (!exit.succeeded())
    throw Error("the linter " + exit.describe());
  return parseLintReport(exit.output, "the linter's output");
}

void runProgram(std::vector<std::string> command, Plan plan, const Options &options,
                Results &results) {
  command.insert(command.end(), options.programArguments.begin(), options.programArguments.end());
  // The grid of a kernel that the linter saw no launch of goes with an assumed block.
  for (Site &site : plan.sites)
    if (!site.launched)
      site.grid = {};
  const Streams streams =
      options.format == Format::Text ? Streams::Inherit : Streams::OutputToStderr;
  const auto [exit, runs] = supervise({command, streams}, plan, library());
  results.programRuns = runs;
  if (!exit.succeeded())
    results.programFailure = exit.describe();
}

/// One process for each kernel, so that one which crashes on made-up data costs no other.
void runHarnesses(const Plan &plan, const Built &built, const Options &options) {
  std::vector<std::string> requests;
  bool anyComplete = false;
  for (int i = 0; i < std::ssize(plan.sites) && !wasInterrupted(); ++i) {
    Site site = plan.sites[i];
    if (!site.wanted)
      continue;
    if (const std::string request = completeForHarness(site, options); !request.empty()) {
      record(plan.journal, {Event::Skipped, i, request});
      if (const std::string line = site.kernel + ": " + request;
          !std::ranges::count(requests, line))
        requests.push_back(line);
      continue;
    }
    anyComplete = true;
    Plan alone{plan.settings, plan.journal, std::vector<Site>(i)};
    alone.sites.push_back(site);
    const std::string siteFile = plan.journal + ".site";
    writeFile(siteFile, serialize(site));
    std::vector<std::string> command = {helper(), "launch", siteFile};
    command.insert(command.end(), built.images.begin(), built.images.end());
    if (const Exit exit = supervise({command}, alone, library()).exit; !exit.succeeded())
      record(plan.journal, {Event::Failed, i, lastLine(exit)});
  }
  if (!anyComplete && !requests.empty())
    throw Error("there is no main to take arguments from; " + join(requests, "; "));
}

bool anyWanted(const LintReport &report) {
  return std::ranges::any_of(report.sites, &Site::wanted);
}

} // namespace

Results check(const Options &options) {
  Results results{.report = {}, .settings = options.settings};
  LintReport &report = results.report;
  if (!options.report.empty())
    report = parseLintReport(readFile(options.report), "'" + options.report + "'");
  const bool fromSource = !options.sources.empty();
  for (const std::string &source : options.sources)
    readFile(source);
  if (fromSource)
    requireNvcc(options.nvcc);
  const bool wantsPatch = !options.patchFile.empty();
  if (wantsPatch)
    requireDiff();
  const Card card = askHelper("probe");
  results.gpu = card.name;

  const std::string target = format("sm_%d%d", card.major, card.minor);
  if (options.report.empty())
    report = lint(options, target);
  // Of a kernel that nothing launches, the linter can only make notes.
  const bool onlyKernels = fromSource && std::ranges::none_of(report.sites, &Site::launched);
  selectFindings(report, options.notes, options.all || onlyKernels);
  results.anyGainCounts =
      options.all || onlyKernels || wantsPatch || !options.settings.blocks.empty();
  if (wantsPatch) {
    requireNoSource(options.patchFile, report);
    wantEditedSiblings(report.sites);
  }
  const EditedFiles editedFiles(report, fs::current_path());
  if (wantsPatch && !options.report.empty())
    editedFiles.requireAsLinted();

  const Scratch scratch;
  catchInterrupts();
  const std::string journal = scratch.path / "journal";
  writeFile(journal, "");
  if (anyWanted(report)) {
    const Compiler compiler = compilerFor(options.nvcc, options.nvccFlags, target, scratch.path);
    if (fromSource)
      tell("building " + join(options.sources, ", "));
    std::future<Built> building = std::async(std::launch::async, build, compiler, options.sources);
    buildChangedKernels(compiler, report, !fromSource);
    const Built built = building.get();
    if (wasInterrupted())
      throw Error("interrupted");

    const Plan plan{options.settings, journal, report.sites};
    if (fromSource && built.program.empty())
      runHarnesses(plan, built, options);
    else
      runProgram(fromSource ? std::vector{built.program} : options.program, plan, options, results);
  }
  const Journal events = readJournal(journal);
  if (const std::string skips = skipsIn(events); !skips.empty())
    tell(skips);
  judge(results, events);
  if (wantsPatch)
    addPatch(results, events, editedFiles, options.patchFile);
  if (options.format == Format::Html || !options.htmlFile.empty())
    addDiffs(results, editedFiles);
  return results;
}

Card calibrate() { return askHelper("calibrate"); }

} // namespace cudalaunch::check
