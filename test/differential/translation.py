"""Rewrites a CUDA program as C++ for the simulator, fit to share a file with other programs."""

import json
import re

REGISTERS = {"laneid": "sim::lane()", "tid.x": "threadIdx.x", "ctaid.x": "blockIdx.x"}
ATTRIBUTES = {
    "__cluster_dims__": "sim::requireCluster(dim3({}));",
    "__launch_bounds__": "sim::requireThreads({});",
}
# Without the standard headers, which would take most of the compiler's time.
OPENING = """\
#include "Cuda.h"
#define assert(condition) ((condition) ? void() : __trap())
#define ceilf __builtin_ceilf
#define memcpy __builtin_memcpy
extern "C" int atoi(const char *);
extern "C" int printf(const char *, ...);
"""


def directive(files, name):
    """The words of a comment such as `// build: -DLARGE` in main.cu."""
    found = re.search(rf"^// {name}:(.*)", files["main.cu"], re.M)
    return found[1].split() if found else []


def assembly(match):
    outputs = re.findall(r'"=r"\((\w+)\)', match[0])
    moves = re.findall(r"mov\.u32 %(\d), %%([\w.]+);", match[0])
    return " ".join(f"{outputs[int(to)]} = {REGISTERS[source]};" for to, source in moves)


def without_cuda_syntax(text):
    text = re.sub(r"#include <.*|#pragma .*|const void \*readInput.*", "", text)
    text = re.sub(r"\basm\(.*\);", assembly, text)
    for attribute, check in ATTRIBUTES.items():
        text = re.sub(rf"{attribute}\((.*?)\)(.*?\{{)", r"\2 " + check.format(r"\1"), text)
    text = re.sub(
        r"extern __shared__ (\w+) (\w+)\[\]", r"\1 *\2 = (\1 *)sim::dynamicShared()", text
    )
    text = re.sub(
        r"__shared__ (\w+) (\w+)((?:\[.*?\])+)", r"auto &\2 = sim::shared<\1\3>(__COUNTER__)", text
    )
    return re.sub(
        r"(\w+(?:<[^<>]*>)?)<<<(.*?)>>>\(",
        r"sim::launch(sim::Shape(\2), [&](auto &...given) { \1(given...); }, ",
        text,
    )


def program_text(name, files):
    """All files in one namespace, headers first, with no macro left behind."""
    flags = [flag.removeprefix("-D").partition("=") for flag in directive(files, "build")]
    lines = [f"#define {macro} {value or 1}" for macro, _, value in flags]
    lines.append(f"namespace {name} {{")
    for file in sorted(files, key=lambda file: ["h", "cuh", "cu"].index(file.split(".")[-1])):
        text = re.sub(r'#include ".*', "", without_cuda_syntax(files[file]))
        lines += [f'#line 1 "{name}/{file}"', text]
    words = ["program", *directive(files, "run")]
    arguments = ", ".join(f"(char *){json.dumps(word)}" for word in words)
    lines.append(
        f"int start() {{ char *all[] = {{{arguments}}}; return main({len(words)}, all); }}"
    )
    text = "\n".join([*lines, "}\n"])
    return text + "".join(f"#undef {macro}\n" for macro in re.findall(r"#define (\w+)", text))


def translate(programs):
    """One C++ file for the programs, each of which is its files by name."""
    texts = "".join(program_text(name, files) for name, files in programs.items())
    table = "".join(f'{{"{name}", {name}::start}}, ' for name in programs)
    return (
        f'{OPENING}{texts}#line 1 "table"\nconst sim::Program sim::kPrograms[] = {{{table}{{}}}};'
    )
