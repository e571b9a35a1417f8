// For -rdc=true: kernels that need a function and a variable of another file.
extern __device__ float weigh(float value);
extern __device__ int launches;

__global__ void spread(float *data) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] += weigh(1);
  if (i == 0)
    ++launches;
}

void launchSpread(float *data) {
  spread<<<4096, 8>>>(data); // site: spread
}
