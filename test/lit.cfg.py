# ruff: noqa: F821 (lit provides `config` and `lit_config`)
import os
import shutil
import subprocess
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", tests.parent / "build")).resolve()
llvm = lit_config.params.get("llvm", "/usr/lib/llvm-22/bin")
python = lit_config.params.get("python", "python3")

config.name = "cudalaunch"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "compatibility"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), llvm, os.environ["PATH"]])
config.environment["XDG_CACHE_HOME"] = str(build / "test" / "cache")
config.substitutions += [
    ("%expect", f"{python} {tests}/tools/expect.py"),
    ("%lint", "cudalaunch-lint --cuda-path=none --fail-on=never"),
    ("%llvm-headers", f"{llvm}/../include"),
    ("%python", python),
    # For the tests of speed rules, whose kernels only show a pattern of accesses.
    (
        "%ignore-hazards",
        "--ignore=shared-memory-race,global-memory-race,"
        "warp-sync-assumption,uninitialized-shared-memory",
    ),
    ("%root", str(tests.parent)),
    ("%status", f"bash {tests}/tools/status.sh"),
]

# Where a toolkit is expected, a broken one must not pass as a row of skipped tests.
if os.environ.get("CUDALAUNCH_REQUIRE_TOOLKIT"):
    if not shutil.which("nvcc"):
        lit_config.fatal("CUDALAUNCH_REQUIRE_TOOLKIT is set, but there is no nvcc on the PATH")
    for part in ("bin/cudalaunch-check", "lib/cudalaunch/libcudalaunch-replay.so"):
        if not (build / part).exists():
            lit_config.fatal(f"CUDALAUNCH_REQUIRE_TOOLKIT is set, but {part} was not built")

if shutil.which("nvcc"):
    config.available_features.add("toolkit")
    config.environment["WITH_TOOLKIT"] = "1"
    if shutil.which("nvidia-smi") and subprocess.call(["nvidia-smi", "-L"]) == 0:
        config.available_features.add("gpu")
        config.environment["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH", "")
lit_config.parallelism_groups["gpu"] = 1
