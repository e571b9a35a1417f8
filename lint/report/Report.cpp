#include "lint/report/Report.h"

#include "lint/facts/Encoding.h"

#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

namespace cudalaunch {

std::string timesText(double speedup) {
  if (speedup >= 10)
    return llvm::formatv("{0:F0}x", speedup);
  return llvm::formatv(speedup < 1.25 ? "{0:F2}x" : "{0:F1}x", speedup);
}

const char *nameOf(Severity severity) {
  return std::array{"note", "warning", "error"}[static_cast<size_t>(severity)];
}

const char *nameOf(Impact impact) {
  return std::array{"minor", "slow", "wrong", "fatal"}[static_cast<size_t>(impact)];
}

const char *nameOf(Confidence confidence) {
  return std::array{"possible", "likely", "certain"}[static_cast<size_t>(confidence)];
}

const char *nameOf(Space space) {
  return std::array{"global", "shared", "constant", "local", "unknown"}[static_cast<size_t>(space)];
}

const char *nameOf(AccessKind kind) {
  return std::array{"load", "store", "atomic"}[static_cast<size_t>(kind)];
}

const char *nameOf(Limiter limiter) {
  return std::array{"warps", "blocks", "registers", "shared memory"}[static_cast<size_t>(limiter)];
}

const char *nameOf(Candidate::Kind kind) {
  return std::array{
      "block", "grid", "swap-axes", "pad-tile", "rewrite", "single-precision"}[static_cast<size_t>(
      kind)];
}

const char *nameOf(Parameter::Kind kind) {
  return std::array{"pointer", "integer", "float", "struct"}[static_cast<size_t>(kind)];
}

const Candidate *LaunchReport::advice() const {
  const auto found = std::ranges::find(candidates, Candidate::Kind::Block, &Candidate::kind);
  return found == candidates.end() || !found->speedup() ? nullptr : &*found;
}

std::vector<ParameterReport> LaunchReport::parameters() const {
  return decode<std::vector<ParameterReport>>(packedParameters)
      .value_or(std::vector<ParameterReport>());
}

void LaunchReport::setParameters(const std::vector<ParameterReport> &all) {
  packedParameters = encode(all);
}

std::string timesText(const std::array<double, 2> &range) {
  return timesText(range[0]) + " to " + timesText(range[1]);
}

} // namespace cudalaunch
