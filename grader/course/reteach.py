"""Count who made each mistake: by its kind and function, and then by the line that cures it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from keyword import iskeyword
from typing import NamedTuple

from grader.grading.mend.reading import TEXT
from grader.grading.model.assignment import Assignment
from grader.grading.model.finding import Code, Finding
from grader.grading.text import counted

TOKEN = re.compile(rf"{TEXT.pattern}|\.?\w+\(?|\S")  # So only a variable is a bare name.


class Mistake(NamedTuple):
    key: str  # By which the page filters.
    habit: str  # As a `Code` has it.
    part_of: str = ""  # For a faulty line: the key of the mistake that it makes.
    line: str = ""  # As the first student with it wrote it.


def does(habit: str, students: int) -> str:
    one = students == 1
    return habit.replace("*", "s" if one else "").replace("+", "es" if one else "")


def shape_of(fix: str) -> tuple[str, ...]:
    """Two fixes are the same, whatever the variables are called and the lines are indented by."""
    tokens = [token for token in TOKEN.findall(fix) if token[0] != "#"]
    return tuple("x" if t.isidentifier() and not iskeyword(t) else t for t in tokens)


class Mistakes:
    def __init__(self, assignment: Assignment, catalogue: Mapping[str, Code]) -> None:
        self.required = {function.name for function in assignment.functions}
        self.catalogue = catalogue
        self.counts: Counter[Mistake] = Counter()
        self.faulty_lines: dict[tuple[str, ...], Mistake] = {}
        self.by_student: list[list[Mistake]] = []

    def general(self, finding: Finding) -> Mistake:
        """It has none of the student's words, so it can be shown while names are hidden."""
        if finding.code == "wrong-answer" and finding.function in self.required:
            return Mistake(f"wrong-answer in {finding.function}", f"get* {finding.function} wrong")
        return Mistake(finding.code, self.catalogue[finding.code].habit)

    def title_of(self, finding: Finding) -> str:
        habit = does(self.general(finding).habit, 1)
        return habit[:1].upper() + habit[1:]

    def faulty_line(self, finding: Finding, general: Mistake) -> Mistake:
        function = finding.function if finding.function in self.required else ""
        shape, number = (general.key, function, *shape_of(finding.fix)), len(self.faulty_lines) + 1
        wrote = [line[1:].strip() for line in finding.fix.split("\n") if line.startswith("-")]
        habit = "share* a faulty line" if wrote else "lack* the same line"
        new = Mistake(f"{general.key}, fix {number}", habit, general.key, *wrote[:1])
        return self.faulty_lines.setdefault(shape, new)

    def shown_by(self, finding: Finding) -> Iterator[Mistake]:
        general = self.general(finding)
        yield general
        if habit := self.catalogue[finding.code].habits.get(finding.form):
            yield Mistake(f"{finding.code}.{finding.form}", habit)
        if finding.fix:
            yield self.faulty_line(finding, general)

    def add(self, findings: list[Finding]) -> None:
        """Call this for each row of the gradebook in turn."""
        own = list(dict.fromkeys(one for finding in findings for one in self.shown_by(finding)))
        self.counts.update(own)
        self.by_student.append(own)

    def commonest(self, part_of: str = "") -> list[Mistake]:
        """A faulty line that only one student has is nothing to reteach."""
        fewest, ranked = 2 if part_of else 1, self.counts.most_common()
        return [one for one, count in ranked if one.part_of == part_of and count >= fewest]

    def sentence(self, mistake: Mistake) -> str:
        students = self.counts[mistake]
        who = f"{students} of them" if mistake.part_of else counted(students, "student")
        return f"{who} {does(mistake.habit, students)}"

    def words_for(self, place: int) -> str:
        """Return every way in which the page words one student's mistakes, to be searched."""
        return " | ".join(does(one.habit, n) for one in self.by_student[place] for n in (1, 2))
