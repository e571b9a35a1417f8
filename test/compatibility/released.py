"""The files of the first release, and the comparison of a report with one of its own."""

import json
from pathlib import Path

V1 = Path(__file__).resolve().parent / "v1"


def stored(name):
    return json.loads((V1 / name).read_text())


def lines(name):
    return (V1 / name).read_text().splitlines()


def fields(value, path=""):
    """The path of each field, and once more with its type unless it is null."""
    found = {path}
    if value is not None:
        found.add(f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}")
    if isinstance(value, dict):
        for key, item in value.items():
            found |= fields(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            found |= fields(item, f"{path}[]")
    return found


def lost_fields(name, current):
    return sorted(fields(stored(name)) - fields(current))
