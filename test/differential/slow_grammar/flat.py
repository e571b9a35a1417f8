"""A flat index that is split into coordinates, with a slow axis of the array changing fastest."""

from .plan import FLAT, Buffer, Constructs

CONSTRUCTS = Constructs()
FLATS = (FLAT,)


def choose_axes(p, count):
    """Returns the axes in the order of the split. In memory, the last is the contiguous one."""
    axes = list(range(count))
    p.sizes = {f"d{axis}": None for axis in axes}
    p.derived = {"n": " * ".join(p.sizes)}
    if "n" in p.may_be_zero:
        p.may_be_zero.add("d0")
    p.buffers["x"].count = f"d{axes[-1]}"
    p.terms[-1] = f"a[[k]] + x[c{axes[-1]}]"
    p.index = "c0 * d1 + c1"
    for axis in axes[2:]:
        p.index = f"({p.index}) * d{axis} + c{axis}"
    while p.chance.random() < 0.3 or axes[0] == count - 1:
        p.chance.shuffle(axes)
    return axes


def by_products(p, axes):
    below = []
    for axis in axes:
        divisor = " * ".join(below)
        rest = "i" if not below else f"i / {divisor}" if len(below) == 1 else f"i / ({divisor})"
        is_bare = axis == axes[-1] and p.chance.random() < 0.7
        p.declare("int", f"c{axis}", rest if is_bare else f"{rest} % d{axis}")
        below.append(f"d{axis}")


def by_quotients(p, axes):
    rest = "i"
    for axis in axes[:-1]:
        p.declare("int", f"c{axis}", f"{rest} % d{axis}")
        rest += f" / d{axis}"
    p.declare("int", f"c{axes[-1]}", rest)


def by_dividing_down(p, axes):
    p.declare("int", "rest", "i")
    for axis in axes[:-1]:
        p.declare("int", f"c{axis}", f"rest % d{axis}")
        p.item_opening.append(p.pick(f"rest /= d{axis};", f"rest = rest / d{axis};"))
    p.declare("int", f"c{axes[-1]}", "rest")


def by_subtracting(p, axes):
    rest = "i"
    for place in range(len(axes) - 1, 0, -1):
        axis, span = axes[place], " * ".join(f"d{axis}" for axis in axes[:place])
        p.declare("int", f"c{axis}", f"{rest} / ({span})" if place > 1 else f"{rest} / {span}")
        name = f"rest{place}" if place > 1 else f"c{axes[0]}"
        p.declare("int", name, f"{rest} - c{axis} * {span}")
        rest = name


SPLITS = {
    "split-by-quotients": by_quotients,
    "split-by-dividing-down": by_dividing_down,
    "split-by-subtracting": by_subtracting,
}


def split(p, style=by_products):
    if "c0" not in p.locals:
        style(p, choose_axes(p, p.axis_count))


@CONSTRUCTS.add(FLATS, "axes")
def three_axes(p):
    p.axis_count = 3


@CONSTRUCTS.add(FLATS, "axes")
def four_axes(p):
    p.axis_count = 4


CONSTRUCTS.add_table(SPLITS, split, FLATS, "split")


@CONSTRUCTS.add(FLATS, "split statement", trap=True)
def split_by_wrong_extent(p):
    """Some elements are reached twice and others never, which only atomics make harmless."""
    choose_axes(p, 2)
    p.declare("int", "c0", "i % d0")
    p.declare("int", "c1", p.pick("i / d1 % d1", "i % d1", "i / (d0 + 1)"))
    p.add_stage("atomicAdd(&out[[k]], TERM);")


@CONSTRUCTS.add(FLATS)
def element_in_variable(p):
    split(p)
    p.declare("int", "at", p.index)
    p.index = "at"


@CONSTRUCTS.add(FLATS, "mapping guard")
def guard_by_product(p):
    split(p)
    p.guard = f"i < {p.derived['n']}"


@CONSTRUCTS.add(FLATS, "mapping guard grid", trap=True)
def fewer_threads_than_elements(p):
    split(p)
    p.derived["wanted"] = p.pick("n / 2 + 1", "n - d0 + 1")
    p.guard, p.blocks = "i < wanted", "(wanted + {t} - 1) / {t}"


def add_statements(p, text):
    split(p)
    p.add_stage(text)


ORDINARY = {
    "coordinates-in-value": "aux[[k]] = TERM + 5 * c0 - c1;",
    "interior-only": "if (c0 > 0 && c1 + 1 < d1) aux[[k]] += TERM;",
    "sum-over-an-axis": "atomicAdd(&planes[c0], TERM);",
}
TRAPS = {
    "flat-index-in-value": "out[[k]] = TERM + i;",
    "flat-index-in-store": "aux[i] = TERM;",
    "flat-index-in-load": "out[[k]] = TERM - b[i];",
    "flat-index-in-condition": "if (i % 3 == 0) out[[k]] = TERM;",
    "flat-index-split-twice": "out[[k]] = TERM + i / d0;",
}
CONSTRUCTS.add_table(ORDINARY, add_statements, FLATS, "statement")
CONSTRUCTS.add_table(TRAPS, add_statements, FLATS, "statement", trap=True)


def complete(p):
    if p.family != FLAT:
        return
    split(p)
    p.buffers["planes"] = Buffer("d0")
    if not any("out[[" in line for stage in p.stages for line in stage.before):
        p.add_stage(p.pick("out[[k]] = TERM;", "out[[k]] += TERM;"))
