"""Work out the assignment with its new checks, and the files that change."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.authoring.cases import files_of
from grader.authoring.folder import Folder, load_settings, load_unchecked
from grader.authoring.measuring import with_listed_tests
from grader.authoring.secrecy.observed import read_observed
from grader.authoring.strengthen import ledger
from grader.authoring.strengthen.additions import (
    Addition,
    new_cases,
)
from grader.authoring.strengthen.ledger import Ledger
from grader.authoring.strengthen.questions import Question
from grader.authoring.tests.reading import read_suites
from grader.authoring.writing import updated_settings
from grader.grading.inputs.targets import MADE_BY_US
from grader.grading.model.assignment import Assignment, sharing
from grader.grading.model.check import Test
from grader.grading.model.errors import GraderError
from grader.grading.run.solution import answered
from grader.grading.runner import Runner
from grader.grading.score.outputs import with_answers
from grader.grading.source.files import read_text
from grader.writing_files import old_copies


def with_additions(
    assignment: Assignment, folder: Folder, additions: list[Addition], text: str, runner: Runner
) -> Assignment:
    """Return the assignment as it will load once the new checks are written."""
    stored, after = load_unchecked(folder), assignment
    if not stored.checking.recorded:  # Tests inside its solution have never been graded.
        inside = list(read_suites(stored, {}).assignment.suites)
        stored = stored.setting(checking={"left_out": inside})
    new = {
        target.name: [Test(f"{MADE_BY_US}::{name}", hidden=True) for name in kept]
        for target, kept in additions
    }
    functions = [
        own._replace(tests=[*f.tests, *new.get(f.name, [])], calls=f.calls, accepted=f.accepted)
        for own, f in zip(stored.functions, assignment.functions)
    ]
    if text:
        stored = stored._replace(
            functions=functions,
            clock=assignment.clock,
            limits=assignment.limits,
            output=assignment.output,
        )
        checks, observed = folder.checks() | {MADE_BY_US: text}, read_observed(folder.path)
        after, recording, _ = with_listed_tests(stored, checks, observed, runner)
        for test, why in recording.failing.items():
            if test.startswith(MADE_BY_US) and not after.checking.leaves_out(test):
                raise GraderError(f"the solution fails {test}, so nothing was changed: {why}")
        after = after._replace(functions=sharing(after.functions, assignment.points["functions"]))
    after = after._replace(given=assignment.given, hidden_data=assignment.hidden_data)
    cases = assignment.cases + answered(after, new_cases(additions), runner)
    return with_answers(after._replace(cases=cases))


def with_accepted(assignment: Assignment, questions: list[Question]) -> Assignment:
    def rows(name: str, earlier: Sequence[Mapping[str, str]]) -> list[Mapping[str, str]]:
        kinds = {row["kind"] for row in earlier}
        new = [q for q in questions if q.function == name and q.kind not in kinds]
        return [*earlier, *({"kind": q.kind, "example": q.example} for q in new)]

    functions = [f._replace(accepted=rows(f.name, f.accepted)) for f in assignment.functions]
    output = {"accepted": rows("", assignment.output.accepted)}
    return assignment._replace(functions=functions).setting(output=output)


def changed_files(
    folder: Folder, stronger: Assignment, text: str, record: Ledger
) -> dict[Path, bytes | None]:
    """A case of ours that is no longer graded goes."""
    graded, pairs = {case.name for case in stronger.cases}, folder.pairs()
    gone = [pair for pair in pairs if pair.input.stem not in graded]
    new = [case for case in stronger.cases if all(case.name != pair.input.stem for pair in pairs)]
    files: dict[Path, bytes | None] = {
        folder.path / "hidden" / name: own for name, own in files_of(new).items()
    }
    for path in filter(Path.exists, files):
        raise GraderError(f"{path} is already there, so nothing was changed")
    files |= dict.fromkeys(path for pair in gone for path in pair.paths)
    if text:
        files[folder.path / "checks" / MADE_BY_US] = text.encode()
    stored = load_settings(folder)  # Its clock and its limits are for `verify --rewrite` to change.
    typed = read_text(folder.settings)
    stronger = stronger._replace(clock=stored.clock, limits=stored.limits)
    settings = updated_settings(typed, stored, stronger)
    if settings != typed:
        files |= old_copies([folder.settings]) | {folder.settings: settings.encode()}
    return files | {folder.path / ledger.NAME: record.text().encode()}
