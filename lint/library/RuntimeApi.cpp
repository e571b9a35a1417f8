// CUDA's runtime and driver APIs, and the helpers of NVIDIA's samples.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> runtimeModels() {
  using enum HostEvent::Kind;
  using enum lib::Launch::Form;
  static const auto kModels = std::to_array<Model>({
      // No wildcards, since the tokens of a file are held against these.
      {"cudaLaunchKernel", lib::Launch{Runtime}},
      {"cudaLaunchCooperativeKernel", lib::Launch{Runtime, true}},
      {"cuLaunchKernel cuLaunchKernel_ptsz", lib::Launch{Driver}},
      {"cuLaunchCooperativeKernel cuLaunchCooperativeKernel_ptsz", lib::Launch{Driver, true}},
      {"cudaLaunchKernelEx", lib::Launch{Config}},
      {"cudaLaunchKernelExC cuLaunchKernelEx cuLaunchKernelEx_ptsz", lib::Launch{ConfigAndList}},
      {"cudaGraphAddKernelNode cuGraphAddKernelNode cuGraphAddKernelNode_v2",
       lib::Launch{KernelNode}},
      {"cudaGraphAddNode cudaGraphAddNode_v2 cuGraphAddNode cuGraphAddNode_v2", lib::Launch{Node}},
      {"cudaGetKernel cudaGetFuncBySymbol cuKernelGetFunction", lib::KernelHandle{}},

      {"cudaMalloc cudaMallocManaged cudaMallocHost cudaHostAlloc cudaMallocAsync",
       lib::Allocation{1}},

      {"cudaMallocPitch", lib::Allocation{std::nullopt}},
      {"cudaFuncSetAttribute cuFuncSetAttribute cudaKernelSetAttributeForDevice",
       lib::KernelAttribute{0, 1, 2}},
      {"cuKernelSetAttribute", lib::KernelAttribute{2, 0, 1}},
      {"cudaGetDeviceProperties* cudaDeviceGetAttribute cuDeviceGetAttribute cudaFuncGetAttributes "
       "cuFuncGetAttribute cuDeviceComputeCapability cudaOccupancy* cuOccupancy*",
       lib::DeviceQuery{}},

      {"cu*Graph*KernelNode[GS]etParams* cu*Graph*Node[GS]etParams", lib::KernelNodeAccess{}},

      {"cudaHostRegister cuMemHostRegister*", lib::HostRegistration{}},
      {"cudaPointerGetAttributes", lib::HostRegistration{1}},
      {"cuPointerGetAttribute", lib::HostRegistration{2}},
      {"cudaSetDevice cuCtx{Set,Push}Current*", lib::HostCall{SetDevice}},
      {"cudaGetLastError cudaPeekAtLastError", lib::HostCall{ErrorCheck}},
      {"cudaGraphLaunch cuGraphLaunch", lib::HostCall{GraphLaunch, 1}},
      {"cudaEventRecord*", lib::HostCall{EventRecord}},
      {"cudaStreamSynchronize", lib::HostCall{Wait, 0}},
      {"cu*Synchronize", lib::HostCall{Wait}},
      {"cudaMem*Async", lib::HostCall{StreamWork, lib::HostCall::kLast}},
      {"cudaMemcpy*", lib::HostCall{Copy}},
      {"cudaGetErrorString cudaGetErrorName cudaMemset cudaConfigureCall", lib::NoWait{}},
      {"sdkStartTimer sdkStopTimer", lib::Stopwatch{}},
      {"cu*", lib::HostCall{MayWait}},
  });
  return kModels;
}

} // namespace cudalaunch
