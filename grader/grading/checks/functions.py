"""The `functions` group: call each required function directly."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from grader.grading.assignment import Assignment, Call, Function
from grader.grading.result import Check
from grader.grading.runs import MOST_STOPS, SKIPPED, Record, Runs
from grader.hints.errors import Ending
from grader.hints.finding import Finding
from grader.hints.layout import line_findings
from grader.packs.wordsearch.answers import (
    is_right,
    read_answer,
    read_any_answer,
    read_unnamed_answer,
    wording_for,
)
from grader.packs.wordsearch.puzzles import read_square
from grader.packs.wordsearch.sighting import Sighting
from grader.text import clip

LINE_BREAK = Finding(
    "blank-line", "A result line has a line break in it", "print() adds one: do not add your own."
)


class Outcome(NamedTuple):
    """What one call did."""

    function: Function
    call: Call
    ending: Ending  # Its kind may also be "missing".
    kind: str = ""  # The name of the value's type.
    value: Any = None  # Left as None unless it is made of plain values.
    printed: str = ""
    plain: bool = False

    @property
    def returned(self) -> bool:
        return self.ending.kind == "finished"

    @property
    def right_type(self) -> bool:
        return self.plain and type(self.value) is type(self.call.returns)

    @property
    def equal(self) -> bool:
        return self.right_type and bool(self.value == self.call.returns)

    @property
    def printed_instead(self) -> bool:
        """Whether it printed its result, and then returned nothing or something else."""
        if self.equal or not self.printed:
            return False
        wanted, last = str(self.call.returns), self.printed.strip().rpartition("\n")[2]
        if answer := read_any_answer(wanted):  # A result line counts in any wording.
            said, given = (read_answer(text, [answer.word]) for text in (last, str(self.value)))
            return self.kind == "NoneType" or said == answer != given
        return self.kind == "NoneType" or (last == wanted and bool(last))

    @property
    def text(self) -> str:
        return f"{self.function.name}({', '.join(map(repr, self.call.args))})"

    def command(self, program: str) -> str:
        module = program.removesuffix(".py")
        if any(character in self.text for character in '"$`\\!'):
            return ""
        return f'python3 -c "from {module} import *; print({self.text})"'

    def sighting(self) -> Sighting | None:
        """Return the value as an answer about a word, if this call searches a square puzzle."""
        wanted, given = self.call.returns, self.value
        if not (isinstance(wanted, str) and isinstance(given, str) and self.call.args):
            return None
        expected, puzzles = read_any_answer(wanted), read_square(str(self.call.args[0]))
        if not expected or not puzzles or self.printed_instead:
            return None
        answer = read_answer(given, [expected.word]) or read_unnamed_answer(given, expected.word)
        if answer is None:
            return None
        grid = puzzles[0].grid
        right = is_right(answer, expected, grid)
        return Sighting(
            grid, expected, answer, wanted, given, right, f"a call to {self.function.name}"
        )


def longest(outcomes: list[Outcome]) -> Outcome:
    """Of a function's calls, the longest is most like those that the program makes."""
    return max(outcomes, key=lambda outcome: len(outcome.text))


def wording_slips(sighting: Sighting) -> list[Finding]:
    wanted = wording_for(sighting.given, sighting.expected, sighting.expected_line)
    line = sighting.given_line.strip("\n")
    return list(line_findings(wanted, line)) + [LINE_BREAK] * (line != sighting.given_line)


def passes(outcome: Outcome, charged: set[str]) -> bool:
    """`charged` holds the codes that the output group has already taken points for."""
    if outcome.equal:
        return True
    sighting = outcome.sighting()
    return bool(
        sighting and sighting.right and {f.code for f in wording_slips(sighting)} <= charged
    )


def read_outcome(runs: Runs, function: Function, call: Call, record: Record) -> Outcome:
    if record[0] == "returned":
        _, kind, plain, value, printed = record
        return Outcome(function, call, Ending(), kind, value, printed, plain)
    if record[0] == "raised":
        return Outcome(function, call, runs.raised(record), printed=record[-1])
    return Outcome(function, call, Ending("missing"))


def run_batch(
    runs: Runs, waiting: list[tuple[Function, Call]], stops: Counter[str]
) -> list[Outcome]:
    """Make the calls in one child, and carry on in another whenever a call ends it."""
    outcomes: list[Outcome] = []
    while waiting:
        skipped = [item for item in waiting if stops[item[0].name] >= MOST_STOPS]
        outcomes += [Outcome(*item, Ending("skipped")) for item in skipped]
        waiting = [item for item in waiting if item not in skipped]
        if not waiting:
            break
        calls = [(function.name, call.args) for function, call in waiting]
        run = runs.run_imported("calls", len(calls), calls=calls)
        records = [r for r in run.records if r[0] in ("returned", "raised", "missing")]
        outcomes += [read_outcome(runs, *item, record) for item, record in zip(waiting, records)]
        waiting = waiting[len(records) :]
        if waiting:
            function, call = waiting.pop(0)
            outcomes.append(Outcome(function, call, run.early_ending))
            stops[function.name] += run.ending.hit_limit
    return outcomes


def run_functions(runs: Runs) -> list[Outcome]:
    """Hidden calls get a child of their own, after the calls whose results are shown."""
    stops: Counter[str] = Counter()
    calls = [(function, call) for function in runs.assignment.functions for call in function.calls]
    outcomes = []
    for hidden in (False, True):
        outcomes += run_batch(runs, [item for item in calls if item[1].hidden == hidden], stops)
    return outcomes


def is_placeholder(outcomes: list[Outcome]) -> bool:
    """Return whether a function says the same thing whatever it is asked, as `return ""` does."""
    if len({repr(outcome.call.returns) for outcome in outcomes}) < 2:
        return False
    if all(outcome.equal for outcome in outcomes):
        return False
    if (
        all(outcome.returned for outcome in outcomes)
        and len({repr(o.value) for o in outcomes}) == 1
    ):
        return True
    sightings = list(filter(None, (outcome.sighting() for outcome in outcomes)))
    return any(s.expected.cell for s in sightings) and not any(s.given.cell for s in sightings)


def function_checks(
    assignment: Assignment, outcomes: list[Outcome], charged: set[str]
) -> list[Check]:
    checks = []
    for function in assignment.functions:
        own = [outcome for outcome in outcomes if outcome.function is function]
        own.sort(key=lambda outcome: function.calls.index(outcome.call))
        points, placeholder = function.points / len(own), is_placeholder(own)
        for number, outcome in enumerate(own, 1):
            passed, hidden = passes(outcome, charged) and not placeholder, outcome.call.hidden
            detail = "" if passed or hidden else describe(outcome)
            detail = SKIPPED if outcome.ending.kind == "skipped" else detail
            name = f"{function.name} {number}"
            checks.append(Check(name, "functions", passed, hidden, points * passed, points, detail))
    return checks


def describe(outcome: Outcome) -> str:
    """Return the call, what it should return and what it did."""
    if outcome.plain:
        did = f"you gave  {clip(repr(outcome.value))}"
    elif outcome.returned:
        did = f"you gave  something of type {clip(outcome.kind)}"
    else:
        did = f"you gave  nothing ({clip(outcome.ending.error or outcome.ending.kind)})"
    return f"{clip(outcome.text, 200)}\nexpected  {clip(repr(outcome.call.returns))}\n{did}"
