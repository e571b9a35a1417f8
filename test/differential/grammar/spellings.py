"""How the block and the grid are written, and what else reads the same words."""

from .plan import COLUMNS, GUARDED, LINE, LOOPS, PLANES, STRIDE, UNTILED, Constructs, as_dim3

CONSTRUCTS = Constructs()


def define(p, name, value, lines):
    forms = [f"#define {name} {value}", f"constexpr int {name} = {value};"]
    lines.append(
        p.pick(*forms, f"const unsigned {name} = {value};", f"enum {{ {name} = {value} }};")
    )


def name_a_number(p, lines):
    """Gives a name to the number that a fix would change, and returns the name."""
    if p.family in LOOPS:
        define(p, "WIDTH", p.x.blocks, lines)
        p.x.blocks_text = "WIDTH"
    else:
        define(p, "WIDTH", p.x.threads, lines)
        p.x.threads_text = "WIDTH"
    return "WIDTH"


@CONSTRUCTS.add(UNTILED, claims="index", plain=True)
def index_spelling(p, harmful):
    width = p.x.threads if harmful else "blockDim.x"
    position = p.pick(f"threadIdx.x + {width} * blockIdx.x", f"blockIdx.x * {width} + threadIdx.x")
    p.x.position = p.pick(position, "position()")
    if p.x.position != position:
        p.top.append(f"static __device__ int position() {{ return {position}; }}")


@CONSTRUCTS.add(UNTILED, claims="threads grid", plain=True)
def named_constant(p, harmful):
    name = name_a_number(p, p.top)
    if harmful:
        lines, use = p.pick((p.work, "v += {};"), (p.ending, 'printf("%d\\n", (int){});'))
        lines.append(use.format(name))


@CONSTRUCTS.add(UNTILED, claims="threads grid")
def constant_by_token_pasting(p, harmful):
    name_a_number(p, p.top)
    p.top += ["#define JOIN(a, b) a##b", "#define WIDE 7"]
    p.work.append(f"v += JOIN(WID, {'TH' if harmful else 'E'});")


@CONSTRUCTS.add(UNTILED, claims="threads grid")
def constant_under_ifdef(p, harmful):
    name = name_a_number(p, p.top)
    p.flags.append("-DVERBOSE")
    p.top.append(f"#define SHOWN {name if harmful else 7}")
    p.ending += ["#ifdef VERBOSE", 'printf("%d\\n", (int)SHOWN);', "#endif"]


@CONSTRUCTS.add(UNTILED, claims="threads grid")
def constant_in_other_file(p, harmful):
    p.add_file("config.h", "#pragma once")
    name = name_a_number(p, p.files["config.h"])
    p.top.append('#include "config.h"')
    show = f'void show@() {{ printf("%d\\n", (int){name if harmful else 7}); }}'
    p.add_file("show.cu", '#include "config.h"', show)
    p.host_top.append("void show@();")
    p.ending.append("show@();")


@CONSTRUCTS.add((LINE,), claims="threads grid guard index")
def threads_set_at_build(p, harmful):
    """The harmful grid names the default, and a fix of both leaves the build's block short."""
    p.flags.append("-DTHREADS=64")
    p.top += ["#ifndef THREADS", f"#define THREADS {p.x.threads}", "#endif"]
    p.x.threads_text = "THREADS"
    if harmful:
        p.x.blocks_text = f"(w + {p.x.threads - 1}) / {p.x.threads}"


@CONSTRUCTS.add((LINE,), claims="threads grid guard")
def threads_macro_without_parentheses(p, harmful):
    """Unbracketed, the quotient asks for too many blocks, which the guard makes up for."""
    half = p.x.threads // 2
    p.top.append(f"#define THREADS {half} + {half}" if harmful else f"#define THREADS ({half} * 2)")
    p.x.threads_text = "THREADS"


@CONSTRUCTS.add((LINE,), claims="threads grid shapes")
def typed_constant(p, harmful):
    """An int literal in place of the name breaks the deduction, or picks the other overload."""
    p.geometry.append(f"const {'size_t' if harmful else 'int'} threads = {p.x.threads};")
    p.after_launch.append('printf("%d\\n", (int)threads);')
    p.x.threads_text = "threads"
    if p.chance.random() < 0.5:
        p.host_top.append("template <class T> T cover(T n, T t) { return (n + t - 1) / t; }")
        p.x.blocks_text = "cover((size_t){n}, {t})" if harmful else "cover({n}, {t})"
    else:
        up, down = "(n + t - 1) / t", "n / t"
        p.host_top.append(f"static int cover(int n, size_t t) {{ return {up}; }}")
        p.host_top.append(f"static int cover(int n, int t) {{ return {down if harmful else up}; }}")
        p.x.blocks_text = "cover({n}, {t})"


@CONSTRUCTS.add(GUARDED, claims="grid guard", plain=True)
def grid_formula(p, harmful):
    """The harmful ones leave out the last elements, and how many depends on the block."""
    p.host_top.append("static int divideUp(int n, int t) { return (n + t - 1) / t; }")
    covering = ["({n} - 1) / {t} + 1", "divideUp({n}, {t})", "({n} + {t} - 1) / {t}"]
    short = ["{n} / {t}", "min(divideUp({n}, {t}), 2)", "(int)ceilf({n} / {t})"]
    p.x.blocks_text = p.pick(*(short if harmful else covering))


@CONSTRUCTS.add((LINE, STRIDE), claims="grid", plain=True)
def number_of_blocks(p, harmful):
    p.geometry.append(f"const int blocks = {p.x.grid()};")
    p.x.blocks_text = "blocks"
    p.after_launch += ['printf("%d\\n", blocks);'] * harmful


def declare_shapes(p):
    threads = ", ".join(axis.threads_text for axis in p.axes)
    blocks = ", ".join(axis.grid(f"block.{axis.letter}") for axis in p.axes)
    const = p.pick("const ", "")
    p.geometry += [f"{const}dim3 block({threads});", f"{const}dim3 grid({blocks});"]
    p.grid, p.block = "grid", "block"


@CONSTRUCTS.add(UNTILED, claims="shapes", plain=True)
def dim3_variables(p, harmful):
    declare_shapes(p)
    p.after_launch += [f'printf("%u\\n", {p.pick("block.x", "grid.x")});'] * harmful


@CONSTRUCTS.add(GUARDED, claims="shapes grid")
def shapes_shared_with_other_kernel(p, harmful):
    declare_shapes(p)
    p.add_buffer("marks", "1")
    mark = "if (threadIdx.x + threadIdx.y == 0) atomicAdd(marks, 1u);" * harmful
    p.host_top.append(f"__global__ void mark@(unsigned *marks) {{ {mark} }}")
    p.after_launch.append("mark@<<<grid, block>>>(marks);")


@CONSTRUCTS.add(PLANES, (COLUMNS,), "shapes grid")
def block_read_by_helper(p, harmful):
    for axis in p.axes:
        given, used = ("dim3 t", f"t.{axis.letter}") if harmful else ("int t", "t")
        body = f"return (n + {used} - 1) / {used};"
        p.host_top.append(f"static int along{axis.bound}(int n, {given}) {{ {body} }}")
        axis.blocks_text = f"along{axis.bound}({{n}}, {'block' if harmful else '{t}'})"
    declare_shapes(p)


@CONSTRUCTS.add(PLANES, (COLUMNS,), "shapes grid")
def grid_reassigned(p, harmful):
    blocks = ", ".join(axis.grid() for axis in p.axes)
    p.geometry += [f"dim3 grid({blocks});", f"const bool isCorner = {p.pick('false', 'w == 1')};"]
    p.geometry.append("if (isCorner) { grid = dim3(2, 4); }" if harmful else "grid.z = 1;")
    p.grid = "grid"


@CONSTRUCTS.add(PLANES, (COLUMNS,), "shapes grid")
def size_in_dim3(p, harmful):
    p.geometry.append("const dim3 size(w, h);" if harmful else "const int size[] = {w, h};")
    for number, axis in enumerate(p.axes):
        size = f"size.{axis.letter}" if harmful else f"size[{number}]"
        axis.blocks_text = axis.blocks_text.replace("{n}", size)
    declare_shapes(p)


@CONSTRUCTS.add(PLANES, (COLUMNS,), "shapes grid")
def extents_read_in_order(p, harmful):
    p.host_top.append("struct Reader { const int *at; unsigned next() { return *at++; } };")
    p.geometry += ["const int header[] = {w, h};", "Reader reader{header};"]
    sizes = ["reader.next()"] * 2 if harmful else ["reader.next()", "(unsigned)h"]
    blocks = [
        f"({size} + {axis.threads - 1}) / {axis.threads}"
        for size, axis in zip(sizes, p.axes, strict=True)
    ]
    p.geometry.append(f"const dim3 grid{{{', '.join(blocks)}}};")
    p.grid = "grid"


@CONSTRUCTS.add(PLANES, claims="shapes grid")
def fields_assigned(p, harmful):
    """In the harmful order, the grid is made for a block that is then replaced."""
    assign = [f"block.{axis.letter} = {axis.threads_text};" for axis in p.axes]
    grid = f"const dim3 grid = {as_dim3([a.grid(f'block.{a.letter}') for a in p.axes])};"
    first = as_dim3([str(max(axis.threads // 2, 1)) for axis in p.axes])
    p.geometry += [f"dim3 block = {first};", *([grid, *assign] if harmful else [*assign, grid])]
    p.grid, p.block = "grid", "block"
