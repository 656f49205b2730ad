"""The programs whose reports are audited: the drafts, the cases, and seeded ones with mistakes."""

import random
import re
from pathlib import Path
from typing import NamedTuple

from support.mistakes import ERRORS, LAYOUT, SEARCH, SOLUTIONS, planted

ROOT = Path(__file__).resolve().parents[3]
LABS = [ROOT / "examples/change/solution", ROOT / "tests/cases/audit/marks"]
TOKEN = re.compile(
    r'"""[^"]*"""|"[^"]*"|#.*|(?<![\w.])(?:\w+\b(?![(.])|//|[<>=!]=|[-+*%<>](?![=*>]))'
)
OPERATORS = [["+", "-"], ["*", "//", "%"], ["<", "<=", ">", ">="], ["==", "!="], ["and", "or"]]
KEYWORDS = {"if", "in", "for", "while", "return", "else", "elif", "not", "def", "import", "from"}


class Sample(NamedTuple):
    name: str
    source: Path  # A built-in assignment, or the materials to make one from.
    files: dict


def files_in(folder):
    return {p.name: p.read_text() for p in folder.glob("*.py") if "test" not in p.name}


def changed_line(line, text, chance):
    """Return a line with one of the mistakes that beginners make."""
    indent, options = line[: len(line) - len(line.lstrip())], [line[: -len(line.lstrip())] + "pass"]
    names = sorted(set(re.findall(r"(?m)^ +(?:for )?(\w+) (?:=|in) ", text)))
    for token in TOKEN.finditer(line):
        word = token[0]
        others = next((group for group in OPERATORS if word in group), [])
        others = [str(int(word) + 1), str(int(word) - 1)] if word.isdecimal() else others
        others = (
            names
            if word in names
            else [word.lower(), word[:-1] + ' "']
            if word[0] == '"'
            else others
        )
        options += [
            line[: token.start()] + new + line[token.end() :]
            for new in chance.sample(others, min(2, len(others)))
        ]
    options.append(re.sub(r"return (.*)", r"print(\1)", line))
    options.append(re.sub(r"input\([^)]*\)", 'input("? ")', line))
    options.append(f'{indent}print("here")\n{line}')
    return chance.choice([option for option in options if option != line] or [line])


def with_mistake(files, chance):
    while True:
        name = chance.choice(sorted(files))
        lines = files[name].split("\n")
        at = chance.choice([n for n, line in enumerate(lines) if re.match(r' +[^\s"#]', line)])
        lines[at] = changed_line(lines[at], files[name], chance)
        try:
            compile("\n".join(lines), name, "exec")
        except SyntaxError:
            continue
        return files | {name: "\n".join(lines)}


def seeded(seed):
    """Return a word search, or one of two labs, with one to four mistakes."""
    chance = random.Random(seed)
    count = chance.randint(1, 4)
    if seed % 2:
        source = chance.choice(LABS)
        files = files_in(source)
    else:
        source, style = ROOT / "assignments/wordsearch", chance.choice(sorted(SOLUTIONS))
        files = {"wordsearch.py": SOLUTIONS[style]}
        own = [edit for _, _, name, edit in planted(SEARCH + ERRORS[1:] + LAYOUT) if name == style]
        for old, new in chance.sample(own, chance.randint(0, count)):
            files, count = {"wordsearch.py": files["wordsearch.py"].replace(old, new)}, count - 1
    for _ in range(count):
        files = with_mistake(files, chance)
    return Sample(f"seed {seed}", source, files)


def drafts():
    for path in sorted((ROOT / "tests/submissions/drafts").glob("*.py")):
        yield Sample(
            path.stem, ROOT / "assignments/wordsearch", {"wordsearch.py": path.read_text()}
        )


def cases():
    for student in sorted((ROOT / "tests/cases/reports").glob("*/student")):
        source = student.with_name("solution")
        source = source if source.exists() else ROOT / "assignments/wordsearch"
        yield Sample(student.parent.name, source, files_in(student))
