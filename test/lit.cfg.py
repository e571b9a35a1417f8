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
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), llvm, os.environ["PATH"]])
config.environment["XDG_CACHE_HOME"] = str(build / "test" / "cache")
config.substitutions += [
    ("%expect", f"{python} {tests}/tools/expect.py"),
    ("%lint", "cudalaunch-lint --cuda-path=none --fail-on=never"),
    ("%python", python),
    ("%root", str(tests.parent)),
    ("%status", f"bash {tests}/tools/status.sh"),
]

if shutil.which("nvcc"):
    config.available_features.add("toolkit")
    config.environment["WITH_TOOLKIT"] = "1"
    if shutil.which("nvidia-smi") and subprocess.call(["nvidia-smi", "-L"]) == 0:
        config.available_features.add("gpu")
        config.environment["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH", "")
lit_config.parallelism_groups["gpu"] = 1
