// Gives a finding the change that mends it: the gain, a note, and a fix.
#pragma once

#include "rules/Findings.h"

namespace cudalaunch {

using Mends = llvm::function_ref<bool(const Candidate &)>;

inline bool changesBlock(const Candidate &candidate) {
  return candidate.kind == Candidate::Kind::Block;
}

/// The best of the candidates that mend the finding, or one that is safe and goes half way.
const Candidate *bestOf(const Subject &launch, Mends mends);

Shape bestBlockOr(const Subject &launch, const Shape &otherwise);

/// "use `advice`", unless the kernel is tied to its block, so that just another one would break it.
std::string useOrRework(const Subject &launch, const std::string &advice);

/// What the best block gains. Nothing when the block is tied, or no honest figure exists.
std::optional<double> gainOfBestBlock(const Subject &launch);

void recommend(Claim &claim, const Subject &launch, const Candidate *candidate);

/// The best block, or else what ties the kernel to this one.
void recommendBlock(Claim &claim, const Subject &launch);

} // namespace cudalaunch
