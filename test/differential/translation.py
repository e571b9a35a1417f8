"""Rewrites a CUDA program as C++ for the simulator, fit to share a file with other programs."""

import re

REGISTERS = {"laneid": "sim::lane()", "tid.x": "threadIdx.x", "ctaid.x": "blockIdx.x"}
ATTRIBUTES = {
    "__cluster_dims__": "sim::requireCluster(dim3({}));",
    "__launch_bounds__": "sim::requireThreads({});",
}
DECLARATOR = r"(\w+)((?:\[[^\]]*\])*)"
# Without the standard headers, which would take most of the compiler's time.
OPENING = """\
#include "Intrinsics.h"
#define assert(condition) ((condition) ? void() : __trap())
#define ceilf __builtin_ceilf
#define memcpy __builtin_memcpy
extern "C" void abort();
extern "C" int atoi(const char *);
extern "C" int printf(const char *, ...);
"""


def directives(files, name):
    """The text of each comment such as `// build: -DLARGE` in main.cu."""
    return re.findall(rf"^// {name}:(.*)", files["main.cu"], re.M)


def assembly(match):
    outputs = re.findall(r'"=r"\((\w+)\)', match[0])
    moves = re.findall(r"mov\.u32 %(\d), %%([\w.]+);", match[0])
    return " ".join(f"{outputs[int(to)]} = {REGISTERS[source]};" for to, source in moves)


def shared_variables(match):
    return "; ".join(
        f"auto &{name} = sim::shared<{match[1]}{extents}>(__COUNTER__)"
        for name, extents in re.findall(DECLARATOR, match[2])
    )


def without_cuda_syntax(text):
    text = re.sub(r"#include <.*|#pragma .*|.*void \*?read(Input|Values|Offsets)\(.*", "", text)
    text = re.sub(r"\basm\(.*\);", assembly, text)
    for attribute, check in ATTRIBUTES.items():
        text = re.sub(rf"{attribute}\((.*?)\)([^{{;]*\{{)", r"\2 " + check.format(r"\1"), text)
        # What is left stands on a declaration without a body.
        text = re.sub(rf"{attribute}\(.*?\)", "", text)
    text = re.sub(
        r"extern __shared__ (\w+) (\w+)\[\]", r"\1 *\2 = (\1 *)sim::dynamicShared()", text
    )
    text = re.sub(
        rf"__shared__ (.+?) ({DECLARATOR}(, {DECLARATOR})*)(?=;|\n)", shared_variables, text
    )
    return re.sub(
        r"(\w+(?:<[^<>]*>)?)<<<(.*?)>>>\(",
        r"sim::launch(sim::Shape(\2), [&](auto &...given) UNCHECKED { \1(given...); }, ",
        text,
        flags=re.S,
    )


def program_text(name, files):
    """All files in one namespace, headers first, with no macro left behind."""
    words = " ".join(directives(files, "build")).split()
    flags = [word.removeprefix("-D").partition("=") for word in words]
    lines = [f"#define {macro} {value or 1}" for macro, _, value in flags]
    lines.append(f"namespace {name} {{")
    for file in sorted(files, key=lambda file: ["h", "cuh", "cu"].index(file.split(".")[-1])):
        text = re.sub(r'#include ".*', "", without_cuda_syntax(files[file]))
        lines += [f'#line 1 "{name}/{file}"', text]
    text = "\n".join([*lines, "}\n"])
    return text + "".join(f"#undef {macro}\n" for macro in re.findall(r"#define (\w+)", text))


def table_entry(name, files):
    """A program runs once for each `// run:` comment."""
    commands = "".join(f"program {words} ; " for words in directives(files, "run") or [""])
    return f'{{"{name}", {name}::main, "{commands}"}}, '


def translate(programs):
    """One C++ file for the programs, each of which is its files by name."""
    texts = "".join(program_text(name, files) for name, files in programs.items())
    table = "".join(table_entry(name, files) for name, files in programs.items())
    return (
        f'{OPENING}{texts}#line 1 "table"\nconst sim::Program sim::kPrograms[] = {{{table}{{}}}};'
    )
