"""Random slow kernels that invite a rewrite. Each is free of races and made from its seed alone."""

import random

from grammar import Program, weighted

from . import accumulators, atomics, chunks, flat, headers, hosts, loops, spellings, threads
from .plan import ACCUMULATOR, ATOMIC, BLOCK, CHUNK, COLUMN, FLAT, ROW, SERIAL, Plan
from .render import render

# In the order in which they are applied: the later ones read what the earlier ones have settled.
# A part's `complete` fills in what its constructs have left open.
PARTS = (threads, chunks, loops, accumulators, flat, atomics, headers, spellings, hosts)
CONSTRUCTS = [construct for part in PARTS for construct in part.CONSTRUCTS]
FAMILIES = {ROW: 7, COLUMN: 5, SERIAL: 3, BLOCK: 1, CHUNK: 4, FLAT: 3, ATOMIC: 4, ACCUMULATOR: 4}
# The transform that each family invites.
AIMS = {
    ROW: "warp-per-row",
    COLUMN: "split-loop",
    SERIAL: "parallelize-loop",
    BLOCK: "parallelize-loop",
    CHUNK: "interleave",
    FLAT: "reorder-index",
    ATOMIC: "reduce-atomics",
    ACCUMULATOR: "keep-in-register",
}
# Sizes at which a rewrite pays. It must still suit the small ones that the program is run with.
LONG = ("--set=m=4000000",)
SIZES = {
    COLUMN: ("--set=n=3000", "--set=m=4000"),
    ROW: ("--set=n=3000", "--set=m=4000"),
    SERIAL: LONG,
    BLOCK: LONG,
    CHUNK: LONG,
}
RULES = "serial-loop,global-accumulator,atomic-contention,column-major-access,strided-access"
OPTIONS = ("--fix", "--unsafe-fixes", f"--select={RULES}")


def choose(chance, family, has_trap):
    """Constructs that go together. A trap has few others, which could only hide it."""
    ordinary = chance.randrange(3) if has_trap else chance.randrange(1, 5)
    chosen = []
    for is_trap in [True] * has_trap + [False] * ordinary:
        claimed = {claim for construct in chosen for claim in construct.claims}
        fitting = [
            construct
            for construct in CONSTRUCTS
            if family in construct.families
            and construct.is_trap == is_trap
            and construct not in chosen
            and not construct.claims & claimed
        ]
        # Most constructs suit many families, and would crowd out those of this one.
        weights = [3 if len(construct.families) == 1 else 1 for construct in fitting]
        chosen += chance.choices(fitting, weights)
    return sorted(chosen, key=CONSTRUCTS.index)


def generate(seed):
    chance = random.Random(seed)
    family = weighted(chance, FAMILIES)
    chosen = choose(chance, family, has_trap=chance.random() < 1 / 3)
    plan = Plan(chance, family)
    for part in PARTS:
        for construct in chosen:
            if construct in part.CONSTRUCTS:
                construct.apply(plan)
        if hasattr(part, "complete"):
            part.complete(plan)
    traps = tuple(construct.name for construct in chosen if construct.is_trap)
    others = tuple(construct.name for construct in chosen if not construct.is_trap)
    title = f"Seed {seed}, {family}. Trap: {list(traps)}. Also: {list(others)}."
    files = render(plan, seed, title)
    options = OPTIONS + (SIZES.get(family, ()) if seed % 4 else ())
    mood = "harmful" if traps else "plain"
    return Program(seed, family, mood, others, traps, files, ("main.cu",), options)
