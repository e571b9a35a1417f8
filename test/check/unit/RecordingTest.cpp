#include "runtime_check/cli/Options.h"
#include "runtime_check/cli/Sources.h"
#include "runtime_check/core/ArgumentSpeller.h"
#include "runtime_check/core/Backlog.h"
#include "runtime_check/core/Serialize.h"
#include "runtime_check/report/Formats.h"
#include "test/check/unit/Fixtures.h"

#include <sys/mman.h>

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using Hex = std::vector<std::string>;

void launch(Tally &tally, int64_t blocks, const Arguments &arguments, int64_t nanoseconds = 1) {
  tally.add("k", 32, 0, {{blocks, 1, 1}, {256, 1, 1}}, arguments, {1, nanoseconds});
}

TEST(Recordings, HaveTheDocumentedForm) {
  Tally tally;
  launch(tally, 2, std::nullopt, 250);
  launch(tally, 4, Hex{"e8030000"}, 1000);
  launch(tally, 4, Hex{"e8030000"}, 500);
  Recording recording =
      deserialize<Part>(serialize(Part{.recording = {"Card", tally.kernels()}})).recording;
  recording.kernels[0].definitions = {"ab"};
  EXPECT_EQ(toJson(recording),
            R"({"version":1,"gpu":"Card","kernels":[{"symbol":"k","registers":32,)"
            R"("static_shared_bytes":0,"definitions":["ab"],"count":3,"microseconds":1.75,)"
            R"("launches":[{"grid":[4,1,1],"block":[256,1,1],"dynamic_shared_bytes":0,)"
            R"("arguments":["e8030000"],"count":2,"microseconds":1.5},)"
            R"({"grid":[2,1,1],"block":[256,1,1],"dynamic_shared_bytes":0,)"
            R"("arguments":null,"count":1,"microseconds":0.25}]}]})"
            "\n");
}

TEST(Recordings, MergeArgumentsOnlyWhenTheyKeepVarying) {
  Tally tally;
  const auto step = [&](int i) { launch(tally, 1, Hex{format("01000000%08x", i), "61"}); };
  for (int i = 0; i < 16; ++i)
    step(i);
  EXPECT_THAT(tally.kernels()[0].launches, SizeIs(16));
  launch(tally, 1, std::nullopt);
  for (int i = 16; i < 1000; ++i)
    step(i);
  const std::vector<RecordedLaunch> launches = tally.kernels()[0].launches;
  ASSERT_THAT(launches, SizeIs(2));
  EXPECT_EQ(launches[0].arguments, (Hex{"01000000????????", "61"}));
  EXPECT_EQ(launches[0].totals.count, 1000);
}

TEST(Recordings, NamesakesWithOtherParametersHaveNoCommonArguments) {
  Tally tally;
  for (size_t i = 1; i < 40; ++i)
    launch(tally, 1, Hex(i, "00"));
  const RecordedKernel kernel = tally.kernels()[0];
  EXPECT_EQ(kernel.totals.count, 39);
  EXPECT_EQ(kernel.launches[0].arguments, std::nullopt);
}

TEST(Recordings, KeepTheCostliestOfEndlessShapes) {
  Tally tally;
  for (int i = 1; i <= 10'000; ++i)
    launch(tally, i, Hex{}, i == 77 ? 500 : 1);
  EXPECT_LE(tally.kernels(SIZE_MAX)[0].launches.size(), Tally::kMaxShapes);
  const RecordedKernel kernel = tally.kernels()[0];
  EXPECT_THAT(kernel.launches, SizeIs(16));
  EXPECT_EQ(kernel.launches[0].geometry.grid[0], 77);
  EXPECT_EQ(kernel.totals.nanoseconds, 10'499);

  tally.add(kernel);
  EXPECT_EQ(tally.kernels()[0].totals.count, 20'000);
  EXPECT_EQ(tally.kernels()[0].launches[0].totals.count, 2);
}

TEST(Recordings, HideAddressesAndNothingElse) {
  const auto spell = [](const auto &value) {
    return ArgumentSpeller().spell({reinterpret_cast<const char *>(&value), sizeof value});
  };
  // As the driver reserves the addresses of device memory.
  void *reserved = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT_EQ(spell(std::array<const void *, 3>{reserved, nullptr, static_cast<void *>(&reserved)}),
            std::string(16, '?') + std::string(16, '0') + std::string(16, '?'));
  munmap(reserved, 1);
  EXPECT_EQ(spell(1000), "e8030000");
  EXPECT_EQ(spell(1.0), "000000000000f03f");
  EXPECT_EQ(spell(std::array{7, 100, -1}), "0700000064000000ffffffff");
}

TEST(Backlogs, GiveEachRecordItsArguments) {
  Backlog backlog;
  backlog.addLaunch(1, {"01"});
  backlog.addGraphLaunch(2, std::make_shared<NodeArguments>(NodeArguments{{9, Hex{"09"}}}));
  EXPECT_EQ(backlog.take(1, 9), std::nullopt);
  EXPECT_EQ(backlog.take(1, 0), Hex{"01"});
  EXPECT_EQ(backlog.take(1, 0), std::nullopt);
  EXPECT_EQ(backlog.take(2, 8), std::nullopt);
  EXPECT_EQ(backlog.take(2, 9), Hex{"09"});
}

TEST(Backlogs, ForgetTheOldest) {
  Backlog backlog(10'000);
  for (uint32_t i = 0; i < 1000; ++i)
    backlog.addLaunch(i, {"01"});
  EXPECT_EQ(backlog.take(0, 0), std::nullopt);
  EXPECT_EQ(backlog.take(980, 0), Hex{"01"});
}

using RecordingFiles = InFolder;

TEST_F(RecordingFiles, DefinitionsComeFromTheProjectsSources) {
  for (const char *name : {"a.cu", "deep/b.py", "c.txt", ".venv/d.h"}) {
    fs::create_directories((folder / name).parent_path());
    writeFile(folder / name, format("__global__ void k() { puts(\"%s\"); }", name));
  }
  fs::create_directory_symlink(folder, folder / "loop");
  fs::create_symlink("absent", folder / "dangling.cu");
  const Sources sources = readSources({folder});
  EXPECT_TRUE(sources.complete);
  EXPECT_THAT(sources.definitionsOf("_ZN1n1kIiEEvPT_"), SizeIs(2));
  EXPECT_THAT(sources.definitionsOf("_Z5otherv"), IsEmpty());
  EXPECT_THAT(readSources({folder / "c.txt"}).definitionsOf("k"), SizeIs(1));
  EXPECT_FALSE(readSources({folder}, 2).complete);
}

TEST_F(RecordingFiles, AreReplacedWhole) {
  writeFile(folder / "run", "old");
  fs::create_hard_link(folder / "run", folder / "reader");
  fs::create_symlink("run", folder / "link");
  replaceFile(folder / "link", "new");
  EXPECT_EQ(readFile(folder / "run"), "new");
  EXPECT_EQ(readFile(folder / "reader"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 3);
}

TEST(Recordings, NeedAProgramAndNoOtherOption) {
  const Options options = readOptions({"check", "--record=r.json", "src", "--", "app", "--all"});
  EXPECT_THAT(options.sources, ElementsAre("src"));
  EXPECT_THAT(options.program, ElementsAre("app", "--all"));
  EXPECT_THAT([] { readOptions({"check", "--record=r.json", "app"}); },
              failsWith("name a program"));
  EXPECT_THAT([] { readOptions({"check", "--record", "a.cu", "--", "app"}); },
              failsWith("expected the file to write"));
  EXPECT_THAT([] { readOptions({"check", "--record=r.json", "--sweep", "--", "app"}); },
              failsWith("does not go with --sweep"));
}

} // namespace
} // namespace cudalaunch::check
