#!/usr/bin/env python3
"""Holds the linter's sectors and wavefronts against a table that measure_modern.py wrote."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

KERNELS = Path(__file__).resolve().parent / "modern"
# The columns that count each kind of access.
COLUMNS = {
    ("global", "load"): ["load"],
    ("global", "store"): ["store"],
    ("shared", "load"): ["shared_load", "ldmatrix"],
    ("shared", "store"): ["shared_store", "stmatrix", "cp_async"],
}
UNITS = {"global": "sectors", "shared": "wavefronts"}


def predicted(accesses: list[dict[str, Any]], space: str, kind: str) -> float | None:
    """None unless there are such accesses, and each has a figure."""
    accesses = [a for a in accesses if (a["space"], a["kind"]) == (space, kind)]
    figures = [access[f"{UNITS[space]}_per_request"] for access in accesses]
    weights = [access["requests_per_warp"] for access in accesses]
    if None in figures + weights or not any(weights):
        return None
    return statistics.fmean(figures, weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    rows = csv.DictReader(parser.parse_args().table.read_text().splitlines())
    row_of = {row["kernel"]: row for row in rows}
    command = ["cudalaunch-lint", "--cuda-path=none", "--format=json", "--fail-on=never", "."]
    launches = json.loads(subprocess.check_output(command, cwd=KERNELS))["launches"]
    accesses = {Path(launch["file"]).stem: launch["accesses"] for launch in launches}

    checked, misses = 0, 0
    for kernel in sorted(path.stem for path in KERNELS.glob("*.cu")):
        for (space, kind), columns in COLUMNS.items():
            requests = sum(float(row_of[kernel][f"{c}_requests"]) for c in columns)
            # The linter gives no figure for the exchange inside CUB.
            if not requests or (space == "shared" and kernel.startswith("cub_")):
                continue
            measured = sum(float(row_of[kernel][f"{c}_{UNITS[space]}"]) for c in columns) / requests
            figure = predicted(accesses.get(kernel, []), space, kind)
            checked += 1
            if figure is None or abs(figure / measured - 1) > 0.1:
                misses += 1
                print(f"{kernel} {space} {kind}: {figure}, not {measured:g}")
    print(f"{checked - misses} of {checked} within 10% of the counters")
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
