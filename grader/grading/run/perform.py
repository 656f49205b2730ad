"""Perform checks on a program, noting what happens but not judging it."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from types import CodeType
from typing import Any, NamedTuple

from grader.grading.model.check import Check, Ending, Observation
from grader.grading.run.jobs import (
    LONGEST_RECORD,
    MOST_STOPS,
    ProgramRunner,
    Record,
    pieces_for,
    read_literal,
)
from grader.grading.sandbox.values import LONGEST_LITERAL
from grader.grading.source.program import Program

NOT_RUN = Observation(ending=Ending("skipped"))
LONGEST_PRINTED = 2000  # Of what is printed by steps, which is only ever a hint.
USUAL_STRING = 10_000
SHARE_IN_A_ROW = 0.1
# There, output comes back in a record, where a byte may take six. One that is too long is lost.
LONGEST_IN_A_ROW = LONGEST_RECORD // 8
PURE = {"math", "string", "typing"}


class Performed(NamedTuple):
    check: Check
    seen: Observation
    with_lf: Observation | None = None  # An input with CRLF that goes wrong is also tried so.


def steps_of(check: Check) -> CodeType | None:
    return compiled_steps(check.steps) if check.steps else None


@lru_cache(maxsize=1024)
def compiled_steps(steps: str) -> CodeType:
    tree = ast.parse(steps, mode="eval")
    if "{" in steps:  # Python writes a set in any order, and a grade must not depend on that.
        for node in ast.walk(tree):
            if isinstance(node, ast.Set):
                node.elts.sort(key=ast.dump)
    return compile(tree, "<check>", "eval")


def batches(checks: list[Check], fresh: bool) -> list[list[Check]]:
    """Group the checks that share one loading of the program: shown steps, and hidden ones."""
    groups = groupby(checks, lambda check: check.hidden if check.steps and not fresh else object())
    return [list(batch) for _, batch in groups]


def left_by(records: list[Record], runs: ProgramRunner) -> dict[str, Any]:
    """Return a run's files and exit status, as far as the assignment grades them."""
    status, files = records[-1] if records else (0, [])
    return {"written": dict(files), "status": status if runs.assignment.output.exit_status else 0}


def room_for_a_string(check: Check) -> int:
    """A longer one is cut. Stored answers may themselves have been cut at the usual length."""
    wanted = check.expected
    if check.steps and not wanted.kind:  # Its answer is being recorded.
        return LONGEST_LITERAL
    longer = isinstance(wanted.value, str) and len(wanted.value) > USUAL_STRING
    return len(wanted.value) + 1 if longer else USUAL_STRING


def perform(
    runs: ProgramRunner, checks: list[Check], mutants: Sequence[Program] = (), **details: object
) -> list[Observation]:
    """Perform checks in one child, and return what was seen as far as it got.

    Any `mutants` take the place of the program, each in turn.
    """
    imports, planned = bool(checks[0].steps), []
    for batch in batches(checks, runs.assignment.checking.fresh_calls):
        given = runs.sample if batch[0].steps else batch[0].input
        steps = [(steps_of(check), check.function) for check in batch]
        planned.append((given, list(batch[0].argv), steps))
    job = {"batches": planned, "share": 1, "longest": LONGEST_PRINTED} | details
    job["longest_string"] = max(map(room_for_a_string, checks))
    job["mutants"] = [pieces_for(mutant, whole=True) for mutant in mutants]
    count = len(checks) * (len(mutants) or 1)
    if imports:
        run = runs.run_imported("checks", count, **job)
    else:
        run = runs.run("checks", checks[0].input, count, **job)
    if not imports and count == 1:  # However it ended, the child's output is this run's.
        raised = [runs.raised(*record) for record in run.recorded("raised")]
        ending = raised[0] if raised and not run.ending.hit_limit else run.ending
        return [Observation(run.printed, ending, **left_by(run.recorded("left"), runs))]

    seen: list[Observation] = []
    ending, left = Ending(), []
    for kind, *fields in run.records:
        if kind == "missing":
            ending = Ending("missing")
        elif kind == "raised":
            ending = runs.raised(*fields)
        elif kind == "left":
            left = [tuple(fields)]
        elif kind == "observed":
            type_name, literal, printed = fields
            plain, value = read_literal(literal)
            seen.append(
                Observation(printed, ending, type_name, value, plain, **left_by(left, runs))
            )
            ending, left = Ending(), []
    if run.records[-1:] == [("enough",)]:
        return seen[:count] or [Observation(ending=run.early_ending)]
    return [*seen, Observation(ending=run.early_ending)][:count]


def subject(check: Check) -> str:
    """Return what a check tries: a function, or the program on one kind of line ending."""
    return check.function or ("CRLF" if "\r\n" in check.input else "LF")


def in_lf(check: Check) -> Check:
    return check._replace(input=check.input.replace("\r\n", "\n"))


def is_as_expected(check: Check, seen: Observation) -> bool:
    if check.steps:
        return repr(seen) == repr(check.expected)  # With ==, [1.0] would pass for [1].
    return seen.ending.finished and seen._replace(ending=Ending()) == check.expected


def is_whole(check: Check, seen: Observation) -> bool:
    """Return whether what was printed is too short to have been cut, and is all text."""
    most = len(check.expected.printed.encode()) + LONGEST_PRINTED
    return len(seen.printed.encode()) < most and "\ufffd" not in seen.printed


def leaves_no_trace(program: Program) -> bool:
    """Return whether one run cannot change the next, as it could through sys or the built-ins."""
    special = any(re.search(r"__(?!name__|main__)\w", part.text) for part in program.parts)
    return not special and all(part.imports <= program.modules | PURE for part in program.parts)


def is_settled(check: Check, seen: Observation, traceless: bool) -> bool:
    """Return whether a check that shared a child would have gone the same way in its own."""
    if not traceless:
        return seen.returned and is_as_expected(check, seen)
    # The line on which recursion gives out shifts once Python has optimised the code.
    if seen.ending.error == "RecursionError":
        return False
    raised = seen.ending.kind == "crash" and bool(seen.ending.frames)
    return (seen.returned or raised) and is_whole(check, seen)


class Observer:
    """Decides which checks share a child, and skips those whose subject keeps hitting a limit."""

    def __init__(self, runs: ProgramRunner) -> None:
        self.runs = runs
        self.stops: Counter[str] = Counter()
        self.known: list[tuple[Check, Observation]] = []  # These need not be performed again.

    def together(self, checks: list[Check]) -> list[Observation]:
        """Use one child, and carry on in another whenever a check ends it.

        Hidden checks get a child of their own, later, so nothing of theirs can turn up in the rest.
        """
        seen: dict[int, Observation] = {}
        for hidden in (False, True):
            waiting = [index for index, check in enumerate(checks) if check.hidden == hidden]
            seen |= {i: known for i in waiting if (known := self.foreseen(checks[i]))}
            while waiting := [i for i in waiting if i not in seen and self.may_run(checks[i])]:
                for index, one in zip(waiting, perform(self.runs, [checks[i] for i in waiting])):
                    seen[index] = one
                    self.stops[subject(checks[index])] += one.ending.hit_limit
        return [seen.get(index, NOT_RUN) for index in range(len(checks))]

    def may_run(self, check: Check) -> bool:
        return self.stops[subject(check)] < MOST_STOPS

    def once(self, check: Check) -> Observation:
        [seen] = self.together([check])
        if not seen.ending.hit_limit:
            return seen
        # Endless output says nothing more after its first part.
        start = seen.printed[: 2 * len(check.expected.printed) + 2000]
        return Observation(start.rpartition("\n")[0], seen.ending)

    def alone(self, check: Check) -> Performed:
        with_lf = in_lf(check)
        if with_lf.input == check.input or not self.may_run(with_lf):
            return Performed(check, self.once(with_lf))
        seen = self.once(check)
        return Performed(check, seen, None if is_as_expected(check, seen) else self.once(with_lf))

    def first(self, check: Check) -> Performed:
        """If the program is silent, find out whether calling main makes it speak."""
        run = self.alone(check)
        silent = all(seen in (None, Observation()) for seen in (run.seen, run.with_lf))
        if not silent or "main" not in self.runs.program.functions:
            return run
        self.runs.call_main = True
        retry = self.alone(check)
        done = retry.with_lf or retry.seen
        self.runs.call_main = bool(done.printed or done.written)
        return retry if self.runs.call_main else run

    def look_ahead(self, checks: list[Check]) -> bool:
        """Starting a child takes longer than most checks, so first try them all in one.

        Whatever might have gone otherwise in a child of its own is left to be performed again.
        Return whether it got through them without meeting a limit.
        """
        longest = max(len(check.expected.printed.encode()) for check in checks) + LONGEST_PRINTED
        if longest > min(LONGEST_IN_A_ROW, self.runs.limits.output_kb * 1024):
            return False
        # Its limits are shorter, so a loop that is stopped there is not known to be stuck.
        runs = self.runs.on(self.runs.program, **self.runs.limits._asdict())
        traceless = leaves_no_trace(runs.program)
        done = perform(runs, checks, share=SHARE_IN_A_ROW, longest=longest, traceless=traceless)
        seen = list(zip(checks, done))
        if self.runs.protections is None:
            self.runs.protections = runs.protections
        for batch in batches(checks, runs.assignment.checking.fresh_calls):
            own = [(c, one) for c, one in seen if c in batch and is_settled(c, one, traceless)]
            if len(own) == len(batch):
                self.known += own
        return not any(one.ending.hit_limit for _, one in seen)

    def look_ahead_with_lf(self, checks: list[Check]) -> None:
        """Those that went wrong with CRLF will be wanted with LF too."""
        wrong = [c for c, seen in self.known if c in checks and not is_as_expected(c, seen)]
        retries = [in_lf(check) for check in wrong if in_lf(check) != check]
        if len(retries) > 1:
            self.look_ahead(retries)

    def programs(self, checks: list[Check], stepped: list[Check]) -> list[Performed]:
        for hidden in (False, True):
            row = [check for check in checks + stepped if check.hidden == hidden]
            if row[1:] and not row[0].steps and not self.look_ahead(row):
                break
            self.look_ahead_with_lf(row)
        done = [self.first(checks[0]), *map(self.alone, checks[1:])]
        if done[0].seen.ending.hit_limit and not self.runs.program.main.guarded:
            self.runs.importable = False  # Importing it would only hit the same limit again.
        return done

    def foreseen(self, check: Check) -> Observation | None:
        if self.runs.call_main or max(self.stops.values(), default=0) >= MOST_STOPS:
            return None
        return next((seen for other, seen in self.known if other == check), None)


def observe(runs: ProgramRunner, checks: list[Check]) -> list[Performed]:
    """Run the program on each input, and then each check that has steps."""
    observer = Observer(runs)
    programs = [check for check in checks if not check.steps]
    stepped = [check for check in checks if check.steps]
    done = observer.programs(programs, stepped) if programs else []
    return [*done, *map(Performed, stepped, observer.together(stepped))]
