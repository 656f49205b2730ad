"""Compare what was seen with what was expected, and give a verdict."""

from grader.grading.model.check import Check, Observation
from grader.grading.model.verdict import Fault, Flaw, Judged, Judgement, Verdict
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import observe
from grader.grading.sandbox.values import same_output
from grader.grading.score import lines
from grader.grading.score.effects import with_effects
from grader.grading.score.pack import Pack


def distinct(flaws: list[Flaw]) -> list[Flaw]:
    """Return the first flaw of each variety."""
    firsts: dict[tuple[Fault, str], Flaw] = {}
    for flaw in flaws:
        firsts.setdefault((flaw.fault, flaw.form if flaw.fault is Fault.OTHER else ""), flaw)
    return list(firsts.values())


def compare_output(pack: Pack, check: Check, seen: Observation, prompts: list[str]) -> Verdict:
    rubric = pack.assignment.output
    expected, printed = (one.printed.replace("\r\n", "\n") for one in (check.expected, seen))
    finished = seen.ending.finished and bool(printed.strip())
    same = same_output(expected, printed, rubric.ignore_whitespace)
    if same:
        printed, prompts = expected, []
    wanted, given, flaws = lines.peel_prompts(expected, printed, rubric.prompts, prompts, finished)
    verdict = pack.judge_output(check.input, wanted, given, finished)
    if same:
        return verdict._replace(same=True, exact=True, flaws=[])
    flaws = [*verdict.flaws, *flaws]
    if rubric.ignore_whitespace:
        flaws = [flaw for flaw in flaws if not lines.spacing_only(flaw)]
    exact = verdict.exact and not flaws
    if finished and not exact and not flaws and verdict.credit == 1:
        flaws = [lines.first_difference(lines.lines_of(expected), lines.lines_of(printed))]
    return verdict._replace(exact=exact, flaws=distinct(flaws))


def compare(pack: Pack, check: Check, seen: Observation, prompts: list[str]) -> Verdict:
    """`prompts` is the text that the program passes to input()."""
    if check.steps:
        return pack.judge_value(check, seen)
    printing = compare_output(pack, check, seen, prompts)
    return with_effects(printing, pack.assignment, check.expected, seen)


def quality(one: Judged) -> tuple[bool, float, bool, int]:
    return one.verdict.same, one.verdict.credit, one.seen.ending.finished, -len(one.verdict.flaws)


def judge(pack: Pack, runs: ProgramRunner, checks: list[Check]) -> Judgement:
    judged, prompts = [], runs.program.prompts
    for check, seen, with_lf in observe(runs, [check for check in checks if not check.test]):
        tries = [Judged(check, seen, compare(pack, check, seen, prompts))]
        if with_lf and not with_lf.ending.hit_limit:
            tries.append(Judged(check, with_lf, compare(pack, check, with_lf, prompts), seen))
        judged.append(max(tries, key=quality))
    if tests := [check for check in checks if check.test]:
        from grader.grading.score.in_a_row import (
            judge_tests,  # 5 ms, which an assignment may not need.
        )

        judged += judge_tests(runs, tests)
    return Judgement(judged, runs.call_main)
