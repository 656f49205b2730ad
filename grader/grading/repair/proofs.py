"""Turn the edits that were found into findings: one for each mistake, with its line and cost."""

from collections.abc import Mapping, Sequence
from difflib import unified_diff
from typing import NamedTuple

from grader.grading.assess.scoring import Scored, score_copy
from grader.grading.feedback.catalogue import catalogue
from grader.grading.feedback.nudges import NUDGES, REMARKS
from grader.grading.feedback.progress import NOT_STARTED
from grader.grading.feedback.symptoms import symptoms
from grader.grading.model.check import LIMITS
from grader.grading.model.finding import Finding
from grader.grading.repair.locate import Locator
from grader.grading.repair.search import AppliedEdit
from grader.grading.score.marks import Losses, less, losses_in
from grader.grading.source.edit import Draft
from grader.grading.source.program import Program
from grader.grading.text import clip, line_numbers

RUN_GROUPS = ("output", "functions")


class Proofs(NamedTuple):
    unproved: list[Finding]
    proved: Sequence[Finding] = ()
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
    """A crash that is put down to another line goes on naming its own."""
    line = step.before[step.file].origin(step.edit.line)
    if finding.error and finding.line and (finding.file, finding.line) != (step.file, line):
        crashed = f"{finding.example}\n(the crash itself comes on line {finding.line})".strip()
        finding = finding if finding.hidden else finding._replace(example=crashed)
    return finding._replace(
        file=step.file,
        line=line,
        lines=[line],
        sure=True,
        facts={"function": finding.function, **finding.facts},
        function=program.sources[step.file].function_at(line),
        nudge=(finding.line == line and finding.nudge) or NUDGES[step.edit.kind],
        fix=diff_of(step),
    )


def combined(one: Finding, other: Finding) -> Finding:
    lines = sorted({*one.lines, *other.lines}) if one.file == other.file else one.lines
    points, fix = one.points + other.points, f"{one.fix}\n{other.fix}"
    costs = {n: one.costs.get(n, 0) + other.costs.get(n, 0) for n in [*one.costs, *other.costs]}
    more = line_numbers([line for line in lines if line != one.line])
    remarks = [REMARKS["also"].format(where=more)] if more else one.remarks
    joined = one._replace(lines=lines, points=points, fix=fix, costs=costs, remarks=remarks)
    return joined.explaining(other.checks)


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
        choices = [finding for finding in choices if finding.code not in NOT_STARTED] or choices
        chosen = min(choices, key=lambda finding: (finding.hidden, self.codes[finding.code].rank))
        if identity(chosen) in self.original:
            return self.original[identity(chosen)]
        # Its example is of an edited copy, and would be untrue of what was handed in.
        return chosen._replace(example="", picture="", command="", remarks=[])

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
        after = score_copy(self.scored, program.edited(step.after))
        left, losses = symptoms(after), run_losses(after)
        cured = [f for f in self.current if identity(f) not in set(map(identity, left))]
        gains = less(self.remaining, losses)
        if not self.current or not (complete or self.stands_alone(step, cured, left, losses)):
            return False
        symptom = self.symptom(cured, gains)
        seen_there = symptom.nudge and symptom.line == step.before[step.file].origin(step.edit.line)
        if not seen_there and self.untried.issuperset(gains or symptom.checks):
            return False  # With no other inputs to try, it may only fit the checks.
        finding = placed(symptom, step, program).explaining(list(gains))
        self.add(finding._replace(points=sum(gains.values()), costs=gains))
        self.remaining = {name: lost - gains.get(name, 0) for name, lost in self.remaining.items()}
        self.current = left
        self.passes_everything = not left and not losses
        return True

    def add(self, finding: Finding) -> None:
        """Two edits to one line are one mistake, and so are two that one symptom needs."""
        for index, other in enumerate(self.proved):
            same_line = (other.file, other.line) == (finding.file, finding.line)
            same_slip = other.code == finding.code in ("no-strip", "prompt")
            same_symptom = (
                identity(other) == identity(finding) and other.function == finding.function
            )
            if same_line or ((same_slip or same_symptom) and other.file == finding.file):
                self.proved[index] = combined(other, finding)
                return
        self.proved.append(finding)


def in_suspect(finding: Finding, suspects: set[str], program: Program) -> Finding:
    """Name the function, if the solution's version of just one cures something."""
    if finding.line or finding.function or finding.code != "wrong-answer" or len(suspects) != 1:
        return finding
    [function] = suspects
    return finding.within(program.file_of(function), function)


def mendable(scored: Scored, found: list[Finding]) -> Scored:
    """Leave out the checks that wait for unwritten code, or for other random draws.

    A small edit passes those only by luck.
    """
    beyond = [f for f in found if f.code in NOT_STARTED or f.form == "draw"]
    waiting = {name for finding in beyond for name in finding.checks}
    return scored._replace(judgement=scored.judgement.without(waiting))


def prove(scored: Scored, found: list[Finding]) -> Proofs:
    """Search for edits, and keep those that a fresh grade bears out."""
    if not found or scored.program.broken or any(f.code == "hard-coded" for f in found):
        return Proofs(found)
    try:
        return by_search(scored, found)
    except RecursionError:  # As from hundreds of elifs. The score does not depend on the search.
        return Proofs(found)


def by_search(scored: Scored, found: list[Finding]) -> Proofs:
    located = Locator(mendable(scored, found), found).locate()
    prover, gain = Prover(scored, found, located.untried), 0.0
    drafts: dict[str, Draft] = {}
    for step in located.steps:
        if not prover.take(step, located.complete):
            break
        if not drafts:
            gain = prover.proved[0].points
        drafts = step.after
    still = set(map(identity, prover.current))
    unproved = [finding for finding in found if identity(finding) in still]
    if prover.current and not unproved:
        unproved = prover.current
    suspects = located.suspects - {finding.function for finding in prover.proved}
    return Proofs(
        [in_suspect(finding, suspects, scored.program) for finding in unproved],
        prover.proved,
        drafts if prover.passes_everything else {},
        gain,
    )
