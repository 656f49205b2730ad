"""How much of each kind of puzzle was answered right, once layout is set aside."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from grader.hints.finding import Finding
from grader.packs.wordsearch.answers import Answer, is_right
from grader.packs.wordsearch.facts import Fact, Pairing
from grader.packs.wordsearch.pictures import draw
from grader.packs.wordsearch.puzzles import Puzzle
from grader.packs.wordsearch.sighting import Sighting
from grader.text import contrast

SUMMARY_ADVICE = {
    "Words found": "A word listed twice, or found twice, counts once.",
    "Total length": "Add up the words that were found, each once.",
    "Longest found": "Of two as long, the one listed first wins. With none, print (none).",
    "Words not found": "A word listed twice counts once.",
    "Leftover letters": "Sort the letters, and leave out the dots.",
    "Leftover vowels": "Count every a, e, i, o and u that is left.",
    "Longest from leftovers": "Try only words that were not found, using each letter once.",
}


class Marks(NamedTuple):
    credit: float  # From 0 to 1.
    searched: bool | None  # Whether it claimed a word that is there; None if no word is.
    sightings: list[Sighting]
    findings: list[Finding]


def expected_on(pairing: Pairing, topic: str) -> list[Fact]:
    return [f for f in [*(want for want, _ in pairing.pairs), *pairing.missing] if f.topic == topic]


def wrong_on(pairing: Pairing, topic: str) -> list[tuple[Fact, Fact]]:
    return [(a, b) for a, b in pairing.pairs if a.topic == topic and a.value != b.value]


def share_right(pairing: Pairing, topic: str) -> float:
    total = len(expected_on(pairing, topic))
    right = sum(a.topic == topic and a.value == b.value for a, b in pairing.pairs)
    return right / total if total else 1


def mark_lines(pairing: Pairing, puzzles: list[Puzzle]) -> Marks:
    """For output in a form that we cannot read, each line counts the same."""
    return Marks(share_right(pairing, "text"), True, [], [])


def mark_words(pairing: Pairing, puzzles: list[Puzzle], diagonals: bool = False) -> Marks:
    grid, facts = puzzles[0].grid, expected_on(pairing, "word")
    sightings = [
        Sighting(
            grid, a.value, b.value, a.text, b.text, is_right(b.value, a.value, grid, diagonals)
        )
        for a, b in pairing.pairs
        if isinstance(a.value, Answer) and isinstance(b.value, Answer)
    ]
    any_there = any(isinstance(fact.value, Answer) and fact.value.cell for fact in facts)
    searched = any(s.expected.cell and s.given.cell for s in sightings) if any_there else None
    return Marks(sum(s.right for s in sightings) / len(facts), searched, sightings, [])


def mark_rectangle(pairing: Pairing, puzzles: list[Puzzle]) -> Marks:
    """The words are worth three fifths; the leftover grid and the summary a fifth each."""
    words = mark_words(pairing, puzzles, diagonals=True)
    credit = (
        3 * words.credit + share_right(pairing, "leftover") + share_right(pairing, "summary")
    ) / 5
    # Each block is made from the one before, so only the first that is wrong is a mistake.
    findings = []
    if words.credit == 1:
        findings = [
            Finding(
                "wrong-grid",
                "The leftover grid has the wrong cells struck out",
                "Put a dot in every cell of every occurrence of a word, and nowhere else.",
                f"row {want.subject}\n{contrast(want.text, got.text)}",
                cause="leftover",
            )
            for want, got in wrong_on(pairing, "leftover")[:1]
        ] or [
            Finding(
                "wrong-answer",
                f'The summary line "{want.subject}" is wrong',
                SUMMARY_ADVICE[want.subject],
                contrast(want.text, got.text),
                cause=want.subject,
            )
            for want, got in wrong_on(pairing, "summary")
        ]
    return words._replace(credit=credit, findings=findings)


def missed_frame(missed: list[Fact], puzzles: list[Puzzle]) -> Finding:
    number, word = missed[0].subject.split()
    grid = puzzles[min(int(number), len(puzzles) - 1)].grid
    frame = next(grid.frames(word), None)
    picture = ""
    if frame:
        row, column = frame.cells[0]
        legend = f"{word}, {frame.direction} from row {row}, column {column} (counting from 0)"
        picture = draw(grid, frame.cells, legend)
    return Finding(
        "wrong-answer",
        "A word that fills a frame is reported as not found",
        "A frame may be read either way round, start at any cell, and touch the grid's edge.",
        contrast("(no line for this word)", missed[0].text),
        picture,
        cause="missed frame",
    )


def frame_findings(pairing: Pairing, puzzles: list[Puzzle], missed: list[Fact]) -> list[Finding]:
    findings = [missed_frame(missed, puzzles)] if missed else []
    findings += [
        Finding(
            "missing-word",
            "A word that fills no frame has no line saying so",
            "Only the whole border of a rectangle counts: a straight line or an L does not.",
            contrast(fact.text, "(no such line)"),
        )
        for fact in pairing.missing
        if fact.topic == "absent"
    ][:1]
    return findings or [
        Finding(
            "wrong-answer",
            "The frozen letters of a row are wrong",
            "Only the border of a word's one frame thaws. Letters inside it stay frozen.",
            contrast(want.text, got.text),
            cause="frozen",
        )
        for want, got in wrong_on(pairing, "frozen")[:1]
    ]


def mark_frames(pairing: Pairing, puzzles: list[Puzzle]) -> Marks:
    """Which words have a frame is worth half, and the frozen rows the other half."""
    words = {f"{n} {word}" for n, puzzle in enumerate(puzzles) for word in puzzle.words}
    absent = {fact.subject for fact in expected_on(pairing, "absent")}
    missed = [f for f in pairing.extra if f.topic == "absent" and f.subject in words - absent]
    wrong = {fact.subject for fact in missed + pairing.missing if fact.topic == "absent"}
    # Saying nothing is how a word is reported found, so it counts only where rows were printed.
    printed = {a.subject.split()[0] for a, _ in pairing.pairs if a.topic == "frozen"}
    right = sum(word.split()[0] in printed for word in words - wrong)
    credit = ((right / len(words) if words else 1) + share_right(pairing, "frozen")) / 2
    whole_rows = {row for puzzle in puzzles for row in puzzle.grid.rows}
    thawed = any(
        a.topic == "frozen" and b.value not in whole_rows and (b.value or not a.value)
        for a, b in pairing.pairs
    )
    searched = thawed if words - absent else None
    return Marks(credit, searched, [], frame_findings(pairing, puzzles, missed))


MARKERS: dict[str, Callable[[Pairing, list[Puzzle]], Marks]] = {
    "wordsearch": mark_words,
    "wordgrid": mark_rectangle,
    "wordframe": mark_frames,
}
