// The report describes a struct field by field, so that a harness can fill it.
// RUN: %lint --format=json --set m.rows=100 %s | FileCheck %s
// CHECK: "name": "m",
// CHECK: "fields": [
// CHECK: "name": "m.rows",
// CHECK: "value": 100.0,
// CHECK: "name": "m.columns",
// CHECK: "value": 64.0,
// CHECK: "offset": 4,
// CHECK: "name": "m.data",
// CHECK: "element_kind": "float",
// CHECK: "extent_bytes": 51200,
// CHECK-NEXT: "offset": 8,
// CHECK: "missing": []
struct Matrix {
  int rows, columns;
  double *data;
};

__global__ void clear(Matrix m) {
  if (blockIdx.x < m.rows)
    m.data[blockIdx.x * m.columns + threadIdx.x] = 0;
}

void run(Matrix m) {
  m.columns = 64;
  clear<<<m.rows, 64>>>(m);
}
