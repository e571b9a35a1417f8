#!/usr/bin/env python3
"""Times the editor's diagnostics after an edit, against one clang-tidy check on the same file."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from timing import common_options, lint_command, tidy_command, timed


class Editor:
    def __init__(self, command: list[str | Path]) -> None:
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.send("initialize", {"capabilities": {}}, id=1)
        self.receive()
        self.send("initialized", {})

    def send(self, method: str, params: object, **more: int) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Any:
        assert self.server.stdout
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(length))

    def time(self, method: str, params: object) -> tuple[float, list[str]]:
        """The seconds until the diagnostics come, and their rules."""
        start = time.perf_counter()
        self.send(method, params)
        diagnostics = self.receive()["params"]["diagnostics"]
        seconds = time.perf_counter() - start
        for diagnostic in diagnostics:
            if "code" not in diagnostic:
                sys.exit(f"the linter failed: {diagnostic['message']}")
        return seconds, [diagnostic["code"] for diagnostic in diagnostics]

    def quit(self) -> None:
        self.send("shutdown", None, id=2)
        self.send("exit", None)
        self.server.communicate()


def measure(file: Path, options: argparse.Namespace) -> tuple[float, float, float]:
    """The seconds to open the file, and the medians for an edit and for clang-tidy."""
    editor = Editor(lint_command(options, "--lsp"))
    text, name = file.read_text(errors="replace"), {"uri": file.resolve().as_uri()}
    opening, rules = editor.time(
        "textDocument/didOpen",
        {"textDocument": name | {"languageId": "cuda", "version": 0, "text": text}},
    )
    edits, tidies = [], []
    # In turns, so that other load on the machine weighs on both alike.
    for version in range(1, options.runs + 1):
        seconds, again = editor.time(
            "textDocument/didChange",
            {
                "textDocument": name | {"version": version},
                "contentChanges": [{"text": f"{text}\nint edit{version};\n"}],
            },
        )
        if again != rules:
            sys.exit(f"{file}: an idle edit changed the findings from {rules} to {again}")
        edits.append(seconds)
        tidies.append(timed(tidy_command(options, [file]), statuses=[0]).wall)
    editor.quit()
    return opening, statistics.median(edits), statistics.median(tidies)


def main() -> None:
    parser = common_options(__doc__, runs=5)
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()

    print(f"{'file':32}{'open ms':>9}{'edit ms':>9}{'clang-tidy ms':>15}{'ratio':>7}")
    ratios = []
    for file in options.files:
        opening, edit, tidy = measure(file, options)
        ratios.append(tidy / edit)
        print(f"{file.name:32}{1e3 * opening:9.0f}{1e3 * edit:9.0f}", end="")
        print(f"{1e3 * tidy:15.0f}{ratios[-1]:7.1f}")
    print(f"ratio: median {statistics.median(ratios):.1f}, least {min(ratios):.1f}")


if __name__ == "__main__":
    main()
