"""Files as people save them give the findings, places and fixes of a clean one."""

import codecs
import json
import re

import pytest
from support import KERNEL, LAUNCH, LINT, SIZED, run, write

OPTIONS = ["--cuda-path=none", "--fail-on=never", "--select=narrow-block,partial-warp"]
CLEAN = KERNEL + LAUNCH
# With the launch and the block on the first line, where a byte-order mark is too.
ONE_LINE = "/* é */ " + (KERNEL.split(" {")[0] + "; " + LAUNCH).replace("\n", "") + "\n" + KERNEL


def remark(text, words):
    return text.replace("\n  co", f"\n  /* {words} */ co")


# The name, the text, and its encoding.
SAVED = {
    "crlf": ("a.cu", CLEAN.replace("\n", "\r\n"), "utf-8"),
    "cr": ("a.cu", CLEAN.replace("\n", "\r"), "utf-8"),
    "mixed-line-ends": ("a.cu", CLEAN.replace(";\n", ";\r\n"), "utf-8"),
    "bom": ("a.cu", ONE_LINE, "utf-8-sig"),
    "bom-before-include": ("a.cu", "#include <stdint.h>\r\n" + CLEAN, "utf-8-sig"),
    "latin-1": ("a.cu", remark(CLEAN, "größe ×2"), "latin-1"),
    "emoji": ("a.cu", remark(CLEAN, "é😀"), "utf-8"),
    "tabs": ("a.cu", CLEAN.replace("  ", "\t"), "utf-8"),
    "no-last-line-end": ("a.cu", CLEAN.rstrip(), "utf-8"),
    "upper-case-extension": ("A.CU", CLEAN, "utf-8"),
    "spaces-and-accents": ("mes données/noyau é.cu", CLEAN, "utf-8"),
}


def lint(folder, *options):
    return run(LINT, *OPTIONS, *options, ".", cwd=folder)


@pytest.fixture(params=SAVED)
def saved(request, tmp_path):
    name, text, encoding = SAVED[request.param]
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(text.encode(encoding))
    return name, text, encoding


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """The finding in the clean file, and the block that its fix writes."""
    folder = tmp_path_factory.mktemp("clean")
    write(folder, {"a.cu": CLEAN})
    [finding] = json.loads(lint(folder, "--format=json"))["findings"]
    lint(folder, "--fix")
    block = re.search(r"block\(.*?\)", (folder / "a.cu").read_text())[0]
    assert block != "block(4, 64)"
    return finding, block


def test_every_format_points_at_the_launch(tmp_path, saved, clean):
    name, text, encoding = saved
    before = text[: text.index("<<<")].splitlines()
    line = len(before)
    in_bytes = len(before[-1].encode(encoding.removesuffix("-sig"))) + 1
    in_utf16 = len(before[-1].encode("utf-16-le")) // 2 + 1

    [finding] = json.loads(lint(tmp_path, "--format=json"))["findings"]
    assert finding["message"] == clean[0]["message"]
    assert (finding["file"], finding["line"], finding["column"]) == (name, line, in_bytes)
    assert f"file={name},line={line},col={in_utf16}," in lint(tmp_path, "--format=github")
    [result] = json.loads(lint(tmp_path, "--format=sarif"))["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert (region["startLine"], region["startColumn"]) == (line, in_utf16)
    [issue] = json.loads(lint(tmp_path, "--format=gitlab"))
    assert issue["location"] == {"path": name, "lines": {"begin": line}}

    heading, shown, marks = lint(tmp_path).split("\n")[:3]
    assert heading.startswith(f"{name}:{line}:{in_bytes}: warning:")
    under = shown.replace("😀", "..").expandtabs()[marks.expandtabs().index("^") :]
    assert under.startswith("block>>>")


def test_a_fix_keeps_every_other_byte(tmp_path, saved, clean):
    name, text, encoding = saved
    lint(tmp_path, "--fix")
    assert (tmp_path / name).read_bytes() == text.replace("block(4, 64)", clean[1]).encode(encoding)


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "latin-1": lambda text: text.encode("latin-1"),
    "tabs": lambda text: text.replace("  ", "\t").encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_config_the_database_and_the_baseline(tmp_path, saving):
    entry = {"directory": ".", "file": "a.cu", "command": "nvcc -optf x.rsp a.cu", "output": "é.o"}
    files = {
        ".cudalaunch.toml": '# größe\ngpu = "t4"\nflags = [\n  "-DMORE=4",\n]\n',
        "compile_commands.json": json.dumps([entry], indent=2, ensure_ascii=False),
        "x.rsp": "-DTHREADS=96+MORE\n  -O2\n",
    }
    write(tmp_path, {"a.cu": SIZED})
    for name, text in files.items():
        (tmp_path / name).write_bytes(SAVINGS[saving](text))
    report = json.loads(lint(tmp_path, "--format=json"))
    assert (report["gpu"], report["launches"][0]["block"]) == ("t4", [100, 1, 1])

    run(LINT, "--cuda-path=none", "--write-baseline=known.json", ".", cwd=tmp_path)
    (tmp_path / "known.json").write_bytes(SAVINGS[saving]((tmp_path / "known.json").read_text()))
    assert "1 in the baseline" in lint(tmp_path, "--baseline=known.json")


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "gitlab"])
def test_source_text_stays_text(tmp_path, form):
    hostile = '\x1b[2J\x9b2J\u202e"</script>%0A'
    name = "\n::error::" + hostile.replace("/", "") + ".cu"
    text = f"#error {hostile}\n" + remark(CLEAN, hostile + "\x07")
    write(tmp_path, {name: text})
    output = lint(tmp_path, f"--format={form}", "--show-errors")
    assert "4x64" in output
    if form in ("text", "github"):
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]|\n::error", output)
    elif form == "json":
        assert json.loads(output)["findings"][0]["file"] == name
    else:
        assert json.loads(output)


@pytest.mark.parametrize(
    ("name", "content", "status", "message"),
    [
        ("a.cu", b"", 0, "a.cu: not analysed: the file is empty"),
        (".cudalaunch.toml", b"\x7fELF\0\1", 2, ".cudalaunch.toml': the file is binary"),
        (".cudalaunch.toml", b"\ngpu = t4", 2, ".cudalaunch.toml:2"),
        ("compile_commands.json", b"", 2, "compile_commands.json': the file is empty"),
        ("compile_commands.json", b"\x7fELF\0\1", 2, "compile_commands.json': the file is binary"),
        ("compile_commands.json", b'[{"file": ', 2, "line 1, column 11"),
        ("compile_commands.json", b"[" * 1_000_000, 2, "unexpected end of input"),
        ("compile_commands.json", b"{}", 2, "expected an array"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_told_with_its_cause(tmp_path, name, content, status, message):
    write(tmp_path, {"a.cu": CLEAN})
    (tmp_path / name).write_bytes(content)
    assert message in run(LINT, *OPTIONS, ".", cwd=tmp_path, status=status)
