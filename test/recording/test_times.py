"""What the code leaves to its data is settled by a recorded time."""

import csv
from pathlib import Path

import pytest
from test_recording import kernel, record, report

TIMES = Path(__file__).parents[2] / "calibration/h200/scattered.csv"
ENTRIES, KEYS = 1 << 25, 1 << 24
ROWS = """\
extern "C" __global__ void work(const int *starts, const int *columns, const float *values,
                                const float *x, float *y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}
void run(int *i, float *f, int blocks) { work<<<blocks, 256>>>(i, i, f, f, f); }
"""
SEARCH = """\
extern "C" __global__ void work(const float *sorted, int size, const float *keys, int *places) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int low = 0, high = size;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (keys[i] < sorted[middle]) high = middle;
    else low = middle;
  }
  places[i] = low;
}
void run(int *i, float *f, int size, int blocks) { work<<<blocks, 256>>>(f, size, f, i); }
"""
FIELD = """\
extern "C" __global__ void work(float3 *points) {
  points[blockIdx.x * blockDim.x + threadIdx.x].x += 1;
}
void run(float3 *points, int blocks) { work<<<blocks, 256>>>(points); }
"""
SEGMENTS = """\
extern "C" __global__ void work(const int *starts, const float *in, float *out) {
  for (int k = starts[blockIdx.x] + threadIdx.x; k < starts[blockIdx.x + 1]; k += blockDim.x)
    out[k] = in[k] + 1;
}
void run(int *i, float *f, int blocks) { work<<<blocks, 256>>>(i, f, f); }
"""
TABLE = """\
extern "C" __global__ void work(const int *table, int *values) {
  __shared__ int own[8192];
  for (int k = threadIdx.x; k < 8192; k += blockDim.x) own[k] = table[k];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 10000000; i += blockDim.x * gridDim.x)
    values[i] = own[values[i] & 8191];
}
void run(int *table, int *values, int blocks) { work<<<blocks, 256>>>(table, values); }
"""


def measured(pattern, version):
    rows = csv.DictReader(TIMES.read_text().splitlines())
    return {
        int(row["size"]): float(row["microseconds"])
        for row in rows
        if (row["pattern"], row["version"]) == (pattern, version)
    }


def warnings(folder, source, threads, microseconds):
    timed = kernel("work", microseconds, threads, 256, registers=32)
    record(folder, timed, source=source, gpu="NVIDIA H200")
    findings = report(folder)["findings"]
    return [f["rule"] for f in findings if f["severity"] == "warning" and f["impact"] == "slow"]


@pytest.mark.parametrize(("pattern", "shortest"), [("banded rows", 32), ("random rows", 16)])
def test_long_rows(tmp_path, pattern, shortest):
    shared = measured(pattern, "8 lanes")
    for length, time in measured(pattern, "1 lane").items():
        found = warnings(tmp_path, ROWS, ENTRIES // length, time)
        assert found == (["scattered-access"] if length >= shortest else []), length
        assert not found or time / shared[length] >= 1.2


def test_searches_with_keys_in_no_order(tmp_path):
    ordered = measured("search", "sorted keys")
    for size, time in measured("search", "random keys").items():
        found = warnings(tmp_path, SEARCH, KEYS, time)
        assert found == (["scattered-access"] if time / ordered[size] >= 2 else []), size
        assert warnings(tmp_path, SEARCH, KEYS, ordered[size]) == []


def test_one_field_of_three_is_a_warning_only_in_a_long_launch(tmp_path):
    assert warnings(tmp_path, FIELD, KEYS, 97) == ["strided-access"]
    assert warnings(tmp_path, FIELD, 1 << 16, 2) == []


def test_a_loaded_count_is_worked_out_from_the_time(tmp_path):
    assert warnings(tmp_path, SEGMENTS, 256 * 256, 800) == ["small-block"]
    assert warnings(tmp_path, SEGMENTS, 256 * 256, 3) == []


def test_too_many_blocks_for_a_table_in_shared_memory(tmp_path):
    assert warnings(tmp_path, TABLE, 10_000_000, 300) == ["small-block"]
