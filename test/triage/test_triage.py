"""Severity follows from impact and confidence, and no rule or name changes another's verdict."""

import json
import re

import pytest
from support import LINT, ROOT, run

RULES = [line.split()[0] for line in run(LINT, "--list-rules", cwd=ROOT).splitlines()]
FOLDERS = ["test/rules", "test/faults/Inputs/plain"]


def findings(*arguments, cwd=ROOT):
    lint = [LINT, "--cuda-path=none", "--config=none", "--format=json", "--fail-on=never"]
    return json.loads(run(*lint, *arguments, cwd=cwd))["findings"]


def places(found, rule):
    return {(f["file"], f["line"]) for f in found if f["rule"] == rule}


@pytest.fixture(scope="module")
def full():
    return findings(*FOLDERS)


def test_severity_follows_from_impact_and_confidence(full):
    assert {f["severity"] for f in full} == {"note", "warning", "error"}
    for finding in full:
        assessment = finding["impact"], finding["confidence"]
        expected = "error" if assessment == ("fatal", "certain") else "warning"
        if "minor" in assessment or "possible" in assessment:
            expected = "note"
        assert finding["severity"] == expected, finding


def test_a_fix_is_named_with_the_command_that_applies_it(full):
    with_fix = [f for f in full if f["fix"]]
    assert any(f["severity"] == "note" for f in with_fix)
    for finding in with_fix:
        command = "--fix" + " --unsafe-fixes" * (not finding["fix"]["safe"])
        command += " --notes" * (finding["severity"] == "note")
        hints = [
            re.search("--fix[- a-z]*(?= will| applies)", r["message"]) for r in finding["related"]
        ]
        assert [hint[0] for hint in hints if hint] == [command], finding


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_alone_finds_what_it_finds_among_the_others(rule, full):
    assert places(findings(f"--select={rule}", *FOLDERS), rule) >= places(full, rule)


def test_a_rule_that_is_not_selected_hides_nothing(tmp_path):
    (tmp_path / "k.cu").write_text("""
__global__ void k(float *a) { a[threadIdx.x * 64 + threadIdx.y + blockIdx.x * 2048] = 0; }
void run(float *a) { k<<<4096, dim3(32, 8)>>>(a); }
""")
    assert places(findings("k.cu", cwd=tmp_path), "strided-access") == set()
    for option in ("--select=strided-access", "--ignore=column-major-access"):
        assert places(findings(option, "k.cu", cwd=tmp_path), "strided-access") == {("k.cu", 2)}


@pytest.mark.parametrize(
    ("program", "names"),
    [
        (
            """__global__ void k(float *o, const float *a, int FIRST, int SECOND) {
              int x = blockIdx.x * blockDim.x + threadIdx.x;
              for (int j = 0; j < SECOND; ++j) o[x] += a[x * FIRST + j];
            }
            void run(float *o, const float *a, int p, int q) { k<<<4096, 256>>>(o, a, p, q); }""",
            [("stride", "taps"), ("dilation_w", "n"), ("width", "stride")],
        ),
        (
            """__global__ void k(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
            void run(float *a) { int FIRST = 256, SECOND = 40; k<<<FIRST, SECOND>>>(a); }""",
            [("threads", "blocks"), ("blocks", "threads"), ("p", "q")],
        ),
        (
            """template <class FIRST, class SECOND>
            __global__ void k(SECOND *a, FIRST n) { a[threadIdx.x * 64 + n] = 0; }""",
            [("index_t", "value_t"), ("T", "Kind")],
        ),
    ],
)
def test_no_verdict_depends_on_a_name(program, names, tmp_path):
    verdicts = []
    for first, second in names:
        (tmp_path / "k.cu").write_text(program.replace("FIRST", first).replace("SECOND", second))
        verdicts.append([(f["rule"], f["severity"]) for f in findings("k.cu", cwd=tmp_path)])
    assert verdicts[0]
    assert verdicts == [verdicts[0]] * len(names)
