// CUB.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> cubModels() {
  static const auto kModels = std::to_array<Model>({
      {"cub::Device*", lib::HostCall{HostEvent::Kind::MayWait}},

      {"cub::Block*", lib::Collective{Scope::Block}},
      {"cub::Warp* cub::Shuffle*", lib::Collective{Scope::Warp}},
  });
  return kModels;
}

} // namespace cudalaunch
