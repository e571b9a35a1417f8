"""Lints the paths and holds the report against the comments in them.

    // expect: RULE [note], ...   the findings on this line; an unexpected warning anywhere fails
    // silent                     not even a note on this line
    // block: 32x8 256 ?          the blocks of this launch; ? is one that is not known
    // sectors: 4 32 ?            per request, for this line's global accesses in order
    // wavefronts: 1 2            the same for its shared accesses
    // advice: 128x2              the advised block, or `none`
    // unanalyzed                 this launch is told as not analysed; any other that is fails

The notes that nearly every bare launch gets count only when --select names their rule.
Several may share a line, apart by semicolons. Runs with the embedded declarations, and with the
toolkit's headers too where there is one.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

COMMENT = re.compile(r"// ((?:expect:|silent|block:|sectors:|wavefronts:|advice:|unanalyzed).*)")
EVERYWHERE = {("unchecked-launch", "note"), ("invalid-launch", "note")}


def shape(extents):
    return "?" if None in extents else re.sub(r"(x1)+$", "", "x".join(map(str, extents)))


def place(item):
    return (Path(item["file"]).resolve(), item["line"])


def places(finding):
    """What is said once a file lists its other places."""
    return [place(finding), *(place(r) for r in finding["related"] if r["message"] == "here too")]


def observed(report, kind, line):
    findings = [f for f in report["findings"] if line in places(f)]
    launches = [launch for launch in report["launches"] if place(launch) == line]
    if kind in ("expect", "silent"):
        return sorted({f["rule"] + (" note" if f["severity"] == "note" else "") for f in findings})
    if kind == "block":
        return sorted({shape(launch["block"]) for launch in launches})
    if kind == "advice":
        return sorted({shape(x["advice"]["block"]) if x["advice"] else "none" for x in launches})
    if kind == "unanalyzed":
        return [] if line in map(place, report["unanalyzed"]) else ["analysed"]
    field = f"{kind}_per_request"
    for launch in report["launches"]:
        figures = [a[field] for a in launch["accesses"] if place(a) == line and field in a]
        if figures:
            return ["?" if figure is None else f"{figure:g}" for figure in figures]
    return []


def expectations(paths):
    for path in paths:
        for file in sorted(path.rglob("*.cu*")) if path.is_dir() else [path]:
            for number, text in enumerate(file.read_text(errors="replace").split("\n"), 1):
                for comment in COMMENT.findall(text):
                    for part in comment.split(";"):
                        kind, _, rest = part.strip().partition(": ")
                        values = rest.split(", ") if kind == "expect" else rest.split()
                        ordered = kind in ("sectors", "wavefronts")
                        yield kind, (file.resolve(), number), values if ordered else sorted(values)


def mismatches(report, wanted):
    for kind, line, values in wanted:
        seen = observed(report, kind, line)
        if kind == "expect":
            seen = [value for value in seen if value in values or not value.endswith(" note")]
        if seen != values:
            yield f"{line[0].name}:{line[1]}: {kind}: {seen}, not {values}"
    marked = {(kind, line) for kind, line, _ in wanted}
    for finding in report["findings"]:
        if finding["severity"] != "note" and ("expect", place(finding)) not in marked:
            yield f"{finding['file']}:{finding['line']}: unexpected: {finding['message']}"
    for gap in report["unanalyzed"]:
        if ("unanalyzed", place(gap)) not in marked:
            yield f"{gap['file']}:{gap['line']}: not analysed: {gap['message']}"


def main():
    arguments = sys.argv[1:]
    clean = "--no-errors" in arguments
    arguments = [argument for argument in arguments if argument != "--no-errors"]
    wanted = list(expectations([Path(a) for a in arguments if os.path.exists(a)]))
    assert wanted, "the test expects nothing"
    problems = []
    for headers in [["--cuda-path=none"]] + ([[]] if os.environ.get("WITH_TOOLKIT") else []):
        command = ["cudalaunch-lint", "--format=json", "--fail-on=never", *headers, *arguments]
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        if not any(argument.startswith("--select") for argument in arguments):
            found = report["findings"]
            report["findings"] = [f for f in found if (f["rule"], f["severity"]) not in EVERYWHERE]
        problems += [f"{headers} {problem}" for problem in mismatches(report, wanted)]
        if clean:
            problems += [f"{headers} {e}" for file in report["files"] for e in file["errors"]]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
