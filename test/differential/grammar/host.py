"""Ways for host code to change a variable behind the back of whoever reads the launch."""

from .plan import LINE, UNTILED, Constructs

CONSTRUCTS = Constructs()

# Each is its declarations, the statements that set `$` to 300 more, and the text of another file.
WRITES = {
    "host-pointer": ("", "int *alias = &$; *alias += 300;", ""),
    "host-reference": ("static void raise@(int &n) { n += 300; }", "raise@($);", ""),
    "host-lambda": ("", "auto raise = [&] { $ += 300; }; raise();", ""),
    "host-destructor": (
        "struct Raise { int &n; ~Raise() { n += 300; } };",
        "{ Raise raise{$}; }",
        "",
    ),
    "host-virtual-call": (
        "struct Idle { virtual void on(int &) {} };\n"
        "struct Busy : Idle { void on(int &n) override { n += 300; } };",
        "Busy busy; Idle &idle = busy; idle.on($);",
        "",
    ),
    "host-goto": ("", "int laps = 0; lap: if (laps++ < 3) { $ += 100; goto lap; }", ""),
    "host-memcpy": ("", "const int raised = $ + 300; memcpy(&$, &raised, sizeof raised);", ""),
    "host-callback": (
        "void visit@(void (*call)(void *), void *data);",
        "visit@([](void *data) { *(int *)data += 300; }, &$);",
        "void visit@(void (*call)(void *), void *data) { call(data); }",
    ),
    "escaped-pointer": (
        "void watch@(int *);\nvoid update@();",
        "const int kept = $; watch@(&$); $ = kept; update@();",
        "static int *watched;\nvoid watch@(int *n) { watched = n; }\n"
        "void update@() { *watched += 300; }",
    ),
    "pointer-in-global": (
        "int *target@;\nvoid apply@();",
        "target@ = &$; apply@();",
        "extern int *target@;\nvoid apply@() { *target@ += 300; }",
    ),
    "global-in-other-file": (
        "int extra@ = 0;\nvoid configure@();",
        "configure@(); $ += extra@;",
        "extern int extra@;\nvoid configure@() { extra@ = 300; }",
    ),
    "global-set-before-main": (
        "static int early = 0;\nstatic struct Early { Early() { early = 300; } } beforeMain;",
        "$ += early;",
        "",
    ),
    "static-local": (
        "static int calls@() { static int count = 0; return 300 * count++; }",
        "calls@(); $ += calls@();",
        "",
    ),
    "host-library-callback": (
        '#include "host_library.h"',
        "thrice([&] { $ += 100; });",
        "",
    ),
    "host-text-under-ifdef": ("", "#ifdef RAISED\n$ += 300;\n#endif", ""),
}
PLAIN = ("host-pointer", "host-reference", "host-lambda")


def write(p, name, variable):
    """Returns the statements, having added all that they need."""
    declarations, statements, other_file = WRITES[name]
    p.host_top += declarations.splitlines()
    if other_file:
        p.add_file("settings.cu", other_file)
    if "host_library.h" in declarations:
        thrice = "template <class F> void thrice(F f) { f(); f(); f(); }"
        p.add_file("host_library.h", "#pragma once", "#pragma GCC system_header", thrice)
    if "RAISED" in statements:
        p.flags.append("-DRAISED")
    return statements.replace("$", variable).splitlines()


def hide_factor(p, name, harmful):
    """While the factor is taken for 0, the kernel seems not to use the value."""
    p.parameters["factor"] = "int "
    p.setup += ["int factor = 0;", *write(p, name, "factor")]
    p.work.append(f"v += factor * {p.value(harmful)};")


for name in WRITES:
    CONSTRUCTS.add(UNTILED, claims="write", plain=name in PLAIN, name=name)(
        lambda p, harmful, name=name: hide_factor(p, name, harmful)
    )


@CONSTRUCTS.add((LINE,), claims="write guard grid load")
def hidden_bound(p, harmful):
    """If the bound outgrows the grid, the last block decides how much is written."""
    p.parameters["end"], p.x.guard = "int ", "x < end"
    p.count += " + 300"
    p.setup += ["int end = w;", *write(p, p.pick(*WRITES), "end")]
    if not harmful:
        p.x.blocks_text = "(end + {t} - 1) / {t}"
