// PTX opcodes and special registers.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> ptxModels() {
  static const auto kModels = std::to_array<Model>({
      {"mov", lib::Identity{}},
      {"%laneid", lib::GroupQuery{Scope::Warp, lib::GroupQuery::Kind::ThreadRank}},
      {"exit ret trap brkpt bra brx call", lib::MayExit{}},
  });
  return kModels;
}

} // namespace cudalaunch
