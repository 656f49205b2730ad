"""Put text, a student's or our own, into a form fit for a report."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

LONGEST_QUOTE = 140


def visible(text: str) -> str:
    """Return text with control characters spelled out, so that it cannot steer a terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def clip(text: str, longest: int = LONGEST_QUOTE) -> str:
    """Return text as one short, visible line."""
    shown = visible(text[:longest]).replace("\n", "\\n")
    return shown if len(text) <= longest else f"{shown}... ({len(text)} characters)"


def abridged(text: str, longest: int = 24) -> str:
    """Return a long value by its two ends."""
    return visible(text if len(text) <= longest else f"{text[: longest - 9]}...{text[-6:]}")


def shared_start(*texts: Sequence[str]) -> int:
    """Return how many characters, or words, the texts start with in common."""
    differing = (index for index, column in enumerate(zip(*texts)) if len(set(column)) > 1)
    return next(differing, min(map(len, texts)))


def look_alike(one: str, other: str) -> bool:
    """An accented letter may be stored as one character or as two."""
    return one != other and normalize("NFC", one) == normalize("NFC", other)


def contrast(expected: str, actual: str) -> str:
    """Return two labelled lines, cut so that their first difference is in view."""
    if look_alike(expected, actual):
        expected, actual = ascii(expected)[1:-1], ascii(actual)[1:-1]
    same = shared_start(expected, actual)
    if same > LONGEST_QUOTE - 20:
        expected, actual = "..." + expected[same - 40 :], "..." + actual[same - 40 :]
    return f"expected  {clip(expected)}\nyou gave  {clip(actual)}"


def counted(number: float, noun: str) -> str:
    """Return "1 line" or "2 lines"."""
    return f"{number} {noun}" + ("" if number == 1 else "s")


def listed(items: Iterable[object]) -> str:
    """Return "a, b and c"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def at_most(items: Iterable[str], most: int) -> list[str]:
    """Return the first few, and "7 more". One more would take no less room than it does itself."""
    every = list(items)
    return [*every[:most], f"{len(every) - most} more"] if len(every) > most + 1 else every


def line_numbers(lines: Sequence[int]) -> str:
    """Return "line 4" or "lines 4, 7 and 9"."""
    shown = [*lines[:12], "more"] if lines[12:] else lines
    return f"lines {listed(shown)}" if lines[1:] else "".join(f"line {line}" for line in lines)
