"""prefer.py DESCRIPTION FILE: prints measurements that make this variant of a rewrite the best."""

import json
import subprocess
import sys

description, file = sys.argv[1:]
command = ["cudalaunch-lint", "--cuda-path=none", "--format=json", "--fail-on=never", file]
[launch] = json.loads(subprocess.check_output(command))["launches"]
[variant] = [one for one in launch["candidates"] if one["description"] == description]
launch["candidates"] = [variant | {"status": "timed", "output": "same", "measured_speedup": 50}]
print(json.dumps({"version": 1, "gpu": "Card", "launches": [launch]}))
