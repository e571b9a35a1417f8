// A residual connection, with 16-byte streaming loads and stores.

__device__ __forceinline__ float4 loadOnce(const float *address) {
  float4 v;
  asm volatile("ld.global.nc.L1::no_allocate.L2::128B.v4.f32 {%0, %1, %2, %3}, [%4];"
               : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w)
               : "l"(address));
  return v;
}

__device__ __forceinline__ void storeStreaming(float *address, float4 v) {
  asm volatile("st.global.cs.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(address), "f"(v.x), "f"(v.y),
               "f"(v.z), "f"(v.w)
               : "memory");
}

__global__ void ptx_residual_add(float *out, const float *x, const float *residual) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  const float4 a = loadOnce(x + i), b = loadOnce(residual + i);
  storeStreaming(out + i, make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w));
}

void run(void *out, void *a, void *b) {
  ptx_residual_add<<<4096, 256>>>((float *)out, (float *)a, (float *)b);
}
