"""Turn a submission into jobs for the runner, and the runner's records into endings."""

from __future__ import annotations

import ast
import signal
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass
from datetime import datetime, timezone
from posixpath import basename
from types import CodeType
from typing import Any, NamedTuple, TypeVar

from grader.grading.model.check import LIMITS, Ending, Frame
from grader.grading.model.verdict import Start
from grader.grading.run.packages import packages_for
from grader.grading.run.records import read_record
from grader.grading.runner import Runner
from grader.grading.sandbox.jobs import (
    OWN,
    REPEATABLE,
    SHARED,
    Allowance,
    Job,
    Pieces,
    RunAlone,
    RunAsserts,
    RunTests,
    Seconds,
    Task,
)
from grader.grading.sandbox.platforms import MEGABYTE, PROTECTIONS, killed_for_time
from grader.grading.sandbox.records import (
    Imported,
    Interrupted,
    NearLimit,
    Raised,
    Stack,
    Started,
    Stopped,
)
from grader.grading.source.program import Program, sets_a_seed
from grader.grading.source.source import Source

# The seconds that stops at a limit may take, before a function that has had one is left alone.
# Gradescope has half a processor, so that is four of its ten minutes.
PATIENCE = 120
USUAL_START = Start()

Record = TypeVar("Record")


class Run(NamedTuple):
    printed: str
    records: list[object]
    ending: Ending  # Of the child as a whole.
    start: Start = Start()  # How it turned out that the program has to be started.

    @property
    def early_ending(self) -> Ending:
        """Why a job stopped short. If nothing stopped it, the student's code must have exited."""
        return Ending("exit", "SystemExit") if self.ending == Ending() else self.ending

    def recorded(self, kind: type[Record]) -> list[Record]:
        return [record for record in self.records if isinstance(record, kind)]


@dataclass
class Tally:
    """What adds up over all the runs that make one score."""

    allowance: Allowance
    near_limit: bool = False
    protections: list[str] | None = None  # Those of the first run.


class ProgramRunner:
    """Runs the code of one submission. Nothing in it changes but its tally."""

    def __init__(
        self,
        runner: Runner,
        program: Program,
        start: Start = USUAL_START,
        tally: Tally | None = None,
        **limits: Any,
    ) -> None:
        """Any `limits` take the place of the assignment's own."""
        self.runner, self.assignment, self.program = runner, program.assignment, program
        self.start, self.limits = start, program.assignment.limits._replace(**limits)
        # check.pyz has no solution, and a student is waiting for it.
        patience = PATIENCE if self.assignment.solution else 0
        self.tally = tally or Tally(Allowance(runner.deadline, patience))
        shown = [case.input for case in self.assignment.cases if not case.hidden]
        self.sample = "".join(shown[:1]).replace("\r\n", "\n")  # For an import that reads input.
        # Looking for files takes time, and most assignments have none.
        has_files = bool(self.assignment.given) or any(c.written for c in self.assignment.cases)
        self.writes = self.assignment.output.files_written and has_files

    @property
    def bytes_to_write(self) -> int:
        return self.limits.output_kb * 1024 + sum(map(len, self.assignment.given.values()))

    def on(self, program: Program, start: Start = USUAL_START, **limits: Any) -> ProgramRunner:
        """Return a runner for another program, with a tally of its own."""
        return ProgramRunner(self.runner, program, start, **limits)

    def started(self, start: Start) -> ProgramRunner:
        """Return a runner that goes on from this one, and starts the program in that way."""
        return ProgramRunner(self.runner, self.program, start, self.tally, **self.limits._asdict())

    def allows(self, function: str) -> bool:
        return self.tally.allowance.allows(function)

    def charge(self, function: str, limits: Seconds, ending: Ending) -> None:
        self.tally.allowance.charge(function, limits, ending.detail == "waiting")

    def dice(self, under_tests: bool) -> str:
        if under_tests or not self.assignment.draws or not self.program.may_use_chance:
            return OWN
        return REPEATABLE if sets_a_seed(self.assignment) else SHARED

    @property
    def date(self) -> float | None:
        if not (self.assignment.clock and self.assignment.reads_date):
            return None
        return (
            datetime.fromisoformat(self.assignment.clock).replace(tzinfo=timezone.utc).timestamp()
        )

    def run(
        self,
        task: Task,
        stdin: str = "",
        steps: float = 1,
        hidden: bool = False,
        whole: bool = True,
        tests: Mapping[str, bytes] = {},
        with_pytest: bool = False,
        **changes: Any,
    ) -> Run:
        """Only a `hidden` run gets hidden data. Any `changes` are to fields of the job."""
        program = self.program
        files = files_beside(tests, program) if tests else program.files
        job = Job(
            task,
            pieces_for(program, whole),
            whole,
            files,
            {**self.assignment.data(hidden), **tests},
            program.restored,
            sorted(self.assignment.given_modules),
            steps,
            *self.limits[:4],
            # The files that it wrote are among its records, in hexadecimal.
            room=MEGABYTE + (4 * self.bytes_to_write if self.writes else 0),
            seed=0 if program.may_use_chance else None,
            dice=self.dice(isinstance(task, (RunTests, RunAlone, RunAsserts))),
            date=self.date,
            writes=self.writes,
            call_main=self.start.call_main,
        )._replace(**changes)
        packages = packages_for(self.assignment, with_pytest)
        status, printed, lines = self.runner.run(job, stdin, packages)
        records = list(map(read_record, lines))
        run = Run(printed.decode(errors="backslashreplace"), records, Ending(), self.start)
        if self.tally.protections is None:  # Student code can forge a record, so check each word.
            named = [name for started in run.recorded(Started)[:1] for name in started.protections]
            self.tally.protections = [name for name in PROTECTIONS if name in named]
        ending = self.ending_of(run, status, lines)
        stops = [ending, *(self.stopped(*one.stop) for one in run.recorded(Interrupted))]
        endless = sum(
            s.detail == "stuck" or s.kind in ("memory-limit", "output-limit") for s in stops
        )
        self.tally.near_limit |= len(run.recorded(NearLimit)) > endless
        return run._replace(ending=ending)

    def ending_of(self, run: Run, status: int, lines: list[bytes]) -> Ending:
        if stops := [stop for stop in run.recorded(Stopped) if stop.limit in LIMITS]:
            return self.stopped(*stops[0])
        if killed_for_time(status, lines):
            return Ending("timeout")
        if status < 0:
            return Ending("crash", "signal", signal.strsignal(-status) or "")
        return Ending()

    def run_imported(self, task: Task, steps: int, **job: Any) -> Run:
        """Run a task that imports the program. If that fails, import its definitions alone."""
        run = self.run(task, self.sample, steps + 1, whole=self.start.importable, **job)
        if run.recorded(Imported) or not self.start.importable:
            return run
        return self.started(self.start._replace(importable=False)).run_imported(task, steps, **job)

    def frames(self, stack: Stack) -> tuple[Frame, ...]:
        """Keep only what the source bears out, so that no frame can carry a hidden input."""
        frames = []
        for file, line, name in stack:
            if self.program.has_line(file, line):
                defined = f"def {name}(" in self.program.sources[file].text
                frames.append(Frame(file, line, name if defined else "<module>"))
        return tuple(frames)

    def raised(self, raised: Raised) -> Ending:
        if not raised.error:
            return Ending()
        kind = "exit" if raised.error == "SystemExit" else "crash"
        frames, values = self.frames(raised.stack), dict(raised.held)
        names = self.program.sources[frames[-1].file].read_on(frames[-1].line) if frames else []
        held = tuple((name, values[name]) for name in names if name in values)
        return Ending(kind, raised.error, raised.message, frames, held)

    def stopped(self, limit: str, detail: str, stacks: list[Stack]) -> Ending:
        samples = list(filter(None, map(self.frames, stacks)))
        if not samples:
            return Ending(limit, "", detail)
        frames = self.steady_loop(samples)
        if limit == "timeout" and not detail:
            detail = self.cause_of_timeout(frames[-1], samples) if frames else "slow"
        return Ending(limit, "", detail, frames or Counter(samples).most_common(1)[0][0])

    def steady_loop(self, samples: list[tuple[Frame, ...]]) -> tuple[Frame, ...]:
        """Return the frames down to the innermost while loop that every sample was inside."""

        def loops(frames: tuple[Frame, ...]) -> list[tuple[Frame, ...]]:
            return [
                (*frames[:depth], frame._replace(line=loop.lineno))
                for depth, frame in enumerate(frames)
                for loop in self.program.sources[frame.file].loops_at(frame.line)
                if isinstance(loop, ast.While)
            ]

        seen = Counter(loop[-1] for frames in samples for loop in loops(frames))
        steady = [loop for loop in loops(samples[-1]) if seen[loop[-1]] >= len(samples)]
        return steady[-1] if steady else ()

    def cause_of_timeout(self, loop: Frame, samples: list[tuple[Frame, ...]]) -> str:
        """A loop is stuck if it is often the innermost one. Else the work inside it may be slow."""
        innermost = 0
        for frames in samples:
            running = [
                (frame.file, inner.lineno)
                for frame in frames
                for inner in self.program.sources[frame.file].loops_at(frame.line)
            ]
            innermost += running[-1] == (loop.file, loop.line)
        return "outer loop" if 4 * innermost < len(samples) else "stuck"


def files_beside(tests: Container[str], program: Program) -> dict[str, bytes]:
    """A student's conftest.py or test file must not pass for the instructor's."""
    unused = {source.name for source in program.sources.values() if source not in program.parts}
    return {
        name: content
        for name, content in program.files.items()
        if name not in tests and name not in unused and basename(name) != "conftest.py"
    }


def pieces_for(program: Program, whole: bool) -> Pieces:
    return {part.name: pieces_to_import(part, whole) for part in program.parts}


def pieces_to_import(source: Source, whole: bool) -> list[tuple[CodeType, bool]]:
    """Return a file as the child's loader takes it: all of it, or its definitions alone."""
    return [(code, True) for code in ([source.code] if whole else source.definitions)]
