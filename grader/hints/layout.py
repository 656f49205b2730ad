"""Mistakes in how the output is laid out, whatever it says about the words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grader.hints.finding import Finding
from grader.packs.wordsearch.answers import Answer, read_any_answer, wording_for
from grader.packs.wordsearch.facts import Fact, Pairing, letters_of, squash
from grader.text import clip, contrast, counted, shared_start

PROMPT = Finding(
    "prompt",
    "Your program prints a prompt",
    "Text given to input() becomes part of the output, and diff sees it. Call input() with nothing"
    " between the brackets.",
)
NONE = Finding(
    "extra-output",
    "Your output has a stray None",
    "That is what you get by printing the result of a function that returns nothing. Look for a"
    " print() around a function that does its own printing.",
    cause="None",
)
EXTRA = Finding(
    "extra-output",
    "Your output has extra lines",
    "Remove headings and debugging prints: diff counts every line.",
)
GRID = Finding(
    "wrong-grid",
    "The grid is not printed as expected",
    "Print each row once, on its own line, with nothing before or between its letters.",
)


def peel_prompts(actual: str, expected: str, prompts: list[str]) -> tuple[str, list[Finding]]:
    """Take out text that the source passes to input() and that the assignment does not want."""
    found = []
    for prompt in prompts:
        start = actual.find(prompt)
        wanted = prompt.strip() in expected if prompt.strip() else start != 0
        if start != -1 and not wanted:
            while actual.startswith(prompt, start):  # A prompt in a loop is printed many times.
                actual = actual[:start] + actual[start + len(prompt) :]
            found.append(PROMPT._replace(example=f'you print "{clip(prompt)}"'))
    return actual, found[:1]


def unglue(lines: list[str], expected: list[str], width: int) -> tuple[list[str], list[Finding]]:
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
            finding = PROMPT
            if shared < len(first):
                finding = Finding(
                    "prompt",
                    "Your prompt is not the expected one",
                    "This assignment has a prompt. Copy it from the handout, spaces included.",
                )
            mended = [*lines[:index], first + line[len(text) :], *lines[index + 1 :]]
            return mended, [finding._replace(example=contrast(first, text))]
    return lines, []


def difference_in_words(expected: str, actual: str) -> str:
    if expected.lower() == actual.lower():
        return "only capital and small letters differ"
    if expected.split() == actual.split() and "\t" in actual:
        return "yours has a tab"
    if expected == actual.lstrip():
        return f"yours starts with {counted(len(actual) - len(expected), 'space')}"
    if squash(expected) == squash(actual):
        more = actual.count(" ") - expected.count(" ")
        amount = counted(abs(more), "space") + (" too many" if more > 0 else " too few")
        return f"yours has {amount}" if more else "a space is in the wrong place"
    return f"they first differ at character {shared_start(expected, actual) + 1}"


def wording(expected: str, actual: str) -> Finding:
    return Finding(
        "wording",
        "A line is not worded as the handout has it",
        "Capitals, spaces and punctuation all count.",
        f"{contrast(expected, actual)}\n({difference_in_words(expected, actual)})",
    )


def trailing_space(actual: str) -> Finding:
    tail = actual[len(actual.rstrip()) :]
    name = {"\t": "tab", "\r": "carriage return"}.get(tail[-1], "space")
    return Finding(
        "trailing-space",
        "A line ends in a space that you cannot see",
        'diff counts it. Look for a space just inside a closing quote, or for end=" ".',
        f'"{clip(actual)}" ends with {counted(len(tail), name)}',
    )


def line_findings(expected: str | None, actual: str) -> Iterator[Finding]:
    """Compare a line with the wording it should have, where that is known."""
    if actual != actual.rstrip() and actual != expected:
        yield trailing_space(actual)
    elif expected and expected != actual == expected.rstrip():
        yield wording(expected, actual)
    if expected is not None and actual.rstrip() != expected.rstrip():
        yield wording(expected, actual.rstrip())


def pair_findings(expected: Fact, actual: Fact) -> Iterator[Finding]:
    if isinstance(expected.value, Answer) and isinstance(actual.value, Answer):
        wanted = wording_for(actual.value, expected.value, expected.text)
    else:
        wanted = expected.text if expected.value == actual.value else None
    for finding in line_findings(wanted, actual.text):
        in_grid = expected.topic in ("grid", "leftover") and finding.code == "wording"
        yield GRID._replace(example=finding.example) if in_grid else finding


def looks_like_grid(fact: Fact, letters: str) -> bool:
    """Return whether a line is mostly a run of the grid's own letters."""
    run = letters_of(fact.text)
    solid = all(len(part) == 1 for part in fact.text.split()) or " " not in fact.text.strip()
    return fact.text.strip() != "None" and (run in letters or (solid and ":" not in fact.text))


def unpaired_findings(pairing: Pairing, letters: str, finished: bool) -> Iterator[Finding]:
    """Explain lines that have no partner. A run that was cut short is not blamed for gaps."""
    missing = pairing.missing if finished else []
    extra = [fact for fact in pairing.extra if fact.topic != "absent"]
    if rows := [fact for fact in pairing.missing if fact.topic in ("grid", "leftover")]:
        attempts = [fact for fact in extra if looks_like_grid(fact, letters)]
        extra = [fact for fact in extra if not looks_like_grid(fact, letters)]
        if finished or attempts:
            instead = attempts[0].text if attempts else "(no such line)"
            yield GRID._replace(example=contrast(rows[0].text, instead))
    if words := [fact for fact in missing if fact.topic == "word"]:
        attempts = [fact for fact in extra if is_attempt(fact, words)]
        extra = [fact for fact in extra if not is_attempt(fact, words)]
        yield missing_word(words, attempts, pairing)
    if any(fact.text.strip() == "None" for fact in extra):
        yield NONE
        extra = [fact for fact in extra if fact.text.strip() != "None"]
    if other := [f for f in missing if f.topic in ("text", "heading", "summary", "frozen")]:
        instead = extra[0].text if extra else "(no such line)"
        title = "An expected line is missing or worded differently"
        yield Finding(
            "wording", title, "Compare with the handout.", contrast(other[0].text, instead)
        )
    elif extra:
        yield extra_output(extra)


def is_attempt(fact: Fact, missing: list[Fact]) -> bool:
    """Return whether an unrecognised line was meant as a result line."""
    named = set(re.findall(r"\w+", fact.text[:200].upper()))
    about_a_word = any(word.subject in named for word in missing[:50])
    return about_a_word or "not found" in fact.text.lower() or bool(read_any_answer(fact.text))


def missing_word(words: list[Fact], attempts: list[Fact], pairing: Pairing) -> Finding:
    answered = [fact for fact, _ in pairing.pairs if fact.topic == "word"]
    example = contrast(words[0].text, attempts[0].text if attempts else "(no such line)")
    if attempts and not answered and not re.match(r"\w*: (\(|word not)", attempts[0].text):
        title = "Your result lines do not give each word with its row and column"
        return Finding(
            "wording", title, "Copy their form from the handout.", example, cause="results"
        )
    advice = "Every word on the input needs one line. Which words does your loop reach?"
    if attempts:
        advice = "Is each word taken from the input whole, with no letter lost or added?"
    elif not answered and words[1:]:
        advice = "No word has one. Does your program print the lines that it works out?"
    elif all(isinstance(fact.value, Answer) and fact.value.cell is None for fact in words):
        advice = "A word that is not in the puzzle needs its line too."
    if len(words) == 1 and not attempts and all(f.place < words[0].place for f in answered):
        advice = "It is the last word. How many words are there, compared with the gaps between?"
    return Finding("missing-word", "A word has no result line", advice, example, cause="results")


def extra_output(extra: list[Fact]) -> Finding:
    first = extra[0]
    more = f" (and {counted(len(extra) - 1, 'more line')})" if extra[1:] else ""
    example = f'line {first.place + 1} is extra: "{clip(first.text)}"{more}'
    if first.place < 2 and re.match(r"(?i)\W*(please|enter|type|input|what|give)\b", first.text):
        return PROMPT._replace(advice="Read the input without printing anything.", example=example)
    return EXTRA._replace(example=example)


def gap_findings(pairing: Pairing, expected: list[str], actual: list[str]) -> Iterator[Finding]:
    """Compare the blank lines between each two neighbouring lines, and at both ends."""
    marks = [(-1, -1), *((want.place, got.place) for want, got in pairing.pairs)]
    marks.append((len(expected), len(actual)))
    if any(a[1] > b[1] for a, b in zip(marks, marks[1:])):
        if not pairing.extra and not pairing.missing:
            advice = "Keep the handout's order, with the words as the input lists them."
            yield Finding("wrong-order", "Your lines are in a different order", advice)
        return
    for (want_from, got_from), (want_to, got_to) in zip(marks, marks[1:]):
        wanted, got = expected[want_from + 1 : want_to], actual[got_from + 1 : got_to]
        got = [line for line in got if line.strip() != "None"]
        if any(map(str.strip, wanted + got)):
            continue
        if len(wanted) != len(got):
            where = f'after "{clip(expected[want_from])}"' if want_from >= 0 else "at the start"
            yield Finding(
                "blank-line",
                "A blank line is missing"
                if len(got) < len(wanted)
                else "There is an extra blank line",
                'print() adds a line break of its own, so printing a "\\n" makes two.',
                f"{where}: expected {counted(len(wanted), 'blank line')}, you have {len(got)}",
            )
        elif wanted != got and any(got):
            yield trailing_space(max(got))
