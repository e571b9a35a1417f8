"""Fixes generated programs, and compares what they compute before and after."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from grammar import Program, generate
from support import LINT, run, write

OPTIONS = ["--cuda-path=none", "--config=none", "-p", "none", "--fail-on=never", "-j1"]


@dataclass
class Outcome:
    program: Program
    fixed_files: dict
    # Only a program that was fixed is run.
    before: str = ""
    after: str = ""

    @property
    def is_fixed(self):
        return self.fixed_files != self.program.files

    @property
    def is_changed(self):
        return self.before != self.after

    @property
    def is_invalid(self):
        """The original fails, which is a mistake of the grammar."""
        return "fault: " in self.before

    def describe(self):
        title = self.program.files["main.cu"].splitlines()[0].removeprefix("// ")
        command = " ".join(["cudalaunch-lint", *self.program.options, *self.program.linted])
        return f"{title}\n  {command}\n  before: {self.before}\n  after: {self.after}\n"


def fix(programs, options, folder):
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        roots = [Path(scratch, str(program.seed)) for program in programs]
        sources = []
        for program, root in zip(programs, roots, strict=True):
            write(root, program.files)
            # This makes the folder a project of its own.
            (root / ".git").mkdir()
            sources += [f"{root.name}/{name}" for name in program.linted]
        run(LINT, *OPTIONS, f"--cache-dir={folder / 'cache'}", *options, *sources, cwd=scratch)
        return [
            Outcome(program, {name: (root / name).read_text() for name in program.files})
            for program, root in zip(programs, roots, strict=True)
        ]


def compare(seeds, simulator):
    groups = defaultdict(list)
    for program in map(generate, seeds):
        groups[program.options].append(program)
    outcomes = [
        o for options, group in groups.items() for o in fix(group, options, simulator.folder)
    ]
    fixed = {outcome.program.seed: outcome for outcome in outcomes if outcome.is_fixed}
    results = simulator.results(
        {f"before{seed}": outcome.program.files for seed, outcome in fixed.items()}
        | {f"after{seed}": outcome.fixed_files for seed, outcome in fixed.items()}
    )
    for seed, outcome in fixed.items():
        outcome.before, outcome.after = results[f"before{seed}"], results[f"after{seed}"]
    return outcomes
