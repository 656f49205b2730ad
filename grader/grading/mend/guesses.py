"""The changes that undo a plain slip. Any that leaves the line unreadable is dropped later."""

import ast
import keyword
import re
from collections.abc import Iterator, Sequence

from grader.grading.mend.reading import alone, code_of, has_code, typing_errors
from grader.grading.source.edit import Edit, indent_of

# What it costs to suppose that each character was left out, and the kind of slip that is.
LEFT_OUT = {
    **dict.fromkeys(")]}", (1.0, "bracket")),
    **dict.fromkeys("([{", (1.2, "bracket")),
    **dict.fromkeys("\"'", (1.0, "quote")),
    ":": (1.0, "colon"),
    ",": (1.2, "comma"),
    "=": (1.2, "equals"),
}
ALIKE = ["([{", ")]}", "\"'"]
PAIRED = "".join(ALIKE)
BESIDE_A_STRING = r'(?<=") +(?=[\w"])(?!(?:if|else|and|or|in|not|for|is)\b)|(?<=[\w)])  (?="|str\()'
# Habits from Python 2, from other languages and from mathematics.
HABITS = [
    (r"\bprint\b(?!\s*[(=])\s*(.*?),\s*$", r'print(\1, end=" ")', "python 2"),
    (r"\bprint\b(?!\s*=)[ \t]*(.*?[^,\s])\s*$", r"print(\1)", "python 2"),
    (r"(except \w+), *(\w+)", r"\1 as \2", "python 2"),
    (r"(raise \w+), *(.+)", r"\1(\2)", "python 2"),
    (r"`([^`]+)`", r"repr(\1)", "python 2"),
    (r"<>", "!=", "python 2"),
    (r"\b(else +if|elseif|elsif)\b", "elif", "habit"),
    (r" *&& *", " and ", "habit"),
    (r" *\|\| *", " or ", "habit"),
    (r"!(?=[\w(])", "not ", "habit"),
    (r"([=!])==", r"\1=", "habit"),
    (r"=([<>!])", r"\1=", "habit"),
    (r"([-+*/<>=!]) +=", r"\1=", "habit"),
    (r"([\w\]])([-+])\2;?\s*$", r"\1 \2= 1", "habit"),
    (r"^(\s*)(?:var|let|const|int|float|str|String) +(?=\w+ *=)", r"\1", "habit"),
    (r"^(\s*)function\b", r"\1def", "habit"),
    (r"^(\s*)//", r"\1#", "habit"),
    (r"^(\s*class \w+) +(?:extends|inherits) +([\w.]+)", r"\1(\2)", "habit"),
    (r"^(\s*)(?=[a-z_]\w*\([^()]*\)(?: *->.*)?:$)", r"\1def ", "def"),
    (r"^(\s*(?:return\b|print\(|\w+ *[-+]?= ).*):$", r"\1", "spare colon"),
    # Only + can stand beside a string. Any other missing operator is logic, and is left alone.
    (BESIDE_A_STRING, " + ", "operator"),
    (r"^(\s*def \w+)\s*:", r"\1():", "bracket"),
    (r"(?<![\w.])0+(?=[1-9])", "", "habit"),
]
CONDITION = re.compile(r"\s*(if|elif|while|assert|return)\b")
HEADER = re.compile(r"\s*(if|elif|else|while|for|def|class|try|except|finally|with)\b")


def in_code(line: str, pattern: str, new: str) -> str:
    """Replace a pattern wherever it is outside the line's strings and comment."""
    for found in reversed(list(re.finditer(pattern, code_of(line)))):
        text = new
        for group in range(1, len(found.groups()) + 1):
            text = text.replace(f"\\{group}", line[found.start(group) : found.end(group)])
        line = line[: found.start()] + text + line[found.end() :]
    return line


def with_colon(line: str) -> str:
    end = len(code_of(line))
    if HEADER.match(line) and line[end - 1] != ":":
        return line[:end].rstrip(";") + ":" + line[end:]
    return line


def habit_guesses(line: str) -> Iterator[tuple[str, str, float]]:
    yield with_colon(line), "colon", 0
    changes = [(in_code(line, pattern, new), kind) for pattern, new, kind in HABITS]
    first_word = re.split(r"\W", line.strip())[0].lower()
    if any(typing_errors(first_word, word, 1) <= 1 for word in ("if", "elif", "while", "for")):
        changes = [change for change in changes if change[1] != "def"]
    if CONDITION.match(line):
        changes.append((in_code(line, r"(?<![-+*/%=<>!:])=(?!=)", "=="), "comparing"))
    for changed, kind in changes:
        if changed != line:
            yield changed, kind, 0.3
            yield with_colon(changed), kind, 0.6
    end = len(code_of(line).removesuffix(":"))
    unclosed = code_of(line).count("(") - code_of(line).count(")")
    if unclosed > 0:
        yield with_colon(line[:end] + ")" * unclosed + line[end:]), "bracket", 0.7 * unclosed
    elif unclosed == -1 and line[end - 2 : end] == "))":
        yield line[: end - 1] + line[end:], "spare bracket", 0.8


def word_guesses(line: str, known: set[str]) -> Iterator[tuple[str, str, float]]:
    for word in re.finditer(r"[^\s()\[\]{},:=]+|[^\W\d]\w*", code_of(line)):
        before, after = line[: word.start()], line[word.end() :]
        for meant in keyword.kwlist:
            if word[0] != meant and typing_errors(word[0].lower(), meant.lower(), 1) <= 1:
                yield before + meant + after, "keyword", 0.9 if len(word[0]) < len(meant) else 1.2
    # Words where code should be: a name and a date, a note, or a comment that lost its #.
    words = re.findall(r"\w+", line)
    prose = re.match(r"\s*[A-Z][a-z]*:? \w+,? \w+ |[^=(\[]*\w \w+ \w[^=(\[]*\Z", line)
    unknown = known.isdisjoint(words) and not re.search(r"\w ?[=(\[]|= ", line)
    if (prose or unknown) and not keyword.iskeyword("".join(words[:1])):
        yield indent_of(line) + "# " + line.lstrip(), "stray text", 1.4
    for gap in re.finditer(r"(?<=\S)  +(?=[A-Za-z]\w* \w)", code_of(line)):
        yield line[: gap.end()] + "# " + line[gap.end() :], "stray text", 1.4


def character_guesses(line: str) -> Iterator[tuple[str, str, float]]:
    """A bracket or a quote is missing, spare or of the wrong kind, or a gap lacks its sign."""
    for at in range(len(indent_of(line)), len(line) + 1):
        before, char, after = line[:at], line[at : at + 1], line[at + 1 :]
        in_a_word = (before[-1:] + char).isalnum() and bool(before and char)
        # Two spaces between two values show where an operator was, and not a comma or a colon.
        at_a_gap = char == " " and after[:1] != " " and before[-1:] != " "
        for missing, (cost, kind) in LEFT_OUT.items():
            if missing in PAIRED:
                fits = not in_a_word
            else:
                fits = at_a_gap or (missing == "=" and char == " ")
            if fits:
                yield before + missing + char + after, kind, cost
        if char and char in PAIRED:
            yield before + after, LEFT_OUT[char][1], 1.3
            for meant in next(group for group in ALIKE if char in group):
                yield before + meant + after, LEFT_OUT[char][1], 1.4


def adds_a_tuple(line: str, new: str) -> bool:
    """That is seldom what was meant, and a student must not be charged for it under a ban."""
    if new.count(",") <= line.count(",") and new.count("()") <= line.count("()"):
        return False
    tree = alone(new)
    return bool(tree and any(isinstance(node, ast.Tuple) for node in ast.walk(tree)))


def line_guesses(lines: Sequence[str], number: int, known: set[str]) -> Iterator[Edit]:
    line = lines[number - 1]
    changes = [*habit_guesses(line), *word_guesses(line, known), *character_guesses(line)]
    for new, kind, cost in changes:
        if new != line and not adds_a_tuple(line, new):
            yield Edit(number, number, (new,), kind, cost)


def break_guesses(lines: Sequence[str], number: int) -> Iterator[Edit]:
    """Two lines were run together, or one was broken in two, as mail and documents do."""
    line = lines[number - 1]
    for gap in re.finditer(r"(?<=\S)(?: {2,}\S|\t|(?:def|if|assert|import|from) )", line):
        yield Edit(number, number, (line[: gap.start()], line[gap.start() :]), "line break", 0.8)
    for gap in re.finditer(r"(?<=\))(?=\w+ ?[(=])", code_of(line)):
        two = line[: gap.start()], indent_of(line) + line[gap.start() :]
        yield Edit(number, number, two, "line break", 0.8)
    if lines[number:] and has_code(lines[number]):
        for rest in (lines[number], " " + lines[number].lstrip()):
            yield Edit(number, number + 1, (line + rest,), "line break", 1.1)


def indentation_guesses(lines: Sequence[str], number: int) -> Iterator[Edit]:
    """The nearest level is the plain reading."""
    line, indents = lines[number - 1], {indent_of(other) for other in lines if has_code(other)}
    own = len(indent_of(line).expandtabs(4))
    levels = {"", *indents, *(indent + "    " for indent in indents)}
    for indent in sorted(levels - {indent_of(line)}):
        width = len(indent.expandtabs(4))
        cost = 0.3 * abs(width - own) + (0.4 if width % 4 else 0) + (0 if own % 4 else 0.4)
        yield Edit(number, number, (indent + line.lstrip(),), "indentation", cost)


def empty_block_guesses(lines: Sequence[str], number: int) -> Iterator[Edit]:
    header = lines[number - 1]
    following = next((line for line in lines[number:] if has_code(line)), "")
    if not code_of(header).endswith(":") or len(indent_of(following)) > len(indent_of(header)):
        return
    closed = len(indent_of(following)) < len(indent_of(header)) or not following
    plain = closed or not has_code(lines[number]) or re.match(r"\s*el(se|if)\b", following)
    end = len(code_of(header))
    filled = header[:end] + " pass" + header[end:]
    yield Edit(number, number, (filled,), "empty block", 1 if plain else 2.5)
