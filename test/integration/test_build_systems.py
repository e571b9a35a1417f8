"""Databases as the real tools write them. The block size is on nvcc's command line only."""

import json
import shutil

import pytest
from support import BUILD, LINT, SIZED, run, write

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")

SOURCES = {
    "k.cu": "#include <size.h>\n" + SIZED,
    "the sizes/size.h": "#define THREADS (BASE + 4)\n",
}
CMAKE_LISTS = """\
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 90 80)
project(sample CUDA)
add_library(sample STATIC k.cu)
set_target_properties(sample PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_definitions(sample PRIVATE BASE=96)
target_include_directories(sample SYSTEM PRIVATE "the sizes")
target_compile_options(sample PRIVATE -Xcompiler=-Wall,-O2 "SHELL:-Xptxas -v" -maxrregcount=64)
find_package(cudalaunch REQUIRED)
cudalaunch_add_lint_target(lint OPTIONS --select=partial-warp)
"""


def check_finding(folder, database):
    report = json.loads(run(LINT, "-p", database, "--format=json", cwd=folder, status=1))
    assert report["gpu"] == "sm_80"
    assert [launch["block"] for launch in report["launches"]] == [[100, 1, 1]]
    assert [(f["parse_errors"], f["missing_headers"]) for f in report["files"]] == [(0, [])]


@pytest.mark.parametrize(("generator", "failure"), [("Ninja", 1), ("Unix Makefiles", 2)])
def test_cmake(tmp_path, generator, failure):
    write(tmp_path, SOURCES | {"CMakeLists.txt": CMAKE_LISTS})
    run("cmake", "--install", BUILD, "--prefix", "prefix", cwd=tmp_path)
    run("cmake", "-Bout", "-G", generator, f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix", cwd=tmp_path)
    check_finding(tmp_path, "out")
    output = run("cmake", "--build", "out", "--target", "lint", cwd=tmp_path, status=failure)
    assert "block of 100 threads" in output


@pytest.mark.skipif(not shutil.which("bear"), reason="there is no bear")
def test_bear(tmp_path):
    command = "nvcc -arch=sm_80 -DBASE=96 -I 'the sizes' -Xcompiler -Wall -c k.cu"
    write(tmp_path, SOURCES | {"Makefile": f"k.o: k.cu\n\t{command}\n"})
    run("bear", "--", "make", cwd=tmp_path)
    check_finding(tmp_path, ".")
