"""Get a run's outputs ready to be read, and give each case its answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import PRINTED, WRITTEN, Answer, Case, Observation, Prompts
from grader.grading.sandbox.values import text_in
from grader.grading.score.answers import Output, answers_in, whole_lines
from grader.grading.source.program import solution_of

Outputs = Mapping[str, Output]  # What is printed, and the text of the files written.


def without_prompts(text: str, prompts: Prompts) -> str:
    """A prompt that is not where it was recorded is looked for: the text may have been edited."""
    kept, done = [], 0
    for at, prompt in prompts:
        at = at if at >= done and text.startswith(prompt, at) else text.find(prompt, done)
        if prompt and at >= 0:
            kept.append(text[done:at])
            done = at + len(prompt)
    return "".join([*kept, text[done:]]).replace("\r\n", "\n")


def expected_of(case: Case) -> Observation:
    return Observation(
        case.expected,
        written=case.written,
        status=case.status,
        errors=case.errors,
        prompts=case.prompts,
    )


def outputs_of(case: Case, seen: Observation) -> Outputs:
    """Standard error counts only in a case where the solution writes to it."""
    printed = without_prompts(seen.printed, seen.prompts)
    if case.errors:
        printed = "".join(
            f"{line}\n" for line in [*printed.splitlines(), *seen.errors.splitlines()]
        )
    files = (
        text_in(seen.written.get(name, b"")) for name in case.written if text_in(case.written[name])
    )
    given = "\n".join([*case.argv, case.input.replace("\r\n", "\n")])
    return {PRINTED: Output(printed, given), WRITTEN: Output("\n".join(filter(None, files)), given)}


def narrowed(answers: Sequence[Answer], output: Output, named: Sequence[str]) -> list[Answer]:
    lines = output.text.split("\n")
    return [one for one in answers if not named or any(text in lines[one.line] for text in named)]


def with_answers(assignment: Assignment) -> Assignment:
    """If the solution prints only echoes, they are its answers. With no values, its lines are."""
    settings, wording = assignment.output, solution_of(assignment).wording
    outputs = [outputs_of(case, expected_of(case)) for case in assignment.cases]

    def reading(stream: str, way: str) -> list[list[Answer]]:
        texts = [own[stream] for own in outputs]
        if way == "lines":
            found = [whole_lines(text, settings.layout) for text in texts]
        else:
            found = answers_in(texts, wording, with_echoes=way == "echoes")
        if way == "echoes":
            found = [[answer._replace(echoed=None) for answer in own] for own in found]
        return [narrowed(own, text, settings.answers) for own, text in zip(found, texts)]

    for way in ["lines"] if settings.layout else ["values", "echoes", "lines"]:
        printed, written = reading(PRINTED, way), reading(WRITTEN, way)
        if any(printed + written):
            break
    answers = ({PRINTED: one, WRITTEN: other} for one, other in zip(printed, written))
    cases = [case._replace(answers=own) for case, own in zip(assignment.cases, answers)]
    return assignment._replace(cases=cases)


def with_listed_prompts(assignment: Assignment) -> Assignment:
    """For cases on which the solution was not watched: each prompt is where its text first is."""
    prompts = [(-1, prompt) for prompt in assignment.output.prompts]
    return assignment._replace(cases=[case._replace(prompts=prompts) for case in assignment.cases])
