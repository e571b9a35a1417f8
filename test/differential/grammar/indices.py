"""How a kernel without a loop finds its element, and what its spare threads do."""

from .plan import GUARDED, LINE, PLANES, ROWS, STRIDE, UNTILED, Constructs

CONSTRUCTS = Constructs()


@CONSTRUCTS.add(UNTILED, (LINE, ROWS, STRIDE), "index size", plain=True)
def index_type(p, harmful):
    if not harmful:
        for axis in p.axes:
            axis.type = p.pick("unsigned", "size_t", "long long")
    elif p.family == STRIDE:
        p.x.type = "unsigned short"
    elif p.family == LINE:
        p.x.position = p.x.position.replace("threadIdx", "(signed char)threadIdx")
    else:
        y = p.axes[1]
        p.x.size, y.size = 5, min(250 * y.threads, 3000)
        y.position = y.position.replace("blockIdx", "(unsigned char)blockIdx")


@CONSTRUCTS.add(GUARDED, claims="guard")
def trap(p, harmful):
    """Harmful where it ends a spare thread, and harmless where it checks data."""
    if harmful:
        p.x.tighten()
        p.x.guard = p.pick(None, None, p.x.guard)
        p.before_guard.append(p.pick(*["if (x >= w) __trap();"] * 2, "assert(x < w);"))
    else:
        p.work.append(p.pick("if (in[at] > 9999) __trap();", "assert(in[at] <= 9999);"))


@CONSTRUCTS.add(GUARDED, claims="guard index")
def unsigned_guard(p, harmful):
    """With an unsigned index, the difference stops only the first spare thread."""
    p.x.type, p.x.guard = "unsigned" if harmful else "int", "w - x > 0"
    p.x.tighten()


@CONSTRUCTS.add(GUARDED, claims="guard")
def inexact_guard(p, harmful):
    p.x.guard = p.pick("x != w", "x <= w", "x / 2 < w") if harmful else "x <= w - 1"
    p.x.tighten()


@CONSTRUCTS.add(PLANES, claims="guard")
def flat_guard(p, harmful):
    """A spare column is the next row's first element."""
    inner, outer = p.axes if p.family == ROWS else reversed(p.axes)
    outer.guard = f"{outer.letter} * {inner.bound} + {inner.letter} < w * h"
    if harmful:
        inner.guard, p.store = None, "out[at] += v;"
        inner.tighten()


@CONSTRUCTS.add(GUARDED, claims="guard index")
def clamped_index(p, harmful):
    p.x.position = f"min((int)({p.x.position}), {'w - 1' if harmful else 'w'})"
    p.store = "atomicAdd(&out[at], v);"
    p.x.tighten()


@CONSTRUCTS.add(GUARDED, claims="guard")
def count_before_guard(p, harmful):
    p.add_buffer("seen", "1")
    inside = " && ".join(axis.guard for axis in p.axes)
    p.before_guard.append(f"if ({inside}) " * (not harmful) + "atomicAdd(seen, 1u);")


@CONSTRUCTS.add((LINE,), claims="load", plain=True)
def stencil(p, harmful):
    edge = "threadIdx.x == 0 ? at : at - 1" if harmful else "max(at - 1, 0)"
    p.load = f"in[{edge}] + 2 * in[at] + in[min(at + 1, w - 1)]"


@CONSTRUCTS.add((ROWS,), claims="size guard load threads")
def shuffle(p, harmful):
    """Which thread is a lane's neighbour depends on the shape of the block."""
    for axis, threads in zip(p.axes, (4, 16), strict=True):
        axis.set_threads(threads)
    p.before_guard.append("const unsigned near = __shfl_xor_sync(~0u, 99 * y + x, 4);")
    p.load += " + near" * harmful


@CONSTRUCTS.add((LINE,), claims="size guard load")
def exchange_in_block(p, harmful):
    p.before_guard += ["__shared__ unsigned first[1];", "if (threadIdx.x == 0) first[0] = x;"]
    p.before_guard.append("__syncthreads();")
    p.load += " + first[0]" * harmful


@CONSTRUCTS.add((*GUARDED, STRIDE), (LINE, STRIDE), "size guard grid threads signature")
def cluster(p, harmful):
    blocks = p.pick(5, 7, 8) if harmful else 1
    p.attributes.append(f"__cluster_dims__({blocks}, 1, 1)")
    if p.family == STRIDE:
        p.x.set_blocks(blocks)
    else:
        p.x.tighten(blocks)


@CONSTRUCTS.add((LINE,), claims="size guard grid threads signature")
def cluster_rank(p, harmful):
    p.attributes.append(f"__cluster_dims__({2 if harmful else 1}, 1, 1)")
    p.x.set_threads(32)
    p.x.size = 2048
    p.work.append("v += __clusterRelativeBlockRank();")


@CONSTRUCTS.add((LINE, STRIDE), (LINE,), "signature", plain=True)
def launch_bounds(p, harmful):
    if harmful and p.chance.random() < 0.5:
        p.flags.append("-DMOST=64")
        p.top += ["#ifndef MOST", "#define MOST 256", "#endif"]
    else:
        p.top.append(f"#define MOST {64 if harmful else p.pick(256, 512)}")
    p.attributes.append("__launch_bounds__(MOST)")
