"""A simulator that missed a fault would let the differential test pass in vain."""

TILE = "__shared__ unsigned tile[64]; tile[threadIdx.x] = threadIdx.x;"
READ = "out[threadIdx.x] = tile[63 - threadIdx.x];"


def program(body, shape="1, 64", attribute=""):
    text = f"""
__global__ void {attribute} k(unsigned *out) {{
  {body}
}}
int main(int, char **) {{
  unsigned *out;
  cudaMalloc(&out, 64 * sizeof(unsigned));
  k<<<{shape}>>>(out);
  return 0;
}}
"""
    return {"main.cu": text}


FAULTS = {
    "block": (program("", "1, 1025"), "invalid block"),
    "empty": (program("", "0, 32"), "invalid grid"),
    "tall": (program("", "dim3(1, 65536), 1"), "invalid grid"),
    "bounds": (program("", attribute="__launch_bounds__(32)"), "past the launch bounds"),
    "cluster": (program("", "3, 1", "__cluster_dims__(2, 1, 1)"), "the cluster does not divide"),
    "syntax": (program("if (out) {"), "does not compile"),
    "large_tile": (program("__shared__ int tile[12289];"), "does not compile"),
    "dynamic_size": (program(TILE, "1, 64, 49152 - 255"), "too much shared memory"),
    "trap": (program("if (threadIdx.x == 63) __trap();"), "trap"),
    "overrun": (program("out[threadIdx.x + 1] = 0;"), "out of bounds"),
    "underrun": (program("volatile unsigned v = out[-1];"), "out of bounds"),
    "tile_overrun": (program(TILE, "1, 65"), "out of bounds"),
    "race": (program("*out += 1;"), "race"),
    "race_of_blocks": (program("__syncthreads(); out[threadIdx.x] = 1;", "2, 64"), "race"),
    "no_barrier": (program(TILE + READ), "race"),
}


def test_each_fault_is_told(simulator):
    results = simulator.results({name: files for name, (files, _) in FAULTS.items()})
    for name, (_, reason) in FAULTS.items():
        assert results[name].startswith(f"fault: {reason}"), name


def test_results_are_equal_just_when_the_memory_is(simulator):
    results = simulator.results(
        {
            "direct": program("out[threadIdx.x] = 63 - threadIdx.x;"),
            "blocks": program("atomicAdd(&out[blockIdx.x], 63 - blockIdx.x);", "64, 1"),
            "barrier": program(f"{TILE} __syncthreads(); {READ}", "1, 64, 49152 - 256"),
            "shuffle": program("out[threadIdx.x] = __shfl_xor_sync(~0u, 62 ^ threadIdx.x, 1);"),
            "other": program("out[threadIdx.x] = threadIdx.x;"),
        }
    )
    other = results.pop("other")
    assert other.startswith("memory ")
    assert set(results.values()) == {results["direct"]} != {other}
