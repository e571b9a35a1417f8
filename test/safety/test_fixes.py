"""--fix changes the programs whose result it can keep, and no other."""

import json
import shutil
from pathlib import Path

import pytest
from support import LINT, run

INPUTS = Path(__file__).parent / "Inputs"
# Exchanging the axes breaks these, and another block for the one launch does not.
OTHER_BLOCK_IS_SAFE = {
    "swap-block-read-by-helper",
    "swap-constructor-called-by-library",
    "swap-kernel-named-by-symbol",
    "swap-launch-from-python",
    "swap-launch-in-other-file",
    "swap-launch-under-ifdef",
    "swap-launcher-runs-before-main",
    "swap-size-in-dim3",
    "swap-symbol-in-other-file",
}


def cases(folder):
    paths = sorted((INPUTS / folder).iterdir())
    return pytest.mark.parametrize("case", paths, ids=[path.stem for path in paths])


def fix(case, folder, *options):
    """Lints a copy of main.cu and any kernel.cu. Returns the report, and whether a file changed."""
    if case.is_dir():
        shutil.copytree(case, folder, dirs_exist_ok=True)
    else:
        shutil.copy(case, folder / "main.cu")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    sources = [name for name in ("main.cu", "kernel.cu") if (folder / name).exists()]
    lint = [LINT, "--gpu=h100", "--fail-on=never", *options, *sources]
    report = json.loads(run(*lint, "--format=json", cwd=folder))
    run(*lint, "--fix", cwd=folder)
    return report, any(path.read_bytes() != text for path, text in before.items())


@cases("unsafe-fixes")
def test_a_change_that_may_alter_the_result_is_not_made(case, tmp_path):
    report, changed = fix(case, tmp_path, "--notes")
    assert report["launches"]
    safe = [f["fix"]["description"] for f in report["findings"] if f["fix"] and f["fix"]["safe"]]
    if case.stem in OTHER_BLOCK_IS_SAFE:
        assert [description.split()[:2] for description in safe] == [["use", "block"]]
    else:
        assert not changed
        assert not safe


@cases("safe-fixes")
def test_a_change_that_keeps_the_result_is_made(case, tmp_path):
    _, changed = fix(case, tmp_path)
    assert changed


@pytest.mark.parametrize(
    ("name", "reason", "is_offered"),
    [
        ("block-literal-changes-type.cu", "the file then no longer compiles", False),
        ("swap-grid-reassigned.cu", "editing it here fails", False),
        ("block-size-set-at-build.cu", "the conditional definition of COUNT at main.cu:6", False),
        ("block-stride-is-row-length.cu", "no iteration of the stride loop touches", True),
        ("swap-launch-in-other-file", "its use in again.cu allows it", True),
        ("swap-launch-from-python", "its use in again.py allows it", True),
        ("swap-symbol-in-other-file", "its use in loader.cpp allows it", True),
        ("swap-kernel-named-by-symbol.cu", "the kernel's other uses allow it", True),
        ("block-kernel-defined-twice", "kernels whose definitions are not available", True),
        ("block-rival-header", "a build with legacy/fill_cells.cuh allows it", True),
        ("block-grid-in-a-short.cu", "the grid then no longer matches the block", False),
        ("block-stride-near-int-max.cu", "the stride loop's index may then overflow", False),
    ],
)
def test_a_finding_says_why_its_fix_is_not_safe(name, reason, is_offered, tmp_path):
    report, _ = fix(INPUTS / "unsafe-fixes" / name, tmp_path)
    told = [f for f in report["findings"] if any(reason in r["message"] for r in f["related"])]
    assert [f["fix"] is not None for f in told] == [is_offered]
