// One block for each row of 96 floats, whose threads keep to themselves.
#ifndef BX
#define BX 256
#endif

__global__ void add_bias_96(float *out, const float *a, const float *bias, int columns) {
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[blockIdx.x * columns + i] = a[blockIdx.x * columns + i] + bias[i];
}

void run(void *out, void *a, void *b) {
  add_bias_96<<<131072, BX>>>((float *)out, (float *)a, (float *)b, 96);
}
