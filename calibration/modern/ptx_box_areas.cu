// Reads the corners from detections of eight floats, and writes into records of three.

__global__ void ptx_box_areas(float *records, const float *detections) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float *box = detections + i * 8;
  float left, top, right, bottom;
  asm("ld.global.cg.v2.f32 {%0, %1}, [%2];" : "=f"(left), "=f"(top) : "l"(box));
  asm("ld.global.ca.v2.f32 {%0, %1}, [%2+8];" : "=f"(right), "=f"(bottom) : "l"(box));
  const float area = (right - left) * (bottom - top);
  asm volatile("st.global.wt.f32 [%0], %1;" ::"l"(records + i * 3), "f"(area) : "memory");
}

void run(void *out, void *a, void *) { ptx_box_areas<<<4096, 256>>>((float *)out, (float *)a); }
