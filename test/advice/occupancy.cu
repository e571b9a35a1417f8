// Holds the occupancy against the toolkit's own calculator, and the table of architectures against
// CCCL's, which has one from its version 3.2 on.
// REQUIRES: toolkit
// RUN: nvcc -std=c++20 -x c++ -I%root -I%llvm-headers -DLLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING %s %root/lint/gpu/Occupancy.cpp %root/lint/gpu/Architecture.cpp -o %t
// RUN: %t | FileCheck %s
// CHECK: {{^[1-9][0-9]+}} cases, 0 differ

#include "lint/gpu/Occupancy.h"

#include <cstdio>
#include <cuda_occupancy.h>
#if __has_include(<cuda/__device/arch_traits.h>)
#include <cuda/devices>
#endif

using namespace cudalaunch;

static int cases = 0, differences = 0;

static void compare(const Architecture &own, int threads, int registers, int64_t shared) {
  cudaOccDeviceProp device;
  device.computeMajor = own.version / 10;
  device.computeMinor = own.version % 10;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = own.threadsPerSm;
  device.regsPerBlock = own.registersPerBlock;
  device.regsPerMultiprocessor = kRegistersPerSm;
  device.warpSize = 32;
  device.sharedMemPerBlock = kDefaultSharedBytes;
  device.sharedMemPerMultiprocessor = own.sharedKibPerSm * 1024;
  device.numSms = 1;
  device.sharedMemPerBlockOptin = own.maxSharedBytes();
  device.reservedSharedMemPerBlock = own.reservedSharedBytes();
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = own.maxSharedBytes();
  const cudaOccDeviceState state;
  cudaOccResult theirs;
  const cudaOccError error =
      cudaOccMaxActiveBlocksPerMultiprocessor(&theirs, &device, &kernel, &state, threads, shared);
  const Occupancy ours = occupancyOf(own, threads, registers, shared);
  const unsigned limiter = std::array{OCC_LIMIT_WARPS, OCC_LIMIT_BLOCKS, OCC_LIMIT_REGISTERS,
                                      OCC_LIMIT_SHARED_MEMORY}[int(ours.limiter)];
  ++cases;
  if (error == CUDA_OCC_SUCCESS && theirs.activeBlocksPerMultiprocessor == ours.blocks &&
      (theirs.limitingFactors & limiter))
    return;
  if (++differences < 10)
    printf("sm_%d, %d threads, %d registers, %ld bytes: %ld blocks, not %d (error %d)\n", own.version,
           threads, registers, shared, ours.blocks, theirs.activeBlocksPerMultiprocessor, error);
}

static void compareTable() {
#if __has_include(<cuda/__device/arch_traits.h>)
  for (const int version : {60, 61, 62, 70, 75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121}) {
    const Architecture &own = *findArchitecture(version);
    const auto theirs = cuda::arch_traits_for(cuda::compute_capability{version});
    const bool agrees = theirs.max_shared_memory_per_multiprocessor == own.sharedKibPerSm * 1024u &&
                        theirs.max_blocks_per_multiprocessor == own.blocksPerSm &&
                        theirs.max_threads_per_multiprocessor == own.threadsPerSm &&
                        theirs.max_registers_per_block == own.registersPerBlock &&
                        int64_t(theirs.reserved_shared_memory_per_block) == own.reservedSharedBytes() &&
                        int64_t(theirs.max_shared_memory_per_block_optin) == own.maxSharedBytes();
    differences += !agrees;
    printf("sm_%d %s CCCL's table\n", version, agrees ? "agrees with" : "differs from");
  }
#else
  puts("This toolkit's CCCL has no table of architectures.");
#endif
}

int main() {
  compareTable();
  for (const Architecture &own : allArchitectures())
    for (int threads = 1; threads <= 1024; threads += threads % 32 ? 31 : 1)
      for (int registers = 8; registers <= 255; registers += 13)
        for (const int64_t shared : {0, 1, 1000, 4096, 12289, 32768, 49152, 65536, 101376, 232448})
          if (shared <= own.maxSharedBytes())
            compare(own, threads, registers, shared);
  printf("%d cases, %d differ\n", cases, differences);
}
