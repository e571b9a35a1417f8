"""Finds the copies that the linter gives up on, and shrinks them."""

import re
import subprocess
import tempfile
from pathlib import Path

from copies import tokens_of
from support import LINT, write

# With --diff, the damaged facts also pass through the code that proves fixes.
OPTIONS = ["--cuda-path=none", "--config=none", "-p", "none", "--fail-on=never", "-j1"]
OPTIONS += ["--timeout=60", "--diff", "--notes"]


def lint(copies, folder):
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for seed, files in copies.items():
            write(Path(scratch, str(seed)), files)
            # This makes the folder a project of its own.
            Path(scratch, str(seed), ".git").mkdir()
        sources = [f"{seed}/{next(iter(files))}" for seed, files in copies.items()]
        command = [LINT, *OPTIONS, f"--cache-dir={folder / 'cache'}", *sources]
        return subprocess.run(
            command, cwd=scratch, capture_output=True, text=True, errors="replace"
        )


def failures(copies, folder):
    """What went wrong, for each seed whose copy is given up on. All share one run if they can."""
    done = lint(copies, folder)
    if done.returncode == 0:
        return {}
    named = re.findall(r"error: (\d+)/[^:]*: (.*)", done.stderr)
    if named and done.returncode == 2:
        return {int(seed): cause for seed, cause in named}
    unnamed = dict.fromkeys(copies, f"the exit status is {done.returncode}: {done.stderr.strip()}")
    if len(copies) == 1:
        return unnamed
    items = list(copies.items())
    halves = items[: len(items) // 2], items[len(items) // 2 :]
    return failures(dict(halves[0]), folder) | failures(dict(halves[1]), folder) or unnamed


def fewest(parts, still_fails):
    """Drops ever shorter runs of the parts."""
    length = len(parts)
    while length > 0:
        for end in range(len(parts), 0, -length):
            rest = parts[: max(end - length, 0)] + parts[end:]
            if still_fails("".join(rest)):
                parts = rest
        length //= 2
    return "".join(parts)


def shrink(files, still_fails):
    for split in (lambda text: text.splitlines(keepends=True), tokens_of):
        for name in files:

            def fails_with(text, files=files, name=name):
                return still_fails(files | {name: text})

            files = files | {name: fewest(split(files[name]), fails_with)}
    return files
