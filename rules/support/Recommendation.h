// Gives a finding the change that fixes it: the gain, a note, and a fix.
#pragma once

#include "rules/support/Findings.h"

namespace cudalaunch {

using CandidateFilter = llvm::function_ref<bool(const Candidate &)>;

inline bool changesBlock(const Candidate &candidate) {
  return candidate.kind == Candidate::Kind::Block;
}

/// The best of the candidates that fix the finding, or one that is safe and goes half way.
const Candidate *bestOf(const LaunchContext &launch, CandidateFilter filter);

Shape bestBlockOr(const LaunchContext &launch, const Shape &otherwise);

/// "use `advice`", unless the kernel is tied to its block, so that just another one would break it.
std::string useOrRework(const LaunchContext &launch, const std::string &advice);

/// What the best block gains. Nothing when the block is tied, or no honest figure exists.
std::optional<double> gainOfBestBlock(const LaunchContext &launch);

/// The best block, if only the cost model speaks for it and its gain is worth a warning. That rests
/// on the card, so the GPU must be named or the launch recorded.
std::optional<Shape> clearlyFasterBlock(const LaunchContext &launch);

void recommend(PendingFinding &pending, const LaunchContext &launch, const Candidate *candidate);

/// The best block, or else what ties the kernel to this one.
void recommendBlock(PendingFinding &pending, const LaunchContext &launch);

/// Recommends the best rewrite of the access, or else says why there is none. The `other` change
/// goes first if it is safe, or gains about as much.
void recommendRewrite(PendingFinding &pending, const LaunchContext &launch, const Location &access,
                      const Candidate *other);

} // namespace cudalaunch
