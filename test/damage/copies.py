"""Damaged copies of the project's own CUDA files, each made from its seed and the files alone."""

import random
import re
from functools import cache

from support import ROOT

FOLDERS = tuple(ROOT / name for name in ("kernels", "calibration", "runtime_check", "test"))
TOKEN = re.compile(r'\s*(?:"(?:\\.|[^"\\\n])*"|\w+|<<<|>>>|::|->|\+\+|--|&&|\|\||[-+*<>=!]=|\S)')
COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?\*/|("(?:\\.|[^"\\\n])*")')
TYPES = {"int", "unsigned", "float", "double", "char", "size_t", "dim3", "auto", "bool", "void"}
UNDECLARED_TYPES = [" Absent", " lib::Absent", " Absent<int>", " typename Absent::Type"]
UNDECLARED_VALUES = [" absent", " absent()", " absent.size", " lib::absent<3>(1)", " Absent{}"]


def tokens_of(text):
    """Each with the space before it, so that they join up again."""
    return TOKEN.findall(text)


def without_comments(text):
    return COMMENT_OR_STRING.sub(lambda match: match[1] or "", text)


def place_of(chance, tokens, fits=lambda word: True):
    places = [place for place, token in enumerate(tokens) if fits(token.strip())]
    if chance.random() < 0.5:
        # Launches are a small part of the text, and a large part of what the extractor reads.
        starts = [place for place, token in enumerate(tokens) if token.strip() in ("dim3", "<<<")]
        near = {start + step for start in starts for step in range(-3, 20)}
        places = [place for place in places if place in near] or places
    return chance.choice(places) if places else chance.randrange(len(tokens))


def delete(chance, tokens):
    start = place_of(chance, tokens)
    del tokens[start : start + chance.choice([1, 1, 1, 2, 5])]


def delete_statement(chance, tokens):
    start = end = place_of(chance, tokens, lambda word: word in ";{}") + 1
    while end < len(tokens) and tokens[end].strip() != ";":
        end += 1
    del tokens[start : end + 1]


def duplicate(chance, tokens):
    start = place_of(chance, tokens)
    tokens[start:start] = [" " + token for token in tokens[start : start + chance.choice([1, 3])]]


def swap(chance, tokens):
    a = place_of(chance, tokens)
    b = chance.choice([a - 1, place_of(chance, tokens)])
    tokens[a], tokens[b] = tokens[b], tokens[a]


def confuse_names(chance, tokens):
    """This often still parses, with the wrong types."""
    a, b = (place_of(chance, tokens, str.isidentifier) for _ in range(2))
    tokens[a] = " " + tokens[b]


def undeclare_value(chance, tokens):
    place = place_of(chance, tokens, lambda word: word.isalnum() and word not in TYPES)
    tokens[place] = chance.choice(UNDECLARED_VALUES)


def undeclare_type(chance, tokens):
    tokens[place_of(chance, tokens, TYPES.__contains__)] = chance.choice(UNDECLARED_TYPES)


def lose_header(chance, tokens):
    place = place_of(chance, tokens, "include".__eq__)
    end = place + 1
    while end < len(tokens) and "\n" not in tokens[end]:
        end += 1
    if tokens[place].strip() == "include":
        tokens[place + 1 : end] = [' "absent.h"']


def cut_off(chance, tokens):
    place = place_of(chance, tokens)
    tokens[place:] = [tokens[place][: chance.randrange(len(tokens[place]) + 1)]]


DAMAGES = {delete: 4, delete_statement: 3, duplicate: 2, swap: 2, confuse_names: 3}
DAMAGES |= {undeclare_value: 5, undeclare_type: 5, lose_header: 1, cut_off: 1}


@cache
def originals(folders):
    """With their weights. The long files hold the unusual code."""
    paths = sorted(path for folder in folders for path in folder.rglob("*.cu*"))
    return {path: path.stat().st_size ** 0.5 for path in paths if path.suffix in (".cu", ".cuh")}


def with_headers(path, files):
    """Adds the file, and the headers beside it that it includes."""
    files[path.name] = without_comments(path.read_text(errors="replace"))
    for name in re.findall(r'#include "([\w.]+)"', files[path.name]):
        if name not in files and path.with_name(name).is_file():
            with_headers(path.with_name(name), files)
    return files


def damaged_copy(seed, folders=FOLDERS):
    """Files by name. The first is the one to lint."""
    chance = random.Random(seed)
    weights = originals(folders)
    files = with_headers(chance.choices(list(weights), list(weights.values()))[0], {})
    name = chance.choice([next(iter(files)), *files])
    tokens = tokens_of(files[name])
    count = chance.randint(1, 3 + len(tokens) // 150)
    for damage in chance.choices(list(DAMAGES), list(DAMAGES.values()), k=count):
        if tokens:
            damage(chance, tokens)
    return files | {name: "".join(tokens) + "\n"}
