"""Sources far past anything that people write. Each has a launch of 100 threads, to be found."""

COUNT = 3000
HUGE = 50_000


def source(body, helpers="", host="", block="100"):
    return (
        f"{helpers}\n__global__ void k(float *a, int n) {{\n"
        f"  int i = blockIdx.x * blockDim.x + threadIdx.x;\n{body}\n}}\n"
        f"void run(float *a, int n) {{\n{host}\n  k<<<4096, {block}>>>(a, n);\n}}\n"
    )


def lines(pattern, count=COUNT):
    return "\n".join(pattern.replace("#", str(number)) for number in range(count))


def fan_out(space, leaf):
    return f"{space} int f0(int i) {{ {leaf} }}\n" + "\n".join(
        f"{space} int f{n + 1}(int i) {{ return f{n}(i) + f{n}(i + {n + 1}); }}" for n in range(60)
    )


SOURCES = {
    "brackets": source("") + f"int deep(int i) {{ return {'(' * HUGE}i{')' * HUGE}; }}\n",
    "braces": source("") + f"void deep() {'{' * HUGE}{'}' * HUGE}\n",
    "sum": source(f"a[{' + '.join(['i'] * HUGE)}] = 0;"),
    "host-sum": source("", host=f"n = {' + '.join(['n'] * HUGE)};"),
    "branches": source(lines("if (n > #) i += #;") + "\na[i] = 0;"),
    "branches-with-accesses": source(lines("if (n > #) a[i + #] = #;")),
    "early-returns": source(lines("if (i == n + #) return;") + "\na[i] = 0;"),
    "else-ifs": source(lines("if (n == #) a[i + #] = 0; else") + " a[i] = 1;"),
    "host-branches": source(
        "", host="int b = 100;\n" + lines("if (n > #) b = 100 + #;"), block="b"
    ),
    "doubling": source(lines("i = i + i;") + "\na[i] = 0;"),
    "doubling-under-the-limit": source(lines("i = i * i + i / n;", 100) + "\na[i] = 0;"),
    "host-doubling": source("a[i * n] = 0;", host=lines("n = n + n;")),
    "fan-out": source("a[f60(i)] = 0;", helpers=fan_out("__device__", "return i;")),
    "host-fan-out": source("")
    + fan_out("", "k<<<4096, 100>>>(nullptr, i); return i;")
    + "\nint main(int n, char **) { return f60(n); }\n",
    "recursion": source(
        "a[odd(i)] = 0;",
        helpers="__device__ int odd(int);\n"
        "__device__ int even(int i) { return i ? odd(i - 1) + even(i - 2) : 0; }\n"
        "__device__ int odd(int i) { return i ? even(i - 1) : 1; }",
        host="if (n > 0) run(a, n - 1);",
    ),
    "template-recursion": source(
        "a[i] = 0;", helpers="template <int N> struct R : R<N + 1> {};\nR<0> r;"
    ),
    "nested-loops": source(lines("for (int j# = 0; j# < n; ++j#)", 200) + " a[i++] = 0;"),
    "self-include": "#include __FILE__\n#include __FILE__\n#ifndef ONCE\n#define ONCE\n"
    + source("")
    + "#endif\n",
}
