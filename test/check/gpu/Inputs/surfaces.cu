// Adds 1 to a CUDA array, through a surface whose handle the kernel loads from memory.
#include "include/subject.cuh"

constexpr int width = 256, height = 4, depth = 3;

enum Shape { Line, Plane, Volume, Layers };

__global__ void stamp(const cudaSurfaceObject_t *handle, Shape shape) {
  const cudaSurfaceObject_t surface = *handle;
  const int x = 4 * self(), y = height - 1, z = depth - 1;
  if (self() >= width || (blockDim.x == 64 && self() == 0))
    return;
  if (shape == Line)
    surf1Dwrite(surf1Dread<float>(surface, x) + 1, surface, x);
  else if (shape == Plane)
    surf2Dwrite(surf2Dread<float>(surface, x, y) + 1, surface, x, y);
  else if (shape == Volume)
    surf3Dwrite(surf3Dread<float>(surface, x, y, z) + 1, surface, x, y, z);
  else
    surf1DLayeredwrite(surf1DLayeredread<float>(surface, x, z) + 1, surface, x, z);
}

const cudaChannelFormatDesc channel = cudaCreateChannelDesc<float>();

void stampLastRow(cudaArray_t array, Shape shape) {
  const size_t rows = shape == Plane || shape == Volume ? height : 1;
  const size_t slices = shape >= Volume ? depth : 1;
  std::vector<float> values(width * rows * slices);
  const cudaPitchedPtr host{values.data(), width * sizeof(float), width, rows};
  const cudaExtent extent{width, rows, slices};
  const cudaMemcpy3DParms in{
      .srcPtr = host, .dstArray = array, .extent = extent, .kind = cudaMemcpyHostToDevice};
  const cudaMemcpy3DParms out{
      .srcArray = array, .dstPtr = host, .extent = extent, .kind = cudaMemcpyDeviceToHost};
  OK(cudaMemcpy3D(&in));

  cudaResourceDesc resource{.resType = cudaResourceTypeArray};
  resource.res.array.array = array;
  cudaSurfaceObject_t surface, *handle = zeros<cudaSurfaceObject_t>();
  OK(cudaCreateSurfaceObject(&surface, &resource));
  OK(cudaMemcpy(handle, &surface, sizeof surface, cudaMemcpyHostToDevice));
  stamp<<<width / block, block>>>(handle, shape); // site: stamp
  OK(cudaMemcpy3D(&out));
  expect(&values.back() + 1 - width, 1, width);
}

void stampNew(Shape shape, cudaExtent extent, unsigned flags = 0) {
  cudaArray_t array;
  OK(cudaMalloc3DArray(&array, &channel, extent, flags | cudaArraySurfaceLoadStore));
  stampLastRow(array, shape);
}

void stampLevel(cudaMipmappedArray_t levels, unsigned level) {
  cudaArray_t array;
  OK(cudaGetMipmappedArrayLevel(&array, levels, level));
  stampLastRow(array, Plane);
}

const std::map<std::string, std::function<void()>> arrays = {
    {"line", [] { stampNew(Line, {width, 0, 0}); }},
    {"plane", [] { stampNew(Plane, {width, height, 0}); }},
    {"volume", [] { stampNew(Volume, {width, height, depth}); }},
    {"layers", [] { stampNew(Layers, {width, 0, depth}, cudaArrayLayered); }},
    {"level",
     [] {
       cudaMipmappedArray_t levels;
       OK(cudaMallocMipmappedArray(&levels, &channel, {2 * width, 2 * height, 0}, 2,
                                   cudaArraySurfaceLoadStore));
       stampLevel(levels, 1);
     }},
    {"external",
     [] {
       const CUmemAllocationProp kind{CU_MEM_ALLOCATION_TYPE_PINNED,
                                      CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                      {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
       CUmemGenericAllocationHandle handle;
       cudaExternalMemoryHandleDesc source{.type = cudaExternalMemoryHandleTypeOpaqueFd};
       source.size = bytes;
       OK(cudaFree(nullptr));
       OK(cuMemCreate(&handle, bytes, &kind, 0));
       OK(cuMemExportToShareableHandle(&source.handle.fd, handle, kind.requestedHandleTypes, 0));
       const cudaExternalMemoryMipmappedArrayDesc shape{
           0, channel, {width, height, 0}, cudaArraySurfaceLoadStore, 1};
       cudaExternalMemory_t memory;
       cudaMipmappedArray_t levels;
       OK(cudaImportExternalMemory(&memory, &source));
       OK(cudaExternalMemoryGetMappedMipmappedArray(&levels, memory, &shape));
       stampLevel(levels, 0);
     }},
};

int main(int, char **argv) { play(arrays, argv); }
