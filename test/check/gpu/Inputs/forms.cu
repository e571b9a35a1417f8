// Every way to start a kernel, chosen by the first argument. The kernels work in place, so a replay
// that leaves a trace makes the result wrong.
#define CUDA_ENABLE_DEPRECATED
#include "include/subject.cuh"

#include <cooperative_groups.h>

__global__ void bump(float *data, int count) { // site: bump
  if (self() < count)
    data[self()] += 1;
}

__global__ void idle(float *, int) {}

__global__ void rotate(float *data, int count) { // site: rotate
  const float next = data[(self() + count / 2) % count];
  cooperative_groups::this_grid().sync();
  data[self()] = next + 1;
}

__device__ int clusterSize() {
#if __CUDA_ARCH__ >= 900
  return cooperative_groups::this_cluster().num_blocks();
#else
  return 1;
#endif
}

__global__ void addClusterSize(float *data, int) { // site: addClusterSize
  data[self()] += clusterSize();
}

#if __CUDA_ARCH_LIST__ >= 900
#define FOUR_BLOCKS __cluster_dims__(4)
#else
#define FOUR_BLOCKS
#endif
__global__ void FOUR_BLOCKS addFixedClusterSize(float *data) { // site: addFixedClusterSize
  data[self()] += clusterSize();
}

using Kernel = void (*)(float *, int);

float *data;
int count = 2048;
void *arguments[] = {&data, &count};
cudaStream_t stream;
cudaGraph_t graph;
cudaGraphNode_t node;

unsigned blocks() { return count / block; }
void *address(Kernel kernel) { return reinterpret_cast<void *>(kernel); }

CUfunction functionOf(Kernel kernel) {
  CUfunction function;
  OK(cudaGetFuncBySymbol(&function, address(kernel)));
  return function;
}

CUkernel handleOf(Kernel kernel) {
  CUkernel handle;
  OK(cudaGetKernel(&handle, address(kernel)));
  return handle;
}

void launchDirectly() { bump<<<blocks(), block, 0, stream>>>(data, count); }

void launchWith(Kernel kernel, cudaLaunchAttribute attribute = {cudaLaunchAttributeIgnore}) {
  const cudaLaunchConfig_t config{blocks(), block, 0, stream, &attribute, 1};
  OK(cudaLaunchKernelEx(&config, kernel, data, count));
}

void launchByDriver(CUfunction function) {
  const CUlaunchConfig config{blocks(), 1, 1, block, 1, 1, 0, stream};
  OK(cuLaunchKernelEx(&config, function, arguments, nullptr));
}

void launchCluster(unsigned size) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {size, 1, 1};
  launchWith(addClusterSize, attribute);
}

cudaKernelNodeParams kernelNode(Kernel kernel) {
  return {address(kernel), blocks(), block, 0, arguments};
}

/// For the calls that take a node of any kind.
cudaGraphNodeParams *genericNode() {
  static cudaGraphNodeParams parameters{cudaGraphNodeTypeKernel};
  parameters.kernel.func = address(bump);
  parameters.kernel.gridDim = dim3(blocks());
  parameters.kernel.blockDim = dim3(block);
  parameters.kernel.kernelParams = arguments;
  return &parameters;
}

void addNode(Kernel kernel) {
  const cudaKernelNodeParams parameters = kernelNode(kernel);
  OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
}

void addByDriver(CUfunction function, CUkernel handle) {
  const CUDA_KERNEL_NODE_PARAMS parameters{function, blocks(), 1,         1,       block, 1,
                                           1,        0,        arguments, nullptr, handle};
  OK(cuGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
}

void runGraph(const std::function<void(cudaGraphExec_t)> &change = nullptr) {
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph));
  if (change)
    change(executable);
  OK(cudaGraphLaunch(executable, stream));
}

void runCaptured(const std::function<void()> &launch) {
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch();
  OK(cudaStreamEndCapture(stream, &graph));
  runGraph();
}

/// A situation after which every element must be `wanted`.
std::function<void()> leaves(int wanted, const std::function<void()> &work, int elements = 2048) {
  return [=] {
    count = elements;
    data = zeros();
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(cudaGraphCreate(&graph, 0));
    work();
    expect(data, wanted, count);
  };
}

/// Enough blocks to be resident together, which blocks of one thread are not.
std::function<void()> cooperates(const std::function<void()> &work) {
  return [=] {
    int sms, blocksPerSm;
    OK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    OK(cudaDeviceGetAttribute(&blocksPerSm, cudaDevAttrMaxBlocksPerMultiprocessor, 0));
    leaves(1, work, (sms * blocksPerSm / 256 + 1) * 256)();
  };
}

const std::map<std::string, std::function<void()>> situations = {
    {"cuLaunchKernel", leaves(1,
                              [] {
                                OK(cuLaunchKernel(functionOf(bump), blocks(), 1, 1, block, 1, 1, 0,
                                                  stream, arguments, nullptr));
                              })},
    {"cuLaunchKernelEx", leaves(1, [] { launchByDriver(functionOf(bump)); })},
    {"kernel-handle", leaves(1, [] { launchByDriver(CUfunction(handleOf(bump))); })},
    {"cudaLaunchKernel",
     leaves(1, [] { OK(cudaLaunchKernel(address(bump), blocks(), block, arguments, 0, stream)); })},
    {"cudaLaunchKernelEx", leaves(1, [] { launchWith(bump); })},
    {"cudaLaunchKernelExC", leaves(1,
                                   [] {
                                     const cudaLaunchConfig_t config{blocks(), block, 0, stream};
                                     OK(cudaLaunchKernelExC(&config, address(bump), arguments));
                                   })},

    {"cooperative", cooperates([] {
       OK(cudaLaunchCooperativeKernel(address(rotate), blocks(), block, arguments, 0, stream));
     })},
    {"cooperative-driver", cooperates([] {
       OK(cuLaunchCooperativeKernel(functionOf(rotate), blocks(), 1, 1, block, 1, 1, 0, stream,
                                    arguments));
     })},
    {"cooperative-attribute", cooperates([] {
       launchWith(rotate, {.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}});
     })},
    {"multi-device", leaves(1,
                            [] {
                              CUDA_LAUNCH_PARAMS launch{
                                  functionOf(bump), blocks(), 1, 1, block, 1, 1, 0,
                                  stream,           arguments};
                              OK(cuLaunchCooperativeKernelMultiDevice(&launch, 1, 0));
                            })},

    {"cluster-attribute", leaves(4, [] { launchCluster(4); })},
    {"cluster-dims", leaves(4, [] { addFixedClusterSize<<<blocks(), block>>>(data); })},
    {"cluster-non-portable",
     leaves(16,
            [] {
              OK(cudaFuncSetAttribute(addClusterSize,
                                      cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
              launchCluster(16);
            })},
    {"cluster-of-function",
     leaves(2,
            [] {
              OK(cudaFuncSetAttribute(addClusterSize, cudaFuncAttributeRequiredClusterWidth, 2));
              OK(cudaFuncSetAttribute(addClusterSize, cudaFuncAttributeRequiredClusterHeight, 1));
              OK(cudaFuncSetAttribute(addClusterSize, cudaFuncAttributeRequiredClusterDepth, 1));
              addClusterSize<<<blocks(), block>>>(data, count);
            })},

    {"node-added", leaves(1, [] { addNode(bump), runGraph(); })},
    {"node-generic", leaves(1,
                            [] {
#if CUDART_VERSION >= 13000
                              OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0,
                                                  genericNode()));
#else
       OK(cudaGraphAddNode(&node, graph, nullptr, 0, genericNode()));
#endif
                              runGraph();
                            })},
    {"node-driver", leaves(1, [] { addByDriver(functionOf(bump), nullptr), runGraph(); })},
    {"node-kernel-handle", leaves(1, [] { addByDriver(nullptr, handleOf(bump)), runGraph(); })},
    {"node-in-child", leaves(1,
                             [] {
                               addNode(bump);
                               const cudaGraph_t child = graph;
                               OK(cudaGraphCreate(&graph, 0));
                               OK(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
                               runGraph();
                             })},
    {"node-set", leaves(1,
                        [] {
                          addNode(idle);
                          const cudaKernelNodeParams parameters = kernelNode(bump);
                          OK(cudaGraphKernelNodeSetParams(node, &parameters));
                          runGraph();
                        })},
    {"node-set-generic", leaves(1,
                                [] {
                                  addNode(idle);
                                  OK(cudaGraphNodeSetParams(node, genericNode()));
                                  runGraph();
                                })},
    {"node-set-in-executable", leaves(1,
                                      [] {
                                        addNode(idle);
                                        runGraph([](cudaGraphExec_t executable) {
                                          const cudaKernelNodeParams parameters = kernelNode(bump);
                                          OK(cudaGraphExecKernelNodeSetParams(executable, node,
                                                                              &parameters));
                                        });
                                      })},
    {"node-set-generic-in-executable", leaves(1,
                                              [] {
                                                addNode(idle);
                                                runGraph([](cudaGraphExec_t executable) {
                                                  OK(cudaGraphExecNodeSetParams(executable, node,
                                                                                genericNode()));
                                                });
                                              })},

    {"captured", leaves(1, [] { runCaptured(launchDirectly); })},
    {"captured-ex", leaves(1, [] { runCaptured([] { launchWith(bump); }); })},
    {"captured-into-graph", leaves(1,
                                   [] {
                                     OK(cudaStreamBeginCaptureToGraph(stream, graph, nullptr,
                                                                      nullptr, 0,
                                                                      cudaStreamCaptureModeGlobal));
                                     launchDirectly();
                                     OK(cudaStreamEndCapture(stream, &graph));
                                     runGraph();
                                   })},
    {"warm-up-then-graph", leaves(2, [] { launchDirectly(), runCaptured(launchDirectly); })},
    {"graph-then-direct",
     leaves(3, [] { addNode(bump), runGraph(), runCaptured(launchDirectly), launchDirectly(); })},
};

int main(int, char **argv) { play(situations, argv); }
