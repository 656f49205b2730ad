"""Try many edited copies of a program in one child, giving up on each as soon as it fails.

This child is given expected answers, so it runs only once the score is settled, and nothing that
is printed here is ever read. It reports only how far each check is from passing, from 0 to 1.
"""

from __future__ import annotations

import builtins
import io
import sys
from contextlib import suppress
from typing import Any

from grader.sandbox.loader import Loader, allow, load_apart
from grader.sandbox.values import compared_lines, matches, same_output
from grader.sandbox.watchdog import Job, Watchdog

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
    if matches(value, wanted, tolerance, exact_types):
        return 0
    if type(value) is not type(wanted):
        return 0.8
    return 0.5 if hasattr(wanted, "__len__") and len(value) == len(wanted) else 0.6


def output_distance(printed: str, expected: str, ignore_whitespace: bool) -> float:
    if same_output(expected, printed, ignore_whitespace):
        return 0
    given, wanted = (compared_lines(text, ignore_whitespace) for text in (printed, expected))
    missing = len(set(wanted) - set(given))
    return 0.3 + 0.5 * (missing + min(abs(len(given) - len(wanted)), 3)) / (len(wanted) + 3)


class Probe:
    def __init__(self, job: Job) -> None:
        self.job, self.spent = job, 0
        self.loader = Loader(job["pieces"], whole=False)
        builtins.open = open_or_input

    def distance(self, index: int) -> float:
        limit, steps, function, given, wanted, tolerance = self.job["checks"][index]
        stdin = io.BufferedReader(io.BytesIO(given.encode()))
        sys.stdin = io.TextIOWrapper(stdin, "utf-8", newline="\n")
        sys.stdout = stdout = io.StringIO(newline="\n")
        trips = allow(limit)
        try:
            if steps:
                value = self.loader.perform(steps, function)
                distance = value_distance(value, wanted, tolerance, self.job["exact_types"])
            else:
                with suppress(SystemExit):
                    self.loader.perform(None, call_main=self.job["call_main"])
                distance = output_distance(stdout.getvalue(), wanted, self.job["ignore_whitespace"])
        except MemoryError:
            self.loader.forget()
            distance = 1
            self.spent += STEPS_TO_RUN_OUT_OF_MEMORY
        except RecursionError:
            distance = 1
            self.spent += STEPS_TO_OVERFLOW_THE_STACK
        except BaseException as error:
            distance = 0.95 if isinstance(error, (NameError, AttributeError)) else 0.9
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
    probe = Probe(job)
    for file, piece, text, targets in job["candidates"]:
        watchdog.begin(SHARE_OF_LIMITS)
        distances = probe.attempt(targets) if probe.use(file, piece, text) else []
        watchdog.record("tried", probe.spent, distances)
        repaired = distances and piece >= 0 and not any(far for _, far in distances)
        if repaired or probe.spent > job["budget"]:
            return


def run_baseline(job: Job, watchdog: Watchdog) -> None:
    """Record each check's distance and steps on the program as it is, and the lines run."""
    probe, ran = Probe(job), set[tuple[str, int]]()
    vars(builtins)["__ran__"] = ran.add
    for index in job["order"]:
        watchdog.begin()
        ran.clear()
        probe.loader.forget()
        probe.spent = 0
        distance = probe.distance(index)
        lines = [(file, [n for own, n in ran if own == file]) for file in job["pieces"]]
        watchdog.record("covered", index, float(distance), probe.spent, lines)
