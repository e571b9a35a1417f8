"""Writes a plan as the files of a CUDA program."""

import re

from grammar.render import braced

from .inputs import command_lines
from .plan import SERIAL, declaration, substitute

ELEMENT = re.compile(r"(\w+)\[\[((?:[^\[\]]|\[[^\]]*\])*)\]\]")


def names_in(lines):
    return set(re.findall(r"(?<![\w.])\w+", "\n".join(lines)))


def controlled(p, head, lines):
    if len(lines) == 1 and not p.has_braces:
        return [head, f"  {lines[0]}"]
    return braced(head, lines)


def pointer_type(buffer):
    return f"{'const ' * buffer.is_input}{buffer.type} *"


def element(p, name, counter):
    """Declares the item's pointer into the array when it is first needed."""
    counter = counter if counter.isalnum() else f"({counter})"
    if not p.has_item_pointers:
        return f"{name}[{p.index.format(k=counter)}]"
    offset, index = ("i * m", "{k}") if p.index.startswith("i") else ("i", "{k} * n")
    if f"{name}Line" not in p.locals:
        p.declare(pointer_type(p.buffers[name]), f"{name}Line", f"{name} + {offset}")
    return f"{name}Line[{index.format(k=counter)}]"


def stage_lines(p, stage):
    *above, header = stage.header.splitlines()
    loop = [*above, *controlled(p, header, stage.body)] if stage.body else []
    if stage.outer:
        loop = braced(stage.outer, loop)
    term = p.pick(*p.terms) + p.salt
    text = "\n".join([*stage.before, *loop, *stage.after])
    # Brackets only where they are needed, as in code that people write.
    text = re.sub(r"(?:(?<== )|(?<=, ))TERM(?=[;)])", term, text)
    text = text.replace("TERM", f"({term})" if " " in term else term)
    advance = p.pick("++k", "k++") if p.step == "1" else f"k += {p.step}"
    step = "1" if p.step == "1" else str(p.threads)
    text = substitute(text, {"BEGIN": p.begin, "END": p.end, "STEP": step, "NEXT": advance})
    text = ELEMENT.sub(lambda found: element(p, *found.groups()), text)
    words = {"k": stage.counter} | ({"i": "0"} if p.family == SERIAL else {})
    return substitute(text, words).splitlines()


def parameters(p, lines, local_types=()):
    """What the lines need from outside, with the types."""
    types = {name: pointer_type(buffer) for name, buffer in p.buffers.items()}
    types |= dict.fromkeys([*p.sizes, *p.derived], "int") | dict(local_types)
    used = names_in(lines)
    return {name: kind for name, kind in types.items() if name in used}


def listed(types, qualifier=""):
    return ", ".join(
        declaration(kind, qualifier * kind.endswith("*") + name) for name, kind in types.items()
    )


def call_of_helper(p, stage, lines):
    name, given = f"part@_{len(p.top)}", parameters(p, lines, p.locals)
    head = f"{p.template or 'static'} __device__ {'T' if stage.result else 'void'} {name}"
    ending = [f"return {stage.result};"] * bool(stage.result)
    p.top += braced(f"{head}({listed(given)})", lines + ending)
    call = f"{name}{p.instance}({', '.join(given)});"
    return [f"T {stage.result} = {call}" if stage.result else call]


def kernel_body(p):
    work = []
    for stage in p.stages:
        lines = stage_lines(p, stage)
        work += call_of_helper(p, stage, lines) if stage.is_in_helper else lines
        if stage.result:
            p.locals[stage.result] = "T"
    lines = p.enclose(p.item_opening + work)
    for respell in p.spellings:
        lines = respell(lines)
    return lines


def allocation(p, name):
    buffer = p.buffers[name]
    size = f"(size_t)({buffer.count}) * sizeof({buffer.type})"
    least, most = buffer.values or p.values
    if not buffer.values and buffer.type == "T" and all("long" in kind for kind in p.types):
        # So that a partial result which passes through an int shows.
        least, most = f"{least} * (1ll << 28)", f"{most} * (1ll << 28)"
    fill = f"readValues({name}, {buffer.count}, sizeof({buffer.type}), {least}, {most});"
    if name == "starts":
        fill = "readOffsets(starts, n + 1, m);"
    return [f"{buffer.type} *{name};", f"cudaMalloc(&{name}, {size});", fill]


def host_body(p, given):
    lines = []
    hidden = p.hidden_sizes()
    for name, value in p.sizes.items():
        value = f"atoi(argv[{hidden.index(name) + 1}])" if value is None else value
        lines.append(f"const int {name} = {value};")
    lines += p.setup
    derived = p.derived | {"count": p.count}
    lines += [f"const int {name} = {value};" for name, value in derived.items()]
    for name in p.buffers:
        if name in given:
            lines += allocation(p, name)
    return lines + p.place([*p.geometry, *p.launches()])


def main(p, given):
    lines, head = host_body(p, given), "int main(int argc, char **argv)"
    ending = ["return cudaDeviceSynchronize();"]
    if len(p.types) == 1:
        return braced(head, lines + ending)
    if p.chance.random() < 0.5:
        calls = [f"run@<{kind}>(argv);" for kind in p.types]
        function = braced("template <class T> void run@(char **argv)", lines)
        return function + braced(head, calls + ending)
    scopes = [substitute(line, {"T": kind}) for kind in p.types for line in braced("", lines)]
    return braced(head, scopes + ending)


def settle_types(p, lines):
    """CUDA's `atomicAdd` takes no `long long`."""
    if "atomicAdd" in names_in(lines):
        p.types = ["unsigned long long" if kind == "long long" else kind for kind in p.types]


def lists_of_names(p, given):
    """What stands for the kernel's parameters and arguments, and a host function's."""
    arguments = ", ".join(p.passed.get(name, name) for name in given)
    needed = parameters(p, [*given, *p.sizes, *p.derived])
    return {
        "PARAMETERS": listed(given),
        "ARGUMENTS": arguments,
        "LATER_ARGUMENTS": substitute(arguments, {"base": "half"}),
        "HOST_PARAMETERS": listed(needed),
        "HOST_NAMES": ", ".join(needed),
    }


def render(p, seed, title):
    body = kernel_body(p)
    settle_types(p, p.top + body)
    given = parameters(p, body)
    head = " ".join(filter(None, [p.template, "__global__ void", p.attribute]))
    lines = [f"// {title}", *(f"// run: {words}" for words in command_lines(p))]
    lines += [f"// build: {flag}" for flag in p.flags]
    lines += p.top + braced(f"{head} kernel@({listed(given, p.qualifier)})", body)
    lines.append("void readValues(void *, size_t, size_t, long long, long long);")
    lines += ["void readOffsets(int *, size_t, int);"] * ("starts" in given)
    # Placing the launch may add to the host's declarations.
    host = main(p, given)
    words = p.renamed | ({"T": p.types[0]} if len(p.types) == 1 else {})

    def text_of(lines):
        text = substitute("\n".join([*lines, ""]), lists_of_names(p, given))
        return substitute(text, words).replace("@", str(seed))

    files = {"main.cu": lines + p.host_top + host} | p.files
    return {name: text_of(lines) for name, lines in files.items()}
