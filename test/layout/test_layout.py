"""Holds each #include against the table of folders in docs/architecture.md."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
ROW = re.compile(r"^\| `((?:lint/|rules)[\w/]*)` \|[^|]*\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'^#include ["<](.+)[">]', re.MULTILINE)


def read_table():
    rows = ROW.findall((ROOT / "docs/architecture.md").read_text())
    folders = {folder.removeprefix("lint/"): folder for folder, _ in rows}
    return {
        folder: [folders[name] for name in re.findall(r"`(.+?)`", uses)] for folder, uses in rows
    }


MAY_USE = read_table()
SOURCES = sorted(
    path.relative_to(ROOT).as_posix()
    for top in ("lint", "rules")
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".h", ".cpp") and "include" not in path.relative_to(ROOT).parts
)


def folder_of(path):
    return next((folder for folder in MAY_USE if path.startswith(folder + "/")), None)


def usable_from(folder):
    return {folder}.union(*map(usable_from, MAY_USE[folder]))


def includes_of(path):
    return INCLUDE.findall((ROOT / path).read_text())


def test_every_source_lies_in_a_listed_folder():
    assert SOURCES
    assert [path for path in SOURCES if not folder_of(path)] == []


@pytest.mark.parametrize("folder", MAY_USE)
def test_a_folder_includes_only_what_it_may_use(folder):
    usable = usable_from(folder)
    sees_clang = "lint/parse" in usable
    sources = [path for path in SOURCES if folder_of(path) == folder]
    assert sources
    assert [
        (path, header)
        for path in sources
        for header in includes_of(path)
        if (header.startswith(("lint/", "rules/")) and folder_of(header) not in usable)
        or (header.startswith("clang/") and not sees_clang)
        or header.startswith("..")
    ] == []


def test_only_the_library_table_names_library_functions():
    # `__global__` is a keyword.
    name = r"__(?!global__)\w|cuda[A-Z]|atomic[A-Z]"
    named = re.compile(rf'(?:==|starts_with\(|is_contained\(\{{)\s*"(?:{name})')
    assert [
        path
        for path in SOURCES
        if folder_of(path) not in ("lint/library", "lint/parse")
        and named.search((ROOT / path).read_text())
    ] == []


def test_only_triage_chooses_a_severity():
    chooses = re.compile(r"(?<![=!<>]= )(?<![<>] )Severity::")
    assert [
        path
        for path in SOURCES
        if path.startswith("rules/") and chooses.search((ROOT / path).read_text())
    ] == ["rules/support/Triage.cpp"]
