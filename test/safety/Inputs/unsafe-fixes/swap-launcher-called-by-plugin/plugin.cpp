void run(float *a, float *b, int n);
extern "C" void large(float *a, float *b) { run(a, b, 1 << 22); }
