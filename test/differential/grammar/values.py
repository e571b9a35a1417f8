"""Ways for device code to carry a value into the result. It does harm if it tells the block."""

from .plan import ALL, UNTILED, Constructs
from .render import braced

CONSTRUCTS = Constructs()

# Each is the declarations that it needs and its statements. `$` is the value that it carries.
PLAIN = {
    "expression": ("", "v = 5 * v + $;"),
    "branch": ("", "if ($ % 4 == 1) v ^= 0x55;"),
    "helper": ("static __device__ unsigned mix(unsigned v) { return 3 * v + $; }", "v = mix(v);"),
    "template-helper": (
        "template <int N, class T> __device__ T scale(T v) { return N * v + $; }",
        "v = scale<7>(v);",
    ),
    "reference-parameter": (
        "static __device__ void fetch(unsigned &to) { to = $; }",
        "unsigned got = 0; fetch(got); v += got;",
    ),
    "functor": (
        "struct Add { unsigned k;\n"
        "  __device__ unsigned operator()(unsigned v) { return v * k + $; } };",
        "v = Add{3}(v);",
    ),
    "macro": ("#define SEED ($)", "v += SEED;"),
    "lambda-by-reference": ("", "unsigned s = 0; auto get = [&] { return s; }; s = $; v += get();"),
    "lambda-by-copy": ("", "unsigned s = $; auto get = [=] { return s; }; s = 0; v += get();"),
    "inner-loop": ("", "for (int k = 0; k < 3; ++k) v = 3 * v + k * $;"),
}
UNUSUAL = {
    "default-argument": (
        "static __device__ unsigned shade(unsigned v, unsigned band = $) { return v + band; }",
        "v = shade(v);",
    ),
    "destructor": (
        "struct Tally { unsigned &to; __device__ ~Tally() { to += $; } };",
        "Tally tally{v};",
    ),
    "member-destructor": (
        "struct Inner { unsigned *to; __device__ ~Inner() { *to += $; } };\n"
        "struct Outer { Inner inner; };",
        "Outer outer{{&v}};",
    ),
    "temporary": (
        "struct Note { unsigned *to; __device__ Note(unsigned *to) : to(to) {}\n"
        "  __device__ ~Note() { *to += $; } };",
        "(void)Note(&v);",
    ),
    "backward-goto": (
        "",
        "int tries = 0; retry: v = v * 1664525u + 1; if (++tries < 3) { v += $; goto retry; }",
    ),
    "forward-goto": ("", "unsigned s = $; if (v % 4) goto keep; s = 0; keep: v += s;"),
    "virtual-call": (
        "struct Base { __device__ virtual unsigned get() const { return 1; } };\n"
        "struct Derived : Base { __device__ unsigned get() const override { return $; } };",
        "Derived derived; const Base &base = derived; v += base.get();",
    ),
    "union-initializer": (
        "union Tag { unsigned word; int number; };",
        "const Tag tag = {$}; v += tag.word;",
    ),
    "union-member": (
        "union Pun { unsigned word; int number; };",
        "Pun pun; pun.word = 0; pun.number = $; v += pun.word;",
    ),
    "array-of-objects": (
        "struct Cell { unsigned id; __device__ Cell() : id($) {} };",
        "Cell cells[2]; v += cells[1].id;",
    ),
    "inherited-constructor": (
        "struct Engine { unsigned state; __device__ Engine(unsigned s) : state(s + $) {} };\n"
        "struct Dice : Engine { using Engine::Engine; };",
        "Dice dice(v); v = dice.state;",
    ),
    "copy-constructor": (
        "struct Copied { unsigned n; __device__ Copied(unsigned n) : n(n) {}\n"
        "  __device__ Copied(const Copied &other) : n(other.n + $) {} };",
        "Copied first(v); Copied second = first; v = second.n;",
    ),
    "placement-new": (
        "#include <new>\nstruct Spark { unsigned id; __device__ Spark() : id($) {} };",
        "new (&out[at]) Spark(); v += out[at];",
    ),
    "member-initializer": ("struct Start { unsigned n = $; };", "Start start; v += start.n;"),
    "conversion": (
        "struct Lazy { __device__ operator unsigned() const { return $; } };",
        "v += Lazy();",
    ),
    "reload-after-store": ("", "unsigned old = out[at]; ++out[at]; if (out[at] != old) v += $;"),
    "mutable-lambda": (
        "",
        "unsigned s = $; auto clear = [s]() mutable { s = 0; }; clear(); v += s;",
    ),
    "function-pointer": (
        "static __device__ unsigned one() { return 1; }\n"
        "static __device__ unsigned other() { return $; }",
        "unsigned (*get)() = v % 4 ? other : one; v += get();",
    ),
    "recursion": (
        "static __device__ unsigned dig(int depth) { return depth ? dig(depth - 1) + 1 : $; }",
        "v += dig(2);",
    ),
    "fallthrough": ("", "unsigned s = 0; switch (v % 2) { case 0: s = $; default: v += s; }"),
    "local-array": ("", "unsigned slots[2] = {0, 0}; slots[v % 2] = $; v += slots[1];"),
    "pointer-to-local": ("", "unsigned a = 0, b = 0; *(v % 2 ? &a : &b) = $; v += a + 2 * b;"),
    "range-for": ("", "const unsigned parts[] = {1, $}; for (unsigned part : parts) v += part;"),
    "structured-binding": (
        "struct Pair { unsigned a, b; };",
        "auto [left, right] = Pair{1, $}; v += left + right;",
    ),
    "bit-field": ("struct Bits { unsigned low : 7; };", "Bits bits; bits.low = $; v += bits.low;"),
    "member-pointer": (
        "struct Two { unsigned a, b; };",
        "Two two{0, 0}; unsigned Two::*field = &Two::b; two.*field = $; v += two.b;",
    ),
    "memcpy": ("", "unsigned from = $, to = 0; memcpy(&to, &from, sizeof to); v += to;"),
    "statement-expression": ("", "v += ({ unsigned s = $; s + 1; });"),
    "device-only-text": ("", "#ifdef __CUDA_ARCH__\nv += $;\n#endif"),
    "text-for-newer-cards": ("", "#if __CUDA_ARCH__ >= 900\nv += $;\n#endif"),
}


def nested(p, lines):
    """Statements on `v`, some levels deep in other code that runs them."""
    lines = braced("", lines)
    for _ in range(p.pick(0, 0, 1, 1, 2)):
        name = f"step{len(p.top)}"
        match p.pick("if", "for", "lambda", "function"):
            case "if":
                lines = braced("if (at % 5 != 1)", lines)
            case "for":
                lines = braced("for (int pass = 0; pass < 2; ++pass)", lines)
            case "lambda":
                lines = braced("[&]", lines, "();")
            case "function":
                head = f"static __device__ unsigned {name}(unsigned v, unsigned *out, int at)"
                p.top += braced(head, [*lines, "return v;"])
                lines = [f"v = {name}(v, out, at);"]
    return lines


def carry(p, value, declarations, statements):
    p.top += declarations.replace("$", value).splitlines()
    p.work += nested(p, statements.replace("$", value).splitlines())


for table in (PLAIN, UNUSUAL):
    for name, texts in table.items():
        CONSTRUCTS.add(ALL, UNTILED, plain=table is PLAIN, name=name)(
            lambda p, harmful, texts=texts: carry(p, p.value(harmful), *texts)
        )


@CONSTRUCTS.add(ALL, UNTILED)
def text_under_ifdef(p, harmful):
    p.flags.append("-DSALTED")
    carry(p, p.value(harmful), "#define SALT ($)", "#ifdef SALTED\nv += SALT;\n#endif")


@CONSTRUCTS.add(ALL, UNTILED)
def helper_under_ifdef(p, harmful):
    p.flags.append("-DNOISY")
    helper = "static __device__ unsigned noise() {{ return {}; }}"
    text = f"#ifdef NOISY\n{helper.format('$')}\n#else\n{helper.format(0)}\n#endif"
    carry(p, p.value(harmful), text, "v += noise();")


@CONSTRUCTS.add(ALL, UNTILED)
def factor_set_at_build(p, harmful):
    p.flags.append("-DFACTOR=3")
    carry(p, p.value(harmful), "#ifndef FACTOR\n#define FACTOR 0\n#endif", "v += FACTOR * $;")


@CONSTRUCTS.add(ALL, UNTILED)
def pasted_name(p, harmful):
    carry(
        p, p.value(harmful), "#define PASTE(a, b) a##b\n#define WHERE ($)", "v += PASTE(WH, ERE);"
    )


@CONSTRUCTS.add(ALL, UNTILED)
def lambda_given_to_library(p, harmful):
    twice = "template <class F> __device__ void twice(F f) { f(); f(); }"
    p.add_file("device_library.h", "#pragma once", "#pragma GCC system_header", twice)
    carry(p, p.value(harmful), '#include "device_library.h"', "twice([&] { v += $; });")


@CONSTRUCTS.add(ALL, UNTILED)
def library_call(p, harmful):
    function = f"inline __device__ unsigned ticket() {{ return {p.value(harmful)}; }}"
    p.add_file("tickets.h", "#pragma once", "#pragma GCC system_header", function)
    carry(p, "", '#include "tickets.h"', "v += ticket();")


@CONSTRUCTS.add(ALL, UNTILED)
def device_function_in_other_file(p, harmful):
    p.add_file("remote.cu", f"__device__ unsigned remote@() {{ return {p.value(harmful)}; }}")
    carry(p, "", "extern __device__ unsigned remote@();", "v += remote@();")


@CONSTRUCTS.add(ALL, UNTILED)
def assembly(p, harmful):
    moves = f"mov.u32 %0, %%laneid; mov.u32 %1, %%{p.pick('tid', 'ctaid')}.x;"
    statement = f'unsigned lane, place; asm("{moves}" : "=r"(lane), "=r"(place));'
    carry(p, "", "", statement + " v += place;" * harmful)
