// Times one calibration kernel under each block shape on the command line, such as 32x8.
// Built with -DKERNEL='"kernels/name.cu"'. Prints "bx,by,microseconds" for each shape.
#include <algorithm>
#include <cstdio>
#include <vector>

static int blockX, blockY;
#define BX blockX
#define BY blockY
#include KERNEL

// Small positive numbers, whether they are read as floats or as doubles.
__global__ void fillBuffer(unsigned *words, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    words[i] = 0x3e000000u | (unsigned(i) * 2654435761u >> 8);
}

int main(int argc, char **argv) {
  constexpr size_t kBytes = size_t(1) << 30;
  constexpr int kRepeats = 9;
  void *buffers[3];
  for (void *&buffer : buffers) {
    if (const cudaError_t error = cudaMalloc(&buffer, kBytes)) {
      fprintf(stderr, "%s\n", cudaGetErrorString(error));
      return 1;
    }
    fillBuffer<<<1024, 256>>>(static_cast<unsigned *>(buffer), kBytes / 4);
  }
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (int i = 1; i < argc && sscanf(argv[i], "%dx%d", &blockX, &blockY) == 2; ++i) {
    run(buffers[0], buffers[1], buffers[2]);
    if (const cudaError_t error = cudaGetLastError()) {
      printf("%d,%d,%s\n", blockX, blockY, cudaGetErrorName(error));
      continue;
    }
    std::vector<float> times(kRepeats);
    for (float &milliseconds : times) {
      cudaEventRecord(start);
      run(buffers[0], buffers[1], buffers[2]);
      cudaEventRecord(stop);
      cudaEventSynchronize(stop);
      cudaEventElapsedTime(&milliseconds, start, stop);
    }
    std::sort(times.begin(), times.end());
    printf("%d,%d,%.1f\n", blockX, blockY, times[kRepeats / 2] * 1000);
  }
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
