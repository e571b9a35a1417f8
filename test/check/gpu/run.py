#!/usr/bin/env python3
"""The checker's tests that need a GPU: run.py BIN-FOLDER [unittest arguments].

Exits with 77 where there is none. Most reports are written here, so only the tests of
`FromSource` and `PatchFromSource` need the linter.
"""

import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

INPUTS = Path(__file__).resolve().parent / "Inputs"
ROOT = INPUTS.parents[3]
SCRATCH = Path(tempfile.mkdtemp())
os.environ["PATH"] = os.pathsep.join([str(Path(sys.argv[1]).resolve()), os.environ["PATH"]])
SEPARATE = ["separate/kernels.cu", "separate/library.cu", "separate/main.cu"]
PROGRAMS = {
    "subjects": ["subjects.cu", "-g"],
    "per-thread": ["subjects.cu", "--default-stream=per-thread"],
    "separate": ["subjects.cu", "-rdc=true"],
    "forms": ["forms.cu"],
    "forms-per-thread": ["forms.cu", "--default-stream=per-thread"],
    "tiled": ["tiled.cu", "-Iinclude"],
    "heap": ["heap.cu"],
    "memory": ["memory.cu", "other_module.cu", "heap_module.cu"],
    "surfaces": ["surfaces.cu"],
    "processes": ["processes.cu"],
    "linked": [*SEPARATE, "-rdc=true"],
    "recorded": ["recorded.cu"],
    "rewrites": ["rewrites.cu"],
    "rewrites.so": ["rewrites.cu", "-shared", "-Xcompiler=-fPIC"],
    "nested": ["separate/nested.cu", "-rdc=true"],
    "pageable.so": ["pageable_access.cpp", "-shared", "-Xcompiler=-fPIC", "-cudart=none"],
}
BUFFER_BYTES = 16 << 20
PATCH_WITHOUT_GIT = ["patch", "-p1", "-i", "fast.patch"]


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
SWAPPED["rule"] = "column-major-access"
SWAPPED["candidates"] = [{"kind": "swap-axes", "block": [32, 32, 1]}]
INCLUDE = f"--nvcc-flag=-I{INPUTS}/include"


class Case(unittest.TestCase):
    def run_checker(self, *arguments, cwd=None):
        command = ["cudalaunch-check", "--format=json", "--budget=0.1", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=cwd)
        self.status, self.log = done.returncode, done.stderr
        if done.stdout:
            results = json.loads(done.stdout)
            self.findings, self.launches = results["findings"], results["launches"]
            self.runs = results["program_runs"]
            self.patch = results["patch"]
            self.log += "\n".join(f"{f['verdict']}: {f['reason']}" for f in self.findings)

    def check(self, situation, *sites, options=(), program="subjects", flagged=None, right=True):
        findings = [
            {"rule": "small-block", **sites[i], "severity": "warning", "launches": [i]}
            for i in flagged or range(len(sites))
        ]
        files = [{"path": path} for path in PROGRAMS[program] if path.endswith(".cu")]
        report = {"version": 1, "directory": str(INPUTS), "files": files}
        path = SCRATCH / f"{self.id()}.json"
        path.write_text(json.dumps({**report, "findings": findings, "launches": sites}))
        self.run_checker("--report", path, *options, "--", SCRATCH / program, *situation.split())
        if right:
            self.assertIn("result: right", self.log)

    def assert_skipped(self, reason, runs=1):
        self.assertEqual(self.findings[0]["verdict"], "not checked", self.log)
        self.assertIn(reason, self.findings[0]["reason"])
        self.assertEqual((self.status, self.runs), (0, runs))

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
            ("pageable", BUMP, "subjects", "'data' points to "),
            ("printing", site("printing", "greet"), "subjects", "the kernel prints"),
            ("", site("heap", "grow", file="heap.cu"), "heap", "device heap"),
        ]:
            with self.subTest(reason):
                self.check(situation, subject, program=program)
                self.assert_skipped(reason)


class Forms(Case):
    """Each way to start a kernel is measured, or else listed with the reason."""

    BUMP = site("bump", "bump", file="forms.cu")

    def each(self, *situations):
        return [(s, program) for s in situations for program in ("forms", "forms-per-thread")]

    def need_clusters(self):
        query = ["nvidia-smi", "--id=0", "--query-gpu=compute_cap", "--format=csv,noheader"]
        if float(subprocess.check_output(query)) < 9:
            self.skipTest("the GPU has no clusters")

    def test_measures_direct_launches(self):
        for form, program in self.each(
            "cuLaunchKernel",
            "cuLaunchKernelEx",
            "kernel-handle",
            "cudaLaunchKernel",
            "cudaLaunchKernelEx",
            "cudaLaunchKernelExC",
        ):
            with self.subTest(form, program=program):
                self.check(form, self.BUMP, program=program)
                self.assertEqual((self.outputs(), self.runs), (["same"], 1))

    def test_a_cooperative_launch_stays_cooperative(self):
        rotate = site("rotate", "rotate", blocks=(256, 1), file="forms.cu")
        for form, program in self.each(
            "cooperative", "cooperative-driver", "cooperative-attribute"
        ):
            with self.subTest(form, program=program):
                self.check(form, rotate, program=program)
                self.assertEqual((self.outputs(), self.runs), (["same"], 1))
                (refused,) = self.launches[0]["not_timed"]
                self.assertEqual(refused["status"], "refused")
                self.assertIn("too many blocks in cooperative launch", refused["detail"])

    def test_a_cluster_keeps_its_size(self):
        self.need_clusters()
        for form, kernel in [
            ("cluster-attribute", "addClusterSize"),
            ("cluster-dims", "addFixedClusterSize"),
        ]:
            with self.subTest(form):
                # With 1024 threads, the grid has fewer blocks than a cluster.
                subject = site(kernel, kernel, blocks=(256, 1024), file="forms.cu")
                self.check(form, subject, program="forms")
                self.assertEqual((self.outputs(), self.runs), (["same"], 1))
                (refused,) = self.launches[0]["not_timed"]
                self.assertEqual(refused["status"], "refused")
                self.assertIn("cluster", refused["detail"])

    def test_a_changed_kernel_keeps_its_cluster(self):
        self.need_clusters()
        source = (INPUTS / "forms.cu").read_text()
        offset = source.index("+= clusterSize()")
        edit = {"file": "forms.cu", "line": source.count("\n", 0, offset) + 1}
        edit |= {"offset": offset, "length": 2, "text": "+= 0 +"}
        subject = site("addClusterSize", "addClusterSize", file="forms.cu")
        subject["tied_by"] = {"message": "it reads its cluster"}
        subject["candidates"] = [{"kind": "pad-tile", "block": [8, 1, 1], "edits": [edit]}]
        for form in "cluster-attribute", "cluster-non-portable", "cluster-of-function":
            with self.subTest(form):
                self.check(form, subject, program="forms", options=["--nvcc-flag=-std=c++20"])
                self.assertEqual(self.outputs(), ["same"], self.launches)

    def test_lists_the_nodes_of_a_graph(self):
        for form, program in self.each(
            "node-added",
            "node-generic",
            "node-driver",
            "node-kernel-handle",
            "node-in-child",
            "node-set",
            "node-set-generic",
            "node-set-in-executable",
            "node-set-generic-in-executable",
        ):
            with self.subTest(form, program=program):
                self.check(form, self.BUMP, program=program)
                self.assert_skipped("it is a node of a graph")

    def test_lists_a_captured_launch(self):
        for form, program in self.each("captured", "captured-ex", "captured-into-graph"):
            with self.subTest(form, program=program):
                self.check(form, self.BUMP, program=program)
                self.assert_skipped("a graph is being captured")

    def test_measures_a_graphs_kernel_that_is_also_launched_directly(self):
        for form in "warm-up-then-graph", "graph-then-direct":
            with self.subTest(form):
                self.check(form, self.BUMP, program="forms")
                self.assertEqual((self.outputs(), self.runs), (["same"], 1))

    def test_does_not_blame_a_graph_of_other_kernels(self):
        self.check("node-added", site("rotate", "rotate", file="forms.cu"), program="forms")
        self.assert_skipped("the program did not make this launch")

    def test_lists_a_multi_device_launch(self):
        self.check("multi-device", self.BUMP, program="forms")
        self.assert_skipped("multi-device launch")


class Memory(Case):
    """The program's own test of its result shows whether a replay left a trace."""

    TOUCH = site("touch", "touch", file="memory.cu")

    def use(self, kind, route):
        self.check(f"{kind} {route}", self.TOUCH, program="memory")

    def test_restores_what_a_stored_pointer_leads_to(self):
        for kind in (
            "pinned",
            "registered",
            "managed",
            "end-of-pinned",
            "virtual-host",
            "next-mapping",
            "read-only-alias",
            "handle-used-again",
            "device-variable",
            "managed-variable",
            "idle-thread",
            "numbers",
        ):
            with self.subTest(kind):
                self.use(kind, "stored")
                self.assertEqual((self.outputs(), self.runs), (["same"], 1))

    def test_restores_a_variable_that_is_an_argument(self):
        self.use("device-variable", "direct")
        self.assertEqual(self.outputs(), ["same"])

    def test_follows_a_long_chain(self):
        self.use("pinned", "chain")
        self.assertEqual(self.outputs(), ["same"])
        self.use("ipc-exported", "chain")
        self.assert_skipped("shared with another process")

    def test_skips_what_cannot_be_restored(self):
        for kind, reason in {
            "ipc-exported": "shared with another process",
            "ipc-opened": "imported from another process",
            "handle-exported": "shared with another process",
            "handle-imported": "imported from another process",
            "next-mapping-exported": "shared with another process",
            "pool-exported": "shared with another process",
            "pool-imported": "imported from another process",
            "external": "external memory",
            "rdma": "open to another device",
            "map-shared": "MAP_SHARED",
            "pinned-and-forked": "shared with a forked process",
            "heap": "the device heap",
            "graph-node": "unknown origin",
        }.items():
            for route in "direct", "stored":
                with self.subTest(kind, route=route):
                    self.use(kind, route)
                    self.assert_skipped(reason)

    def test_replays_beside_what_it_cannot_restore(self):
        for kind in "ipc-opened", "external", "map-shared", "heap", "busy-thread":
            with self.subTest(kind):
                self.use(kind, "unrelated")
                self.assertEqual(self.outputs(), ["same"])

    def test_skips_pageable_memory_if_the_gpu_can_reach_it(self):
        with mock.patch.dict(os.environ, LD_PRELOAD=str(SCRATCH / "pageable.so")):
            for route in "direct", "stored":
                self.use("pageable", route)
                self.assert_skipped("pageable host memory")
            self.use("pinned", "stored")
            self.assertEqual(self.outputs(), ["same"])

    def test_undoes_no_write_of_a_host_thread(self):
        self.use("busy-thread", "direct")
        self.assert_skipped("another thread is running")
        self.use("waking-thread", "direct")
        self.assert_skipped("another thread ran during the replay", runs=2)

    def test_restores_and_compares_the_arrays_of_surfaces(self):
        stamp = site("stamp", "stamp", blocks=(64, 256), file="surfaces.cu")
        for shape in "line", "plane", "volume", "layers", "level":
            with self.subTest(shape):
                self.check(shape, stamp, program="surfaces")
                self.assertEqual(self.outputs(), ["differs", "same"])
        self.check("external", stamp, program="surfaces")
        self.assert_skipped("belongs to a graphics API or another process")


class Processes(Case):
    def test_one_process_replays_a_launch(self):
        work = site("work", "bump", file="processes.cu")
        for situation in "concurrent", "exec", "fork-and-exec", "fork-after-start":
            with self.subTest(situation):
                self.check(situation, work, program="processes")
                self.assertEqual((self.outputs(), self.runs), (["same"], 1))
                self.assertEqual(self.log.count("replaying"), 1, self.log)

    def test_a_crash_in_one_process_leaves_no_other_waiting(self):
        work = site("work", "bump", blocks=(64, 256), file="processes.cu")
        for situation in "waits-for-child", "concurrent":
            with self.subTest(situation):
                self.check(situation, work, program="processes")
                self.assertEqual((self.outputs(), self.runs), (["same"], 2))


class SeparateCompilation(Case):
    def test_links_a_changed_kernel_with_the_other_files(self):
        spread = site("spread", "spread", file=SEPARATE[0])
        spread["candidates"].append({"kind": "swap-axes", "block": [1, 8, 1]})
        self.check("", spread, program="linked", options=["--nvcc-flag=-rdc=true"])
        self.assertEqual(self.outputs(), ["same", "same"], self.launches)

    def test_restores_what_a_child_grid_writes(self):
        self.check("", site("nested", "parent", file="separate/nested.cu"), program="nested")
        self.assertEqual(self.outputs(), ["same"])


class Verdicts(Case):
    def test_another_block_does_not_confirm_a_stride(self):
        self.check("device", {**BUMP, "rule": "strided-access"})
        self.assertEqual(self.outputs(), ["same"])
        self.assert_skipped("no change that was tried removes its cause")

    def test_a_tied_kernel_gets_another_block_only_when_asked(self):
        tied = {**BUMP, "tied_by": {"message": "it has a barrier"}}
        self.check("device", tied)
        self.assertEqual(self.outputs(), [])
        self.check("device", tied, options=["--block=256"])
        self.assertEqual(self.outputs(), ["same"])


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


def edits_of(*replacements):
    source = (INPUTS / "rewrites.cu").read_text()
    places = [(source.index(old), old, new) for old, new in replacements]
    return [
        {"file": "rewrites.cu", "line": source.count("\n", 0, offset) + 1, "offset": offset}
        | {"length": len(old), "text": new}
        for offset, old, new in places
    ]


def warp_per_row(name="right", lanes=32, end="columns", value="sum", **fields):
    thread = "blockIdx.x * blockDim.x + threadIdx.x"
    store = f"""const unsigned mask = 0xffffffffu >> (32 - {lanes}) << (threadIdx.x % 32 - lane);
  for (int offset = {lanes} / 2; offset > 0; offset /= 2)
    sum += __shfl_xor_sync(mask, sum, offset);
  if (lane == 0)
    out[row] = {value};"""
    edits = edits_of(
        (thread, f"({thread}) / {lanes}, lane = threadIdx.x % {lanes}"),
        ("k = 0; k < columns; ++k", f"k = lane; k < {end}; k += {lanes}"),
        ("out[row] = sum;", store),
        ("<<<blocks,", f"<<<blocks * {lanes},"),
    )
    rewrite = {"kind": "rewrite", "transform": "warp-per-row", "description": name}
    rewrite |= {"block": [256, 1, 1], "grid": [None] * 3, "grid_factor": lanes}
    return rewrite | {"reorders_floats": True, "speedup_range": [1.2, 20], "edits": edits} | fields


def rewritten(*candidates, kind="float"):
    """The launch of one instance of rowSum. It is tied, so that no other block is tried."""
    subject = site("rows", f"rowSum<{kind}>", file="rewrites.cu", rule="column-major-access")
    element = "float" if kind == "float" else "integer"
    sizes = [{"name": name, "kind": "integer"} for name in ("rows", "columns")]
    subject["parameters"] = [pointer("out", element), pointer("in", element), *sizes]
    subject["symbol"] = f"_Z6rowSumI{kind[0]}EvPT_PKS0_ii"
    return subject | {"tied_by": {"message": "the test says so"}, "candidates": candidates}


class Rewrites(Case):
    def rewrite(self, situation, *sites, options=()):
        self.check(situation, *sites, program="rewrites", options=options)

    def test_tries_each_variant(self):
        variants = [
            warp_per_row(),
            warp_per_row("eight lanes", lanes=8),
            warp_per_row("fixed grid", grid_factor=None, grid=[600, None, None]),
            warp_per_row("claims equal bits", reorders_floats=False),
            warp_per_row("loses a term", end="columns - 1"),
            warp_per_row("large grid", grid_factor=2**30),
            warp_per_row("large block", block=[2048, 1, 1]),
            warp_per_row("words only", edits=[]),
        ]
        self.rewrite("floats", rewritten(*variants))
        self.assertEqual(self.outputs(), ["within tolerance"] * 3 + ["differs"] * 2, self.launches)
        timed, others = self.launches[0]["candidates"], self.launches[0]["not_timed"]
        self.assertEqual([one["grid"][0] for one in timed[:3]], [17 * 32, 17 * 8, 600])
        self.assertEqual([one["status"] for one in others], ["refused", "refused", "not run"])
        self.assertEqual((self.status, self.findings[0]["verdict"]), (1, "confirmed"), self.log)

    def test_the_tolerance_can_be_raised_but_integers_stay_exact(self):
        floats = rewritten(warp_per_row(end="columns - 1"))
        integers = rewritten(warp_per_row(), warp_per_row("one more", value="sum + 1"), kind="int")
        self.rewrite("both", floats, integers, options=["--tolerance=0.01"])
        self.assertEqual(self.outputs(0), ["within tolerance"], self.launches)
        self.assertEqual(self.outputs(1), ["same", "differs"], self.launches)

    def test_allows_for_the_error_of_a_long_serial_sum(self):
        half = warp_per_row("half", end="columns / 2")
        self.rewrite("long", rewritten(warp_per_row(), half))
        self.assertEqual(self.outputs(), ["within tolerance", "differs"], self.launches)

    def test_nan_and_infinity_must_stay(self):
        no_nan = warp_per_row("no NaN", value="sum != sum ? 0 : sum")
        finite = warp_per_row("no infinity", value="sum > 1e9f ? T(1e9f) : sum")
        self.rewrite("special", rewritten(warp_per_row(), no_nan, finite))
        self.assertEqual(self.outputs(), ["within tolerance", "differs", "differs"], self.launches)

    def test_recommends_nothing_that_it_cannot_verify(self):
        idle = warp_per_row("writes nothing", edits=edits_of(("row >= rows", "rows > 0")))
        untyped = rewritten(warp_per_row(safe=True)) | {"parameters": []}
        for situation, subject in ("done", rewritten(idle)), ("floats", untyped):
            with self.subTest(situation):
                self.rewrite(situation, subject)
                self.assertEqual((self.outputs(), self.status), (["unverified"], 0), self.launches)

    def test_single_precision_keeps_the_launch(self):
        damp = site("damp", "damp", file="rewrites.cu", rule="double-precision-math")
        damp |= {"parameters": [pointer("out"), pointer("in")], "tied_by": {"message": "one block"}}
        change = {"kind": "single-precision", "reorders_floats": True}
        damp["candidates"] = [change | {"edits": edits_of(("* 0.1;", "* 0.1f;"))}]
        self.rewrite("damp", damp)
        self.assertEqual(self.outputs(), ["within tolerance"], self.launches)
        self.assertEqual(self.launches[0]["candidates"][0]["block"], [1024, 1, 1])


class Patching(Case):
    """Works on a copy of an input, in a folder of its own."""

    def copy(self, name):
        self.folder = Path(tempfile.mkdtemp(" project", dir=SCRATCH))
        self.source = Path(shutil.copy(INPUTS / name, self.folder))

    def apply(self):
        command = ["git", "apply", "fast.patch"] if shutil.which("git") else PATCH_WITHOUT_GIT
        subprocess.run(command, cwd=self.folder, check=True)
        self.assertIn("__shfl", self.source.read_text())

    def build_and_run(self, *arguments):
        program = self.folder / "program"
        subprocess.run(["nvcc", "-O3", "-arch=native", self.source, "-o", program], check=True)
        return subprocess.check_output([program, *arguments], text=True, timeout=60)


class Patches(Patching):
    def make_patch(self, sites, *command):
        self.copy("rewrites.cu")
        finding = {**sites[0], "severity": "warning", "launches": [0]}
        report = {"version": 1, "files": [{"path": "rewrites.cu"}], "findings": [finding]}
        (self.folder / "report.json").write_text(json.dumps({**report, "launches": sites}))
        options = ["--report=report.json", "--patch=fast.patch", "--html=page.html"]
        self.run_checker(*options, "--", *command, cwd=self.folder)
        self.assertIn("result: right", self.log)
        return [entry["change"]["description"] for entry in self.patch["changes"]]

    def test_a_python_process_gives_a_patch_that_keeps_the_result(self):
        script = "import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).play(b'floats'))"
        sites = [rewritten(warp_per_row("wrong", end="columns / 2"), warp_per_row())]
        command = sys.executable, "-c", script, SCRATCH / "rewrites.so"
        self.assertEqual(self.make_patch(sites, *command), ["right"], self.launches)
        self.assertIn("<ins>+    sum += __shfl", (self.folder / "page.html").read_text())
        self.apply()
        self.assertEqual(self.build_and_run("both"), "result: right\n")

    def test_leaves_out_what_is_wrong_for_another_instance(self):
        rewrite = warp_per_row(value="sum + (T(0.5) == 0)")
        sites = [rewritten(rewrite), rewritten(rewrite, kind="int")]
        self.assertEqual(self.make_patch(sites, SCRATCH / "rewrites", "both"), [])
        self.assertIn("rowSum<int>", self.patch["left_out"][0]["reason"])
        self.assertEqual((self.folder / "fast.patch").read_text(), "")


class Crashes(Case):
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

    def test_the_programs_own_bug_is_its_own(self):
        self.check("broken", BUMP, site("broken", "broken"), right=False)
        self.assertEqual((self.status, self.outputs()), (3, ["same"]))
        self.assertIn("the program's own launch crashed", self.findings[1]["reason"])
        self.assertIn("the program itself exited with status 9", self.log)


class Recordings(unittest.TestCase):
    ADDRESS = "?" * 16

    def record(self, *command, status=0, sources=(INPUTS,)):
        file = SCRATCH / f"{self.id()}.json"
        file.unlink(missing_ok=True)
        done = subprocess.run(
            ["cudalaunch-check", f"--record={file}", *sources, "--", *command],
            capture_output=True,
            text=True,
            timeout=120,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.output, self.log, self.bytes = done.stdout, done.stderr, file.stat().st_size
        recording = json.loads(file.read_text())
        self.assertTrue(recording["version"] == 1 and recording["gpu"])
        return recording["kernels"]

    def play(self, situation, **options):
        (kernel,) = self.record(SCRATCH / "recorded", situation, **options)
        return kernel

    def counts(self, kernel):
        """By the last argument."""
        return {e["arguments"] and e["arguments"][-1]: e["count"] for e in kernel["launches"]}

    def test_writes_shapes_arguments_and_times(self):
        kernel = self.play("plain")
        self.assertEqual((self.output, self.log), ("result: right\n", ""))
        self.assertEqual((kernel["symbol"], kernel["count"]), ("_Z3addPf4Spanci", 4))
        self.assertEqual((kernel["static_shared_bytes"], len(kernel["definitions"])), (128, 1))
        self.assertGreater(kernel["registers"], 0)
        times = [launch.pop("microseconds") for launch in kernel["launches"]]
        self.assertGreater(min(times), 0)
        self.assertAlmostEqual(sum(times), kernel["microseconds"])
        arguments = [self.ADDRESS, self.ADDRESS + "07000000007d0000", "61", "e8030000"]
        launch = {"grid": [4, 3, 2], "block": [8, 4, 1], "dynamic_shared_bytes": 64}
        self.assertIn({**launch, "arguments": arguments, "count": 3}, kernel["launches"])

    def test_hides_every_kind_of_address(self):
        self.assertEqual(self.counts(self.play("addresses")), {"01000000": 5})

    def test_sees_every_form_of_launch(self):
        for program in "forms", "forms-per-thread":
            for form in (
                "cuLaunchKernel",
                "cuLaunchKernelEx",
                "kernel-handle",
                "cooperative",
                "captured",
                "node-driver",
                "node-kernel-handle",
                "node-set",
            ):
                with self.subTest(form, program=program):
                    (kernel,) = self.record(SCRATCH / program, form)
                    self.assertIn(self.ADDRESS, kernel["launches"][0]["arguments"] or [], kernel)
        (kernel,) = self.record(SCRATCH / "subjects", "packed")
        self.assertEqual(list(self.counts(kernel)), ["00004000"])

    def test_counts_a_child_graph_without_its_arguments(self):
        (kernel,) = self.record(SCRATCH / "forms", "node-in-child")
        self.assertEqual(self.counts(kernel), {None: 1})

    def test_counts_each_launch_of_a_graph(self):
        # The last launch follows an update, which leaves the arguments unknown.
        self.assertEqual(self.counts(self.play("graph")), {"01000000": 5, "02000000": 5, None: 2})

    def test_a_million_launches_stay_small(self):
        kernel = self.play("million")
        self.assertEqual((kernel["count"], self.counts(kernel)), (10**6, {"????????": 10**6}))
        self.assertIn("61", kernel["launches"][0]["arguments"])
        self.assertLess(self.bytes, 1000)

    def test_adds_up_threads_and_contexts(self):
        self.assertEqual(self.counts(self.play("threads")), {"01000000": 4000})
        self.assertEqual(self.counts(self.play("reset")), {"01000000": 1, "02000000": 1})

    def test_adds_up_processes(self):
        twice = '"$0" forks & "$0" forks; wait; exit 7'
        (kernel,) = self.record("sh", "-c", twice, SCRATCH / "recorded", status=7)
        self.assertEqual((self.counts(kernel), self.log), ({"01000000": 4}, ""))

    def test_keeps_what_a_killed_program_saved(self):
        self.assertEqual(self.play("killed", status=128 + signal.SIGKILL)["count"], 1)
        self.assertIn("their last launches may be missing", self.log)

    def test_keeps_the_launches_before_a_fault(self):
        self.assertIn("01000000", self.counts(self.play("faults", status=9)))

    def test_names_a_kernel_that_never_ended(self):
        self.assertEqual(self.play("faults-at-once", status=9)["microseconds"], 0)
        self.assertIn("has no time", self.log)

    def test_finds_no_definition_in_other_files(self):
        self.assertEqual(self.play("plain", sources=[INPUTS / "forms.cu"])["definitions"], [])

    @unittest.skipUnless(importlib.util.find_spec("torch"), "there is no PyTorch")
    def test_records_pytorch(self):
        kernels = self.record(sys.executable, INPUTS / "recorded.py")
        (sine,) = (kernel for kernel in kernels if "sin_kernel" in kernel["symbol"])
        self.assertEqual((sine["count"], self.log), (3 + 4, ""))
        self.assertEqual({launch["arguments"][0] for launch in sine["launches"]}, {"00001000"})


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

    def test_tries_the_block_of_a_reduction_with_its_grid_and_shared_memory(self):
        self.run_checker(INPUTS / "row_sums.cu")
        (best,) = (c for c in self.launches[0]["candidates"] if c["block"] == [1024, 1, 1])
        self.assertEqual((best["grid"], best["shared_bytes"]), ([100, 1, 1], 4096))
        self.assertEqual(best["output"], "within tolerance")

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

    def test_builds_relocatable_device_code(self):
        sources = [INPUTS / path for path in SEPARATE]
        self.run_checker(*sources, "--all", "--block=256", "--", "-std=c++20", "-rdc=true")
        self.assertIn("result: right", self.log)
        self.assertEqual(set(self.outputs()), {"same"})
        self.run_checker(*sources[:2], "--all", "--block=256", "--", "-rdc=true")
        self.assertEqual(set(self.outputs()), {"same"})

    def test_launches_a_kernel_that_nothing_launches(self):
        self.run_checker(INPUTS / "kernel_only.cu", "--set=width=4096", "--set=height=2048")
        self.assertEqual(set(self.outputs()), {"same"})


class PatchFromSource(Patching):
    setUp = FromSource.setUp

    def test_the_linters_rewrite_is_confirmed_and_keeps_the_result(self):
        self.copy("row_dot.cu")
        before = float(self.build_and_run())
        self.run_checker("--patch=fast.patch", "row_dot.cu", "--", "-O3", cwd=self.folder)
        self.assertEqual(self.status, 1, self.log)
        changes = [entry["change"] for entry in self.patch["changes"]]
        transforms = [one["transform"] for one in changes]
        self.assertIn(transforms, (["warp-per-row"], ["split-loop"]), self.launches)
        self.assertGreater(changes[0]["measured_speedup"], 2)
        self.apply()
        self.assertAlmostEqual(float(self.build_and_run()) / before, 1, places=5)


if __name__ == "__main__":
    if not shutil.which("nvidia-smi") or subprocess.call(["nvidia-smi", "-L"]) != 0:
        tearDownModule()
        print("SKIPPED: the checker's GPU tests need an NVIDIA GPU")
        sys.exit(77)
    unittest.main(argv=[sys.argv[0], "--verbose", *sys.argv[2:]])
