"""python3 -m benchmarks.planted FOLDER: write word searches with one mistake each.

FOLDER/written has the 20 model-written mistakes of planted.json. FOLDER/random has 20 seeded
changes to each of five right programs: a line deleted, or a name, number or operator replaced.
Give either folder to `benchmarks.repairs`.
"""

from __future__ import annotations

import json
import keyword
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.timing import ROOT
from grader.grading.source.source import Source

EACH = 20
TOKEN = re.compile(r'"[^"]*"|#.*|(?<![\w.])(\w+\b(?![(.])|//|[<>=!]=|[-+*%<>](?![=*>]))')
OPERATORS = [["+", "-"], ["*", "//", "%"], ["<", "<=", ">", ">="], ["==", "!="], ["and", "or"]]


def replacements(token: str, names: list[str]) -> list[str]:
    if token.isdecimal():
        return [str(int(token) + 1), str(int(token) - 1)]
    if token in names:
        return names
    return next((group for group in OPERATORS if token in group), [])


def changed(text: str, random: Random) -> Iterator[tuple[str, int]]:
    """Yield copies that compile, each with the number of the line that was changed."""
    source = Source("right.py", text.encode())
    numbers = [n for n in source.owners if source.line(n)[:3] not in ("", "def", '"""')]
    while True:
        number, lines = random.choice(numbers), list(source.lines)
        line, function = lines[number - 1], source.function_at(number)
        own = " ".join(source.line(n) for n in source.owners if source.function_at(n) == function)
        names = sorted({t for t in TOKEN.findall(own) if t.isidentifier()} - set(keyword.kwlist))
        edits = [
            line[: token.start()] + new + line[token.end() :]
            for token in TOKEN.finditer(line)
            for new in random.sample(replacements(token[0], names) or [token[0]], 1)
        ]
        lines[number - 1] = random.choice(edits) if edits and random.random() < 0.75 else ""
        copy = "\n".join(lines)
        if copy != text and not Source("copy.py", copy.encode()).error:
            yield copy, number


def write(folder: Path, files: dict[str, str], lines: list[int]) -> None:
    folder.mkdir(parents=True)
    for name, text in (files | {"faulty-lines.txt": " ".join(map(str, lines))}).items():
        (folder / name).write_text(text)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    out, data = Path(sys.argv[1]), json.loads((ROOT / "benchmarks/planted.json").read_text())
    for mistake in data["mistakes"]:
        files = dict(data["styles"][mistake["style"]])
        for old, new in mistake["edits"]:
            files["wordsearch.py"] = files["wordsearch.py"].replace(old, new, 1)
        write(out / "written" / mistake["id"], files, mistake["fix_lines"])
    finished = sorted((ROOT / "tests/submissions/drafts").glob("*-11.py"))
    styles = data["styles"] | {path.stem: {"wordsearch.py": path.read_text()} for path in finished}
    for style, files in styles.items():
        copies = islice(changed(files["wordsearch.py"], Random(style)), EACH)
        for count, (text, line) in enumerate(copies):
            write(out / "random" / f"{style}-{count}", files | {"wordsearch.py": text}, [line])


if __name__ == "__main__":
    main()
