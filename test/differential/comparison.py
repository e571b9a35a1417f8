"""Fixes generated programs, and compares what they compute before and after."""

import json
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from grammar import Program
from support import LINT, run, write

OPTIONS = ["--cuda-path=none", "--config=none", "-p", "none", "--fail-on=never", "-j1"]


@dataclass
class Outcome:
    program: Program
    fixed_files: dict
    # The rewrites that were offered for the original, if the options allow any.
    transforms: tuple = ()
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
        lines = [command, *(f"offered: {transform}" for transform in self.transforms)]
        for when, results in (("before", self.before), ("after", self.after)):
            lines += [f"{when}: {line}" for line in results.splitlines()]
        return title + "".join(f"\n  {line}" for line in lines) + "\n"


def offered_transforms(command, cwd):
    """By the folder of the program. This takes a run of its own: `--fix` reports what is left."""
    output = run(*(word for word in command if word != "--fix"), "--format=json", cwd=cwd)
    report, _ = json.JSONDecoder().raw_decode(output, output.index("{\n"))
    transforms = defaultdict(set)
    for finding in report["findings"]:
        if finding["transform"] and finding["fix"] and finding["severity"] != "note":
            transforms[Path(finding["file"]).parent.name].add(finding["transform"])
    return transforms


def fix(programs, options, folder):
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        roots = [Path(scratch, str(program.seed)) for program in programs]
        command = [LINT, *OPTIONS, f"--cache-dir={folder / 'cache'}", *options]
        for program, root in zip(programs, roots, strict=True):
            write(root, program.files)
            # This makes the folder a project of its own.
            (root / ".git").mkdir()
            command += [f"{root.name}/{name}" for name in program.linted]
        offered = offered_transforms(command, scratch) if "--unsafe-fixes" in options else {}
        run(*command, cwd=scratch)
        return [
            Outcome(
                program,
                {name: (root / name).read_text() for name in program.files},
                tuple(sorted(offered.get(root.name, ()))),
            )
            for program, root in zip(programs, roots, strict=True)
        ]


def compare(programs, simulator):
    groups = defaultdict(list)
    for program in programs:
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
