"""The sizes that a program is run for. The linter cannot see them, and assumes large ones."""

import math

from .plan import FLAT

AWKWARD = (1, 2, 3, 7, 13, 31, 31, 32, 33, 33, 61, 64, 67, 127)
LARGE = (131, 211, 256, 257, 331, 509)
# Of one run, since each is simulated. Only constant sizes take it past the first.
USUAL_ELEMENTS, MOST_ELEMENTS = 6000, 150_000


def draw(p, fixed):
    """Hidden sizes are redrawn until they are few enough, or as few as they can be."""
    choices = AWKWARD[:7] + (4, 5, 6) if p.family == FLAT else AWKWARD
    while True:
        sizes = {name: size or p.pick(*choices) for name, size in p.sizes.items()} | fixed
        free = [sizes[name] for name, size in p.sizes.items() if not size and name not in fixed]
        if math.prod(sizes.values()) <= USUAL_ELEMENTS or max(free, default=1) <= 3:
            return sizes


def command_lines(p):
    """A size is 0 only where that leaves the grid some blocks, or skips the launch."""
    hidden = p.hidden_sizes()
    if not hidden:
        return [""]
    runs = [{name: 0} for name in hidden if name in p.may_be_zero][-2:]
    runs += [{p.pick(*hidden): 1}, {hidden[-1]: p.pick(31, 33)}]
    runs += [{name: p.pick(*LARGE)} for name in (hidden[0], hidden[-1])]
    if p.lengths:
        # In place of a size that a large grid would leave one element a thread.
        runs[-1:] = [{hidden[-1]: length} for length in p.lengths]
    drawn = [draw(p, fixed) for fixed in runs]
    drawn = [sizes for sizes in drawn if math.prod(sizes.values()) <= MOST_ELEMENTS]
    return [" ".join(str(sizes[name]) for name in hidden) for sizes in drawn]
