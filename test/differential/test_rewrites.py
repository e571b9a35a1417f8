"""No rewrite changes what a program computes. `search.py --rewrites` tries many more programs."""

import pytest
from comparison import compare
from slow_grammar import AIMS, generate

# The last ones hide an index in another build, store blockDim.x, and start a sum at 1.
SEEDS = [*range(200), 1021, 1741, 3024, 4377]


@pytest.fixture(scope="module")
def outcomes(simulator):
    return compare(map(generate, SEEDS), simulator)


def test_rewrites_change_no_result(outcomes):
    failures = [o.describe() for o in outcomes if o.is_changed or o.is_invalid]
    assert not failures, "\n".join(failures)


def test_every_transform_is_applied(outcomes):
    applied = {transform for o in outcomes if o.is_fixed for transform in o.transforms}
    assert set(AIMS.values()) - applied == set()
