"""How the host writes the launch, and what else depends on its shape."""

from grammar.render import braced

from .plan import ALL, COVERING, Constructs

CONSTRUCTS = Constructs()
MARK = "__global__ void mark@(int *marks) { atomicAdd(marks, 1); }"


def name_shape(p, kind):
    form = "{} {}({});" if kind == "dim3" else "{} {} = {};"
    block = p.block_text()
    p.geometry.append(form.format(kind, "block", block.removeprefix("dim3(").removesuffix(")")))
    threads = "block.x" if kind == "dim3" else "block"
    grid = p.grid or p.blocks.format(t=f"(int){threads}" if "min" in p.blocks else threads)
    if grid.startswith("dim3("):
        grid = grid.removeprefix("dim3(").removesuffix(")")
    p.geometry.append(form.format(kind, "grid", grid))
    p.grid, p.block = "grid", "block"


def name_shape_somehow(p):
    is_flat = "dim3" not in p.block_text()
    name_shape(p, p.pick("int", "const int", "dim3") if is_flat else "dim3")


@CONSTRUCTS.add(ALL, "shape")
def dim3_variables(p):
    name_shape(p, "dim3")


@CONSTRUCTS.add(ALL, "shape")
def shape_in_variables(p):
    name_shape_somehow(p)


@CONSTRUCTS.add(ALL, "shape again", trap=True)
def shape_shared_with_other_kernel(p):
    name_shape_somehow(p)
    p.host_top.append(MARK)
    p.geometry += ["int *marks;", "cudaMalloc(&marks, 4);", "cudaMemset(marks, 0, 4);"]
    p.launches = lambda: [p.launch(), "mark@<<<grid, block>>>(marks);"]


@CONSTRUCTS.add(COVERING, "shape mapping block", trap=True)
def block_size_as_argument(p):
    p.derived["width"], p.block = str(p.threads), "width"
    p.position = "blockIdx.x * width + threadIdx.x"


@CONSTRUCTS.add(COVERING, "shape mapping block grid", trap=True)
def block_size_from_input(p):
    p.geometry.append("const int threads = 32 + 32 * (n % 3);")
    p.grid, p.block = "(n + threads - 1) / threads", "threads"


@CONSTRUCTS.add(COVERING, "shape mapping grid again", trap=True)
def launch_for_each_half(p):
    """The guard is the same for both, and only the grid keeps the first to its half."""
    p.derived["half"] = f"n / 2 / {p.threads} * {p.threads}"
    p.derived["base"], p.position = "0", f"base + {p.position}"

    def launches():
        first = p.launch(shape=[f"half / {p.threads}", p.block_text()])
        second = p.launch().replace("ARGUMENTS", "LATER_ARGUMENTS")
        return [*braced("if (half > 0)", [first]), second]

    p.launches = launches


@CONSTRUCTS.add(ALL, "again")
def launched_twice(p):
    p.launches = lambda: [p.launch(), p.launch()]


@CONSTRUCTS.add(COVERING, "again mapping block grid")
def launched_with_two_blocks(p):
    other = p.pick(1, 32, 100, 512)
    p.launches = lambda: [p.launch(), p.launch(shape=[f"(n + {other - 1}) / {other}", str(other)])]


@CONSTRUCTS.add(ALL, "again", trap=True)
def launch_in_macro(p):
    p.host_top.append(f"#define LAUNCH(shape, size) {p.launch(shape=['shape', 'size'])[:-1]}")
    call = f"LAUNCH({p.grid_text()}, {p.block_text()});"
    p.launches = lambda: [p.launch()] * p.pick(0, 1) + [call]


@CONSTRUCTS.add(ALL, "again", trap=True)
def second_launch_under_ifdef(p):
    p.flags.append("-DTWO_PASSES")
    p.launches = lambda: [p.launch(), "#ifdef TWO_PASSES", p.launch(), "#endif"]


@CONSTRUCTS.add(ALL, "again signature place", trap=True)
def second_launch_through_pointer(p):
    p.host_top.append("static decltype(&kernel@) kernels[] = {kernel@, nullptr};")
    p.launches = lambda: [p.launch(), "auto chosen = kernels[argc > 9];", p.launch("chosen")]


@CONSTRUCTS.add(ALL, "again signature shape", trap=True)
def second_launch_in_other_file(p):
    """The linter is not told of that file, as in a hook that sees only what changed."""
    head = "void again@(HOST_PARAMETERS)"
    p.files["other.cu"] = ["__global__ void kernel@(PARAMETERS);", *braced(head, [p.launch()])]
    p.host_top.append(f"{head};")
    p.launches = lambda: [p.launch(), "again@(HOST_NAMES);"]


@CONSTRUCTS.add(ALL, "place")
def launch_in_function(p):
    def place(lines):
        p.host_top += braced(f"{p.template or 'static'} void start@(HOST_PARAMETERS)", lines)
        return [f"start@{p.instance}(HOST_NAMES);"]

    p.place = place


@CONSTRUCTS.add(ALL, "place")
def launch_in_loop(p):
    p.place = lambda lines: braced("for (int round = 0; round < 2; ++round)", lines)


@CONSTRUCTS.add(COVERING, "place again shape")
def launch_skipped_when_empty(p):
    p.may_be_zero |= {"n", "w", "d0"}
    p.place = lambda lines: ["if (n > 0)", *(f"  {line}" for line in lines)]


@CONSTRUCTS.add(ALL)
def sizes_checked(p):
    most = 1 << 20 if len(p.hidden_sizes()) == 1 else 8192
    p.setup += [f"if ({name} < 0 || {name} > {most}) abort();" for name in p.hidden_sizes()]
