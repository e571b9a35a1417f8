// RUN: %expect --ignore=dimension-mismatch --no-errors %s
// RUN: %lint %s | FileCheck %s

#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

__global__ void copy(float *out, const float *in, int w) { out[Y * w + X] = in[Y * w + X]; } // silent
__global__ void transpose(float *out, const float *in, int w) { out[X * w + Y] = in[Y * w + X]; } // silent
__global__ void alongY(float *out, int w) { out[X * w + Y] = 0; } // silent
__global__ void onlyY(float *out) { out[8 * Y] = 0; } // expect: strided-access
__global__ void pairs(float *out, int w) { out[X % w / w + 2 * Y] = out[X % w / w + 2 * Y + 1]; }
__global__ void elsewhere(float *out);

void run(float *out, float *in, int w) {
  const dim3 grid(w / 4, w / 64);
  // CHECK: :[[#@LINE+2]]:7: warning: block 4x64 spreads each warp over 8 rows, so only 50% of the bytes moved are used;
  // CHECK: narrow-block.cu:7:77: note: this load takes 8 sectors a warp, and 4 with 32 threads along x
  copy<<<grid, dim3(4, 64)>>>(out, in, w);      // expect: narrow-block
  copy<<<grid, dim3(1, 256)>>>(out, in, w);     // expect: narrow-block
  copy<<<grid, dim3(16, 16)>>>(out, in, w);     // expect: narrow-block note
  copy<<<grid, dim3(32, 8)>>>(out, in, w);      // silent
  transpose<<<grid, dim3(4, 64)>>>(out, in, w); // expect: narrow-block note
  alongY<<<grid, dim3(1, 256)>>>(out, w);       // expect: narrow-block note
  onlyY<<<grid, dim3(1, 256)>>>(out);           // expect: narrow-block note
  pairs<<<grid, dim3(1, 256)>>>(out, w);        // expect: narrow-block note
  elsewhere<<<grid, dim3(4, 64)>>>(out);        // expect: narrow-block; unanalyzed
  elsewhere<<<grid, dim3(8, 32)>>>(out);        // expect: narrow-block note; unanalyzed
}
