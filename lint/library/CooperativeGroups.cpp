// A method goes by the type of its object, and so does a function whose first argument is a group.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> cooperativeGroupsModels() {
  using enum lib::GroupQuery::Kind;
  static const auto kModels = std::to_array<Model>({
      {"cooperative_groups::thread_block::thread_rank", lib::GroupQuery{Scope::Block, ThreadRank}},
      {"cooperative_groups::thread_block::{size,num_threads}",
       lib::GroupQuery{Scope::Block, Threads}},
      {"cooperative_groups::thread_block::thread_index",
       lib::GroupQuery{Scope::Block, ThreadIndex}},
      {"cooperative_groups::thread_block::group_index", lib::GroupQuery{Scope::Block, BlockIndex}},
      {"cooperative_groups::thread_block::{group_dim,dim_threads}",
       lib::GroupQuery{Scope::Block, BlockExtents}},
      {"cooperative_groups::grid_group::thread_rank", lib::GroupQuery{Scope::Device, ThreadRank}},
      {"cooperative_groups::grid_group::{size,num_threads}",
       lib::GroupQuery{Scope::Device, Threads}},
      {"cooperative_groups::grid_group::block_rank", lib::GroupQuery{Scope::Device, GroupRank}},
      {"cooperative_groups::grid_group::num_blocks", lib::GroupQuery{Scope::Device, Groups}},
      {"cooperative_groups::grid_group::thread_index", lib::GroupQuery{Scope::Device, ThreadIndex}},
      {"cooperative_groups::grid_group::block_index", lib::GroupQuery{Scope::Device, BlockIndex}},
      {"cooperative_groups::grid_group::{group_dim,dim_blocks}",
       lib::GroupQuery{Scope::Device, GridExtents}},
      {"cooperative_groups::thread_block_tile::thread_rank",
       lib::GroupQuery{Scope::Warp, ThreadRank}},
      {"cooperative_groups::thread_block_tile::{size,num_threads}",
       lib::GroupQuery{Scope::Warp, Threads}},
      {"cooperative_groups::thread_block_tile::meta_group_rank",
       lib::GroupQuery{Scope::Warp, GroupRank}},
      {"cooperative_groups::thread_block_tile::meta_group_size",
       lib::GroupQuery{Scope::Warp, Groups}},

      {"cooperative_groups::this_grid cooperative_groups::this_thread_block", lib::Pure{}},
      {"cooperative_groups::thread_block::sync", lib::Barrier{Scope::Block}},
      {"cooperative_groups::thread_block_tile::sync", lib::Barrier{Scope::Warp}},
      {"cooperative_groups::cluster_group::sync", lib::Barrier{Scope::Cluster}},
      {"cooperative_groups::grid_group::sync", lib::Barrier{Scope::Device}},
      {"cooperative_groups::memcpy_async", lib::GroupCopy{}},
      {"cooperative_groups::{thread_block_tile,coalesced_group}::* "
       "cooperative_groups::{tiled_partition,coalesced_threads}",
       lib::Collective{Scope::Warp}},
      {"cooperative_groups::*", lib::Collective{Scope::Group}},
  });
  return kModels;
}

} // namespace cudalaunch
