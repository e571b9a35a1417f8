"""Stands in for a program with the replay library inside: replay.py MICROSECONDS...

The original takes 100 microseconds, and each candidate that could be built takes the next of the
given times.
"""

import json
import os
import sys
from pathlib import Path

PROGRAM, LINTER, TIMED, FINISHED = 0, 2, 1, 3


def trial(origin, candidate, block, time):
    return {
        "origin": origin,
        "candidate": candidate,
        "geometry": {"grid": [1, 1, 1], "block": block, "sharedBytes": 0},
        "status": TIMED,
        "detail": "",
        "output": 0,
        "tolerance": None,
        "registers": 32,
        "occupancy": 1,
        "microseconds": [time] * 3,
    }


plan = json.loads(Path(os.environ["CUDALAUNCH_CHECK_PLAN"]).read_text())
for index, site in enumerate(plan["sites"]):
    if not site["wanted"]:
        continue
    trials = [trial(PROGRAM, None, site["block"], 100)]
    built = [(i, one) for i, one in enumerate(site["candidates"]) if not one["problem"]]
    for (i, candidate), time in zip(built, sys.argv[1:], strict=False):
        trials.append(trial(LINTER, i, candidate["block"], float(time)))
    replay = {"symbol": site["symbol"], "gpu": "Card", "trials": trials, "tolerance": None}
    replay |= {"caveats": [], "savedBytes": 0, "seconds": 0}
    with open(plan["journal"], "a") as journal:
        entry = {"event": FINISHED, "site": index, "text": "", "replay": replay}
        print(json.dumps(entry), file=journal)
