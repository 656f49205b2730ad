"""Change a value a little, so that it still looks like the examples that it comes from."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from random import Random
from typing import Any

from grader.grading.inputs.kinds import Kind, columns_of, phrase
from grader.grading.inputs.shapes import (
    EACH,
    KEY,
    NUMBERS,
    VALUE,
    Made,
    Path,
    Shapes,
    is_sequence,
    rebuilt,
)

WORD = re.compile(r"\d+|[^\W\d_]+|[\s\S]")
FEW_LETTERS, UNUSUAL = 4, 0.1  # The second is the share of values that try another kind.
SMALL_NUMBERS, LARGE, ROOM, LONGEST = 12, 3000, 3, 7


def places_of(number: float) -> int:
    return len(repr(float(number)).partition(".")[2]) if "e" not in repr(number) else 6


@lru_cache(maxsize=4096)
def pattern_of(text: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", text))


def alphabet(texts: list[str]) -> str:
    """A few letters, as in DNA, are all that there are. Many stand for the rest."""
    seen, cases = set("".join(texts)), (string.ascii_lowercase, string.ascii_uppercase)
    return "".join(letters for letters in cases if len(seen & set(letters)) > FEW_LETTERS)


def pieces_of(value: Any) -> Iterator[Any]:
    """Whatever order a tree keeps, each of its branches keeps too."""
    yield value
    for part in value if isinstance(value, Made) else ():
        if getattr(part, "name", None) == value.name:
            yield from pieces_of(part)


class Changer:
    def __init__(self, shapes: Shapes, shown: set[Kind], random: Random) -> None:
        """`shown` are the kinds of input that the examples are of."""
        self.shapes, self.shown, self.random = shapes, shown, random
        self.compared: set[Path] = set()  # What the solution compares: its thresholds matter.
        # For what is one of a few words, such as "abroad": those that the solution knows.
        self.known: dict[Path, list[str]] = {path: [] for path in shapes.labels}
        self.fixed_lengths = False
        self.ranges: dict[Path, tuple[Any, Any, int]] = {}

    def samples(self, path: Path) -> list[Any]:
        return self.shapes.samples.get(path, [])

    def alike(self, path: Path, value: Any) -> list[Any]:
        return [sample for sample in self.samples(path) if type(sample) is type(value)] or [value]

    def is_closed(self, path: Path, samples: list[Any]) -> bool:
        """Values that keep coming back, such as "M" and "F", are all that there are."""
        may_repeat = path[-1] != EACH or Kind("repeats", phrase(path[:-1])) in self.shown
        few = may_repeat and 3 * len(set(samples)) <= len(samples)
        return few and (len(set(samples)) <= 3 or isinstance(samples[0], str))

    def range_of(self, path: Path) -> tuple[Any, Any, int]:
        """Return its least and largest value, and its decimal places. An hour is not 45."""
        if path not in self.ranges:
            samples = [value for value in self.samples(path) if type(value) in NUMBERS] or [1]
            low, high = min(samples), max(samples)
            if low > 1 and all(isinstance(value, int) for value in samples):
                low = 1
            if path[-1] == EACH and high >= 0:
                high = max(high, low + LONGEST + ROOM)
            elif path not in self.compared and high > 0:
                high = max(high, SMALL_NUMBERS)
            self.ranges[path] = low, high, max(map(places_of, samples))
        return self.ranges[path]

    def number(self, path: Path, value: Any) -> Any:
        random = self.random
        samples = self.alike(path, value)
        low, high, places = self.range_of(path)
        if self.is_closed(path, samples) and path[-1] == EACH:
            return random.choice(samples)
        if random.random() < UNUSUAL:
            return random.choice([type(value)(0), -value])
        near = [value - 1, value + 1, 0, 1, 2, low, high, random.choice(samples)]
        anywhere: float
        if isinstance(value, int):
            anywhere = random.randint(int(low), int(high))
            if anywhere > LARGE and low <= 1:  # Each number of digits is as likely.
                anywhere = int(anywhere ** random.random())
        else:
            anywhere = round(random.uniform(low, high), places)
        new = random.choice([anywhere, random.choice(near)])
        return type(value)(round(new, places)) if low <= new <= high else value

    def word(self, word: str, others: list[str]) -> str:
        """`others` are the words of the same kind that stand there in the examples."""
        random = self.random
        if word.isdecimal():
            numbers = list(map(int, others))
            width = len(word) if len(set(map(len, others))) == 1 else 0
            return str(random.randint(min(numbers), max(numbers))).zfill(width)
        letters = [c for c in "".join([*others, *others, alphabet(others)]) if c.isalpha()]
        at = random.randrange(len(word))
        same_case = [letter for letter in letters if letter.isupper() == word[at].isupper()]
        new = random.choice(same_case or word)
        mirrored = word + word[::-1][random.randrange(2) :]
        other, added = random.choice(others), random.choice([new, word[at]]).lower()
        start, rest = word[: at + 1], word[at + 1 :]
        ways = [
            other,
            word[:at] + new + rest,
            start + added + rest if word[-1].islower() else word,
            start + new + rest if word.isupper() else word,
            start,
            mirrored if len(word) < 4 and not word.istitle() else word[:-1] or word,
        ]
        return random.choice(ways)

    def text(self, path: Path, value: str) -> str:
        random, samples = self.random, self.alike(path, value)
        words = WORD.findall(value)
        is_label = path in self.known or (self.is_closed(path, samples) and not value.isdecimal())
        if is_label or not words:
            return str(random.choice([*samples, *self.known.get(path, [])]))
        patterns = {pattern_of(sample) for sample in samples if sample}
        free = len(patterns) > 1 or patterns == {"a"}  # Otherwise it has a format, as a date does.
        if free and random.random() < 0.05 and not path[1:] and not self.fixed_lengths:
            return ""
        at = random.randrange(len(words))
        if len(patterns) > 1 and random.random() < 0.4:
            if " " in value:
                spare = random.choice(samples).split()
                return " ".join(self.reshaped(value.split(" "), spare) or words[:1])
            if not any(map(str.isalnum, value)):  # As in a string of brackets.
                return "".join(self.reshaped(words, list(random.choice(samples))))
        if words[at].isalnum():
            places = slice(None) if free else slice(at, at + 1)
            others = [word for sample in samples for word in WORD.findall(sample)[places]]
            others = [word for word in others if pattern_of(word) == pattern_of(words[at])]
            words[at] = self.word(words[at], others or [words[at]])
        return "".join(words)

    def reshaped(self, items: list[Any], spare: list[Any]) -> list[Any]:
        random, spare = self.random, spare or items
        at, end = sorted(random.choices(range(len(items) + 1), k=2))
        may_grow = spare and len(items) < LONGEST
        added = random.choices(spare, k=random.randint(1, 3)) if may_grow else []
        ways = [
            items[:at] + items[at + 1 :],
            items[at:end],
            items[: random.randrange(4)],
            items[:at] + added + items[at:],
            items + added,
            items[:end] + items[at : at + 1] + items[end:] if len(items) < LONGEST else items,
            random.sample(items, len(items)),
            sorted(items, key=repr)[:: random.choice([1, -1])],
        ]
        return random.choice(ways)

    def dictionary(self, path: Path, value: dict[Any, Any]) -> dict[Any, Any]:
        pairs = zip(self.samples((*path, KEY)), self.samples((*path, VALUE)))
        spare = [(self.changed((*path, KEY), key), item) for key, item in pairs]
        return dict(self.reshaped(list(value.items()), spare[:20]))

    def container(self, path: Path, value: Any) -> Any:
        if isinstance(value, dict):
            return self.dictionary(path, value)
        random, each = self.random, (*path, EACH)
        items = [item for _, item in self.shapes.parts(path, value)]
        is_table = items and all(map(is_sequence, items)) and each not in self.shapes.records
        if is_table and random.random() < 0.5:
            rows = random.randint(1, len(items))
            columns = random.choice([rows, random.randint(1, len(items[0]) or 1)])
            return rebuilt(value, [row[:columns] for row in items[:rows]])
        kinds = set(map(type, items or self.samples(each)[:1]))
        spare = [item for item in self.samples(each) if type(item) in kinds]
        if spare:
            spare = [self.changed(each, item) for item in random.choices(spare, k=3)]
        return rebuilt(value, self.reshaped(items, spare))

    def tidied(self, path: Path, value: Any) -> Any:
        """Chance alone would seldom give a long list that is sorted and has no repeats."""
        if not is_sequence(value) or path in self.shapes.records or path[-1] == EACH:
            return value
        for part, _ in list(columns_of(path, value, self.shapes)):
            for what in ("repeats", "not up", "not down"):
                column = dict(columns_of(path, value, self.shapes)).get(part)
                is_shown = Kind(what, phrase(path), part) in self.shown
                if not column or is_shown or self.random.random() < UNUSUAL:
                    continue
                pairs = list(zip(column, value))
                if what == "repeats":
                    value = rebuilt(value, dict(pairs).values())
                else:
                    pairs.sort(key=itemgetter(0), reverse=what == "not down")
                    value = rebuilt(value, [item for _, item in pairs])
        return value

    def changed(self, path: Path, value: Any) -> Any:
        random, parts = self.random, self.shapes.parts(path, value)
        if type(value) in NUMBERS:
            return self.number(path, value)
        if isinstance(value, str):
            return self.text(path, value)
        if isinstance(value, bool):
            return not value
        rigid = path in self.shapes.records or isinstance(value, Made) or self.fixed_lengths
        may_reshape = isinstance(value, (list, tuple, set, dict)) and not rigid
        if may_reshape and (not parts or random.random() < 0.5):
            new = self.tidied(path, self.container(path, value))
            # An empty list is an edge of most tasks. An empty row is seldom a part of one.
            may_be_empty = len(path) == 1 or not all(self.samples(path))
            return new if new or may_be_empty else value
        if not parts:
            samples = self.samples(path) or [value]
            return random.choice([part for sample in samples for part in pieces_of(sample)])
        items = [part for _, part in parts]
        for at in random.sample(range(len(parts)), random.choice([1, 1, len(parts)])):
            items[at] = self.changed(*parts[at])
        whole = self.shapes.joined(value, items)
        return whole if self.fixed_lengths else self.tidied(path, whole)
