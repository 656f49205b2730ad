"""`wsgrade new --from`: make an assignment from what an instructor already has."""

import re
import tomllib
from pathlib import Path
from posixpath import basename
from typing import Any

from grader.authoring.bugs import make_bugs
from grader.authoring.cases import files_of
from grader.authoring.files import read_code
from grader.authoring.folder import TEMPLATES
from grader.authoring.handout.links import linked_files, pictures_in
from grader.authoring.handout.markdown import title_in, without_comments
from grader.authoring.measuring import Measured, this_minute, with_fitting_limits, without_leftovers
from grader.authoring.new.materials import Materials
from grader.authoring.new.model_tests import with_model
from grader.authoring.new.their_data import print_files, with_data
from grader.authoring.rewrite import with_prompts
from grader.authoring.settings import FILE, read_settings
from grader.authoring.strengthen import ledger
from grader.authoring.strengthen.additions import from_annotations
from grader.authoring.summary import print_tests
from grader.authoring.tables import Table
from grader.authoring.tests.reading import hidden_files, read_suites
from grader.authoring.writing import inline, updated_bugs, updated_settings
from grader.grading.inputs.targets import MADE_BY_US
from grader.grading.model.assignment import TABLES, Assignment, module_name, sharing
from grader.grading.model.check import Case
from grader.grading.model.errors import GraderError
from grader.grading.model.result import rounded
from grader.grading.runner import Runner
from grader.grading.sandbox.values import same_output, with_floats_of
from grader.grading.score.marks import labelled_diff
from grader.grading.source.files import Files, encoded, in_folder, read_text
from grader.grading.text import shared_start

WITH_PACKAGES_MB = 512


def blank_settings() -> str:
    """The template names each default, so that the new file shows it and can change it."""
    rows: list[Any] = [*TABLES.values(), Assignment]
    defaults = {key: value for row in rows for key, value in row._field_defaults.items()}
    text = read_text(TEMPLATES / "assignment.toml")
    return re.sub(r"(\w+) = DEFAULT", lambda key: f"{key[1]} = {inline(defaults[key[1]])}", text)


def with_solution(base: Assignment, materials: Materials) -> Assignment:
    program, modules = materials.program, dict(materials.solution)
    solution, first = modules.pop(program), basename(next(iter(materials.tests), ""))
    base = base._replace(program=program, solution=solution, modules=modules, files=list(modules))
    base = base.setting(tests={"own_functions": materials.own_functions})
    if FILE.accepts(first) and not hidden_files([first], base):
        return base.setting(tests={"file": first})
    return base


def own_files(materials: Materials, usual_handout: Path) -> Files:
    files = in_folder("solution", encoded(materials.solution))
    return files | handout_files(materials.handout or usual_handout)


def title_of(handout: str, materials: Materials) -> str:
    heading = title_in(without_comments(handout))
    if heading and "{{" not in heading.words:
        return heading.words
    name = module_name(materials.program).removesuffix(".__main__").rpartition(".")[2]
    return name.replace("_", " ").capitalize()


def handout_files(page: Path) -> Files:
    text = read_text(page)
    files = linked_files(text, page.parent) | pictures_in(text, page.parent)
    return files | {"handout.md": text.encode()}


def with_points(assignment: Assignment, student_tests: bool) -> Assignment:
    """They add up to 100, unless the tests have weights of their own."""
    if assignment.tests.own_functions:
        output = {"answer_points": 75, "exact_points": 10}
        return assignment.setting(output=output, tests={"count_points": 15})
    count, for_bugs = 5 if student_tests else 0, 10 if assignment.bugs else 0
    answers, exact = (40, 10) if assignment.cases and not assignment.is_weighted else (0, 0)
    functions = sharing(assignment.functions, 100 - answers - exact - count - for_bugs)
    if not any(function.points for function in functions):
        answers, exact = (90, 10) if assignment.cases else (0, 0)
    unit = sum(f.points for f in functions) / 100 if assignment.is_weighted else 1
    prices = assignment.mending
    return assignment.setting(
        output={"answer_points": answers, "exact_points": exact},
        tests={"count_points": rounded(count * unit), "bug_points": rounded(for_bugs * unit)},
        mending={
            "slip_points": rounded(prices.slip_points * unit),
            "test_slip_points": rounded(prices.test_slip_points * unit),
        },
    )._replace(functions=functions)


def with_student_tests(
    measured: Measured, materials: Materials, runner: Runner
) -> tuple[Assignment, Files]:
    """Return the assignment with its seeded bugs, and a file of tests that earns their points."""
    assignment = measured.assignment
    if not materials.student_tests:
        return assignment, {}
    assignment = assignment._replace(bugs=make_bugs(assignment, assignment.asserted, runner))
    assignment, model = with_model(assignment, materials.tests, measured.found, runner)
    if not assignment.asserted:
        problem = "none of your tests shows a function whose result students could assert"
        raise GraderError(f"--student-tests cannot be used: {problem}")
    return assignment, {f"solution/{assignment.tests.file}": model.encode()}


def with_settings(files: Files, assignment: Assignment, settings: str) -> Files:
    """The settings come last, so that a folder which has them is whole."""
    if assignment.bugs:
        files = files | {"bugs.toml": updated_bugs(assignment.bugs).encode()}
    return files | {"assignment.toml": settings.encode()}


def without_typing(text: str, case: Case) -> str:
    """Take out each line of the input, where the text first differs from the solution's."""
    for line in case.input.splitlines():
        at = shared_start(text, case.expected)
        start = text.find(f"{line}\n", max(0, at - len(line) - 1), at + len(line) + 1)
        if start >= 0:
            text = text[:start] + text[start + len(line) + 1 :]
    return text


def require_same_answers(cases: list[Case], materials: Materials) -> None:
    for case in (case for case in cases if case.name in materials.outputs):
        path = materials.outputs[case.name]
        theirs = with_floats_of(case.expected, read_code(path), 0)
        if not same_output(theirs, case.expected, False):
            if same_output(without_typing(theirs, case), case.expected, False):
                problem = f"{path} holds the typed input too, as a terminal shows it"
                advice = "Remove the file, and it will be recorded from the solution"
                raise GraderError(f"{problem}. {advice}")
            diff = labelled_diff(theirs, case.expected, (path.name, "the solution"))
            advice = f"Correct one, or remove the file. Any arguments go in {case.name}.args"
            raise GraderError(f"the solution does not print what {path} has. {advice}.\n{diff}")
    if cases and all(case.status for case in cases):
        advice = f"if it needs arguments, put them in {cases[0].name}.args"
        raise GraderError(f"the solution exits with an error on every case: {advice}")
    if cases and not any(case.expected.strip() or case.written or case.errors for case in cases):
        raise GraderError(f"the solution cannot answer {cases[0].name}: no output")


def in_places(cases: list[Case]) -> Files:
    files = in_folder("public", files_of(case for case in cases if not case.hidden))
    return files | in_folder("hidden", files_of(case for case in cases if case.hidden))


def adopt(materials: Materials, runner: Runner, seed: int = 0) -> Files:
    """Return the files of an assignment that uses no pack."""
    blank = read_settings(Table(TEMPLATES, tomllib.loads(blank_settings())))
    cases, extra = materials.cases, Files()
    if not any(case.hidden for case in cases):  # Then every second one is.
        cases = [case._replace(hidden=number % 2 == 1) for number, case in enumerate(cases)]
    assignment = with_solution(blank, materials)._replace(
        cases=cases,
        given=materials.given,
        starter=materials.starter,
        clock=this_minute(),
        packages=materials.packages,
    )
    assignment = assignment.setting(checking={"visibility": materials.visibility})
    if materials.own_functions:
        if not cases:
            raise GraderError("--own-functions grades only output: add .in or .args files")
        materials = materials._replace(tests={}, student_tests=False)
    if materials.packages:
        assignment = assignment.setting(limits={"memory_mb": WITH_PACKAGES_MB})
    suites = read_suites(assignment, materials.tests)
    if not (cases or suites.assignment.suites or suites.unreadable):
        text, added = from_annotations(suites.assignment, seed, runner)
        if text:
            print("With no tests, checks were made from the annotations. Read them in checks/.")
            materials = materials._replace(tests=materials.tests | {MADE_BY_US: text})
            extra = encoded({ledger.NAME: added.text()})
    measured = without_leftovers(assignment, materials.tests, runner)
    assignment, found = with_fitting_limits(measured.assignment, runner), measured.found
    require_same_answers(assignment.cases, materials)
    written = materials.given.keys() - assignment.given.keys()
    assignment = with_data(assignment, materials, runner)
    print_files(assignment, materials, written)
    print_tests(found)
    if not assignment.checks:
        advice = "add tests that pass on the solution, .in or .args files, or annotations"
        raise GraderError(f"there is nothing to grade: {advice}")
    files = own_files(materials, TEMPLATES / "handout.md") | {"hidden/.keep": b""}
    files |= in_folder("checks", encoded(materials.tests)) | in_places(assignment.cases)
    files |= in_folder("given", dict(assignment.given)) | extra
    title = title_of(files["handout.md"].decode(), materials)
    assignment = with_prompts(assignment)._replace(title=title)
    assignment, model = with_student_tests(Measured(assignment, found), materials, runner)
    assignment = with_points(assignment, materials.student_tests)
    if not assignment.max_score:
        raise GraderError("there is nothing to grade: the starter has all that the tests are about")
    files |= model | in_folder("starter", materials.starter)
    return with_settings(files, assignment, updated_settings(blank_settings(), blank, assignment))
