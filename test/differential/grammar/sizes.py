"""Where the sizes come from. They are settled first, since other constructs round them."""

from .plan import COLUMNS, GUARDED, LINE, LOOPS, ROWS, STRIDE, Constructs

CONSTRUCTS = Constructs()


def make_constant(p):
    """About the least for which the linter predicts a gain, since every thread is simulated."""
    p.fixes_notes = True
    for axis in p.axes:
        low = 1 << 17 if len(p.axes) == 1 else 400
        axis.size, axis.size_text = p.chance.randrange(low, low * 5 // 4), "{size}"


@CONSTRUCTS.add(GUARDED + LOOPS, GUARDED, "size grid", plain=True)
def constant_size(p, harmful):
    make_constant(p)
    if harmful:
        # The guard lets more through than the grid reaches.
        p.x.blocks_text = str(p.x.size // p.x.threads - 3)


@CONSTRUCTS.add(GUARDED, claims="size guard grid", plain=True)
def exact_grid(p, harmful):
    make_constant(p)
    for axis in p.axes:
        axis.guard, axis.blocks_text = None, "{n} / {t}"
        if harmful:
            axis.tighten()
        else:
            unit = axis.threads * 128 // (axis.threads & -axis.threads)
            axis.size = -(-axis.size // unit) * unit


@CONSTRUCTS.add((LINE, STRIDE), (LINE,), "size guard grid")
def size_macro_without_parentheses(p, harmful):
    p.top.append("#define COUNT 1 << 17" if harmful else "#define COUNT (1 << 17)")
    p.fixes_notes = True
    p.x.size, p.x.size_text, p.passed["w"] = 1 << 17, "COUNT", "COUNT"
    if p.family == LINE:
        p.x.set_threads(32)
        p.geometry.append("const int blocks = (COUNT) / 32;")
        # With a second reader, a fix has to write the grid anew.
        p.after_launch.append('printf("%d\\n", blocks);')
        p.x.blocks_text = "blocks"


@CONSTRUCTS.add((LINE,), claims="size guard grid")
def size_set_at_build(p, harmful):
    seen, built = (p.x.threads * (count // p.x.threads) for count in (1 << 17, 140_000))
    p.fixes_notes = True
    p.flags += ["-DLARGE"] * harmful
    p.top += ["#ifdef LARGE", f"#define COUNT {built}", "#else", f"#define COUNT {seen}", "#endif"]
    p.top.append(f"#define BLOCKS (COUNT / {p.x.threads})")
    p.x.size, p.x.size_text, p.x.blocks_text = built if harmful else seen, "COUNT", "BLOCKS"
    p.x.guard = p.pick("x < w", "x < COUNT")


@CONSTRUCTS.add((ROWS, COLUMNS), (ROWS,), "size guard threads")
def unbounded_height(p, harmful):
    """A lower block needs more than 65,535 rows of blocks."""
    y = p.axes[1]
    y.limit = None
    if harmful:
        p.x.size, y.size = 1, 8 * 65535 + p.chance.randrange(1, 99)
        p.x.set_threads(1)
        y.set_threads(128)
