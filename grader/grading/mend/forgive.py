"""Mend a copy of a submission slip by slip, grade it, and charge a fixed price for each slip."""

from __future__ import annotations

import re
from collections.abc import Mapping

from grader.grading.assess.scoring import Scored, marked, score_copy, with_student_tests
from grader.grading.mend import names
from grader.grading.mend.characters import clean_up, start_mending
from grader.grading.mend.own_names import files_meant, functions_meant, with_file_names, with_name
from grader.grading.mend.reading import error_line
from grader.grading.mend.slip import NEWER, OWN_FILE, OWN_NAME, Mending, Slip
from grader.grading.mend.syntax import drop_functions, drop_lines, mend_again, mend_syntax
from grader.grading.model.verdict import Judgement
from grader.grading.run.jobs import ProgramRunner
from grader.grading.score.marks import FROM_THE_PROGRAM, deducted
from grader.grading.score.student_tests import TestsVerdict
from grader.grading.source.edit import Draft, Edit
from grader.grading.source.program import Program
from grader.grading.source.source import Source

MOST_SLIPS = 3
MOST_TEST_SLIPS = 10
LOOKS_LIKE_CODE = re.compile(r"def\s|(print|input)\s*[(\"'\u201c]")


class Mender:
    def __init__(self, program: Program, spare: Mapping[str, bytes]) -> None:
        self.program, self.spare = program, spare
        self.mendings: dict[str, Mending] = {}

    @property
    def slips(self) -> list[Slip]:
        return [slip for mending in self.mendings.values() for slip in mending.slips]

    @property
    def drafts(self) -> dict[str, Draft]:
        changed = (m for m in self.mendings.values() if m.slips or m.draft != m.original)
        return {mending.file: mending.draft for mending in changed}

    @property
    def room(self) -> int:
        return MOST_SLIPS - sum(len(mending.charged) for mending in self.mendings.values())

    def mending(self, source: Source) -> Mending:
        if source.name not in self.mendings:
            self.mendings[source.name] = start_mending(source, self.program.files[source.name])
        return self.mendings[source.name]

    def apply(self, added: str = "") -> bool:
        """Bring the copy up to date, and return whether it changed."""
        before = self.program
        self.program = before.edited(self.drafts)
        if added in self.spare:
            files = self.program.files | {added: self.spare[added]}
            self.program = Program(before.assignment, files, before.own_name)
        return self.program.files != before.files

    def rename_files(self) -> bool:
        meant = files_meant(self.program, self.spare)
        self.program = with_file_names(self.program, self.spare, meant)
        for own, name in meant.items():
            slip = Slip(name, OWN_FILE, [0], "", "", own)
            self.mending(self.program.sources[name]).slips.append(slip)
        return bool(meant)

    def rename(self, own: str, meant: str) -> None:
        """Only its def is a slip. Its calls follow, in every file."""
        home, line = self.program.homes[own], self.program.routines[own].lineno
        mending = self.mending(home)
        mending.change(Edit(line, line, [with_name(home.lines[line - 1], own, meant)], OWN_NAME))
        for mending in map(self.mending, self.program.sources.values()):
            lines = tuple(with_name(text, own, meant) for text in mending.draft.lines)
            mending.draft = mending.draft._replace(lines=lines)
        self.apply()

    def mend_syntax(self) -> bool:
        for source in self.program.broken:
            room, mending = self.room, self.mending(source)
            if not LOOKS_LIKE_CODE.search(mending.draft.text):
                return False
            read = mending.draft, list(mending.slips)
            clean_up(mending)
            mend_syntax(mending, room)
            if len(mending.charged) > room:
                mending.draft, mending.slips = read
            if error_line(mending.draft.lines):
                drop_functions(mending)
        return self.apply() and not self.program.broken

    def unimported(self) -> list[str]:
        imported = {f"{name}.py" for part in self.program.parts for name in part.imports}
        others = {*self.spare, *(part.name for part in self.program.parts[1:])} - imported
        return sorted(name for name in others if name.removesuffix(".py").isidentifier())

    def mend_stop(self, judgement: Judgement) -> bool:
        """Mend one slip at which a run stopped."""
        stops = dict.fromkeys((e.error, *e.frames[-1][:2]) for e in judgement.endings if e.frames)
        for error, file, line in stops:
            if error == "TypeError" and file in self.mendings:
                mend_again(self.mendings[file], line)
        if self.apply():
            return True
        if self.room <= 0:
            return False
        for error, file, line in stops:
            source, added = self.program.sources[file], ""
            mending = self.mending(source)
            if error == "NameError":
                names.mend_name(mending, source, line, self.program)
            elif error == "AttributeError":
                names.mend_method(mending, source, line, self.program)
            elif error in names.IMPORT_ERRORS:
                if error == "ImportError" and source.imports & self.program.modules:
                    names.mend_imported_name(mending, source, line, self.program)
                if self.apply():
                    return True
                added = names.mend_import(mending, source, line, self.program, self.unimported())
            if self.apply(added):
                return not self.program.broken or self.mend_syntax()
        for part in self.program.parts if not all(one.passed for one in judgement.outcomes) else ():
            names.mend_file_names(self.mending(part), part, self.program.assignment)
        if judgement.cases and not judgement.never_called:
            names.mend_guard(self.mending(self.program.main), self.program)
        return self.apply()

    def mend_test_syntax(self) -> bool:
        tests = self.program.tests
        if tests is None or not tests.error:
            return False
        mending = self.mending(tests)
        clean_up(mending)
        mend_syntax(mending, MOST_TEST_SLIPS)
        drop_lines(mending)
        return self.apply()

    def mend_test_names(self, verdict: TestsVerdict) -> bool:
        tests = self.program.sources[self.program.assignment.tests.file]
        mending = self.mending(tests)
        for line, error in verdict.broken_lines:
            if error == "ModuleNotFoundError":
                homes = {self.program.file_of(f.name) for f in self.program.assignment.functions}
                names.mend_import(mending, tests, line, self.program, sorted(homes))
            elif error == "ImportError":
                names.mend_imported_name(mending, tests, line, self.program)
        for line in sorted({*verdict.failed_lines, *(line for line, _ in verdict.broken_lines)}):
            names.mend_name(mending, tests, line, self.program)
            names.mend_method(mending, tests, line, self.program)
        return self.apply()


def charge_name(slip: Slip) -> str:
    if slip.kind == OWN_FILE:
        return f"slip in the name of {slip.file}"
    return f"slip in {slip.file}, line {slip.lines[0]}"


def with_charges(
    scored: Scored, slips: list[Slip], price: float, gained: float, groups: list[str]
) -> Scored:
    """The charges never come to more than the mending gained."""
    checks, total = scored.checks, min(gained, price * min(len(slips), MOST_SLIPS))
    for slip in slips:
        checks = deducted(checks, charge_name(slip), total / len(slips), groups)
    return scored._replace(checks=checks)


def with_own_names(scored: Scored, mender: Mender) -> Scored:
    """A function is taken for a missing one only if it then passes most of that one's checks."""
    meant, trial = functions_meant(mender.program), Mender(mender.program, {})
    for own, name in meant.items():
        trial.rename(own, name)
    judgement = score_copy(scored, trial.program).judgement if meant else Judgement()
    before = mender.program
    for own, name in meant.items():
        credits = [one.verdict.credit for one in judgement.of(name)]
        if 2 * sum(credits) > len(credits):
            mender.rename(own, name)
    return scored if mender.program is before else score_copy(scored, mender.program)


def mended_program(plain: Scored, mender: Mender) -> Scored | None:
    """Return the mended program's score without its tests, or None if there is no mend."""
    scored = plain
    if plain.pack.assignment.suites and mender.rename_files():  # Only tests import by name.
        scored = score_copy(plain, mender.program)
    if mender.program.broken:
        if not mender.mend_syntax() or not mender.program.attempted:
            return None
        scored = score_copy(plain, mender.program)
    for _ in range(2 * MOST_SLIPS):
        if scored.program.broken or not mender.mend_stop(scored.judgement):
            break
        scored = score_copy(plain, mender.program)
    if not scored.program.broken and mender.room > 0:
        scored = with_own_names(scored, mender)
    return None if scored is plain else scored


def with_mended_tests(scored: Scored, mender: Mender) -> Scored:
    before = scored.runs  # Only the tests change, so what was seen of the program still holds.

    def retested() -> Scored:
        runs = ProgramRunner(before.runner, mender.program, before.start, before.tally)
        # The rules cover the tests too, and a mend may have been to a banned import.
        return with_student_tests(marked(scored.pack, runs, scored.judgement))

    mended = retested() if mender.mend_test_syntax() else scored
    return retested() if mended.tests and mender.mend_test_names(mended.tests) else mended


def is_charged(slip: Slip, scored: Scored) -> bool:
    """A function that was left out costs the checks that need it, and so nothing more."""
    return slip.kind != NEWER and not (slip.left_out and slip.name in scored.stopped_in)


def with_mended_program(plain: Scored, spare: Mapping[str, bytes]) -> tuple[Scored, Mender]:
    """The mends are kept only if the copy scores no less."""
    mender = Mender(plain.program, spare)
    if mended := mended_program(plain, mender):
        scored = with_student_tests(mended)
        if scored.total >= plain.total:
            return scored, mender
    return plain, Mender(plain.program, spare)


def slips_in_tests(mender: Mender, in_program: list[Slip]) -> list[Slip]:
    """One misnamed module or function may be in both files, and is charged only once."""
    tests_file = mender.program.assignment.tests.file
    charged = {(slip.kind, slip.name) for slip in in_program if slip.name}
    own = [slip for slip in mender.slips if slip.file == tests_file and slip.kind != NEWER]
    return [slip for slip in own if (slip.kind, slip.name) not in charged]


def forgive(plain: Scored, spare: Mapping[str, bytes]) -> tuple[Scored, Mender]:
    """Return the copy's score, with the charges among its marks. It is never less than `plain`."""
    assignment, prices = plain.pack.assignment, plain.pack.assignment.mending
    if not prices.enabled:
        return plain, Mender(plain.program, spare)
    scored, mender = with_mended_program(plain, spare)
    in_program = [slip for slip in mender.slips if is_charged(slip, scored)]

    best = with_mended_tests(scored, mender)
    if best.total < scored.total:
        best = scored
        del mender.mendings[assignment.tests.file]

    in_tests, gained = slips_in_tests(mender, in_program), best.total - scored.total
    best = with_charges(best, in_tests, prices.test_slip_points, gained, ["tests"])
    gained = best.total - plain.total
    return with_charges(best, in_program, prices.slip_points, gained, FROM_THE_PROGRAM), mender
