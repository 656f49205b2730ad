"""Rank the pairs of submissions that share the most unusual code. It never changes a score."""

from __future__ import annotations

import builtins
import io
import keyword
import math
import tokenize
import zlib
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from grader.course.gradebook import Row
from grader.course.tables import as_csv

RUN = 12  # Tokens.
FEWEST_SHARED = 8
# Only a run that this few students have makes them a pair to look at, so the work stays linear.
RARE = 25
LISTED_FROM, FLAGGED_FROM, MOST_PAIRS = 0.3, 0.7, 100
KEPT_NAMES = {*keyword.kwlist, *vars(builtins)}
SKIPPED = (tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER)
CAUTION = (
    "Short programs are often alike by chance, or from the same lecture. A pair here is a reason"
    " to read both, and no evidence by itself. It changes no score."
)


class Token(NamedTuple):
    text: str
    line: int


class SimilarPair(NamedTuple):
    one: int  # Each is a place in the list of students.
    other: int
    share: float
    runs: set[int]


def read_tokens(text: str) -> Iterator[tokenize.TokenInfo]:
    try:
        yield from tokenize.generate_tokens(io.StringIO(text, None).readline)
    except (tokenize.TokenError, SyntaxError):  # What came before the slip still counts.
        return


def functions_of(content: bytes) -> list[list[Token]]:
    """Return each function's tokens, with names made alike, and without comments or docstrings."""
    text = content.decode("utf-8-sig", "replace")
    tokens = [token for token in read_tokens(text) if token.type not in SKIPPED]
    assigned = {a.string for a, b in zip(tokens, tokens[1:]) if b.string == "="}
    functions: list[list[Token]] = [[]]
    last = "NEWLINE"
    for token in tokens:
        shown = token.string
        own_name = shown not in KEPT_NAMES or shown in assigned
        if token.type == tokenize.NAME and last != "." and own_name:
            shown = "NAME"
        elif token.type not in (tokenize.NAME, tokenize.OP, tokenize.NUMBER):
            shown = tokenize.tok_name[token.type]
        if shown in ("STRING", "NEWLINE") and last in ("NEWLINE", "INDENT", "DEDENT"):
            continue
        if token.start[1] == 0 and shown in ("def", "class", "if"):
            functions.append([])
        last = shown
        if shown != "DEDENT":
            functions[-1].append(Token(shown, token.start[0]))
    return functions


@lru_cache(maxsize=16)  # A file that is shown is often in several pairs.
def runs_in(content: bytes) -> list[tuple[int, range]]:
    """Return a hash of each run of tokens, and its lines. No run spans two functions."""
    runs = []
    for tokens in functions_of(content):
        texts = [token.text for token in tokens]
        for start in range(len(tokens) - RUN + 1):
            digest = zlib.crc32(" ".join(texts[start : start + RUN]).encode(errors="replace"))
            runs.append((digest, range(tokens[start].line, tokens[start + RUN - 1].line + 1)))
    return runs


def fingerprint(files: Mapping[str, bytes]) -> array[int]:
    return array("L", sorted({digest for own in files.values() for digest, _ in runs_in(own)}))


def shared_lines(content: bytes, pair: SimilarPair) -> set[int]:
    return {line for digest, lines in runs_in(content) if digest in pair.runs for line in lines}


def similar_pairs(prints: list[array[int]], starter: array[int]) -> list[SimilarPair]:
    """Leave out the starter, and what most of the class has. A rarer run weighs more."""
    counts = Counter(digest for own in prints for digest in own)
    given, most = set(starter), max(2, len(prints) / 2)
    telling = {digest: n for digest, n in counts.items() if n <= most and digest not in given}
    weights = {digest: 1 / math.log(1 + max(n, 2)) ** 2 for digest, n in telling.items()}
    holders: dict[int, list[int]] = {}
    for student, own in enumerate(prints):
        for digest in own:
            if digest in weights and 2 <= counts[digest] <= RARE:
                holders.setdefault(digest, []).append(student)
    rare: Counter[tuple[int, int]] = Counter()
    for students, runs in Counter(map(tuple, holders.values())).items():
        rare.update(dict.fromkeys(combinations(students, 2), runs))
    totals = [sum(weights.get(digest, 0) for digest in own) for own in prints]
    pairs = []
    for (one, other), _ in rare.most_common(20 * len(prints)):
        shared = weights.keys() & set(prints[one]).intersection(prints[other])
        share = 2 * sum(weights[digest] for digest in shared) / (totals[one] + totals[other])
        if len(shared) >= FEWEST_SHARED and share >= LISTED_FROM:
            pairs.append(SimilarPair(one, other, share, shared))
    pairs.sort(key=lambda pair: (-round(pair.share, 6), -sum(map(weights.__getitem__, pair.runs))))
    return pairs[:MOST_PAIRS]


def similar_csv(pairs: list[SimilarPair], rows: list[Row]) -> bytes:
    table: list[list[object]] = []
    for rank, pair in enumerate(pairs, 1):
        names = [cell for n in pair[:2] for cell in (rows[n].handin.name, rows[n].handin.id)]
        table.append([rank, *names, round(100 * pair.share), CAUTION if rank == 1 else ""])
    header = ["rank", "student", "id", "other_student", "other_id", "percent_shared", "note"]
    return as_csv([header, *table])
