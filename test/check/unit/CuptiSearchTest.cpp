#include "runtime_check/core/CuptiSearch.h"

#include "runtime_check/cli/Scratch.h"
#include "test/check/unit/Fixtures.h"

namespace cudalaunch::check {
namespace {

namespace fs = std::filesystem;

TEST(CuptiSearch, KnowsToolkitsAndPipPackages) {
  const Scratch scratch;
  const fs::path root = scratch.path / "a[1],{b}*";
  const auto place = [&](const std::string &file) {
    fs::create_directories((root / file).parent_path());
    writeFile(root / file, "");
    return root / file;
  };
  const std::vector<fs::path> expected = {
      place("own/lib/python3.12/site-packages/nvidia/cu13/lib/libcupti.so.99"),
      place("toolkit/extras/CUPTI/lib64/libcupti.so.99"),
      place("venv/lib/python3.9/site-packages/nvidia/cuda_cupti/lib/libcupti.so.99")};
  place("venv/bin/python");
  place("venv/lib/libcupti.so.98");
  place("relative/bin/python");
  place("relative/lib/libcupti.so.99");
  fs::create_directory(root / "links");
  fs::create_symlink(place("toolkit/bin/nvcc"), root / "links/nvcc");

  const std::string usual = getenv("PATH");
  setenv(
      "PATH",
      join({root / "links", fs::relative(root / "relative/bin"), root / "venv/bin"}, ":").c_str(),
      1);
  std::vector<fs::path> found;
  for (const std::string &file : cuptiFiles("libcupti.so.99", root / "own"))
    found.push_back(fs::canonical(file));
  setenv("PATH", usual.c_str(), 1);
  EXPECT_EQ(found, expected);
}

} // namespace
} // namespace cudalaunch::check
