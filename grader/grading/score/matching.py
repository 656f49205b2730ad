"""Mark a student's answers against the solution's.

1. An answer is looked for under the same wording, and then anywhere. A run matches only whole.
2. What is left over is a wrong answer only if it is worded like one that matched.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

from grader.grading.model.check import LINE, VERDICT, Answer
from grader.grading.score.answers import plain
from grader.grading.score.lines import align

MOST_TRIES = 50  # Places where an answer may start. A long output must not take quadratic time.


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
        self.free = dict.fromkeys(range(len(given)))  # The student's that are not yet taken.
        self.match(first)

    def match(self, first: Container[str]) -> None:
        """Look under the same wording, then anywhere, and last inside the student's longer runs."""
        labels: dict[str, list[int]] = defaultdict(list)
        for index, answer in enumerate(self.wanted):
            labels[answer.label].append(index)
        for label, indexes in labels.items():
            if not label.startswith("/"):  # Such a label has no wording at all.
                self.pair(indexes, [n for n in self.free if self.given[n].label == label], label)
        values = [own for label, own in labels.items() if not label.startswith((VERDICT, LINE))]
        for indexes in values:
            self.look_among(indexes, [n for n in self.free if self.given[n].label in first])
        for indexes in values:
            self.look_among(indexes, [n for n in self.free if self.given[n].label not in first])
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
