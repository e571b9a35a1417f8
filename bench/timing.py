"""What the benchmarks share: the two programs' commands, and timing one."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BUILT = Path(__file__).resolve().parents[1] / "build" / "bin" / "cudalaunch-lint"


@dataclass(frozen=True, order=True)
class Timing:
    wall: float
    cpu: float
    #: Of the largest process.
    peak_mib: float
    output: str
    errors: str


def timed(command: Sequence[str | Path], statuses: Sequence[int] = (0, 1)) -> Timing:
    with (
        tempfile.TemporaryFile("w+", errors="replace") as output,
        tempfile.TemporaryFile("w+", errors="replace") as errors,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        timing = Timing(wall, cpu, usage.ru_maxrss / 1024, output.read(), errors.read())
    if process.returncode not in statuses:
        sys.exit(f"{command[0]} failed with status {process.returncode}:\n{timing.errors[-2000:]}")
    return timing


def median(timings: Sequence[Timing]) -> Timing:
    return sorted(timings)[len(timings) // 2]


def common_options(description: str | None, runs: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--lint", default=str(BUILT))
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--cuda-path", default="/usr/local/cuda")
    parser.add_argument("--flag", action="append", default=[], help="for both, as in --flag=-Iinc")
    parser.add_argument("--runs", type=int, default=runs, help="of which the median counts")
    return parser


def lint_command(options: argparse.Namespace, *arguments: str | Path) -> list[str | Path]:
    fixed = [f"--cuda-path={options.cuda_path}", "--config=none", "-p=none"]
    return [options.lint, *fixed, *arguments, "--", *options.flag]


def tidy_command(options: argparse.Namespace, files: Sequence[Path]) -> list[str | Path]:
    """One cheap check, on the host side only, in one process."""
    flags = ["--cuda-host-only", f"--cuda-path={options.cuda_path}", "-w"]
    flags += [f"-isystem{options.cuda_path}/include/cccl", *options.flag]
    check = "--config={Checks: '-*,bugprone-too-small-loop-variable'}"
    return [options.clang_tidy, check, *files, "--", *flags]
