"""Which thread takes which item, and how long an item's loop is."""

from grammar.render import braced

from .plan import (
    ACCUMULATOR,
    ATOMIC,
    COLUMN,
    COVERING,
    FLAT,
    MATRICES,
    ROW,
    SERIAL,
    Buffer,
    Constructs,
)
from .render import controlled

CONSTRUCTS = Constructs()
# With any of these claimed, the grid is no longer the usual quotient.
MAPPING = "mapping grid block"


def guarded(p, guard, work):
    if not guard:
        return work
    if p.chance.random() < 0.5:
        return controlled(p, f"if ({guard})", work)
    opposite = guard.replace(" < ", " >= ").replace(" == ", " != ").replace("&&", "||")
    return [f"if ({opposite})", "  return;", *work]


def complete(p):
    """Unless a construct says otherwise, a thread takes the item of its number."""

    def enclose(work):
        index = [f"{p.index_type} i = {p.position};"] if p.position else []
        return index + p.opening + guarded(p, p.guard, work)

    p.enclose = p.enclose or enclose


@CONSTRUCTS.add((COLUMN,), "size few")
def many_columns(p):
    p.sizes["n"] = p.pick(64, 67, 100, 131, 257, 1000, 4000)


@CONSTRUCTS.add((COLUMN, ROW, SERIAL), "size length")
def constant_length(p):
    """So long that 1,024 threads which share the loop still take several elements each."""
    p.sizes["m"] = p.pick(1024, 2053, 4099, 5000)
    if "n" in p.sizes:
        p.sizes["n"] = p.pick(1, 2, 3, 5)


@CONSTRUCTS.add((ROW,), "size")
def few_rows(p):
    p.sizes["n"] = p.pick(1, 2, 3, 5, 8, 13)
    p.lengths = [p.pick(257, 1031)]


@CONSTRUCTS.add(COVERING, "block")
def odd_block(p):
    p.threads = p.pick(1, 7, 32, 48, 100, 100, 512, 1024)


@CONSTRUCTS.add(COVERING, "mapping block")
def block_size_in_kernel(p):
    p.top.append(p.pick("#define THREADS {}", "constexpr int THREADS = {};").format(p.threads))
    p.position = f"blockIdx.x * {p.pick('THREADS', p.threads)} + threadIdx.x"
    p.block = "THREADS"


@CONSTRUCTS.add(COVERING, "mapping")
def index_from_helper(p):
    p.top.append(f"static __device__ int globalIndex@() {{ return {p.position}; }}")
    p.position = "globalIndex@()"


@CONSTRUCTS.add(COVERING, "index")
def index_type(p):
    p.index_type = p.locals["i"] = p.pick("unsigned", "size_t", "long long")
    p.position = p.pick(p.position, p.position.replace("blockIdx", f"({p.index_type})blockIdx"))


@CONSTRUCTS.add(COVERING, "grid")
def grid_spelling(p):
    p.host_top.append("static int ceilDiv@(int value, int by) { return (value + by - 1) / by; }")
    p.blocks = p.pick(
        "ceilDiv@(n, {t})", "(n - 1) / {t} + 1", "n / {t} + 1", "n / {t} + (n % {t} != 0)"
    )


@CONSTRUCTS.add(COVERING, "mapping grid guard")
def grid_stride_loop(p):
    blocks = p.pick(1, 2, 3, 8)
    p.blocks = p.pick(str(blocks), f"min((n + {{t}} - 1) / {{t}}, {blocks})")
    p.threads = p.pick(32, 64, 128)
    if p.blocks.isdigit():
        p.may_be_zero.add("n")
    head = "for ({} i = {}; i < n; i += gridDim.x * blockDim.x)"
    p.enclose = lambda work: p.opening + controlled(p, head.format(p.index_type, p.position), work)


@CONSTRUCTS.add(MATRICES, MAPPING)
def block_for_each_item(p):
    p.position, p.blocks, p.threads, p.guard = "blockIdx.x", "n", 1, p.pick("i < n", None)


@CONSTRUCTS.add((COLUMN,), f"{MAPPING} few")
def one_block_of_items(p):
    p.position, p.blocks, p.threads = "threadIdx.x", "1", p.sizes["n"]
    p.guard, p.block = p.pick("i < n", None), p.pick("n", None)


@CONSTRUCTS.add((COLUMN, ROW), f"{MAPPING} guard")
def one_thread_for_all_items(p):
    p.blocks, p.threads = "1", 1
    p.may_be_zero.add("n")
    p.enclose = lambda work: p.opening + controlled(p, "for (int i = 0; i < n; ++i)", work)


@CONSTRUCTS.add((SERIAL,), MAPPING)
def only_first_thread_works(p):
    p.blocks, p.threads = str(p.pick(1, 1, 4)), p.pick(32, 256)
    p.guard = "threadIdx.x == 0" + " && blockIdx.x == 0" * (p.blocks != "1")


def use_plane(p):
    """The items are `h` rows of `w`."""
    wide, high = p.pick((16, 16), (32, 8), (32, 8), (64, 1), (8, 4), (10, 10))
    constant = p.sizes.pop("n")
    p.sizes = {"w": constant, "h": constant and p.pick(1, 2, 3)} | p.sizes
    p.derived["n"], p.threads = "w * h", wide * high
    p.grid = f"dim3((w + {wide - 1}) / {wide}, (h + {high - 1}) / {high})"
    p.block = f"dim3({wide}, {high})"
    axes = [
        f"int {name} = blockIdx.{axis} * blockDim.{axis} + threadIdx.{axis};"
        for name, axis in ("cx", "ry")
    ]
    p.declare("int", "i", "r * w + c")
    p.locals |= {"c": "int", "r": "int"}
    p.enclose = lambda work: axes + p.opening + guarded(p, "c < w && r < h", work)


@CONSTRUCTS.add((*MATRICES, ATOMIC), f"{MAPPING} guard size index")
def two_dimensions(p):
    use_plane(p)


@CONSTRUCTS.add((ACCUMULATOR,), f"{MAPPING} guard size index layout alias")
def matrix_product(p):
    use_plane(p)
    p.buffers |= {"left": Buffer("h * m", is_input=True), "right": Buffer("m * w", is_input=True)}
    p.buffers["right"].values = (-9, 9)
    p.terms = ["left[r * m + k] * right[k * w + c]"]


@CONSTRUCTS.add((ROW,), "length")
def short_rows(p):
    p.sizes["m"] = p.pick(3, 8, 12, 16, 24, 32, 33, 64)


@CONSTRUCTS.add((ROW,), "layout length")
def sparse_rows(p):
    p.buffers |= {"starts": Buffer("n + 1", "int", True), "columns": Buffer("count", "int", True)}
    p.buffers["columns"].values = (0, "max(m - 1, 0)")
    p.index, p.begin, p.end = "{k}", "starts[i]", "starts[i + 1]"
    p.terms = ["a[[k]] * x[columns[k]]", "a[[k]]"]
    if p.chance.random() < 0.5:
        p.declare("int", "first", p.begin)
        p.declare("int", "last", p.end)
        p.begin, p.end = "first", "last"


@CONSTRUCTS.add(MATRICES, "length")
def loaded_length(p):
    p.buffers["lengths"] = Buffer("n", "int", True, (0, "m"))
    p.end = "lengths[i]"


@CONSTRUCTS.add(MATRICES, "length")
def triangle(p):
    p.declare("int", "diagonal", "min((int)i + 1, m)")
    p.begin, p.end = p.pick(("0", "diagonal"), ("diagonal", "m"))


@CONSTRUCTS.add((ROW,), "layout")
def padded_rows(p):
    p.derived["pitch"], p.count, p.index = "m + 5", "n * pitch", "i * pitch + {k}"


@CONSTRUCTS.add(MATRICES, "layout")
def offset_pointers(p):
    p.has_item_pointers = True


@CONSTRUCTS.add(COVERING, "guard")
def return_on_data(p):
    p.item_opening += ["if (g[i] % 3 == 0)", "  return;"]


@CONSTRUCTS.add(COVERING, "mapping grid", trap=True)
def grid_misses_items(p):
    """The guard lets more through than the grid reaches."""
    p.threads = p.pick(2, 4) if p.family == COLUMN else p.pick(32, 48, 100)
    p.blocks = p.pick("max(n / {t}, 1)", "n / {t} / 2 + 1", "1", "2")


@CONSTRUCTS.add(COVERING, f"{MAPPING} guard place", trap=True)
def grid_in_place_of_guard(p):
    """Only the grid tells how many items there are."""
    p.threads = p.pick(2, 4) if p.family == COLUMN else p.pick(8, 32, 48)
    p.blocks, p.guard = "n / {t}", None
    p.place = lambda lines: braced(f"if (n >= {p.threads})", lines)


@CONSTRUCTS.add((ROW, COLUMN, ATOMIC), MAPPING, trap=True)
def threads_skip_items(p):
    """The index is not the thread's number, though it looks like it."""
    p.position = p.pick(
        "blockIdx.x * blockDim.x * 2 + threadIdx.x",
        "blockIdx.x * blockDim.x + threadIdx.x + 1",
        "2 * (blockIdx.x * blockDim.x + threadIdx.x)",
        "threadIdx.x * gridDim.x + blockIdx.x",
    )


@CONSTRUCTS.add((FLAT, ATOMIC, *MATRICES), trap=True)
def count_before_guard(p):
    p.buffers["seen"] = Buffer("1", "int")
    p.opening.append("atomicAdd(seen, 1);")
