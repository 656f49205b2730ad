"""The sentences of the word search's handout that depend on its version."""

from __future__ import annotations

from grader.model.assignment import Assignment
from grader.packs.wordsearch.grid import DIAGONAL
from grader.packs.wordsearch.version import Version, filled
from grader.text import listed

ANSWERS = {
    "wordsearch": 'Each right answer, on your cases and on hidden ones. Saying "not found" for'
    " everything earns nothing.",
    "wordgrid": "On each case, yours or hidden: 60% for the words, 20% for the rows of the"
    " leftover grid and 20% for the summary lines.",
    "wordframe": "On each case, yours or hidden: half for knowing which words have a frame, and"
    " half for the rows of frozen letters.",
}
WAYS = {
    "FORWARD": "left to right",
    "BACKWARD": "right to left",
    "UP": "bottom to top",
    "DOWN": "top to bottom",
    "UP-LEFT": "diagonally up and to the left",
    "UP-RIGHT": "diagonally up and to the right",
    "DOWN-LEFT": "diagonally down and to the left",
    "DOWN-RIGHT": "diagonally down and to the right",
}
ABOUT = {
    "parse": "Return word number {index}, counting from 0. The words have one space between them,"
    " and the one asked for exists.",
    "search": "Return the result line for the word, without printing it.",
    "reverse": "Return the string backwards.",
    "transpose": "Read the string as a grid, and return its columns one after another.",
}


def reading(assignment: Assignment) -> str:
    prompts = [f'`"{prompt}"`' for prompt in assignment.output.prompts]
    asking = f"the prompt{'s' if prompts[1:] else ''} {listed(prompts)}" if prompts else "no prompt"
    return (
        f"Read each line with `input()`, with {asking}, and `strip()` it: some input files have "
        "an invisible character at the end of a line."
    )


def printing(version: Version) -> str:
    parts = [f"the line `{line}`" if line.strip() else "a blank line" for line in version.heading]
    parts += ["the grid"] if version.grid else []
    which = "each word" if version.absent else "each word that is in the puzzle"
    parts.append(f"one result line for {which}, in the order given")
    absent = f"gets `{filled(version.absent, word='WORD')}`" if version.absent else "gets no line"
    found = filled(version.found, word="WORD", direction="DIRECTION", row="ROW", column="COLUMN")
    return (
        f"Print {', then '.join(parts)}. A result line has the form `{found}`, and a word "
        "that is not"
        f" there {absent}. Put blank lines and spaces exactly where the example has them, and "
        "print nothing else."
    )


def directions(version: Version) -> str:
    ways = [
        f"{WAYS[way]} (`{version.label(way)}`)" if version.label(way) else WAYS[way]
        for way in version.counted
    ]
    slanting = [way for way in version.counted if way in DIAGONAL]
    rest = (
        ""
        if slanting == DIAGONAL
        else " No other diagonal counts."
        if slanting
        else " A diagonal does not count."
    )
    return (
        "- A word may run "
        f"{listed(ways).replace('), ', '); ').replace(') and ', '); or ')}.{rest}\n"
        "- Its position is that of its **first** letter. Rows and columns count from "
        f"{version.first}."
    )


def positions(version: Version) -> str:
    first, more = version.first, " + 1" if version.first else ""
    lines = [f"| | column {' | '.join(str(n + first) for n in range(10))} |", "| --: " * 11 + "|"]
    for row in range(10):
        cells = [f"*{n}*" if n == 34 else str(n) for n in range(10 * row, 10 * row + 10)]
        lines.append(f"| **{'' if row else 'row '}{row + first}** | {' | '.join(cells)} |")
    return "\n".join(lines) + (
        f"\n\nIndex 34 is in row `34 // 10{more}`, which is {3 + first}, and column `34 % "
        f"10{more}`, which is {4 + first}."
    )


def approach(assignment: Assignment, version: Version) -> str:
    names = {function.name for function in assignment.functions}
    tips = ["A square puzzle's width is the square root of its length: `int(len(puzzle) ** 0.5)`."]
    if version.reverse in names:
        tips.append(
            "A word that runs backward or up is its own reverse running forward or down. "
            f"That is what `{version.reverse}` is for."
        )
    if version.transpose in names:
        tips.append(
            f"`{version.transpose}` turns the columns into rows, so that the code that "
            "searches rows can search columns too."
        )
    return "\n".join(f"- {tip}" for tip in tips)


def handout_parts(assignment: Assignment, version: Version) -> dict[str, str]:
    parts = {"answers": ANSWERS[assignment.puzzle]}
    if assignment.puzzle != "wordsearch":
        return parts
    return parts | {
        "using": ", using only strings" if "lists" in assignment.rules.banned else "",
        "reading": reading(assignment),
        "printing": printing(version),
        "directions": directions(version),
        "positions": positions(version),
        "approach": approach(assignment, version),
    }
