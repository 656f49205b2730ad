"""Turn the edits that were found into findings: one for each mistake, with its line and cost."""

from collections.abc import Mapping, Sequence
from difflib import unified_diff
from itertools import filterfalse
from typing import NamedTuple

from grader.grading.feedback.catalogue import NUDGES, REMARKS, catalogue
from grader.grading.feedback.symptoms import symptoms
from grader.grading.model.check import LIMITS
from grader.grading.model.finding import Finding
from grader.grading.repair.guessing import Guesser, moved_to
from grader.grading.repair.locate import Located, Locator, innermost
from grader.grading.repair.probing import Place
from grader.grading.repair.search import AppliedEdit
from grader.grading.repair.signs import Signs
from grader.grading.score.marks import Losses, less, losses_in
from grader.grading.score.scoring import Scored
from grader.grading.source.edit import Draft
from grader.grading.source.program import Program
from grader.grading.text import clip

RUN_GROUPS = ("output", "functions")


class Proofs(NamedTuple):
    unproved: list[Finding]
    proved: Sequence[Finding] = ()
    recovered: Mapping[str, float] = {}  # The points that the proved findings account for.
    repaired: Mapping[str, Draft] = {}  # Empty unless every output and function check then passes.
    one_edit_gain: float = 0


def identity(finding: Finding) -> tuple[str, str]:
    """What stays the same about a symptom while other lines change."""
    return finding.code, finding.cause if finding.sure else finding.function + finding.error


def run_losses(scored: Scored) -> Losses:
    """A charge, as for a slip, is no loss that an edit to the logic could win back."""
    return losses_in([c for c in scored.checks if c.group in RUN_GROUPS and c.score >= 0])


def diff_of(step: AppliedEdit) -> str:
    before, after = step.before[step.file].lines, step.after[step.file].lines
    lines = [clip(line) for line in unified_diff(before, after, n=0, lineterm="")][2:]
    return "\n".join(line for line in lines if not line.startswith("@@"))


def placed(finding: Finding, step: AppliedEdit, program: Program) -> Finding:
    line = step.before[step.file].origin(step.edit.line)
    return moved_to((step.file, line), finding, program)._replace(
        lines=[line],
        sure=True,
        facts={"function": finding.function, **finding.facts},
        function=program.sources[step.file].function_at(line),
        nudge=NUDGES[step.edit.kind],
        fix=diff_of(step),
    )


def combined(one: Finding, other: Finding) -> Finding:
    lines = sorted({*one.lines, *other.lines}) if one.file == other.file else one.lines
    points, fix = one.points + other.points, f"{one.fix}\n{other.fix}"
    costs = {n: one.costs.get(n, 0) + other.costs.get(n, 0) for n in [*one.costs, *other.costs]}
    return one._replace(lines=lines, points=points, fix=fix, costs=costs).explaining(other.checks)


class Prover:
    """Grades the program again after each edit, to see which symptoms and points it cures."""

    def __init__(self, scored: Scored, found: list[Finding], untried: set[str]) -> None:
        self.scored, self.current, self.untried = scored, found, untried
        self.original = {identity(finding): finding for finding in found}
        self.codes = catalogue(scored.pack.codes())
        self.losses = self.remaining = run_losses(scored)
        self.proved: list[Finding] = []
        self.passes_everything = False

    def symptom(self, cured: list[Finding], gains: Losses) -> Finding:
        """Of the symptoms that one edit cures, name the one that says most."""
        eased = [finding for finding in self.current if gains.keys() & finding.checks]
        choices = cured or eased or self.current
        chosen = min(choices, key=lambda finding: (finding.hidden, self.codes[finding.code].rank))
        if identity(chosen) in self.original:
            return self.original[identity(chosen)]
        return chosen._replace(remarks=[REMARKS["later"]] if chosen.example else [])

    def stands_alone(
        self, step: AppliedEdit, cured: list[Finding], left: list[Finding], losses: Losses
    ) -> bool:
        """Short of a whole repair, an edit must cure a symptom, break nothing and bring no other.

        But a loop that never ended hid whatever else is wrong. There, most of the loss must go.
        """
        if not cured or any(name not in self.losses for name in losses):
            return False
        line = step.before[step.file].origin(step.edit.line)
        function = self.scored.program.sources[step.file].function_at(line)
        if any(finding.error for finding in cured) and function in (f.function for f in left):
            return False  # It may only have turned a crash into a wrong answer.
        most = 2 * sum(losses.values()) < sum(self.remaining.values())
        if most and any(finding.code in LIMITS for finding in cured):
            return True
        still_wrong = {finding.function for finding in left if finding.function}
        if any(finding.function in still_wrong for finding in cured):
            return False  # It may only have cut off the code that showed one mistake in two ways.
        return set(map(identity, left)) <= set(map(identity, self.current))

    def take(self, step: AppliedEdit, complete: bool) -> bool:
        """Return whether the edit is borne out."""
        program = self.scored.program
        after = self.scored.instead(program.edited(step.after))
        left, losses = symptoms(after), run_losses(after)
        cured = [f for f in self.current if identity(f) not in set(map(identity, left))]
        gains = less(self.remaining, losses)
        if not self.current or not (complete or self.stands_alone(step, cured, left, losses)):
            return False
        symptom = self.symptom(cured, gains)
        finding = placed(symptom, step, program)
        seen_there = symptom.nudge and symptom.line == finding.line
        if not seen_there and self.untried.issuperset(gains or symptom.checks):
            finding = finding._replace(sure=False).remarking(REMARKS["untried"])
        self.add(finding._replace(points=sum(gains.values()), checks=list(gains), costs=gains))
        self.remaining = {name: lost - gains.get(name, 0) for name, lost in self.remaining.items()}
        self.current = left
        self.passes_everything = not left and not losses
        return True

    def add(self, finding: Finding) -> None:
        """Two edits to one line, or the same slip of layout twice, are one mistake."""
        for index, other in enumerate(self.proved):
            same_line = (other.file, other.line) == (finding.file, finding.line)
            same_slip = other.code == finding.code in ("no-strip", "prompt")
            if same_line or (same_slip and other.file == finding.file):
                self.proved[index] = combined(other, finding)
                return
        self.proved.append(finding)


def with_evidence(finding: Finding, located: Located, program: Program) -> Finding:
    """Add the student's own failing assert and, where there is no line, the function to look in."""
    failing = innermost({one.function for one in located.failing_asserts}, program)
    unplaced = not finding.line and not finding.function
    if unplaced and finding.code == "wrong-answer" and len(located.suspects) == 1:
        [function] = located.suspects
        finding = finding.within(program.file_of(function), function)
    own = [one for one in located.failing_asserts if one.function == finding.function]
    if not finding.fix:
        below = failing & program.reached_from(finding.function)
        own = [one for one in located.failing_asserts if one.function in below] or own
    if not own or not program.tests:
        return finding
    remark = REMARKS["own assert"].format(file=program.tests.name, **own[0]._asdict())
    return finding.remarking(remark)


def beyond(repaired: set[str], located: Located, program: Program) -> Located:
    """What points at a function that is now repaired says nothing of the mistakes that are left."""

    def is_repaired(place: Place) -> bool:
        file, line = place
        return program.has_line(file, line) and program.sources[file].function_at(line) in repaired

    signs: Signs = {kind: set(filterfalse(is_repaired, own)) for kind, own in located.signs.items()}
    return located._replace(
        suspects=located.suspects - repaired,
        failing_asserts=[one for one in located.failing_asserts if one.function not in repaired],
        signs=signs,
    )


def prove(scored: Scored, found: list[Finding]) -> Proofs:
    """Search for edits, and keep those that a fresh grade bears out."""
    if not found or scored.program.broken or any(f.code == "hard-coded" for f in found):
        return Proofs(found)
    try:
        return by_search(scored, found)
    except RecursionError:  # As from hundreds of elifs. The score does not depend on the search.
        return Proofs(found)


def by_search(scored: Scored, found: list[Finding]) -> Proofs:
    locator = Locator(scored, found)
    located = locator.locate()
    prover, gain = Prover(scored, found, located.untried), 0.0
    drafts: dict[str, Draft] = {}
    for step in located.steps:
        if not prover.take(step, located.complete):
            break
        gain, drafts = gain if drafts else prover.proved[0].points, step.after
    still = set(map(identity, prover.current))
    unproved = [finding for finding in found if identity(finding) in still]
    if prover.current and not unproved:
        unproved = prover.current
    program = scored.program
    repaired = {f.function for f in prover.proved} - {"", *(f.function for f in prover.current)}
    if prover.proved:
        located = located._replace(signs=located.signs_after)
    rest = beyond(repaired, located, program)
    unproved = [with_evidence(finding, rest, program) for finding in unproved]
    taken = {(finding.file or "", finding.line or 0) for finding in [*prover.proved, *unproved]}
    if unproved:
        guesser = Guesser(scored, rest.signs, locator.loose_ends, locator.doubt, taken)
        unproved = list(map(guesser.with_guess, unproved))
    return Proofs(
        unproved,
        [with_evidence(finding, located, program) for finding in prover.proved],
        {name: lost - prover.remaining[name] for name, lost in prover.losses.items()},
        drafts if prover.passes_everything else {},
        gain,
    )
