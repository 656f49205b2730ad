"""Read what a function returned as an answer about a word."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from grader.model.check import Check, Observation
from grader.model.verdict import Fault, Flaw, Verdict
from grader.packs.wordsearch import answers
from grader.packs.wordsearch.answers import Answer
from grader.packs.wordsearch.flaws import answer_flaws
from grader.packs.wordsearch.grid import Grid
from grader.packs.wordsearch.puzzles import Puzzle, make_puzzle, read_square
from grader.packs.wordsearch.sighting import sighted
from grader.packs.wordsearch.version import Version


def grids_in(value: Any) -> list[Puzzle]:
    """A puzzle is passed as one string, as a list of rows, or as lists of letters."""
    if isinstance(value, (list, tuple)) and all(isinstance(row, (str, list)) for row in value):
        return make_puzzle(["".join(map(str, row)).upper() for row in value], [])
    return read_square(value) if isinstance(value, str) else []


def grid_in(arguments: Sequence[Any], version: Version) -> Grid | None:
    given = "".join(map(str, arguments[:1]))
    if version.directions:
        given = max(arguments, key=lambda value: len(str(value)), default="")
    return next((puzzle.grid for puzzle in grids_in(given)), None)


def expected_answer(check: Check, version: Version) -> Answer | None:
    wanted, words = check.expected.value, [a for a in check.arguments if isinstance(a, str)]
    if check.function == version.search and not version.absent and not wanted and words:
        return Answer(min(words, key=len).upper(), None)
    return answers.read_any_answer(wanted, version) if isinstance(wanted, str) else None


def printed_instead(seen: Observation, expected: Answer, version: Version) -> bool:
    """A result line counts as the result in any wording."""
    texts = seen.printed.strip().rpartition("\n")[2], str(seen.value)
    said, given = (answers.read_answer(text, [expected.word], version) for text in texts)
    return bool(seen.printed) and (seen.kind == "NoneType" or said == expected != given)


def given_answer(value: Any, word: str, version: Version) -> Answer | None:
    if not version.absent and value in ("", None):
        return Answer(word, None)
    if not isinstance(value, str):
        return None
    named = answers.read_answer(value, [word], version)
    return named or answers.read_unnamed_answer(value, word, version)


def judge_answer(check: Check, seen: Observation, plain: Verdict, version: Version) -> Verdict:
    """Return the verdict on a call that searches a square puzzle, or else the `plain` one."""
    expected = expected_answer(check, version)
    if expected is None or not seen.returned:
        return plain
    printed = not plain.same and printed_instead(seen, expected, version)
    plain = plain._replace(printed_instead=printed)
    grid = grid_in(check.arguments, version)
    given = given_answer(seen.value, expected.word, version)
    if printed or grid is None or given is None or not seen.plain:
        return plain
    want, got = check.expected.value or "", seen.value or ""
    if not (want or got or plain.same):
        return plain  # One gives None for an absent word, and the other "".
    sighting = sighted(grid, expected, given, want, got, version)
    flaws = [] if plain.same else answer_flaws(expected, given, want, got.strip("\n"), version)
    if got != got.strip("\n") and not plain.same:
        flaws.append(Flaw(Fault.BLANK_LINE, "returned"))
    right, earnest = sighting.right, bool(given.cell) if given.cell or expected.cell else None
    return Verdict(right, plain.same, right and not flaws, flaws, earnest, evidence=sighting)
