// A size that the code leaves open gets a guess, and no race may rest on that alone.
// RUN: %expect --no-errors --select=shared-memory-race,warp-sync-assumption %s

__global__ void quotientOfOne(float *out, int width, int each) {
  __shared__ float slots[128];
  slots[threadIdx.x / (width / each)] = out[threadIdx.x]; // silent
  __syncthreads();
  out[threadIdx.x] = slots[127 - threadIdx.x];
}

__global__ void rowOfEachWarp(float *out, int terms) {
  __shared__ float rows[8][9];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (lane < 9) rows[warp][lane] = lane;
  __syncwarp();
  const float *own = rows[warp];
  out[threadIdx.x] = own[lane % terms]; // silent
}

__global__ void rowOfNextWarp(float *out, int terms) {
  __shared__ float rows[8][9];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (lane < 9) rows[warp][lane] = lane;
  __syncwarp();
  out[threadIdx.x] = rows[warp ^ 1][lane % terms]; // expect: shared-memory-race
}

void run(float *out, int n) {
  quotientOfOne<<<1, 128>>>(out, n, n);
  rowOfEachWarp<<<1, 128>>>(out, n);
  rowOfNextWarp<<<1, 128>>>(out, n);
}
