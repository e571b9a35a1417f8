"""No damaged source crashes the linter. fuzz.py tries many more copies."""

from copies import damaged_copy
from crashes import failures, shrink
from support import KERNEL, LAUNCH

SEEDS = range(200)
CRASH = "#pragma clang __debug crash\n"


def test_no_damaged_copy_is_given_up(tmp_path):
    assert failures({seed: damaged_copy(seed) for seed in SEEDS}, tmp_path) == {}


def test_a_crash_is_traced_to_its_copy(tmp_path):
    causes = failures({1: {"a.cu": KERNEL + LAUNCH}, 2: {"a.cu": KERNEL + CRASH}}, tmp_path)
    assert list(causes) == [2]
    assert "crashed" in causes[2]


def test_shrinking_leaves_only_the_cause():
    def still_fails(files):
        return "<<<" in files["a.cu"] and "threadIdx.y" in files["a.cuh"]

    small = shrink({"a.cu": LAUNCH, "a.cuh": KERNEL}, still_fails)
    assert small == {"a.cu": "<<<", "a.cuh": " threadIdx.y"}
