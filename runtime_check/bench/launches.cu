// launches COUNT FLOATS [graph]: a loop of launches, one by one or in graphs of 100.
#include <cstdlib>

__global__ void halve(float *data, int count, int step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    data[i] = 0.5f * data[i] + step;
}

int main(int argc, char **argv) {
  if (argc < 3)
    return EXIT_FAILURE;
  const int launches = atoi(argv[1]), count = atoi(argv[2]), block = 256, nodes = 100;
  float *data = nullptr;
  cudaMalloc(&data, count * sizeof(float));
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  const auto launch = [&](int times) {
    for (int step = 0; step < times; ++step)
      halve<<<(count + block - 1) / block, block, 0, stream>>>(data, count, step);
  };
  if (argc > 3) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launch(nodes);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    for (int done = 0; done < launches; done += nodes)
      cudaGraphLaunch(executable, stream);
  } else {
    launch(launches);
  }
  return cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
}
