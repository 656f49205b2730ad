"""Mark what "Hide names" hides: each word of a student's text that the assignment's own lacks.

Any word might be a name or a login, so none is looked for. Code and our own words stay.
"""

import re
from collections.abc import Callable, Mapping

from markupsafe import Markup, escape

from grader.grading.mend.characters import readable
from grader.grading.mend.reading import STRING, TEXT, alone
from grader.grading.model.assignment import Assignment
from grader.grading.source.source import Source
from grader.grading.text import visible

# An escape such as \n is no word, and a short number is nobody's ID.
WORD = re.compile(r"\\[ntr]|(?<![\w.])\d{1,3}(?:\.\d+)?\b|(\w+)")
FIELD = re.compile(r"(\{[^{}'\"]*\})")  # Of an f-string, which is code.
# In a line of a report, what comes after each of these is the student's output, code or error.
OUTPUT = re.compile(r"(you gave  |\+(?!\+\+ yours))(.*)")
CODE = re.compile(r"(you wrote  |we graded  )(.*)")
OURS = re.compile(r"expected  |[- @]|\+\+\+ yours")
# A string, the start of one that was cut short, or an error's message.
QUOTED = re.compile(rf"""((?<!\w)(?:{STRING}|['"].*)|(?<=Error: ).*)""")
HIDDEN = Markup('<span class="name"><span class="private">{}</span></span>')
# What we put in the place of a student's output, or after it.
OUR_REMARKS = "None True False no such line break at the end ends in a space nothing characters"
LONGEST_LINE = 400


def words_in(text: str) -> set[str]:
    return set(WORD.findall(text))


def own_words(assignment: Assignment) -> set[str]:
    """Capitals count: Max is somebody, though the solution calls max."""
    texts = [text.decode(errors="replace") for text in assignment.solution_files.values()]
    texts += [*assignment.handed_in, *assignment.suites.values(), OUR_REMARKS]
    texts += [f"{case.input} {case.expected}" for case in assignment.cases]
    texts += [f"{call.code} {call.returns}" for call in assignment.graded_calls]
    return words_in("\n".join(texts))


def with_code(text: str, mark: Callable[[str], Markup]) -> Markup:
    """Our sentences have code between backticks."""
    parts = enumerate(map(mark, re.split(r"`([^`]+)`", text)))
    return Markup().join(Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in parts)


class NameHider:
    def __init__(self, known: set[str], files: Mapping[str, bytes], staff: bool = True) -> None:
        """A student's own page has nothing to hide."""
        self.known, self.staff = known, staff
        self.written = words_in(" ".join(TEXT.findall("\n".join(map(readable, files.values())))))
        self.files = [name for name in files if not words_in(name) - {""} <= known]

    def is_known(self, word: re.Match[str]) -> bool:
        """A long value is shown by its two ends, which may cut a word."""
        cut = "..." in word.string[max(0, word.start() - 3) : word.end() + 3]
        return word[1] in self.known or (cut and any(word[1] in whole for whole in self.known))

    def hiding(self, text: str, is_secret: Callable[[str], bool]) -> Markup:
        text = visible(text)
        marked = Markup()
        done = 0
        for word in WORD.finditer(text) if self.staff else ():
            if word[1] and not self.is_known(word) and is_secret(word[1]):
                marked += text[done : word.start()] + HIDDEN.format(word[1])
                done = word.end()
        return marked + text[done:]

    def theirs(self, text: str) -> Markup:
        return self.hiding(text, bool)

    def ours(self, text: str) -> Markup:
        """Of a student's words, it can hold only the name of a file."""
        names = "|".join(map(re.escape, self.files)) or "(?!)"

        def marked(part: str) -> Markup:
            pieces = enumerate(re.split(f"({names})", visible(part)))
            return Markup().join(self.theirs(p) if n % 2 else escape(p) for n, p in pieces)

        return with_code(text, marked)

    def may_be_a_name(self, word: str) -> bool:
        """For a word outside quotes, where ours and those by which an object shows itself mix."""
        return word in self.written and len(word) > 2 and not word.islower()

    def sentence(self, text: str) -> Markup:
        """We quote what a student's code gave."""
        marked = Markup()
        for index, part in enumerate(QUOTED.split(text)):
            if index % 2 == 0:
                marked += self.hiding(part, self.may_be_a_name)
            elif part[:1] in "'\"":
                marked += self.theirs(part)
            else:  # An error's message is Python's, but for what the student wrote.
                marked += self.hiding(part, lambda word: word in self.written)
        return marked

    def report_line(self, line: str) -> Markup:
        if found := OUTPUT.match(line):
            return escape(found[1]) + self.theirs(found[2])
        if found := CODE.match(line):
            return escape(found[1]) + self.code(found[2])[0]
        return escape(visible(line)) if OURS.match(line) else with_code(line, self.sentence)

    def code(self, text: str) -> list[Markup]:
        """Return each line. A pattern finds strings and comments, as the file may not compile."""
        text = "\n".join(line.expandtabs(4)[:LONGEST_LINE] for line in text.split("\n"))
        broken = Source("", text.strip().encode(errors="replace")).error is not None
        lines, marked = text.split("\n"), [Markup()]
        parts = re.split(f"({TEXT.pattern})", text)
        for index, part in enumerate(parts):
            in_quotes = index % 2 == 1  # Or in a comment.
            has_fields = in_quotes and parts[index - 1][-1:] in ("f", "F")
            for number, piece in enumerate(part.split("\n")):
                if number:
                    marked.append(Markup())
                # A line that is not Python may be a name that has lost its #.
                if in_quotes or (broken and not alone(lines[len(marked) - 1])):
                    marked[-1] += self.f_string(piece) if has_fields else self.theirs(piece)
                else:
                    marked[-1] += escape(visible(piece))
        return marked

    def f_string(self, text: str) -> Markup:
        pieces = enumerate(FIELD.split(text))
        return Markup().join(escape(visible(p)) if n % 2 else self.theirs(p) for n, p in pieces)
