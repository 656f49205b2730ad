"""Find the answers in an output, and mark a student's against the solution's.

Each output is read by the string literals of the program that printed it, once its prompts are out.

1. What stands in a literal is wording. All else is a value, and the values between two pieces of
   wording are a run. A line of a picture is one value.
2. A value that repeats the same part of the input in every case is an echo.
3. Wording that the solution chooses, such as "is prime", is a verdict.
4. The answers are the solution's runs, less their echoes, and its verdicts.
5. An answer is looked for under the same wording, and then anywhere. A run matches only whole.
6. What is left over is a wrong answer only if it is worded like one that matched.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize

from grader.grading.model.check import LINE, VERDICT, Answer
from grader.grading.score.lines import align
from grader.grading.source.wording import NUMBER, TOKEN, Phrase, Wording, folded

BETWEEN_ITEMS = set(",;")  # These do not end a run.
NEGATION = re.compile(r"not?|never|non|cannot|false|invalid|\w+n't")
LEAST_AGREEMENT = 0.5  # Between the cases that two verdicts come in, or between their words.
MOST_TRIES = 50
START = attrgetter("start")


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


# What follows marks a student's outputs.


def is_negative(words: Iterable[str]) -> bool:
    return sum(bool(NEGATION.fullmatch(word.lower())) for word in words) % 2 == 1


def agreement(one: Counter[object], other: Counter[object]) -> float:
    return sum((one & other).values()) / (sum((one | other).values()) or 1)


def said_in(wording: str, verdicts: Sequence[str]) -> list[str]:
    """Return the solution's verdicts whose own words a student's wording uses."""
    words = set(wording.split())
    alike = [one for one in verdicts if is_negative(one.split()) == is_negative(words)]
    whole = [one for one in verdicts if f" {one} " in f" {wording} "]
    whole = [one for one in whole if one in alike or len(whole) > 1]
    if whole := [
        one for one in whole if not any(f" {one} " in f" {o} " != f" {one} " for o in whole)
    ]:
        return sorted(whole, key=f" {wording} ".find)
    uses = Counter(word for one in alike for word in set(one.split()))
    said = []
    for one in alike:
        own = {word for word in one.split() if uses[word] == 1 and not NEGATION.fullmatch(word)}
        telling = {word for word in own if len(word) > 2} or own
        if telling and len(telling & words) > LEAST_AGREEMENT * len(telling):
            said.append(one)
    return said


def plain_labels(wanted: list[list[Answer]]) -> Iterator[str]:
    """Return the wording of the solution's lines that have values and no verdict."""
    for answers in wanted:
        deciding = {one.line for one in answers if one.label.startswith(VERDICT)}
        yield from (one.label.partition("/")[0] for one in answers if one.line not in deciding)


def meanings(
    cases: list[list[Line]], wanted: list[list[Answer]], solution: Wording
) -> tuple[dict[str, list[Answer]], set[str]]:
    """Return the verdicts that each of a student's wordings stands for, and which are guesses.

    A wording that has none of the solution's words is taken for the verdict that comes in most
    nearly the same cases.
    """
    ours: dict[str, Counter[object]] = defaultdict(Counter)
    theirs: dict[str, Counter[object]] = defaultdict(Counter)
    verdicts, chosen, choices = {}, set(), {}
    for case, (lines, answers) in enumerate(zip(cases, wanted)):
        for answer in (answer for answer in answers if answer.label.startswith(VERDICT)):
            verdicts[" ".join(answer.values)] = answer
            ours[" ".join(answer.values)][case] += 1
        for line in (line for line in lines if line.wording):
            theirs[line.wording][case] += 1
            chosen.update([line.wording] if choice_of(line) else [])
            choices[line.wording] = " ".join(p.words for p, _, _ in line.phrases if p.choice)
    chosen.update(wording for wording, counts in theirs.items() if len(counts) < len(cases))
    chosen -= set(plain_labels(wanted))
    candidates = [wording for wording in theirs if wording in chosen]
    meant = {w: said_in(choices[w], [*verdicts]) or said_in(w, [*verdicts]) for w in candidates}
    unsaid = [one for one in verdicts if not any(one in said for said in meant.values())]
    # The solution's word for something else, such as the wrong month, is no word of their own.
    own = [w for w in candidates if not meant[w] and not solution.has_choice(w)]
    opposites = [
        sorted(is_negative(one.split()) for one in side) for side in (verdicts, candidates)
    ]
    pairs = [(agreement(theirs[w], ours[v]), w, v) for w in own for v in unsaid]
    if opposites == [[False, True]] * 2:
        pairs = [(1, w, v) for _, w, v in pairs if is_negative(w.split()) == is_negative(v.split())]
    guesses = set[str]()
    for share, wording, verdict in sorted(pairs, reverse=True):
        beside = any(theirs[w] & theirs[wording] for w in guesses if meant[w] == [verdict])
        if share >= LEAST_AGREEMENT and not meant[wording] and not beside:
            meant[wording] = [verdict]
            guesses.add(wording)
    return {wording: [verdicts[one] for one in said] for wording, said in meant.items()}, guesses


def given_answers(
    outputs: Sequence[Output], wanted: list[list[Answer]], wording: Wording, solution: Wording
) -> tuple[list[list[Answer]], bool]:
    """Return what may be an answer in each of a student's outputs, and whether any is a guess."""
    expected = [answer for own in wanted for answer in own]
    cases = read(outputs, wording)
    meant, guesses = meanings(cases, wanted, solution)
    verdicts = {" ".join(a.values): a for a in expected if a.label.startswith(VERDICT)}
    values = {tuple(a.values) for a in expected if not a.label.startswith(VERDICT)}
    with_echoes = any(answer.echoed is None for answer in expected)

    def answers_on(line: Line) -> Iterator[Answer]:
        for run in runs_in(line, with_echoes):  # They may work out what the solution looks up.
            verdict = verdicts.get(" ".join(map(folded, run.values)))
            yield run._replace(label=verdict.label, values=verdict.values) if verdict else run
        for verdict in meant.get(line.wording, []):
            yield verdict._replace(line=line.number, start=0, end=len(line.text))
        for phrase, first, last in line.phrases:  # Or the other way round.
            text = TOKEN.findall(line.text[first.start() : last.end()])
            if tuple(words := [word for word in text if word[-1].isalnum()]) in values:
                yield Answer(line.number, first.start(), last.end(), f"/{phrase.choice}", words)

    given = [
        [answer for line in lines for answer in sorted(answers_on(line), key=START)]
        for lines in cases
    ]
    rules = decoration(given) - {"".join(answer.values) for answer in expected}
    return [[a for a in own if "".join(a.values) not in rules] for own in given], bool(guesses)


class Matching:
    """Pairs the answers of one case with the student's."""

    def __init__(
        self, wanted: list[Answer], given: list[Answer], first: Container[str] = ()
    ) -> None:
        """The student's answers that have one of the labels in `first` are tried first."""
        self.wanted, self.given = wanted, given
        numbers = [v for one in wanted for v in one.values if re.fullmatch(r"\S*\d\.\d+", v)]
        self.decimals = {(len(n.partition(".")[2]), plain(n)) for n in numbers}
        self.places = sorted({places for places, _ in self.decimals}, reverse=True)
        self.known = {plain(value) for one in wanted for value in one.values}
        self.ours = [tuple(map(plain, one.values)) for one in wanted]
        self.theirs = [tuple(map(self.rounded, one.values)) for one in given]
        self.right: dict[int, int] = {}  # By the index of an answer, that of the student's.
        self.wrong: dict[int, int] = {}
        self.free = dict.fromkeys(range(len(given)))
        labels: dict[str, list[int]] = defaultdict(list)
        for index, answer in enumerate(wanted):
            labels[answer.label].append(index)
        for label, indexes in labels.items():
            if not label.startswith("/"):
                self.pair(indexes, [n for n in self.free if given[n].label == label], label)
        values = [own for label, own in labels.items() if not label.startswith((VERDICT, LINE))]
        for indexes in values:
            self.look_among(indexes, [n for n in self.free if given[n].label in first])
        for indexes in values:
            self.look_among(indexes, [n for n in self.free if given[n].label not in first])
        self.join()

    def right_labels(self) -> set[str]:
        return {self.given[other].label for other in self.right.values()}

    def rounded(self, token: str) -> str:
        """A number also agrees if it rounds to a decimal that is expected."""
        value = plain(token)
        if value in self.known or not re.fullmatch(r"-?\d{1,15}\.\d+", value):
            return value
        for places in (places for places in self.places if places <= 12):
            for way in (ROUND_HALF_UP, ROUND_HALF_EVEN):
                near = plain(f"{Decimal(value).quantize(Decimal(10) ** -places, way):f}")
                if (places, near) in self.decimals:
                    return near
        return value

    def take(self, index: int, others: Sequence[int], into: dict[int, int]) -> None:
        into[index] = others[0]
        for other in others:
            self.free.pop(other, None)

    def pair(self, indexes: list[int], others: list[int], label: str) -> None:
        """Under the same wording, what does not match is a wrong answer, and can be no other."""
        ours, theirs = [self.ours[n] for n in indexes], [self.theirs[n] for n in others]
        pairs = align(ours, theirs)
        if label.startswith(VERDICT) and len(ours) == len(theirs):  # Or opposites would line up.
            pairs = [(n, n) for n in range(len(ours)) if ours[n] == theirs[n]]
        for one, other in pairs:
            self.take(indexes[one], [others[other]], self.right)
        unmatched = [index for index in indexes if index not in self.right]
        for index, other in zip(unmatched, [other for other in others if other in self.free]):
            if not self.spelt_from(other, self.wanted[index], self.ours[index], index):
                self.take(index, [other], self.wrong)

    def spelt_from(self, start: int, answer: Answer, values: tuple[str, ...], index: int) -> bool:
        """Take the runs from `start` on, if they spell an answer, with its echoes or without."""
        for whole in (values, (*map(plain, answer.echoed or ()), *values)):
            spelt, end = tuple[str, ...](), start
            while end in self.free and len(spelt) < len(whole) and whole[: len(spelt)] == spelt:
                spelt, end = (*spelt, *self.theirs[end]), end + 1
            if spelt == whole:
                self.take(index, range(start, end), self.right)
                return True
        return False

    def look_among(self, indexes: list[int], others: list[int]) -> None:
        """Answers with one wording must still come in order."""
        indexes = [n for n in indexes if n not in self.right and n not in self.wrong]
        others = [n for n in others if not self.given[n].label.startswith(VERDICT)]
        for one, other in align([self.ours[n] for n in indexes], [self.theirs[n] for n in others]):
            self.take(indexes[one], [others[other]], self.right)
        starts: dict[str, list[int]] = defaultdict(list)
        for other in others:
            starts[self.theirs[other][0]].append(other)
        last = -1
        for index in indexes:
            answer = self.wanted[index]
            firsts = {self.ours[index][0], *map(plain, (answer.echoed or ())[:1])}
            later = sorted(n for first in firsts for n in starts[first] if n > last)
            for start in later[:MOST_TRIES]:
                if index not in self.right:
                    self.spelt_from(start, answer, self.ours[index], index)
            last = self.right.get(index, last)

    def join(self) -> None:
        """One run of the student's may spell several answers, as `1 9` does for Min and Max."""
        waiting = [n for n in range(len(self.wanted)) if n not in self.right]
        for other in [n for n in [*self.free, *self.wrong.values()] if self.theirs[n][1:]]:
            starts = (
                n for n, index in enumerate(waiting) if self.ours[index][0] == self.theirs[other][0]
            )
            for start, _ in zip(starts, range(MOST_TRIES)):
                spelt, end = tuple[str, ...](), start
                while end < len(waiting) and len(spelt) < len(self.theirs[other]):
                    spelt, end = (*spelt, *self.ours[waiting[end]]), end + 1
                if spelt == self.theirs[other] and end - start > 1:
                    for index in waiting[start:end]:
                        self.take(index, [other], self.right)
                        self.wrong.pop(index, None)
                    del waiting[start:end]
                    break


@dataclass(frozen=True)
class Marked:
    """One case."""

    right: list[tuple[Answer, Answer]]  # The solution's, and the student's.
    wrong: list[tuple[Answer, Answer | None]]
    surplus: list[Answer]

    @property
    def total(self) -> int:
        return len(self.right) + len(self.wrong) + len(self.surplus)


def answering_labels(matchings: list[Matching]) -> set[str]:
    """Return the labels under which a student gives answers, and was not just right by luck."""
    used = Counter(label for one in matchings for label in {own.label for own in one.given})
    right = Counter(label for one in matchings for label in one.right_labels())
    ours = {own.label for one in matchings for own in one.wanted}
    mostly_right = {label for label in right if 2 * right[label] > used[label] or label in ours}
    return mostly_right | {label for label in ours if label.startswith((VERDICT, LINE))}


def marks_of(one: Matching, answering: set[str]) -> Marked:
    answering = answering | one.right_labels()
    spare = [one.given[other] for other in one.free if one.given[other].label in answering]
    right = [(one.wanted[index], one.given[other]) for index, other in sorted(one.right.items())]
    wrong: list[tuple[Answer, Answer | None]] = []
    for index, answer in enumerate(one.wanted):
        if index in one.wrong:
            wrong.append((answer, one.given[one.wrong[index]]))
        elif index not in one.right:  # A miss and a spare one are the same mistake.
            wrong.append((answer, spare.pop(0) if spare else None))
    return Marked(right, wrong, spare)


def marked(wanted: list[list[Answer]], given: list[list[Answer]]) -> list[Marked]:
    matchings = list(map(Matching, wanted, given))
    # A value that happens to equal the answer must not take the place of the one that is meant.
    answering = answering_labels(matchings)
    matchings = [Matching(one.wanted, one.given, answering) for one in matchings]
    return [marks_of(one, answering) for one in matchings]


def without_echoes(outputs: Sequence[Output], wording: Wording) -> list[list[object]]:
    """Return what each output says of its own."""
    return [
        [(line.wording, [run.values for run in runs_in(line)]) for line in lines]
        for lines in read(outputs, wording)
    ]
