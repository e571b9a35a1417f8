// RUN: %lint --notes --select=bank-conflict %s -- -DSTEPS=400 -DBLOCKS=65536 | FileCheck --check-prefix=KNOWN %s
// RUN: %lint --notes --select=bank-conflict %s -- -DSTEPS=400 -DBLOCKS=blocks | FileCheck --check-prefix=ASSUMED %s
// RUN: %lint --notes --select=bank-conflict %s -- -DSTEPS=800 -DBLOCKS=65536 | grep "note: 32-way"

__global__ void iterate(float *out, const float *in) {
  __shared__ float tile[32][32];
  const int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[i];
  __syncthreads();
  // KNOWN: :[[#@LINE+2]]:17: note: 32-way bank conflict
  // ASSUMED: :[[#@LINE+1]]:17: warning: 32-way bank conflict
  float value = tile[threadIdx.x][threadIdx.y];
  for (int step = 0; step < STEPS; ++step)
    value = value * value + 0.25f;
  out[i] = value;
}

// KNOWN: predicted to be 1.0{{[0-9]}}x faster
// ASSUMED: predicted to be 1.0{{[0-9]}}x faster
void run(float *out, const float *in, int blocks) { iterate<<<BLOCKS, dim3(32, 32)>>>(out, in); }
