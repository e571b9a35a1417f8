"""Holds the predicted sectors and wavefronts against every row of the H100's counters."""

import csv
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

calibration = Path(sys.argv[1])
rows = defaultdict(list)
for row in csv.DictReader((calibration / "h100/counters.csv").open()):
    rows[row["bx"], row["by"]].append(row)

checked, misses = 0, []
for (bx, by), group in rows.items():
    command = ["cudalaunch-lint", "--cuda-path=none", "--format=json", "--fail-on=never"]
    command += [f"{row['kernel']}.cu" for row in group]
    command += ["--", f"-DBX={bx}", f"-DBY={by}"] if bx else []
    report = json.loads(subprocess.check_output(command, cwd=calibration / "kernels"))
    launches = {launch["kernel"]: launch for launch in report["launches"]}
    for row in group:
        for space, prefix, unit in [("global", "", "sectors"), ("shared", "shared_", "wavefronts")]:
            for kind in ("load", "store"):
                requests = float(row[f"{prefix}{kind}_requests"])
                if not requests:
                    continue
                measured = float(row[f"{prefix}{kind}_{unit}"]) / requests
                accesses = launches[row["kernel"]]["accesses"]
                accesses = [a for a in accesses if (a["space"], a["kind"]) == (space, kind)]
                predicted = statistics.fmean(
                    [access[f"{unit}_per_request"] for access in accesses],
                    [access["requests_per_warp"] for access in accesses],
                )
                checked += 1
                if abs(predicted / measured - 1) > 0.1:
                    misses.append(f"{row['kernel']} {bx}x{by} {kind}: {predicted}, not {measured}")

print("\n".join(misses))
print(f"{checked - len(misses)} of {checked} within 10% of the counters")
sys.exit(bool(misses))
