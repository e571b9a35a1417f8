// The walk first takes the loop to call the table's first entry, and then takes that back.
// RUN: %expect --no-errors --select=small-block %s

__global__ void fill(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;
}
void first(float *a, int n) { fill<<<(n + 7) / 8, 8>>>(a, n); }  // expect: small-block
void second(float *a, int n) { fill<<<(n + 3) / 4, 4>>>(a, n); } // expect: small-block

int main() {
  float *a;
  cudaMalloc(&a, 4 << 20);
  void (*const launchers[])(float *, int) = {first, second};
  for (const auto &launch : launchers)
    launch(a, 1 << 20);
}
