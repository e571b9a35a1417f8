"""cudalaunch-check reads the first release's report, and keeps its names. No GPU is needed."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from released import lines, lost_fields, stored
from support import BUILD, ROOT, run, write

CHECK = BUILD / "bin" / "cudalaunch-check"
REPLAY = [sys.executable, Path(__file__).with_name("fake_replay.py")]

pytestmark = pytest.mark.skipif(
    not (CHECK.exists() and shutil.which("nvcc"))
    and not os.environ.get("CUDALAUNCH_REQUIRE_TOOLKIT"),
    reason="there is no toolkit with CUPTI",
)


@pytest.fixture
def check(tmp_path, project):
    """Runs a copy of the checker, beside a stand-in for its GPU helper."""
    for source, folder in {
        CHECK: "bin",
        ROOT / "test/check/Inputs/gpu-helper": "lib/cudalaunch",
    }.items():
        (tmp_path / folder).mkdir(parents=True)
        shutil.copy(source, tmp_path / folder)
    program = tmp_path / "bin" / CHECK.name
    return lambda *arguments, status=0: run(program, *arguments, cwd=project, status=status)


def results(project):
    return json.loads((project / "out.json").read_text())


def test_the_report_gives_the_launches_and_their_changes(check, project):
    check("--report=report.json", "--json=out.json", "--", *REPLAY, status=1)
    result = results(project)
    old = [launch for launch in stored("report.json")["launches"] if launch["file"] == "app.cu"]
    for before, after in zip(old, result["launches"], strict=True):
        for key in ("file", "line", "kernel", "source_hash", "block", "grid"):
            assert after[key] == before[key]
        assert [(c["kind"], c["block"], c["predicted_speedup"]) for c in after["candidates"]] == [
            (c["kind"], c["block"], c["predicted_speedup"]) for c in before["candidates"]
        ]
    verdicts = {finding["rule"]: finding["verdict"] for finding in result["findings"]}
    assert verdicts == {"bank-conflict": "confirmed", "narrow-block": "confirmed"}

    assert result["version"] == stored("measurements.json")["version"]
    assert lost_fields("measurements.json", result) == []


def test_a_profile_keeps_its_fields(check, tmp_path):
    helper = tmp_path / "lib/cudalaunch/gpu-helper"
    write(helper.parent, {helper.name: helper.read_text().replace("!= probe", "!= calibrate")})
    assert lost_fields("gpu.json", json.loads(check("--calibrate"))) == []


def test_the_other_exit_statuses_keep_their_meaning(check, project):
    # Without the padded tile, nothing has to be compiled.
    report = stored("report.json")
    report["findings"] = [f for f in report["findings"] if f["rule"] == "narrow-block"]
    write(project, {"narrow.json": json.dumps(report)})
    check("--report=narrow.json", "--json=out.json", "--", "true", status=0)
    assert [finding["verdict"] for finding in results(project)["findings"]] == ["not checked"]
    check("--report=narrow.json", "--json=out.json", "--", "sh", "-c", "exit 7", status=3)
    assert "7" in results(project)["program_failure"]
    assert "absent.json" in check("--report=absent.json", "--", "true", status=2)
    assert "no-such-flag" in check("--no-such-flag", "--version", status=2)


@pytest.mark.parametrize("flag", lines("check-flags.txt"))
def test_a_flag_is_accepted(project, flag):
    assert "cudalaunch-check" in run(CHECK, flag, "--version", cwd=project)
