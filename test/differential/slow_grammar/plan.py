"""A slow program before it is text.

A thread takes item `i` of `n`, and its loops count `k` over a length `m`. In any text,

- `T` is the type of the data, and `@` the seed, so that programs linted together share no symbol;
- `a[[k]]` is the item's element `k` of an array with a value for each element;
- `TERM` is some value of the element, `BEGIN` and `END` are the loop's bounds, `STEP` its step;
- `OWN` and `OTHER` are the item's slots in two arrays, and `TOTAL` points to a single value. Each
  stage has its own of these three.

A kernel gets the buffers and sizes that its text names as parameters.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

ROW = "row"  # a thread loops along its row
COLUMN = "column"  # a few threads loop down their columns
SERIAL = "serial"  # one thread runs the loop
BLOCK = "block"  # one block shares the loop
CHUNK = "chunk"  # a thread loops over a contiguous chunk
ACCUMULATOR = "accumulator"  # many threads loop down their columns, and add up in global memory
FLAT = "flat"  # a thread takes one element, by an index that is split the wrong way round
ATOMIC = "atomic"  # a thread adds one element to a total
# The loop is the whole of an item, or the thread's part of one long array.
WHOLE = (ROW, COLUMN, SERIAL, ACCUMULATOR)
PARTIAL = (BLOCK, CHUNK)
LOOPS = WHOLE + PARTIAL
MATRICES = (ROW, COLUMN, ACCUMULATOR)
# The grid is made to cover the items.
COVERING = (*MATRICES, FLAT, ATOMIC)
ALL = (*LOOPS, FLAT, ATOMIC)


@dataclass
class Stage:
    """A loop with the statements around it, or statements alone."""

    before: list
    body: list = field(default_factory=list)
    after: list = field(default_factory=list)
    # The variable that later stages may read.
    result: str = ""
    counter: str = "k"
    header: str = "for (int k = BEGIN; k < END; NEXT)"
    # The head of an `if` or a `for` around the loop.
    outer: str = ""
    is_in_helper: bool = False


@dataclass
class Buffer:
    count: str
    type: str = "T"
    is_input: bool = False
    # The least and the most value, unless they are those of all data.
    values: tuple = ()


class Plan:
    def __init__(self, chance, family):
        self.chance, self.family = chance, family
        self.types = [self.pick("int", "int", "unsigned", "long long")]
        # Values of one sign tell a wrong start of a minimum or maximum.
        self.values = self.pick((-999, 999), (-999, 999), (-999, -1), (1, 999))
        # The sizes by name: a constant, or None for one that comes from the command line.
        self.sizes = {"n": None, "m": None}
        self.derived, self.may_be_zero = {}, {"m"}
        # Values of `m` that this launch needs for a thread to take several elements.
        self.lengths = []
        # The launch.
        self.threads = self.pick(64, 128, 256, 256)
        self.blocks, self.grid, self.block = "(n + {t} - 1) / {t}", None, None
        self.dynamic_bytes, self.instance, self.passed = None, "", {}
        self.host_top, self.setup, self.geometry = [], [], []
        self.flags, self.files = [], {}
        self.launches = lambda: [self.launch()]
        self.place = lambda lines: lines
        # The kernel.
        self.top, self.template, self.attribute, self.qualifier = [], "", "", ""
        self.index_type, self.position = "int", "blockIdx.x * blockDim.x + threadIdx.x"
        self.opening, self.item_opening, self.locals = [], [], {"i": "int"}
        self.guard = "i < n"
        # Puts the index and its guard around the lines of an item.
        self.enclose = None
        # A header for every loop, and lines to begin its body with.
        self.restyle = None
        self.stages, self.spellings, self.renamed = [], [], {}
        self.begin, self.end, self.step, self.index = "0", "m", "1", "{k}"
        self.terms = ["a[[k]]", "a[[k]]", "a[[k]] * x[k]", "a[[k]] + b[[k]]", "3 * a[[k]] - (T)k"]
        self.salt, self.has_item_pointers, self.has_braces = "", False, True
        self.count, self.axis_count, self.has_accumulator = "n * m", 2, False
        self.buffers = {name: Buffer("count", is_input=True) for name in "ab"}
        self.buffers["x"] = Buffer("m", is_input=True, values=(-9, 9))
        self.buffers["g"] = Buffer("n", is_input=True, values=(-9, 9))
        self.buffers |= {name: Buffer("count") for name in ("out", "aux")}
        self.shape_family()

    def shape_family(self):
        if self.family == ROW:
            self.index = "i * m + {k}"
        elif self.family in (COLUMN, ACCUMULATOR):
            self.index = "{k} * n + i"
        if self.family == COLUMN:
            self.sizes["n"] = self.pick(1, 2, 3, 5, 7, 8, 13, 31, 32, 33, 37)
        if self.family in (SERIAL, *PARTIAL):
            self.count, self.guard, self.blocks, self.sizes = "m", None, "1", {"m": None}
        if self.family == SERIAL:
            self.threads, self.position, self.locals, self.derived = 1, None, {}, {"n": "1"}
        if self.family == BLOCK:
            self.threads = self.pick(32, 100, 256)
            self.position, self.begin, self.step = "threadIdx.x", "i", "blockDim.x"
            self.derived["n"], self.lengths = str(self.threads), [2 * self.threads + 37]
        if self.family in (FLAT, ATOMIC):
            self.count, self.index, self.sizes = "n", "i", {"n": None}
            self.terms = ["a[[k]]", "a[[k]]", "a[[k]] + b[[k]]", "a[[k]] * g[i]"]

    def pick(self, *choices):
        return self.chance.choice(choices)

    def declare(self, kind, name, value):
        """A variable of each item, which its stages may read."""
        self.locals[name] = kind
        self.item_opening.append(f"{declaration(kind, name)} = {value};")

    def add_stage(self, before="", body="", after="", **options):
        number = len(self.stages)
        for name, count in ((f"y{number}", "n"), (f"z{number}", "n"), (f"total{number}", "1")):
            self.buffers[name] = Buffer(count)
        own = {"OWN": f"y{number}[i]", "OTHER": f"z{number}[i]", "TOTAL": f"total{number}"}
        parts = [substitute(text, own).splitlines() for text in (before, body, after)]
        self.stages.append(Stage(*parts, **options))
        return self.stages[-1]

    def hidden_sizes(self):
        return [name for name, size in self.sizes.items() if size is None]

    def loops(self):
        return [stage for stage in self.stages if stage.body]

    def grid_text(self):
        return self.grid or self.blocks.format(t=self.threads)

    def block_text(self):
        return self.block or str(self.threads)

    def launch(self, kernel=None, shape=None):
        shape = [*(shape or [self.grid_text(), self.block_text()]), self.dynamic_bytes]
        kernel = kernel or f"kernel@{self.instance}"
        return f"{kernel}<<<{', '.join(filter(None, shape))}>>>(ARGUMENTS);"


def declaration(kind, name):
    return kind + name if kind.endswith("*") else f"{kind} {name}"


def substitute(text, words):
    return re.sub(r"(?<![\w.])\w+", lambda word: words.get(word[0], word[0]), text)


@dataclass(frozen=True)
class Construct:
    name: str
    apply: Callable
    families: tuple
    # Parts of the plan that no other construct may then change.
    claims: frozenset
    # A trap is a correct program too, but one that the obvious rewrite would break.
    is_trap: bool


class Constructs(list):
    def add(self, families, claims="", trap=False, name=None):
        """Decorates `apply(plan)`."""

        def register(apply):
            title = name or apply.__name__.replace("_", "-")
            self.append(Construct(title, apply, families, frozenset(claims.split()), trap))
            return apply

        return register

    def add_table(self, table, apply, families, claims="", trap=False):
        """A construct for each row, which `apply(plan, row)` is given."""
        for name, row in table.items():
            self.add(families, claims, trap, name)(lambda p, row=row: apply(p, row))
