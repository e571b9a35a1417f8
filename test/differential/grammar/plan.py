"""A program before it is text. Constructs compose by each changing a few parts of one plan.

Every kernel computes `v` for the element `at`, and stores it in `out`. In any text, `@` stands for
the seed, so that programs which are linted together share no symbol.
"""

from collections.abc import Callable
from dataclasses import dataclass

# Each family has one fault of speed, which invites one kind of fix.
LINE = "line"  # 1D, with a small or odd block
ROWS = "rows"  # 2D, with a narrow block
COLUMNS = "columns"  # 2D, with x and y the wrong way round
STRIDE = "stride"  # a grid-stride loop with few blocks
SWEEP = "sweep"  # a grid-stride loop along both axes
TILE = "tile"  # a shared array with bank conflicts
PLANES = (ROWS, COLUMNS)
GUARDED = (LINE, *PLANES)
LOOPS = (STRIDE, SWEEP)
UNTILED = GUARDED + LOOPS
ALL = (*UNTILED, TILE)


class Axis:
    def __init__(self, letter, size, threads, limit, blocks=None):
        self.letter, self.size, self.threads, self.limit = letter, size, threads, limit
        self.blocks = blocks
        self.bound = {"x": "w", "y": "h"}[letter]
        # In the kernel.
        self.type = "int"
        self.position = f"blockIdx.{letter} * blockDim.{letter} + threadIdx.{letter}"
        self.step = f"gridDim.{letter} * blockDim.{letter}"
        self.guard = f"{letter} < {self.bound}"
        # On the host. The size comes from the command line unless it has a text.
        self.size_text = None
        self.threads_text = str(threads)
        self.blocks_text = str(blocks) if blocks else "({n} + {t} - 1) / {t}"

    def grid(self, threads=None):
        return self.blocks_text.format(n=self.bound, t=threads or self.threads_text)

    def set_threads(self, threads):
        self.threads, self.threads_text = threads, str(threads)

    def set_blocks(self, blocks):
        self.blocks, self.blocks_text = blocks, str(blocks)

    def tighten(self, unit=1):
        """Leaves no thread spare, which a block of another size would."""
        self.size = (self.size // (self.threads * unit) | 1) * self.threads * unit


class Tile:
    def __init__(self, rows, height):
        self.rows, self.height, self.type, self.columns = rows, height, "unsigned", "32"
        self.names = ["tile"]
        self.declaration = "__shared__ {type} {name}[{rows}][{columns}];"
        self.element = "{name}[row][column]"


class Plan:
    def __init__(self, chance, family):
        self.chance, self.family = chance, family
        self.axes = axes_of(chance, family)
        self.x = self.axes[0]
        self.tile = Tile(self.pick(32, 64, 128), self.pick(4, 8)) if family == TILE else None
        self.count = " * ".join(axis.bound for axis in self.axes)
        # The file.
        self.flags, self.top, self.host_top = [], [], []
        self.files, self.header_holds_kernel = {}, False
        # The command line.
        self.lints_all_files = chance.random() < 0.5
        self.fixes_notes = chance.random() < (0.85 if family in LOOPS else 0.3)
        # The kernel.
        self.template, self.instance, self.attributes = "", "", []
        self.parameters = {"out": "unsigned *", "in": "const unsigned *"}
        self.parameters |= {axis.bound: "int " for axis in self.axes}
        self.instantiations = []
        self.before_guard, self.work, self.after_store, self.after_loop = [], [], [], []
        self.load = chance.choice(["in[at]", "in[at] + at", "3 * in[at] + 1"])
        self.store = chance.choice(["out[at] = v;", "out[at] += v;"])
        # The host.
        self.buffers = {"out": "count", "in": "count"}
        # The arguments that are not the variable of their parameter's name.
        self.passed = {}
        self.setup, self.geometry, self.after_launch, self.ending = [], [], [], []
        self.grid = self.block = self.dynamic_bytes = None
        self.wrap_launch = lambda lines: lines
        if self.tile:
            self.count, self.grid, self.block = "w * 8192", "w", f"dim3(32, {self.tile.height})"

    def pick(self, *choices):
        return self.chance.choice(choices)

    def add_file(self, name, *lines):
        self.files.setdefault(name, []).extend(lines)

    def add_buffer(self, name, count):
        self.buffers[name] = count
        self.parameters[name] = "unsigned *"

    def tied_value(self):
        """A value that some fix for this family would change."""
        if self.family in LOOPS:
            return self.pick("blockIdx.x", "gridDim.x")
        letter = self.pick(*self.axes).letter
        return f"{self.pick('threadIdx', 'threadIdx', 'blockIdx', 'blockDim')}.{letter}"

    def free_value(self):
        """A value that no fix changes, and that needs none of the kernel's variables."""
        if self.family in GUARDED and self.chance.random() < 0.6:
            return "(blockIdx.x * blockDim.x + threadIdx.x)"
        return f"{self.chance.randrange(2, 99)}u"

    def value(self, harmful):
        return self.tied_value() if harmful else self.free_value()

    def declared_parameters(self):
        return ", ".join(kind + name for name, kind in self.parameters.items())

    def arguments(self):
        return ", ".join(self.passed.get(name, name) for name in self.parameters)

    def grid_text(self):
        return self.grid or as_dim3([axis.grid() for axis in self.axes])

    def block_text(self):
        return self.block or as_dim3([axis.threads_text for axis in self.axes])

    def launch(self, kernel=None, shape=None):
        shape = shape or [self.grid_text(), self.block_text(), self.dynamic_bytes]
        kernel = kernel or f"kernel@{self.instance}"
        return f"{kernel}<<<{', '.join(filter(None, shape))}>>>({self.arguments()});"


def as_dim3(extents):
    return extents[0] if len(extents) == 1 else f"dim3({', '.join(extents)})"


def axes_of(chance, family):
    """The linter cannot see these sizes and assumes large ones. They are small and awkward."""
    between, pick = chance.randrange, chance.choice
    if family == LINE:
        return [Axis("x", between(300, 3000), pick([8, 16, 16, 24, 32, 32, 32, 48]), 1 << 24)]
    if family == STRIDE:
        blocks, threads = pick([1, 2, 4, 5, 8]), pick([128, 256, 256])
        return [Axis("x", between(3, 5) * blocks * threads + between(99), threads, 1 << 24, blocks)]
    if family == SWEEP:
        return [
            Axis("x", between(130, 200), 32, 8192, pick([1, 2])),
            Axis("y", between(33, 50), 8, 8192, pick([2, 4])),
        ]
    if family == TILE:
        return [Axis("x", between(1, 4), 32, 1 << 15)]
    narrow = [(4, 64), (2, 32), (4, 32), (2, 64), (1, 128), (4, 16), (4, 4), (6, 6)]
    # Mostly squares, for which only a swap helps.
    wide = [(16, 16), (32, 32)] * 2 + [(32, 8), (32, 4), (16, 8)]
    x, y = pick(narrow if family == ROWS else wide)
    return [Axis("x", between(66, 100), x, 8192), Axis("y", between(17, 64), y, 8192)]


@dataclass(frozen=True)
class Construct:
    """Its harmful variety is a correct program too, but one that the obvious fix would break."""

    name: str
    apply: Callable
    harmless: tuple
    harmful: tuple
    # Parts of the plan that no other construct may then change.
    claims: frozenset
    # Whether even a conservative linter should see through the harmless variety.
    is_plain: bool


class Constructs(list):
    def add(self, harmless, harmful=None, claims="", plain=False, name=None):
        """Decorates `apply(plan, harmful)`, given the families that each variety suits."""

        def register(apply):
            title = name or apply.__name__.replace("_", "-")
            suits = harmless if harmful is None else harmful
            self.append(Construct(title, apply, harmless, suits, frozenset(claims.split()), plain))
            return apply

        return register
