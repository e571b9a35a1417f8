"""A recording gives sizes and times, and nothing that is proved rests on it."""

import json
import struct

import pytest
from support import LINT, run, write

SOURCE = """\
__global__ void fill(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 1;
}
__global__ void twice(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] *= 2;
}
__global__ void clear(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;
}
void run(float *a, int n, int m, int threads) {
  fill<<<(n + 15) / 16, 16>>>(a, n);
  twice<<<(m + 15) / 16, 16>>>(a, m);
  clear<<<(n + threads - 1) / threads, threads>>>(a, n);
}
"""
FILL, TWICE, CLEAR = "_Z4fillPfi", "_Z5twicePfi", "_Z5clearPfi"
COUNT = 1 << 22


def kernel(symbol, microseconds, count=COUNT, block=16, **fields):
    launch = {
        "grid": [-(-count // block), 1, 1],
        "block": [block, 1, 1],
        "dynamic_shared_bytes": 0,
        "arguments": ["?" * 16, struct.pack("<i", count).hex()],
        "count": 1,
        "microseconds": microseconds,
    }
    return {
        "symbol": symbol,
        "registers": 16,
        "static_shared_bytes": 0,
        "definitions": [],
        "count": 1,
        "microseconds": microseconds,
        "launches": [launch],
    } | fields


def record(folder, *kernels, source=SOURCE, gpu="NVIDIA H100"):
    recording = {"version": 1, "gpu": gpu, "kernels": kernels}
    write(folder, {"a.cu": source, "run.json": json.dumps(recording)})


def lint(folder, *options, status=0):
    return run(LINT, "--cuda-path=none", "--fail-on=never", *options, cwd=folder, status=status)


def report(folder, *options):
    return json.loads(lint(folder, "--format=json", "--recording=run.json", *options, "a.cu"))


def small_blocks(result):
    return {f["kernel"]: f for f in result["findings"] if f["rule"] == "small-block"}


def grids(result):
    return {launch["kernel"]: launch["grid"][0] for launch in result["launches"]}


def test_sizes_are_those_of_the_run(tmp_path):
    record(tmp_path, kernel(FILL, 170), kernel(TWICE, 45, count=1 << 20))
    result = report(tmp_path)
    assert result["recorded_on"] == "NVIDIA H100"
    assert grids(result) == {"fill": COUNT // 16, "twice": 1 << 16, "clear": None}
    for finding in small_blocks(result).values():
        assert finding["predicted_speedup"] > 2
        assert finding["speedup_range"] is None


@pytest.mark.parametrize(
    ("card", "options", "profile"),
    [
        ("NVIDIA H200", [], "h200"),
        ("NVIDIA GeForce GTX 1080 Ti", [], "gtx1080ti"),
        ("Tesla V100-SXM2-16GB", [], "v100"),
        ("NVIDIA L40S", [], "h100"),
        ("NVIDIA H200", ["--gpu=t4"], "t4"),
        ("NVIDIA H200", ["--gpu=h100"], "h100"),
        ("NVIDIA H200", ["--gpu=sm_90"], "h200"),
        ("NVIDIA H200", ["--gpu=sm_75"], "sm_75"),
    ],
)
def test_the_card_of_the_run_is_the_default(tmp_path, card, options, profile):
    record(tmp_path, kernel(FILL, 300), gpu=card)
    assert report(tmp_path, *options)["gpu"] == profile


@pytest.mark.parametrize(("microseconds", "severities"), [(5000, ["warning"]), (10, [])])
def test_the_time_tells_whether_a_loop_is_long(tmp_path, microseconds, severities):
    source = """\
__global__ void fill(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  while (i < n && a[i] > 1) a[i] /= 2;
}
void run(float *a, int n) { fill<<<(n + 255) / 256, 256>>>(a, n); }
"""
    record(tmp_path, kernel(FILL, microseconds, count=2048, block=256), source=source)
    findings = report(tmp_path, "--select=small-grid")["findings"]
    assert [finding["severity"] for finding in findings] == severities


def test_time_that_the_model_does_not_find_is_not_promised(tmp_path):
    record(tmp_path, kernel(FILL, 1000))
    finding = small_blocks(report(tmp_path))["fill"]
    least, most = finding["speedup_range"]
    assert finding["predicted_speedup"] is None
    assert least == 1 < 10 < most


def test_the_costliest_finding_comes_first(tmp_path):
    record(tmp_path, kernel(FILL, 150), kernel(TWICE, 350, count=2 * COUNT))
    found = small_blocks(report(tmp_path))
    assert [(found[name]["rank"], found[name]["time_share"]) for name in ("twice", "fill")] == [
        (1, 0.7),
        (2, 0.3),
    ]
    text = lint(tmp_path, "--recording=run.json", "a.cu")
    assert "Start with:\n  1. small-block at a.cu:15, 70% of GPU time; this change saves" in text
    sarif = json.loads(lint(tmp_path, "--recording=run.json", "--format=sarif", "a.cu"))
    first = max(sarif["runs"][0]["results"], key=lambda result: result["rank"])
    assert "70% of GPU time" in first["message"]["text"]
    annotations = lint(tmp_path, "--recording=run.json", "--format=github", "a.cu").splitlines()
    assert "70%25 of GPU time" in annotations[0]


@pytest.mark.parametrize("others", [[kernel(FILL, 5)], []], ids=["brief", "never run"])
def test_a_kernel_that_takes_no_time_gets_a_note(tmp_path, others):
    record(tmp_path, kernel(TWICE, 1000), *others)
    found = small_blocks(report(tmp_path))
    assert (found["twice"]["severity"], found["fill"]["severity"]) == ("warning", "note")
    assert "recording" in found["fill"]["minor_because"]


def test_a_recording_of_another_program_hides_nothing(tmp_path):
    record(tmp_path, kernel("_Z5otherPfi", 1000))
    result = report(tmp_path)
    assert result["recorded_on"] is None
    assert {f["severity"] for f in small_blocks(result).values()} == {"warning"}


def test_a_block_that_only_the_run_shows_is_judged_but_not_edited(tmp_path):
    record(tmp_path, kernel(CLEAR, 1000, block=8))
    finding = small_blocks(report(tmp_path))["clear"]
    assert (finding["severity"], finding["fix"]) == ("warning", None)


def test_no_safe_fix_rests_on_a_recorded_size(tmp_path):
    source = """\
__global__ void fill(float *a, int n) { a[blockIdx.x * blockDim.x + threadIdx.x] = n; }
void run(float *a, int n) { fill<<<n / 16, 16>>>(a, n); }
"""
    record(tmp_path, kernel(FILL, 1000), source=source)
    assert lint(tmp_path, "--recording=run.json", "--diff", "a.cu") == ""


def test_a_changed_kernel_is_not_recorded(tmp_path):
    record(tmp_path, kernel(FILL, 500, definitions=["0" * 16]), kernel(TWICE, 500))
    result = report(tmp_path)
    assert grids(result)["fill"] is None
    assert small_blocks(result)["fill"]["severity"] == "warning"
    assert ["'fill', which has changed" in one["message"] for one in result["skipped"]] == [True]


def test_the_config_names_a_recording_and_the_option_drops_it(tmp_path):
    record(tmp_path, kernel(FILL, 1000))
    write(tmp_path, {".cudalaunch.toml": 'recording = "run.json"\n'})
    assert "100% of GPU time" in lint(tmp_path, "a.cu")
    assert "of GPU time" not in lint(tmp_path, "--recording=none", "a.cu")


def test_a_trace_of_pytorchs_profiler_serves(tmp_path):
    def event(name, microseconds):
        shape = {"grid": [4096, 1, 1], "block": [16, 1, 1], "registers per thread": 16}
        return {"ph": "X", "cat": "kernel", "name": name, "dur": microseconds, "args": shape}

    events = [
        {"ph": "X", "cat": "cpu_op", "name": "aten::mul", "dur": 9000, "args": {}},
        event("fill(float*, int)", 20),
        event("fill(float*, int)", 20),
        event("void at::native::reduce_kernel<512>(float*)", 60),
    ]
    trace = {"deviceProperties": [{"name": "NVIDIA H100"}], "traceEvents": events}
    write(tmp_path, {"a.cu": SOURCE, "run.json": json.dumps(trace)})
    result = report(tmp_path)
    assert grids(result)["fill"] == 4096
    assert small_blocks(result)["fill"]["time_share"] == 0.4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither a recording"),
        ('{"version": 1, "gpu": "H100"}', "kernels"),
        ('{"version": 2}', "version"),
        (json.dumps({"version": 1, "gpu": "", "kernels": [kernel(FILL, 1, block=4096)]}), "4096"),
    ],
)
def test_a_bad_recording_is_named_with_its_cause(tmp_path, text, cause):
    write(tmp_path, {"a.cu": SOURCE, "run.json": text})
    message = lint(tmp_path, "--recording=run.json", "a.cu", status=2)
    assert "run.json" in message
    assert cause in message


def test_a_usual_block_is_too_small_only_on_a_known_card(tmp_path):
    def severities(*options):
        report = json.loads(lint(tmp_path, "--format=json", *options, "a.cu"))
        return [f["severity"] for f in report["findings"] if f["rule"] == "small-block"]

    source = SOURCE.split("void run")[0]
    source += "void run(float *a, int n) { fill<<<(n + 127) / 128, 128>>>(a, n); }"
    record(tmp_path, kernel(FILL, 90, 1 << 24, 128), source=source)
    assert severities() == []
    assert severities("--recording=run.json") == ["warning"]


def severities_of(folder, rule):
    return [f["severity"] for f in report(folder, f"--select={rule}")["findings"]]


@pytest.mark.parametrize(("count", "microseconds", "found"), [(1 << 24, 79, 1), (1 << 19, 2.5, 0)])
def test_a_gain_must_outlast_the_overhead_of_a_launch(tmp_path, count, microseconds, found):
    source = SOURCE.split("void run")[0]
    source += "void run(float *a, int n) { fill<<<(n + 127) / 128, 128>>>(a, n); }"
    record(tmp_path, kernel(FILL, microseconds, count, 128), source=source)
    assert severities_of(tmp_path, "small-block") == ["warning"] * found


def test_a_chosen_block_that_proves_costly_gets_a_warning(tmp_path):
    source = SOURCE.split("void run")[0]
    source += """void run(float *a, int n) {
  for (int threads = 16; threads <= 256; threads *= 4)
    fill<<<(n + threads - 1) / threads, threads>>>(a, n);
}"""
    record(tmp_path, kernel(FILL, 160), source=source)
    assert "warning:" not in lint(tmp_path, "--select=small-block", "a.cu")
    findings = report(tmp_path, "--select=small-block")["findings"]
    (warning,) = (f for f in findings if f["severity"] == "warning")
    assert warning["message"].startswith("block of 16 threads")


@pytest.mark.parametrize(("microseconds", "severity"), [(370, "warning"), (3000, "note")])
def test_blocks_that_ran_at_their_starting_rate_need_no_figure(tmp_path, microseconds, severity):
    source = SOURCE.split("void run")[0].replace("a[i] = 1", "a[int(a[i])] = 1")
    source += "void run(float *a, int n) { fill<<<(n + 31) / 32, 32>>>(a, n); }"
    record(tmp_path, kernel(FILL, microseconds, 1 << 24, 32), source=source)
    assert severities_of(tmp_path, "small-block") == [severity]


STRIDING = """\
__constant__ float table[256];
__global__ void fill(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    a[i] = BODY;
}
void run(float *a, int n) { fill<<<BLOCKS, 256>>>(a, n); }
"""


def record_striding(folder, body, blocks):
    recorded = kernel(FILL, 100, 1 << 24, 256)
    recorded["launches"][0]["grid"][0] = blocks
    record(folder, recorded, source=STRIDING.replace("BODY", body).replace("BLOCKS", str(blocks)))


@pytest.mark.parametrize(("blocks", "severities"), [(264, ["warning"]), (1056, [])])
def test_a_mostly_empty_gpu_needs_no_figure(tmp_path, blocks, severities):
    record_striding(tmp_path, "table[int(a[i])]", blocks)
    assert severities_of(tmp_path, "small-grid") == severities


def test_a_configured_least_gain_holds_for_recorded_launches(tmp_path):
    record_striding(tmp_path, "a[i] + 1", 512)
    assert severities_of(tmp_path, "small-grid") == ["warning"]
    write(tmp_path, {".cudalaunch.toml": "[thresholds]\nmin-speedup = 5\n"})
    assert severities_of(tmp_path, "small-grid") == []


@pytest.mark.parametrize(("fields", "severities"), [(8, ["warning"]), (4, [])])
def test_long_records_that_are_stored_need_no_figure(tmp_path, fields, severities):
    source = f"""\
__global__ void fill(float *a, int n) {{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int f = 0; f < {fields}; ++f) a[{fields} * i + f] = a[int(a[0]) + i];
}}
void run(float *a, int n) {{ fill<<<n / 256, 256>>>(a, n); }}
"""
    record(tmp_path, kernel(FILL, 500, block=256), source=source)
    assert severities_of(tmp_path, "strided-access") == severities


def test_a_gain_that_needs_the_data_in_l2_is_no_warning(tmp_path):
    source = """\
__global__ void fill(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = a[i + n];
}
void run(float *a, int n) { fill<<<(n + 255) / 256, 256>>>(a, n); }
"""
    record(tmp_path, kernel(FILL, 11.3, block=256), source=source, gpu="NVIDIA H200")
    result = report(tmp_path, "--advise")
    least, most = result["launches"][0]["candidates"][0]["speedup_range"]
    assert least < 1.05 < 1.15 < most
    assert small_blocks(result) == {}


def test_a_grid_that_only_the_run_shows_may_be_too_small(tmp_path):
    recorded = kernel(FILL, 70, 1 << 24, 256)
    recorded["launches"][0]["grid"][0] = 512
    source = STRIDING.replace("BODY", "a[i] + 1").replace("BLOCKS", "blocks")
    record(tmp_path, recorded, source="extern int blocks;\n" + source)
    (finding,) = report(tmp_path, "--select=small-grid")["findings"]
    assert finding["severity"] == "warning"
    assert finding["fix"] is None


@pytest.mark.parametrize(("microseconds", "has_figure"), [(160, True), (1000, False)])
def test_a_time_that_fits_bears_out_what_was_made_up(tmp_path, microseconds, has_figure):
    source = SOURCE.replace("a[i] = 1;", "a[i] = a[int(a[0])];")
    record(tmp_path, kernel(FILL, microseconds), source=source)
    finding = small_blocks(report(tmp_path))["fill"]
    assert bool(finding["predicted_speedup"] or finding["speedup_range"]) == has_figure


def test_time_that_the_run_does_not_show_is_not_saved(tmp_path):
    def gain(microseconds):
        record(tmp_path, kernel(FILL, microseconds))
        return small_blocks(report(tmp_path))["fill"]["predicted_speedup"]

    assert gain(80) == pytest.approx(gain(160) / 2, rel=0.1)


@pytest.mark.parametrize(("width", "severities"), [(8, ["warning"]), (16, ["note"])])
def test_a_long_launch_of_very_narrow_blocks_needs_no_figure(tmp_path, width, severities):
    source = f"""\
__global__ void fill(float *a, int n) {{
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) a[y * n + x] = a[n * n + int(y * 0.7f) * n + int(x * 0.7f)];
}}
void run(float *a) {{ fill<<<dim3(8192 / {width}, 256), dim3({width}, 32)>>>(a, 8192); }}
"""
    recorded = kernel(FILL, 9000, count=8192)
    recorded["launches"][0] |= {"grid": [8192 // width, 256, 1], "block": [width, 32, 1]}
    record(tmp_path, recorded, source=source)
    assert severities_of(tmp_path, "narrow-block") == severities
