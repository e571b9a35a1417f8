#include "lint/analysis/Measurements.h"

#include "lint/fix/Description.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace cudalaunch {
namespace {

using Json = nlohmann::json;
using Kind = Candidate::Kind;
using Triple = std::array<int64_t, 3>;

constexpr int kVersion = 1;

std::vector<Measurement> measurementsIn(const Json &launch) {
  std::vector<Measurement> all;
  for (const char *list : {"candidates", "not_timed"}) {
    for (const Json &entry : launch.value(list, Json::array())) {
      const Triple block = entry.at("block");
      // A measurement never makes a change safe, so an output that could not be compared will do,
      // unless nothing else speaks for the change.
      const bool isSame =
          entry.value("output", "differs") != "differs" &&
          (entry.at("output") != "unverified" || entry.at("kind") != nameOf(Kind::Rewrite));
      const bool failed =
          llvm::is_contained({"crashed", "hung", "refused"}, entry.value("status", ""));
      for (const Kind kind : {Kind::Block, Kind::Grid, Kind::SwapAxes, Kind::PadTile, Kind::Rewrite,
                              Kind::SinglePrecision})
        if (entry.at("kind") == nameOf(kind) && (failed || entry.contains("measured_speedup")) &&
            std::ranges::min(block) > 0 && std::ranges::max(block) <= kMaxBlockThreads)
          all.push_back(
              {kind, block, entry.at("grid").at(0),
               isSame ? std::optional<double>(entry.at("measured_speedup")) : std::nullopt,
               entry.value("description", "")});
    }
  }
  return all;
}

/// The checker may have run in another checkout, so a file goes by its relative path or its name.
bool isInFile(const Location &location, const std::string &file) {
  const llvm::StringRef name = llvm::sys::path::filename(file);
  const bool isInside = llvm::sys::path::is_relative(file) && !file.starts_with("..");
  return location.file.str().ends_with("/" + (isInside ? file : name.str()));
}

void match(const Json &launch, std::span<const Configuration> configurations,
           Measurements &result) {
  std::vector<size_t> alike;
  for (const auto [index, one] : llvm::enumerate(configurations))
    if (one.site && one.kernel && launch.at("kernel") == one.kernelName &&
        isInFile(one.site->location, launch.at("file")))
      alike.push_back(index);
  // A launch that has moved is still known while it is the kernel's only one in the file.
  const bool isOnlySite = llvm::all_equal(
      llvm::map_range(alike, [&](size_t index) { return configurations[index].site; }));
  const Triple block = launch.at("block"), grid = launch.at("grid");
  const auto fits = [](const Dim3 &extents, const Triple &values) {
    return std::ranges::equal(extents, values, [](const Expr &extent, int64_t value) {
      return extent.known().value_or(value) == value;
    });
  };
  for (const size_t index : alike) {
    const Configuration &one = configurations[index];
    if (!isOnlySite && launch.at("line") != one.site->location.line)
      continue;
    if (launch.at("source_hash") != sourceHashOf(*one.kernel))
      result.dropped.push_back({one.site->location, "its measurement is dropped, since '" +
                                                        one.kernelName + "' has changed"});
    else if (fits(one.launch.block, block) && fits(one.launch.grid, grid))
      result.byConfiguration.try_emplace(index, measurementsIn(launch));
  }
}

} // namespace

llvm::Expected<Measurements> readMeasurements(const std::string &path,
                                              std::span<const Configuration> configurations) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::errorCodeToError(buffer.getError());
  try {
    const Json json = Json::parse((*buffer)->getBuffer());
    if (json.at("version") != kVersion)
      return llvm::createStringError("its version is not one that this release reads");
    Measurements result{json.at("gpu"), {}, {}};
    for (const Json &launch : json.at("launches"))
      match(launch, configurations, result);
    return result;
  } catch (const Json::exception &problem) {
    return llvm::createStringError(std::string("these are no measurements of cudalaunch-check: ") +
                                   problem.what());
  }
}

} // namespace cudalaunch
