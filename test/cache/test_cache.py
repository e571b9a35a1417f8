"""Whatever happens between two runs, the second says what a run without a cache says."""

import json
import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import KERNEL, LAUNCH, LINT, ROOT, SIZED, run, write

OPTIONS = ["--cuda-path=none", "--format=json", "--fail-on=never", "--cache-dir=.cache"]
PROJECT = {
    ".git/HEAD": "",
    "src/a.cu": "#include <stdint.h>\n#include <size.h>\n" + SIZED,
    "include/size.h": "#ifndef THREADS\n#define THREADS 100\n#endif\n",
}


def lint(folder, *more, **environment):
    """The report, after checking that it is the same from a warm cache and without one."""
    first, again, plain = (
        run(LINT, *OPTIONS, *option, ".", *more, cwd=folder, **environment)
        for option in ([], [], ["--no-cache"])
    )
    assert first == plain
    assert again == plain
    return json.loads(plain)


def blocks(folder, *more, **environment):
    return [launch["block"][0] for launch in lint(folder, *more, **environment)["launches"]]


def entries(folder):
    """By name, with a number that changes when the entry is written anew."""
    return {path.name: path.stat().st_ino for path in folder.glob(".cache/llvmcache-*")}


def size(threads):
    return f"#define THREADS {threads}\n"


@pytest.fixture
def project(tmp_path):
    write(tmp_path, PROJECT)
    assert blocks(tmp_path) == [100]
    return tmp_path


def test_only_what_an_edit_touches_is_redone(project):
    before = entries(project)
    lint(project)
    assert entries(project) == before
    write(project, {"src/a.cu": "\n" + PROJECT["src/a.cu"]})
    lint(project)
    after = entries(project)
    assert before.items() < after.items()
    assert len(after) - len(before) == 3, "the facts, the verdicts and the report, but no layer"


def test_an_edit_that_keeps_a_headers_size_and_time(project):
    header = project / "include/size.h"
    status = header.stat()
    header.write_text(header.read_text().replace("100", "200"))
    os.utime(header, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert blocks(project) == [200]


def test_headers_that_appear_and_vanish(project):
    assert blocks(project, "--", "-Ifirst", "-Iinclude") == [100]
    write(project, {"first/size.h": size(200)})
    assert blocks(project, "--", "-Ifirst", "-Iinclude") == [200]
    write(project, {"src/nearer/size.h": size(300)})
    assert blocks(project) == [300]
    for header in list(project.rglob("size.h")):
        header.unlink()
    assert lint(project)["files"][0]["missing_headers"] == ["size.h"]
    write(project, {"far/away/size.h": size(400)})
    assert blocks(project) == [400]


def test_has_include_and_links(project):
    test = '#if __has_include("big.h")\n#include "big.h"\n#else\n' + size(100) + "#endif\n"
    write(project, {"include/size.h": test, "one.h": size(200), "two.h": size(300)})
    assert blocks(project) == [100]
    for target, threads in [("one.h", 200), ("two.h", 300)]:
        (project / "include/big.h").unlink(missing_ok=True)
        (project / "include/big.h").symlink_to(project / target)
        assert blocks(project) == [threads]


def test_flags_environment_and_settings(project):
    assert blocks(project, "--", "-DTHREADS=200") == [200]
    write(project, {".other/size.h": size(300)})
    assert blocks(project, CPATH=project / ".other") == [300]
    assert lint(project, "--gpu=t4")["gpu"] == "t4"
    assert "partial-warp" in [finding["rule"] for finding in lint(project)["findings"]]
    write(project, {".cudalaunch.toml": 'ignore = ["partial-warp"]'})
    assert "partial-warp" not in [finding["rule"] for finding in lint(project)["findings"]]


def test_files_that_open_alike_keep_their_own_headers(tmp_path):
    for name, threads in [("a", 100), ("b", 200)]:
        write(tmp_path, {f"{name}/size.h": size(threads), ".git/HEAD": ""})
        write(tmp_path, {f"{name}/angled.cu": "#include <size.h>\n" + SIZED})
        write(tmp_path, {f"{name}/quoted.cu": '#include "size.h"\n' + SIZED})
    assert blocks(tmp_path, "-j1") == [100, 100, 200, 200]


def test_files_share_a_large_library_after_different_standard_headers(tmp_path):
    def source(*headers):
        return "".join(f"#include <{name}>\n" for name in headers) + size(100) + SIZED

    large = ["cooperative_groups.h", "thrust/absent.h"]
    write(tmp_path, {"a.cu": source("float.h", "absent", *large), "b.cu": source(*large)})
    assert blocks(tmp_path, "-j1") == [100, 100]
    before = entries(tmp_path)
    write(tmp_path, {"c.cu": source("float.h", large[0], "absent", large[1])})
    assert blocks(tmp_path, "-j1") == [100, 100, 100]
    assert len(entries(tmp_path)) - len(before) == 3, (
        "the facts, the verdicts and the report, but no layer"
    )


def test_files_share_a_large_library_however_they_come_to_it(tmp_path):
    library = "#include <cooperative_groups.h>\n#include <ATen/ATen.h>\n"
    headers = {"deep.h": "#pragma once\nint deep;\n#if 1\n" + library + "#endif\n"}
    write(tmp_path, headers | {"a.cu": size(100) + '#include "deep.h"\n' + SIZED})
    assert blocks(tmp_path, "-j1") == [100]
    before = entries(tmp_path)
    other = "#include <torch/extension.h>\n#include <cooperative_groups.h>\n"
    write(tmp_path, {"b.cu": size(200) + other + SIZED})
    assert blocks(tmp_path, "-j1") == [100, 200]
    assert len(entries(tmp_path)) - len(before) == 3, (
        "the facts, the verdicts and the report, but no layer"
    )


CUB = """#pragma once
#ifdef CUB_NS_PREFIX
#define FROM_CUB 200
#else
#define FROM_CUB 300
#endif
"""
BY_CUB = "#ifdef FROM_CUB\n#define THREADS FROM_CUB\n#else\n" + size(100) + "#endif\n"
ORDERS = {
    "inactive": ("#ifdef ABSENT\n#include <cub/cub.cuh>\n#endif\n" + BY_CUB, 100),
    "in-a-comment": ("/*\n#include <cub/cub.cuh>\n*/\n" + BY_CUB, 100),
    "configured": ("#define CUB_NS_PREFIX\n#include <cub/cub.cuh>\n" + BY_CUB, 200),
    "configured-in-a-header": ('#include "config.h"\n#include <cub/cub.cuh>\n' + BY_CUB, 200),
    "plain": ("#include <stdio.h>\n#include <cub/cub.cuh>\n" + BY_CUB, 300),
    "own-torch": ("#include <ATen/ATen.h>\n#include <torch/size.h>\n", 400),
    "clash": (
        "namespace mine { enum { size = 500 }; }\nusing namespace mine;\n"
        "const int THREADS = size;\n#include <thrust/size.h>\n",
        500,
    ),
}


@pytest.mark.parametrize("name", ORDERS)
def test_a_library_comes_first_only_where_that_changes_nothing(tmp_path, name):
    opening, threads = ORDERS[name]
    libraries = {
        ".lib/cub/cub.cuh": CUB,
        ".lib/thrust/size.h": "#pragma once\nenum { size = 1 };\n",
        ".lib/torch/size.h": size(400),
        "config.h": "#pragma once\n#define CUB_NS_PREFIX\n",
    }
    write(tmp_path, libraries | {"a.cu": opening + SIZED})
    assert blocks(tmp_path, "--", "-isystem", ".lib") == [threads]


STRIDED = "__global__ void s(float *a) { a[threadIdx.x * STEP] = 0; }\n"
TEMPLATES = """\
template <int N> __global__ void t(float *a) { a[threadIdx.x * N] = 0; }
template <int N> void go(float *a) { t<N><<<4096, 32 * N>>>(a); }
inline void all(float *a) { go<7>(a); go<1>(a); go<4>(a); go<2>(a); go<5>(a); }
"""
BY_ARCH = "#ifdef __CUDA_ARCH__\n#define STEP 8\n#else\n#define STEP 1\n#endif\n"
RUN = "void run(float *a) { s<<<4096, 256>>>(a); }\n"
HEADERS = {
    "kernel-and-launch": (KERNEL + LAUNCH, "", [4]),
    "launch-in-a-macro": (
        "#define GO(n) k<<<4096, n>>>()\n__global__ void k() {}\n",
        "void f() { GO(70); }",
        [70],
    ),
    "instances": (TEMPLATES, "void f(float *a) { go<3>(a); }", [32, 64, 96, 128, 160, 224]),
    "launch-lost-to-an-error": (
        "__global__ void k(int);\nvoid f() { k<<<4096, 10 * 7>>>(undeclared); }\n",
        "__global__ void k(int) {}",
        [70],
    ),
    "ends-inside-a-declaration": (
        "__global__ void k() {}\nvoid f() {\n",
        "k<<<9, 70>>>(); }",
        [70],
    ),
    "ends-inside-an-error": (
        "__global__ void k() {}\nint a b",
        "; void f() { k<<<9, 70>>>(); }",
        [70],
    ),
    "arch-in-the-header": (BY_ARCH + STRIDED, RUN, [256]),
    "arch-in-the-source": ("#include <stdint.h>\n", BY_ARCH + STRIDED + RUN, [256]),
}


@pytest.mark.parametrize("name", HEADERS)
def test_a_precompiled_header_loses_nothing(tmp_path, name):
    header, rest, expected = HEADERS[name]
    write(tmp_path, {"part.h": header, "a.cu": '#include "part.h"\n' + rest})
    report = lint(tmp_path)
    assert sorted(launch["block"][0] for launch in report["launches"]) == expected
    if name.startswith("arch"):
        assert report["launches"][0]["accesses"][0]["sectors_per_request"] == 32


def test_the_projects_own_programs(tmp_path):
    shutil.copytree(ROOT / "kernels", tmp_path, dirs_exist_ok=True)
    assert len(lint(tmp_path)["launches"]) > 10


@pytest.mark.parametrize("harm", ["flip", "cut", "empty", "swap", "folder"])
def test_damaged_entries(project, harm):
    chance = random.Random(1)
    paths = sorted(project.glob(".cache/llvmcache-*"))
    contents = [bytearray(path.read_bytes()) for path in paths]
    for index, (path, content) in enumerate(zip(paths, contents, strict=True)):
        at = chance.randrange(len(content))
        flipped = content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]
        path.unlink()
        if harm == "folder":
            path.mkdir()
        else:
            harmed = {"flip": flipped, "cut": content[:at], "swap": contents[index - 1]}
            path.write_bytes(harmed.get(harm, b""))
    assert blocks(project) == [100]


def test_a_cache_that_cannot_be_made(tmp_path):
    write(tmp_path, PROJECT | {".cache": "a file is in the way"})
    assert blocks(tmp_path) == [100]


@pytest.mark.parametrize(
    "mount", ["mount --bind -o ro .cache .cache", "mount -t tmpfs -o size=16k none .cache"]
)
def test_a_read_only_or_full_disk(project, mount):
    if subprocess.run(["unshare", "-rm", "sh", "-c", mount], cwd=project).returncode != 0:
        pytest.skip("nothing can be mounted here")
    write(project, {"include/size.h": size(200)})
    command = ["unshare", "-rm", "sh", "-c", mount + ' && exec "$@"', "-", LINT, *OPTIONS, "."]
    assert json.loads(run(*command, cwd=project)) == lint(project)


def test_runs_at_once_that_prune_each_other_or_are_killed(tmp_path):
    write(tmp_path, PROJECT | {f"src/{n}.cu": f"#include <size.h>\n{SIZED}" for n in range(4)})
    command = [LINT, *OPTIONS, "--cache-size=1", "."]
    plain = run(*command, "--no-cache", cwd=tmp_path)

    def finish_or_kill(seconds):
        try:
            return subprocess.check_output(command, cwd=tmp_path, text=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            return run(*command, cwd=tmp_path)

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(finish_or_kill, [None, 0.05, 0.1, None, 0.2, 0.4])) == {plain}


def test_the_cap_removes_entries_and_nothing_else(project):
    def bytes_held():
        return sum(path.stat().st_size for path in project.glob(".cache/llvmcache-*"))

    write(project, {".cache/notes.txt": "mine"})
    assert bytes_held() > 1 << 20
    assert blocks(project, "--cache-size=1", "--", "-DTHREADS=200") == [200]
    assert bytes_held() <= 1 << 20
    assert (project / ".cache/notes.txt").read_text() == "mine"


def test_an_edit_leaves_the_verdicts_of_other_files(project):
    write(project, {"src/b.cu": PROJECT["src/a.cu"].replace("<size.h>", '"b.h"')})
    write(project, {"src/b.h": size(200)})
    assert blocks(project) == [100, 200]
    before = entries(project)
    write(project, {"src/a.cu": "\n" + PROJECT["src/a.cu"]})
    assert blocks(project) == [100, 200]
    assert len(entries(project).items() - before.items()) == 3


def test_a_rewrite_follows_a_new_launch_in_another_file(tmp_path):
    kernel = """static __global__ void twice(float *out, const float *in, int n) {
      for (int i = 0; i < n; ++i) out[i] = 2 * in[i];
    }
    """
    caller = (
        '#include "k.cuh"\nvoid %s(float *a, float *b, int t) { twice<<<1, %s>>>(a, b, 1 << 20); }'
    )

    def has_fix():
        findings = lint(tmp_path)["findings"]
        return any(one["fix"] for one in findings if one["rule"] == "serial-loop")

    write(tmp_path, {".git/HEAD": "", "k.cuh": kernel, "a.cu": caller % ("a", 1)})
    write(tmp_path, {"b.cu": caller % ("b", 1)})
    assert has_fix()
    write(tmp_path, {"b.cu": caller % ("b", "t")})
    assert not has_fix()


GUARDED = "#pragma once\nconstexpr int kThreads = 100;\n"
UNGUARDED = "constexpr int kThreads = 100;\n"
CYCLE = '#pragma once\n#include "a.h"\n#ifdef FROM_A\n#error too early\n#endif\n' + UNGUARDED


@pytest.mark.parametrize("common", [GUARDED, UNGUARDED, CYCLE], ids=["once", "plain", "cycle"])
def test_files_that_come_to_one_header_through_their_own(tmp_path, common):
    write(tmp_path, {".git/HEAD": "", "common.h": common})
    for name in "abc":
        header = f'#pragma once\n#include "common.h"\n#define FROM_{name.upper()}\n'
        write(tmp_path, {f"{name}.h": header + size("kThreads")})
        write(tmp_path, {f"{name}.cu": f'#include "{name}.h"\n' + SIZED})
    assert blocks(tmp_path, "-j1") == [100] * 3


@pytest.mark.parametrize(
    "header", [GUARDED, UNGUARDED, GUARDED + "#undef BUILD\n"], ids=["once", "plain", "undefines"]
)
def test_includes_under_a_condition_that_holds_code(tmp_path, header):
    source = '#include "config.h"\n#if BUILD\n#include "common.h"\n' + size("kThreads") + SIZED
    files = {f"{name}.cu": source + "\n#endif\n" for name in "ab"}
    write(tmp_path, {".git/HEAD": "", "common.h": header, "config.h": "#define BUILD 1\n", **files})
    assert blocks(tmp_path, "-j1") == [100, 100]
    write(tmp_path, {"config.h": "#define BUILD 0\n"})
    assert blocks(tmp_path, "-j1") == []


REVERSE = """#pragma once
#include <stdint.h>
template <int N> __global__ void reverse(float *a) {
  __shared__ float s[N];
  s[threadIdx.x] = a[threadIdx.x];
  if (N == 64 || threadIdx.x < 100) {
    s[threadIdx.x] += 1;
    a[threadIdx.x] = s[63 - threadIdx.x % 64];
  }
}
template <int N> void run(float *a) { reverse<N><<<1, N>>>(a); }
"""


@pytest.mark.parametrize(("other", "is_fixed"), [(64, True), (128, False)])
def test_a_barrier_in_a_header_must_suit_every_source(tmp_path, other, is_fixed):
    write(tmp_path, {".git/HEAD": "", "reverse.h": REVERSE})
    for name, threads in [("a", 64), ("b", other)]:
        call = f"void {name}(float *p) {{ run<{threads}>(p); }}\n"
        write(tmp_path, {f"{name}.cu": '#include "reverse.h"\n' + call})
    races = [one for one in lint(tmp_path)["findings"] if one["rule"] == "shared-memory-race"]
    assert races
    assert any(one["fix"] for one in races) == is_fixed
