"""Search for the fewest, likeliest edits after which the program passes its checks.

It is a best-first search over edited programs. Each step tries the next batch of edits on the
program that looks most promising. Work is counted in trips round loops, never by the clock, so one
submission always gets the same result.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import NamedTuple

from grader.grading.repair.candidates import Clues, edits_in
from grader.grading.repair.probing import (
    Baseline,
    Distances,
    Place,
    Prober,
    line_suspicion,
)
from grader.grading.repair.scope import Scope, pieces_and_scopes
from grader.grading.sandbox.jobs import Candidate
from grader.grading.score.rules import find_breaches
from grader.grading.source.edit import Draft, Edit, draft_of
from grader.grading.source.parsing import whole_lines
from grader.grading.source.program import Program
from grader.grading.source.source import Source

# Work is counted in steps, each about as long as one trip round a loop of a student's code.
BUDGET = 8_000_000  # A few seconds, which a class of hundreds can afford for each student.
BUDGET_FOR_A_LINE = 12_000  # More for each line, since a longer program has more edits to try.
LARGEST_BUDGET = 10_000_000
BUDGET_FOR_RIVALS = 500_000  # Once there is a repair: to look for a better one.
# Our own work is counted too, or a program with no loops would be searched without end.
STEPS_TO_MAKE_AN_EDIT, STEPS_TO_READ_A_LINE = 120, 500
# One child tries this many edits, or stops after this many steps. Starting one is dear, but
# what is most promising can change only between them.
BATCH, STEPS_IN_A_BATCH = 250, 400_000
MOST_EDITS = 4  # More would be a new program, and would prove nothing of the student's.
MOST_CLOSER_LOOKS, STEPS_TO_LOOK = 2, 1_000_000  # See `look_closer`. They add to the budget.
MOST_LINES = 1000  # A longer program would spend the budget on being read.

# All of these are in the units of an edit's cost.
EACH_EDIT = 0.7  # So that one rare mistake is preferred to two common ones.
WORTH_OF_PASSING = 5  # From the program as handed in, to one that passes everything.
UNSUSPICIOUS = 1  # For a line that passing checks run as much as failing ones do.
IN_COMPANY = 1.5  # The credit for two edits that each help, alone and together.
CHEAPEST = 1  # What the next edit is taken to cost, until a program's edits have been listed.
CLOSE = 0.35  # Repairs this near the best are its rivals.

PATIENCE = 4_000_000  # The steps spent on one program that make it 1 less promising.
# Many edits only turn a crash into a wrong answer, and going on from those would take every turn.
SINGLE_EDITS = 0.3  # The share of the work that they must leave for the program as handed in.
BY_LUCK = 0.1  # The share of the failing checks that such an edit may also make pass.

# What is added to an edit's cost, given its file, line, function and kind.
Doubt = Callable[[str, int, str, str], float]


class AppliedEdit(NamedTuple):
    file: str
    edit: Edit
    before: dict[str, Draft]
    after: dict[str, Draft]


class Option(NamedTuple):
    cost: float
    file: str
    piece: int
    edit: Edit
    targets: list[int]
    identity: tuple[str, int, tuple[str, ...]]  # The same, whatever other edits have been made.

    @property
    def place(self) -> Place:
        return self.file, self.edit.line


class Attempt:
    """The program after some edits, and the further edits that are still to be tried on it."""

    def __init__(
        self, steps: list[AppliedEdit], cost: float, distances: Distances, before: float
    ) -> None:
        """`before` is the program's distance from passing without the last of these edits."""
        self.steps, self.cost, self.distances, self.before = steps, cost, distances, before
        self.opened: tuple[Program, Baseline] | None = None
        self.options: list[Option] = []
        self.spent, self.credit = 0, 0.0

    @property
    def distance(self) -> float:
        return sum(self.distances.values())

    @property
    def passed(self) -> int:
        return sum(not far for far in self.distances.values())

    @property
    def next_cost(self) -> float:
        return self.cost + (self.options[0].cost if self.options else CHEAPEST)


def unreachable_in(source: Source) -> int:
    blocks = (getattr(node, name, None) for node in source.nodes for name in ("body", "orelse"))
    steps = (step for block in blocks if isinstance(block, list) for step in block[:-1])
    return sum(isinstance(step, (ast.Return, ast.Break, ast.Continue, ast.Raise)) for step in steps)


class Search:
    def __init__(self, prober: Prober, clues: Clues, program: Program, doubt: Doubt) -> None:
        self.prober, self.clues, self.program, self.doubt = prober, clues, program, doubt
        self.drafts = {part.name: draft_of(part.text) for part in program.parts}
        self.size = sum(len(draft.lines) for draft in self.drafts.values())
        self.budget = min(LARGEST_BUDGET, BUDGET + BUDGET_FOR_A_LINE * self.size)
        self.waiting: list[Attempt] = []
        self.repairs: list[Attempt] = []
        self.partial: list[Attempt] = []
        self.seen: set[tuple[tuple[str, ...], ...]] = set()
        self.helped: set[object] = set()  # Each edit that has made more checks pass, anywhere.
        self.looked_at: set[Place] = set()
        self.edits: dict[object, list[Edit]] = {}
        self.allowed_breaches = self.breaches(program)

    def drafts_of(self, attempt: Attempt) -> dict[str, Draft]:
        return attempt.steps[-1].after if attempt.steps else self.drafts

    def breaches(self, program: Program) -> int:
        found = find_breaches(self.clues.assignment.rules, program, never_called=False)
        unreachable = sum(map(unreachable_in, program.parts))  # To cut code off is no repair.
        return len(found.uses) + len(found.lacking) + bool(found.guard) + unreachable

    def edits_of(self, part: Source, top: ast.stmt, ran: list[int], seen: Baseline) -> list[Edit]:
        """An edit leaves most functions as they were, and so their edits too."""
        lines = whole_lines(top)
        key = part.name, lines, tuple(part.lines[lines[0] - 1 : lines[-1]]), tuple(ran)
        if key not in self.edits:
            scope = Scope(part, top, seen.containers_in(part.function_at(top.lineno)))
            self.edits[key] = edits_in(scope, ran, self.clues)
            self.prober.spent += STEPS_TO_MAKE_AN_EDIT * len(self.edits[key])
        return self.edits[key]

    def open(self, attempt: Attempt, program: Program, baseline: Baseline) -> None:
        """List the edits to try, the likeliest first."""
        attempt.opened, attempt.distances = (program, baseline), baseline.distances
        suspicion = line_suspicion(baseline)
        targets = {place: baseline.quickest_through(place) for place in suspicion}
        for part in program.parts:
            file, draft = part.name, self.drafts_of(attempt)[part.name]
            for piece, top in pieces_and_scopes(part):
                lines = whole_lines(top)
                inside = lines[1:] if top in part.routines.values() and lines[1:] else lines
                ran = [line for line in inside if (file, line) in suspicion]
                if not ran:
                    continue
                nearest = {n: min(ran, key=lambda line: (abs(line - n), line)) for n in lines}
                for edit in self.edits_of(part, top, ran, baseline):
                    place, function = (file, nearest[edit.line]), part.function_at(edit.line)
                    cost = edit.cost + UNSUSPICIOUS * (1 - suspicion[place])
                    cost += self.doubt(file, draft.origin(edit.line), function, edit.kind)
                    same = file, draft.origin(edit.line), tuple(edit.lines)
                    attempt.options.append(Option(cost, file, piece, edit, targets[place], same))
        attempt.options.sort(key=lambda option: option.cost)

    def read(self, attempt: Attempt) -> Program | None:
        """Return the edited program, unless it breaks a rule that the student's kept."""
        program = self.program.edited(self.drafts_of(attempt))
        self.prober.spent += STEPS_TO_READ_A_LINE * self.size
        return None if program.broken or self.breaches(program) > self.allowed_breaches else program

    def open_edited(self, attempt: Attempt) -> None:
        if program := self.read(attempt):
            baseline = self.prober.baseline(program, list(attempt.distances))
            if sum(baseline.distances.values()) < attempt.before:
                self.open(attempt, program, baseline)

    def candidate(self, attempt: Attempt, program: Program, option: Option) -> Candidate:
        own = whole_lines(program.sources[option.file].tree.body[option.piece])
        lines = self.drafts_of(attempt)[option.file].lines[own[0] - 1 : own[-1]]
        text = "\n".join(option.edit.applied(lines, own[0] - 1))
        return Candidate(option.file, option.piece, text, option.targets)

    def keep(self, parent: Attempt, option: Option, changed: Distances) -> None:
        before, edit = self.drafts_of(parent), option.edit
        after = before | {option.file: before[option.file].edited(edit)}
        steps = [*parent.steps, AppliedEdit(option.file, edit, before, after)]
        cost = parent.cost + option.cost + EACH_EDIT
        attempt = Attempt(steps, cost, parent.distances | changed, parent.distance)
        cures = any(parent.distances[index] and not far for index, far in changed.items())
        gain = parent.distance - attempt.distance
        text = tuple(draft.lines for draft in after.values())
        if text in self.seen or gain <= 0:
            return
        self.seen.add(text)
        harmless = all(parent.distances[index] for index, far in changed.items() if far)
        better = harmless and cures
        if better and parent in self.partial and option.identity in self.helped:
            attempt.credit = IN_COMPANY
        if better:
            self.helped.add(option.identity)
        if not attempt.distance:
            if self.read(attempt):
                self.repairs.append(attempt)
            return
        if len(steps) < MOST_EDITS:
            self.waiting.append(attempt)
        if better:
            self.partial.append(attempt)

    def advance(self, attempt: Attempt) -> None:
        """Mistakes are mostly independent, so what helped another attempt is tried first."""
        most = self.dearest
        attempt.options = [o for o in attempt.options if attempt.cost + o.cost + EACH_EDIT <= most]
        attempt.options.sort(key=lambda option: (option.identity not in self.helped, option.cost))
        self.try_options(attempt.options[:BATCH], attempt, STEPS_IN_A_BATCH)

    def try_options(self, options: list[Option], attempt: Attempt, steps: int) -> None:
        """These must be the first of the attempt's options."""
        if not options or attempt.opened is None:
            return
        program, baseline = attempt.opened
        candidates = [self.candidate(attempt, program, option) for option in options]
        results = self.prober.attempt(program, baseline, candidates, steps)
        del attempt.options[: len(results)]
        for option, changed in zip(options, results):
            if changed:
                self.keep(attempt, option, changed)

    def look_closer(self) -> None:
        """Where an edit helps but is not enough, some other edit to that line often is."""
        singles = [attempt for attempt in self.partial if len(attempt.steps) == 1]
        if not singles or self.repairs or len(self.looked_at) >= MOST_CLOSER_LOOKS:
            return
        [step] = max(singles, key=lambda attempt: attempt.passed).steps
        place, options, before = (step.file, step.edit.line), self.start.options, self.prober.spent
        if place not in self.looked_at:
            self.looked_at.add(place)
            options.sort(key=lambda option: (option.place != place, option.cost))
            self.try_options([o for o in options if o.place == place], self.start, STEPS_TO_LOOK)
            options.sort(key=lambda option: option.cost)
            self.budget += min(self.prober.spent - before, STEPS_TO_LOOK)

    @property
    def dearest(self) -> float:
        """The most that a repair may cost and still be of interest."""
        return min((repair.cost for repair in self.repairs), default=float("inf")) + CLOSE

    def run(self, baseline: Baseline) -> None:
        start = self.start = Attempt([], 0, baseline.distances, 0)
        start.opened = self.program, baseline
        if self.size > MOST_LINES or not baseline.failing:
            return
        self.open(start, self.program, baseline)
        self.waiting = [start] if start.options else []

        def promise(attempt: Attempt) -> float:
            # Once there is a repair, only a cheaper one matters.
            to_go = WORTH_OF_PASSING * attempt.distance / start.distance - attempt.credit
            return attempt.next_cost + attempt.spent / PATIENCE + (0 if self.repairs else to_go)

        while self.prober.spent < self.budget:
            self.waiting = [a for a in self.waiting if a.next_cost + EACH_EDIT <= self.dearest]
            if not self.waiting:
                return
            attempt = min(self.waiting, key=promise)
            starved = start in self.waiting and start.spent < SINGLE_EDITS * self.prober.spent
            if starved and attempt.passed - start.passed <= BY_LUCK * len(baseline.failing):
                attempt = start
            before = self.prober.spent
            if attempt.opened:
                self.advance(attempt)
            else:
                self.open_edited(attempt)
            attempt.spent += self.prober.spent - before
            if not attempt.options:
                self.waiting.remove(attempt)
            self.look_closer()
            if self.repairs:
                self.budget = min(self.budget, self.prober.spent + BUDGET_FOR_RIVALS)
