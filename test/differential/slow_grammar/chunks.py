"""How a thread finds its chunk of an array."""

from .plan import CHUNK, Constructs

CONSTRUCTS = Constructs()
CHUNKS = (CHUNK,)
ROUNDED_UP = "(m + workers - 1) / workers"


def share_among_fixed_grid(p, chunk=ROUNDED_UP):
    grids = [(2, 32), (3, 100), (4, 64), (8, 128), (16, 256)] * 3 + [(132, 128)]
    blocks, p.threads = p.pick(*grids)
    workers = blocks * p.threads
    p.blocks, p.derived["n"] = str(blocks), str(workers)
    p.lengths = [2 * workers + 37] + [5 * workers - 1] * (workers < 1000)
    p.declare("int", "workers", "gridDim.x * blockDim.x")
    if chunk:
        p.declare("int", "chunk", chunk)


def share_in_fixed_chunks(p, blocks="(m + {span} - 1) / {span}"):
    chunk, p.threads = p.pick(4, 8, 16, 33, 64), p.pick(32, 64, 100)
    span = chunk * p.threads
    p.blocks, p.lengths = blocks.format(span=span), [min(2 * span + 37, span + 999)]
    p.derived["n"] = f"(m / {span} + 1) * {p.threads}"
    p.may_be_zero.clear()
    p.declare("const int", "chunk", chunk)


def set_bounds(p, end="min(begin + chunk, m)", begin="i * chunk"):
    if "chunk" not in p.locals and "workers" not in p.locals:
        share_among_fixed_grid(p)
    p.declare("int", "begin", begin)
    p.begin, p.end = "begin", "min(begin + chunk, m)"
    if end:
        p.declare("int", "end", end)
        p.end = "end"


def complete(p):
    if p.family == CHUNK and "begin" not in p.locals:
        set_bounds(p)


@CONSTRUCTS.add(CHUNKS, "share")
def constant_chunk(p):
    share_in_fixed_chunks(p)


@CONSTRUCTS.add(CHUNKS, "share")
def chunk_from_host(p):
    share_among_fixed_grid(p, chunk=None)
    p.derived["chunk"] = "(m + n - 1) / n"


@CONSTRUCTS.add(CHUNKS, "share")
def chunk_one_too_long(p):
    share_among_fixed_grid(p, "m / workers + 1")


@CONSTRUCTS.add(CHUNKS, "share", trap=True)
def chunks_drop_the_tail(p):
    share_among_fixed_grid(p, "m / workers")


@CONSTRUCTS.add(CHUNKS, "share", trap=True)
def too_few_chunks(p):
    share_in_fixed_chunks(p, blocks="1")


@CONSTRUCTS.add(CHUNKS, "clamp")
def clamp_by_choice(p):
    set_bounds(p, p.pick("begin + chunk < m ? begin + chunk : m", "min(m, (i + 1) * chunk)"))


@CONSTRUCTS.add(CHUNKS, "clamp")
def clamp_by_if(p):
    set_bounds(p, "begin + chunk")
    p.item_opening += ["if (end > m)", "  end = m;"]


@CONSTRUCTS.add(CHUNKS, "clamp")
def return_past_the_end(p):
    set_bounds(p)
    p.item_opening += ["if (begin >= m)", "  return;"]


@CONSTRUCTS.add(CHUNKS, "clamp header")
def clamp_in_loop(p):
    set_bounds(p, end=None)
    p.restyle = p.pick(
        ("for (int k = begin; k < begin + chunk && k < m; NEXT)", ""),
        ("for (int k = begin; k < min(begin + chunk, m); NEXT)", ""),
        ("for (int k = begin; k < begin + chunk; NEXT)", "if (k >= m) break;"),
        ("for (int j = 0; j < chunk; ++j)", "int k = begin + j;\nif (k >= m) continue;"),
        ("for (int j = 0; j < chunk && begin + j < m; ++j)", "int k = begin + j;"),
    )


@CONSTRUCTS.add(CHUNKS, "share clamp")
def last_thread_takes_the_rest(p):
    share_among_fixed_grid(p, "m / workers")
    set_bounds(p, "i == workers - 1 ? m : begin + chunk")


@CONSTRUCTS.add(CHUNKS, "share clamp")
def balanced_chunks(p):
    share_among_fixed_grid(p, chunk=None)
    set_bounds(p, "(long long)m * (i + 1) / workers", "(long long)m * i / workers")


@CONSTRUCTS.add(CHUNKS, "clamp", trap=True)
def gaps_between_chunks(p):
    set_bounds(p, p.pick("min(begin + chunk / 2, m)", "max(min(begin + chunk, m) - 1, 0)"))


@CONSTRUCTS.add(CHUNKS, "salt", trap=True)
def chunk_in_value(p):
    p.salt = p.pick(" + (T)begin", " + (T)(k - begin)", " + (T)i", " + (T)(k == begin)")
