"""Builds and runs CUDA programs on the CPU, many to a call of the compiler."""

import re
import subprocess
import tempfile
from pathlib import Path

from support import run
from translation import translate

SOURCES = Path(__file__).with_name("simulator")
COMPILER = ["clang++-22", "-std=c++17", "-fno-exceptions", "-fno-rtti", "-fno-pic", f"-I{SOURCES}"]
HOOKS = ["-fsanitize=thread", "-fno-sanitize-thread-func-entry-exit"]
LINK = ["clang++-22", "-fuse-ld=lld", "-no-pie", "-Wl,--threads=1"]


class Simulator:
    def __init__(self, folder):
        self.folder = folder
        # As one unit, since that reads the standard headers once.
        parts = "".join(f'#include "{path.name}"\n' for path in sorted(SOURCES.glob("*.cpp")))
        (folder / "simulator.cpp").write_text(parts)
        run(*COMPILER, "-O2", "-c", "simulator.cpp", cwd=folder)

    def results(self, programs):
        """For each program by name: what it prints, with a hash of memory a run, up to a fault."""
        if not programs:
            return {}
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            Path(scratch, "all.cpp").write_text(translate(programs))
            command = [*COMPILER, *HOOKS, "-O0", "-w", "-ferror-limit=0", "-c", "all.cpp"]
            built = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
            if built.returncode != 0:
                return self.results_apart(programs, built.stderr)
            run(*LINK, "all.o", self.folder / "simulator.o", "-o", "all", cwd=scratch)
            parts = re.split(r"^== (\w+)\n", run("./all", cwd=scratch), flags=re.M)
        return {name: text.strip() for name, text in zip(parts[1::2], parts[2::2], strict=True)}

    def results_apart(self, programs, errors):
        """An error may spill into the next program, so it counts only in one that is alone."""
        if len(programs) == 1:
            return dict.fromkeys(programs, "fault: does not compile: " + errors.strip())
        suspects = [name for name in programs if f"{name}/" in errors] or list(programs)
        results = self.results({n: files for n, files in programs.items() if n not in suspects})
        for name in suspects:
            results |= self.results({name: programs[name]})
        return results
