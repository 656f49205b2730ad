"""Try many edited copies of a program in one child, giving up on each as soon as it fails.

This child is given expected answers, so it runs only once the score is settled, and nothing that
is printed here is ever read. It reports only how far each check is from passing, from 0 to 1.
"""

from __future__ import annotations

import builtins
import io
import marshal
import sys
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from grader.sandbox.loader import OwnModules, find_function, load_apart, module_name, new_module
from grader.sandbox.steps import allow, compiled, compiled_with_marks
from grader.sandbox.values import matches
from grader.sandbox.watchdog import Job, Watchdog

# A file's top-level statements: each one's code, and whether it only defines something.
Pieces = dict[str, list[tuple[CodeType, bool]]]

# A step is one trip round a loop. This is what other work costs, in steps.
STEPS_TO_COMPILE_A_CHARACTER, STEPS_TO_START = 4, 120
STEPS_TO_OVERFLOW_THE_STACK, STEPS_TO_RUN_OUT_OF_MEMORY = 10_000, 400_000
CHARACTERS_IN_A_STEP = 4  # Of output.
STEPS_TO_CONFIRM = 12_000
SHARE_OF_LIMITS = 0.5
OPEN = builtins.open


def open_or_input(file: Any, *arguments: Any, **named: Any) -> Any:
    """Some programs open standard input again for themselves."""
    return sys.stdin if file in (0, "/dev/stdin") else OPEN(file, *arguments, **named)


def value_distance(value: Any, wanted: Any, tolerance: float, exact_types: bool) -> float:
    if matches(value, wanted, tolerance) and not (exact_types and type(value) is not type(wanted)):
        return 0
    if type(value) is not type(wanted):
        return 0.8
    return 0.5 if hasattr(wanted, "__len__") and len(value) == len(wanted) else 0.6


def output_distance(printed: str, expected: str, ignore_whitespace: bool) -> float:
    given, wanted = (text.replace("\r\n", "\n").split("\n") for text in (printed, expected))
    if ignore_whitespace:
        given, wanted = (
            ["".join(t.split()) for t in lines if t.strip()] for lines in (given, wanted)
        )
    if given in (wanted, [*wanted, ""]) and (given == wanted or wanted[-1:] != [""]):
        return 0
    missing = len(set(wanted) - set(given))
    return 0.3 + 0.5 * (missing + min(abs(len(given) - len(wanted)), 3)) / (len(wanted) + 3)


class PieceModules(OwnModules):
    def __init__(self, pieces: Pieces) -> None:
        super().__init__({file: code[0][0] for file, code in pieces.items() if code})
        self.pieces, self.whole = pieces, True
        self.swapped: dict[str, Any] = {}

    def exec_module(self, module: ModuleType) -> None:
        self.run(f"{module.__name__}.py", vars(module))

    def run(self, file: str, names: dict[str, Any]) -> None:
        for code, is_definition in self.pieces[file]:
            try:
                if self.whole or is_definition:
                    exec(code, names)
            except Exception:
                if self.whole:
                    raise
            for name in self.swapped:
                if name in names:
                    names[name] = self.swapped[name]


class Probe:
    def __init__(
        self, job: Job, watchdog: Watchdog, compiler: Callable[[str, str], CodeType]
    ) -> None:
        self.job, self.watchdog, self.spent = job, watchdog, 0
        self.original = {
            file: [
                (compiler("\n" * (line - 1) + text, file), defines) for line, text, defines in own
            ]
            for file, own in job["pieces"].items()
        }
        self.loader = PieceModules(self.original)
        self.loader.install()
        self.modules: list[ModuleType] = []
        builtins.open = open_or_input

    def load(self, name: str, whole: bool) -> ModuleType:
        for file in self.original:
            sys.modules.pop(module_name(file), None)
        self.loader.whole = whole
        module = new_module(name, self.job["program"])
        self.loader.run(self.job["program"], vars(module))
        return module

    def call(self, name: str, arguments: bytes, wanted: Any, tolerance: float) -> float:
        if not self.modules:
            self.modules = [self.load(module_name(self.job["program"]), whole=False)]
            self.modules += [__import__(module_name(file)) for file in list(self.loader.codes)[1:]]
        value = find_function(self.modules, name)(*marshal.loads(arguments))
        return value_distance(value, wanted, tolerance, self.job["exact_types"])

    def case(self, given: str, expected: str) -> float:
        self.modules = []
        stdin = io.BufferedReader(io.BytesIO(given.encode()))
        sys.stdin, stdout = io.TextIOWrapper(stdin, "utf-8", newline="\n"), sys.stdout
        try:
            module = self.load("__main__", whole=True)
            if self.job["call_main"]:
                module.main()
        except SystemExit:
            pass
        return output_distance(stdout.getvalue(), expected, self.job["ignore_whitespace"])  # type: ignore[union-attr]

    def distance(self, index: int) -> float:
        limit, is_call, *details = self.job["checks"][index]
        sys.stdin, sys.stdout = io.StringIO(), io.StringIO(newline="\n")
        trips, stdout = allow(limit), sys.stdout
        try:
            distance = self.call(*details) if is_call else self.case(*details)
        except MemoryError:
            self.modules, distance = [], 1
            self.spent += STEPS_TO_RUN_OUT_OF_MEMORY
        except RecursionError:
            distance = 1
            self.spent += STEPS_TO_OVERFLOW_THE_STACK
        except BaseException as error:
            distance = 0.95 if isinstance(error, (NameError, AttributeError)) else 0.9
        left = trips.__length_hint__()
        self.spent += (
            limit
            - left
            + STEPS_TO_START
            + (0 if stdout.closed else stdout.tell() // CHARACTERS_IN_A_STEP)
        )
        return distance if left else 1

    def use(self, file: str, piece: int, text: str) -> bool:
        """Put the edited piece in place, or the solution's function if `piece` is negative."""
        self.modules, self.loader.pieces, self.loader.swapped = [], self.original, {}
        if piece < 0:
            self.loader.swapped = {text: find_function(load_apart(self.job["solution"]), text)}
            return True
        self.spent += STEPS_TO_COMPILE_A_CHARACTER * len(text)
        pieces = list(self.original[file])
        try:
            pieces[piece] = compiled(text, file), pieces[piece][1]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        self.loader.pieces = self.original | {file: pieces}
        return True

    def attempt(self, targets: list[int]) -> list[tuple[int, float]]:
        """Return the new distances, or nothing if no target is nearer or a passing check fails."""
        before = self.job["distances"]
        after = {index: self.distance(index) for index in targets}
        if not any(after[index] < before[index] for index in targets):
            return []
        enough = self.spent + STEPS_TO_CONFIRM
        for index in self.job["order"]:
            if self.spent > enough and any(after.values()):
                break
            if index not in after:
                after[index] = self.distance(index)
                if after[index] and not before[index]:
                    return []
        return [(index, float(distance)) for index, distance in after.items()]


def run_candidates(job: Job, watchdog: Watchdog) -> None:
    probe = Probe(job, watchdog, compiled)
    for file, piece, text, targets in job["candidates"]:
        watchdog.begin(SHARE_OF_LIMITS)
        distances = probe.attempt(targets) if probe.use(file, piece, text) else []
        watchdog.record("tried", probe.spent, distances)
        repaired = distances and piece >= 0 and not any(far for _, far in distances)
        if repaired or probe.spent > job["budget"]:
            return


def run_baseline(job: Job, watchdog: Watchdog) -> None:
    """Record each check's distance and steps on the program as it is, and the lines run."""
    probe, ran = Probe(job, watchdog, compiled_with_marks), set[tuple[str, int]]()
    vars(builtins)["__ran__"] = ran.add
    for index in job["order"]:
        watchdog.begin()
        ran.clear()
        probe.spent, probe.modules = 0, []
        distance = probe.distance(index)
        lines = [(file, [n for own, n in ran if own == file]) for file in probe.original]
        watchdog.record("covered", index, float(distance), probe.spent, lines)
