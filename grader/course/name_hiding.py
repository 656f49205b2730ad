"""Mark what "Hide names" hides in a student's text: comments, docstrings and names, never code."""

import builtins
import keyword
import re
from collections.abc import Iterable
from itertools import pairwise

from markupsafe import Markup, escape

from grader.course.gradebook import Handin
from grader.course.tables import folded
from grader.grading.mend.reading import TEXT
from grader.grading.text import visible

PYTHON = {name.lower() for kind in (builtins, str, list, dict) for name in dir(kind)}
PYTHON |= {word.lower() for word in keyword.kwlist}
# A word, one part of a camelCase name, or a number.
PIECE = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d+")
SIGNATURE = re.compile(
    r"(?i)\s*\w*(author|student|email|partner|member|(?<!file)(?<!file_)name)\w*\s*(:[^=]*)?=(?!.*input)"
)
PRIVATE, NAME = Markup('<span class="private">{}</span>'), Markup('<span class="name">{}</span>')
LONGEST_LINE = 400


def words_in(text: str) -> set[str]:
    return {folded(piece) for piece in PIECE.findall(text)}


def code_words(text: str) -> set[str]:
    return words_in(TEXT.sub("", text))


def parts_of(handin: Handin) -> set[str]:
    parts = words_in(f"{handin.student} {handin.listed_as} {handin.id} {handin.group}")
    return {part for part in parts if len(part) > (2 if part.isdigit() else 1)}


def signatures_in(code: str) -> set[str]:
    """What a student signs with may be a nickname, and may be printed too."""
    signed: set[str] = set()
    for line in filter(SIGNATURE.match, code.split("\n")):
        for text in TEXT.finditer(line.partition("=")[2]):
            words = PIECE.findall(text[0])
            signed.update(folded(word) for word in words if word.istitle() and len(word) > 1)
    return signed


def is_an_end_of(part: str, word: str) -> bool:
    return part.startswith(word) or part.endswith(word)


def resembles(word: str, part: str) -> bool:
    if is_an_end_of(part, word):
        return True
    return (len(part) > 3 and part in word) or (len(word) > 4 and word in part)


class Names:
    """The parts of the names of a whole class, since a partner may be anyone."""

    def __init__(self, handins: Iterable[Handin]) -> None:
        self.parts = {part for handin in handins for part in parts_of(handin)}
        # Canvas runs a name's parts together, so a word may be either end of one.
        long = [part for part in self.parts if part.isalpha()]
        self.ends = {end for p in long for n in range(3, len(p)) for end in (p[:n], p[-n:])}


class NameHider:
    def __init__(self, handin: Handin, everyday: set[str], others: Names, code: str = "") -> None:
        """`everyday` holds the words of the assignment's own code, which give nobody away."""
        self.everyday, self.others, self.parts = everyday | PYTHON, others, parts_of(handin)
        self.signed = signatures_in(code)

    def is_somebody(self, word: str) -> bool:
        """For a word of a string, a comment or the output that begins with a capital."""
        if word in self.signed or word in self.others.parts or word in self.others.ends:
            return True
        return len(word) > 1 and any(is_an_end_of(part, word) for part in self.parts)

    def is_name(self, piece: str, in_text: bool) -> bool:
        """In code, `max` is Python's. In a string or in output, `Max` is somebody."""
        word = folded(piece)
        if in_text and piece.istitle() and self.is_somebody(word):
            return True
        if word in self.everyday:
            return False
        if word.isdigit() or len(word) < 3:
            return word in self.parts or (in_text and word in self.others.parts)
        return word in self.others.parts or any(resembles(word, part) for part in self.parts)

    def prose(self, text: str, in_text: bool = True) -> Markup:
        text, parts, done = visible(text), [], 0
        pieces = list(PIECE.finditer(text))
        names = {piece for piece in pieces if self.is_name(piece[0], in_text)}
        if not names:
            return escape(text)
        for pair in pairwise(pieces) if in_text else ():
            # A name may have a part that no roster has, such as the O of O'Brien.
            joined = text[pair[0].end() : pair[1].start()] in (" ", "'", "\u2019", "-")
            if joined and names.intersection(pair) and all(one[0].istitle() for one in pair):
                names.update(pair)
        for piece in (piece for piece in pieces if piece in names):
            parts += [text[done : piece.start()], NAME.format(PRIVATE.format(piece[0]))]
            done = piece.end()
        return Markup().join([*parts, text[done:]])

    def code(self, text: str) -> list[Markup]:
        """Return each line. A pattern finds the comments, as the file may not compile."""
        text = "\n".join(line.expandtabs(4)[:LONGEST_LINE] for line in text.split("\n"))
        lines, done, scanned, depth = [Markup()], 0, 0, 0

        def add(part: str, private: bool, in_text: bool = False) -> None:
            for index, piece in enumerate(part.split("\n")):
                if index:
                    lines.append(Markup())
                if piece and private:
                    lines[-1] += PRIVATE.format(visible(piece))
                elif piece:
                    lines[-1] += self.prose(piece, in_text)

        for found in TEXT.finditer(text):
            before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            after = text[found.end() : found.end() + LONGEST_LINE].partition("\n")[0].strip()
            between = text[scanned : found.start()]
            depth += sum(map(between.count, "([{")) - sum(map(between.count, ")]}"))
            scanned = found.end()
            alone = before.strip(" +-rRuU") == "" and after[:1] in ("", "#") and depth <= 0
            docstring = found[0][:3] in ('"""', "'''") and before.rstrip()[-1:] in ("", ":")
            add(text[done : found.start()], False)
            comment = found[0].startswith("#") or alone or docstring
            add(found[0], comment or bool(SIGNATURE.match(before)), in_text=True)
            done = found.end()
        add(text[done:], False)
        return lines
