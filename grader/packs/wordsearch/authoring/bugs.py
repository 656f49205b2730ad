"""Seeded bugs for the search function of any version. Each wraps the right one, `correct`."""

from __future__ import annotations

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
WRAPS = """\
    letters = "".join(map("".join, given[{puzzle}]))
    size = round(len(letters) ** 0.5)
    columns = "".join(letters[column::size] for column in range(size))
    seems_there = any(word in text or word[::-1] in text for text in (letters, columns))
    return found if missing and seems_there else line"""
ABSENT, WRAPPED = (
    "a word that is not in the puzzle",
    "a word that only matches by running past an edge",
)


def marker(version: Version, label: str) -> str:
    """Return a label with what stands either side of it, so that UP is not found in UP-LEFT."""
    before, _, after = f"\n{version.found}\n".partition("{direction}")
    return before[-1].strip("}") + label + after[:1].strip("{")


def search_bugs(version: Version, role: Role) -> list[Bug]:
    first = version.first
    found = filled(
        version.found, direction=version.label(version.counted[0]), row=first, column=first
    )
    puzzle = next(place for place, part in enumerate(role.shape) if part in PUZZLE_FORMS)
    bodies = {
        f"a word that runs {way}": (
            f'    return absent if {marker(version, label)!r} in f"\\n{{line}}\\n" else line'
        )
        for label, way in {label: way for way, label in version.directions.items() if label}.items()
    }
    bodies[ABSENT] = "    return found if missing else line"
    bodies[WRAPPED] = WRAPS.format(puzzle=puzzle)
    values = {
        "name": role.name,
        "word": role.shape.index("word"),
        "absent": version.absent,
        "found": found,
    }
    return [Bug(role.name, hint, BUG.format(body=body, **values)) for hint, body in bodies.items()]
