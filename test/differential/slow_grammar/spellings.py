"""How a kernel is written, and what else it holds beside its slow part."""

import re

from .plan import ALL, ATOMIC, CHUNK, COLUMN, COVERING, FLAT, LOOPS, ROW, Constructs, declaration

CONSTRUCTS = Constructs()
DECLARATION = re.compile(r"(T|int|unsigned|long long|size_t|(?:const )?T \*) ?(\w+) = ([^,]*;)")
COUNTER = re.compile(r"for \((int|unsigned|long long|size_t) (\w+) = ")


@CONSTRUCTS.add(ALL, "signature")
def two_instances(p):
    p.template, p.instance = "template <class T>", "<T>"
    p.types = p.chance.sample(["int", "unsigned", "long long"], 2)


@CONSTRUCTS.add(ALL, "alias")
def restricted_pointers(p):
    p.qualifier = "__restrict__ "


@CONSTRUCTS.add(ALL, "block")
def launch_bounds(p):
    p.attribute = f"__launch_bounds__({p.threads})"


@CONSTRUCTS.add(ALL)
def value_from_helper(p):
    p.top.append("template <class V> __device__ V shaped@(V v) { return v % 2 ? v / 2 : v - 9; }")
    p.terms = [f"shaped@({term})" for term in p.terms]


@CONSTRUCTS.add(ALL)
def value_from_macro(p):
    p.top.append("#define HALF(value) ((value) / 2)")
    p.terms = [f"HALF({term})" for term in p.terms]


@CONSTRUCTS.add(LOOPS)
def loop_in_helper(p):
    p.pick(*p.loops()).is_in_helper = True


@CONSTRUCTS.add(ALL)
def no_braces(p):
    p.has_braces = False


@CONSTRUCTS.add(ALL)
def comments(p):
    p.spellings.append(
        lambda lines: [
            f"{line} // step {number}" if p.chance.random() < 0.4 and "#" not in line else line
            for number, line in enumerate(lines)
        ]
    )


@CONSTRUCTS.add(ALL, "names")
def names_that_a_rewrite_wants(p):
    wanted = ["lane", "offset", "sums", "warp", "mask", "part", "sum", "team", "stride", "acc"]
    names = ["i", "k", "m", "n", "a", "r0"]
    p.renamed = dict(zip(names, p.chance.sample(wanted, len(names)), strict=True))


@CONSTRUCTS.add(ALL)
def declarations_first(p):
    """As in C89. Variables of one name become one variable."""

    def hoist(lines):
        types = {}

        def is_hoisted(found):
            return types.setdefault(found[2], found[1]) == found[1]

        def assignment(line):
            text = line.lstrip()
            if (found := DECLARATION.match(text)) and is_hoisted(found):
                return line.replace(found[0], f"{found[2]} = {found[3]}")
            if (found := COUNTER.match(text)) and is_hoisted(found):
                return line.replace(found[0], f"for ({found[2]} = ")
            return line

        lines = [assignment(line) for line in lines]
        return [f"{declaration(kind, name)};" for name, kind in types.items()] + lines

    p.spellings.append(hoist)


@CONSTRUCTS.add((*COVERING, CHUNK), "salt", trap=True)
def thread_in_value(p):
    p.salt = " + (T)" + p.pick(
        "threadIdx.x", "threadIdx.x", "blockIdx.x", "blockDim.x", "gridDim.x"
    )


@CONSTRUCTS.add(ALL, "salt", trap=True)
def thread_in_helper(p):
    p.top.append("static __device__ int where@() { return threadIdx.x + 3 * gridDim.x; }")
    p.salt = " + where@()"


@CONSTRUCTS.add(ALL, "salt", trap=True)
def thread_under_ifdef(p):
    p.flags.append("-DSALTED")
    p.top += ["#ifdef SALTED", "#define SALT (T)threadIdx.x", "#else", "#define SALT 0", "#endif"]
    p.salt = " + SALT"


@CONSTRUCTS.add((ROW, COLUMN, FLAT, ATOMIC), "salt mapping block", trap=True)
def table_in_shared_memory(p):
    p.opening += ["__shared__ int table[32];", "if (threadIdx.x < 32)"]
    p.opening += ["  table[threadIdx.x] = 3 * threadIdx.x + blockIdx.x;", "__syncthreads();"]
    p.locals["table"], p.salt = "const int *", " + table[i % 32]"


@CONSTRUCTS.add((ROW, COLUMN, ATOMIC), "salt mapping block", trap=True)
def shuffle_before_guard(p):
    p.opening.append("const int near = __shfl_xor_sync(0xffffffff, (int)i, 1);")
    p.locals["near"], p.salt = "int", " + near"


@CONSTRUCTS.add((ROW, COLUMN, ATOMIC), trap=True)
def shared_memory_is_full(p):
    p.dynamic_bytes = "48 * 1024"
