"""Infer what all the examples share. Each rule is Python, so that an instructor can correct it."""

from __future__ import annotations

import ast
import math
import string
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import permutations
from types import CodeType
from typing import Any, NamedTuple

from grader.grading.inputs.shapes import EACH, KEY, NUMBERS, VALUE, Path, Shapes, is_sequence
from grader.grading.inputs.targets import OBJECT
from grader.grading.source.parsing import variables_in
from grader.grading.text import listed

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
# These two are rules about the solution's answer, which is not yet known when the others are tried.
ANY_ORDER, PICKS = "ANY_ORDER", "PICKS"
FEW_LETTERS = 4
GROUPS = {
    "small letters": string.ascii_lowercase,
    "capitals": string.ascii_uppercase,
    "digits": string.digits,
}


class Rule(NamedTuple):
    rule: str
    means: str
    path: Path = ()
    kind: str = ""  # Tells the generator how to keep it: sign, up, down, distinct or length.
    column: int | None = None


Family = list[Rule]  # Of these, the first that holds is taken.


@lru_cache(maxsize=1024)
def code_of(rule: str) -> CodeType:
    return compile(rule.strip(), "<rule>", "eval")


def holds(rule: str, args: dict[str, Any]) -> bool:
    """A rule comes from us or from the instructor's settings, and is given only plain values."""
    try:
        return bool(eval(code_of(rule), {"math": math, ANY_ORDER: True, PICKS: True, **args}))
    except Exception:
        return False


def ordinal(index: int) -> str:
    return ORDINALS[index] if index < len(ORDINALS) else f"{index + 1}th"


def phrase(path: Path) -> tuple[str, str, str]:
    """Return an expression for the values at a path, the loops around it, and its name in words."""
    value, loops = path[0], ""
    words = "what the object is made from" if value == OBJECT else value
    for depth, step in enumerate(path[1:]):
        if step in (EACH, KEY, VALUE):
            item = ["item", "part", "piece"][depth % 3]
            loops += f" for {item} in {value}" + (".values()" if step == VALUE else "")
            value, words = item, f"each {'item' if step == EACH else step} of {words}"
        else:
            value, words = f"{value}[{step}]", f"the {ordinal(step)} part of {words}"
    return value, loops, words


def alphabet(texts: list[str]) -> tuple[str, str]:
    """A few letters, as in DNA, are all that there are. Many stand for the rest."""
    seen, letters, names = set("".join(texts)), "", []
    for name, group in GROUPS.items():
        own = len(seen & set(group))
        if own > FEW_LETTERS or (own and letters):
            letters += group
            names.append(name)
    others = "".join(sorted(seen - set(letters)))
    if others or not names:
        names.append(f"the characters {others!r}")
    return letters + others, listed(names)


def of_order(items: str, column: int | None) -> Iterator[list[tuple[str, str, str]]]:
    by = "" if column is None else f" by the {ordinal(column)} part of each item"
    yield [
        (f"{items} == sorted({items})", f"is sorted{by}", "up"),
        (
            f"{items} == sorted({items}, reverse=True)",
            f"is sorted from the largest down{by}",
            "down",
        ),
    ]
    yield [
        (f"len(set({items})) == len(@)", f"has no repeats{by.replace(' by', ' in')}", "distinct")
    ]


def of_one(path: Path, shapes: Shapes) -> Iterator[tuple[list[tuple[str, str, str]], int | None]]:
    """Yield the rules that could be about one place. An @ stands for its value."""
    samples = shapes.samples[path]
    if all(type(value) in NUMBERS for value in samples):
        signs = {"> 0": "is positive", ">= 0": "is not negative", "< 0": "is negative"}
        yield [(f"@ {sign}", words, "sign") for sign, words in signs.items()], None
    if all(isinstance(value, str) for value in samples):
        letters, words = alphabet(samples)
        yield [(f"set(@) <= set({letters!r})", f"has only {words}", "")], None
    sized = all(is_sequence(value) or isinstance(value, str) for value in samples)
    is_a_row = path[-1] == EACH and all(map(is_sequence, samples))
    if sized and len(set(map(repr, samples))) > 1 and path not in shapes.records and not is_a_row:
        yield (
            [(f"len(@) == {len(samples[0])}", f"has a length of {len(samples[0])}", "length")],
            None,
        )
    if not all(map(is_sequence, samples)):
        return
    items = [item for value in samples for item in value]
    if items and all(type(item) in (*NUMBERS, str) for item in items) and not is_a_row:
        yield from ((family, None) for family in of_order("list(@)", None))
    if (*path, EACH) in shapes.records:
        for column in range(len(items[0])):
            yield from ((f, column) for f in of_order(f"[row[{column}] for row in @]", column))
    elif items and all(
        is_sequence(item) or (isinstance(item, str) and item[1:] and items[2:]) for item in items
    ):
        square = "all(len(row) == len(@) for row in @)", "is square", ""
        yield [square, ("len(set(map(len, @))) <= 1", "has rows of one length", "")], None
        widths = {len(item) for item in items}
        if len(widths) == 1 and len(set(map(len, samples))) > 1:
            yield (
                [
                    (
                        f"all(len(row) == {min(widths)} for row in @)",
                        f"has rows of {min(widths)}",
                        "",
                    )
                ],
                None,
            )


def of_two(
    one: str, other: str, shapes: Shapes, compared: Container[frozenset[str]]
) -> Iterator[Family]:
    """Where the solution itself compares two parameters, it is meant for either order."""
    first, second = shapes.samples[one,], shapes.samples[other,]
    sized = all(is_sequence(value) or isinstance(value, str) for value in second)
    if sized and all(type(value) is int for value in first):
        yield [
            Rule(f"{one} == len({other})", f"{one} is the length of {other}"),
            Rule(f"0 <= {one} < len({other})", f"{one} is an index within {other}"),
            Rule(f"0 <= {one} <= len({other})", f"{one} is at most the length of {other}"),
        ]
    if sized and type(first[0]) in (*NUMBERS, str) and first != second:
        yield [Rule(f"{one} in {other}", f"{one} is in {other}")]
    if isinstance(second[0], dict):
        yield [Rule(f"{one} in {other}", f"{one} is a key of {other}")]
    if sized and one < other and type(first[0]) is type(second[0]):
        yield [Rule(f"len({one}) == len({other})", f"{one} and {other} have the same length")]
    if all(type(v) in NUMBERS for v in first + second) and frozenset([one, other]) not in compared:
        yield [Rule(f"{one} <= {other}", f"{one} is at most {other}")]


def families(shapes: Shapes, compared: Container[frozenset[str]]) -> Iterator[Family]:
    for path in shapes.samples:
        value, loops, words = phrase(path)
        for family, column in of_one(path, shapes):
            # A character of an alphabet may be an @ too.
            rules = [
                (rule.replace("@", value, 1 if "set(@) <=" in rule else -1), *rest)
                for rule, *rest in family
            ]
            yield [
                Rule(f"all({r}{loops})" if loops else r, f"{words} {means}", path, kind, column)
                for r, means, kind in rules
            ]
    for one, other in permutations([path[0] for path in shapes.samples if not path[1:]], 2):
        yield from of_two(one, other, shapes, compared)


def shared_by(
    examples: list[dict[str, Any]], shapes: Shapes, compared: Container[frozenset[str]]
) -> list[Rule]:
    """A rule about a parameter that some example leaves out is judged on the others."""
    rules = []
    for family in families(shapes, compared):
        true = (
            rule for rule in family if all(keeps([rule.rule], args, shapes) for args in examples)
        )
        rules += [rule for rule in [next(true, None)] if rule]
    return rules


def keeps(rules: Iterable[str], args: dict[str, Any], shapes: Shapes) -> bool:
    absent = {path[0] for path in shapes.samples} - args.keys()
    return all(
        holds(rule, args) or (absent and any(name in absent for name in names_in(rule)))
        for rule in rules
    )


@lru_cache(maxsize=1024)
def names_in(rule: str) -> list[str]:
    return variables_in(ast.walk(ast.parse(rule.strip())), ast.Load)
