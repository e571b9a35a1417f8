#!/usr/bin/env python3
"""The checker's tests that need a GPU: run.py BIN-FOLDER [unittest arguments].

Exits with 77 where there is none. Most reports are written here, so only the tests of
`FromSource` need the linter.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

INPUTS = Path(__file__).resolve().parent / "Inputs"
ROOT = INPUTS.parents[3]
SCRATCH = Path(tempfile.mkdtemp())
os.environ["PATH"] = os.pathsep.join([str(Path(sys.argv[1]).resolve()), os.environ["PATH"]])
PROGRAMS = {
    "subjects": ["subjects.cu", "-g"],
    "per-thread": ["subjects.cu", "--default-stream=per-thread"],
    "separate": ["subjects.cu", "-rdc=true"],
    "tiled": ["tiled.cu", "-Iinclude"],
    "heap": ["heap.cu"],
}
BUFFER_BYTES = 16 << 20


def setUpModule():
    def build(name):
        flags = ["-std=c++20", "-O2", "-arch=native", "-lcuda", "-o", SCRATCH / name]
        subprocess.run(["nvcc", *PROGRAMS[name], *flags], cwd=INPUTS, check=True)

    with ThreadPoolExecutor() as pool:
        list(pool.map(build, PROGRAMS))


def tearDownModule():
    shutil.rmtree(SCRATCH)


def site(mark, kernel, blocks=(256,), file="subjects.cu", **fields):
    lines = (INPUTS / file).read_text().splitlines()
    line = next(i for i, text in enumerate(lines, 1) if text.endswith(f"// site: {mark}"))
    candidates = [{"kind": "block", "block": [x, 1, 1]} for x in blocks]
    return {"file": file, "line": line, "kernel": kernel, "candidates": candidates, **fields}


def pointer(name, kind="float", size=4):
    return {"name": name, "kind": "pointer", "element_kind": kind, "element_bytes": size}


BUMP = site("bump", "bump", parameters=[pointer("data"), {"name": "count", "kind": "integer"}])
SWAPPED = site("tiled", "flip", file="tiled.cu", tied_by={"message": "the tile fits one block"})
SWAPPED["candidates"] = [{"kind": "swap-axes", "block": [32, 32, 1]}]
INCLUDE = f"--nvcc-flag=-I{INPUTS}/include"


class Case(unittest.TestCase):
    def run_checker(self, *arguments):
        command = ["cudalaunch-check", "--format=json", "--budget=0.1", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        self.status, self.log = done.returncode, done.stderr
        if done.stdout:
            results = json.loads(done.stdout)
            self.findings, self.launches = results["findings"], results["launches"]
            self.runs = results["program_runs"]
            self.log += "\n".join(f"{f['verdict']}: {f['reason']}" for f in self.findings)

    def check(self, situation, *sites, options=(), program="subjects", flagged=None, right=True):
        findings = [
            {**sites[i], "rule": "small-block", "severity": "warning", "launches": [i]}
            for i in flagged or range(len(sites))
        ]
        files = [{"path": sites[0]["file"]}]
        report = {"version": 1, "directory": str(INPUTS), "files": files}
        path = SCRATCH / f"{self.id()}.json"
        path.write_text(json.dumps({**report, "findings": findings, "launches": sites}))
        self.run_checker("--report", path, *options, "--", SCRATCH / program, situation)
        if right:
            self.assertIn("result: right", self.log)

    def outputs(self, launch=0):
        self.assertGreater(len(self.launches), launch, self.log)
        return [candidate["output"] for candidate in self.launches[launch]["candidates"]]


class Replay(Case):
    def test_leaves_every_kind_of_memory_as_it_was(self):
        for kind in (
            "device",
            "async",
            "pitched",
            "managed",
            "mapped",
            "registered",
            "virtual",
            "reset",
        ):
            with self.subTest(kind):
                self.check(kind, BUMP)
                self.assertEqual(self.outputs(), ["same"])
                self.assertEqual(self.launches[0]["saved_bytes"] // BUFFER_BYTES, 1)

    def test_saves_only_the_host_memory_that_pointers_lead_to(self):
        self.check("indirect", site("indirect", "bumpThrough"))
        self.assertEqual(self.outputs(), ["same"])
        self.assertEqual(self.launches[0]["saved_bytes"] // BUFFER_BYTES, 3)

    def test_restores_the_variables_of_the_module(self):
        for program in "subjects", "separate":
            with self.subTest(program):
                self.check("variables", site("variables", "tally"), program=program)
                self.assertEqual(self.outputs(), ["same"])

    def test_sees_every_form_of_launch(self):
        for program in "subjects", "per-thread":
            for form in "device", "ex", "packed", "cooperative":
                with self.subTest(form, program=program):
                    self.check(form, BUMP, program=program)
                    self.assertEqual(self.outputs(), ["same"])

    def test_holds_other_threads(self):
        self.check("threads", BUMP)
        self.assertEqual(self.outputs(), ["same"])
        self.assertEqual(self.log.count("replaying"), 1)

    def test_measures_with_a_warm_cache(self):
        self.check("device", BUMP, options=["--l2=warm"])
        (candidate,) = self.launches[0]["candidates"]
        self.assertEqual((candidate["output"], candidate["occupancy"]), ("same", 1))
        self.assertGreaterEqual(candidate["samples"], 3)
        self.assertGreater(candidate["registers"], 0)

    def test_tells_instances_and_overloads_apart(self):
        typed = site("typed", "typed", symbol="_ZL5typedIiEvPT_")
        self.check("namesakes", typed, site("overloaded", "overloaded", symbol="_Z10overloadedPi"))
        self.assertEqual([launch["grid"][0] for launch in self.launches], [32, 32], self.log)

    def test_tells_sites_apart_by_their_lines(self):
        sites = site("first", "bump"), site("second", "bump")
        self.check("twins", *sites, flagged=[1])
        self.assertEqual(self.launches[0]["saved_bytes"] // BUFFER_BYTES, 2)
        self.check("twins", *sites, flagged=[1], program="per-thread")
        self.assertIn("build with -g", self.launches[0]["notes"][0])

    def test_caps_the_replays(self):
        self.check("growing", site("growing", "bump"), options=["--max-replays=3"])
        self.assertEqual(self.log.count("replaying"), 3, self.log)

    def test_skips_with_the_reason(self):
        for situation, subject, program, reason in [
            ("captured", BUMP, "subjects", "a graph is being captured"),
            ("crowded", BUMP, "subjects", "too little memory for the copy"),
            ("pageable", BUMP, "subjects", "'data' points to memory of unknown origin"),
            ("exported", BUMP, "subjects", "shared with another process"),
            ("surface", site("surface", "stamp"), "subjects", "may be a surface"),
            ("printing", site("printing", "greet"), "subjects", "the kernel prints"),
            ("", site("heap", "grow", file="heap.cu"), "heap", "device heap"),
        ]:
            with self.subTest(reason):
                self.check(situation, subject, program=program)
                self.assertEqual((self.status, self.findings[0]["verdict"]), (0, "not checked"))
                self.assertIn(reason, self.findings[0]["reason"])


class Outputs(Case):
    def test_allows_an_error_only_where_the_original_has_one(self):
        self.check(
            "atomics",
            site("floats", "sum", symbol="_Z3sumIfEvPT_", parameters=[pointer("total")]),
            site("doubles", "sum", symbol="_Z3sumIdEvPT_"),
            site("places", "sumAndPlace"),
            site("list", "enlist"),
        )
        self.assertEqual(
            [self.outputs(i) for i in range(4)],
            [["within tolerance"], ["within tolerance"], ["differs"], ["unverified"]],
        )

    def test_compares_a_launch_that_writes_what_is_there(self):
        copy = site("repeated", "copyUnless64", blocks=(64, 256))
        self.check("repeated", {**copy, "parameters": [pointer("out"), pointer("in")]})
        self.assertEqual(self.outputs(), ["differs", "same"])
        self.check("repeated", copy)
        self.assertEqual(self.outputs(), ["unverified", "unverified"])

    def test_sweep_catches_a_hard_coded_block(self):
        self.check("hard-coded", site("hard-coded", "hardCoded", blocks=()), options=["--sweep"])
        self.assertEqual((self.status, self.findings[0]["verdict"]), (0, "output differs"))
        self.assertEqual(set(self.outputs()), {"differs"})

    def test_full_sweep_tries_every_block(self):
        self.check("device", BUMP, options=["--sweep=every"])
        self.assertEqual(self.outputs(), ["same"] * 1023)

    def test_changed_kernel_gets_the_programs_variables(self):
        header = (INPUTS / "include/tile.cuh").read_text()

        def change(old, new):
            offset = header.index(old)
            edit = {"file": "include/tile.cuh", "line": header.count("\n", 0, offset) + 1}
            edit |= {"offset": offset, "length": len(old), "text": new}
            return {"kind": "swap-axes", "block": [32, 32, 1], "edits": [edit]}

        changes = [change("[32];", "[33];"), change("++l", "--l"), change("[32];", "[;")]
        flip = site("tiled", "flip", file="tiled.cu", grid=[4096, 1, 1])
        flip["tied_by"] = {"message": "the tile fits one block"}
        flip["candidates"] = [{**c, "grid": flip["grid"]} for c in changes]
        self.check("", flip, program="tiled", options=[INCLUDE])
        self.assertEqual(self.outputs(), ["same", "differs"], self.launches)
        self.assertIn("'launches'", self.launches[0]["candidates"][1]["detail"])
        self.assertIn("nvcc failed", self.launches[0]["not_timed"][0]["detail"])
        self.assertEqual((INPUTS / "include/tile.cuh").read_text(), header)

    def test_swaps_axes_that_the_linter_cannot_rewrite(self):
        self.check("", SWAPPED, program="tiled", options=[INCLUDE])
        self.assertEqual(self.outputs(), ["same"], self.launches)
        self.assertEqual(self.launches[0]["candidates"][0]["grid"], [1, 4096, 1])

    def test_a_change_is_not_blamed_for_other_flags(self):
        self.check("", SWAPPED, program="tiled", options=[INCLUDE, "--nvcc-flag=-DBIAS=1"])
        self.assertEqual(self.findings[0]["verdict"], "not checked")
        self.assertIn("pass the program's flags", self.findings[0]["reason"])


class Faults(Case):
    def test_crash_and_hang_cost_no_other_result(self):
        fragile = site("fragile", "fragile", blocks=(32, 64, 128, 256, 2048))
        self.check("fragile", BUMP, fragile, options=["--timeout=2"])
        self.assertEqual((self.outputs(0), self.outputs(1)), (["same"], ["same", "same"]))
        statuses = [trial["status"] for trial in self.launches[1]["not_timed"]]
        self.assertEqual((statuses, self.runs), (["crashed", "hung", "refused"], 3))
        self.assertIn("side effects repeat", self.log)

    def test_an_overrun_does_not_reach_the_saved_copy(self):
        self.check("overrun", site("overrun", "overrun", blocks=(64, 256)))
        self.assertEqual(self.outputs(), ["same"])
        self.assertEqual(self.launches[0]["not_timed"][0]["status"], "crashed")

    def test_the_programs_own_fault_is_its_own(self):
        self.check("broken", BUMP, site("broken", "broken"), right=False)
        self.assertEqual((self.status, self.outputs()), (3, ["same"]))
        self.assertIn("the program's own launch crashed", self.findings[1]["reason"])
        self.assertIn("the program itself exited with status 9", self.log)


class Calibration(Case):
    def test_writes_a_profile(self):
        self.run_checker(f"--calibrate={SCRATCH}/card.json")
        card = json.loads((SCRATCH / "card.json").read_text())
        self.assertTrue(card["calibrated"] and card["sms"] > 0 and card["bandwidth_gbs"] > 0)
        self.assertEqual(len([value for value in card["constants"].values() if value > 0]), 3)


class FromSource(Case):
    def setUp(self):
        if not shutil.which("cudalaunch-lint"):
            self.skipTest("there is no cudalaunch-lint")

    def test_replays_the_linters_source_fixes(self):
        for name, kind in ("matmul", "swap-axes"), ("transpose", "pad-tile"):
            with self.subTest(name):
                self.run_checker(ROOT / f"kernels/{name}_slow.cu")
                self.assertIn("result: right", self.log)
                outputs = {c["output"] for c in self.launches[0]["candidates"] if c["kind"] == kind}
                self.assertEqual(outputs, {"same"}, self.log)

    def test_the_linter_reads_the_measurements(self):
        source, measured = ROOT / "kernels/copy_tiny_slow.cu", SCRATCH / "measured.json"
        self.run_checker(source, f"--json={measured}")
        command = ["cudalaunch-lint", "--format=json", f"--measurements={measured}", source]
        launch = json.loads(subprocess.run(command, capture_output=True).stdout)["launches"][0]
        timed = [(c["block"], c["measured_speedup"]) for c in self.launches[0]["candidates"]]
        self.assertIn((launch["advice"]["block"], launch["advice"]["measured_speedup"]), timed)

    def test_the_linter_reads_the_profile(self):
        profile = SCRATCH / "profile.json"
        self.run_checker(f"--calibrate={profile}")
        command = ["cudalaunch-lint", "--format=json", f"--gpu={profile}", INPUTS / "no_main.cu"]
        report = json.loads(subprocess.run(command, capture_output=True).stdout)
        self.assertEqual(report["gpu"], json.loads(profile.read_text())["name"])

    def test_asks_for_what_is_missing_by_name(self):
        source = INPUTS / "no_main.cu"
        self.run_checker(source)
        self.assertEqual(self.status, 2)
        self.assertIn("--set n=VALUE", self.log)
        self.run_checker(source, "--set=n=1000000", "--set=gain=0.5", "--elements=in=4096")
        self.assertEqual(set(self.outputs()), {"same"})
        self.assertEqual(self.launches[0]["grid"], [125000, 1, 1])

    def test_fills_in_structs_and_halves(self):
        source = INPUTS / "struct_argument.cu"
        self.run_checker(source)
        self.assertIn("--set m.rows=VALUE", self.log)
        sizes = ["--set=m.rows=2048", "--set=m.columns=1024"]
        self.run_checker(source, *sizes, "--set=gain=2.5", "--set=bias=0.25")
        self.assertEqual(set(self.outputs()), {"same"})
        self.assertEqual(self.launches[0]["grid"], [256, 32, 1])

    def test_launches_a_kernel_that_nothing_launches(self):
        self.run_checker(INPUTS / "kernel_only.cu", "--set=width=4096", "--set=height=2048")
        self.assertEqual(set(self.outputs()), {"same"})


if __name__ == "__main__":
    if not shutil.which("nvidia-smi") or subprocess.call(["nvidia-smi", "-L"]) != 0:
        tearDownModule()
        print("SKIPPED: the checker's GPU tests need an NVIDIA GPU")
        sys.exit(77)
    unittest.main(argv=[sys.argv[0], "--verbose", *sys.argv[2:]])
