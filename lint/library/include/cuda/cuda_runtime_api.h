#pragma once

#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 13000

#include <stddef.h>

#include "vector_types.h"

enum cudaError {
  cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorInitializationError,
  cudaErrorInvalidConfiguration = 9, cudaErrorInsufficientDriver = 35, cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice, cudaErrorNotReady = 600, cudaErrorLaunchOutOfResources = 701,
  cudaErrorPeerAccessAlreadyEnabled = 704, cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801, cudaErrorUnknown = 999
};
typedef cudaError cudaError_t;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaFuncCache {
  cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1, cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrWarpSize = 10, cudaDevAttrClockRate = 13, cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrMaxThreadsPerMultiProcessor = 39, cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor, cudaDevAttrManagedMemory = 83,
  cudaDevAttrPageableMemoryAccess = 88, cudaDevAttrConcurrentManagedAccess,
  cudaDevAttrCooperativeLaunch = 95,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97
};
enum cudaMemoryType {
  cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged
};
struct cudaPointerAttributes { cudaMemoryType type; int device; void *devicePointer, *hostPointer; };
enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed
};
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureAddressMode {
  cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder
};
enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat
};
enum cudaResourceType {
  cudaResourceTypeArray, cudaResourceTypeMipmappedArray, cudaResourceTypeLinear,
  cudaResourceTypePitch2D
};
enum cudaLaunchAttributeID {
  cudaLaunchAttributeCooperative = 2, cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6
};
enum {
  cudaStreamDefault = 0, cudaStreamNonBlocking = 1, cudaEventDefault = 0, cudaEventBlockingSync = 1,
  cudaEventDisableTiming = 2, cudaHostAllocDefault = 0, cudaHostAllocPortable = 1,
  cudaHostAllocMapped = 2, cudaHostAllocWriteCombined = 4, cudaHostRegisterDefault = 0,
  cudaHostRegisterPortable = 1, cudaHostRegisterMapped = 2, cudaMemAttachGlobal = 1,
  cudaMemAttachHost = 2, cudaDeviceMapHost = 8, cudaCpuDeviceId = -1, cudaTextureType1D = 1,
  cudaTextureType2D = 2, cudaTextureType3D = 3
};

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUkern_st *cudaKernel_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct cudaArray *cudaArray_t;
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

struct cudaChannelFormatDesc { int x, y, z, w; cudaChannelFormatKind f; };
struct cudaExtent { size_t width, height, depth; };
struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };
struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct { cudaArray_t array; } array;
    struct { void *devPtr; cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
    struct { void *devPtr; cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
  } res;
};
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int normalizedCoords;
};
struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};
struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, totalConstMem, sharedMemPerMultiprocessor,
      sharedMemPerBlockOptin, memPitch, textureAlignment;
  int regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], clockRate, major,
      minor, multiProcessorCount, integrated, canMapHostMemory, computeMode, concurrentKernels,
      asyncEngineCount, unifiedAddressing, memoryClockRate, memoryBusWidth, l2CacheSize,
      maxThreadsPerMultiProcessor, regsPerMultiprocessor, managedMemory, concurrentManagedAccess,
      cooperativeLaunch, maxBlocksPerMultiProcessor, deviceOverlap, pciBusID, pciDeviceID;
};
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  union {
    long long pad[8];
    int cooperative, programmaticStreamSerializationAllowed;
    struct { unsigned x, y, z; } clusterDim;
  } val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
};

struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
enum cudaGraphNodeType { cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeMemset };
struct cudaGraphNodeParams {
  cudaGraphNodeType type;
  int reserved0[3];
  cudaKernelNodeParams kernel;
};

const char *cudaGetErrorString(cudaError_t);
const char *cudaGetErrorName(cudaError_t);
cudaExtent make_cudaExtent(size_t, size_t, size_t);
template <class T = void, class... A> cudaChannelFormatDesc cudaCreateChannelDesc(A...);

template <class F>
cudaError_t cudaLaunchKernel(F *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class F>
cudaError_t cudaLaunchCooperativeKernel(F *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class... P, class... A>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *, void (*)(P...), A &&...);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *, const void *, void **);

#define __API(name) template <class... A> cudaError_t cuda##name(A...);
__API(GetLastError) __API(PeekAtLastError) __API(DeviceSynchronize) __API(DeviceReset)
__API(SetDevice) __API(GetDevice) __API(GetDeviceCount) __API(GetDeviceProperties)
__API(DeviceGetAttribute) __API(SetDeviceFlags) __API(DeviceSetLimit) __API(DeviceGetLimit)
__API(DeviceSetCacheConfig) __API(DeviceCanAccessPeer) __API(DeviceEnablePeerAccess)
__API(DeviceDisablePeerAccess) __API(DriverGetVersion) __API(RuntimeGetVersion) __API(Malloc)
__API(MallocHost) __API(MallocManaged) __API(MallocPitch) __API(Malloc3D) __API(MallocArray)
__API(MallocAsync) __API(HostAlloc) __API(HostRegister) __API(HostUnregister)
__API(PointerGetAttributes)
__API(HostGetDevicePointer) __API(Free) __API(FreeHost) __API(FreeArray) __API(FreeAsync)
__API(MemGetInfo) __API(MemPrefetchAsync) __API(MemAdvise) __API(Memcpy) __API(MemcpyAsync)
__API(Memcpy2D) __API(Memcpy2DAsync) __API(Memcpy3D) __API(MemcpyPeer) __API(MemcpyPeerAsync)
__API(MemcpyToArray) __API(Memcpy2DToArray) __API(MemcpyToSymbol) __API(MemcpyToSymbolAsync)
__API(MemcpyFromSymbol) __API(MemcpyFromSymbolAsync) __API(GetSymbolAddress) __API(Memset)
__API(MemsetAsync) __API(Memset2D) __API(StreamCreate) __API(StreamCreateWithFlags)
__API(StreamCreateWithPriority) __API(StreamDestroy) __API(StreamSynchronize) __API(StreamQuery)
__API(StreamWaitEvent) __API(StreamBeginCapture) __API(StreamEndCapture) __API(GraphCreate)
__API(GraphInstantiate) __API(GraphLaunch) __API(GraphDestroy) __API(GraphExecDestroy)
__API(EventCreate) __API(EventCreateWithFlags) __API(EventDestroy) __API(EventRecord)
__API(EventSynchronize) __API(EventQuery) __API(EventElapsedTime) __API(FuncSetAttribute)
__API(FuncGetAttributes) __API(FuncSetCacheConfig) __API(OccupancyMaxActiveBlocksPerMultiprocessor)
__API(OccupancyMaxPotentialBlockSize) __API(CreateTextureObject) __API(DestroyTextureObject)
__API(CreateSurfaceObject) __API(DestroySurfaceObject) __API(LaunchHostFunc) __API(ProfilerStart)
__API(ProfilerStop) __API(GetKernel) __API(GetFuncBySymbol) __API(KernelSetAttributeForDevice)
__API(GraphAddKernelNode) __API(GraphAddNode) __API(GraphGetNodes) __API(GraphKernelNodeGetParams)
__API(GraphKernelNodeSetParams) __API(GraphExecKernelNodeSetParams)
#undef __API
