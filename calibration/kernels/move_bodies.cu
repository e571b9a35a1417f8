// Updates half the fields of an array of structs.
#ifndef BX
#define BX 256
#endif

struct Body {
  float x, y, z, vx, vy, vz;
};

__global__ void move_bodies(Body *out, const Body *a, const Body *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i].x = a[i].x + a[i].vx;
  out[i].y = a[i].y + a[i].vy;
  out[i].z = a[i].z + a[i].vz;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 23;
  move_bodies<<<(n + BX - 1) / BX, BX>>>((Body *)out, (Body *)a, (Body *)b, n);
}
