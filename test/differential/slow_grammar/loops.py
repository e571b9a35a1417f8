"""What a thread's loops compute, and what their iterations have to do with one another."""

from .plan import (
    ACCUMULATOR,
    CHUNK,
    COLUMN,
    LOOPS,
    MATRICES,
    PARTIAL,
    ROW,
    SERIAL,
    WHOLE,
    Buffer,
    Constructs,
)

CONSTRUCTS = Constructs()

# Each is the atomic that joins the results of threads, then the ways to write the update of `$`.
REDUCTIONS = {
    "sum": ("Add", "$ += TERM;", "$ = $ + TERM;", "$ = TERM + $;"),
    "difference": ("Add", "$ -= TERM;"),
    "conditional-sum": ("Add", "if (b[[k]] % 3 == 1) $ += TERM;", "$ += k % 3 ? TERM : 0;"),
    "count": ("Add", "if (TERM % 3 == 0) ++$;", "$ += TERM % 3 == 0;"),
    "two-updates": ("Add", "$ += TERM;\nif (k % 2) $ -= b[[k]];"),
    "maximum-by-call": ("Max", "$ = max($, TERM);", "$ = max(TERM, $);"),
    "maximum-by-if": ("Max", "T v = TERM;\nif (v > $) $ = v;", "if ($ <= TERM) $ = TERM;"),
    "maximum-by-choice": ("Max", "T v = TERM;\n$ = v > $ ? v : $;", "$ = $ < TERM ? TERM : $;"),
    "minimum-by-call": ("Min", "$ = min($, TERM);"),
    "minimum-by-if": ("Min", "T v = TERM;\nif (v < $) $ = v;", "if ($ > TERM) $ = TERM;"),
    "minimum-by-choice": ("Min", "T v = TERM;\n$ = $ < v ? $ : v;"),
    "xor": ("Xor", "$ ^= TERM;", "$ = $ ^ TERM;"),
    "or": ("Or", "$ |= (T)(TERM % 16 == 0) << k % 31;"),
    "and": ("And", "$ &= ~((T)(TERM % 16 == 0) << k % 31);"),
}


def start_of(p, atomic):
    """One that the data can beat, or any result would pass."""
    least, most = p.values
    if atomic == "Max":
        return p.pick("0", "5") if least > 0 else p.pick("-700", "INT_MIN")
    if atomic == "Min":
        return p.pick("700", "INT_MAX") if most > 0 else p.pick("-1", "-5")
    return "~(T)0" if atomic == "And" else "0"


def add_reduction(p, row, start=None):
    atomic, *updates = row
    name = f"r{len(p.stages)}"
    start = start or start_of(p, atomic)
    update = p.pick(*updates).replace("$", name)
    p.add_stage(f"T {name} = {start};", with_earlier_result(p, update), result=name)
    if p.family in PARTIAL:
        p.add_stage(f"atomic{atomic}(TOTAL, {name});")
    else:
        p.add_stage(p.pick(*["OWN = $;"] * 3, "OWN = $ / 3 + g[i];").replace("$", name))


def with_earlier_result(p, text):
    """As the passes of a softmax do. A thread's part of a result would be a trap."""
    results = [stage.result for stage in p.stages if stage.result]
    if not results or p.family in PARTIAL or p.chance.random() < 0.3:
        return text
    return text.replace("TERM", f"(TERM - {results[-1]} % 100)")


def add_map(p, body="out[[k]] = TERM;"):
    p.add_stage(body=with_earlier_result(p, body))


CONSTRUCTS.add_table(REDUCTIONS, add_reduction, (ROW, COLUMN))


@CONSTRUCTS.add((SERIAL, *PARTIAL))
def reduction_of_whole_array(p):
    """One construct for all kinds, since these families are mostly about loops that only map."""
    add_reduction(p, p.pick(*REDUCTIONS.values()))


@CONSTRUCTS.add(WHOLE)
def sum_with_a_start(p):
    add_reduction(p, REDUCTIONS[p.pick("sum", "sum", "xor")], p.pick("7", "g[i]"))


@CONSTRUCTS.add(WHOLE)
def start_at_first_element(p):
    row = REDUCTIONS[p.pick("maximum-by-if", "minimum-by-call", "sum")]
    add_reduction(p, row, "BEGIN < END ? a[[BEGIN]] : 0")


MAPS = {
    "map": "out[[k]] = TERM;",
    "map-in-place": "out[[k]] = 2 * out[[k]] - TERM;",
    "map-with-branches": "T v = TERM;\nif (v % 2) out[[k]] = v; else aux[[k]] += v;",
    "map-of-stored-values": "aux[[k]] = TERM;\nout[[k]] += aux[[k]] / 2;",
    "map-with-inner-loop": "T v = 0;\nfor (int d = 1; d < 4; ++d) v += TERM / d;\nout[[k]] = v;",
    "stencil": "out[[k]] = TERM + (k > 0 ? b[[k - 1]] : 0);",
}
CONSTRUCTS.add_table(MAPS, add_map, LOOPS)

# From here on, each row is what stands before a loop, in it, and after it.
ORDINARY = {
    "two-reductions-in-a-loop": (
        "T low = 900, squares = 0;",
        "T v = TERM % 100;\nlow = min(low, v);\nsquares += v * v;",
        "OWN = low;\nOTHER = squares;",
    ),
    "store-and-sum": ("T stored = 0;", "aux[[k]] = TERM;\nstored += aux[[k]];", "OWN = stored;"),
    "wider-sum": ("long long wide = 0;", "wide += (int)TERM * 4099ll;", "OWN = wide / 4099;"),
    "narrow-sum": ("unsigned char byte = 0;", "byte += TERM;", "OWN = byte;"),
    "flag": ("bool found = false;", "if (TERM % 32 == 0) found = true;", "OWN = found;"),
    "product": ("unsigned product = 3;", "product *= (unsigned)TERM | 1;", "OWN = product >> 8;"),
    "nested-sum": ("T deep = 0;", "for (int d = 1; d < 4; ++d) deep += TERM / d;", "OWN = deep;"),
    "value-of-item": ("const T gain = g[i];", "out[[k]] = TERM * gain;", ""),
    "conditional-store": ("T maybe = 0;", "maybe += TERM;", "if (maybe % 2) OWN = maybe;"),
}
CARRIED = {
    "prefix-sum": ("T running = 0;", "running += TERM;\nout[[k]] = running;", ""),
    "previous-element": ("T previous = 0;", "out[[k]] = TERM - previous;\nprevious = a[[k]];", ""),
    "running-maximum": ("T peak = 0;", "peak = max(peak, TERM);\nout[[k]] = peak;", "OWN = peak;"),
    "records": (
        "T record = 0, broken = 0;",
        "if (TERM > record) { record = TERM; ++broken; }",
        "OWN = broken;",
    ),
    "hash": ("unsigned hash = 1;", "hash = hash * 31 + (unsigned)TERM;", "OWN = hash >> 8;"),
    "alternating-sum": ("T swing = 0;", "swing = TERM - swing;", "OWN = swing;"),
    "saturating-sum": ("T level = 0;", "level = min(level + TERM, (T)500);", "OWN = level;"),
    "sum-under-own-test": ("T load = 0;", "if (load % 4 != 3) load += TERM;", "OWN = load;"),
    "mixed-operators": ("T mixed = 0;", "mixed += TERM;\nmixed ^= k;", "OWN = mixed;"),
    "sum-of-sums": ("T once = 0, twice = 0;", "once += TERM;\ntwice ^= once;", "OWN = twice;"),
    "sum-with-reset": ("T run = 0;", "run += TERM;\nif (k % 11 == 5) run = 0;", "OWN = run;"),
    "almost-maximum": ("T most = 0;", "if (TERM > most) most = b[[k]];", "OWN = most;"),
    "narrowed-maximum": (
        "short tiny = 0;",
        "if (TERM * 99 > tiny) tiny = TERM * 99;",
        "OWN = tiny;",
    ),
    "argmax": (
        "T best = -99;\nint where = -1;",
        "if (TERM % 8 > best) { best = TERM % 8; where = k; }",
        "OWN = where;",
    ),
    "last-match": ("int match = -1;", "if (TERM % 3 == 0) match = k;", "OWN = match;"),
    "temporary-after-loop": (
        "T latest = 0;",
        "latest = TERM;\nout[[k]] = latest;",
        "OWN = latest;",
    ),
    "second-counter": ("int ticks = 5;", "out[[k]] = TERM + ticks;\nticks += 2;", ""),
    "compaction": (
        "int used = BEGIN;",
        "if (TERM % 2) { out[[used]] = TERM; used += STEP; }",
        "OWN = used;",
    ),
    "local-histogram": ("T tally[4] = {};", "tally[TERM & 3] += 1;", "OWN = tally[1] - tally[2];"),
    "sum-through-pointer": ("T held = 0;\nT *hold = &held;", "*hold += TERM;", "OWN = held;"),
    "break": ("T head = 0;", "if (TERM % 16 == 0) break;\nhead += TERM;", "OWN = head;"),
    "break-after-store": ("", "out[[k]] = TERM;\nif (TERM % 16 == 0) break;", ""),
    "return-in-loop": ("T kept = 0;", "if (TERM % 64 == 0) return;\nkept += TERM;", "OWN = kept;"),
}
THROUGH_MEMORY = {
    "recurrence": ("", "if (k >= BEGIN + STEP) out[[k]] = (out[[k - STEP]] + TERM) % 1000;", ""),
    "distant-recurrence": ("", "if (k >= BEGIN + 2 * STEP) out[[k]] ^= out[[k - 2 * STEP]];", ""),
    "shift-in-place": ("", "if (k + STEP < END) out[[k]] = out[[k + STEP]] + TERM;", ""),
    "store-ahead": ("", "out[[k]] += TERM;\nif (k + STEP < END) out[[k + STEP]] = 1;", ""),
    "store-to-one-place": ("", "if (TERM % 3) OWN = TERM;", ""),
    "first-element-in-loop": ("", "out[[k]] = out[[BEGIN]] / 2 + TERM;", ""),
    "load-before-loop": (
        "T pivot = BEGIN < END ? out[[BEGIN]] : 0;",
        "out[[k]] += TERM - pivot;",
        "",
    ),
    "store-before-loop": (
        "if (BEGIN + STEP < END) out[[BEGIN + STEP]] = 5;",
        "out[[k]] += TERM;",
        "",
    ),
    "load-after-loop": (
        "",
        "out[[k]] = TERM;",
        "if (BEGIN + STEP < END) OWN = out[[BEGIN + STEP]];",
    ),
    "store-after-loop": (
        "",
        "out[[k]] = TERM;",
        "if (BEGIN + STEP < END) out[[BEGIN + STEP]] = 5;",
    ),
    "update-after-loop": ("T more = 0;", "more += TERM;", "OWN += more;"),
    "update-before-loop": ("OWN += 1;", "out[[k]] = TERM + OWN;", ""),
    "update-in-initializer": ("T visits = OWN++;", "visits += TERM;", "OTHER = visits;"),
    "start-from-result": ("T carried = OWN;", "carried += TERM;", "OWN = carried;"),
    "swap-of-results": ("T was = OWN;\nOWN = OTHER;", "was ^= TERM;", "OTHER = was;"),
    "atomic-beside-loop": ("T share = 1;", "share += TERM % 9;", "atomicAdd(TOTAL, share / 2);"),
}
# These need the item's elements to be adjacent values of `k`.
REORDERING = {
    "reversal-in-place": (
        "",
        "int far = END - 1 - (k - BEGIN);\n"
        "if (k < far) { T v = out[[k]]; out[[k]] = out[[far]]; out[[far]] = v; }",
        "",
    ),
    "scatter": ("", "int to = BEGIN + (a[[k]] & 0xffff) % (END - BEGIN);\nout[[to]] = TERM;", ""),
    "pairs-share-an-element": ("", "out[[BEGIN + (k - BEGIN) / 2]] += TERM;", ""),
}


def add_loop(p, row):
    p.add_stage(*row)


CONSTRUCTS.add_table(ORDINARY, add_loop, (ROW, COLUMN))
CONSTRUCTS.add_table(CARRIED | THROUGH_MEMORY, add_loop, LOOPS, trap=True)
CONSTRUCTS.add_table(REORDERING, add_loop, (*WHOLE, CHUNK), trap=True)


@CONSTRUCTS.add(LOOPS, "header")
def continue_in_loop(p):
    add_map(p, "if (b[[k]] % 3 == 0) continue;\nout[[k]] = TERM;")


@CONSTRUCTS.add(MATRICES)
def loop_under_condition(p):
    p.add_stage("T chosen = 0;", "chosen += TERM;", "OWN = chosen;", outer="if (g[i] % 2)")


@CONSTRUCTS.add(MATRICES)
def loop_inside_loop(p):
    stage = p.add_stage("T rounds = 0;", "rounds += TERM / turn;", "OWN = rounds;")
    stage.outer = f"for (int turn = 1; turn < {p.pick('3', '(int)(g[i] & 3)')}; ++turn)"


@CONSTRUCTS.add(LOOPS, "header", trap=True)
def counter_after_loop(p):
    stage = p.add_stage("int k;", "out[[k]] = TERM;", "OWN = k;", counter="reached")
    stage.header = "for (k = BEGIN; k < END; NEXT)"


@CONSTRUCTS.add(LOOPS, "header", trap=True)
def counter_changed_in_loop(p):
    p.add_stage(body="out[[k]] = TERM;\nif (TERM % 5 == 0) k += STEP;")


@CONSTRUCTS.add(LOOPS, "header", trap=True)
def bound_changed_in_loop(p):
    stage = p.add_stage("int limit = END;", "out[[k]] = TERM;\nif (TERM % 4 == 0) --limit;")
    stage.header = "for (int k = BEGIN; k < limit; NEXT)"


@CONSTRUCTS.add(MATRICES, "header length", trap=True)
def bound_stored_in_loop(p):
    p.buffers["limits"] = Buffer("n", "int", values=(0, "m"))
    stage = p.add_stage(body="out[[k]] = TERM;\nif (TERM % 8 == 0) limits[i] = 0;")
    stage.header = "for (int k = 0; k < limits[i]; NEXT)"


@CONSTRUCTS.add(LOOPS, trap=True)
def later_loop_reads_neighbours(p):
    add_map(p)
    mirrored = ["out[[END - 1 - (k - BEGIN)]]"] * (p.step == "1")
    other = p.pick("(k + STEP < END ? out[[k + STEP]] : 0)", "out[[BEGIN]]", *mirrored)
    p.add_stage(body=f"aux[[k]] = {other};")


@CONSTRUCTS.add(LOOPS, trap=True)
def later_loop_overwrites_neighbours(p):
    p.add_stage(body="if (k + STEP < END) aux[[k]] = out[[k + STEP]];")
    add_map(p)


@CONSTRUCTS.add(LOOPS, "header", trap=True)
def later_loop_starts_elsewhere(p):
    """The same element then falls to another thread in each loop."""
    add_map(p)
    stage = p.add_stage(body="aux[[k]] = out[[k]] + 1;")
    stage.header = "for (int k = BEGIN + STEP; k < END; NEXT)"


@CONSTRUCTS.add(PARTIAL, trap=True)
def result_for_each_thread(p):
    ending = p.pick("OWN = mine;", "atomicAdd(TOTAL, mine / 3);", "atomicMax(TOTAL, mine);")
    p.add_stage("T mine = 0;", "mine += TERM;", ending)


@CONSTRUCTS.add(PARTIAL, trap=True)
def start_for_each_thread(p):
    p.add_stage("T biased = 1;", "biased += TERM;", "atomicAdd(TOTAL, biased);")


@CONSTRUCTS.add(LOOPS, trap=True)
def helper_with_side_effect(p):
    p.buffers["calls"] = Buffer("n", "int")
    p.top.append("static __device__ int visit@(int *counter) { return ++*counter; }")
    p.add_stage("const int visited = visit@(&calls[i]);", "out[[k]] = TERM + visited;")


@CONSTRUCTS.add(LOOPS, trap=True)
def helper_carries_a_value(p):
    p.top.append("static __device__ unsigned roll@(unsigned &s) { return s = s * 5 + 1 & 255; }")
    p.add_stage("unsigned state = 1;", "out[[k]] = TERM + roll@(state);")


@CONSTRUCTS.add(LOOPS, "alias")
def same_array_in_and_out(p):
    p.passed["a"] = "out"
    add_map(p, "out[[k]] = a[[k]] / 2 + 1;")


@CONSTRUCTS.add(LOOPS, "alias", trap=True)
def neighbours_through_alias(p):
    p.passed["a"] = "out"
    p.add_stage(body="if (k >= BEGIN + STEP) out[[k]] = a[[k - STEP]] / 2 + b[[k]];")


def complete(p):
    """Adds the loop that the family is named for, where there is none, and often beside a trap."""
    if p.family not in LOOPS or p.family == ACCUMULATOR:
        return
    if p.loops() and p.chance.random() < 0.7:
        return
    if p.chance.random() < {ROW: 0.6, COLUMN: 0.85}.get(p.family, 0):
        add_reduction(p, REDUCTIONS["sum"])
    else:
        add_map(p)
