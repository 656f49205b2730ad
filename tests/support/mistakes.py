"""Mistakes to plant in two differently written solutions, as (old, new) edits to each."""

from pathlib import Path

SUBMISSIONS = Path(__file__).parents[1] / "submissions"
SOLUTIONS = {name: (SUBMISSIONS / f"with_{name}.py").read_text() for name in ("find", "walk")}
THOROUGH = (SUBMISSIONS / "thorough_tests.py").read_text()

FIND_RESULT = '            return word + ": ("'
WALK_RESULT = '                return f"{target}: ('
WALK_INSIDE = "0 <= r < side and 0 <= c < side and grid[r * side + c]"
FIND_LOOP = "        while at != -1 and at % size + len(word) > size:\n"
FIND_AGAIN = "            at = text.find(word, at + 1)\n"
ACCEPT_DIAGONALS = (
    '    return word + ": word not found"',
    "    for i in range(len(puzzle)):\n        slant = ''\n"
    "        for k in range(min(size - i // size, size - i % size)):\n"
    "            slant += puzzle[i + k * (size + 1)]\n        if slant.startswith(word):\n"
    "            return f'{word}: (DIAGONAL) row: {i // size} column: {i % size}'\n"
    '    return word + ": word not found"',
)


def before_result(find, walk):
    """Edits that run one more statement just before each solution words its result."""
    return [
        (FIND_RESULT, f"            {find}\n{FIND_RESULT}"),
        (WALK_RESULT, f"                {walk}\n{WALK_RESULT}"),
    ]


# The code expected, a label, the edit to with_find.py, and the edit to with_walk.py.
SEARCH = [
    (
        "wraps-edge",
        "no check",
        (FIND_LOOP + FIND_AGAIN, ""),
        (WALK_INSIDE, "0 <= r * side + c < len(grid) and grid[r * side + c]"),
    ),
    (
        "wraps-edge",
        "gives up, or negative index",
        (FIND_LOOP + FIND_AGAIN, "        if at % size + len(word) > size:\n            at = -1\n"),
        ("0 <= r < side and 0 <= c < side", "r < side and 0 <= c < side"),
    ),
    (
        "row-column-swapped",
        "all",
        ('str(row) + " column: " + str(col)', 'str(col) + " column: " + str(row)'),
        ("row: {y} column: {x}", "row: {x} column: {y}"),
    ),
    (
        "row-column-swapped",
        "vertical",
        ("                row = at % size\n                col = at // size\n", ""),
        (
            WALK_RESULT,
            "                if dr:\n"
            "                    x = y\n"
            "                    y = start % side\n" + WALK_RESULT,
        ),
    ),
    ("off-by-one", "from 1", *before_result("row += 1; col += 1", "y += 1; x += 1")),
    (
        "off-by-one",
        "some",
        ("len(text) - 1 - at", "len(text) - at"),
        ("x = start % side", "x = start % side - (dc < 0)"),
    ),
    (
        "end-not-start",
        "end",
        ("len(text) - 1 - at", "len(text) - len(word) - at"),
        (WALK_RESULT, "                y = r - dr; x = c - dc\n" + WALK_RESULT),
    ),
    (
        "mirrored-index",
        "mirror",
        ("at = len(text) - 1 - at", "pass"),
        ("x = start % side", "x = side - 1 - start % side if dc < 0 else start % side"),
    ),
    (
        "direction-swapped",
        "labels",
        (
            FIND_RESULT,
            '            name = {"UP": "DOWN", "DOWN": "UP"}.get(name, name)\n' + FIND_RESULT,
        ),
        (
            '(label == "FORWARD") - (label == "BACKWARD")',
            '(label == "BACKWARD") - (label == "FORWARD")',
        ),
    ),
    ("direction-missed", "one", ("range(4)", "range(3)"), ('"BACKWARD": 1, ', "")),
    (
        "diagonal",
        "accepts",
        ACCEPT_DIAGONALS,
        (
            '"DOWN": 3}:\n'
            '        dr = (label == "DOWN") - (label == "UP")\n'
            '        dc = (label == "FORWARD") - (label == "BACKWARD")',
            '"DOWN": 3, "DOWN-LEFT": 4}:\n'
            '        dr = ("DOWN" in label) - (label == "UP")\n'
            '        dc = (label == "FORWARD") - (label == "BACKWARD") - ("LEFT" in label)',
        ),
    ),
    (
        "missing-word",
        "last",
        ('words.count(" ") + 1', 'words.count(" ")'),
        ("while n <= line", "while n < line"),
    ),
    ("fixed-size", "search", ("int(len(puzzle) ** 0.5)", "10"), ("math.isqrt(len(grid))", "10")),
    (
        "fixed-size",
        "transpose",
        ("    rows = len(string) // row_len", "    row_len = 10\n    rows = 10"),
        ("k += width", "k += 10"),
    ),
    (
        "no-strip",
        "none",
        ("input().strip()", "input()"),
        ("    grid = input().strip()", "    grid = input()\n    assert len(grid) == 100"),
    ),
    (
        "wrong-answer",
        "reverse",
        ("len(string) - 1, -1, -1", "len(string) - 1, 0, -1"),
        ("while k > 0", "while k > 1"),
    ),
    (
        "wrong-answer",
        "parse",
        ("count == index", "count == index + 1"),
        ("while i < len(s) and", "while i < len(s) - 1 and"),
    ),
    (
        "wrong-answer",
        "unchecked",
        ("        if at != -1:", "        if at != 0:"),
        ("y = start // side", "y = start"),
    ),
    (
        "wrong-answer",
        "corner",
        ("        if at != -1:", "        if at > 0:"),
        ("range(len(grid))", "range(1, len(grid))"),
    ),
]

ERRORS = [
    ("syntax-error", "colon", ("def main():", "def main()"), ('    if s == "":', '    if s == ""')),
    (
        "syntax-error",
        "python 2",
        ("    print()\n    for", '    print ""\n    for'),
        ("print(text)", "print text"),
    ),
    (
        "crash",
        "index",
        ("range(len(puzzle)):", "range(len(puzzle) + 1):"),
        ("for r in range(10)", "for r in range(11)"),
    ),
    (
        "crash",
        "name",
        ("str(col)", "str(place)"),
        ("out += s[k]\n            k += width", "out += string[k]"),
    ),
    (
        "extra-input",
        "third",
        ("    words = input().strip()", "    words = input().strip()\n    input()"),
        ("        n = n + 1", "        n = n + 1\n    input()"),
    ),
    (
        "missing-function",
        "renamed",
        ("reverse_string", "reverse"),
        ("def transpose_string", "def transpose"),
    ),
    (
        "wrong-signature",
        "row_len",
        ("def find_word(puzzle, word)", "def find_word(puzzle, word, row_len)"),
        ("def parse_word(s, n)", "def parse_word(s, n, sep)"),
    ),
    (
        "prints-not-returns",
        "print",
        ("    return backwards", "    print(backwards)"),
        ('return f"{target}: word not found"', 'print(f"{target}: word not found")'),
    ),
    (
        "prints-not-returns",
        "then falls through",
        (
            FIND_RESULT,
            '            print(word + ": (" + name + ") row: " + str(row)'
            ' + " column: " + str(col))\n'
            '            if False: return word + ": ("',
        ),
        ('return f"{target}: word not found"', 'print(f"{target}: word not found"); return ""'),
    ),
    (
        "wrong-type",
        "none",
        ('    return word + ": word not found"\n', ""),
        ("            k += width\n    return out", "            k += width\n    return len(out)"),
    ),
    (
        "no-main-guard",
        "bare",
        ('if __name__ == "__main__":\n    main()', "main()"),
        ("if __name__ == '__main__':\n    main()", "main()"),
    ),
    (
        "no-output",
        "never called",
        ('if __name__ == "__main__":\n    main()', ""),
        ("'__main__'", "'main'"),
    ),
    (
        "banned-construct",
        "slice",
        ("    return backwards", "    return string[::-1]"),
        ("    n = 0\n", "    n = len(line.split()) * 0\n"),
    ),
]

LAYOUT = [
    (
        "prompt",
        "glued",
        ("puzzle = input()", 'puzzle = input("Enter the puzzle: ")'),
        ("    line = input()", '    print("Words? ", end="")\n    line = input()'),
    ),
    (
        "extra-output",
        "banner",
        ("def main():\n", 'def main():\n    print("Welcome to word search!")\n    print()\n'),
        (
            "        target = parse_word(line, n",
            '        print("looking for word", n)\n        target = parse_word(line, n',
        ),
    ),
    (
        "extra-output",
        "None",
        ("\n    main()", "\n    print(main())"),
        ('    print("")', '    print(print(""))'),
    ),
    (
        "trailing-space",
        "space",
        (
            "        if i % 10 == 9:\n            print()",
            '        if i % 10 == 9:\n            print(" ")',
        ),
        ("print(find_word(grid, target))", 'print(find_word(grid, target), "")'),
    ),
    ("blank-line", "gap", ("    print()\n    for", "    for"), ('print("")', 'print("\\n")')),
    ("wording", "words", (" column: ", " col: "), ("word not found", "Word Not Found")),
    (
        "wording",
        "format",
        ('": (" + name + ") row: "', '" goes " + name.lower() + " from row "'),
        ("{target}: ({label}) row:", "Found {target} {label} at row:"),
    ),
    (
        "wording",
        "unnamed",
        ('word + ": word not found"', '"word not found"'),
        ('f"{target}: ({label})', 'f"{reverse_string(target) if dc < 0 else target}: ({label})'),
    ),
    ("blank-line", "returned", ("str(col)", 'str(col) + "\\n"'), ("not found", "not found\\n")),
    (
        "wrong-grid",
        "spaced",
        ('print(puzzle[i], end="")', 'print(puzzle[i], end=" " * (i % 10 < 9))'),
        ("for c in range(10)", "for c in range(9)"),
    ),
]


def edited(source, *edits):
    for old, new in edits:
        assert old in source, old
        source = source.replace(old, new)
    return source


def planted(mistakes):
    """Yield the code, a name, the solution's name and its edit, for each mistake in each."""
    for code, label, *edits in mistakes:
        for solution, edit in zip(SOLUTIONS, edits):
            yield code, f"{code} ({label}) in {solution}", solution, edit
