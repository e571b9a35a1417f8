#include "runtime_check/cli/Supervise.h"

#include "runtime_check/cli/Leftovers.h"
#include "runtime_check/core/Journal.h"
#include "runtime_check/core/Serialize.h"
#include "runtime_check/core/Support.h"
#include "runtime_check/core/Turn.h"
#include "runtime_check/report/Words.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <future>
#include <set>
#include <utility>

namespace cudalaunch::check {
namespace {

using namespace std::chrono_literals;

volatile std::sig_atomic_t interrupted = 0;

bool isAbort(const Entry &entry) {
  return entry.event == Event::TrialAborted || entry.event == Event::SiteAborted;
}

void tellProgress(const Entry &entry, const Plan &plan) {
  // Skipped launches are summed up at the end.
  if (entry.event != Event::Started && entry.event != Event::Finished && !isAbort(entry))
    return;
  const Site &site = plan.sites.at(entry.site);
  const std::string subject = placeOf(site.file, site.line) + ": " + site.kernel + ": ";
  if (entry.event == Event::Started)
    tell(subject + "replaying a launch with a block of " + entry.text);
  else if (entry.event == Event::Finished)
    tell(subject + format("done in %.1f s, with %.0f MiB saved and restored", entry.replay.seconds,
                          double(entry.replay.savedBytes) / (1 << 20)));
  else
    tell(subject + entry.text);
}

/// The sites whose replay began and never ended.
std::set<int> unfinished(const Journal &journal) {
  std::set<int> sites;
  for (const Entry &entry : journal)
    if (entry.event == Event::Started)
      sites.insert(entry.site);
    else if (entry.event == Event::Finished || entry.event == Event::Failed || isAbort(entry))
      sites.erase(entry.site);
  return sites;
}

} // namespace

Supervised supervise(Command command, const Plan &plan, const std::string &library) {
  Journal journal = readJournal(plan.journal);
  uintmax_t bytesSeen = 0;
  const auto catchUp = [&] {
    const uintmax_t bytes = std::filesystem::file_size(plan.journal);
    if (std::exchange(bytesSeen, bytes) == bytes)
      return;
    const size_t told = journal.size();
    journal = readJournal(plan.journal);
    for (size_t i = told; i < journal.size(); ++i)
      tellProgress(journal[i], plan);
  };

  // Each failure rules out a trial or a site, so this ends.
  for (int runs = 1;; ++runs) {
    const std::string planFile = plan.journal + format(".plan%d", runs);
    const std::string setting = kPlanVariable + ("=" + planFile);
    writeFile(planFile, serialize(plan));
    command.environment = {"CUDA_INJECTION64_PATH=" + library, setting};
    const auto abortsBefore = std::ranges::count_if(journal, isAbort);
    const auto mustRepeat = [&] { return std::ranges::count_if(journal, isAbort) > abortsBefore; };

    std::future<Exit> running = std::async(std::launch::async, run, command);
    while (!mustRepeat() && running.wait_for(100ms) == std::future_status::timeout)
      catchUp();
    {
      // A child may still be in a replay, which is left to finish. No other starts without a plan.
      const Turn turn(plan.journal);
      std::filesystem::remove(planFile);
    }
    catchUp();
    if (mustRepeat())
      endProcessesWith(setting);
    const Exit exit = running.get();
    for (const int site : unfinished(journal))
      record(plan.journal,
             {Event::SiteAborted, site, "the program " + exit.describe() + " during the replay"});
    catchUp();

    if (const auto broken = std::ranges::find(journal, Event::Broken, &Entry::event);
        broken != journal.end())
      throw Error(broken->text);
    if (!mustRepeat() || wasInterrupted())
      return {exit, runs};
    endProcessesWith(setting);
    tell("running the program again without that; its side effects repeat");
  }
}

void catchInterrupts() {
  // Unlike SIG_IGN, a handler does not pass to the child.
  std::signal(SIGINT, [](int) { interrupted = 1; });
}

bool wasInterrupted() { return interrupted != 0; }

} // namespace cudalaunch::check
