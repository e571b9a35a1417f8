"""The slow programs are right as they stand, whether or not the linter rewrites them."""

from slow_grammar import CONSTRUCTS, generate


def test_every_construct_occurs_and_runs_cleanly(simulator):
    unseen = {construct.name for construct in CONSTRUCTS}
    assert len(unseen) == len(CONSTRUCTS)
    programs = {}
    for program in map(generate, range(20_000)):
        if not unseen:
            break
        if names := unseen & {*program.harmless, *program.harmful}:
            unseen -= names
            programs[f"seed{program.seed}"] = program.files
    assert not unseen
    results = simulator.results(programs)
    assert results.keys() == programs.keys()
    assert {name: result for name, result in results.items() if "fault: " in result} == {}
