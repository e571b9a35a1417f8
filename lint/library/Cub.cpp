// CUB.
#include "lint/library/Library.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalaunch {

// These only compute an index or an address.
bool readsBodyOf(llvm::StringRef name) {
  return llvm::is_contained({"RowMajorTid", "Alias", "PlacementPtr", "RakingPtr"}, name);
}

std::span<const Model> cubModels() {
  static const auto kModels = std::to_array<Model>({
      {"cub::Device*", lib::HostCall{HostEvent::Kind::MayWait}},

      {"cub::BlockLoad::Load", lib::Tile{AccessKind::Load, Scope::Block}},
      {"cub::BlockStore::Store", lib::Tile{AccessKind::Store, Scope::Block}},
      {"cub::WarpLoad::Load", lib::Tile{AccessKind::Load, Scope::Warp}},
      {"cub::WarpStore::Store", lib::Tile{AccessKind::Store, Scope::Warp}},
      {"cub::{Sum,Min,Max,ArgMin,ArgMax,KeyValuePair}::*", lib::Pure{}},
      {"cub::LaneId", lib::Collective{Scope::Warp}},
      {"cub::Block*", lib::Collective{Scope::Block}},
      {"cub::Warp* cub::Shuffle*", lib::Collective{Scope::Warp}},
  });
  return kModels;
}

} // namespace cudalaunch
