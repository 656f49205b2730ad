"""Ask about each kind of input that the instructor's own examples do not show."""

import sys
from collections.abc import Collection
from typing import NamedTuple

from grader.authoring.strengthen.in_class import Differing
from grader.grading.inputs.exploring import Tried
from grader.grading.inputs.layouts import case_of
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.targets import script_of
from grader.grading.model.assignment import PROGRAM
from grader.grading.model.errors import GraderError
from grader.grading.text import clip, counted

MOST_QUESTIONS = 6  # For one function.


class Question(NamedTuple):
    function: str
    kind: str
    smallest: Tried
    example: str  # That input, and the solution's answer.
    losing: int | None = None  # How many of the class would lose points, if there is one.

    @property
    def key(self) -> str:
        return f"{self.function or PROGRAM}: {self.kind}"

    def text(self, number: int) -> str:
        text = f"{number}. When {self.kind}: {self.example}. Must students give that too?"
        if self.losing is None:
            return text
        return f"{text} {counted(self.losing, 'student')} would lose points."


def example_of(one: Tried, pool: Pool) -> str:
    if not pool.target.name:
        case = case_of(one.scenario[0])
        given = " ".join([*case.argv, *case.input.split("\n")]).strip()
        return f"with `{clip(given, 80)}` it prints `{clip(one.seen[0].strip(), 100)}`"
    lines, call = script_of(one.scenario, pool.target.observables, pool.explorer.assignment)
    steps = f"`{clip('; '.join([*lines, call]), 200)}`"
    if one.outcome.kind == "raises":
        return f"{steps} raises {one.outcome.text}"
    values = list(map(repr, one.seen)) or [one.outcome.text[1:-1]]
    answers = [
        f"`{clip(value)}`" if observable == "result" else f"`{clip(value)}` for `{observable}`"
        for observable, value in zip(pool.target.observables.texts, values)
    ]
    return f"{steps} gives {' and '.join(answers)}"


def questions_for(pool: Pool, differing: Differing | None) -> list[Question]:
    """An example is of no kind that has not been asked about."""
    inputs, questions = sorted(pool.fair, key=lambda one: one.size), dict[str, Question]()
    kinds = sorted({kind for one in inputs for kind in pool.unshown[one.key]}, key=lambda k: k.rank)
    for words in dict.fromkeys(kind.words for kind in kinds):
        own = [one for one in inputs if pool.open_kinds(one) - questions.keys() == {words}]
        own = [one for one in own if pool.open_kinds(one) == {words}] or own
        if own and len(questions) < MOST_QUESTIONS:
            question = Question(pool.target.name, words, own[0], example_of(own[0], pool))
            if differing is not None:
                losers = {student for one in own for student in differing.get(one.key, ())}
                question = question._replace(losing=len(losers))
            questions[words] = question
    return list(questions.values())


def chosen(text: str, count: int) -> set[int]:
    """Read the value of --accept."""
    words = text.lower().replace(",", " ").split()
    if words in (["all"], ["none"]):
        return set(range(1, count + 1)) if words == ["all"] else set()
    if not words or not all(word.isdecimal() and 0 < int(word) <= count for word in words):
        raise GraderError(f"--accept takes all, none, or numbers from 1 to {count} such as 1,3")
    return set(map(int, words))


def asked(text: str) -> bool | None:
    """Return None to leave the question for later."""
    try:
        return {"y": True, "n": False}.get(input(f"{text} [y/n/later] ").strip().lower()[:1])
    except EOFError:
        return None


def answers_to(
    questions: list[Question], settled: Collection[str], accept: str | None
) -> dict[str, bool]:
    """Return the new answers, by key. A question keeps its number as others are answered."""
    numbers, answers = chosen(accept or "none", len(questions)), {}
    for number, question in enumerate(questions, 1):
        if question.key in settled and (number not in numbers or accept == "all"):
            continue
        answer: bool | None = True if number in numbers else None
        if accept is None and sys.stdin.isatty() and sys.stdout.isatty():
            answer = asked(question.text(number))
        else:
            answer = False if accept == "none" else answer
            print(question.text(number) + {True: " Yes.", False: " No.", None: ""}[answer])
        if answer is not None:
            answers[question.key] = answer
    return answers
