#!/usr/bin/env python3
"""Times what --record adds to runs of a few seconds, with long kernels and with short ones.

Needs nvcc and cudalaunch-check on the PATH.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "launches.cu"
REPEATS = 3
TARGET_SHARE = 0.1
# The arguments of launches.cu.
LOADS = [
    ["3000", str(1 << 28)],
    ["50000", str(1 << 24)],
    ["50000", str(1 << 24), "graph"],
    ["1000000", "256"],
]


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def main() -> int:
    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        program, file = f"{scratch}/launches", Path(scratch, "run.json")
        subprocess.run(["nvcc", "-O3", "-arch=native", SOURCE, "-o", program], check=True)
        record = ["cudalaunch-check", f"--record={file}", str(SOURCE), "--"]
        print("| Launches | Each | Alone | Recorded | Added | File |\n|---|" + "---:|" * 5)
        for load in LOADS:
            command = [program, *load]
            pairs = [(seconds_of(command), seconds_of(record + command)) for _ in range(REPEATS)]
            alone, recorded = map(statistics.median, zip(*pairs, strict=True))
            (kernel,) = json.loads(file.read_text())["kernels"]
            if kernel["count"] != int(load[0]):
                sys.exit(f"{kernel['count']} of {load[0]} launches were recorded")
            worst = max(worst, recorded / alone - 1)
            print(
                f"| {kernel['count']:,}{' in graphs' if 'graph' in load else ''} "
                f"| {kernel['microseconds'] / kernel['count']:.0f} us "
                f"| {alone:.2f} s | {recorded:.2f} s | {recorded / alone - 1:.0%} "
                f"| {file.stat().st_size} bytes |"
            )
    return worst > TARGET_SHARE


if __name__ == "__main__":
    sys.exit(main())
