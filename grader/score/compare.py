"""Give a verdict on everything that was observed."""

from __future__ import annotations

from grader.model.assignment import Case
from grader.model.check import Printout
from grader.model.verdict import JudgedCall, JudgedCase, Judgement, Verdict, distinct
from grader.run.perform import CaseRun, Observations
from grader.score import layout
from grader.score.pack import Pack


def judge_printout(pack: Pack, case: Case, printout: Printout, prompts: list[str]) -> Verdict:
    rubric = pack.assignment.output
    expected, printed = case.expected.replace("\r\n", "\n"), printout.text.replace("\r\n", "\n")
    finished = printout.ending.finished and bool(printed.strip())
    same = layout.same_output(expected, printed, rubric)
    wanted, given, flaws = layout.peel_prompts(
        expected, expected if same else printed, rubric.prompts, [] if same else prompts, finished
    )
    verdict = pack.judge_output(case, wanted, given, finished)
    if same:
        return verdict._replace(same=True, exact=True, flaws=[])
    flaws = [*verdict.flaws, *flaws]
    if rubric.ignore_whitespace:
        flaws = [flaw for flaw in flaws if not layout.spacing_only(flaw)]
    exact = verdict.exact and not flaws
    if finished and not exact and not flaws and verdict.credit == 1:
        flaws = [layout.first_difference(layout.lines_of(expected), layout.lines_of(printed))]
    return verdict._replace(exact=exact, flaws=distinct(flaws))


def judge_case(pack: Pack, run: CaseRun, prompts: list[str]) -> JudgedCase:
    def judged(printout: Printout) -> JudgedCase:
        return JudgedCase(run.case, printout, judge_printout(pack, run.case, printout, prompts))

    as_given = judged(run.as_given)
    if run.with_lf is None or run.with_lf.ending.hit_limit:
        return as_given
    with_lf = judged(run.with_lf)._replace(on_crlf=run.as_given)
    return with_lf if with_lf.quality > as_given.quality else as_given


def judge(pack: Pack, seen: Observations, prompts: list[str]) -> Judgement:
    """`prompts` is the text that the program passes to input()."""
    cases = [judge_case(pack, run, prompts) for run in seen.cases]
    calls = [JudgedCall(outcome, pack.judge_call(outcome)) for outcome in seen.outcomes]
    return Judgement(cases, calls, seen.never_called)
