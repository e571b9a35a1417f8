import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CUDALAUNCH_BUILD", ROOT / "build"))
LINT = BUILD / "bin" / "cudalaunch-lint"
os.environ["XDG_CACHE_HOME"] = str(BUILD / "test" / "cache")

# A launch that is free to change, with a block that needs to.
KERNEL = """\
__global__ void copy(float *out, const float *in, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[y * w + x] = in[y * w + x];
}
"""
LAUNCH = """\
void run(float *out, const float *in) {
  const int w = 8192, h = 8192;
  const dim3 block(4, 64);
  const dim3 grid((w + block.x - 1) / block.x, (h + block.y - 1) / block.y);
  copy<<<grid, block>>>(out, in, w, h);
}
"""
# A kernel whose fix is a rewrite, which adds lines.
ROWS = """\
__global__ void rowSums(float *out, const float *in, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int c = 0; c < cols; ++c)
    sum += in[row * cols + c];
  out[row] = sum;
}
void run(float *out, const float *in) { rowSums<<<17, 256>>>(out, in, 4099, 4093); }
"""
SIZED = "__global__ void k() {}\nvoid run() { k<<<4096, THREADS>>>(); }\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def run(*command, cwd, status=0, **environment):
    """Checks the exit status, and returns stdout and stderr together."""
    # The tests may themselves run in a hook or a workflow.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GIT", "CI_"))}
    result = subprocess.run(
        command,
        cwd=cwd,
        env=inherited | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    assert result.returncode == status, result.stdout
    return result.stdout


def git(*arguments, cwd, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return run("git", *identity, *arguments, cwd=cwd, **options)


def cut(text, line, column):
    """The text before and from a position, counted from 0 and in UTF-16 units."""
    lines = text.splitlines(keepends=True) + [""]
    before = "".join(lines[:line]) + lines[line].encode("utf-16-le")[: 2 * column].decode(
        "utf-16-le"
    )
    return before, text[len(before) :]


def edited(text, edits):
    """Applies (start, end, replacement) edits, whose positions are as for `cut`."""
    for start, end, replacement in sorted(edits, reverse=True):
        text = cut(text, *start)[0] + replacement + cut(text, *end)[1]
    return text
