"""Stands in for a program under the replay library: every planned change halves the time.

The plan and the journal are private, so this follows runtime_check/core/Serialize.cpp.
"""

import json
import os
from pathlib import Path

# The enumerators of runtime_check/core/Journal.h.
PROGRAM, REBUILT, LINTER, USER = range(4)
TIMED, REFUSED = 1, 3
FINISHED = 3


def trial(origin, shape, microseconds, **rest):
    return {
        "origin": origin,
        "candidate": None,
        "geometry": {"grid": shape["grid"], "block": shape["block"], "sharedBytes": 0},
        "status": TIMED,
        "detail": "",
        "output": 0,
        "tolerance": None,
        "registers": 16,
        "occupancy": 1,
        "microseconds": [microseconds] * 9,
    } | rest


def replay(site):
    trials = [trial(PROGRAM, site, 100)]
    if site["rebuiltImage"]:
        trials.append(trial(REBUILT, site, 100))
    for index, change in enumerate(site["candidates"]):
        # A change of the kernel has an image only if the report's edits applied and compiled.
        if change["kind"] in ("block", "grid") or change["image"]:
            trials.append(trial(LINTER, change, 50, candidate=index))
    trials.append(trial(USER, site | {"block": [1024, 2, 1]}, 0, status=REFUSED, detail="too big"))
    return {
        "symbol": site["symbol"],
        "gpu": "Card",
        "trials": trials,
        "tolerance": None,
        "caveats": [],
        "savedBytes": 1024,
        "seconds": 1,
    }


plan = json.loads(Path(os.environ["CUDALAUNCH_CHECK_PLAN"]).read_text())
with open(plan["journal"], "a") as journal:
    for index, site in enumerate(plan["sites"]):
        if site["wanted"]:
            entry = {"event": FINISHED, "site": index, "text": "", "replay": replay(site)}
            print(json.dumps(entry), file=journal)
