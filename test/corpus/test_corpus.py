"""scripts/corpus, on a checkout of two launches."""

import csv
import json
import re
from pathlib import Path

import pytest
from support import KERNEL, LAUNCH, LINT, ROOT, git, run, write

SCRIPT = ROOT / "scripts" / "corpus"
ODD = "__global__ void k() {}\nvoid odd() { k<<<4096, 100>>>(); }\n"
CONFIG = 'select = ["narrow-block", "partial-warp", "unchecked-launch"]\n'


def corpus(folder, *arguments, status=0):
    options = ["--lists", "lists", "--lint", LINT, "-j", "1"]
    return run(SCRIPT, "checkouts", *options, *arguments, cwd=folder, status=status)


@pytest.fixture
def tiny(tmp_path):
    """The checkout, whose findings are stored in `lists`."""
    checkout = tmp_path / "checkouts" / "tiny"
    write(checkout, {"copy.cu": KERNEL + LAUNCH, "odd.cu": ODD, ".cudalaunch.toml": CONFIG})
    git("init", "-q", cwd=checkout)
    git("add", ".", cwd=checkout)
    git("commit", "-qm", "first", cwd=checkout)
    commit = git("rev-parse", "HEAD", cwd=checkout).strip()
    table = f"name\tgithub\tcommit\ntiny\tsome/tiny\t{commit}\nother\tsome/other\t{commit}\n"
    write(tmp_path, {"lists/repos.tsv": table})
    assert "tiny: updated" in corpus(tmp_path, "--update")
    return checkout


def test_the_list_holds_notes_and_fixes_but_no_code(tmp_path, tiny):
    launches, *lines = (tmp_path / "lists" / "tiny.txt").read_text().splitlines()
    assert launches == "2 launches written, 2 analysed"
    assert len(lines) == 4
    assert re.fullmatch(r"copy.cu\t11\t7\tnarrow-block\twarning\tsafe\t[0-9a-f]{8}", lines[0])
    assert re.fullmatch(r"copy.cu\t11\t7\tunchecked-launch\tnote\t-\t[0-9a-f]{8}", lines[1])


def test_an_unchanged_checkout_passes_and_the_absent_one_is_named(tmp_path, tiny):
    output = corpus(tmp_path, "--reports", "kept", "--cache-dir", "cache")
    assert "tiny: same (4 findings" in output
    assert "absent, and not compared: other" in output
    assert len(json.loads((tmp_path / "kept" / "tiny.json").read_text())["findings"]) == 4
    assert any((tmp_path / "cache").iterdir())


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"odd.cu": ODD.replace("100", "128")}, r"removed odd.cu:2:15 \[partial-warp\] warning"),
        ({"odd.cu": ODD.replace("100", "101")}, r"changed odd.cu.* message.*\n +block of 101"),
        ({"new.cu": ODD}, r"added   new.cu:2:15 \[partial-warp\] warning\n +block of 100"),
        ({"new.cu": ODD}, "changed 2 launches written, 2 analysed -> 3 launches written"),
        ({".cudalaunch.toml": CONFIG + 'severity.partial-warp = "error"'}, "warning -> error"),
        ({"copy.cu": KERNEL.replace("in[y * w + x]", "threadIdx.x") + LAUNCH}, "fix safe -> "),
    ],
    ids=["removed", "message", "added", "launches", "severity", "fix"],
)
def test_a_difference_fails_until_it_is_stored(tmp_path, tiny, files, told):
    write(tiny, files)
    assert re.search(told, corpus(tmp_path, status=1))
    assert re.search(told, corpus(tmp_path, "--update", "tiny"))
    assert "tiny: same" in corpus(tmp_path)


def test_another_commit_is_refused(tmp_path, tiny):
    git("commit", "-qm", "second", "--allow-empty", cwd=tiny)
    head = git("rev-parse", "HEAD", cwd=tiny).strip()
    assert f"is at {head}, but the list is for some/tiny" in corpus(tmp_path, "--update", status=2)


def test_a_failed_run_is_not_stored(tmp_path, tiny):
    before = (tmp_path / "lists" / "tiny.txt").read_text()
    write(tiny, {"odd.cu": "\0binary"})
    assert "the linter exited with status 2" in corpus(tmp_path, "--update", status=2)
    assert (tmp_path / "lists" / "tiny.txt").read_text() == before


def test_nothing_to_compare_is_no_success(tmp_path, tiny):
    assert "no checkout of other" in corpus(tmp_path, "tiny", "other", status=2)
    assert "unknown repository 'tinny'" in corpus(tmp_path, "tinny", status=2)
    assert "there is no linter" in corpus(tmp_path, "--lint", "absent", status=2)
    (tmp_path / "lists" / "tiny.txt").unlink()
    assert "--update writes it" in corpus(tmp_path, status=2)
    tiny.rename(tmp_path / "moved")
    assert "no checkout of tiny, other" in corpus(tmp_path, status=2)


def test_each_repository_has_a_full_commit_and_a_list():
    lists = Path(__file__).parent
    rows = list(csv.DictReader((lists / "repos.tsv").read_text().splitlines(), delimiter="\t"))
    assert {row["name"] for row in rows} == {path.stem for path in lists.glob("*.txt")}
    assert all(re.fullmatch("[0-9a-f]{40}", row["commit"]) for row in rows)
