"""The phrases that stand in a program's string literals, and so are its own wording."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.grading.source.parsing import called_name, is_docstring, is_main_guard, own_nodes
from grader.grading.source.source import Source

# A minus is a sign unless it joins two things, as in a date.
NUMBER = r"(?:(?<![\w-])-[$€£]?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]\d+)?"
TOKEN = re.compile(rf"{NUMBER}|[A-F][+-](?![\w+-])|[^\W\d]+(?:'[^\W\d]+)*|\S")
GAP = re.compile(r"\n|\{[^{}]*\}|%[-+0-9.]*[sdfrige]")  # Where a value goes, or a line ends.
BOOL = "a bool"
CHOOSING = (ast.If, ast.IfExp, ast.ExceptHandler)


class Phrase(NamedTuple):
    words: str  # Without its punctuation.
    length: int  # In tokens.
    choice: str  # Where the program chooses between this and other wording, if it does.


def folded(token: str) -> str:
    """Capitals and plurals make no other word, but the grade A is not the word "a"."""
    if len(token.rstrip("+-")) == 1:
        return token
    return token.casefold().removesuffix("s") if len(token) > 3 else token.casefold()


def choice_around(node: ast.AST, source: Source) -> str:
    """Return the `if`, with all its `elif`s, or the function with several returns that it is in."""
    choice, returned = None, False
    while node in source.parents:
        inner, node = node, source.parents[node]
        returned |= isinstance(node, ast.Return)
        is_choice = isinstance(node, CHOOSING) or type(node).__name__ == "Match"
        if is_choice and not is_main_guard(node):
            if choice is None or (inner is choice and getattr(node, "orelse", None) == [inner]):
                choice = node
        elif isinstance(node, ast.FunctionDef):
            returns = [own for own in own_nodes(node.body) if isinstance(own, ast.Return)]
            choice = node if returned and returns[1:] else choice
            break
    return f"{source.name}:{choice.lineno}" if choice else ""  # type: ignore[attr-defined]


def may_be_printed(node: ast.Constant, source: Source) -> bool:
    parent = source.parents[node]
    if isinstance(parent, (ast.List, ast.Tuple, ast.Set)):
        parent = source.parents[parent]
    is_format = isinstance(source.parents.get(parent), ast.FormattedValue)
    is_format &= isinstance(parent, ast.JoinedStr)
    unprinted = isinstance(parent, (ast.Compare, ast.Assert)) or called_name(parent) == "open"
    return not (unprinted or is_format or is_docstring(parent))


def literals_in(source: Source) -> Iterator[tuple[ast.Constant, str]]:
    for node in source.nodes:
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if isinstance(node, ast.Constant) and is_text and may_be_printed(node, source):
            yield node, str(node.value)


class Wording:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.phrases: dict[str, dict[tuple[str, ...], Phrase]] = {}  # By their first token.
        self.drawn: set[str] = set()  # The symbols that it repeats, as in "*" * n.
        for source in sources:
            for node, text in literals_in(source):
                parent = source.parents[node]
                repeats = isinstance(getattr(parent, "op", None), ast.Mult)
                if repeats and len(text.strip()) == 1:
                    self.drawn.add(text.strip())
                else:
                    self.add(text, choice_around(node, source))
        for truth in ("True", "False"):  # Python's own verdicts.
            self.add(truth, BOOL)

    def add(self, text: str, choice: str) -> None:
        for piece in GAP.split(text):
            tokens = tuple(map(folded, TOKEN.findall(piece)))
            if any(re.fullmatch(NUMBER, token) for token in tokens) and not re.search(
                r"[^\W\d]", piece
            ):
                continue  # A number is a value, even where it is written out.
            if tokens:
                words = " ".join(token for token in tokens if any(map(str.isalnum, token)))
                known = self.phrases.setdefault(tokens[0], {})
                if tokens not in known or choice:
                    known[tokens] = Phrase(words, len(tokens), choice)

    def phrase_at(self, words: list[str], at: int) -> Phrase | None:
        """Return the longest phrase that starts there."""
        known = self.phrases.get(words[at], {})
        found = (
            one for tokens, one in known.items() if tuple(words[at : at + len(tokens)]) == tokens
        )
        return max(found, key=lambda phrase: phrase.length, default=None)

    def has_choice(self, words: str) -> bool:
        """Return whether this wording has a phrase that the program might choose to print."""
        known = (phrase for own in self.phrases.values() for phrase in own.values())
        return any(one.words == words and one.choice != BOOL for one in known)
