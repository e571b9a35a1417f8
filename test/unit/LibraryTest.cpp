#include "lint/library/Library.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <set>

namespace cudalaunch {
namespace {

template <class T> bool means(llvm::StringRef name) {
  return meaningAs<T>(findMeaning(name)) != nullptr;
}

TEST(Library, AnExactNameGoesBeforeAPattern) {
  EXPECT_EQ(meaningAs<lib::HostCall>(findMeaning("cudaStreamSynchronize"))->argument, 0);
  EXPECT_EQ(meaningAs<lib::HostCall>(findMeaning("cudaEventSynchronize"))->kind,
            HostEvent::Kind::Wait);
  EXPECT_EQ(meaningAs<lib::HostCall>(findMeaning("cudaMemcpy2DAsync"))->kind,
            HostEvent::Kind::StreamWork);
  EXPECT_EQ(meaningAs<lib::Atomic>(findMeaning("atomicMax_block"))->scope, Scope::Block);
}

TEST(Library, TheStandardNamesAreTheGlobalOnes) {
  EXPECT_TRUE(means<lib::Arithmetic>("std::min"));
  EXPECT_TRUE(means<lib::Arithmetic>("cuda::std::ceil"));
  EXPECT_TRUE(means<lib::Identity>("cuda::std::move"));
}

TEST(Library, WhatSeesTheLaunchIsNeverPure) {
  for (const char *name :
       {"__clusterRelativeBlockRank", "__activemask", "__nvvm_read_ptx_sreg_tid_x", "clock64",
        "cub::LaneId", "cuda::ptx::get_sreg_tid_x", "cooperative_groups::this_cluster",
        "cuda::std::sort", "operator new", "__syncthreads_or"})
    EXPECT_FALSE(means<lib::Pure>(name)) << name;
}

TEST(Library, KnowsPtxApartFromFunctions) {
  EXPECT_TRUE(meaningAs<lib::MayExit>(findPtxMeaning("exit")));
  EXPECT_EQ(findMeaning("exit"), nullptr);
}

TEST(Library, ListsNoNameTwice) {
  std::set<llvm::StringRef> names;
  for (const auto table : {builtInModels, mathModels, standardModels, runtimeModels,
                           cooperativeGroupsModels, cubModels, torchModels})
    for (const Model &model : table())
      for (const llvm::StringRef name : llvm::split(model.names, ' '))
        EXPECT_TRUE(!name.empty() && names.insert(name).second) << name.str();
}

} // namespace

} // namespace cudalaunch
