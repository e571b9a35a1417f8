"""Where the launch stands, and which other launches the kernel has."""

from .plan import ALL, COLUMNS, TILE, UNTILED, Constructs, as_dim3
from .render import braced
from .tiles import use_scratch

CONSTRUCTS = Constructs()
# Only these fixes edit the kernel, and so reach its other launches.
EDITED = (COLUMNS, TILE)
AGAIN = "again signature size guard room"


@CONSTRUCTS.add(UNTILED, claims="signature place again", plain=True)
def template_instances(p, harmful):
    """One launch serves two instances, of which only the second uses the value."""
    p.template, p.instance, p.store = "template <int Mode>", "<Mode>", "out[at] += v;"
    p.work.append(f"if (Mode == 1) v += {p.value(harmful)};")
    hidden = harmful and p.chance.random() < 0.5
    p.flags += ["-DBOTH_MODES"] * hidden

    def wrap(lines):
        p.host_top += braced(f"template <int Mode> void run@({p.declared_parameters()})", lines)
        first, second = (f"run@<{mode}>({p.arguments()});" for mode in (0, 1))
        return [first, *(["#ifdef BOTH_MODES", second, "#endif"] if hidden else [second])]

    p.wrap_launch = wrap


@CONSTRUCTS.add(ALL, UNTILED, "place", plain=True)
def launch_in_function(p, harmful):
    """The harmful function has a second caller, in a file of its own."""
    p.parameters["mode"] = "int "
    p.setup.append("const int mode = 0;")
    p.work.append(f"v += mode * {p.value(harmful)};")

    def wrap(lines):
        head = f"void run@({p.declared_parameters()})"
        p.host_top += braced(head if harmful else f"static {head}", lines)
        if not harmful:
            return [f"run@({p.arguments()});"]
        caller, names = head.replace("run@", "rerun@"), ", ".join(p.parameters)
        p.add_file("caller.cu", f"{head};", f"{caller} {{ ++mode; run@({names}); }}")
        p.host_top.append(f"{caller};")
        return [f"run@({p.arguments()});", f"rerun@({p.arguments()});"]

    p.wrap_launch = wrap


@CONSTRUCTS.add(ALL, UNTILED, "place", plain=True)
def launch_in_loop(p, harmful):
    """The value counts only from the second round on."""
    p.parameters["round"] = "int "
    p.setup.append("int round = 0;")
    p.work.append(f"v += round * {p.value(harmful)};")
    p.wrap_launch = lambda lines: braced("for (; round < 2; ++round)", lines)


@CONSTRUCTS.add(ALL, UNTILED, "place", plain=True)
def launch_in_lambda(p, harmful):
    """The lambda keeps the value that it captured."""
    p.parameters["captured"] = "int "
    p.setup.append("int captured = 2;")
    p.work.append(f"v += captured * {p.value(harmful)};")
    head = "auto launch = [=]" if harmful else "auto launch = [&]"
    ending = ["captured = 0;"] * harmful + ["launch();"]
    p.wrap_launch = lambda lines: braced(head, lines, ";") + ending


# These come last, since they repeat the parameters that the others add.
def other_launch(p, harmful, kernel=None):
    """A launch that shares no name with the first. The harmful one has no room for padding."""
    p.store = "out[at] += v;"
    if p.tile:
        left = use_scratch(p)
        return p.launch(kernel, [p.grid, p.block, str(left if harmful else 256)])
    blocks = [str(a.blocks or f"({a.bound} - 1) / {a.threads} + 1") for a in p.axes]
    return p.launch(kernel, [as_dim3(blocks), as_dim3([str(axis.threads) for axis in p.axes])])


@CONSTRUCTS.add(ALL, EDITED, AGAIN)
def second_launch(p, harmful):
    p.ending.append(other_launch(p, harmful))


@CONSTRUCTS.add(ALL, EDITED, AGAIN)
def launch_under_ifdef(p, harmful):
    p.flags.append("-DTWO_PASSES")
    p.ending += ["#ifdef TWO_PASSES", other_launch(p, harmful), "#endif"]


@CONSTRUCTS.add(ALL, EDITED, AGAIN)
def launch_through_pointer(p, harmful):
    p.host_top.append("static decltype(&kernel@) table[] = {nullptr, kernel@};")
    p.ending += ["auto chosen = table[argc > 1];", other_launch(p, harmful, "chosen")]


@CONSTRUCTS.add(ALL, EDITED, AGAIN)
def launch_in_other_file(p, harmful):
    launch, head = other_launch(p, harmful), f"void again@({p.declared_parameters()})"
    p.header_holds_kernel = p.chance.random() < 0.5
    declaration = f"__global__ void kernel@({p.declared_parameters()});"
    opening = '#include "kernel.cuh"' if p.header_holds_kernel else declaration
    p.add_file("again.cu", opening, *braced(head, [launch]))
    p.host_top.append(f"{head};")
    p.ending.append(f"again@({p.arguments()});")
