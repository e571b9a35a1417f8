"""What scripts/package left in dist/, on a system that has the libraries of glibc 2.28 alone."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD, KERNEL, LAUNCH, LINT, ROOT, git, run, write

[WHEEL] = (ROOT / "dist").glob("cudalaunch_lint-*.whl")
[ARCHIVE] = (ROOT / "dist").glob("cudalaunch-lint-*.tar.gz")
[SYSROOT] = BUILD.glob("portable/sysroot/*/sysroot")
PIP = (sys.executable, "-m", "pip")
SITE = "lib/python3.12/site-packages"
CUPTI_12 = f"{SITE}/nvidia/cuda_cupti/lib/libcupti.so.12"
CUPTI_13 = f"{SITE}/nvidia/cu13/lib/libcupti.so.13"


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    """A root folder with the wheel installed in /wheel, and the archive unpacked in /archive."""
    root = tmp_path_factory.mktemp("system")
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("no other root folder can be entered here")
    shutil.copytree(SYSROOT / "lib64", root / "lib64", symlinks=True)
    for folder in ("archive", "dev", "proc", "tmp"):
        (root / folder).mkdir()
    run(*PIP, "install", "-I", "--no-index", "--prefix=wheel", WHEEL, cwd=root)
    run("tar", "xf", ARCHIVE, "--strip-components=1", cwd=root / "archive")
    return root


def inside(root, *command, status=0, path="/nowhere", **environment):
    script = (
        "mount --rbind /proc proc && mount --rbind /dev dev && "
        'exec env -i "$@"'  # The arguments are the environment, then chroot's command line.
    )
    settings = [f"{name}={value}" for name, value in (environment | {"PATH": path}).items()]
    chroot = shutil.which("chroot", path="/usr/sbin:/usr/bin")
    enter = ("unshare", "-rm", "sh", "-c", script, "sh", *settings, chroot, ".")
    return run(*enter, *command, cwd=root, status=status)


def test_auditwheel_agrees_with_the_tag():
    assert WHEEL.name.endswith("-py3-none-manylinux_2_28_x86_64.whl")
    verdict = " ".join(run(sys.executable, "-m", "auditwheel", "show", WHEEL, cwd=ROOT).split())
    needed = re.search(r'consistent with the following platform tag: "manylinux_2_(\d+)_', verdict)
    assert needed and int(needed[1]) <= 28, verdict


@pytest.mark.parametrize("prefix", ["wheel", "archive"])
def test_it_lints_and_fixes(system, prefix):
    assert "version 2.28" in inside(system, "/lib64/libc.so.6")
    assert (system / prefix / "share/cmake/cudalaunch/cudalaunch-config.cmake").exists()
    assert (system / prefix / "share/doc/cudalaunch/licenses/llvm").exists()
    write(system, {"project/a.cu": KERNEL + LAUNCH})
    lint = f"/{prefix}/bin/cudalaunch-lint"
    assert "[narrow-block]" in inside(system, lint, "/project", status=1)
    inside(system, lint, "--fix", "/project")
    assert "block(4, 64)" not in (system / "project/a.cu").read_text()


def test_the_findings_are_those_of_the_build(system):
    def findings(lint):
        return run(lint, "--cuda-path=none", "--notes", "kernels", cwd=ROOT, status=1)

    assert findings(system / "archive/bin/cudalaunch-lint") == findings(LINT)


@pytest.mark.parametrize("package", [WHEEL, ARCHIVE, ARCHIVE.as_uri()], ids=["whl", "tar", "url"])
def test_the_action_takes_a_package(tmp_path, package):
    inputs = {"LINT_EXECUTABLE": "", "LINT_PACKAGE": package}
    script = ROOT / "scripts/action-program"
    run(script, cwd=tmp_path, RUNNER_TEMP=tmp_path, GITHUB_OUTPUT="output", **inputs)
    lint = Path((tmp_path / "output").read_text().strip().removeprefix("path="))
    write(tmp_path, {"a.cu": KERNEL + LAUNCH})
    assert lint.is_relative_to(tmp_path)
    assert "[narrow-block]" in run(lint, "a.cu", cwd=tmp_path, status=1)


def test_pre_commit_takes_the_wheel(tmp_path):
    hook = {"id": "cuda", "name": "cuda", "entry": "cudalaunch-lint", "language": "python"}
    hook |= {"additional_dependencies": [WHEEL.as_uri()], "types_or": ["cuda", "python"]}
    config = json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    write(tmp_path, {"project/a.cu": KERNEL + LAUNCH, "project/.pre-commit-config.yaml": config})
    project = tmp_path / "project"
    git("init", "-q", cwd=project)
    git("add", ".", cwd=project)
    command = (sys.executable, "-m", "pre_commit", "run")
    assert "[narrow-block]" in run(*command, cwd=project, status=1, PRE_COMMIT_HOME=tmp_path / "pc")


@pytest.mark.parametrize("prefix", ["wheel", "archive"])
def test_the_checker_says_that_there_is_no_driver(system, prefix):
    for task in (["--calibrate"], ["--record=/tmp/run.json", "--", "/lib64/libc.so.6"]):
        output = inside(system, f"/{prefix}/bin/cudalaunch-check", *task, status=2)
        assert "no NVIDIA driver is installed" in output


@pytest.fixture(scope="module")
def cuda(system):
    """Adds a driver, a program, and NVIDIA's pip packages in the environments /12, /13 and /old."""
    packages = {"12": "-cu12==12.4.127", "13": "==13.0.85", "old": "-cu12==12.1.105"}
    for name, version in packages.items():
        run(*PIP, "install", f"--target={name}/{SITE}", f"nvidia-cuda-cupti{version}", cwd=system)
        (system / name / "bin").mkdir()
    shutil.copy(BUILD / "portable/cuda/lib/libgcc_s.so.1", system / "lib64")
    inputs = Path(__file__).parent / "Inputs"
    (system / "driver").mkdir()
    compiler = ("clang-22", f"--sysroot={SYSROOT}", "-fuse-ld=lld-22")
    compiler += (f"--gcc-install-dir={next(BUILD.glob('portable/sysroot/lib/gcc/*/*'))}",)
    compiler += ("-static-libgcc",)
    run(*compiler, "-shared", "-fPIC", inputs / "driver.c", "-odriver/libcuda.so.1", cwd=system)
    run(*compiler, inputs / "program.c", "-ldl", "-oprogram", cwd=system)
    shutil.copy(system / "program", system / "12/bin/python")
    return system


def record(root, driver, *program, **environment):
    """The CUPTI files that the program ends up with, and the checker's last word."""
    command = ("/wheel/bin/cudalaunch-check", "--record=/tmp/run.json", "/tmp", "--")
    environment |= {"DRIVER": driver, "LD_LIBRARY_PATH": "/driver"}
    output = inside(root, *command, *(program or ["/program"]), status=2, **environment)
    return set(re.findall(r"(/\S+/libcupti\S+)\n", output)), output.splitlines()[-1]


@pytest.mark.parametrize(
    "driver, program, environment, expected",
    [
        (13000, [], {"path": "/12/bin:/13/bin"}, [f"/13/{CUPTI_13}"]),
        (12040, [], {"path": "/13/bin:/12/bin"}, [f"/12/{CUPTI_12}"]),
        (13000, ["/12/bin/python"], {}, [f"/12/{CUPTI_12}"]),
        (13000, ["/program", f"/12/{CUPTI_12}"], {"path": "/13/bin"}, [f"/12/{CUPTI_12}"]),
        (
            13000,
            [],
            {"path": "/13/bin", "CUDALAUNCH_CUPTI": f"/12/{CUPTI_12}"},
            [f"/12/{CUPTI_12}"],
        ),
        (12040, [], {"path": "/old/bin:/12/bin"}, [f"/old/{CUPTI_12}", f"/12/{CUPTI_12}"]),
    ],
    ids=["newest", "for the driver", "beside Python", "loaded", "named", "past an old one"],
)
def test_the_checker_chooses_cupti(cuda, driver, program, environment, expected):
    loaded, verdict = record(cuda, driver, *program, **environment)
    assert loaded == set(expected)
    # It was called, and saw through the stand-in.
    assert "CUPTI refused" in verdict


@pytest.mark.parametrize(
    "place", ["usr/local/cuda-13.0/extras/CUPTI/lib64", f"wheel/{Path(CUPTI_13).parent}"]
)
def test_the_checker_finds_cupti_unaided(cuda, place):
    (cuda / place).mkdir(parents=True)
    file = cuda / place / "libcupti.so.13"
    file.hardlink_to(cuda / "13" / CUPTI_13)
    loaded, _ = record(cuda, 13000)
    file.unlink()
    assert loaded == {f"/{place}/libcupti.so.13"}


@pytest.mark.parametrize(
    "driver, environment, expected",
    [
        (13000, {"path": "/old/bin"}, "`pip install nvidia-cuda-cupti`"),
        (12080, {"path": "/13/bin"}, "`pip install nvidia-cuda-cupti-cu12`"),
        (12020, {"path": "/12/bin"}, "the NVIDIA driver is too old"),
        (13000, {"CUDALAUNCH_CUPTI": "/absent"}, "CUDALAUNCH_CUPTI does not load"),
        (13000, {"CUDALAUNCH_CUPTI": f"/old/{CUPTI_12}"}, "older than that of CUDA 12.4"),
    ],
)
def test_the_checker_says_what_is_missing(cuda, driver, environment, expected):
    assert expected in record(cuda, driver, **environment)[1]
