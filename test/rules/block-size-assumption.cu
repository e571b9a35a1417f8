// RUN: %expect --no-errors --select=block-size-assumption %s

#define T threadIdx.x
#define REDUCTION(name, loop)                                                                      \
  __global__ void name(float *a) {                                                                 \
    __shared__ float s[1024];                                                                      \
    s[T] = a[T];                                                                                   \
    __syncthreads();                                                                               \
    loop;                                                                                          \
    if (T == 0) a[0] = s[0];                                                                       \
  }
__device__ void halve(float *s, int from) {
  for (int k = from; k > 0; k >>= 1) { if (T < k) s[T] += s[T + k]; __syncthreads(); }
}
REDUCTION(halving, halve(s, blockDim.x / 2))
REDUCTION(hardCoded, halve(s, 128))
REDUCTION(doubling, for (int k = 1; k < blockDim.x; k *= 2) { if (T % (2 * k) == 0) s[T] += s[T + k]; __syncthreads(); })
REDUCTION(largest, for (int k = blockDim.x / 2; k > 0; k /= 2) { if (T < k && s[T + k] > s[T]) s[T] = s[T + k]; __syncthreads(); })
REDUCTION(bounded, for (int k = 512; k > 0; k /= 2) { if (T < k && T + k < blockDim.x) s[T] += s[T + k]; __syncthreads(); })
REDUCTION(folded, if (T >= 64) s[T - 64] += s[T]; __syncthreads(); halve(s, 32))
template <int WIDTH> __global__ void butterfly(float *a) {
  float v = a[T];
  for (int k = WIDTH / 2; k > 0; k /= 2) v += __shfl_xor_sync(~0u, v, k, WIDTH);
  a[T] = v;
}
__global__ void firstWarp(float *a) { if (T < 32) a[T] = __shfl_down_sync(~0u, a[T], 16); }
__global__ void broadcast(float *a) { a[T] = __shfl_sync(~0u, a[T], 0); }

void run(float *a, int n) {
  halving<<<1, 96>>>(a);         // expect: block-size-assumption
  halving<<<1, 1000>>>(a);       // expect: block-size-assumption
  halving<<<1, min(n, 512)>>>(a); // expect: block-size-assumption note
  halving<<<1, 128>>>(a);        // silent
  hardCoded<<<1, 512>>>(a);      // expect: block-size-assumption
  hardCoded<<<1, 128>>>(a);      // expect: block-size-assumption
  hardCoded<<<1, 256>>>(a);      // silent
  doubling<<<1, 96>>>(a);        // expect: block-size-assumption
  doubling<<<1, 64>>>(a);        // silent
  largest<<<1, 192>>>(a);        // expect: block-size-assumption
  bounded<<<1, 96>>>(a);         // silent
  folded<<<1, 96>>>(a);          // silent
  butterfly<32><<<1, 48>>>(a);   // expect: block-size-assumption
  butterfly<16><<<1, 48>>>(a);   // silent
  butterfly<32><<<1, 64>>>(a);   // silent
  firstWarp<<<1, 48>>>(a);       // silent
  broadcast<<<1, 48>>>(a);       // silent
}

__global__ void ring(float *a, int width) {
  __shared__ float rows[16][32];
  const int x = threadIdx.x, y = threadIdx.y;
  for (int row = 0; row < 12; row += 4)
    rows[row + y][x] = a[(row + y) * 32 + x];
  __syncthreads();
  const auto window = [&](int row) {
    float sum = rows[row % 16][x];
    sum += rows[(row - 1) % 16][x] + rows[(row + 1) % 16][x];
    sum += rows[(row - 2) % 16][x] + rows[(row + 2) % 16][x];
    sum += rows[(row - 3) % 16][x] + rows[(row + 3) % 16][x];
    return sum + rows[(row - 4) % 16][x] + rows[(row + 4) % 16][x];
  };
  for (int row = 4; row < 32; row += 4) {
    rows[(row + y + 8) % 16][x] = a[(row + y + 8) * 32 + x];
    if (x < 24 && x < width)
      a[(row + y) * 32 + x] = window(row + y);
    __syncthreads();
  }
  if (x < 24 && x < width)
    a[(32 + y) * 32 + x] = window(32 + y);
}
void filter(float *a, int n) { ring<<<1, dim3(32, 4)>>>(a, n); } // silent
