// Updates all six fields of a struct in place.
#ifndef BX
#define BX 256
#endif

struct Body {
  float3 position, velocity;
};

__global__ void update_bodies(Body *bodies, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  Body &body = bodies[i];
  body.velocity.x *= 0.5f;
  body.velocity.y *= 0.5f;
  body.velocity.z *= 0.5f;
  body.position.x += body.velocity.x;
  body.position.y += body.velocity.y;
  body.position.z += body.velocity.z;
}

void run(void *out, void *a, void *b) {
  const int n = 1 << 23;
  update_bodies<<<(n + BX - 1) / BX, BX>>>((Body *)out, n);
}
