// Dynamic parallelism: the replayed kernel launches another.
#include "../include/subject.cuh"

__global__ void child(float *data) { data[self()] += 1; }

__global__ void parent(float *data) {
  if (self() == 0)
    child<<<n / 256, 256>>>(data);
}

int main() {
  float *data = zeros();
  parent<<<32, block>>>(data); // site: nested
  expect(data, 1);
  puts("result: right");
}
