"""Lints each faulty program of a folder and its twin, with the flags of its `// args:` line."""

import json
import re
import subprocess
import sys
from pathlib import Path


def warnings(path):
    arguments = re.search(r"// args: (.*)", path.read_text())
    command = ["cudalaunch-lint", "--cuda-path=none", "--format=json", "--fail-on=never", path]
    output = subprocess.check_output(command + (arguments[1].split() if arguments else []))
    return [f for f in json.loads(output)["findings"] if f["severity"] != "note"]


twins = sorted(Path(sys.argv[1]).glob("*.ok.*"))
assert twins
wrong = []
for twin in twins:
    faulty = twin.with_name(twin.name.replace(".ok", ""))
    before, rule = re.split(r"(?://|#) expect: ([\w-]+)", faulty.read_text())[:2]
    lines = [p["line"] for f in warnings(faulty) if f["rule"] == rule for p in [f, *f["related"]]]
    if before.count("\n") + 1 not in lines:
        wrong.append(faulty.name)
    if any(f["rule"] == rule or f["severity"] == "error" for f in warnings(twin)):
        wrong.append(twin.name)
assert not wrong, wrong
