// RUN: %expect --no-errors %s
__global__ void step(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void run(float *a, cudaGraph_t graph) {
  void *arguments[] = {&a};
  cudaLaunchCooperativeKernel((void *)step, 1056, 256, arguments); // block: 256
  cudaLaunchCooperativeKernel((void *)step, 65536, 256, arguments); // expect: invalid-launch

  cudaGraphNode_t node;
  cudaKernelNodeParams parameters = {(void *)step, dim3(4096), dim3(2048), 0, arguments};
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters); // expect: invalid-launch
}
