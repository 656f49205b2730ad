"""Find the answers in an output. `matching.py` then marks a student's against the solution's.

Each output is read by the string literals of the program that printed it, once its prompts are out.

1. What stands in a literal is wording. All else is a value, and the values between two pieces of
   wording are a run. A line of a picture is one value.
2. A value that repeats the same part of the input in every case is an echo.
3. Wording that the solution chooses, such as "is prime", is a verdict.
4. The answers are the solution's runs, less their echoes, and its verdicts.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

from grader.grading.model.check import LINE, VERDICT, Answer
from grader.grading.source.wording import NUMBER, TOKEN, Phrase, Wording, folded

BETWEEN_ITEMS = set(",;")  # These do not end a run.


class Output(NamedTuple):
    text: str
    given: str  # The input and the arguments.


class Run(NamedTuple):
    tokens: list[re.Match[str]]
    echoes: int = 0  # How many of the first only repeat the input.


class Line(NamedTuple):
    number: int
    text: str
    phrases: list[tuple[Phrase, re.Match[str], re.Match[str]]]  # With the first token and the last.
    runs: list[Run]

    @property
    def wording(self) -> str:
        return " ".join(phrase.words for phrase, _, _ in self.phrases)


def plain(token: str) -> str:
    """Return a value as it is compared, so that 1,200.50 is 1200.5."""
    if len(token) > 300 or not re.fullmatch(NUMBER, token) or re.search(r"e.\d{4}", token):
        return token
    number = f"{Decimal(re.sub('[$€£,]', '', token)):f}"
    return number.rstrip("0").removesuffix(".") if "." in number else number


def values_of(text: str) -> list[str]:
    return list(map(plain, TOKEN.findall(text)))


def read_line(
    number: int, text: str, wording: Wording, given: list[str], pairs: set[object]
) -> Line:
    """`given` has the input's symbols, and `pairs` each two of its tokens that stand together."""
    tokens, line = list(TOKEN.finditer(text)), Line(number, text, [], [Run([])])
    if tokens and not any(map(str.isalnum, text)) and (whole := re.match(r".*\S", text)):
        return line._replace(runs=[Run([whole])])
    words, at = [folded(token[0]) for token in tokens], 0
    while at < len(tokens):
        token, phrase = tokens[at], wording.phrase_at(words, at)
        # A literal such as "is" does not make wording of that word in a sentence from the input.
        typed = not pairs.isdisjoint([tuple(words[at : at + 2]), tuple(words[at - 1 : at + 1])])
        if phrase and token[0] not in wording.drawn and (phrase.length > 1 or not typed):
            if phrase.words:
                line.phrases.append((phrase, token, tokens[at + phrase.length - 1]))
            if not BETWEEN_ITEMS.issuperset(words[at : at + phrase.length]):
                line.runs.append(Run([]))
            at += phrase.length
            continue
        if any(map(str.isalnum, token[0])) or token[0] in given or token[0] in wording.drawn:
            line.runs[-1].tokens.append(token)
        at += 1
    return line._replace(runs=[run for run in line.runs if run.tokens])


def read_lines(output: Output, wording: Wording) -> list[Line]:
    typed = [[folded(word) for word in TOKEN.findall(line)] for line in output.given.split("\n")]
    pairs: set[object] = {pair for words in typed for pair in zip(words, words[1:])}
    symbols = list({word for words in typed for word in words if not word.isalnum()})
    lines = enumerate(output.text.split("\n"))
    return [read_line(n, text, wording, symbols, pairs) for n, text in lines if text.strip()]


def parts_of(given: str) -> dict[str, dict[object, list[str]]]:
    """Return each value and each line of an input by its place, grouped by how they start."""
    parts: dict[object, list[str]] = {n: [value] for n, value in enumerate(values_of(given))}
    parts |= {f"line {n}": values_of(line) for n, line in enumerate(given.split("\n"))}
    starts: dict[str, dict[object, list[str]]] = defaultdict(dict)
    for place, values in parts.items():
        if values:
            starts[values[0]][place] = values
    return starts


def read(outputs: Sequence[Output], wording: Wording) -> list[list[Line]]:
    """Return the lines of each case. Its echoes show only beside the other cases."""
    cases = [read_lines(output, wording) for output in outputs]
    slots: dict[object, list[tuple[int, Line, int]]] = defaultdict(list)
    for case, lines in enumerate(cases):
        counts: Counter[object] = Counter()
        for line in lines:
            kind = (
                *(phrase.words for phrase, _, _ in line.phrases if not phrase.choice),
                len(line.runs),
            )
            counts[kind] += 1
            for place in range(len(line.runs)):
                slots[kind, counts[kind], place].append((case, line, place))
    inputs = [parts_of(output.given) for output in outputs]
    for slot in slots.values():
        while len(slot) >= min(len(cases), 3):  # In fewer cases it may be chance.
            found = []
            for case, line, place in slot:
                run = line.runs[place]
                rest = [plain(token[0]) for token in run.tokens[run.echoes :]]
                parts = inputs[case].get(rest[0], {}) if rest else {}
                found.append({at: own for at, own in parts.items() if rest[: len(own)] == own})
            places = [at for at in found[0] if all(at in own for own in found)]
            places = [at for at in places if any(own[at] != found[0][at] for own in found)]
            if not places:
                break
            for own, (_, line, place) in zip(found, slot):
                run = line.runs[place]
                line.runs[place] = run._replace(
                    echoes=run.echoes + max(len(own[at]) for at in places)
                )
    return cases


def runs_in(line: Line, with_echoes: bool = False) -> Iterator[Answer]:
    for place, run in enumerate(line.runs):
        echoes = 0 if with_echoes else run.echoes
        if tokens := run.tokens[echoes:]:
            values = [token[0] for token in tokens]
            echoed = [token[0] for token in run.tokens[:echoes]]
            span = tokens[0].start(), tokens[-1].end()
            yield Answer(line.number, *span, f"{line.wording}/{place}", values, echoed)


def is_picture(answer: Answer) -> bool:
    return answer.label == "/0" and not any(map(str.isalnum, "".join(answer.values)))


def decoration(cases: list[list[Answer]]) -> set[str]:
    """Return the lines of a picture that every case has, such as a rule under a heading."""
    pictures = [{"".join(one.values) for one in own if is_picture(one)} for own in cases]
    return set.intersection(*pictures) if pictures[1:] else set()


def is_chosen(counts: Sequence[int], choice: str) -> bool:
    """Return whether wording depends on the input, going by how often each case has it."""
    return 0 in counts or (bool(choice) and (len(set(counts)) > 1 or len(counts) == 1))


def choice_of(line: Line) -> str:
    return max((phrase.choice for phrase, _, _ in line.phrases), default="")


def verdicts_in(cases: list[list[Line]]) -> list[list[Answer]]:
    """Beside a value, wording is a verdict only if other wording can stand in its place."""
    counts = [Counter(line.wording for line in lines) for lines in cases]
    phrases = [Counter(p.words for line in lines for p, _, _ in line.phrases) for lines in cases]
    chosen: dict[str, Line] = {}
    for line in (line for lines in cases for line in lines if line.wording):
        if is_chosen([own[line.wording] for own in counts], choice_of(line)):
            chosen[line.wording] = line

    def varying(line: Line) -> list[tuple[Phrase, re.Match[str], re.Match[str]]]:
        return [p for p in line.phrases if is_chosen([c[p[0].words] for c in phrases], p[0].choice)]

    def shape(line: Line) -> Hashable:
        fixed = tuple(p[0].words for p in line.phrases if p not in varying(line))
        return fixed, len(line.runs)

    rivals: dict[Hashable, set[object]] = defaultdict(set)  # Wordings that come together are one.
    for wording, line in chosen.items():
        rivals[shape(line)].add(tuple(own[wording] for own in counts))

    # Where one choice is to leave a word out, as in "is [not] prime", the line is the verdict.
    by_absence = {shape(line) for line in chosen.values() if not varying(line)}

    def verdicts(line: Line) -> Iterator[Answer]:
        if line.wording in chosen and (len(rivals[shape(line)]) > 1 or not any(runs_in(line))):
            together = defaultdict(list)
            for part in varying(line):
                together[tuple(own[part[0].words] for own in phrases)].append(part)
            for parts in [line.phrases] if shape(line) in by_absence else together.values():
                words = " ".join(phrase.words for phrase, _, _ in parts).split()
                label = VERDICT + max(phrase.choice for phrase, _, _ in parts)
                yield Answer(line.number, parts[0][1].start(), parts[-1][2].end(), label, words)

    return [[answer for line in lines for answer in verdicts(line)] for lines in cases]


def whole_lines(output: Output, exactly: bool) -> list[Answer]:
    """Unless they are to match `exactly`, spacing, capitals and punctuation make no difference."""
    answers = []
    for number, text in enumerate(output.text.split("\n")):
        tokens = TOKEN.findall(normalize("NFC", text))
        words = [plain(word).casefold() for word in tokens if word[-1].isalnum()]
        if text := text.rstrip():
            values = [text] if exactly or not words else words
            answers.append(Answer(number, 0, len(text), LINE, values))
    return answers


def answers_in(
    outputs: Sequence[Output], wording: Wording, with_echoes: bool
) -> list[list[Answer]]:
    """Return the answers of each of the solution's outputs."""
    cases = read(outputs, wording)
    runs = [[run for line in lines for run in runs_in(line, with_echoes)] for lines in cases]
    rules = decoration(runs)
    return [
        sorted([run for run in own if "".join(run.values) not in rules] + verdicts)
        for own, verdicts in zip(runs, verdicts_in(cases))
    ]


def without_echoes(outputs: Sequence[Output], wording: Wording) -> list[list[object]]:
    """Return what each output says of its own."""
    return [
        [(line.wording, [run.values for run in runs_in(line)]) for line in lines]
        for lines in read(outputs, wording)
    ]
