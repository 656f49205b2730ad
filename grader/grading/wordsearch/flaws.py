"""Flaws in the lines of a puzzle's output, once each has been read as a fact and paired."""

import re
from collections.abc import Iterator

from grader.grading.model.verdict import Fault, Flaw
from grader.grading.score import lines
from grader.grading.score.lines import NO_LINE, squash
from grader.grading.text import shared_start
from grader.grading.wordsearch.answers import Answer, Version, read_any_answer, wording_for
from grader.grading.wordsearch.facts import UNSAID, Fact, Pairing, letters_of

GRID_TOPICS = ("grid", "leftover")


def unglue(lines: list[str], expected: list[str], width: int) -> tuple[list[str], list[Flaw]]:
    """Mend the first line where it ends right but starts differently, as a prompt makes it."""
    first, second = [*filter(str.strip, expected), "", ""][:2]
    if not first or squash(first) in map(squash, lines):
        return lines, []
    for index, line in enumerate(lines[:10]):
        text, following = line.rstrip(), "".join(lines[index + 1 : index + 2])
        shared = shared_start(text[::-1], first[::-1])
        every_line = second in following and squash(second) != squash(following)
        cut_short = shared == len(text) and " " not in first and ":" not in first
        if shared >= max(3, min(len(first), width)) and not (every_line or cut_short):
            wanted, given = first[:-shared], text[:-shared]
            mended = [*lines[:index], first + line[len(text) :], *lines[index + 1 :]]
            return mended, [Flaw(Fault.PROMPT, "different" if wanted else "", wanted, given)]
    return lines, []


def answer_flaws(
    expected: Answer, given: Answer, want: str, got: str, version: Version
) -> list[Flaw]:
    """Return how a result line is misworded, whether or not what it says is right."""
    if not want.strip() and given.cell is None and got.strip():
        return [Flaw(Fault.OTHER, "line for absent", NO_LINE, got)]
    if not got.strip():
        return []
    worded = wording_for(given, expected, want, version)
    true_line = "" if worded == want else want
    return [flaw._replace(where=true_line) for flaw in lines.line_flaws(worded, got)]


def numbered_from_0(want: Fact, got: Fact) -> bool:
    ours, theirs = (re.search(r"\d{1,9}", fact.text) for fact in (want, got))
    numbered = want.topic in ("frozen", "heading")
    return bool(numbered and ours and theirs and int(theirs[0]) == int(ours[0]) - 1)


def pair_flaws(want: Fact, got: Fact, version: Version) -> Iterator[Flaw]:
    if isinstance(want.value, Answer) and isinstance(got.value, Answer):
        yield from answer_flaws(want.value, got.value, want.text, got.text, version)
        return
    for flaw in lines.line_flaws(want.text if want.value == got.value else None, got.text):
        if flaw.fault is Fault.WORDING and want.topic in GRID_TOPICS:
            yield flaw._replace(fault=Fault.OTHER, form="grid")
        elif flaw.fault is Fault.WORDING and numbered_from_0(want, got):
            yield flaw._replace(fault=Fault.OTHER, form="numbered from 0")
        else:
            yield flaw


def looks_like_grid(fact: Fact, letters: str) -> bool:
    """Return whether a line is mostly a run of the grid's own letters."""
    run = letters_of(fact.text)
    solid = all(len(part) == 1 for part in fact.text.split()) or " " not in fact.text.strip()
    return not lines.is_none(fact.text) and (run in letters or (solid and ":" not in fact.text))


def is_attempt(fact: Fact, missing: list[Fact], version: Version) -> bool:
    """Return whether an unrecognised line was meant as a result line."""
    named = set(re.findall(r"\w+", fact.text[:200].upper()))
    if any(word.subject in named for word in missing[:50]):
        return True
    return "not found" in fact.text.lower() or bool(read_any_answer(fact.text, version))


def missing_word(words: list[Fact], attempts: list[Fact], pairing: Pairing) -> Flaw:
    answered = [fact for fact, _ in pairing.pairs if fact.topic == "word"]
    instead = attempts[0].text if attempts else NO_LINE
    if attempts and not answered and not re.match(r"\w*: (\(|word not)", instead):
        return Flaw(Fault.WORDING, "results", words[0].text, instead)
    form = "some words"
    if attempts:
        form = "garbled word"
    elif answered and len(words) == 1 and all(fact.place < words[0].place for fact in answered):
        form = "last word"
    elif not answered:
        form = "every word"
    elif all(isinstance(fact.value, Answer) and fact.value.cell is None for fact in words):
        form = "absent word"
    return Flaw(Fault.OTHER, form, words[0].text, instead)


def unpaired_flaws(
    pairing: Pairing, letters: str, finished: bool, version: Version
) -> Iterator[Flaw]:
    """Explain lines that have no partner. A run that was cut short is not blamed for gaps."""
    missing = pairing.missing if finished else []
    extra = [fact for fact in pairing.extra if fact.topic != "absent" and fact.place != UNSAID]
    if rows := [fact for fact in pairing.missing if fact.topic in GRID_TOPICS]:
        attempts = [fact for fact in extra if looks_like_grid(fact, letters)]
        extra = [fact for fact in extra if not looks_like_grid(fact, letters)]
        if finished or attempts:
            yield Flaw(Fault.OTHER, "grid", rows[0].text, attempts[0].text if attempts else NO_LINE)
    if words := [fact for fact in missing if fact.topic == "word"]:
        attempts = [fact for fact in extra if is_attempt(fact, words, version)]
        extra = [fact for fact in extra if not is_attempt(fact, words, version)]
        yield missing_word(words, attempts, pairing)
    if any(lines.is_none(fact.text) for fact in extra):
        yield Flaw(Fault.STRAY_NONE, "", "", "None")
        extra = [fact for fact in extra if not lines.is_none(fact.text)]
    if other := [f for f in missing if f.topic in ("text", "heading", "summary", "frozen")]:
        yield Flaw(Fault.WORDING, "absent", other[0].text, extra[0].text if extra else NO_LINE)
    elif extra:
        yield lines.extra_line(extra[0].place, extra[0].text)


def order_flaws(pairing: Pairing, expected: list[str], actual: list[str]) -> list[Flaw]:
    """Return lines out of order, or else the blank lines that are wrong."""
    places = [(a.place, b.place) for a, b in pairing.pairs if UNSAID not in (a.place, b.place)]
    if all(one[1] <= other[1] for one, other in zip(places, places[1:])):
        return lines.gap_flaws(places, expected, actual)
    return [] if pairing.extra or pairing.missing else [Flaw(Fault.ORDER)]
