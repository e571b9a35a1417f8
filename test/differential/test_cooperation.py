"""The simulator runs threads that share a loop as a GPU would, and tells each way to get it wrong.

Each kernel adds the sum of every row to `y`, as the plain one does.
"""

import pytest

SIZES = ((1, 0), (1, 1), (31, 33), (37, 7), (3, 1031))
HOST = """
void readValues(void *, size_t, size_t, long long, long long);
int main(int, char **argv) {
  const int n = atoi(argv[1]), m = atoi(argv[2]);
  long long *y, *a;
  cudaMalloc(&y, n * sizeof(long long));
  cudaMalloc(&a, n * m * sizeof(long long));
  readValues(y, n, sizeof(long long), -9, 9);
  readValues(a, n * m, sizeof(long long), -(1ll << 40), 1ll << 40);
  kernel<<<SHAPE>>>(y, a, n, m);
  return 0;
}
"""
KERNEL = """
__global__ void __launch_bounds__(1024)
kernel(long long *y, const long long *a, int n, int m) {
"""

PLAIN = """
  for (int i = 0; i < n * m; ++i)
    y[i / m] += a[i];
"""
WARPS = """
  int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= n) return;
  long long start = y[row], sum = 0;
  for (int k = lane; k < m; k += 32)
    sum += a[row * m + k];
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, offset);
  __syncwarp();
  if (lane == 0) y[row] = start + sum;
"""
TEAMS = """
  const unsigned lane = threadIdx.x % 8, mask = 0xffu << (threadIdx.x & 24);
  for (int row = threadIdx.x / 8; row < n; row += blockDim.x / 8) {
    long long start = y[row], sum = 0;
    for (int k = lane; k < m; k += 8)
      sum += a[row * m + k];
    for (int offset = 4; offset > 0; offset /= 2)
      sum += __shfl_down_sync(mask, sum, offset, 8);
    __syncwarp(mask);
    if (lane == 0) y[row] = start;
    __syncwarp(mask);
    sum = __shfl_sync(mask, sum, 0, 8);
    if (lane == 7) y[row] += sum;
  }
"""
PLANES = """
  int row = blockIdx.x * 32 + threadIdx.x;
  if (row >= n) return;
  long long sum = 0;
  for (int k = threadIdx.y; k < m; k += 32)
    sum += a[row * m + k];
  __shared__ long long sums[32][32];
  sums[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y != 0) return;
  for (int other = 1; other < 32; ++other)
    sum += sums[other][threadIdx.x];
  y[row] += sum;
"""
BLOCKS = """
  long long sum = 0;
  for (int k = threadIdx.x; k < m; k += blockDim.x)
    sum += a[blockIdx.x * m + k];
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, offset);
  __shared__ long long sums[32], total;
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0;
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 5) total = sum;
  __syncwarp();
  if (threadIdx.x == 0) atomicAdd((unsigned long long *)&y[blockIdx.x], total);
"""
STRIDES = """
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n * m; i += gridDim.x * blockDim.x)
    atomicAdd((unsigned long long *)&y[i / m], a[i]);
"""
# Lane 2 learns of lane 0's store through lane 1.
RELAY = f"""
  if (threadIdx.x == 0) y[0] += 1;
  if (threadIdx.x < 2) __syncwarp(3);
  if (threadIdx.x > 0) __syncwarp(6);
  if (threadIdx.x != 2) return;
  y[0] -= 1;
  {PLAIN}
"""
RIGHT = {
    "plain": (PLAIN, "1, 1"),
    "warps": (WARPS, "(n + 7) / 8, 256"),
    "teams": (TEAMS, "1, 64"),
    "planes": (PLANES, "(n + 31) / 32, dim3(32, 32)"),
    "blocks": (BLOCKS, "n, 256"),
    "strides": (STRIDES, "1024, 256"),
    "relay": (RELAY, "1, 3"),
}

EXITED = "fault: a shuffle names a lane that has exited"
RACE, DEADLOCK, OTHER_RESULT = "fault: race", "fault: deadlock", "memory "
# A right kernel, an edit to it or its shape, and its fault if it has one.
WRONG = {
    "lanes_return": ("warps", "row >= n", "row >= n || lane >= max(m, 1)", EXITED),
    "first_lane_returns": ("warps", "row >= n", "row >= n || lane == 0", EXITED),
    "partial_warp": ("warps", "8, 256", "8, 20", EXITED),
    "teams_with_full_mask": ("teams", "0xffu << (threadIdx.x & 24)", "~0u", EXITED),
    "mask_of_first_team": ("teams", " << (threadIdx.x & 24)", "", "fault: a mask leaves out"),
    "lane_outside_mask": ("teams", "sum, 0, 8)", "sum, 0)", OTHER_RESULT),
    "other_call": ("warps", "sum += __shfl", "if (lane == 9) __syncwarp(); else __shfl", DEADLOCK),
    "barrier_in_warp": ("warps", "__syncwarp", "if (lane) __syncthreads(); __syncwarp", DEADLOCK),
    "two_barriers": (
        "planes",
        "  __sync",
        "if (threadIdx.y) __syncthreads(); else __sync",
        DEADLOCK,
    ),
    "shuffle_for_order": ("warps", "__syncwarp();", "", RACE),
    "half_synced": ("warps", "__syncwarp()", "__syncwarp(0xffffu << (lane & 16))", RACE),
    "load_after_sync": ("warps", "__syncwarp();", "__syncwarp(); start = y[row];", RACE),
    "every_lane_stores": ("warps", "if (lane == 0)", "", RACE),
    "relay_broken": ("relay", "if (threadIdx.x < 2) __syncwarp(3);", "", RACE),
    "warp_sync_for_block": ("blocks", "__syncthreads", "__syncwarp", RACE),
    "no_barrier": ("planes", "__syncthreads();", "", RACE),
    "slots_never_stored": ("blocks", "threadIdx.x < blockDim.x / 32", "true", OTHER_RESULT),
    "narrow_slots": ("planes", "__shared__ long long", "__shared__ int", OTHER_RESULT),
    "no_guard": ("warps", "if (row >= n) return;", "", "fault: out of bounds"),
    "grid_from_length": ("strides", "1024, 256", "(m + 255) / 256, 256", "fault: invalid grid"),
    "missing_overload": ("strides", "(unsigned long long *)", "", "fault: does not compile"),
}


def text_of(name):
    body, shape = RIGHT[name]
    runs = "".join(f"// run: {n} {m}\n" for n, m in SIZES)
    return runs + KERNEL + body + "}" + HOST.replace("SHAPE", shape)


@pytest.fixture(scope="module")
def results(simulator):
    texts = {name: text_of(name) for name in RIGHT}
    texts |= {name: texts[right].replace(old, new) for name, (right, old, new, _) in WRONG.items()}
    return simulator.results({name: {"main.cu": text} for name, text in texts.items()})


def test_each_size_has_its_own_result(results):
    lines = results["plain"].splitlines()
    assert all(line.startswith("memory ") for line in lines)
    assert len(set(lines)) == len(SIZES)


@pytest.mark.parametrize("name", [name for name in RIGHT if name != "plain"])
def test_a_right_kernel_computes_what_the_plain_one_does(results, name):
    assert results[name] == results["plain"]


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_kernel_is_told(results, name):
    assert results[name] != results["plain"]
    faults = [line for line in results[name].splitlines() if line.startswith("fault: ")]
    assert (faults or [results[name]])[0].startswith(WRONG[name][-1])
