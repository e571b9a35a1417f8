#!/usr/bin/env python3
"""Looks for a safe fix, or a rewrite, that changes what a generated program computes."""

import argparse
import itertools
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))

import grammar
import slow_grammar
from comparison import compare
from simulation import Simulator
from support import BUILD, write

BATCH = 100


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="the first program's")
    parser.add_argument("-j", type=int, default=1, help="batches at once")
    parser.add_argument("--rewrites", action="store_true", help="rewrite slow kernels instead")
    parser.add_argument("--harmful", metavar="NAME", help="only this construct, or this trap")
    parser.add_argument("--keep", type=Path, default=BUILD / "differential", help="for failures")
    parser.add_argument("--unfixed", action="store_true", help="also keep unfixed plain programs")
    arguments = parser.parse_args()
    arguments.grammar = slow_grammar if arguments.rewrites else grammar
    names = [c.name for c in arguments.grammar.CONSTRUCTS if not arguments.rewrites or c.is_trap]
    if arguments.harmful and arguments.harmful not in names:
        parser.error(f"--harmful takes one of {', '.join(names)}")
    return arguments


def keep(outcome, folder):
    folder /= str(outcome.program.seed)
    write(folder / "before", outcome.program.files)
    if outcome.is_fixed:
        write(folder / "after", outcome.fixed_files)
        write(folder, {"results.txt": outcome.describe()})


def print_table(title, outcomes, keys_of, fixed_keys_of=None, verb="fixed"):
    """Generated, fixed and changed programs for each key."""
    fixed_keys_of = fixed_keys_of or (lambda outcome: keys_of(outcome.program))
    generated = Counter(key for o in outcomes for key in keys_of(o.program))
    fixed = Counter(key for o in outcomes if o.is_fixed for key in fixed_keys_of(o))
    changed = Counter(key for o in outcomes if o.is_changed for key in fixed_keys_of(o))
    print(f"\n{title:36} generated {verb:>9}  changed")
    for key in sorted(generated | fixed):
        print(f"{key:36} {generated[key]:9} {fixed[key]:9} {changed[key]:8}")


def print_fixes(outcomes):
    print_table("Harmful construct", outcomes, lambda program: program.harmful)
    print_table("Mood and family", outcomes, lambda program: [f"{program.mood} {program.family}"])


def print_rewrites(outcomes):
    print_table("Construct", outcomes, lambda program: program.harmless, verb="rewritten")
    print_table("Trap", outcomes, lambda program: program.harmful, verb="rewritten")
    # A program is generated for one transform, and counts as rewritten by those that it got.
    print_table(
        "Transform",
        outcomes,
        lambda program: [slow_grammar.AIMS[program.family]],
        lambda outcome: outcome.transforms or ["(another fix)"],
        verb="rewritten",
    )


def main():
    arguments = parse_arguments()
    generate = arguments.grammar.generate
    seeds = itertools.count(arguments.seed)
    if arguments.harmful:
        seeds = (seed for seed in seeds if arguments.harmful in generate(seed).harmful)
    seeds = list(itertools.islice(seeds, arguments.count))
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    outcomes = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.j) as pool:
        simulator = Simulator(Path(folder))
        for batch in pool.map(lambda batch: compare(map(generate, batch), simulator), batches):
            outcomes += batch
            for outcome in batch:
                if outcome.is_changed or outcome.is_invalid:
                    keep(outcome, arguments.keep)
                elif arguments.unfixed and outcome.program.mood == "plain" and not outcome.is_fixed:
                    keep(outcome, arguments.keep / "unfixed")
            print(f"{len(outcomes)} of {len(seeds)}", end="\r", file=sys.stderr)

    (print_rewrites if arguments.rewrites else print_fixes)(outcomes)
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
