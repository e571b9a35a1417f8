// Launches whose counts and arguments a recording must show.
#include "include/subject.cuh"

#include <csignal>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

struct Span {
  const void *start;
  // Together, these two look like an address.
  int rows = 7, columns = 32000;
};

__global__ void add(float *data, Span span, char letter, int amount) {
  __shared__ float tile[32];
  tile[threadIdx.x] = amount + span.rows + letter;
  __syncthreads();
  *data += tile[amount & 7];
}

static void launch(float *data, int amount, cudaStream_t stream = nullptr) {
  add<<<1, 32, 0, stream>>>(data, {data}, 'a', amount);
}

static void plain() {
  for (int i = 0; i < 3; ++i)
    add<<<dim3(4, 3, 2), dim3(8, 4), 64>>>(zeros(), {&i}, 'a', 1000);
  launch(zeros(), 1);
}

static void addresses() {
  float *data = zeros();
  void *pinned = nullptr, *pooled = nullptr;
  OK(cudaMallocHost(&pinned, bytes));
  OK(cudaMallocAsync(&pooled, bytes, nullptr));
  const std::vector<char> heap(16);
  for (const void *start :
       std::initializer_list<const void *>{pinned, pooled, heap.data(), &data, data + n})
    add<<<1, 32>>>(data, {start}, 'a', 1);
}

static void graph() {
  float *data = zeros();
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreate(&stream));
  const auto capture = [&](int first) {
    cudaGraph_t graph = nullptr;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch(data, first, stream);
    launch(data, first + 1, stream);
    OK(cudaStreamEndCapture(stream, &graph));
    return graph;
  };
  cudaGraph_t original = capture(1);
  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphInstantiate(&executable, original));
  OK(cudaGraphDestroy(original));
  for (int i = 0; i < 5; ++i)
    OK(cudaGraphLaunch(executable, stream));
  cudaGraphExecUpdateResultInfo result;
  OK(cudaGraphExecUpdate(executable, capture(3), &result));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphExecDestroy(executable));
}

static void million() {
  float *data = zeros();
  for (int i = 0; i < 1'000'000; ++i)
    launch(data + i, i);
}

static void threads() {
  std::vector<std::jthread> all;
  for (int i = 0; i < 4; ++i)
    all.emplace_back([data = zeros()] {
      for (int j = 0; j < 1000; ++j)
        launch(data, 1, cudaStreamPerThread);
      OK(cudaStreamSynchronize(cudaStreamPerThread));
    });
}

static void reset() {
  for (const int amount : {1, 2}) {
    launch(zeros(), amount);
    OK(cudaDeviceReset());
  }
}

static void forks() {
  launch(zeros(), 1);
  if (fork() == 0)
    _exit(0);
  wait(nullptr);
  launch(zeros(), 1);
}

static void killed() {
  launch(zeros(), 1);
  OK(cudaDeviceSynchronize());
  sleep(2);
  raise(SIGKILL);
}

static void faults() {
  launch(zeros(), 1);
  OK(cudaDeviceSynchronize());
  launch(nullptr, 2);
}

int main(int, char **argv) {
  play({{"plain", plain},
        {"addresses", addresses},
        {"graph", graph},
        {"million", million},
        {"threads", threads},
        {"reset", reset},
        {"forks", forks},
        {"killed", killed},
        {"faults", faults},
        {"faults-at-once", [] { launch(nullptr, 2); }}},
       argv);
  OK(cudaDeviceSynchronize());
}
