"""No safe fix changes what a program computes. search.py tries many more programs."""

from comparison import compare
from grammar import generate

SEEDS = range(200)


def test_safe_fixes_change_no_result(simulator):
    outcomes = compare(map(generate, SEEDS), simulator)
    failures = [o.describe() for o in outcomes if o.is_changed or o.is_invalid]
    assert not failures, "\n".join(failures)
    assert sum(outcome.is_fixed for outcome in outcomes) >= len(SEEDS) / 3
