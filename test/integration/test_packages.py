"""The packages and the hooks. They take their programs from the build, and compile nothing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD, KERNEL, LAUNCH, ROOT, git, run, write

CAN_HIDE = subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode == 0


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a commit."""
    folder = tmp_path_factory.mktemp("repository")
    git("init", "-q", cwd=folder)
    git("--work-tree", ROOT, "add", "-A", cwd=folder)
    git("commit", "-qm", "all", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder, cwd=folder)
    return folder


def prebuilt(installed):
    return {"SKBUILD_CMAKE_DEFINE": f"CUDALAUNCH_PREBUILT={installed}"}


def install_wheel(repository, installed, folder):
    url = f"git+{repository.as_uri()}"
    run(sys.executable, "-m", "pip", "wheel", url, cwd=folder, **prebuilt(installed))
    [wheel] = folder.glob("cudalaunch_lint-*-py3-none-*.whl")
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run("venv/bin/pip", "install", "--no-index", wheel, cwd=folder)
    return folder / "venv"


def test_a_package_needs_nothing_else(repository, installed, tmp_path):
    prefix = install_wheel(repository, installed, tmp_path)
    lint = prefix / "bin" / "cudalaunch-lint"
    assert (prefix / "share/cmake/cudalaunch/cudalaunch-config.cmake").exists()
    if (BUILD / "bin" / "cudalaunch-check").exists():
        run(prefix / "bin" / "cudalaunch-check", "--help", cwd=tmp_path)
    assert not [n for n in ("LLVM", "clang", "cuda", "stdc++") if n in run("ldd", lint, cwd=ROOT)]

    write(tmp_path, {"project/a.cu": "#include <cuda_runtime.h>\n" + KERNEL + LAUNCH})
    if not CAN_HIDE:
        assert "[narrow-block]" in run(lint, "project", cwd=tmp_path, status=1)
        pytest.skip("it lints, but folders cannot be hidden from it here")
    hidden = [BUILD, ROOT, *Path("/usr/lib").glob("llvm-*"), *Path("/usr/local").glob("cuda*")]
    if nvcc := shutil.which("nvcc"):
        hidden.append(Path(nvcc).resolve().parents[1] / "include")
    script = (
        'for d; do [ ! -d "$d" ] || mount -t tmpfs none "$d" || exit 3; done; exec "$0" project'
    )
    output = run("unshare", "-rm", "sh", "-c", script, lint, *hidden, cwd=tmp_path, status=1)
    assert "[narrow-block]" in output
    assert "Worked around" not in output


@pytest.mark.parametrize("kind", ["", "-system"])
def test_the_hooks_stop_a_commit_and_mend_it(repository, installed, tmp_path, kind):
    project = tmp_path / "project"
    revision = git("rev-parse", "HEAD", cwd=repository).strip()
    on_path = {"PATH": f"{installed}/bin:{os.environ['PATH']}"}
    environment = (on_path if kind else prebuilt(installed)) | {"PRE_COMMIT_HOME": tmp_path / "pc"}

    def commit(hook, status):
        source = f"repo: '{repository.as_uri()}', rev: '{revision}'"
        config = f"repos: [{{{source}, hooks: [id: {hook}{kind}]}}]"
        write(project, {".pre-commit-config.yaml": config})
        git("add", ".", cwd=project)
        return git("commit", "-m", "change", cwd=project, status=status, **environment)

    write(project, {"copy.cuh": KERNEL, "src/main.cu": '#include "../copy.cuh"\n' + LAUNCH})
    git("init", "-q", cwd=project)
    run(sys.executable, "-m", "pre_commit", "install", cwd=project, **environment)
    assert "[narrow-block]" in commit("cudalaunch-lint", 1)
    assert "files were modified by this hook" in commit("cudalaunch-fix", 1)
    assert "Passed" in commit("cudalaunch-lint", 0)

    write(project, {"copy.cuh": KERNEL.replace("in[y * w + x]", "in[x * h + y]")})
    assert "copy.cuh:5:22: warning:" in commit("cudalaunch-lint", 1)
