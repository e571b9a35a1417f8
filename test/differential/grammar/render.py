"""Writes a plan as the files of a CUDA program."""

from .plan import COLUMNS, LINE, LOOPS, ROWS, STRIDE, SWEEP, TILE

ELEMENTS = {LINE: "x", STRIDE: "x", ROWS: "y * w + x", SWEEP: "y * w + x", COLUMNS: "x * h + y"}


def braced(head, lines, tail=""):
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in lines), "}" + tail]


def element_work(p, at, load):
    opening = [f"const int at = {at};", f"unsigned v = {load};"]
    return [*opening, *p.work, p.store, *p.after_store]


def guarded_body(p):
    lines = [f"const {axis.type} {axis.letter} = {axis.position};" for axis in p.axes]
    lines += p.before_guard
    work = element_work(p, ELEMENTS[p.family], p.load)
    guards = [axis.guard for axis in p.axes if axis.guard]
    if not guards:
        return lines + work
    if p.chance.random() < 0.5:
        return lines + braced(f"if ({' && '.join(guards)})", work)
    exits = [guard.replace(" < ", " >= ") if " < " in guard else f"!({guard})" for guard in guards]
    return [*lines, f"if ({' || '.join(exits)}) return;", *work]


def loop_body(p):
    lines = element_work(p, ELEMENTS[p.family], p.load)
    for axis in p.axes:
        start = f"{axis.type} {axis.letter} = {axis.position}"
        lines = braced(f"for ({start}; {axis.guard}; {axis.letter} += {axis.step})", lines)
    return p.before_guard + lines + p.after_loop


def tile_body(p):
    tile = p.tile
    lines = [tile.declaration.format(name=name, **vars(tile)) for name in tile.names]
    source = f"in[(blockIdx.x * {tile.rows} + row) * 32 + threadIdx.x]"
    fill = [f"{name}[row][threadIdx.x] = {source};" for name in tile.names]
    lines += braced(f"for (int row = threadIdx.y; row < {tile.rows}; row += {tile.height})", fill)
    lines += [*p.before_guard, "__syncthreads();", "unsigned sum = 0;"]
    add = [f"sum = 3 * sum + (unsigned){tile.element.format(name=name)};" for name in tile.names]
    down = braced(f"for (int row = threadIdx.x; row < {tile.rows}; row += 32)", add)
    lines += braced(f"for (int column = threadIdx.y; column < 32; column += {tile.height})", down)
    at = f"(blockIdx.x * {tile.height} + threadIdx.y) * 32 + threadIdx.x"
    return lines + element_work(p, at, "sum")


def kernel(p):
    body = tile_body if p.family == TILE else loop_body if p.family in LOOPS else guarded_body
    head = [p.template, "static" * p.header_holds_kernel, "__global__ void", *p.attributes]
    return braced(f"{' '.join(filter(None, head))} kernel@({p.declared_parameters()})", body(p))


def main(p):
    lines = []
    for number, axis in enumerate(p.axes, 1):
        size = (axis.size_text or f"atoi(argv[{number}])").format(size=axis.size)
        lines.append(f"const int {axis.bound} = {size};")
        if axis.limit and not axis.size_text:
            lines.append(f"if ({axis.bound} < 1 || {axis.bound} > {axis.limit}) return 1;")
    lines.append(f"const size_t count = (size_t){p.count};")
    for name, count in p.buffers.items():
        size = f"({count}) * sizeof(unsigned)"
        lines += [f"unsigned *{name};", f"cudaMalloc(&{name}, {size});"]
        if name == "in":
            lines.append(f"cudaMemcpy(in, readInput({size}), {size}, cudaMemcpyHostToDevice);")
        else:
            lines.append(f"cudaMemset({name}, 0, {size});")
    lines += p.setup + p.wrap_launch([*p.geometry, p.launch(), *p.after_launch]) + p.ending
    return braced("int main(int argc, char **argv)", [*lines, "return cudaDeviceSynchronize();"])


def render(p, seed, title):
    opening = [f"// {title}", "// run: " + " ".join(str(axis.size) for axis in p.axes)]
    if p.flags:
        opening.append("// build: " + " ".join(p.flags))
    device = [*p.top, *kernel(p)]
    for instance in p.instantiations:
        device.append(f"template __global__ void kernel@{instance}({p.declared_parameters()});")
    if p.header_holds_kernel:
        p.add_file("kernel.cuh", "#pragma once", *device)
        device = ['#include "kernel.cuh"']
    # Wrapping the launch may add to the host's declarations.
    host = main(p)
    p.add_file("main.cu", *opening, *device, "const void *readInput(size_t);", *p.host_top, *host)
    return {name: "\n".join([*text, ""]).replace("@", str(seed)) for name, text in p.files.items()}
