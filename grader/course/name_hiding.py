"""A student's code as the lecture screen may show it, with nothing that says whose it is."""

import builtins
import keyword
import re
from collections.abc import Iterable

from grader.course.gradebook import Row
from grader.course.tables import folded
from grader.grading.mend.reading import TEXT
from grader.grading.model.assignment import Assignment
from grader.grading.source.source import Source

BLOT = "\u2592" * 3
# An escape such as \n is no word, and a short number is nobody's ID.
WORD = re.compile(r"\\[ntr]|(?<!\w)\d{1,3}\b|(\w+)")
CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
TELLING = 4  # Letters. A shorter name is inside too many other words by chance.
PYTHONS = {*keyword.kwlist, *vars(builtins), *dir(str), *dir(list), *dir(dict)}


def words_in(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in WORD.findall(text) if word}


def parts_of(text: str) -> set[str]:
    """Return "jane" and "doe" for JaneDoe_2."""
    return set(re.findall(r"[^\W\d_]{2,}|\d{4,}", folded(CAPITAL.sub(" ", text))))


def without_text(code: str) -> str:
    return TEXT.sub(" ", code)


def showing(allowed: set[str], text: str) -> str:
    return WORD.sub(lambda word: word[0] if word[1] in allowed or not word[1] else BLOT, text)


class NameHider:
    def __init__(self, assignment: Assignment, people: Iterable[str]) -> None:
        """`people` has every name and login from the roster and the download."""
        code = [text.decode(errors="replace") for text in assignment.solution_files.values()]
        code += [*assignment.suites.values(), *(call.code for call in assignment.graded_calls)]
        data = [f"{case.input} {case.expected}" for case in assignment.cases]
        data += [str(call.returns) for call in assignment.graded_calls]
        # Capitals count: Max is somebody, though the solution calls max.
        self.our_names = PYTHONS | words_in([*map(without_text, code), *assignment.handed_in])
        self.our_words = self.our_names | words_in(code + data)
        self.our_parts = {part for name in self.our_names for part in parts_of(name)}
        self.people = {part for text in people for part in parts_of(text.partition("@")[0])}
        self.longest = max(map(len, self.people), default=0)

    def holds_a_name(self, word: str) -> bool:
        """Each stretch of the word is looked up, so a large class takes no longer."""
        lengths = range(TELLING, min(len(word), self.longest) + 1)
        return any(
            word[at : at + n] in self.people for n in lengths for at in range(len(word) - n + 1)
        )

    def is_a_name(self, word: str, own: set[str]) -> bool:
        """Canvas runs a name together, so doejane stands for jane, doe and janedoe."""
        if word in self.our_names:
            return False
        parts = parts_of(word)
        if word.isdigit() or parts & self.people or parts & own or self.holds_a_name(folded(word)):
            return True
        return any(part in name * 2 for part in parts - self.our_parts for name in own)

    def without_people(self, text: str) -> str:
        """For the assignment's own text, which may use a name that somebody in the class has."""
        words = words_in([text])
        names = {word for word in words - self.our_names if parts_of(word) & self.people}
        return showing(words - names, text)

    def blotted(self, source: Source, row: Row) -> str:
        """Return the code of a file that parses. Every line keeps its number."""
        files = [*(entry.name for entry in row.handin.entries), *row.submission.renamed.values()]
        own = parts_of(row.handin.student) | (parts_of(" ".join(files)) - self.our_parts)
        words = words_in([without_text(source.text)])
        in_code = {word for word in words if not self.is_a_name(word, own)}
        words = words_in([source.text]) & self.our_words
        in_strings = in_code | {word for word in words if not self.is_a_name(word, own)}

        # Code and text take turns, and a docstring is a comment.
        pieces = re.split(f"({TEXT.pattern})", source.text)
        shown = showing(in_code, pieces[0])
        for before, text, after in zip(pieces[::2], pieces[1::2], pieces[2::2]):
            starts_a_line = not before.rpartition("\n")[2].strip()
            if text[0] == "#" or (starts_a_line and text[:3] in ('"""', "'''")):
                shown += "\n" * text.count("\n")
            else:
                shown += showing(in_strings, text)
            shown += showing(in_code, after)
        return shown
