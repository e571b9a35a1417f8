#include "rules/Rules.h"

namespace cudalaunch {

void checkFrozenLaunchConfig(const Subject &launch, Findings &findings) {
  const Launch &written = launch.configuration.launch;
  for (const Oddity &oddity : written.oddities) {
    if (oddity.kind == Oddity::Kind::Frozen)
      findings
          .atLaunch(Severity::Warning, Claim::Cause::WrongShape, written,
                    llvm::formatv("the {0} comes from the static '{1}', which keeps the first "
                                  "call's value for every later size; remove 'static'",
                                  oddity.part, oddity.text))
          .finding.related.push_back({oddity.location, "this is set only once"});
    else if (oddity.kind == Oddity::Kind::Architecture)
      findings.atLaunch(
          Severity::Warning, Claim::Cause::WrongShape, written,
          llvm::formatv("__CUDA_ARCH__ is never defined in host code, so on every GPU "
                        "the {0} is {1}; ask cudaGetDeviceProperties instead",
                        oddity.part, oddity.text));
  }
}

} // namespace cudalaunch
