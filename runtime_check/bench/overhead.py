#!/usr/bin/env python3
"""Times what a check adds to the run of a program with 1 GiB of state.

Needs nvcc, cudalaunch-lint and cudalaunch-check on the PATH.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "gigabyte.cu"
REPEATS = 3
TARGET_SECONDS = 5
GAIN_FOUND = 1


def seconds_of(command: list[str], status: int) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode != status:
            sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return statistics.median(times)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        program, report = f"{scratch}/gigabyte", f"{scratch}/report.json"
        subprocess.run(["nvcc", "-O3", "-arch=native", SOURCE, "-o", program], check=True)
        lint = ["cudalaunch-lint", "--format=json", "--fail-on=never", str(SOURCE)]
        Path(report).write_bytes(subprocess.check_output(lint))

        alone = seconds_of([program], 0)
        print(f"The program alone: {alone:.2f} s\n\n| Options | Added |\n|---|---:|")
        worst = 0.0
        for options in [], ["--l2=warm"], ["--sweep"]:
            command = ["cudalaunch-check", *options, "--report", report, "--", program]
            added = seconds_of(command, GAIN_FOUND) - alone
            worst = max(worst, added)
            print(f"| {' '.join(options) or 'none'} | {added:.2f} s |")
    return worst > TARGET_SECONDS


if __name__ == "__main__":
    sys.exit(main())
