"""cudalaunch-lint reads the first release's files, and keeps its names."""

import json
import os
import shlex
import tomllib

import pytest
from released import V1, lines, lost_fields, stored
from support import LINT, SIZED, run, write

REPORTED = ["app.cu", "gaps.cu", "empty.cu"]
CONFIG = lines("config.toml")
# Rules that come later may find more in these files.
RELEASED_RULES = "--select=" + ",".join(lines("rules.txt"))


def lint(folder, *options, status=0):
    return run(LINT, "--cuda-path=none", *options, cwd=folder, status=status)


def report(folder, *options, form="json"):
    return json.loads(lint(folder, f"--format={form}", "--fail-on=never", *options))


def launch_of(result, file):
    return next(launch for launch in result["launches"] if launch["file"] == file)


def severities(result, file, rule):
    return {f["severity"] for f in result["findings"] if (f["file"], f["rule"]) == (file, rule)}


def configured(folder, config):
    write(folder, {".cudalaunch.toml": "\n".join(config)})
    return report(folder, ".")


def test_the_config_means_what_it_meant(project):
    result = configured(project, CONFIG)
    settings = tomllib.loads("\n".join(CONFIG))
    assert {"a100", "t4"} <= set(result["gpu"].replace(",", " ").split())
    assert not {"gaps.cu", "empty.cu"} & {file["path"] for file in result["files"]}
    rules = {f["rule"] for f in result["findings"] if f["file"] != "examples/naive.cu"}
    assert rules <= {*settings["select"], "unused-suppression"} - {"small-block"}
    assert not severities(result, "host.cu", "unsynchronized-timing")
    assert severities(result, "sized.cu", "unused-suppression") == {"warning"}
    assert severities(result, "slow.cu", "partial-warp") == {"note"}
    assert severities(result, "slow.cu", "strided-access") == {"note"}
    assert severities(result, "app.cu", "narrow-block") == {"note"}
    assert "warning" not in severities(result, "app.cu", "bank-conflict")
    assert "warning" not in severities(result, "slow.cu", "low-occupancy")
    sized = launch_of(result, "sized.cu")
    assert (sized["block"], sized["grid"]) == ([131, 1, 1], [1000, 1, 1])

    naive = launch_of(result, "examples/naive.cu")
    assert (naive["block"], naive["grid"]) == ([204, 1, 1], [10000, 1, 1])
    assert severities(result, "examples/naive.cu", "partial-warp") == {"error"}
    assert severities(result, "examples/naive.cu", "strided-access") == {"warning"}
    assert severities(result, "examples/naive.cu", "unchecked-launch") == {"note"}
    assert not severities(result, "examples/naive.cu", "grid-too-small")
    assert not severities(result, "examples/naive.cu", "unused-suppression")
    # It has warnings, and an error under the override.
    lint(project, ".", status=0)


def config_lines(*, without):
    keys = {i: line.split(" = ")[0] for i, line in enumerate(CONFIG) if " = " in line}
    return [pytest.param(i, id=f"{i + 1}-{key}") for i, key in keys.items() if key not in without]


@pytest.mark.parametrize("index", config_lines(without=["version", "paths"]))
def test_each_key_of_the_config_takes_effect(project, index):
    whole = configured(project, CONFIG)
    rest = configured(project, CONFIG[:index] + CONFIG[index + 1 :])
    if CONFIG[index].startswith("fail-on"):
        lint(project, ".", status=1)
    else:
        assert rest != whole


def test_the_baseline_hides_its_findings_after_they_moved(project):
    for source in project.rglob("*.cu"):
        source.write_text("\n\n" + source.read_text())

    def entries(*options):
        found = set()
        for finding in report(project, "--gpu=h100", *options, ".")["findings"]:
            for place in [finding, *(r for r in finding["related"] if r["message"] == "here too")]:
                line = (project / place["file"]).read_text().splitlines()[place["line"] - 1]
                found.add((place["file"], finding["rule"], "".join(line.split("//")[0].split())))
        return found

    recorded = {
        (entry["file"], entry["rule"], "".join(entry["code"].split()))
        for entry in stored("baseline.json")["findings"]
        # The other notes are guesses, which a later release may drop.
        if entry["severity"] != "note" or entry["rule"] == "unchecked-launch"
    }
    assert {rule for _, rule, _ in recorded} == set(lines("rules.txt"))
    assert recorded - entries() == set()
    assert recorded & entries("--baseline=baseline.json") == set()


def test_the_baseline_lets_a_new_finding_through(project):
    options = ["--gpu=h100", RELEASED_RULES, "--baseline=baseline.json", "."]
    # The release missed these launches, which are bound by starting blocks.
    missed = [f for f in report(project, *options)["findings"] if f["severity"] != "note"]
    assert [(f["file"], f["line"], f["rule"]) for f in missed] == [
        ("bugs.cu", 53, "small-block"),
        ("sized.cu", 17, "small-block"),
    ]
    options.append("--ignore=small-block")
    lint(project, *options, status=0)
    write(project, {"slow.cu": (V1 / "slow.cu").read_text() + SIZED.replace("THREADS", "101")})
    assert "block of 101" in lint(project, *options, status=1)


def test_the_measurements_attach_to_their_kernels(project):
    result = report(project, "--measurements=measurements.json", "app.cu")
    measured = stored("measurements.json")
    assert result["measured_on"] == measured["gpu"]
    for old, new in zip(measured["launches"], result["launches"], strict=True):
        [best] = [change for change in old["candidates"] if change["recommended"]]
        [finding] = [
            f for f in result["findings"] if f["kernel"] == old["kernel"] and f["measured_speedup"]
        ]
        assert finding["measured_speedup"] == best["measured_speedup"]
        assert new["source_hash"] == old["source_hash"]


def test_the_measurement_of_a_changed_kernel_is_dropped(project):
    write(project, {"app.cu": (V1 / "app.cu").read_text().replace("+ 1.0f", "+ 2.0f")})
    result = report(project, "--measurements=measurements.json", "app.cu")
    assert {f["kernel"] for f in result["findings"] if f["measured_speedup"]} == {"transpose"}


def recorded(project):
    result = report(project, "--recording=recording.json", "app.cu", "sized.cu")
    return result, {launch["kernel"].split("<")[0]: launch for launch in result["launches"]}


def test_the_recording_gives_sizes_registers_and_times(project):
    result, launches = recorded(project)
    assert result["recorded_on"] == stored("recording.json")["gpu"]
    assert {name: (one["time_share"], one["registers"]) for name, one in launches.items()} == {
        "fill": (0.6, 8),
        "copy": (0.3, 12),
        "transpose": (0.1, 32),
    }
    assert launches["fill"]["grid"] == [32768, 1, 1]
    assert launches["fill"]["assumptions"] is None


def test_the_recording_of_a_changed_kernel_is_dropped(project):
    source = (V1 / "app.cu").read_text().replace("+ 1.0f", "+ 2.0f")
    write(project, {"app.cu": source.replace("__syncthreads();", "__syncthreads( ); // waits")})
    _, launches = recorded(project)
    assert {name for name, one in launches.items() if one["registers"]} == {"fill", "transpose"}


@pytest.mark.parametrize("name", ["gpu.json", "fitted-gpu.json"])
def test_a_profile_sets_the_predictions(project, name):
    def microseconds(profile):
        write(project, {"changed.json": json.dumps(profile)})
        result = report(project, "--gpu=changed.json", "app.cu")
        return sum(launch["prediction"]["microseconds"] for launch in result["launches"])

    profile = stored(name)
    result = report(project, f"--gpu={name}", "app.cu")
    assert (result["gpu"], result["gpu_calibrated"]) == (profile["name"], True)
    usual = microseconds(profile)
    for key in ("sms", "clock_mhz", "bandwidth_gbs"):
        assert microseconds(profile | {key: profile[key] // 4}) > usual, key
    constants = profile["constants"]
    for key, factor in {"launch_us": 10, "block_start_ns": 100, "dram_efficiency": 0.1}.items():
        slower = constants | {key: constants[key] * factor}
        assert microseconds(profile | {"constants": slower}) > usual, key


def test_the_json_report_keeps_its_fields(project):
    result = report(project, "--measurements=measurements.json", *REPORTED)
    assert result["version"] == stored("report.json")["version"]
    assert lost_fields("report.json", result) == []


def test_sarif_keeps_its_fields_and_fingerprints(project):
    def prints(log):
        results = log["runs"][0]["results"]
        return {(r["ruleId"], r["partialFingerprints"]["cudalaunch/v1"]) for r in results}

    log = report(project, *REPORTED, form="sarif")
    assert log["version"] == "2.1.0"
    assert lost_fields("report.sarif", log) == []
    # With another fingerprint, an alert that was dismissed comes back.
    assert prints(stored("report.sarif")) <= prints(log)


def test_gitlab_keeps_its_fields_and_fingerprints(project):
    issues = report(project, *REPORTED, form="gitlab")
    assert lost_fields("gitlab.json", issues) == []
    assert {i["fingerprint"] for i in stored("gitlab.json")} <= {i["fingerprint"] for i in issues}


@pytest.mark.parametrize("rule", lines("rules.txt"))
def test_a_rule_keeps_its_name(project, rule):
    assert rule in [line.split()[0] for line in lint(project, "--list-rules").splitlines()]
    assert rule in lint(project, "--explain", rule)
    result = report(project, "--gpu=h100", f"--select={rule}", ".")
    assert {finding["rule"] for finding in result["findings"]} == {rule}


def test_the_findings_about_comments_keep_their_names(project):
    write(project, {"a.cu": "// NOLINTBEGIN(small-block)\nint a; // NOLINT(small-block)\n"})
    rules = {f["rule"] for f in report(project, "--report-unused-suppressions", "a.cu")["findings"]}
    assert {"unmatched-suppression", "unused-suppression"} <= rules


@pytest.mark.parametrize("flag", lines("lint-flags.txt"))
def test_a_flag_is_accepted(project, flag):
    # --ptxas looks for an nvcc, which is not run here.
    write(project, {"bin/nvcc": "#!/bin/sh\nexit 1\n"})
    (project / "bin" / "nvcc").chmod(0o755)
    path = f"{os.environ['PATH']}{os.pathsep}{project / 'bin'}"
    assert run(LINT, *shlex.split(flag), "--list-rules", cwd=project, PATH=path)


@pytest.mark.parametrize(
    ("status", "arguments", "told"),
    [
        (0, "--select=small-block app.cu", "1 file"),
        (0, "--select=narrow-block --fail-on=error app.cu", "[narrow-block]"),
        (1, "--select=narrow-block app.cu", "[narrow-block]"),
        (1, "--select=partial-warp sized.cu -- -DFROM_FLAGS=1", "[partial-warp]"),
        (1, "--select=unchecked-launch --fail-on=note host.cu", "[unchecked-launch]"),
        (1, "--select=small-block --fail-on-unanalyzed gaps.cu", "elsewhere"),
        (2, "absent.cu", "absent.cu"),
        (2, "--config=app.cu app.cu", "app.cu:1"),
        # So an unknown flag would not pass the test above.
        (2, "--no-such-flag --list-rules", "no-such-flag"),
    ],
)
def test_an_exit_status_keeps_its_meaning(project, status, arguments, told):
    assert told in lint(project, *arguments.split(), status=status)
