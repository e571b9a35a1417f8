"""Correct programs get no warning of a bug, and those that do not compile crash nothing."""

import json
from pathlib import Path

import pytest
from support import LINT, run

INPUTS = Path(__file__).parent / "Inputs"
CASES = sorted([*INPUTS.glob("correct/*.cu"), *INPUTS.glob("incomplete/*.cu")])


@pytest.mark.parametrize("case", CASES, ids=[path.stem for path in CASES])
def test_no_bug_is_reported(case):
    report = json.loads(run(LINT, "--format=json", "--fail-on=never", case, cwd=case.parent))
    assert report["launches"] or report["unlaunched"] or report["unanalyzed"] or report["skipped"]
    assert [
        (f["rule"], f["line"])
        for f in report["findings"]
        if f["severity"] != "note" and f["impact"] in ("wrong", "fatal")
    ] == []
