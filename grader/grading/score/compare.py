"""Compare what was seen with what was expected, and give a verdict."""

import re
from dataclasses import replace

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import WRITTEN, Case, CaseRun, Observation
from grader.grading.model.verdict import CheckOutcome, Fault, Flaw, Verdict
from grader.grading.sandbox.values import same_output, text_in, with_floats_of
from grader.grading.score import lines
from grader.grading.score.cases import Ran
from grader.grading.score.effects import with_effects
from grader.grading.score.outputs import expected_of
from grader.grading.score.pack import Pack
from grader.grading.source.program import Program


def distinct(flaws: list[Flaw]) -> list[Flaw]:
    """Return the first flaw of each variety, on a line with nothing else wrong if there is one."""
    firsts: dict[tuple[Fault, str], Flaw] = {}
    for flaw in sorted(flaws, key=lambda flaw: flaw.fault is Fault.WORDING and bool(flaw.where)):
        firsts.setdefault((flaw.fault, flaw.form if flaw.fault is Fault.OTHER else ""), flaw)
    return list(firsts.values())


def range_of(draw: str) -> object:
    """randint(1, 6), randrange(1, 7) and choice(range(1, 7)) all give the same numbers."""
    found = re.fullmatch(r"(randint|randrange|choice)\((?:range\()?(-?\d+)(?:, (-?\d+))?\)+", draw)
    if not found:
        return draw
    start, stop = (int(found[2]), int(found[3])) if found[3] else (0, int(found[2]))
    return start, stop + (found[1] == "randint")


def draw_flaws(case: Case, seen: Observation) -> list[Flaw]:
    """What a program makes of random() or of several choices, we cannot see."""
    for ours, theirs in zip(case.draws, seen.draws):
        is_plain = not any(draw.startswith(("random(", "choices(")) for draw in (ours, theirs))
        if is_plain and range_of(ours) != range_of(theirs):
            return [Flaw(Fault.DRAW, "draw", ours, theirs)]
    return []


def with_prompts(flaws: list[Flaw], case: Case, seen: Observation) -> list[Flaw]:
    """An extra line is a prompt too, if it is the last thing printed before a bare input()."""
    before = (
        seen.printed[:at].rstrip("\n").rpartition("\n")[2] for at, own in seen.prompts if not own
    )
    asking = {line for line in before if line.rstrip().endswith((":", "?", ">"))}
    asked = [f for f in flaws if f.fault is Fault.EXTRA_LINE and f.actual in asking]
    printed = [Flaw(Fault.PROMPT, "printed", "", flaw.actual) for flaw in asked]
    others = [flaw for flaw in flaws if flaw not in asked]
    return others + printed + lines.prompt_flaws(expected_of(case), seen)


def is_same(case: Case, seen: Observation, loosely: bool) -> bool:
    """Standard error counts only where the solution wrote to it."""
    if case.errors and not same_output(case.errors, seen.errors, loosely):
        return False
    return same_output(case.expected, seen.printed, loosely)


def with_exactness(verdict: Verdict, case: Case, seen: Observation, loosely: bool) -> Verdict:
    """The verdict has the credit for the answers. Add whether the rest is as it should be too."""
    if is_same(case, seen, loosely):
        # An answer in a written file may still be wrong.
        credit = verdict.credit if case.answers.get(WRITTEN) else 1
        return verdict._replace(credit=credit, same=True, exact=True, flaws=[], guessed=False)
    flaws = with_prompts(list(verdict.flaws), case, seen)
    if loosely:
        flaws = [flaw for flaw in flaws if not lines.spacing_only(flaw)]
    exact = verdict.exact and not flaws
    if verdict.credit < 1 or not seen.ending.finished:
        flaws = draw_flaws(case, seen) or flaws  # Other draws would explain all the rest.
    elif not exact and not flaws:
        expected, printed = lines.lines_of(case.expected), lines.lines_of(seen.printed)
        flaws = [lines.first_difference(expected, printed)]
    return verdict._replace(exact=exact, flaws=distinct(flaws))


def with_same_floats(seen: Observation, case: Case, assignment: Assignment) -> Observation:
    """Return what was seen, with each float that is near enough spelt as the case has it."""
    if assignment.output.all_or_nothing:
        return seen
    tolerance, written = assignment.values.tolerance, dict(seen.written)
    for name in written.keys() & case.written.keys():
        if (ours := text_in(case.written[name])) and (theirs := text_in(written[name])):
            written[name] = with_floats_of(ours, theirs, tolerance).encode()
    return seen._replace(
        printed=with_floats_of(case.expected, seen.printed, tolerance), written=written
    )


def compare(pack: Pack, program: Program, ran: list[Ran]) -> list[CheckOutcome[Case]]:
    outcomes, loosely = [], pack.assignment.output.ignore_whitespace
    for (case, seen), verdict in zip(ran, pack.judge_outputs(ran, program)):
        verdict = with_effects(
            with_exactness(verdict, case, seen, loosely), pack.assignment, case, seen
        )
        outcomes.append(CheckOutcome(case, seen, verdict))
    return outcomes


def quality(one: CheckOutcome[Case]) -> tuple[bool, float, bool, int]:
    """Of two runs of one case, the better has the greater of these."""
    return one.verdict.same, one.verdict.credit, one.seen.ending.finished, -len(one.verdict.flaws)


def without_credit(one: CheckOutcome[Case]) -> CheckOutcome[Case]:
    """Better wording would bring none of it back."""
    flaws = [flaw for flaw in one.verdict.flaws if flaw.fault is not Fault.WORDING]
    return replace(one, verdict=one.verdict._replace(credit=0, flaws=flaws))


def judge_cases(pack: Pack, program: Program, done: list[CaseRun]) -> list[CheckOutcome[Case]]:
    """Where a case was also tried without its carriage returns, the better run counts."""
    ran = [(run.case, with_same_floats(run.seen, run.case, pack.assignment)) for run in done]
    outcomes = compare(pack, program, ran) if ran else []
    for place, (case, seen, with_lf) in enumerate(done):
        if with_lf and not with_lf.ending.hit_limit:
            [again] = compare(pack, program, [(case, with_lf)])
            outcomes[place] = max(outcomes[place], replace(again, on_crlf=seen), key=quality)
    lucky = pack.earns_nothing(outcomes, program)
    return [without_credit(one) if is_luck else one for one, is_luck in zip(outcomes, lucky)]
