"""Read each line of output as a fact, so that what it says is judged apart from how it is put."""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

from grader.grading.score.lines import squash
from grader.grading.wordsearch.answers import Answer, Version, read_answer, read_unnamed_answer
from grader.grading.wordsearch.grid import Puzzle

SUMMARY = {
    "Words found": r"words?found",
    "Total length": r"total",
    "Longest from leftovers": r"longest.*leftover",
    "Longest found": r"longest",
    "Words not found": r"words?notfound|missingwords|notfound",
    "Leftover vowels": r".*vowels",
    "Leftover letters": r"leftover",
}
UNSAID = -1


class Fact(NamedTuple):
    """Two lines with the same topic and subject are about the same thing."""

    topic: str  # word, grid, leftover, summary, heading, absent, frozen, or just text
    subject: str
    value: Answer | str
    text: str
    place: int  # Its index among all the lines of output, or UNSAID.


def letters_of(text: str) -> str:
    return "".join(filter(str.isalpha, text.upper()))


def plain_facts(lines: list[str]) -> list[Fact]:
    return [Fact("text", squash(text), "", text, i) for i, text in enumerate(lines) if text.strip()]


def word_facts(lines: list[str], puzzles: list[Puzzle], version: Version) -> list[Fact]:
    """A result line that names no word is taken to be about the word whose turn it is."""
    order, facts = puzzles[0].words, plain_facts(lines)
    words = set(order)
    answers: dict[int, Answer] = {}
    for position, fact in enumerate(facts):
        answer = read_answer(fact.text, words, version)
        if answer is None and len(answers) < len(order):
            answer = read_unnamed_answer(fact.text, order[len(answers)], version)
        if answer:
            answers[position] = answer
    if [answer.word for answer in answers.values()] != order:
        answers = {p: answers[p] for p in answers if read_answer(facts[p].text, words, version)}
    for position, answer in answers.items():
        facts[position] = facts[position]._replace(topic="word", subject=answer.word, value=answer)
    if not version.absent:  # Saying nothing is how this version says "not found".
        said = {answer.word for answer in answers.values()}
        facts += [Fact("word", w, Answer(w, None), "", UNSAID) for w in order if w not in said]
    return facts


def square_facts(lines: list[str], puzzles: list[Puzzle], version: Version) -> list[Fact]:
    rows = set(puzzles[0].grid.rows)
    return [
        fact._replace(topic="grid", subject=letters_of(fact.text))
        if fact.topic == "text" and letters_of(fact.text) in rows
        else fact
        for fact in word_facts(lines, puzzles, version)
    ]


def summary_fact(fact: Fact) -> Fact:
    parts = re.fullmatch(r"([A-Za-z _-]{1,60})[:=](.*)", fact.text.strip())
    if parts is None or (fact.topic == "word" and letters_of(parts[1]) == fact.subject):
        return fact
    for label, pattern in SUMMARY.items():
        if re.match(pattern, letters_of(parts[1]).lower()):
            value = "".join(filter(str.isalnum, parts[2].upper())) or "NONE"
            return fact._replace(topic="summary", subject=label, value=value)
    return fact


def rectangle_facts(lines: list[str], puzzles: list[Puzzle], version: Version) -> list[Fact]:
    grid = puzzles[0].grid
    facts = [summary_fact(fact) for fact in word_facts(lines, puzzles, version)]

    def as_row(position: int) -> str:
        row = re.sub(r"[*_#-]", ".", facts[position].subject)
        fits = facts[position].topic == "text" and len(row) == grid.width
        return row if fits and set(row) <= letters else ""

    letters = {".", *grid.text}
    groups = groupby(range(len(facts)), lambda position: bool(as_row(position)))
    runs = [list(run) for fits, run in groups if fits]
    for row, position in enumerate(max(runs, key=len, default=[])[-grid.height :]):
        value = as_row(position)
        facts[position] = facts[position]._replace(topic="leftover", subject=str(row), value=value)
    return facts


def frame_facts(lines: list[str], puzzles: list[Puzzle], version: Version) -> list[Fact]:
    """Subjects start with the puzzle's number, counted here since a heading may be wrong."""
    words = {word for puzzle in puzzles for word in puzzle.words}
    facts, number, row = [], 0, 0
    for fact in plain_facts(lines):
        frozen = re.fullmatch(r"\D*(?:FROZEN|ROW)\D*\d+\W*(\w*)", fact.subject[:1000])
        answer = read_answer(fact.text, words, version)
        absent = answer and answer.cell is None
        heading = not frozen and re.search(r"PUZZLE\W{0,9}\d", fact.subject)
        finished = row == puzzles[min(number, len(puzzles) - 1)].grid.height
        if (finished and (frozen or absent)) or (row and heading):
            number, row = number + 1, 0
        if frozen:
            fact = fact._replace(topic="frozen", subject=f"{number} {row}", value=frozen[1])
            row += 1
        elif answer and absent:
            fact = fact._replace(topic="absent", subject=f"{number} {answer.word}")
        elif heading:
            fact = fact._replace(topic="heading", subject=str(number))
        facts.append(fact)
    return facts


class Pairing(NamedTuple):
    """Expected facts beside the printed facts that are about the same things."""

    pairs: list[tuple[Fact, Fact]]
    missing: list[Fact]
    extra: list[Fact]


def promise(fact: Fact) -> int:
    """Rate a line as the one that a student meant as the result, when a word has several."""
    if not isinstance(fact.value, Answer):
        return 0
    leads = fact.text.upper().startswith(fact.subject + ":")
    return 2 * leads + (fact.value.cell is not None)


def pair_up(expected: list[Fact], actual: list[Fact]) -> Pairing:
    """Give each expected fact at most one printed fact, chosen without looking at its truth."""
    waiting: dict[tuple[str, str], list[Fact]] = {}
    for fact in sorted(actual, key=lambda fact: (promise(fact), -fact.place)):
        waiting.setdefault((fact.topic, fact.subject), []).append(fact)
    pairs, missing = [], []
    for fact in expected:
        if candidates := waiting.get((fact.topic, fact.subject)):
            pairs.append((fact, candidates.pop()))
        else:
            missing.append(fact)
    extra = sorted((fact for facts in waiting.values() for fact in facts), key=lambda f: f.place)
    return Pairing(pairs, missing, extra)
