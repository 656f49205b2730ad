"""Mark what "Hide names" hides in a student's text: comments, docstrings and names, never code."""

import builtins
import keyword
import re

from markupsafe import Markup

from grader.course.gradebook import Handin
from grader.course.tables import folded
from grader.mend.reading import TEXT
from grader.text import visible

PYTHON = {name.lower() for kind in (builtins, str, list, dict) for name in dir(kind)}
PYTHON |= {word.lower() for word in keyword.kwlist}
# A word, one part of a camelCase name, or a number.
PIECE = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d+")
SIGNATURE = re.compile(r"(?i)\s*_*(author|student|email|partner)\w*\s*=\s*")
PRIVATE, NAME = Markup('<span class="private">{}</span>'), Markup('<span class="name">{}</span>')
LONGEST_LINE = 400


def words_in(text: str) -> set[str]:
    return {folded(piece) for piece in PIECE.findall(text)}


def code_words(text: str) -> set[str]:
    return words_in(TEXT.sub("", text))


class NameHider:
    def __init__(self, handin: Handin, everyday: set[str]) -> None:
        """`everyday` holds the words of the assignment's own code, which give nobody away."""
        self.everyday = everyday | PYTHON
        parts = words_in(f"{handin.student} {handin.listed_as} {handin.id}")
        self.parts = {part for part in parts if len(part) > (2 if part.isdigit() else 1)}

    def is_name(self, piece: str) -> bool:
        """Canvas runs a name's parts together, so a piece may be either end of one."""
        word = folded(piece)
        if word in self.everyday or word.isdigit() or len(word) < 3:
            return word in self.parts - self.everyday
        return any(
            part.startswith(word) or part.endswith(word) or (len(part) > 3 and part in word)
            for part in self.parts
        )

    def prose(self, text: str) -> Markup:
        text, parts, done = visible(text), [], 0
        for piece in PIECE.finditer(text):
            if self.is_name(piece[0]):
                parts += [text[done : piece.start()], NAME.format(PRIVATE.format(piece[0]))]
                done = piece.end()
        return Markup().join([*parts, text[done:]])

    def code(self, text: str) -> list[Markup]:
        """Return each line. A pattern finds the comments, as the file may not compile."""
        text = "\n".join(line.expandtabs(4)[:LONGEST_LINE] for line in text.split("\n"))
        lines, done, scanned, depth = [Markup()], 0, 0, 0

        def add(part: str, private: bool) -> None:
            for index, piece in enumerate(part.split("\n")):
                if index:
                    lines.append(Markup())
                hidden = PRIVATE.format(visible(piece))
                lines[-1] += hidden if private and piece else self.prose(piece)

        for found in TEXT.finditer(text):
            before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            after = text[found.end() : found.end() + LONGEST_LINE].partition("\n")[0].strip()
            between = text[scanned : found.start()]
            depth += sum(map(between.count, "([{")) - sum(map(between.count, ")]}"))
            scanned = found.end()
            alone = before.strip(" +-rRuU") == "" and after[:1] in ("", "#") and depth <= 0
            docstring = found[0][:3] in ('"""', "'''") and before.rstrip()[-1:] in ("", ":")
            if found[0][0] == "#" or alone or docstring or SIGNATURE.fullmatch(before):
                add(text[done : found.start()], False)
                add(found[0], True)
                done = found.end()
        add(text[done:], False)
        return lines
