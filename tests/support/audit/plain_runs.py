"""An assignment's checks, read from its folder and run under plain Python. Nothing of grader/."""

import ast
import json
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

WATCHED = Path(__file__).with_name("watched.py")
ROOT = Path(__file__).resolve().parents[3]
SHARED_CASES = {"wordsearch": "test", "wordgrid": "grid", "wordframe": "frame"}


class Check(NamedTuple):
    name: str
    function: str  # Nothing, for a case.
    code: str  # For a case, its input.
    expected: str
    argv: tuple = ()


def one_test(source, name):
    """Return code that runs a test function, or one of the asserts of a function or a script."""
    if "." in name:
        owner, method = name.split(".")
        return f"{source}\n{owner}({method!r}).debug()"
    body = ast.parse(source).body
    _, function, number = re.fullmatch(r"((.*?)(?:__| )(\d+))?.*", name).groups()
    steps = body if function == "assert" else []
    steps = steps or next(
        top.body for top in body if getattr(top, "name", "") == (function or name)
    )
    if number:
        own = [step for step in steps if isinstance(step, ast.Assert)][int(number) - 1]
        steps = [s for s in steps[: steps.index(own)] if not isinstance(s, ast.Assert)] + [own]
    before = [] if function == "assert" else [t for t in body if not isinstance(t, ast.Assert)]
    return "\n".join(map(ast.unparse, [*before, *steps]))


def cases_in(folder, with_hidden):
    places = ["public", "hidden"] if with_hidden else ["public"]
    outputs = [path for place in places for path in sorted((folder / place).glob("*.out"))]
    if folder.parent == ROOT / "assignments":
        outputs += sorted((ROOT / "tests_out").glob(f"{SHARED_CASES[folder.name]}*.out"))
    for output in outputs:
        given = Path(str(output.with_suffix(".in")).replace("tests_out", "tests_in"))
        arguments = output.with_suffix(".args")
        argv = shlex.split(arguments.read_text()) if arguments.exists() else []
        text = given.read_bytes().decode() if given.exists() else ""
        yield Check(output.stem, "", text, output.read_text(), tuple(argv))


def checks_in(folder, with_hidden):
    settings = tomllib.loads((folder / "assignment.toml").read_text())
    checks, module = list(cases_in(folder, with_hidden)), settings["program"].removesuffix(".py")
    for name, table in settings.get("functions", {}).items():
        rows = table.get("calls", []) + table.get("tests", []) if isinstance(table, dict) else []
        for number, row in enumerate((r for r in rows if with_hidden or not r.get("hidden")), 1):
            if "test" in row:
                file, _, test = row["test"].partition("::")
                code, expected = one_test((folder / "checks" / file).read_text(), test), "None"
            else:
                code = f"from {module} import *\nresult = {name}(*{row['args']!r})"
                expected = repr(row["returns"])
            checks.append(Check(f"{name} {number}", name, code, expected))
    return settings["program"], {check.name: check for check in checks}


def definitions_of(text):
    """Blank whatever would run something on import. Every line keeps its number."""
    lines = text.split("\n")
    for top in ast.parse(text).body:
        defines = isinstance(top, (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom))
        calls = any(isinstance(node, ast.Call) for node in ast.walk(top))
        if not defines and (calls or not isinstance(top, ast.Assign)):
            lines[top.lineno - 1 : top.end_lineno] = [""] * (top.end_lineno - top.lineno + 1)
    return "\n".join(lines)


class PlainRuns:
    def __init__(self, program, checks, files):
        self.program, self.checks, self.files, self.done = program, checks, files, {}

    def in_folder(self, files, command, given=""):
        with tempfile.TemporaryDirectory() as home:
            inputs = {f"{c.name}.in": c.code for c in self.checks.values() if not c.function}
            for name, text in (inputs | files).items():
                Path(home, name).write_bytes(text.encode())
            script = f"ulimit -t 4 -v 999999 -f 8000; {{ {command}\n}} > .out 2> .err"
            script = script.replace("python3", shlex.quote(sys.executable) + " -S", 1)
            subprocess.run(["bash", "-c", script], cwd=home, input=given.encode())
            texts = (Path(home, name) for name in (".out", ".err", ".seen"))
            return [
                path.read_bytes().decode(errors="replace") if path.exists() else ""
                for path in texts
            ]

    def seen(self, check):
        """Return what a check does. A function is tried on the student's definitions alone."""
        if check not in self.done:
            files, what = self.files, [self.program, *check.argv]
            if check.function:
                files, what = {n: definitions_of(t) for n, t in files.items()}, ["-c", check.code]
            command = shlex.join(["python3", str(WATCHED), ".seen", *what])
            out, _, seen = self.in_folder(files, command, "" if check.function else check.code)
            lost = {"error": "TimeoutError", "calls": [], "entered": [], "prompts": [], "value": ""}
            self.done[check] = (json.loads(seen) if seen.endswith("}") else lost) | {"out": out}
        return self.done[check]

    def outcome(self, check):
        seen = self.seen(check)
        return seen["error"], seen["value"] if check.function else seen["out"]

    def passes(self, check):
        return self.outcome(check) == ("", check.expected)

    def of(self, function):
        return [check for check in self.checks.values() if check.function == function]

    def on(self, files):
        return PlainRuns(self.program, self.checks, files)
