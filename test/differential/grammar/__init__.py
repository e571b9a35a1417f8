"""Random CUDA programs that are correct and free of races, each made from its seed alone."""

import random
from dataclasses import dataclass

from . import host, indices, launches, loops, sizes, spellings, tiles, values
from .plan import COLUMNS, LINE, ROWS, STRIDE, SWEEP, TILE, Plan
from .render import render

# In the order in which they are applied: the later ones read what the earlier ones have settled.
PARTS = (sizes, indices, loops, tiles, values, host, spellings, launches)
CONSTRUCTS = [construct for part in PARTS for construct in part.CONSTRUCTS]
FAMILIES = {LINE: 6, ROWS: 4, COLUMNS: 4, STRIDE: 3, SWEEP: 1, TILE: 2}
# A plain program has only what a sound and conservative linter should still fix.
MOODS = {"plain": 46, "harmless": 10, "harmful": 44}


@dataclass(frozen=True)
class Program:
    seed: int
    family: str
    mood: str
    harmless: tuple
    harmful: tuple
    files: dict
    # The linter may not be told of the other files, as in a hook that sees only what changed.
    linted: tuple
    options: tuple


def weighted(chance, weights):
    return chance.choices(list(weights), list(weights.values()))[0]


def choose(chance, mood):
    """A family, and constructs that go together, each with whether it is harmful."""
    chosen, families = {}, FAMILIES
    if mood == "harmful":
        first = chance.choice(CONSTRUCTS)
        chosen[first], families = True, {family: FAMILIES[family] for family in first.harmful}
    elif mood == "harmless":
        first = chance.choice([construct for construct in CONSTRUCTS if not construct.is_plain])
        chosen[first], families = False, {family: FAMILIES[family] for family in first.harmless}
    family = weighted(chance, families)
    # Too much that is unusual would keep any linter from the fix that the harm lies in wait for.
    unusual = {"plain": 0, "harmless": 0.4, "harmful": 0.15}[mood]
    for _ in range(chance.randrange(0 if chosen else 1, 4 if chosen else 6)):
        is_plain = chance.random() >= unusual
        harmful = mood == "harmful" and chance.random() < 0.05
        claimed = {claim for construct in chosen for claim in construct.claims}
        fitting = [
            construct
            for construct in CONSTRUCTS
            if family in (construct.harmful if harmful else construct.harmless)
            and construct.is_plain == is_plain
            and construct not in chosen
            and not construct.claims & claimed
        ]
        if fitting:
            chosen[chance.choice(fitting)] = harmful
    return family, chosen


def generate(seed):
    chance = random.Random(seed)
    mood = weighted(chance, MOODS)
    family, chosen = choose(chance, mood)
    plan = Plan(chance, family)
    for construct in sorted(chosen, key=CONSTRUCTS.index):
        construct.apply(plan, chosen[construct])
    harmless = tuple(construct.name for construct, harm in chosen.items() if not harm)
    harmful = tuple(construct.name for construct, harm in chosen.items() if harm)
    title = f"Seed {seed}, {family}. Harmful: {list(harmful)}. Harmless: {list(harmless)}."
    files = render(plan, seed, title)
    sources = tuple(name for name in files if name.endswith(".cu"))
    linted = sources if plan.lints_all_files else ("main.cu",)
    options = ("--fix", "--notes") if plan.fixes_notes else ("--fix",)
    return Program(seed, family, mood, harmless, harmful, files, linted, options)
