#!/usr/bin/env python3
"""Lints damaged copies of the project's CUDA files, and keeps those that the linter gives up on."""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))

from copies import FOLDERS, damaged_copy
from crashes import failures, shrink
from support import BUILD, write

BATCH = 100


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many copies")
    parser.add_argument("--seed", type=int, default=0, help="the first copy's")
    parser.add_argument("-j", type=int, default=1, help="batches at once")
    parser.add_argument("--keep", type=Path, default=BUILD / "damage", help="for failures")
    parser.add_argument("--originals", type=Path, nargs="+", default=FOLDERS, help="other folders")
    parser.add_argument("--no-shrink", action="store_true", help="keep only the whole copies")
    return parser.parse_args()


def search(seeds, folder, arguments):
    copies = {seed: damaged_copy(seed, tuple(arguments.originals)) for seed in seeds}
    causes = failures(copies, folder)
    for seed, cause in causes.items():
        print(f"{seed}/{next(iter(copies[seed]))}: {cause}", flush=True)
        write(arguments.keep / str(seed) / "whole", copies[seed])
        if not arguments.no_shrink:
            small = shrink(
                copies[seed], lambda c, cause=cause: failures({0: c}, folder) == {0: cause}
            )
            write(arguments.keep / str(seed) / "shrunk", small)
    return len(causes)


def main():
    arguments = parse_arguments()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.j) as pool:
        failed = sum(pool.map(lambda batch: search(batch, Path(folder), arguments), batches))
    print(
        f"{len(seeds)} copies, {failed} failed" + f"; they are in {arguments.keep}" * bool(failed)
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
