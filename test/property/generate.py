"""Random kernels, and the means to lint them and to run them as host code."""

import json
import os
import re
from pathlib import Path

from support import LINT, run, write

# More seeds, for a longer search: PROPERTY_SEEDS=50.
SEEDS = range(int(os.environ.get("PROPERTY_SEEDS", 2)))
BLOCKS = [(32, 1, 1), (64, 2, 1), (256, 1, 1), (4, 64, 1), (16, 16, 1), (8, 8, 4), (1, 128, 1)]
BLOCKS += [(100, 1, 1), (24, 5, 1), (2, 6, 1), (33, 3, 2), (48, 4, 1)]


def arithmetic(chance, depth):
    """An int that is never negative, and that does not overflow."""
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(["tx", "tx", "tx", "ty", "ty", "tz", "pitch", "3"])
    a, b = arithmetic(chance, depth - 1), arithmetic(chance, depth - 1)
    c = chance.choice([2, 3, 4, 5, 8, 16, 17, 32, 33])
    forms = [f"{a} + {b}", f"{a} * {c} + {b}", f"{a} * {c}", f"{a} / {c}", f"{a} % {c}"]
    forms += [f"{a} << {c % 5}", f"{a} >> {c % 4}", f"{a} ^ {b}", f"{a} & {c - 1}", f"{a} | {c}"]
    forms += [f"min({a}, {c})", f"max({a} - {b}, 0)", f"{a} < {c} ? {b} : {a}"]
    forms += [f"(int)(unsigned char){a}", f"(int)((0u - {a}) % {c}u)"]
    return f"({chance.choice(forms)})"


def lint(folder, text, *options):
    write(folder, {"a.cu": text})
    command = [LINT, "--cuda-path=none", "--format=json", "--fail-on=never", *options, "a.cu"]
    output = run(*command, cwd=folder)
    report = json.loads(output[output.index("{") :])
    assert (report["files"][0]["errors"], report["skipped"]) == ([], [])
    return report


def run_on_host(folder, text):
    """The lines that the program prints. Its launches run each thread in turn."""
    launches = re.sub(r"(\w+)<<<(.*?)>>>(\(.*?\));", r"launch(\2, [&] { \1\3; });", text)
    write(folder, {"host.cpp": launches})
    prelude = Path(__file__).with_name("OnHost.h")
    run("c++", "-std=c++17", "-O1", "-include", prelude, "host.cpp", "-o", "host", cwd=folder)
    return run("./host", cwd=folder).splitlines()
