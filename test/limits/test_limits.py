"""Input past every limit. `pytest --durations=0` tells how long each case takes."""

import json
import os
import pty
import select
import signal
import subprocess

import pytest
from hostile import SOURCES, source
from support import LINT, run, write

CAPPED = ["bash", "-c", 'ulimit -v 4000000 && exec "$@"', "-", LINT, "--cuda-path=none"]
NESTED = "too large or too deeply nested"
TOLD = {
    "brackets": "the rest of the file: bracket nesting",
    "braces": "the rest of the file: bracket nesting",
    "sum": NESTED,
    "host-sum": NESTED,
    "branches": "more than 400 operations",
    "early-returns": NESTED,
    "else-ifs": NESTED,
    "doubling": "more than 400 operations",
    "fan-out": NESTED,
    "host-fan-out": NESTED,
    "template-recursion": "the deeper instances",
    "nested-loops": NESTED,
    "self-include": "nested too deeply",
}
ENDLESS = "#define A(x) x x x x x x x x x x\n#define B(x) A(A(A(x)))\nint n = B(B(B(B(+1))));\n"


@pytest.mark.parametrize("name", SOURCES)
def test_the_launch_is_analysed_and_what_is_skipped_is_told(tmp_path, name):
    write(tmp_path, {"a.cu": SOURCES[name]})
    output = run(*CAPPED, "--no-cache", "--format=json", "--fail-on=never", ".", cwd=tmp_path)
    report = json.loads(output)
    block = 3099 if name == "host-branches" else 100
    assert block in [launch["block"][0] for launch in report["launches"]]
    skipped = [remark["message"] for remark in report["skipped"]]
    if name in TOLD:
        assert any(TOLD[name] in message for message in skipped)
    elif name != "host-branches":
        assert not skipped


def test_loops_of_links_end(tmp_path):
    write(tmp_path, {"src/a.cu": '#include "self.h"\n#include "absent.h"\n' + source("")})
    for link, target in [("up", ".."), ("self.h", "self.h"), ("b.cu", "c.cu"), ("c.cu", "b.cu")]:
        (tmp_path / "src" / link).symlink_to(target)
    output = run(*CAPPED, ".", cwd=tmp_path, status=2)
    assert "src/b.cu: Too many levels of symbolic links" in output
    assert "1 of 1 launch analysed in 1 file" in output


@pytest.mark.parametrize(
    ("text", "option", "cause"),
    [
        (" " * (17 << 20), "-j1", "the file is past the limit of 16 MiB"),
        (ENDLESS, "--max-memory=200", "the analysis ran out of memory"),
        ("#pragma clang __debug crash\n", "-j1", "the analysis crashed"),
        ('#include "crash.h"\n', "-j2", "the analysis crashed"),
    ],
    ids=["size", "memory", "crash", "crash-in-header"],
)
def test_a_file_that_is_given_up_costs_no_other_its_report(tmp_path, text, option, cause):
    write(tmp_path, {"bad.cu": text, "good.cu": source("")})
    write(tmp_path, {"crash.h": "#pragma clang __debug crash\n"})
    output = run(*CAPPED, option, ".", cwd=tmp_path, status=2)
    assert f"error: bad.cu: {cause}" in output
    assert "good.cu:8:4: warning: block of 100" in output


def test_an_analysis_that_hangs_after_parsing_is_traced_to_its_file(tmp_path):
    nvcc = '#!/bin/sh\ncase "$*" in *stuck*) exec sleep 20 >/dev/null 2>&1;; esac\n'
    text = "#define __global__ __attribute__((global))\nstruct dim3 { dim3(int); };\n"
    headers = {"cuda_runtime.h": "", "cuda_runtime_api.h": "", "crt/host_defines.h": text}
    toolkit = {f"cuda/include/{name}": content for name, content in headers.items()}
    launch = "__global__ void {0}() {{}}\nvoid run() {{ {0}<<<4096, 100>>>(); }}\n"
    write(tmp_path, toolkit | {"cuda/bin/nvcc": nvcc})
    write(tmp_path, {f"{name}.cu": launch.format(name) for name in ("stuck", "good")})
    (tmp_path / "cuda/bin/nvcc").chmod(0o755)
    output = run(LINT, "--cuda-path=cuda", "--ptxas", "--timeout=3", ".", cwd=tmp_path, status=2)
    assert "error: stuck.cu: the analysis did not end within 3 s" in output
    assert "1 of 1 launch analysed in 1 file" in output


def test_a_terminal_sees_progress_and_ctrl_c_leaves_nothing_behind(tmp_path):
    write(tmp_path, {"a.cu": source(""), "waits.cu": '#include "pipe"\n', "known.json": ""})
    os.mkfifo(tmp_path / "pipe")
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [*CAPPED, "-j1", "--timeout=120", "--cache-dir=cache", "--write-baseline=known.json", "."],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    while b"Reading 2 of 2: waits.cu" not in shown:
        shown += os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    # The terminal closes when the last worker is gone.
    with pytest.raises(OSError, match="Input/output"):
        while select.select([screen], [], [], 60)[0]:
            os.read(screen, 1000)
    assert (tmp_path / "known.json").read_text() == ""
    assert not list(tmp_path.glob("known.json?*")) + list(tmp_path.glob("cache/llvmcache-*.*"))
