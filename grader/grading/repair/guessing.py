"""Give the likeliest line for a mistake that no edit proves."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection

from grader.grading.feedback.catalogue import LOOSE_ENDS, NUDGES, REMARKS
from grader.grading.feedback.line_values import values_at
from grader.grading.model.finding import Finding
from grader.grading.repair.loose_ends import LooseEnd
from grader.grading.repair.probing import Place
from grader.grading.repair.search import Doubt
from grader.grading.repair.signs import Signs, from_finding
from grader.grading.score.scoring import Scored
from grader.grading.source.parsing import Source, is_docstring, is_main_guard
from grader.grading.source.program import Program
from grader.grading.text import clip

UNPLACED = ("missing-file", "missing-function", "no-output", "hard-coded")  # No line is at fault.
IDLE = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
WORK = (ast.BinOp, ast.Compare, ast.BoolOp, ast.Call, ast.Subscript, ast.Return)
# What each sign adds to a line. They were set by hand, guided by logistic fits to planted word
# search mistakes. None of those showed "gives none" or "no effect".
WEIGHTS = {
    "run": 0,
    "most suspect": 2.3,
    "shuts a block": 2.6,
    "likeliest cure": 1.7,
    "helps most": 1.7,
    "label": 2.4,
    "number": 5,
    "prints it": 4.5,
    "makes it": 1.7,
    "crashes": 2.6,
    "feeds the crash": 1.4,
    "gives none": 3,
    "unread": 3.6,
    "unchanged": 2.6,
    "cuts off": 3,
    "no effect": 3,
}
FOR_DOUBT, FOR_A_LEVEL, FOR_AN_OPERATION = -3.4, 0.2, 0.01
MOST_LEVELS = 4


def level_of(node: ast.AST, source: Source) -> int:
    """Return how many blocks it is inside."""
    level = 0
    while node in source.parents and level < MOST_LEVELS:
        node = source.parents[node]
        level += isinstance(node, ast.stmt)
    return level


def room_for_mistakes(program: Program) -> dict[Place, float]:
    """It is greatest on a line that lies deep in loops and tests, and that does much."""
    room: dict[Place, float] = {}
    for part in program.parts:
        work = Counter(node.lineno for node in part.nodes if isinstance(node, WORK))
        for node in (node for node in part.nodes if isinstance(node, ast.stmt)):
            deep, busy = level_of(node, part), work[node.lineno]
            room[part.name, node.lineno] = FOR_A_LEVEL * deep + FOR_AN_OPERATION * busy
    return room


def may_be_at(finding: Finding, place: Place, program: Program) -> bool:
    """It must do some work, in the finding's function or in one that it calls.

    But a crash may come of a value that any function made.
    """
    if not program.has_line(*place):
        return False
    source = program.sources[place[0]]
    starting = [n for n in source.nodes if isinstance(n, ast.stmt) and n.lineno == place[1]]
    idle = (isinstance(s, IDLE) or is_docstring(s) or is_main_guard(s) for s in starting)
    if starting and all(idle):
        return False
    function = source.function_at(place[1])
    if finding.error or finding.function in ("", function):
        return True
    return function in program.reached_from(finding.function)


def needs_a_guess(finding: Finding) -> bool:
    """The line of a crash is only where the mistake came to light."""
    stopped_there = bool(finding.error) and not finding.sure
    return finding.code not in UNPLACED and (stopped_there or not finding.line)


def moved_to(place: Place, finding: Finding, program: Program) -> Finding:
    """A crash that is put down to another line goes on naming its own."""
    if finding.error and finding.line and (finding.file, finding.line) != place:
        text = clip(program.sources[finding.file or place[0]].line(finding.line))
        finding = finding.remarking(REMARKS["crash line"].format(line=finding.line, text=text))
    return finding._replace(file=place[0], line=place[1])


class Guesser:
    def __init__(
        self,
        scored: Scored,
        signs: Signs,
        ends: dict[Place, LooseEnd],
        doubt: Doubt,
        taken: set[Place],
    ) -> None:
        """A line that is `taken` is not guessed. Guesses may agree: one mistake has many signs."""
        self.scored, self.program, self.doubt, self.taken = scored, scored.program, doubt, taken
        self.signs, self.loose_ends = signs, ends
        self.ran: Collection[Place] = signs.get("run", ())
        self.room = room_for_mistakes(self.program)

    def likelihood(self, place: Place, signs: Signs) -> float:
        file, line = place
        kinds = [kind for kind, places in signs.items() if place in places]
        if place in self.loose_ends and place in self.ran:
            kinds.append(self.loose_ends[place].kind)
        doubt = self.doubt(file, line, self.program.sources[file].function_at(line), "")
        return sum(WEIGHTS[kind] for kind in kinds) + FOR_DOUBT * doubt + self.room.get(place, 0)

    def likeliest(self, finding: Finding) -> Place | None:
        signs = self.signs | from_finding(finding, self.scored, self.ran)
        places = {place for own in signs.values() for place in own if self.program.has_line(*place)}
        places -= self.taken - {(finding.file, finding.line)}
        ranked = sorted(sorted(places), key=lambda place: -self.likelihood(place, signs))
        return next((place for place in ranked if may_be_at(finding, place, self.program)), None)

    def with_guess(self, finding: Finding) -> Finding:
        place = self.likeliest(finding) if needs_a_guess(finding) else None
        if place is None or place == (finding.file, finding.line):
            return finding
        end = self.loose_ends.get(place)
        reason = LOOSE_ENDS[end.kind].format(name=end.name) if end else ""
        sentences = [NUDGES["guess"], reason, values_at(*place, finding, self.scored)]
        nudge = " ".join(filter(None, sentences))
        return moved_to(place, finding, self.program)._replace(sure=False, nudge=nudge)
