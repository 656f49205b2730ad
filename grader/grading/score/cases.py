"""Give each case of a lab its credit and its flaws, from the answers that are right."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from grader.grading.model.check import LINE, PRINTED, WRITTEN, Case, Observation
from grader.grading.model.verdict import Fault, Flaw, Verdict
from grader.grading.sandbox.values import text_in
from grader.grading.score.answers import whole_lines, without_echoes
from grader.grading.score.given_answers import given_answers
from grader.grading.score.lines import NO_LINE, layout_flaws, lines_of
from grader.grading.score.matching import Marked, marked
from grader.grading.score.outputs import expected_of, narrowed, outputs_of
from grader.grading.source.program import Program, solution_of
from grader.grading.source.wording import Wording
from grader.grading.text import at_most, clip, counted, listed

Ran = tuple[Case, Observation]


def marks_for(stream: str, runs: Sequence[Ran], program: Program) -> tuple[list[Marked], bool]:
    """Return each case's marks, and whether the meaning of a verdict was guessed."""
    wanted = [list(case.answers.get(stream, ())) for case, _ in runs]
    outputs, settings = [outputs_of(*ran)[stream] for ran in runs], program.assignment.output
    if not any(wanted):
        return [Marked([], [], [])] * len(runs), False
    if any(answer.label == LINE for own in wanted for answer in own):
        lines = [narrowed(whole_lines(o, settings.layout), o, settings.answers) for o in outputs]
        return marked(wanted, lines), False
    ours = solution_of(program.assignment).wording
    given, guessed = given_answers(outputs, wanted, program.wording, ours)
    return marked(wanted, given), guessed


def answer_flaws(marks: Marked, expected: str, actual: str) -> Iterator[Flaw]:
    """Say which answers are right, and give the first that is not."""
    wanted, given = lines_of(expected), lines_of(actual)
    right = [clip(wanted[one.line][one.start : one.end], 20) for one, _ in marks.right]
    tally = f"{len(right)} of {counted(len(right) + len(marks.wrong), 'answer')} right"
    tally += f" ({listed(at_most(right, 3))})" if right else ""
    used = {theirs.line for _, theirs in marks.right}
    spare = [
        n for n, line in enumerate(given) if line.strip() and line not in wanted and n not in used
    ]
    plainest = sorted(marks.wrong, key=lambda pair: not pair[1] and wanted[pair[0].line] in given)
    for ours, theirs in plainest[:1]:
        # With nothing in its place, the likeliest is the line nearest to it that we do not expect.
        beside = [other.line for one, other in marks.right if one.line == ours.line]
        nearest = min(spare or beside, key=lambda n: abs(n - ours.line), default=None)
        line = theirs.line if theirs else nearest
        missed = clip(wanted[ours.line][ours.start : ours.end], 40)
        where = f'{tally}; you miss "{missed}"'
        where = f'the answer should be "{missed}"' if marks.total == 1 else where
        if line is None:
            yield Flaw(Fault.CONTENT, "line missing", wanted[ours.line], NO_LINE, where)
        else:
            yield Flaw(Fault.CONTENT, "output", wanted[ours.line], given[line], where)
    for theirs in marks.surplus[:1] if not marks.wrong else ():
        yield Flaw(
            Fault.CONTENT, "output", NO_LINE, given[theirs.line], f"{tally}, and one too many"
        )


def flaws_of(marks: Marked, case: Case, seen: Observation) -> list[Flaw]:
    expected, actual = (outputs_of(case, one)[PRINTED].text for one in (expected_of(case), seen))
    flaws = list(answer_flaws(marks, expected, actual)) if seen.ending.finished else []
    theirs = {one.line for one in [*marks.surplus, *(one for _, one in marks.wrong if one)]}
    theirs.update(n for n, line in enumerate(lines_of(actual)) if flaws and line == flaws[0].actual)
    wrong = {ours.line for ours, _ in marks.wrong}, theirs
    same = {theirs.line: ours.line for ours, theirs in reversed(marks.right)}
    layout = layout_flaws(expected, actual, same, wrong, seen.ending.finished)
    if marks.wrong and len(lines_of(actual)) <= len(lines_of(expected)):  # They stand for answers.
        layout = [flaw for flaw in layout if flaw.fault is not Fault.EXTRA_LINE]
    return layout if layout[:1] == [Flaw(Fault.ORDER)] else flaws + layout


def judge_answers(runs: Sequence[Ran], program: Program) -> list[Verdict]:
    """What is printed and what is written have equal shares, if both have answers."""
    printed, guessed = marks_for(PRINTED, runs, program)
    written, also_guessed = marks_for(WRITTEN, runs, program)
    has_any_right = any(marks.right for marks in printed + written)
    verdicts = []
    for (case, seen), own, others in zip(runs, printed, written):
        shares = [len(marks.right) / marks.total for marks in (own, others) if marks.total]
        # To give no answer is right by luck, unless the program can give one.
        credit = sum(shares) / len(shares) if shares else has_any_right and seen.ending.finished
        flaws = flaws_of(own, case, seen)
        verdicts.append(Verdict(float(credit), False, False, flaws, guessed or also_guessed))
    return verdicts


def ignores_input(runs: Sequence[Ran], program: Program) -> bool:
    """Return whether it says the same in every case, with its echoes or without, and should not."""

    def varies(ran: Sequence[Ran], wording: Wording | None) -> bool:
        outputs = [outputs_of(case._replace(errors=seen.errors), seen) for case, seen in ran]
        streams = [[own[stream] for own in outputs] for stream in (PRINTED, WRITTEN)]
        if wording:
            said: list[Sequence[object]] = [without_echoes(own, wording) for own in streams]
        else:
            said = [[output.text for output in own] for own in streams]
        said.append([(seen.status, sorted(seen.written)) for _, seen in ran])
        said.append(
            [[data for data in seen.written.values() if not text_in(data)] for _, seen in ran]
        )
        return any(one != own[0] for own in said for one in own)

    expected = [(case, expected_of(case)) for case, _ in runs]
    if varies(expected, solution_of(program.assignment).wording):
        return not varies(runs, program.wording)
    return varies(expected, None) and not varies(runs, None)
