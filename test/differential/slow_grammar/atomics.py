"""Threads that each apply an atomic to one address. No result depends on their order."""

from .plan import ATOMIC, Buffer, Constructs

CONSTRUCTS = Constructs()
ATOMICS = (ATOMIC,)

ORDINARY = {
    "atomic-sum": "atomicAdd(TOTAL, TERM);",
    "atomic-minimum": "atomicMin(TOTAL, TERM);",
    "atomic-maximum": "atomicMax(TOTAL, TERM);",
    "atomic-or": "atomicOr(TOTAL, (T)(TERM % 16 == 0) << i % 31);",
    "atomic-and": "atomicAnd(TOTAL, ~((T)(TERM % 16 == 0) << i % 31));",
    "atomic-xor": "atomicXor(TOTAL, TERM);",
    "atomic-count": "if (TERM % 3 == 0) atomicAdd(counter, 1);",
    "atomic-subtraction": "atomicSub(&stock[0], (int)(TERM % 100));",
    "atomic-in-branches": "if (TERM % 2) atomicAdd(bins, TERM);\nelse atomicMin(&bins[1], TERM);",
    "atomic-twice": "atomicAdd(TOTAL, TERM);\nif (i % 2) atomicAdd(TOTAL, b[[k]]);",
    "atomic-in-loop": "for (int d = 1; d < (int)(g[i] & 3); ++d) atomicAdd(TOTAL, TERM / d);",
    "atomic-at-given-slot": "atomicMax(bins + slot, TERM);",
}
TRAPS = {
    "ticket": "int ticket = atomicAdd(tickets, 1);\natomicAdd(&bins[4 + ticket % 4], (T)1);",
    "ticket-in-condition": "if (atomicAdd(tickets, 1) % 5 == 0) atomicAdd(TOTAL, (T)1);",
    "address-from-index": "atomicAdd(&bins[4 + i % 4], TERM);",
    "address-from-data": "atomicAdd(&bins[4 + (a[[k]] & 3)], TERM);",
    "address-uniform-in-warp": "atomicAdd(&bins[4 + i / 32 % 4], TERM);",
    "address-nearly-uniform": "atomicAdd(&bins[4 + (i == n - 1)], TERM);",
    "address-changed-by-thread": "T *to = bins + 4;\nif (i % 50 == 7) ++to;\natomicAdd(to, TERM);",
    "wrapping-counter": "atomicInc(wrapping, 6u);",
    "value-with-side-effect": "if (TERM % 2) atomicAdd(TOTAL, aux[[k]]++);",
    "value-of-other-sign": "atomicMax(highest, (unsigned)((int)(TERM % 1000) - 500));",
    "value-of-narrower-type": "atomicAdd(grand, (unsigned)TERM);",
    "atomic-that-never-runs": "if (TERM % 2 == 5 + slot) atomicAdd(absent, TERM);",
    "return-between-atomics": (
        "atomicAdd(TOTAL, TERM);\nif (i % 2) return;\natomicAdd(bins + 4, TERM);"
    ),
}


def add_statements(p, text):
    p.buffers |= {name: Buffer("1", "int") for name in ("counter", "stock", "tickets")}
    p.buffers["tickets"].values = (0, 0)
    p.buffers |= {name: Buffer("1", "unsigned", values=(0, 0)) for name in ("wrapping", "highest")}
    p.buffers |= {"grand": Buffer("1", "unsigned long long"), "absent": Buffer("0")}
    # Each construct keeps to its slots, since different atomics on one do not commute.
    p.buffers["bins"] = Buffer("8")
    if "slot" in text:
        p.derived["slot"] = "2 + n % 2"
    p.add_stage(text)


CONSTRUCTS.add_table(ORDINARY, add_statements, ATOMICS)
CONSTRUCTS.add_table(TRAPS, add_statements, ATOMICS, trap=True)


@CONSTRUCTS.add(ATOMICS, "store")
def atomic_beside_store(p):
    add_statements(p, "T v = TERM;\nout[[k]] = v;\natomicAdd(TOTAL, v);")


@CONSTRUCTS.add(ATOMICS)
def atomic_in_helper(p):
    p.top.append("template <class V> __device__ void tally@(V *to, V v) { atomicAdd(to, v); }")
    add_statements(p, "tally@(TOTAL, TERM);")


@CONSTRUCTS.add(ATOMICS)
def total_for_each_block(p):
    p.buffers["partial"] = Buffer("n + 16")
    add_statements(p, "atomicAdd(&partial[blockIdx.x], TERM);")


@CONSTRUCTS.add(ATOMICS, "mapping grid block guard size store", trap=True)
def total_for_each_row_of_block(p):
    p.block, p.threads, p.blocks = "dim3(32, 4)", 128, "(n + 31) / 32"
    add_statements(p, "atomicAdd(&bins[4 + threadIdx.y], TERM);")


def complete(p):
    if p.family == ATOMIC and (not p.stages or p.chance.random() < 0.3):
        add_statements(p, ORDINARY["atomic-sum"])
