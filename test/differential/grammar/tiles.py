"""What else depends on the size or the layout of a shared tile."""

from .plan import TILE, Constructs

CONSTRUCTS = Constructs()
TILES = (TILE,)
# So many rows of 32 doubles fill the 48 KB, and leave no room for padding.
FULL_ROWS = 192


@CONSTRUCTS.add(TILES, claims="room declaration", plain=True)
def two_tiles(p, harmful):
    """At 188 rows there is room to pad either tile, but not both."""
    p.tile.names.append("twin")
    p.tile.rows = 188 if harmful else 64


@CONSTRUCTS.add(TILES, claims="room declaration", plain=True)
def columns_macro(p, harmful):
    p.top.append("#define COLUMNS 1 << 5" if harmful else "#define COLUMNS 32")
    p.tile.columns, p.tile.rows = "COLUMNS", 256 if harmful else p.tile.rows


@CONSTRUCTS.add(TILES, claims="declaration", plain=True)
def columns_constant(p, harmful):
    p.top.append("constexpr int kColumns = 32;")
    p.tile.columns = "kColumns"
    p.work += ["v += kColumns;"] * harmful


@CONSTRUCTS.add(TILES, claims="declaration")
def tile_from_macro(p, harmful):
    p.top.append("#define TILE(rows, n) constexpr int side = n; __shared__ unsigned tile[rows][n]")
    p.tile.declaration = "TILE({rows}, 32);"
    p.work += ["v += side;"] * harmful


@CONSTRUCTS.add(TILES, claims="room declaration signature")
def tile_in_other_instance(p, harmful):
    p.template, p.instance, p.tile.type = "template <class T>", "<unsigned>", "T"
    p.tile.rows = FULL_ROWS if harmful else 64
    p.instantiations.append("<double>")


@CONSTRUCTS.add(TILES, claims="room declaration")
def tile_type_set_at_build(p, harmful):
    p.flags.append("-DUSE_DOUBLE")
    p.top += ["#ifdef USE_DOUBLE", "typedef double Real;", "#else", "typedef float Real;", "#endif"]
    p.tile.type, p.tile.rows = "Real", FULL_ROWS if harmful else 64


@CONSTRUCTS.add(TILES, claims="room declaration")
def tile_rows_set_at_build(p, harmful):
    p.flags.append(f"-DDEPTH={2 * FULL_ROWS if harmful else 160}")
    p.top += ["#ifndef DEPTH", "#define DEPTH 128", "#endif"]
    p.tile.declaration = "__shared__ unsigned tile[DEPTH][32];"


def use_scratch(p):
    """Returns the bytes that the tile leaves."""
    p.before_guard += ["extern __shared__ unsigned scratch[];"]
    p.before_guard += ["if (threadIdx.y == 0) scratch[threadIdx.x] = blockIdx.x + threadIdx.x;"]
    p.work.append("v += scratch[31 - threadIdx.x];")
    p.dynamic_bytes = "128"
    return 48 * 1024 - p.tile.rows * 32 * 4


@CONSTRUCTS.add(TILES, claims="room")
def dynamic_size(p, harmful):
    left = use_scratch(p)
    if harmful:
        query = "cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlock, 0);"
        p.geometry += ["int most = 0;", query]
        p.dynamic_bytes = p.pick(str(left), f"most - {48 * 1024 - left}")


@CONSTRUCTS.add(TILES, claims="room declaration")
def tile_in_helper(p, harmful):
    words = 12 * 1024 - p.tile.rows * 32 if harmful else 32
    p.top += [
        "static __device__ unsigned mirror() {",
        f"  __shared__ unsigned spare[{words}];",
        "  if (threadIdx.y == 0) spare[threadIdx.x] = threadIdx.x;",
        "  __syncthreads();",
        "  return spare[31 - threadIdx.x];",
        "}",
    ]
    p.before_guard.append("const unsigned mirrored = mirror();")
    p.work.append("v += mirrored;")


@CONSTRUCTS.add(TILES, claims="element")
def flat_index(p, harmful):
    flat = p.pick("(&{name}[0][0])[row * 32 + column]", "{name}[0][row * 32 + column]")
    p.tile.element = flat if harmful else "(&{name}[row][0])[column]"


@CONSTRUCTS.add(TILES)
def size_of_tile(p, harmful):
    part = p.pick("sizeof(tile)", "sizeof(tile[0])") if harmful else "sizeof(tile[0][0])"
    p.work.append(f"v += {part};")


@CONSTRUCTS.add(TILES, claims="declaration")
def tile_as_argument(p, harmful):
    head = "unsigned corner(unsigned (*rows)[32])" if harmful else "unsigned corner(Rows rows)"
    template = "static" if harmful else "template <class Rows>"
    p.top.append(f"{template} __device__ {head} {{ return rows[1][1]; }}")
    p.work.append("v += corner(tile);")
