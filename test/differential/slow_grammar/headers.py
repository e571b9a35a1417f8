"""How a loop counts. One loop of a kernel may count in another way than the next."""

from .plan import CHUNK, LOOPS, ROW, SERIAL, WHOLE, Constructs

CONSTRUCTS = Constructs()

ANY_STEP = {
    "inclusive-bound": ("for (int k = BEGIN; k <= END - 1; NEXT)",),
    "bound-first": ("for (int k = BEGIN; END > k; NEXT)",),
    "counter-type": tuple(
        f"for ({kind} k = BEGIN; k < END; NEXT)" for kind in ("unsigned", "size_t", "long long")
    ),
    "unroll": ("#pragma unroll 4\nfor (int k = BEGIN; k < END; NEXT)",),
}
UNIT_STEP = {
    "descending": ("for (int k = END - 1; k >= BEGIN; --k)", "for (int k = END; k-- > BEGIN;)"),
    "longer-step": tuple(
        f"for (int k = BEGIN; k < END; {step})" for step in ("k += 2", "k += 3", "k = k + 4")
    ),
    "descending-by-two": ("for (int k = END - 1; k >= BEGIN; k -= 2)",),
    "inner-elements": ("for (int k = BEGIN + 1; k < END - 1; NEXT)",),
}
# A larger step takes these past their end, or to other values.
FRAGILE = {
    "unequal-bound": ("for (int k = BEGIN; k != END; NEXT)",),
    "doubling-counter": ("for (int k = BEGIN + 1; k < END; k *= 2)",),
}


def some_loops(p):
    loops = p.loops()
    return p.chance.sample(loops, p.pick(len(loops), p.chance.randint(1, len(loops))))


def restyle(p, headers):
    header = p.pick(*headers)
    for stage in some_loops(p):
        stage.header = header


CONSTRUCTS.add_table(ANY_STEP, restyle, LOOPS, "header")
CONSTRUCTS.add_table(UNIT_STEP, restyle, (*WHOLE, CHUNK), "header")
CONSTRUCTS.add_table(FRAGILE, restyle, WHOLE, "header", trap=True)


@CONSTRUCTS.add(WHOLE, "header", trap=True)
def unsigned_descending(p):
    for stage in some_loops(p):
        stage.header = "for (unsigned todo = END - BEGIN; todo > 0; --todo)"
        stage.body.insert(0, "int k = BEGIN + todo - 1;")


@CONSTRUCTS.add(LOOPS, "header")
def while_loop(p):
    for number, stage in enumerate(some_loops(p)):
        stage.counter, stage.header = f"k{number}", "int k = BEGIN;\nwhile (k < END)"
        stage.body.append("NEXT;")


@CONSTRUCTS.add((ROW, SERIAL), "header layout", trap=True)
def walking_pointer(p):
    stage = p.add_stage("T walked = 0;\nconst T *next = &a[[BEGIN]];", "", "OWN = walked;")
    stage.body = ["walked += *next++ + k;"]


def complete(p):
    if p.restyle:
        for stage in p.loops():
            stage.header = p.restyle[0]
            stage.body[:0] = p.restyle[1].splitlines()
