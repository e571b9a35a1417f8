// RUN: %expect %ignore-hazards --no-errors %s
#define TID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void vectors(float4 *a) {
  float4 v;
  asm("ld.global.nc.L1::no_allocate.v4.f32 {%0, %1, %2, %3}, [%4 + 512];" : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w) : "l"(a + TID)); // sectors: 16
  asm volatile("st.global.f32 [%0], %1; /* one field */" ::"l"(a + TID), "f"(v.x)); // sectors: 16; expect: strided-access
}

__global__ void registers(float *a) {
  unsigned i;
  asm("{ .reg .u32 t, b;\n mov.u32 t, %%tid.x;\n mov.u32 b, %%ctaid.x;\n mad.lo.u32 %0, b, 256, t; }" : "=r"(i));
  a[i] = 0; // sectors: 4
}

__global__ void steps(float *a) {
  __shared__ float tile[4][256];
  unsigned address = __cvta_generic_to_shared(&tile[0][threadIdx.x]);
  for (int row = 0; row < 5; ++row, address += sizeof tile[0])
    asm volatile("st.shared.f32 [%0], %1;" ::"r"(address), "f"(a[TID])); // expect: shared-memory-overrun
}

__global__ void predicated(float *a, int n) {
  asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, %2; @p red.global.add.f32 [%0], 0f3F800000; }" ::"l"(a + TID), "r"(TID), "r"(n)); // silent
}

__global__ void zeroFill(float *a, int n) {
  __shared__ float tile[256];
  const unsigned address = __cvta_generic_to_shared(tile + threadIdx.x);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(a + TID), "r"(TID < n ? 4 : 0)); // silent
}

void run(float *a, float4 *b) {
  vectors<<<4096, 256>>>(b);
  registers<<<4096, 256>>>(a);
  steps<<<4096, 256>>>(a);
  float *exact;
  cudaMalloc(&exact, 1000000 * sizeof(float));
  predicated<<<3907, 256>>>(exact, 1000000);
  zeroFill<<<3907, 256>>>(exact, 1000000);
}
