// Every eighth two-byte element.

__global__ void shared_shorts_stride8(short *out, const short *in) {
  __shared__ short s[2048];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  s[8 * t] = in[i];
  __syncthreads();
  out[i] = s[8 * (255 - t)];
}

void run(void *out, void *a, void *) {
  shared_shorts_stride8<<<1 << 16, 256>>>((short *)out, (short *)a);
}
