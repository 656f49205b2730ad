"""Compare one run's output with the expected output: layout first, then the answers under it."""

from __future__ import annotations

from typing import NamedTuple

from grader.hints import layout
from grader.hints.finding import Finding
from grader.packs.wordsearch.answers import Answer
from grader.packs.wordsearch.facts import FACT_READERS, Fact, Pairing, pair_up, plain_facts
from grader.packs.wordsearch.marking import MARKERS, Marks, mark_lines
from grader.packs.wordsearch.puzzles import READERS
from grader.text import contrast

ANSWER_TOPICS = {"word", "frozen"}


class Comparison(NamedTuple):
    marks: Marks
    same: bool  # As diff would have it.
    exact: bool  # The same, but for words reported at another true position.
    findings: list[Finding]


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def same_output(expected: str, actual: str) -> bool:
    """An editor may have dropped the expected file's last line break, which print() cannot."""
    return actual == expected or (not expected.endswith("\n") and actual == expected + "\n")


def first_difference(expected: list[str], actual: list[str]) -> Finding:
    nothing = ["(no such line)"]
    pairs = enumerate(zip(expected + nothing, actual + nothing), 1)
    number, (want, got) = next((pair for pair in pairs if pair[1][0] != pair[1][1]), (0, ("", "")))
    example = f"line {number} of the output\n{contrast(want, got)}"
    return Finding("wrong-answer", "Your output is not the expected output", "", example)


def differs_only_in_positions(pairing: Pairing, expected: list[str], actual: list[str]) -> bool:
    def moved(want: Fact, got: Fact) -> bool:
        return isinstance(want.value, Answer) and want.value != got.value

    others = {want.place: got.text for want, got in pairing.pairs if moved(want, got)}
    return bool(others) and [others.get(i, line) for i, line in enumerate(expected)] == actual


def compare(
    kind: str, given: str, expected: str, actual: str, prompts: list[str], finished: bool = True
) -> Comparison:
    """Judge `actual`, printed for the input `given`. `finished` is false after a crash."""
    expected, actual = expected.replace("\r\n", "\n"), actual.replace("\r\n", "\n")
    same = same_output(expected, actual)
    puzzles, wanted = READERS[kind](given), lines_of(expected)
    read, mark = FACT_READERS[kind], MARKERS[kind]
    facts = read(wanted, puzzles) if puzzles else []
    if not any(fact.topic in ANSWER_TOPICS for fact in facts):
        read, mark, facts = plain_facts, mark_lines, plain_facts(wanted, puzzles)
    if same:
        return Comparison(mark(pair_up(facts, facts), puzzles), True, True, [])

    peeled, findings = layout.peel_prompts(actual, expected, prompts)
    width = puzzles[0].grid.width if puzzles and kind == "wordsearch" else 1000
    lines, glued = layout.unglue(lines_of(peeled), wanted, width)
    pairing = pair_up(facts, read(lines, puzzles))
    findings += glued
    findings += layout.unpaired_findings(pairing, puzzles[0].grid.text if puzzles else "", finished)
    for want, got in pairing.pairs:
        findings += layout.pair_findings(want, got)
    if finished:
        findings += layout.gap_findings(pairing, wanted, lines)
        if expected.endswith("\n") and peeled and not peeled.endswith("\n") and not pairing.extra:
            title = "The last line has no line break at its end"
            findings.append(Finding("blank-line", title, 'Look for an end="" in your last print.'))
    marks = mark(pairing, puzzles)
    clean = marks.credit == 1 and not findings
    exact = clean and differs_only_in_positions(pairing, wanted, lines)
    findings += marks.findings if finished else []
    explained = findings or any(not sighting.right for sighting in marks.sightings)
    if finished and not exact and not explained:
        findings.append(first_difference(wanted, lines_of(actual)))
    firsts = {(finding.code, finding.cause): finding for finding in reversed(findings)}
    return Comparison(marks, False, exact, list(reversed(firsts.values())))
