"""Compare what was seen with what was expected, and give a verdict."""

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Call, Case, Check, Observation, Test
from grader.grading.model.verdict import Fault, Flaw, Judged, Judgement, Verdict
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import run_calls, run_cases
from grader.grading.sandbox.values import same_output, text_in, with_floats_of
from grader.grading.score import lines
from grader.grading.score.effects import with_effects
from grader.grading.score.pack import Pack
from grader.grading.score.worked_out import PRINTED, credit_for
from grader.grading.suite.verdicts import judge_tests


def distinct(flaws: list[Flaw]) -> list[Flaw]:
    """Return the first flaw of each variety, on a line with nothing else wrong if there is one."""
    firsts: dict[tuple[Fault, str], Flaw] = {}
    for flaw in sorted(flaws, key=lambda flaw: flaw.fault is Fault.WORDING and bool(flaw.where)):
        firsts.setdefault((flaw.fault, flaw.form if flaw.fault is Fault.OTHER else ""), flaw)
    return list(firsts.values())


def as_layout(flaw: Flaw) -> Flaw:
    """Once every value is right, a line that differs can only be put differently."""
    if flaw.fault is not Fault.CONTENT:
        return flaw
    if flaw.expected == lines.NO_LINE:
        return flaw._replace(fault=Fault.EXTRA_LINE, form="", expected="")
    return flaw._replace(fault=Fault.WORDING, form="absent" if flaw.actual == lines.NO_LINE else "")


def by_values(verdict: Verdict, pack: Pack, case: Case, expected: str, printed: str) -> Verdict:
    template = pack.assignment.templates.get(PRINTED)
    if not template or not template.varies:
        return verdict
    credit, genuine = credit_for(template, case, expected, printed)
    flaws = list(map(as_layout, verdict.flaws)) if credit == 1 and genuine else verdict.flaws
    return verdict._replace(credit=credit, genuine=genuine, flaws=flaws)


def compare_output(pack: Pack, check: Case, seen: Observation, prompts: list[str]) -> Verdict:
    rubric = pack.assignment.output
    expected, printed = (text.replace("\r\n", "\n") for text in (check.expected, seen.printed))
    finished = seen.ending.finished and bool(printed.strip())
    same = same_output(expected, printed, rubric.ignore_whitespace)
    if same:
        printed, prompts = expected, []
    wanted, given, flaws = lines.peel_prompts(expected, printed, rubric.prompts, prompts, finished)
    verdict = pack.judge_output(check.input, wanted, given, finished)
    verdict = by_values(verdict, pack, check, wanted, given)
    if same:
        return verdict._replace(credit=1, same=True, exact=True, flaws=[])
    flaws = [*verdict.flaws, *flaws]
    if rubric.ignore_whitespace:
        flaws = [flaw for flaw in flaws if not lines.spacing_only(flaw)]
    exact = verdict.exact and not flaws
    if finished and not exact and not flaws and verdict.credit == 1:
        flaws = [lines.first_difference(lines.lines_of(expected), lines.lines_of(printed))]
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


def compare(pack: Pack, case: Case, seen: Observation, prompts: list[str]) -> Verdict:
    """`prompts` is the text that the program passes to input()."""
    printing = compare_output(pack, case, seen, prompts)
    return with_effects(printing, pack.assignment, case, seen)


def quality(one: Judged[Case]) -> tuple[bool, float, bool, int]:
    return one.verdict.same, one.verdict.credit, one.seen.ending.finished, -len(one.verdict.flaws)


def judge_cases(pack: Pack, runs: ProgramRunner, cases: list[Case]) -> list[Judged[Case]]:
    judged, prompts = [], runs.program.prompts
    for case, seen, with_lf in run_cases(runs, cases):
        seen = with_same_floats(seen, case, pack.assignment)
        tries = [Judged(case, seen, compare(pack, case, seen, prompts))]
        if with_lf and not with_lf.ending.hit_limit:
            tries.append(Judged(case, with_lf, compare(pack, case, with_lf, prompts), seen))
        judged.append(max(tries, key=quality))
    return judged


def judge_calls(pack: Pack, runs: ProgramRunner, calls: list[Call]) -> list[Judged[Call]]:
    pairs = zip(calls, run_calls(runs, calls))
    return [Judged(call, seen, pack.judge_value(call, seen)) for call, seen in pairs]


def judge(pack: Pack, runs: ProgramRunner, checks: list[Check]) -> Judgement:
    """Run some checks on a program, and give each its verdict."""
    cases = judge_cases(pack, runs, [check for check in checks if isinstance(check, Case)])
    calls = judge_calls(pack, runs, [check for check in checks if isinstance(check, Call)])
    tests = judge_tests(runs, [check for check in checks if isinstance(check, Test)])
    return Judgement(cases, calls, tests, runs.call_main, runs.near_limit)
