#!/usr/bin/env python3
"""Times the linter on a copy of a folder's .cu files, against clang-tidy with one check."""

import argparse
import codecs
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from timing import Timing, common_options, lint_command, median, tidy_command, timed

TIDY, EMPTY, EDITED, UNCACHED = "clang-tidy", "empty cache", "every file edited", "--no-cache"
CASES = [EMPTY, EDITED, "nothing changed", UNCACHED]


def edit(file: Path) -> None:
    """Moves every line and adds code, so that no facts and no report can be reused."""
    text = file.read_bytes().removeprefix(codecs.BOM_UTF8)
    file.write_bytes(b"// edited\n" + text + b"\nextern int edited;\n")


def measure(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, Timing]]:
    """One round. The two programs take turns, so that other load weighs on both alike."""
    shutil.copytree(options.folder, scratch / "copy", ignore=shutil.ignore_patterns(".git"))
    os.chdir(scratch / "copy")
    files = sorted(Path().rglob("*.cu"))
    reports: dict[bool, str] = {}

    def lint(*more: str) -> Timing:
        return timed(lint_command(options, *more, "--notes", *files))

    yield TIDY, timed(tidy_command(options, files))
    for case in CASES:
        if case == EDITED:
            for file in files:
                file.chmod(0o644)
                edit(file)
        for threads in (1, 2):
            cache = "--no-cache" if case == UNCACHED else f"--cache-dir=../{threads}"
            timing = lint(f"-j{threads}", cache)
            if timing.output != reports.setdefault(case == EMPTY, timing.output):
                sys.exit("the runs' reports differ")
            yield f"{case}, -j{threads}", timing


def main() -> None:
    parser = common_options(__doc__, runs=3)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.epilog = "A relative path in a flag starts from the folder."
    options = parser.parse_args()
    options.lint = os.path.abspath(shutil.which(options.lint) or options.lint)
    count = len(list(options.folder.rglob("*.cu")))
    if count == 0:
        parser.error(f"there is no .cu file in {options.folder}")

    rounds: dict[str, list[Timing]] = defaultdict(list)
    for _ in range(options.runs):
        with tempfile.TemporaryDirectory() as scratch:
            for name, timing in measure(options, Path(scratch)):
                rounds[name].append(timing)
    results = {name: median(timings) for name, timings in rounds.items()}

    tidy = results[TIDY]
    print(f"{count} files; load average {os.getloadavg()[0]:.1f}")
    print(f"{'':24}{'wall s':>9}{'ratio':>8}{'CPU s':>9}{'ratio':>8}{'peak MiB':>10}")
    for name, one in results.items():
        print(f"{name:24}{one.wall:9.3f}{tidy.wall / one.wall:8.1f}", end="")
        print(f"{one.cpu:9.3f}{tidy.cpu / one.cpu:8.1f}{one.peak_mib:10.0f}")
    for case in CASES:
        gain = results[f"{case}, -j1"].wall / results[f"{case}, -j2"].wall
        print(f"two threads over one, {case}: {gain:.2f}")


if __name__ == "__main__":
    main()
