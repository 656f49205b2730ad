"""`observed.json`: what was seen when a lab's checks last ran on its solution."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Test
from grader.grading.model.errors import GraderError
from grader.grading.source.files import read_text

NAME = "observed.json"
FORMAT = 1


class Observed(NamedTuple):
    shown_files: Sequence[str] = ()
    hidden_files: Sequence[str] = ()
    withheld: Sequence[str] = ()  # Shown tests that stay on the server.
    reads_date: bool = False
    draws: bool = False  # In a case or a call.
    cases: Mapping[str, Mapping[str, Any]] = {}  # The solution's prompts and draws in each.
    digest: str = ""  # Of all that those depend on.
    listed: str = ""  # The digest of the tests that the next two are about.
    tests: Mapping[str, Sequence[str]] = {}  # By id, a digest of its code and one of its values.
    resting: Mapping[str, Sequence[str]] = {}  # The same, of hidden tests that are not graded now.

    def text(self) -> str:
        return json.dumps({"format": FORMAT, **self._asdict()}, indent=1) + "\n"


def read_observed(folder: Path) -> Observed:
    if not (path := folder / NAME).exists():
        return Observed()
    try:
        data = json.loads(read_text(path))
        if data.pop("format") > FORMAT:
            raise GraderError(f"{path} was written by a newer kit than this one")
        return Observed(**data)
    except (ValueError, TypeError, KeyError, AttributeError):
        raise GraderError(f"{path} is damaged: delete it, and run `verify --rewrite`") from None


def digest_of(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:12]


def digest_for(assignment: Assignment) -> str:
    cases = [(case.name, case.input, case.argv, case.hidden) for case in assignment.cases]
    calls = [(call.code, call.hidden) for call in assignment.graded_calls]
    tests = [(test.id, test.hidden) for test in assignment.graded_tests]
    code = assignment.solution_files, assignment.checking.recorded
    data = {name: hashlib.sha256(own).hexdigest() for name, own in assignment.given.items()}
    return digest_of(assignment.clock, cases, calls, tests, code, data, list(assignment.handed_out))


def withholding(assignment: Assignment, ids: Collection[str]) -> Assignment:
    def treated(test: Test) -> Test:
        return test._replace(hidden=True, withheld=True) if test.id in ids else test

    functions = [f._replace(tests=list(map(treated, f.tests))) for f in assignment.functions]
    return assignment._replace(functions=functions)


def as_observed(assignment: Assignment, observed: Observed) -> Assignment:
    """A file that is neither shown nor hidden is in no check's folder, and in neither zip."""
    kept = {*observed.shown_files, *observed.hidden_files}
    given = {name: content for name, content in assignment.given.items() if name in kept}
    assignment = assignment._replace(given=given, hidden_data=observed.hidden_files)
    assignment = assignment._replace(reads_date=observed.reads_date, draws=observed.draws)
    cases = [case._replace(**observed.cases.get(case.name, {})) for case in assignment.cases]
    assignment = assignment._replace(cases=cases)
    return withholding(assignment, set(observed.withheld))
