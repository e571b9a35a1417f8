#include "runtime_check/report/Patch.h"
#include "runtime_check/cli/Diff.h"
#include "runtime_check/cli/Patching.h"
#include "runtime_check/core/Edits.h"
#include "runtime_check/core/Process.h"
#include "runtime_check/report/Words.h"
#include "test/check/unit/Fixtures.h"

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Its name is also its description, and the text of its one edit.
Candidate change(const std::string &name, size_t offset, const std::string &kind = "rewrite") {
  return {.kind = kind, .description = name, .edits = {{"a.cu", 1, offset, 5, name}}};
}

class Choice : public testing::Test {
protected:
  void addSite(const std::string &kernel, const std::vector<Candidate> &candidates) {
    sites.push_back({.file = "a.cu",
                     .line = int(sites.size()) + 1,
                     .kernel = kernel,
                     .candidates = candidates});
  }

  /// The times of the original, and then of the candidates. Returns the first candidate's trial.
  Trial &replay(int site, const std::vector<double> &times) {
    journal.push_back({Event::Finished, site});
    std::vector<Trial> &trials = journal.back().replay.trials;
    for (int i = 0; i < std::ssize(times); ++i)
      trials.push_back({.origin = i == 0 ? Origin::Program : Origin::Linter,
                        .candidate = i == 0 ? std::nullopt : std::optional(i - 1),
                        .status = Status::Timed,
                        .microseconds = {times[i]}});
    return trials.at(1);
  }

  std::string chosen() {
    patch = choosePatch(sites, journal, [](const std::vector<Edit> &) { return ""; });
    std::vector<std::string> names(patch.changes.size());
    std::ranges::transform(patch.changes, names.begin(),
                           [](const TriedChange &one) { return one.row.candidate.description; });
    return join(names, " ");
  }

  std::vector<Site> sites;
  Journal journal;
  Patch patch;
};

TEST_F(Choice, TakesTheBestOfEachKernel) {
  addSite("a", {change("block", 0, "block"), change("rows", 10), change("pad", 20, "pad-tile")});
  addSite("b", {change("swap", 30, "swap-axes"), change("grid", 40, "grid")});
  addSite("c", {change("idle", 50)});
  replay(0, {100, 50, 10, 80});
  replay(1, {100, 60, 50});
  replay(2, {100, 99});
  EXPECT_EQ(chosen(), "rows grid");
  EXPECT_THAT(patch.leftOut, IsEmpty());
}

TEST_F(Choice, TheBestSavesMostOverAllInstances) {
  for (const char *kernel : {"k<int>", "k<float>"})
    addSite(kernel, {change("one", 0), change("two", 10)});
  replay(0, {100, 10, 50});
  replay(1, {1000, 900, 700});
  EXPECT_EQ(chosen(), "two");
}

TEST_F(Choice, HarmInAnyReplayLeavesAChangeOut) {
  for (const char *kernel : {"k<int>", "k<float>"})
    addSite(kernel, {change("one", 0), change("two", 10)});
  replay(0, {1000, 10, 500});
  // A shorter replay of the same launch is not even reported.
  for (const int site : {0, 1}) {
    replay(site, {100, 10, 50}).output = Output::Differs;
    EXPECT_EQ(chosen(), "two");
    journal.pop_back();
  }
  for (const Status status : {Status::Crashed, Status::Hung, Status::Refused}) {
    replay(1, {100, 10, 50}).status = status;
    EXPECT_EQ(chosen(), "two");
    journal.pop_back();
  }
  replay(1, {100, 120, 50});
  EXPECT_EQ(chosen(), "two");
  EXPECT_THAT(contentsOf(patch, sites).at(1),
              HasSubstr("left out: for k<float> at a.cu:2, one (block 1) runs at 0.83x"));
}

TEST_F(Choice, ACrashCountsThoughItsReplayNeverFinished) {
  addSite("k", {change("one", 0)});
  replay(0, {100, 10});
  const Trial crash{.origin = Origin::Linter, .candidate = 0, .status = Status::Crashed};
  journal.push_back({Event::TrialAborted, 0, "", {.symbol = "", .trials = {crash}}});
  EXPECT_EQ(chosen(), "");
}

TEST_F(Choice, NoiseAndAnUnverifiedOutputAreNeitherHarmNorProof) {
  addSite("k", {change("one", 0)});
  replay(0, {100, 10}).output = Output::Unverified;
  replay(0, {100, 103});
  replay(0, {3, 3.5});
  EXPECT_EQ(chosen(), "");
  EXPECT_EQ(summaryOf(patch), " is empty, since no change was confirmed");
  replay(0, {100, 10});
  EXPECT_EQ(chosen(), "one");
}

TEST_F(Choice, ARewriteIsKnownByItsNameWhereItsEditsAreOthers) {
  addSite("k<int>", {change("one", 0), change("one", 10)});
  replay(0, {100, 200, 10});
  EXPECT_EQ(chosen(), "one");
  addSite("k<float>", {change("one", 20)});
  replay(1, {100, 200});
  EXPECT_EQ(chosen(), "");
}

TEST_F(Choice, ABlockMayBeSlowInAnotherLaunchButNotWrong) {
  addSite("k", {change("here", 0, "block")});
  addSite("k", {change("there", 10, "block")});
  replay(0, {100, 50});
  Trial &other = replay(1, {100, 200});
  EXPECT_EQ(chosen(), "here");
  other.output = Output::Differs;
  EXPECT_EQ(chosen(), "");
}

TEST_F(Choice, OfTwoThatOverlapTheLesserGivesWayToItsNextBest) {
  addSite("a", {change("small", 0), change("next", 20)});
  addSite("b", {change("large", 4)});
  replay(0, {100, 10, 50});
  replay(1, {1000, 500});
  EXPECT_EQ(chosen(), "large next");
  EXPECT_EQ(patch.leftOut.at(0).reason, "its edits overlap those for b at a.cu:2");
}

TEST_F(Choice, AnEditThatTwoKernelsShareIsTakenOnceAndMustSuitBoth) {
  for (const char *kernel : {"a", "b"})
    addSite(kernel, {change("shared", 0, "block")});
  replay(0, {100, 50});
  Trial &other = replay(1, {100, 50});
  EXPECT_EQ(chosen(), "shared");
  EXPECT_THAT(patch.leftOut, IsEmpty());
  other.microseconds = {200};
  EXPECT_EQ(chosen(), "");
}

TEST_F(Choice, AGainWithoutEditsIsNamed) {
  addSite("k", {{.kind = "block"}});
  replay(0, {100, 50});
  EXPECT_EQ(chosen(), "");
  EXPECT_EQ(patch.leftOut.at(0).reason, "the linter has no edits for it");
}

TEST_F(Choice, ALaunchThatTheSameEditsChangeIsReplayedToo) {
  addSite("k<int>", {change("one", 0), {.kind = "block"}});
  addSite("k<float>", {change("one", 0)});
  addSite("other", {change("two", 10), {.kind = "block"}});
  sites[0].wanted = true;
  wantEditedSiblings(sites);
  EXPECT_TRUE(sites[1].wanted);
  EXPECT_FALSE(sites[2].wanted);
}

TEST(Edits, AddAndRemoveLines) {
  EXPECT_EQ(
      withEdits("a\nb\nc\n", {{"f", 2, 2, 2, ""}, {"f", 2, 2, 0, "x\ny\n"}, {"f", 4, 6, 0, "d"}}),
      "a\nx\ny\nc\nd");
  EXPECT_THAT([] { withEdits("abc", {{"f", 1, 0, 2, ""}, {"f", 1, 1, 2, ""}}); },
              failsWith("its edits overlap at f:1"));
}

TEST(Edits, OverlapOnlyInOneFileAndNotByTouching) {
  EXPECT_TRUE(overlap({{"f", 1, 4, 0, "a"}}, {{"f", 1, 4, 0, "b"}}));
  EXPECT_TRUE(overlap({{"f", 1, 4, 0, "a"}}, {{"f", 1, 2, 5, "b"}}));
  EXPECT_FALSE(overlap({{"f", 1, 0, 4, "a"}}, {{"f", 1, 4, 1, "b"}, {"g", 1, 0, 4, "b"}}));
}

TEST(Edits, TellAnotherTextByTheColumnOrTheOldText) {
  EXPECT_TRUE(isAsLinted("\xef\xbb\xbfx = 8;", {"f", 1, 7, 1, "256", 5}));
  EXPECT_TRUE(isAsLinted("ab\r\nx = 8;", {"f", 2, 8, 1, "256", 5}));
  EXPECT_FALSE(isAsLinted("abc\r\nx = 8;", {"f", 2, 8, 1, "256", 5}));
  EXPECT_TRUE(isAsLinted("x = 8;", {"f", 1, 4, 1, "256", 5, "8"}));
  EXPECT_FALSE(isAsLinted("x = 4;", {"f", 1, 4, 1, "256", 5, "8"}));
}

/// The folder is a repository, and patches are applied from its `src`.
class Diffs : public InFolder {
protected:
  void SetUp() override {
    InFolder::SetUp();
    fs::create_directories(folder / "src");
    ASSERT_TRUE(git({"init", "-q", ".."}).succeeded());
  }

  Exit git(std::vector<std::string> arguments) const {
    // A hook that runs the tests has set these for its own repository.
    arguments.insert(arguments.begin(), {"env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "git", "-c",
                                         "core.autocrlf=false"});
    return run({.arguments = arguments, .directory = folder / "src"});
  }

  LintReport reportWith(const std::vector<Edit> &edits) const {
    return {
        .directory = folder / "src",
        .sites = {
            {.file = "a.cu", .candidates = {{.kind = "block", .edits = edits}}, .wanted = true}}};
  }

  EditedFiles filesOf(const std::vector<Edit> &edits) const {
    return {reportWith(edits), folder / "src"};
  }
};

TEST_F(Diffs, GitAppliesThemToAnyTextUnderAnyName) {
  const std::vector<std::array<std::string, 3>> files = {
      {"plain.cu", "a\nb\nc\n", "a\nx\ny\nc\n"},
      {"two words.cu", "\xef\xbb\xbf\r\nb\r\nc\r\n", "\xef\xbb\xbf\r\nx\r\ny\r\nc\r\n"},
      {"d\xc3\xa9j\xc3\xa0 \"vu\"\t\\.cu", "a\nb", "a\nx\ny"},
      {"latin1.cu", "\xe9\nb\nc", "\xe9\n\nc"}};
  std::vector<Edit> edits;
  for (const auto &[name, before, after] : files) {
    writeFile(folder / "src" / name, before);
    const size_t at = before.find('b');
    edits.push_back({name, 2, at, 1, after.substr(at, after.size() + 1 - before.size())});
  }
  writeFile(folder / "fast.patch", filesOf(edits).diffOf(edits));
  const Exit applied = git({"apply", "../fast.patch"});
  EXPECT_TRUE(applied.succeeded()) << applied.output;
  for (const auto &[name, before, after] : files)
    EXPECT_EQ(readFile(folder / "src" / name), after) << name;
}

TEST_F(Diffs, NameTheRealFileFromTheWorkingDirectory) {
  writeFile(folder / "src/real.cu", "a\n");
  fs::create_symlink("real.cu", folder / "src/link.cu");
  const std::vector<Edit> edits = {{folder / "src/link.cu", 1, 0, 1, "b"}};
  EXPECT_THAT(linesOf(filesOf(edits).diffOf(edits)),
              ElementsAre("--- a/real.cu", "+++ b/real.cu", "@@ -1 +1 @@", "-a", "+b"));
  EXPECT_EQ(unifiedDiff("a.cu", "same", "same"), "");
  EXPECT_EQ(filesOf(edits).obstacleTo(edits), "");
  EXPECT_THAT(filesOf(edits).obstacleTo({{"../k.cuh", 1, 0, 0, ""}}),
              HasSubstr("outside the working directory"));
}

TEST_F(Diffs, AChangedOrMissingSourceIsRefused) {
  const std::vector<Edit> edits = {{"a.cu", 2, 2, 1, "x"}};
  EXPECT_THAT([&] { filesOf(edits).requireAsLinted(); }, failsWith("cannot read"));
  writeFile(folder / "src/a.cu", "new\na\nb\n");
  EXPECT_THAT([&] { filesOf(edits).requireAsLinted(); },
              failsWith("'a.cu' has changed since it was linted"));
  writeFile(folder / "src/a.cu", "a\nb\n");
  const EditedFiles files = filesOf(edits);
  EXPECT_NO_THROW(files.requireAsLinted());
  writeFile(folder / "src/a.cu", "a\nc\n");
  EXPECT_THAT([&] { files.diffOf(edits); }, failsWith("has changed since the check began"));
}

TEST_F(Diffs, NoSourceIsOverwritten) {
  const LintReport report = reportWith({{"kernel.in", 1, 0, 0, ""}});
  writeFile(folder / "src/kernel.in", "");
  writeFile(folder / "other.cu", "");
  fs::create_symlink("other.cu", folder / "link.patch");
  for (const char *name : {"src/kernel.in", "link.patch", "new.cpp"})
    EXPECT_THAT([&] { requireNoSource(folder / name, report); }, failsWith("would overwrite"));
  EXPECT_NO_THROW(requireNoSource(folder / "fast.patch", report));
}

} // namespace
} // namespace cudalaunch::check
