#include "../include/subject.cuh"

extern __device__ int launches;
void launchSpread(float *data);

int main() {
  float *data = zeros();
  int count = 0;
  launchSpread(data);
  expect(data, 3, 4096 * 8);
  OK(cudaMemcpyFromSymbol(&count, launches, sizeof count));
  puts(count == 1 ? "result: right" : "result: wrong");
}
