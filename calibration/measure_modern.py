#!/usr/bin/env python3
"""Measures the kernels in modern/ on the GPU at hand, into FOLDER/modern-counters.csv.

Needs nvcc, Nsight Compute (ncu), PyTorch, and a GPU of compute capability 9.0 or later.
"""

import argparse
import csv
import importlib.util
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import COUNTERS, HERE, output_of

# The global counters include cp.async. The shared ones of measure.py do not serve: they miss its
# writes, count the predicated-off loads that come with it, and count the wavefronts of ldmatrix and
# stmatrix but not their requests. So each instruction has its own pair.
SHARED = {
    "shared_load": ("shared_ld", "ld"),
    "shared_store": ("shared_st", "st"),
    "ldmatrix": ("ldsm", "ldsm"),
    "stmatrix": ("shared_stsm", "stsm"),
    "cp_async": ("ldgsts", "ldgsts"),
}
METRICS = {name: COUNTERS[name] for name in COUNTERS if name.startswith(("load_", "store_"))}
for name, (instruction, operation) in SHARED.items():
    METRICS[f"{name}_requests"] = f"smsp__sass_inst_executed_op_{instruction}.sum"
    METRICS[f"{name}_wavefronts"] = (
        f"smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_{operation}.sum"
    )


def torch_flags() -> list[str]:
    spec = importlib.util.find_spec("torch")
    if not spec or not spec.origin:
        raise SystemExit("this Python has no PyTorch")
    torch = Path(spec.origin).parent
    flags = [f"-I{torch}/include", f"-I{torch}/include/torch/csrc/api/include", f"-L{torch}/lib"]
    # No symbol of torch_cuda is used, but loading it registers the CUDA backend.
    flags += [f"-Xlinker=-rpath,{torch}/lib,--no-as-needed", "--expt-relaxed-constexpr"]
    return [*flags, "-ltorch_cuda", "-ltorch_cpu", "-lc10_cuda", "-lc10"]


def build(kernel: Path, folder: Path) -> Path:
    program = folder / kernel.stem
    flags = ["-O3", "-arch=native", "-w", f'-DKERNEL="{kernel}"', "-o", str(program)]
    libraries = torch_flags() if kernel.stem.startswith("torch_") else []
    output_of("nvcc", *flags, HERE / "timer.cu", *libraries)
    return program


def count(program: Path) -> list[str]:
    """The counters of the first launch of the kernel that the program is named for."""
    options = ["--csv", "--page=raw", "--print-units=base", "--clock-control=none"]
    options += [f"--kernel-name={program.name}", "--launch-count=1"]
    text = output_of("ncu", *options, "--metrics", ",".join(METRICS.values()), program, "1x1")
    rows = csv.DictReader(line for line in text.splitlines() if line.startswith('"'))
    (row,) = (row for row in rows if row["ID"])
    return [row[metric].replace(",", "") for metric in METRICS.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    kernels = sorted((HERE / "modern").glob("*.cu"))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        programs = list(pool.map(lambda kernel: build(kernel, Path(scratch)), kernels))
        rows = [["kernel", *METRICS], *([program.name, *count(program)] for program in programs)]
    (folder / "modern-counters.csv").write_text("".join(",".join(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
