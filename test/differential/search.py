#!/usr/bin/env python3
"""Looks for a safe fix that changes what a generated program computes."""

import argparse
import itertools
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))

from comparison import compare
from grammar import CONSTRUCTS, generate
from simulation import Simulator
from support import BUILD, write

BATCH = 100
NAMES = [construct.name for construct in CONSTRUCTS]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="the first program's")
    parser.add_argument("-j", type=int, default=1, help="batches at once")
    parser.add_argument("--harmful", choices=NAMES, metavar="NAME", help="only this construct")
    parser.add_argument("--keep", type=Path, default=BUILD / "differential", help="for failures")
    parser.add_argument("--unfixed", action="store_true", help="also keep unfixed plain programs")
    return parser.parse_args()


def keep(outcome, folder):
    folder /= str(outcome.program.seed)
    write(folder / "before", outcome.program.files)
    if outcome.is_fixed:
        write(folder / "after", outcome.fixed_files)
        write(folder, {"results.txt": outcome.describe()})


def print_table(title, outcomes, keys_of):
    """Generated, fixed and changed programs for each key."""
    columns = [outcomes, [o for o in outcomes if o.is_fixed], [o for o in outcomes if o.is_changed]]
    counts = [Counter(key for o in column for key in keys_of(o.program)) for column in columns]
    print(f"\n{title:36} generated  fixed  changed")
    for key in sorted(counts[0]):
        print(f"{key:36} {counts[0][key]:9} {counts[1][key]:6} {counts[2][key]:8}")


def main():
    arguments = parse_arguments()
    seeds = itertools.count(arguments.seed)
    if arguments.harmful:
        seeds = (seed for seed in seeds if arguments.harmful in generate(seed).harmful)
    seeds = list(itertools.islice(seeds, arguments.count))
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    outcomes = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.j) as pool:
        simulator = Simulator(Path(folder))
        for batch in pool.map(lambda batch: compare(batch, simulator), batches):
            outcomes += batch
            for outcome in batch:
                if outcome.is_changed or outcome.is_invalid:
                    keep(outcome, arguments.keep)
                elif arguments.unfixed and outcome.program.mood == "plain" and not outcome.is_fixed:
                    keep(outcome, arguments.keep / "unfixed")
            print(f"{len(outcomes)} of {len(seeds)}", end="\r", file=sys.stderr)

    print_table("Harmful construct", outcomes, lambda program: program.harmful)
    print_table("Mood and family", outcomes, lambda program: [f"{program.mood} {program.family}"])
    fixed = sum(outcome.is_fixed for outcome in outcomes)
    changed = sum(outcome.is_changed for outcome in outcomes)
    invalid = [outcome.program.seed for outcome in outcomes if outcome.is_invalid]
    print(f"\n{len(outcomes)} generated, {fixed} fixed, {changed} changed")
    if invalid:
        print(f"The originals of these seeds fail: {invalid}")
    if changed or invalid:
        print(f"The failures are in {arguments.keep}")
    return 1 if changed or invalid else 0


if __name__ == "__main__":
    sys.exit(main())
