"""What the iterations of a grid-stride loop have to do with one another."""

from .plan import LINE, LOOPS, STRIDE, Constructs

CONSTRUCTS = Constructs()


def stride_of(p):
    return p.x.blocks * p.x.threads


@CONSTRUCTS.add(LOOPS)
def early_exit(p, harmful):
    p.after_store.append(
        f"if (at % 7 == 3) {p.pick('break', 'return') if harmful else 'continue'};"
    )


@CONSTRUCTS.add(LOOPS)
def carried_variable(p, harmful):
    p.before_guard.append("unsigned carried = 0;")
    p.work += ["carried += v;" if harmful else "carried = v;", "v += carried;"]


@CONSTRUCTS.add(LOOPS)
def sum_for_each_thread(p, harmful):
    p.add_buffer("total", "1")
    p.before_guard.append("unsigned mine = 0;")
    p.work.append("mine += v;")
    result = p.pick("mine / 3", "mine + 1", "mine * mine") if harmful else "mine"
    p.after_loop.append(f"atomicAdd(total, {result});")


@CONSTRUCTS.add((STRIDE,), claims="grid threads", plain=True)
def bins(p, harmful):
    """With as many bins as threads, each bin has one owner and needs no atomic."""
    p.add_buffer("bins", str(stride_of(p)))
    own = f"bins[at % {stride_of(p)}]"
    owned = p.pick(f"{own} += v;", f"{own} = v;", f"atomicExch(&{own}, v);")
    p.work.append(owned if harmful else f"atomicAdd(&{own}, v);")


@CONSTRUCTS.add((STRIDE,), claims="grid threads")
def serial_sum(p, harmful):
    p.x.set_blocks(1)
    p.x.set_threads(1)
    p.add_buffer("serial", "1")
    p.work.append("*serial += v;" if harmful else "atomicAdd(serial, v);")


@CONSTRUCTS.add((STRIDE,), claims="grid threads load")
def recurrence(p, harmful):
    """Each thread reads what it wrote one iteration before."""
    if p.chance.random() < 0.3:
        p.x.set_blocks(12)
        p.x.set_threads(16)
    p.add_buffer("table", f"count + {stride_of(p)}")
    p.work.append(f"table[at + {stride_of(p)}] = v + {'table' if harmful else 'in'}[at];")


@CONSTRUCTS.add((LINE, STRIDE), (STRIDE,), "grid threads load")
def aliased_arguments(p, harmful):
    """The same recurrence, which only the host's pointers show."""
    shift = stride_of(p) if harmful else 0
    del p.buffers["out"]
    p.buffers["in"] = f"count + {shift}"
    if p.chance.random() < 0.5:
        p.setup.append(f"unsigned *out = in + {shift};")
    else:
        p.add_file("offset.cu", f"unsigned *offset@(unsigned *start) {{ return start + {shift}; }}")
        p.host_top.append("unsigned *offset@(unsigned *start);")
        p.setup.append("unsigned *out = offset@(in);")


@CONSTRUCTS.add((STRIDE,), claims="grid threads index", plain=True)
def step_spelling(p, harmful):
    if harmful:
        narrow = "(unsigned short)(gridDim.x * blockDim.x)"
        step = p.pick(str(stride_of(p)), f"{p.x.blocks} * blockDim.x", narrow)
    else:
        step = "blockDim.x * gridDim.x"
    p.before_guard.append(f"const int step = {step};")
    p.x.step = "step"
