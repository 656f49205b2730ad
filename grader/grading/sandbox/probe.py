"""Try many edited copies of a program in one child, giving up on each as soon as it fails.

This child is given expected answers, so it runs only once the score is settled, and nothing that
is printed here is ever read. It reports only how far each check is from passing, from 0 to 1.
"""

from __future__ import annotations

import builtins
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from grader.grading.sandbox import jobs
from grader.grading.sandbox.distances import (
    CRASHED,
    ENDLESS,
    file_distance,
    output_distance,
    value_distance,
)
from grader.grading.sandbox.loader import Loader, allow, load_apart, load_libraries
from grader.grading.sandbox.observe import exit_status
from grader.grading.sandbox.records import Attempted, Covered, Held
from grader.grading.sandbox.repeatable import restart
from grader.grading.sandbox.rerun import Rerun
from grader.grading.sandbox.scratch import WorkFolder
from grader.grading.sandbox.values import (
    with_floats_of,
)
from grader.grading.sandbox.watchdog import Watchdog

if TYPE_CHECKING:
    pass

# A step is one trip round a loop. This is what other work costs, in steps.
STEPS_TO_COMPILE_A_CHARACTER, STEPS_TO_START = 4, 120
STEPS_TO_OVERFLOW_THE_STACK, STEPS_TO_RUN_OUT_OF_MEMORY = 10_000, 400_000
CHARACTERS_IN_A_STEP = 4  # Of output.
STEPS_TO_LOAD_A_TEST, STEPS_TO_OPEN_A_FILE = 1000, 500
STEPS_TO_CONFIRM = 12_000
MOST_HARM = 0.5  # In distance, over the checks that have been run so far.
OPEN = builtins.open
CONTAINERS = (str, list, tuple, dict, set)


def refuse_processes(event: str, arguments: object) -> None:
    """Another Python would run the file on the disk, which has none of the edits."""
    if event in ("subprocess.Popen", "os.system"):
        raise OSError("an edited copy cannot be started")


class Probe:
    def __init__(self, probing: jobs.Probing, watchdog: Watchdog) -> None:
        self.probing, self.watchdog, self.job, self.spent = probing, watchdog, watchdog.job, 0
        self.loader, self.opened = Loader(self.job), list[Any]()
        self.folder, self.stdout = WorkFolder(watchdog.files), io.StringIO()
        self.tests = Rerun(probing.tests, self.loader) if probing.tests else None

    def start(self, work: Callable[[], None]) -> None:
        """Tests that need pytest can be run only inside its session."""
        self.watchdog.rest()
        if self.tests:
            load_libraries(self.tests.task.libraries)
        builtins.open = self.open
        sys.addaudithook(refuse_processes)
        if self.tests and self.tests.task.collected:
            self.tests.collect(work)
        else:
            work()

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

    def call(self, check: jobs.ProbedCall) -> float:
        self.loader.import_all()
        value = self.loader.call(check.function, check.code)
        return value_distance(value, check.returns, check.tolerance, self.probing.exact_types)

    def script(self, check: jobs.ProbedScript) -> float:
        names, exact_types = self.loader.script_names(), self.probing.exact_types
        exec(check.code, names)
        pairs = zip(names["seen"], names["wanted"])
        return max(value_distance(*pair, check.tolerance, exact_types) for pair in pairs)

    def case(self, check: jobs.ProbedCase) -> float:
        ended, loosely = 0, self.probing.ignore_whitespace
        sys.stdin = io.TextIOWrapper(io.BytesIO(check.input.encode()), "utf-8", newline="\n")
        try:
            self.loader.run(check.argv, self.job.call_main)
        except SystemExit as error:
            ended = exit_status(error)
        printed = with_floats_of(check.expected, self.stdout.getvalue(), self.probing.tolerance)
        distances = [output_distance(printed, check.expected, loosely)]
        if check.status is not None and ended != check.status:
            distances.append(0.3)
        self.close_files()
        written = dict(self.folder.written()) if check.written else {}
        for name, wanted in check.written.items():
            distances.append(file_distance(written.get(name), wanted, loosely))
        return max(distances)

    def test(self, check: jobs.ProbedTest) -> float:
        assert self.tests
        self.spent += STEPS_TO_LOAD_A_TEST
        errors = self.tests.run(check)
        if not errors:
            return 0
        if isinstance(errors[0], AssertionError) or hasattr(errors[0], "got"):
            return 0.4 + 0.3 / (1 + self.tests.asserts_passed)  # Each that it got past counts.
        raise errors[0]

    def distance(self, index: int) -> float:
        check, limit = self.probing.checks[index], self.probing.trips[index]
        sys.stdin = io.StringIO()
        sys.stdout = self.stdout = stdout = io.StringIO(newline="\n")
        trips = allow(limit)
        restart()
        try:
            distance = MEASURES[type(check)](self, check)
        except MemoryError:
            self.loader.forget()
            distance = ENDLESS
            self.spent += STEPS_TO_RUN_OUT_OF_MEMORY
        except RecursionError:
            distance = ENDLESS
            self.spent += STEPS_TO_OVERFLOW_THE_STACK
        except BaseException as error:
            distance = 0.95 if isinstance(error, (NameError, AttributeError)) else CRASHED
        self.close_files()
        if self.tests or self.job.writes:
            self.folder.restore()
        left, printed = trips.__length_hint__(), 0 if stdout.closed else stdout.tell()
        self.spent += limit - left + STEPS_TO_START + printed // CHARACTERS_IN_A_STEP
        return float(distance) if left else ENDLESS

    def use(self, candidate: jobs.Candidate, solution: jobs.Pieces) -> bool:
        """Put the edited piece in place, or the solution's function. Return whether it compiles."""
        (file, piece, text, _), original = candidate, self.job.pieces
        self.watchdog.begin()
        self.loader.forget()
        self.loader.pieces, self.loader.swapped = original, {}
        if piece < 0:
            self.loader.swapped = {text: load_apart(self.job, solution).function(text)}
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

    def attempt(self, targets: list[int], before: dict[int, float]) -> dict[int, float]:
        """Return the new distances, as far as they are known, or nothing if no target is nearer.

        A check that passed by luck may fail on the way to a repair.
        """
        after = {index: self.distance(index) for index in targets}
        if not any(after[index] < before[index] for index in targets):
            return {}
        enough = self.spent + STEPS_TO_CONFIRM
        for index in before:
            if self.spent > enough and any(after.values()):
                break
            if index not in after:
                after[index] = self.distance(index)
                if sum(far - before[other] for other, far in after.items()) > MOST_HARM:
                    break
        return after

    def try_repairs(self, task: jobs.TryRepairs) -> None:
        for candidate in task.candidates:
            compiles = self.use(candidate, task.solution)
            distances = self.attempt(candidate.targets, task.distances) if compiles else {}
            self.watchdog.record(Attempted(self.spent, list(distances.items())))
            repaired = distances and candidate.piece >= 0 and not any(distances.values())
            if repaired or self.spent > task.budget:
                return

    def try_mutants(self, task: jobs.TryMutants) -> None:
        for candidate in task.candidates:
            distances, compiles = [], self.use(candidate, {})
            for index in candidate.targets if compiles else ():
                self.watchdog.begin()
                distances.append((index, self.distance(index)))
                if distances[-1][1] == ENDLESS or (distances[-1][1] and not task.every_check):
                    break
            self.watchdog.record(Attempted(self.spent, distances, compiles))

    def cover(self, task: jobs.Cover, ran: LinesRun) -> None:
        """Record each check's distance and steps on the program as it is, and the lines run."""
        for index in task.order:
            self.watchdog.begin()
            ran.clear()
            self.loader.forget()
            self.spent = 0
            distance = self.distance(index)
            self.watchdog.record(Covered(distance, self.spent, list(ran)))
        self.watchdog.record(Held(list(ran.held)))


MEASURES: dict[type, Callable[[Probe, Any], float]] = {
    jobs.ProbedCase: Probe.case,
    jobs.ProbedCall: Probe.call,
    jobs.ProbedScript: Probe.script,
    jobs.ProbedTest: Probe.test,
}


class LinesRun(dict[tuple[str, int], None]):
    """Looking a line up notes that it ran and, the first time, what the variables there hold."""

    def __init__(self) -> None:
        self.held: set[tuple[str, str, bool]] = set()  # Function, name, and whether a container.

    def __missing__(self, place: tuple[str, int]) -> None:
        self[place], frame = None, sys._getframe(1)
        for name, value in list(frame.f_locals.items()):
            if type(value) in (*CONTAINERS, int, float):
                self.held.add((frame.f_code.co_name, name, type(value) in CONTAINERS))


def cover(task: jobs.Cover, watchdog: Watchdog) -> None:
    probe, ran = Probe(task.probing, watchdog), LinesRun()
    vars(builtins)["__ran__"] = ran.__getitem__
    probe.start(partial(probe.cover, task, ran))


def try_repairs(task: jobs.TryRepairs, watchdog: Watchdog) -> None:
    probe = Probe(task.probing, watchdog)
    probe.start(partial(probe.try_repairs, task))


def try_mutants(task: jobs.TryMutants, watchdog: Watchdog) -> None:
    probe = Probe(task.probing, watchdog)
    probe.start(partial(probe.try_mutants, task))
