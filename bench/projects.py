#!/usr/bin/env python3
"""Times the linter on a copy of a large project: against an older build, and after one edit."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from timing import Timing, common_options, timed


def warnings_of(timing: Timing) -> set[tuple[str, int, str]]:
    findings = json.loads(timing.output)["findings"]
    return {(f["file"], f["line"], f["rule"]) for f in findings if f["severity"] != "note"}


def show(name: str, timing: Timing) -> None:
    launches = sum(file["launches_analyzed"] for file in json.loads(timing.output)["files"])
    print(
        f"{name:16}{timing.wall:8.1f}{timing.cpu:8.1f}{timing.peak_mib:10.0f}"
        f"{len(timing.output) / 1e6:9.1f}{launches:10}{len(warnings_of(timing)):10}",
        flush=True,
    )


def main() -> None:
    parser = common_options(__doc__, runs=1)
    parser.add_argument("folder", type=Path)
    parser.add_argument("edited", type=Path, help="the file to edit, relative to the folder")
    parser.add_argument("--old", type=os.path.abspath, help="the older linter")
    options = parser.parse_args()
    new = [os.path.abspath(options.lint), "--cache-dir=../new", "--merge-launches"]
    rest = ["--format=json", f"--cuda-path={options.cuda_path}", ".", "--", *options.flag]

    print(f"{'':16}  wall s   CPU s  peak MiB  JSON MB  launches  warnings")
    for _ in range(options.runs):
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "copy")
            shutil.copytree(options.folder, copy, True, shutil.ignore_patterns(".git"))
            (copy / ".git").mkdir()
            start = Path.cwd()
            os.chdir(copy)
            first = timed([*new, *rest])
            show("empty cache", first)
            options.edited.write_bytes(options.edited.read_bytes() + b"\nextern int edited;\n")
            show("one file edited", timed([*new, *rest]))
            if options.old:
                # It may give up on some files, and then names them.
                old = timed([options.old, "--cache-dir=../old", *rest], (0, 1, 2))
                show("older build", old)
                print(old.errors, end="")
                for file, line, rule in sorted(warnings_of(old) - warnings_of(first)):
                    print(f"no longer a warning: {file}:{line} [{rule}]")
            os.chdir(start)


if __name__ == "__main__":
    main()
