"""The generated programs are right as they stand, whether or not the linter fixes them."""

from grammar import CONSTRUCTS, generate


def test_both_varieties_of_every_construct_occur_and_run_cleanly(simulator):
    unseen = {(construct.name, harmful) for construct in CONSTRUCTS for harmful in (False, True)}
    programs = {}
    for program in map(generate, range(20_000)):
        if not unseen:
            break
        varieties = {(name, False) for name in program.harmless}
        varieties |= {(name, True) for name in program.harmful}
        if varieties & unseen:
            unseen -= varieties
            programs[f"seed{program.seed}"] = program.files
    assert not unseen
    results = simulator.results(programs)
    assert results.keys() == programs.keys()
    assert {name: result for name, result in results.items() if "fault: " in result} == {}
