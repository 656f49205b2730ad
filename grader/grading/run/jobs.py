"""Turn a submission into jobs for the runner, and the runner's records into endings."""

from __future__ import annotations

import ast
import json
import signal
from collections import Counter
from functools import cache, partial
from types import CodeType
from typing import Any, NamedTuple

from grader.grading.model.check import LIMITS, Ending, Frame
from grader.grading.runner import Runner
from grader.grading.sandbox.platforms import MEGABYTE, killed_for_time
from grader.grading.source.parsing import Source, lines_of_node
from grader.grading.source.program import Program

# After this many runs of one function or program hit a limit, the rest are skipped.
MOST_STOPS = 2
MOST_RECORDS = 2000
LONGEST_RECORD = MEGABYTE // 2  # Unless its job is given more room.
SKIPPED = "skipped, as two earlier runs were stopped at a limit"

Record = tuple[Any, ...]
Stack = list[tuple[str, int, str]]
STACK = [(str, int, str)]
CLAIM = (int, bool, [(str, str)], [str], [int])
SHAPES: dict[str, Record] = {
    "started": ([str],),
    "imported": (),
    "missing": (),
    "enough": (),
    "observed": (str, str, str),
    "left": (int, [(str, bytes)]),
    "raised": (str, str, STACK),
    "stopped": (str, str, [STACK]),
    "asserts": ([(int, bool, [(str, str)])], [(int, str)]),
    "trial": (str,),
    "origins": ([(str, str, int, str)],),
    "covered": (int, float, int, [(str, [int])]),
    "held": ([(str, str, bool)],),
    "tried": (int, [(int, float)]),
    "tested": (str, str, [CLAIM], str, str, [int], str, float, float),
    "traced": (str, [str], [str], [(str, str, str, int)], [int]),
    "explored": ((str, str, int), int, [int], str, [(int, str)]),
    "values": ([(int, [str])],),
    "told": (int,),
    "found": ([str],),
    "row": (),
}


def shaped(value: Any, shape: Any) -> Any:
    """Return a value from JSON with the tuples and bytes of its shape, or raise ValueError."""
    if isinstance(shape, type) and isinstance(value, shape):
        return value
    if shape is bytes and isinstance(value, str):
        return bytes.fromhex(value)
    if isinstance(shape, list) and isinstance(value, list):
        return [shaped(item, shape[0]) for item in value]
    if isinstance(shape, tuple) and isinstance(value, list) and len(value) == len(shape):
        return tuple(map(shaped, value, shape))
    raise ValueError("it has another shape")


def read_literal(text: str) -> tuple[bool, Any]:
    """Return whether the text is a Python literal, and its value."""
    try:
        return True, ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return False, None


def read_record(line: bytes, longest: int = LONGEST_RECORD) -> Record | None:
    """Student code can write anything here, so take only plain values in a shape that we know."""
    try:
        kind, *fields = json.loads(line[:longest])
        return (kind, *shaped(fields, SHAPES[kind]))
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


class Run(NamedTuple):
    printed: str
    records: list[Record]
    ending: Ending  # Of the child as a whole.

    @property
    def early_ending(self) -> Ending:
        """Why a job stopped short. If nothing stopped it, the student's code must have exited."""
        return Ending("exit", "SystemExit") if self.ending == Ending() else self.ending

    def recorded(self, kind: str) -> list[Record]:
        return [record[1:] for record in self.records if record[0] == kind]


class ProgramRunner:
    """Runs the code of one submission."""

    def __init__(self, runner: Runner, program: Program, **limits: Any) -> None:
        """Any `limits` take the place of the assignment's own."""
        self.runner, self.assignment, self.program = runner, program.assignment, program
        self.limits = program.assignment.limits._replace(**limits)
        self.protections: list[str] | None = None
        shown = [case.input for case in self.assignment.cases if not case.hidden]
        self.sample = "".join(shown[:1]).replace("\r\n", "\n")  # For an import that reads input.
        self.importable = True
        self.call_main = False  # Whether we call main for a program that never does.
        self.stuck_lines: set[tuple[str, int]] = set()  # Of loops that have used up a whole run.
        self.other_seed = 0  # To find out what depends on chance.
        # Looking for files takes time, and most assignments have none.
        cases, output = self.assignment.cases, self.assignment.output
        self.writes = output.files_written and any(
            self.assignment.given or c.written for c in cases
        )

    @property
    def bytes_to_write(self) -> int:
        return self.limits.output_kb * 1024 + sum(map(len, self.assignment.given.values()))

    def on(self, program: Program, **limits: Any) -> ProgramRunner:
        return ProgramRunner(self.runner, program, **limits)

    def run(self, kind: str, stdin: str, steps: int = 1, **details: object) -> Run:
        job: dict[str, Any] = {
            "kind": kind,
            "steps": steps,
            "random": self.program.may_use_chance,
            "other_seed": self.other_seed,
            "given": dict(self.assignment.given),
            "writes": self.writes,
            # For its records. The files that it wrote are among them, in hexadecimal.
            "room": MEGABYTE + (4 * self.bytes_to_write if self.writes else 0),
            "stuck_lines": self.stuck_lines if self.limits.repeat_seconds else set(),
            "limits": tuple(self.limits),
            "files": self.program.files,
            "pieces": pieces_for(self.program, whole=True),
            "whole": True,
            "call_main": self.call_main,
            **details,
        }
        status, printed, lines = self.runner.run(job, stdin)
        # A job of many inputs repeats itself, and reading a record takes longer than making it.
        read = cache(partial(read_record, longest=job["room"] - MEGABYTE + LONGEST_RECORD))
        records = list(filter(None, map(read, lines[: 3 * steps + MOST_RECORDS])))
        started = records.pop(0)[1] if records and records[0][0] == "started" else []
        if self.protections is None:  # Only from the first run, which is never a hidden one.
            self.protections = started
        stop = next((r for r in records if r[0] == "stopped" and r[1] in LIMITS), None)
        if stop:
            ending = self.stopped(*stop[1:])
        elif killed_for_time(status, lines):
            ending = Ending("timeout")
        elif status < 0:
            ending = Ending("crash", "signal", signal.strsignal(-status) or "")
        else:
            ending = Ending()
        return Run(printed.decode(errors="backslashreplace"), records, ending)

    def run_imported(self, kind: str, steps: int, **details: object) -> Run:
        """Run a job that imports the program. If that fails, import its definitions alone."""
        while True:
            whole = self.importable
            pieces = pieces_for(self.program, whole)
            run = self.run(kind, self.sample, steps + 1, pieces=pieces, whole=whole, **details)
            if run.records[:1] == [("imported",)] or not whole:
                return run
            self.importable = False

    def frames(self, stack: Stack) -> tuple[Frame, ...]:
        """Keep only what the source bears out, so that no frame can carry a hidden input."""
        frames = []
        for file, line, name in stack:
            if self.program.has_line(file, line):
                defined = f"def {name}(" in self.program.sources[file].text
                frames.append(Frame(file, line, name if defined else "<module>"))
        return tuple(frames)

    def raised(self, error: str, detail: str, stack: Stack) -> Ending:
        kind = "exit" if error == "SystemExit" else "crash"
        return Ending(kind, error, detail, self.frames(stack))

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
        if 4 * innermost < len(samples):
            return "outer loop"
        node = self.program.sources[loop.file].loops_at(loop.line)[-1]
        self.stuck_lines |= {(loop.file, line) for line in lines_of_node(node)}
        return "stuck"


def pieces_for(program: Program, whole: bool) -> dict[str, list[tuple[CodeType, bool]]]:
    return {part.name: pieces_to_import(part, whole) for part in program.parts}


def pieces_to_import(source: Source, whole: bool) -> list[tuple[CodeType, bool]]:
    """Return a file as the child's loader takes it: all of it, or its definitions alone."""
    return [(code, True) for code in ([source.code] if whole else source.definitions)]
