#!/usr/bin/env python3
"""Checks each source, and prints a table of predicted against measured speedups.

A kernel that TIMES.csv holds is swept, and each block's speedup is compared with the one there.
Needs nvcc, cudalaunch-lint and cudalaunch-check on the PATH.
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Times = dict[tuple[int, ...], float]
TARGET_ERROR = 0.1


def read_times(path: Path) -> dict[str, Times]:
    kernels: dict[str, Times] = {}
    for row in csv.DictReader(path.read_text().splitlines()):
        if row["bx"] and row["microseconds"][0].isdigit():
            block = int(row["bx"]), int(row["by"]), 1
            kernels.setdefault(row["kernel"], {})[block] = float(row["microseconds"])
    return kernels


def check(source: Path, options: list[str], file: Path) -> Json:
    command = ["cudalaunch-check", str(source), f"--json={file}", *options]
    if subprocess.run([*command, "--", "-O3"], stdout=sys.stderr).returncode not in (0, 1):
        sys.exit(f"{source} could not be checked")
    results: Json = json.loads(file.read_text())
    return results


def factor(speedup: float | None) -> str:
    return f"{speedup:.2f}x" if speedup else "-"


def rows_of(name: str, results: Json) -> Iterator[str]:
    for index, launch in enumerate(results["launches"]):
        findings = [finding for finding in results["findings"] if finding["launch"] == index]
        proposal: Json = next((c for c in launch["candidates"] if c["from_linter"]), {})
        best = next((c for c in launch["candidates"] if c["recommended"]), None)
        cells = [
            name,
            ", ".join(sorted({finding["rule"] or "none" for finding in findings})),
            proposal.get("description", "-"),
            factor(proposal.get("predicted_speedup")),
            factor(proposal.get("measured_speedup")),
            f"{best['description']}, {factor(best['measured_speedup'])}" if best else "-",
            ", ".join(sorted({finding["verdict"] for finding in findings})),
        ]
        yield f"| {' | '.join(cells)} |"
    if not results["launches"]:
        yield f"| {name} | | | | | | nothing was replayed |"


def errors_of(name: str, results: Json, times: Times) -> Iterator[tuple[float, str]]:
    for launch in results["launches"]:
        for change in launch["candidates"]:
            before, after = times.get(tuple(launch["block"])), times.get(tuple(change["block"]))
            if change["kind"] == "block" and before and after:
                error = abs(change["measured_speedup"] / (before / after) - 1)
                yield error, f"{name}, {change['description']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path, metavar="TIMES.csv")
    parser.add_argument("folder", type=Path, help="where each check's JSON goes")
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--l2", default="warm", help="default: warm, as calibration/ measures")
    arguments = parser.parse_args()
    times = read_times(arguments.times)
    arguments.folder.mkdir(parents=True, exist_ok=True)

    print("| Source | Rule | The linter's change | Predicted | Measured | Best found | Verdict |")
    print("|---|---|---|---:|---:|---|---|")
    errors: list[tuple[float, str]] = []
    for source in arguments.sources:
        name = source.stem
        options = [f"--l2={arguments.l2}", *(["--sweep"] if name in times else [])]
        results = check(source, options, arguments.folder / f"{name}.json")
        print(*rows_of(name, results), sep="\n", flush=True)
        errors += errors_of(name, results, times.get(name, {}))
    if not errors:
        return 0
    median, (worst, where) = statistics.median(error for error, _ in errors), max(errors)
    print(f"\n{len(errors)} pairs: {median:.1%} apart in the median, {worst:.1%} at most ({where})")
    return worst > TARGET_ERROR


if __name__ == "__main__":
    sys.exit(main())
