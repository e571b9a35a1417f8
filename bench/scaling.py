#!/usr/bin/env python3
"""Times the linter from an empty cache on ten times the files, and ten times the kernels."""

import argparse
import tempfile
from pathlib import Path

from timing import Timing, common_options, lint_command, median, timed

KERNEL = """
__global__ void kernel{0}(float *out, const float *in, int w, int h) {{
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[y * w + x] = {0} * in[y * w + x];
}}
void run{0}(float *out, const float *in) {{
  const int w = 4096 + {0}, h = 4096;
  const dim3 block(4, 64), grid((w + block.x - 1) / block.x, (h + block.y - 1) / block.y);
  kernel{0}<<<grid, block>>>(out, in, w, h);
}}
"""


def measure(options: argparse.Namespace, files: int, kernels: int) -> Timing:
    with tempfile.TemporaryDirectory() as scratch:
        for file in range(files):
            numbers = range(file * kernels, (file + 1) * kernels)
            Path(scratch, f"{file}.cu").write_text("".join(map(KERNEL.format, numbers)))
        return timed(lint_command(options, "-j1", f"--cache-dir={scratch}/.cache", scratch))


def main() -> None:
    parser = common_options(__doc__, runs=3)
    parser.add_argument("--count", type=int, default=100, help="files or kernels in the small run")
    options = parser.parse_args()
    small, large = options.count, 10 * options.count

    print(f"{'files':>6}{'kernels each':>14}{'wall s':>9}{'CPU s':>9}{'peak MiB':>10}")
    for pair in ([(small, 1), (large, 1)], [(1, small), (1, large)]):
        results = [median([measure(options, *size) for _ in range(options.runs)]) for size in pair]
        for (files, kernels), one in zip(pair, results, strict=True):
            print(f"{files:6}{kernels:14}{one.wall:9.2f}{one.cpu:9.2f}{one.peak_mib:10.0f}")
        few, many = results
        print(f"{'ratio':>20}{many.wall / few.wall:9.1f}{many.cpu / few.cpu:9.1f}")


if __name__ == "__main__":
    main()
