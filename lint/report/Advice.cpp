#include "lint/report/Advice.h"

#include "lint/report/Ranking.h"
#include "lint/report/Sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalaunch {
namespace {

std::string extentsText(const Extents &extents) {
  std::vector<std::string> parts;
  for (const std::optional<int64_t> &extent : extents)
    parts.push_back(extent ? std::to_string(*extent) : "?");
  while (parts.size() > 1 && parts.back() == "1")
    parts.pop_back();
  return llvm::join(parts, "x");
}

std::string placeText(const Location &location) {
  return llvm::formatv("{0}:{1}", displayPath(location.file), location.line);
}

std::string sectorsText(llvm::ArrayRef<TouchedSector> sectors) {
  constexpr size_t kMaxDrawn = 8;
  std::string text =
      llvm::formatv("{0,2} sector{1}", sectors.size(), sectors.size() == 1 ? "  " : "s ");
  for (const TouchedSector &sector : sectors.take_front(kMaxDrawn)) {
    text += sector.followsGap ? '~' : ' ';
    for (int word = 0; word < 8; ++word)
      text += (sector.words >> word & 1) != 0 ? '#' : '.';
  }
  return text + (sectors.size() > kMaxDrawn ? " and more" : "");
}

std::string candidateText(const Candidate &candidate) {
  std::string gain = candidate.speedup() ? timesText(candidate.speedup().value_or(1)) : "?";
  if (candidate.speedupRange && !candidate.measuredSpeedup)
    gain = timesText(*candidate.speedupRange);
  std::string text = llvm::formatv(
      "{0,5} {1}{2}", gain, candidate.measuredSpeedup ? "measured, " : "", candidate.description);
  if (candidate.kind == Candidate::Kind::Block || candidate.kind == Candidate::Kind::SwapAxes)
    text += ", grid " + extentsText(candidate.grid);
  if (!candidate.condition.empty())
    return text + " (if " + candidate.condition + ")";
  return text + (candidate.edits.empty() ? " (safe, by hand)" : " (safe)");
}

} // namespace

std::string describeLaunch(const LaunchReport &launch) {
  std::string text =
      llvm::formatv("{0}<<<{1}, {2}>>> on {3}{4}\n", launch.kernel.empty() ? "?" : launch.kernel,
                    extentsText(launch.grid), extentsText(launch.block), launch.gpu,
                    launch.gpuIsCalibrated ? "" : " (profile not calibrated)");
  const auto add = [&](llvm::StringRef label, const std::string &line) {
    text += llvm::formatv("  {0,-11}{1}\n", label, line);
  };
  if (launch.timeShare)
    add("recorded", shareText(*launch.timeShare) + " of GPU time");
  if (const std::optional<Prediction> &now = launch.prediction) {
    add("time",
        llvm::formatv("{0:F0} us, bound by {1}{2}", now->microseconds, now->bottleneck,
                      launch.assumptions.empty() ? "" : ", assuming " + launch.assumptions));
    add("traffic", llvm::formatv("{0:F0} sectors in {1:F0} lines a block, {2:P0} of the bytes used",
                                 now->sectorsPerBlock, now->linesPerBlock, now->efficiency));
  } else if (!launch.assumptions.empty()) {
    add("time", "no figure, as " + launch.assumptions);
  }
  if (const std::optional<Occupancy> &held = launch.occupancy)
    add("occupancy",
        llvm::formatv("{0:P0}, {1} warps an SM, limited by {2}; {3}", held->share, held->warps,
                      nameOf(held->limiter),
                      launch.registers ? std::to_string(*launch.registers) + " registers a thread"
                                       : "registers not counted without --ptxas"));
  if (launch.dependence)
    add("block", "tied, as " + launch.dependence->message + " (" +
                     placeText(launch.dependence->location) + ")");
  for (const auto [rank, candidate] : llvm::enumerate(launch.candidates))
    add(rank == 0 ? "candidates" : "", candidateText(candidate));
  if (launch.candidates.empty() && launch.prediction && !launch.dependence)
    add("candidates", "none is predicted to be faster");
  if (launch.picture) {
    add("one warp",
        placeText(launch.picture->access) + " (# is 4 bytes used, . is unused, ~ is a gap)");
    add("  now", sectorsText(launch.picture->before));
    if (!launch.picture->after.empty())
      add("  after", sectorsText(launch.picture->after));
  }
  return text;
}

} // namespace cudalaunch
