#include "lint/extract/Extract.h"
#include "test/unit/Build.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

Kernel kernelOf(const std::string &text) {
  ParseOptions options;
  options.unsaved["/kernel.cu"] = text;
  return llvm::cantFail(extractFacts("/kernel.cu", options)).kernels.at(0);
}

TEST(Operations, StandInProgramOrderAndAreNotMerged) {
  const Kernel kernel = kernelOf(R"(__global__ void k(int *a) {
    __shared__ int s[64];
    s[threadIdx.x] = 7;
    __syncthreads();
    int v = __shfl_xor_sync(0xffff, s[0], 1);
    __syncthreads();
    __threadfence();
    atomicMax_block(a, v);
  })");
  std::string order;
  for (const Operation &operation : kernel.operations)
    order += "ABFWCxEO"[operation.index()];
  EXPECT_EQ(order, "ABAWBFA");
  EXPECT_TRUE(std::get<Access>(kernel.operations.front()).value.is(7));
  EXPECT_TRUE(std::get<WarpOp>(kernel.operations.at(3)).mask.is(0xffff));
  const auto &atomic = std::get<Access>(kernel.operations.back());
  EXPECT_EQ(std::tuple(atomic.atomicOp, atomic.scope, atomic.usesResult),
            std::tuple(AtomicOp::Max, Scope::Block, false));
  EXPECT_EQ(kernel.indexOf(atomic), 6U);
}

TEST(Operations, LoopsNameWhatTheyCarry) {
  const Kernel kernel = kernelOf(R"(__global__ void k(float *a, int n) {
    float sum = 0, most = 0, last = 0;
    for (int i = 0; i < n; ++i) {
      sum += a[i];
      most = fmaxf(most, a[i]);
      last = a[i] - 2 * last;
    }
    a[0] = sum + most + last;
  })");
  using enum CarriedVariable::Kind;
  std::map<std::string, std::pair<CarriedVariable::Kind, Op>> carried;
  for (const auto &[name, kind, op] : kernel.loops.at(0).carried)
    carried[name] = {kind, op};
  EXPECT_EQ(carried, (decltype(carried){{"i", {Induction, Op::Add}},
                                        {"sum", {Reduction, Op::Add}},
                                        {"most", {Reduction, Op::Max}},
                                        {"last", {Other, Op::Add}}}));
  EXPECT_EQ(kernel.loops[0].point.location.line, 3);
}

TEST(Operations, ALoadSeesTheStoresThatMayAliasIt) {
  const auto storesIfChanged = [](const std::string &parameters) {
    const Kernel kernel = kernelOf("__global__ void k(" + parameters +
                                   ") { int old = *p; *q = 1; if (old != *p) q[1] = 2; }");
    return llvm::count_if(kernel.accesses(), [](const Access &access) {
             return access.kind == AccessKind::Store;
           }) == 2;
  };
  EXPECT_TRUE(storesIfChanged("int *p, int *q"));
  EXPECT_FALSE(storesIfChanged("int *__restrict__ p, int *q"));
  EXPECT_FALSE(storesIfChanged("int *p, float *q"));
}

} // namespace

} // namespace cudalaunch
