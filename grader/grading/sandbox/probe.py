"""Try many edited copies of a program in one child, giving up on each as soon as it fails.

This child is given expected answers, so it runs only once the score is settled, and nothing that
is printed here is ever read. It reports only how far each check is from passing, from 0 to 1.
"""

from __future__ import annotations

import builtins
import io
import sys
from contextlib import suppress
from types import CodeType
from typing import Any

from grader.grading.sandbox.claims import Claims
from grader.grading.sandbox.loader import allow, load_apart, loader_for
from grader.grading.sandbox.observe import exit_status
from grader.grading.sandbox.scratch import WorkFolder
from grader.grading.sandbox.testing import FileRun, prepare
from grader.grading.sandbox.values import compared_lines, matches, same_file, same_output
from grader.grading.sandbox.watchdog import Job, Watchdog

# A step is one trip round a loop. This is what other work costs, in steps.
STEPS_TO_COMPILE_A_CHARACTER, STEPS_TO_START = 4, 120
STEPS_TO_OVERFLOW_THE_STACK, STEPS_TO_RUN_OUT_OF_MEMORY = 10_000, 400_000
CHARACTERS_IN_A_STEP = 4  # Of output.
STEPS_TO_LOAD_A_TEST, STEPS_TO_OPEN_A_FILE = 1000, 500
STEPS_TO_CONFIRM = 12_000
MOST_HARM = 0.5  # In distance, over the checks that have been run so far.
SHARE_OF_LIMITS = 0.5
OPEN = builtins.open
CONTAINERS = (str, list, tuple, dict, set)


def value_distance(value: Any, wanted: Any, tolerance: float, exact_types: bool) -> float:
    if matches(value, wanted, tolerance, exact_types):
        return 0
    if type(value) is not type(wanted):
        return 0.8
    if type(wanted) in (list, tuple, str) and value == wanted[::-1]:
        return 0.3
    return 0.5 if hasattr(wanted, "__len__") and len(value) == len(wanted) else 0.6


def output_distance(printed: str, expected: str, ignore_whitespace: bool) -> float:
    if same_output(expected, printed, ignore_whitespace):
        return 0
    given, wanted = (compared_lines(text, ignore_whitespace) for text in (printed, expected))
    missing = len(set(wanted) - set(given))
    return 0.3 + 0.5 * (missing + min(abs(len(given) - len(wanted)), 3)) / (len(wanted) + 3)


def file_distance(got: bytes | None, wanted: bytes, ignore_whitespace: bool) -> float:
    if got is None:
        return 0.85
    if same_file(wanted, got, ignore_whitespace):
        return 0
    return max(0.3, output_distance(got.decode("latin-1"), wanted.decode("latin-1"), False))


class Probe:
    def __init__(self, job: Job) -> None:
        self.job, self.spent = job, 0
        self.loader, self.opened = loader_for(job), list[Any]()
        self.folder = WorkFolder(job["files"] | job["given"])
        self.claims, self.stdout = Claims({}, 0), io.StringIO()
        if any(kind == "test" for _, kind, _, _ in job["checks"]):
            prepare(job["libraries"])
        builtins.open = self.open

    def open(self, file: Any, *arguments: Any, **named: Any) -> Any:
        """Some programs open standard input again for themselves."""
        if file in (0, "/dev/stdin"):
            return sys.stdin
        self.opened.append(OPEN(file, *arguments, **named))
        return self.opened[-1]

    def close_files(self) -> None:
        self.spent += STEPS_TO_OPEN_A_FILE * len(self.opened)
        while self.opened:
            with suppress(Exception):
                self.opened.pop().close()

    def call(self, steps: CodeType, function: str, wanted: Any, tolerance: float) -> float:
        value = self.loader.perform(steps, function)
        return value_distance(value, wanted, tolerance, self.job["exact_types"])

    def script(self, code: CodeType, tolerance: float) -> float:
        """It leaves two lists: what it has `seen`, and what is `wanted`."""
        names, exact_types = self.loader.script_names(), self.job["exact_types"]
        exec(code, names)
        pairs = zip(names["seen"], names["wanted"])
        return max(value_distance(*pair, tolerance, exact_types) for pair in pairs)

    def program(
        self, argv: list[str], wanted: str, files: dict[str, bytes], status: int | None
    ) -> float:
        self.loader.argv, ended, loosely = argv, 0, self.job["ignore_whitespace"]
        try:
            self.loader.perform(None, call_main=self.job["call_main"])
        except SystemExit as error:
            ended = exit_status(error)
        distances = [output_distance(self.stdout.getvalue(), wanted, loosely)]
        if status is not None and ended != status:
            distances.append(0.3)
        self.close_files()
        written = dict(self.folder.written()) if files else {}
        distances += [file_distance(written.get(name), files[name], loosely) for name in files]
        return max(distances)

    def test(self, file: str, codes: dict[str, CodeType], names: list[str], opened: Any) -> float:
        errors: dict[str, Any] = {}

        def report(name: str, error: object, loaded: bool) -> None:
            errors[name] = error

        self.claims.opened, self.claims.passed = opened, 0
        self.spent += STEPS_TO_LOAD_A_TEST
        FileRun(self.loader, self.claims, lambda: None, report).run(file, codes, names)
        self.claims.taken()
        if isinstance(errors[names[-1]], AssertionError):  # Each assert that it got past counts.
            return 0.4 + 0.3 / (1 + self.claims.passed)
        if errors[names[-1]]:
            raise errors[names[-1]]
        return 0

    def distance(self, index: int) -> float:
        limit, kind, given, details = self.job["checks"][index]
        stdin = io.BufferedReader(io.BytesIO(given.encode()))
        sys.stdin = io.TextIOWrapper(stdin, "utf-8", newline="\n")
        sys.stdout = self.stdout = stdout = io.StringIO(newline="\n")
        trips = allow(limit)
        try:
            distance: float = getattr(self, kind)(*details)
        except MemoryError:
            self.loader.forget()
            distance = 1
            self.spent += STEPS_TO_RUN_OUT_OF_MEMORY
        except RecursionError:
            distance = 1
            self.spent += STEPS_TO_OVERFLOW_THE_STACK
        except BaseException as error:
            distance = 0.95 if isinstance(error, (NameError, AttributeError)) else 0.9
        self.close_files()
        if kind == "test" or self.job["writes"]:
            self.folder.restore()
        left, printed = trips.__length_hint__(), 0 if stdout.closed else stdout.tell()
        self.spent += limit - left + STEPS_TO_START + printed // CHARACTERS_IN_A_STEP
        return distance if left else 1

    def use(self, file: str, piece: int, text: str) -> bool:
        """Put the edited piece in place, or the solution's function if `piece` is negative."""
        original = self.job["pieces"]
        self.loader.forget()
        self.loader.pieces, self.loader.swapped = original, {}
        if piece < 0:
            self.loader.swapped = {text: load_apart(self.job["solution"]).function(text)}
            return True
        self.spent += STEPS_TO_COMPILE_A_CHARACTER * len(text)
        pieces = list(original[file])
        try:
            # This file's `from __future__` is inherited, so that annotations are never run.
            pieces[piece] = compile(text, file, "exec"), pieces[piece][1]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        self.loader.pieces = original | {file: pieces}
        return True

    def attempt(self, targets: list[int]) -> list[tuple[int, float]]:
        """Return the new distances, as far as they are known, or nothing if no target is nearer.

        A check that passed by luck may fail on the way to a repair.
        """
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
                if sum(far - before[other] for other, far in after.items()) > MOST_HARM:
                    break
        return [(index, float(distance)) for index, distance in after.items()]


def run_candidates(job: Job, watchdog: Watchdog) -> None:
    probe = Probe(job)
    for file, piece, text, targets in job["candidates"]:
        watchdog.begin(SHARE_OF_LIMITS)
        distances = probe.attempt(targets) if probe.use(file, piece, text) else []
        watchdog.record("tried", probe.spent, distances)
        repaired = distances and piece >= 0 and not any(far for _, far in distances)
        if repaired or probe.spent > job["budget"]:
            return


class LinesRun(dict[tuple[str, int], None]):
    """Looking a line up notes that it ran and, the first time, what the variables there hold."""

    def __init__(self) -> None:
        self.held: set[tuple[str, str, bool]] = set()  # Function, name, and whether a container.

    def __missing__(self, place: tuple[str, int]) -> None:
        self[place], frame = None, sys._getframe(1)
        for name, value in list(frame.f_locals.items()):
            if type(value) in (*CONTAINERS, int, float):
                self.held.add((frame.f_code.co_name, name, type(value) in CONTAINERS))


def run_baseline(job: Job, watchdog: Watchdog) -> None:
    """Record each check's distance and steps on the program as it is, and the lines run."""
    probe, ran = Probe(job), LinesRun()
    vars(builtins)["__ran__"] = ran.__getitem__
    for index in job["order"]:
        watchdog.begin()
        ran.clear()
        probe.loader.forget()
        probe.spent = 0
        distance = probe.distance(index)
        lines = [(file, [n for own, n in ran if own == file]) for file in job["pieces"]]
        watchdog.record("covered", index, float(distance), probe.spent, lines)
    watchdog.record("held", list(ran.held))
