#!/usr/bin/env python3
"""Measures the calibration kernels on the GPU at hand, into FOLDER/times.csv and counters.csv.

Needs nvcc and Nsight Compute (ncu).
"""

import argparse
import csv
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
POWERS = [2**n for n in range(11)]
SHAPES_1D = [
    f"{x}x1"
    for x in (1, 8, 16, 24, 32, 33, 48, 64, 96, 100, 128, 160, 192, 200, 256, 320, 384, 500, 512)
] + ["640x1", "768x1", "1000x1", "1024x1"]
SHAPES_2D = [f"{x}x{y}" for x in POWERS for y in POWERS if 16 <= x * y <= 1024]
SHAPES_2D += ["2x6", "6x2", "10x10", "20x20", "24x8", "48x4", "32x6", "32x12"]
COUNTERS = {
    "load_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "store_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_load_requests": "smsp__inst_executed_op_shared_ld.sum",
    "shared_load_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "shared_store_requests": "smsp__inst_executed_op_shared_st.sum",
    "shared_store_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "instructions": "smsp__inst_executed.sum",
    "registers": "launch__registers_per_thread",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(kernel: Path, folder: Path) -> Path:
    program = folder / kernel.stem
    source = f'-DKERNEL="{kernel}"'
    output_of("nvcc", "-O3", "-arch=native", "-w", source, HERE / "timer.cu", "-o", program)
    return program


def count(program: Path, shapes: list[str]) -> list[list[str]]:
    """The counters of the first launch under each shape; the timer launches each ten times."""
    launches = "|".join(str(10 * index + 1) for index in range(len(shapes)))
    options = ["--csv", "--page=raw", "--print-units=base", "--clock-control=none"]
    options += [f"--kernel-id=::{program.name}:^({launches})$"]
    text = output_of("ncu", *options, "--metrics", ",".join(COUNTERS.values()), program, *shapes)
    rows = csv.DictReader(line for line in text.splitlines() if line.startswith('"'))
    return [[r[name].replace(",", "") for name in COUNTERS.values()] for r in rows if r["ID"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("kernels", type=Path, nargs="*", help="all of them by default")
    arguments = parser.parse_args()
    folder = arguments.folder
    kernels = [k.resolve() for k in arguments.kernels] or sorted((HERE / "kernels").glob("*.cu"))
    times = ["kernel,bx,by,microseconds"]
    counters = ["kernel,bx,by," + ",".join(COUNTERS)]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        programs = list(pool.map(lambda kernel: build(kernel, Path(scratch)), kernels))
        for kernel, program in zip(kernels, programs, strict=True):
            source = kernel.read_text()
            timed, counted = [], ["1x1"]
            if "BY" in source:
                timed, counted = SHAPES_2D, ["4x64", "10x10", "32x8"]
            elif "block_sums.h" in source:
                timed, counted = [f"{x}x1" for x in POWERS if x >= 32], ["256x1"]
            elif "BX" in source:
                timed, counted = SHAPES_1D, ["100x1", "256x1"]
            times += [f"{kernel.stem},{line}" for line in output_of(program, *timed).splitlines()]
            for shape, values in zip(counted, count(program, counted), strict=True):
                block = shape.split("x") if timed else ["", ""]
                counters.append(",".join([kernel.stem, *block, *values]))
            (folder / "times.csv").write_text("\n".join(times) + "\n")
            (folder / "counters.csv").write_text("\n".join(counters) + "\n")


if __name__ == "__main__":
    main()
