#include "runtime_check/cli/Harness.h"
#include "runtime_check/cli/Overlay.h"
#include "runtime_check/cli/Supervise.h"
#include "runtime_check/core/Elf.h"
#include "runtime_check/core/Journal.h"
#include "runtime_check/core/Ptx.h"
#include "runtime_check/core/Serialize.h"
#include "runtime_check/core/Turn.h"
#include "test/check/unit/Fixtures.h"

#include <fstream>
#include <sys/wait.h>
#include <thread>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A shell script plays the program: it writes `entries` to the journal on its first run.
class Supervision : public InFolder {
protected:
  Supervised play(const Journal &entries, const std::string &firstEnd) {
    const Plan plan{{}, folder / "journal", {{.file = "a.cu"}}};
    writeFile(plan.journal, "");
    for (const Entry &entry : entries)
      record(folder / "entries", entry);
    const std::string script =
        "test -s journal && exit 0; test $CUDA_INJECTION64_PATH = lib && cat entries >> journal; ";
    return supervise({.arguments = {"sh", "-c", script + firstEnd}, .directory = folder}, plan,
                     "lib");
  }
};

TEST_F(Supervision, AnAbortRunsTheProgramAgain) {
  const Supervised run = play({{Event::Started}, {Event::TrialAborted}}, "exit 1");
  EXPECT_EQ(run.runs, 2);
  EXPECT_TRUE(run.exit.succeeded());
}

TEST_F(Supervision, TheProgramsOwnFailureDoesNot) {
  const Supervised run = play({{Event::Started}, {Event::Finished}}, "exit 7");
  EXPECT_EQ(run.runs, 1);
  EXPECT_EQ(run.exit.describe(), "exited with status 7");
}

TEST_F(Supervision, DeathDuringAReplayRulesTheSiteOut) {
  EXPECT_EQ(play({{Event::Started}}, "kill -KILL $$").runs, 2);
  const Entry last = readJournal(folder / "journal").back();
  EXPECT_EQ(last.event, Event::SiteAborted);
  EXPECT_THAT(last.text, HasSubstr("signal 9"));
}

TEST_F(Supervision, AnAbortEndsTheProcessesThatWouldWait) {
  // The child has no environment to be known by, and neither heeds SIGTERM.
  const auto start = std::chrono::steady_clock::now();
  record(folder / "abort", {Event::TrialAborted});
  const Supervised run =
      play({{Event::Started}},
           "trap '' TERM; env -i sleep 100 & echo $! > child; cat abort >> journal; wait");
  EXPECT_EQ(run.runs, 2);
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(50));
  std::string command;
  std::ifstream("/proc/" + linesOf(readFile(folder / "child")).at(0) + "/cmdline") >> command;
  EXPECT_EQ(command, "");
}

TEST_F(Supervision, AChildThatOutlivesTheProgramFinishesItsReplay) {
  const Plan plan{{}, folder / "journal", {{.file = "a.cu"}}};
  writeFile(plan.journal, "");
  const pid_t child = fork();
  if (child == 0) {
    const Turn turn(plan.journal);
    record(plan.journal, {Event::Started});
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    record(plan.journal, {Event::Finished});
    _exit(0);
  }
  const Command command{.arguments = {"sh", "-c", "until test -s journal; do sleep 0.01; done"},
                        .directory = folder};
  EXPECT_EQ(supervise(command, plan, "lib").runs, 1);
  EXPECT_EQ(readJournal(plan.journal).back().event, Event::Finished);
  waitpid(child, nullptr, 0);
}

TEST_F(Supervision, ABrokenLibraryIsTheCheckersFailure) {
  EXPECT_THAT([&] { play({{Event::Broken, 0, "CUPTI refused"}}, ""); }, failsWith("CUPTI refused"));
}

TEST_F(Supervision, AHalfWrittenEntryIsLeftOut) {
  writeFile(folder / "journal", serialize(Entry{Event::Started}) + "\n{\"ev");
  EXPECT_EQ(readJournal(folder / "journal").size(), 1);
}

TEST(Output, IsCaughtOnlyDuringTheWork) {
  EXPECT_EQ(outputDuring([] {
              printf("before, ");
              EXPECT_THAT([] { outputDuring([] { throw Error(std::to_string(puts("inner"))); }); },
                          testing::Throws<Error>());
              printf("after");
            }),
            "before, after");
}

class Overlays : public InFolder {
protected:
  void SetUp() override {
    InFolder::SetUp();
    fs::create_directories(folder / "src");
    fs::create_directories(folder / "include");
    writeFile(folder / "src/a.cu", "main");
    writeFile(folder / "include/k.cuh", kText);
  }

  const std::string kText = "\xef\xbb\xbf//\r\nt[x][y];\r\n";
};

TEST_F(Overlays, EditACopyAndLeaveTheFile) {
  const Overlay overlay(folder / "scratch",
                        {{"include/k.cuh", 2, 9, 1, "row"}, {"include/k.cuh", 2, 12, 1, "x"}},
                        folder);
  const fs::path source = overlay.pathOf(folder / "src/a.cu");
  EXPECT_EQ(readFile(source), "main");
  EXPECT_EQ(readFile(source.parent_path() / "../include/k.cuh"),
            "\xef\xbb\xbf//\r\nt[row][x];\r\n");
  EXPECT_EQ(readFile(folder / "include/k.cuh"), kText);

  const std::string include = folder / "include", other = "-I" + (folder / "src").string();
  EXPECT_EQ(overlay.redirect("-I" + include), "-I" + overlay.pathOf(include).string());
  EXPECT_EQ(overlay.redirect(other), other);
}

TEST_F(Overlays, RefuseEditsForAnotherText) {
  for (const Edit &edit : {Edit{"include/k.cuh", 1, 9, 1, ""}, Edit{"include/k.cuh", 2, 9, 99, ""}})
    EXPECT_THAT([&] { Overlay(folder / "scratch", {edit}, folder); },
                failsWith("has changed since it was linted"));
}

TEST(Harness, AsksForWhatIsMissingByName) {
  Site site{.file = "a.cu",
            .grid = {9, 1, 1},
            .block = {8, 1, 1},
            .sharedBytes = 0,
            .parameters = {{.name = "in", .kind = ParameterKind::Pointer, .elementBytes = 8},
                           {.name = "gain", .kind = ParameterKind::Float, .bytes = 4}},
            .missing = {"n"}};
  Options options;
  EXPECT_EQ(completeForHarness(site, options), "give --set n=VALUE --set gain=VALUE");
  site.missing.clear();
  options.values["gain"] = 0.5;
  EXPECT_EQ(completeForHarness(site, options), "give --elements in=COUNT");
  options.elements["in"] = 10;
  EXPECT_EQ(completeForHarness(site, options), "");
  EXPECT_EQ(site.parameters[0].extentBytes, 80);
  site.parameters.push_back({.name = "config"});
  EXPECT_THAT(completeForHarness(site, options), HasSubstr("'config'"));
}

TEST(Harness, AsksForTheFieldsOfAStruct) {
  const Parameter rows{.name = "m.rows", .kind = ParameterKind::Integer, .bytes = 4};
  const Parameter data{
      .name = "m.data", .kind = ParameterKind::Pointer, .bytes = 8, .elementBytes = 4, .offset = 8};
  Site site{.file = "a.cu",
            .grid = {9, 1, 1},
            .block = {8, 1, 1},
            .sharedBytes = 0,
            .parameters = {{.name = "m", .bytes = 16, .fields = {rows, data}}}};
  Options options;
  EXPECT_EQ(completeForHarness(site, options), "give --set m.rows=VALUE");
  options.values["m.rows"] = 5;
  options.elements["m.data"] = 10;
  EXPECT_EQ(completeForHarness(site, options), "");
  EXPECT_EQ(site.parameters[0].fields[1].extentBytes, 40);
  site.parameters[0].fields[1].offset = 12;
  EXPECT_THAT(completeForHarness(site, options), HasSubstr("'m.data'"));
}

TEST(Ptx, SwapsXAndYOnly) {
  EXPECT_EQ(withAxesSwapped("%tid.x %tid.y %ntid.x %ctaid.y %nctaid.x %tid.z v.x"),
            "%tid.y %tid.x %ntid.y %ctaid.x %nctaid.y %tid.z v.x");
}

TEST(Elf, ReadsAProgramAndRefusesAPiece) {
  const std::string self = readFile("/proc/self/exe");
  EXPECT_THAT(elfSymbols(self), testing::Contains(testing::FieldsAre(
                                    "main", testing::StartsWith(".text"), true, testing::_)));
  EXPECT_THAT(std::string(elfSection(self, ".rodata")), HasSubstr("a string that is only here"));
  EXPECT_THAT([&] { elfSymbols(self.substr(0, 1000)); }, failsWith("cut short"));
}

} // namespace
} // namespace cudalaunch::check
