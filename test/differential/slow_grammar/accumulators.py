"""Loops that add up in global memory. The element exists even if the loop never runs."""

from .plan import ACCUMULATOR, COLUMN, ROW, SERIAL, Buffer, Constructs

CONSTRUCTS = Constructs()
ACCUMULATORS = (ACCUMULATOR,)

# Each row is what stands before a loop, in it, and after it.
ORDINARY = {
    "accumulator-cleared": ("OWN = 0;", "OWN += TERM;", ""),
    "accumulator-scaled": ("OWN *= 3;", "OWN += TERM;", ""),
    "accumulator-spelled-out": ("", "OWN = OWN - TERM;", ""),
    "accumulator-maximum": ("", "OWN = max(OWN, TERM);", ""),
    "accumulator-minimum": ("", "if (TERM < OWN) OWN = TERM;", ""),
    "accumulator-xor": ("OWN = g[i];", "OWN ^= TERM;", ""),
    "accumulator-under-condition": ("", "if (TERM % 3 == 0) ++OWN;", ""),
    "two-accumulators": ("OTHER = 0;", "OWN += TERM;\nOTHER += b[[k]];", ""),
    "accumulator-used-after-loop": ("OWN = 0;", "OWN += TERM;", "OWN /= 3;\nOTHER = OWN + 1;"),
    "accumulator-by-pointer": ("T *cell = &OWN;", "*cell += TERM;", ""),
    "accumulator-by-reference": ("T &same = OWN;", "same += TERM;", ""),
    "accumulator-in-nested-loops": ("", "for (int d = 1; d < 4; ++d) OWN += TERM / d;", ""),
}
TRAPS = {
    "accumulator-read-in-loop": ("", "OWN += TERM;\nout[[k]] = OWN;", ""),
    "accumulator-read-by-pointer": ("const T *view = &OWN;", "OWN += TERM;\nout[[k]] = *view;", ""),
    "accumulator-reset-by-pointer": (
        "T *reset = g[i] % 2 ? &OWN : &OTHER;",
        "OWN += TERM;\nif (k % 7 == 3) *reset = 0;",
        "",
    ),
    "accumulator-and-return": ("", "OWN += TERM;\nif (TERM % 16 == 0) return;", "OTHER = 1;"),
    "accumulator-and-goto": (
        "",
        "OWN += TERM;\nif (TERM % 16 == 0) goto done;",
        "OWN = 0;\ndone:;",
    ),
    "accumulator-and-atomic": ("", "OWN += TERM;\natomicXor(&OWN, (T)5);", ""),
    "accumulator-pointer-moves": (
        "T *target = &OWN;",
        "*target += TERM;\nif (k % 7 == 3) target = &OTHER;",
        "",
    ),
}


def add_loop(p, row):
    p.has_accumulator = True
    p.add_stage(*row)


CONSTRUCTS.add_table(ORDINARY, add_loop, ACCUMULATORS)
CONSTRUCTS.add_table(TRAPS, add_loop, ACCUMULATORS, trap=True)


@CONSTRUCTS.add((ROW, COLUMN, SERIAL))
def accumulator_in_slow_loop(p):
    """This takes two transforms, one after the other."""
    add_loop(p, p.pick(("", "OWN += TERM;", ""), *ORDINARY.values()))


def add_pairs(p, *row):
    p.buffers["pairs"] = Buffer("2 * n")
    add_loop(p, row)


@CONSTRUCTS.add(ACCUMULATORS, "pairs")
def accumulators_side_by_side(p):
    add_pairs(p, "", "pairs[2 * i] += TERM;\npairs[2 * i + 1] -= b[[k]];")


@CONSTRUCTS.add(ACCUMULATORS, "pairs", trap=True)
def accumulator_index_changes(p):
    add_pairs(p, "int slot = 2 * i;", "pairs[slot] += TERM;\nif (k % 7 == 3) slot ^= 1;")


@CONSTRUCTS.add(ACCUMULATORS, "pairs", trap=True)
def accumulator_under_other_index(p):
    other = p.pick("2 * i + k % 2", "2 * i + (g[i] & 1)", "i + i")
    use = p.pick(f"out[[k]] = pairs[{other}];", f"pairs[{other}] /= 2;")
    add_pairs(p, "", f"pairs[2 * i] += TERM;\n{use}")


@CONSTRUCTS.add(ACCUMULATORS, "pairs", trap=True)
def accumulator_read_in_helper(p):
    p.top.append(
        "template <class V> __device__ V peek@(const V *from, int at) { return from[at]; }"
    )
    add_pairs(p, "", "pairs[2 * i] += TERM;\nout[[k]] = peek@(pairs, 2 * i);")


@CONSTRUCTS.add(ACCUMULATORS, "pairs alias", trap=True)
def accumulator_through_alias(p):
    p.buffers["source"], p.passed["source"] = Buffer("0", is_input=True), "pairs"
    add_pairs(p, "", "pairs[2 * i] += TERM + source[2 * i] % 5;")


@CONSTRUCTS.add(ACCUMULATORS, trap=True)
def narrow_accumulator(p):
    """A word apart, since the simulator looks for races by the word."""
    p.buffers["bytes"] = Buffer("4 * n", "unsigned char", values=(0, 255))
    add_loop(p, ("", "bytes[4 * i] = (bytes[4 * i] + 4 * TERM) / 3;", ""))


def complete(p):
    if p.family == ACCUMULATOR and not p.has_accumulator:
        add_loop(p, (p.pick("", "OWN = 0;"), "OWN += TERM;", ""))
