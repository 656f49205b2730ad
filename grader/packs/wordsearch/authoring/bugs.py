"""Seeded bugs for the search function of any version. Each wraps the right one, `correct`."""

from __future__ import annotations

from functools import partial

from grader.model.assignment import Bug
from grader.packs.wordsearch.authoring.roles import PUZZLE_FORMS, Role
from grader.packs.wordsearch.version import Version, filled

BUG = """\
def {name}(*given):
    line, word = correct(*given), given[{word}]
    absent, found = {absent!r}.replace("{{word}}", word), {found!r}.replace("{{word}}", word)
    missing = not line or line.upper() == absent.upper()
{body}
"""
MISSES = '    return absent if {!r} in f"\\n{{line}}\\n" else line'
WRAPS = """\
    letters = "".join(map("".join, given[{puzzle}]))
    size = round(len(letters) ** 0.5)
    columns = "".join(letters[column::size] for column in range(size))
    seems_there = any(word in text or word[::-1] in text for text in (letters, columns))
    return found if missing and seems_there else line"""
ABSENT = "a word that is not in the puzzle"
WRAPPED = "a word that only matches by running past an edge"


def marker(version: Version, label: str) -> str:
    """Return a label with what stands either side of it, so that UP is not found in UP-LEFT."""
    before, _, after = f"\n{version.found}\n".partition("{direction}")
    return before[-1].strip("}") + label + after[:1].strip("{")


def search_bugs(version: Version, role: Role) -> list[Bug]:
    first, label = version.first, version.label(version.counted[0])
    found = filled(version.found, direction=label, row=first, column=first)
    puzzle = next(place for place, part in enumerate(role.shape) if part in PUZZLE_FORMS)
    ways = {label: way for way, label in version.directions.items() if label}
    bodies = {f"a word that runs {ways[own]}": MISSES.format(marker(version, own)) for own in ways}
    bodies[ABSENT] = "    return found if missing else line"
    bodies[WRAPPED] = WRAPS.format(puzzle=puzzle)
    name, word = role.name, role.shape.index("word")
    code = partial(BUG.format, name=name, word=word, absent=version.absent, found=found)
    return [Bug(name, hint, code(body=body)) for hint, body in bodies.items()]
