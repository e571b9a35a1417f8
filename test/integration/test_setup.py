"""scripts/prerequisites on other systems, with stand-ins for apt and dpkg."""

import os
import shutil

import pytest
from support import ROOT, run, write

pytestmark = pytest.mark.skipif(not shutil.which("dpkg"), reason="dpkg compares the versions")

LLVM = dict.fromkeys(["clang-22", "libclang-22-dev", "llvm-22-dev", "llvm-22-tools", "lld-22"], "")
OLD = {"cmake": "3.22.1-1", "nlohmann-json3-dev": "3.10.5-2", "libtomlplusplus-dev": ""}
OLD |= {"python3": "3.10.6-1", "g++": "4:11.2.0-1"}


def prepare(folder, status, installed, offered, system="Linux", **environment):
    """A package that is not listed is recent, and one with an empty version is absent."""

    def version_of(argument, versions):
        cases = "".join(f"{name}) v='{version}';; " for name, version in versions.items())
        return f'case {argument} in {cases}*) v=99;; esac; [ -z "$v" ] ||'

    programs = {
        "apt-cache": version_of("$2", offered) + ' echo "  Candidate: $v"',
        "apt-get": 'echo apt-get "$@"',
        "dpkg-query": version_of("$4", installed) + ' printf "installed $v"',
        "sudo": 'exec "$@"',
        "uname": f"echo {system}",
    }
    for name, text in programs.items():
        write(folder, {name: f"#!/bin/sh\n{text}\n"})
        (folder / name).chmod(0o755)
    environment = {"CONDA_PREFIX": "", "PATH": f"{folder}:{os.environ['PATH']}"} | environment
    return run(ROOT / "scripts/prerequisites", cwd=folder, status=status, **environment)


def test_only_what_is_missing_is_installed(tmp_path):
    assert prepare(tmp_path, 0, {}, {}) == ""
    assert prepare(tmp_path, 0, {"ccache": ""}, {}).endswith("--no-install-recommends ccache\n")


def test_it_says_where_llvm_is(tmp_path):
    output = prepare(tmp_path, 2, LLVM, LLVM)
    assert "llvm.sh 22" in output
    assert "conda" not in output and "apt-get install -y -qq" not in output


def test_conda_makes_up_for_old_packages(tmp_path):
    installed = OLD | {"g++-12": ""}
    expected = "'cmake>=3.25' 'nlohmann_json>=3.11' 'tomlplusplus>=3.3' 'python>=3.11'"
    assert expected in prepare(tmp_path, 2, installed, OLD)
    names = ["cmake-4.1.0", "nlohmann_json-3.12.0", "tomlplusplus-3.3.0", "python-3.12.1"]
    write(tmp_path, {f"conda-meta/{name}-h0_0.json": "{}" for name in names})
    output = prepare(tmp_path, 0, installed, OLD, CONDA_PREFIX=tmp_path)
    assert output.endswith("--no-install-recommends g++-12\n")


def test_windows_is_pointed_to_wsl(tmp_path):
    assert "wsl --install" in prepare(tmp_path, 2, {}, {}, system="MINGW64_NT-10.0")
