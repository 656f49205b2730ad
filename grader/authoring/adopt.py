"""`wsgrade new --from`: make an assignment from what an instructor already has."""

import re
import tomllib
from pathlib import Path
from typing import Any

from grader.authoring.examples import read_examples
from grader.authoring.folder import TEMPLATES, Folder, load_settings
from grader.authoring.generate import case_files
from grader.authoring.materials import Materials
from grader.authoring.mutants import make_bugs
from grader.authoring.pictures import pictures_in
from grader.authoring.rewrite import follow, sharing, with_fresh_calls, with_prompts
from grader.authoring.settings import FILE, Table, read_settings
from grader.authoring.writing import toml, updated_bugs, updated_settings
from grader.model.assignment import TABLES, Assignment, Function
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.packs import author_for
from grader.packs.author import Order
from grader.run.runner import Runner
from grader.score.rules import rule_names
from grader.source.files import Files, in_folder, read_text
from grader.text import clip, counted, listed


def blank_settings() -> str:
    """The template names each default, so that the new file shows it and can change it."""
    rows: list[Any] = [*TABLES.values(), Assignment]
    defaults = {key: value for row in rows for key, value in row._field_defaults.items()}
    text = read_text(TEMPLATES / "assignment.toml")
    return re.sub(r"(\w+) = DEFAULT", lambda key: f"{key[1]} = {toml(defaults[key[1]])}", text)


def with_solution(base: Assignment, materials: Materials) -> Assignment:
    program, modules = materials.program, dict(materials.solution)
    solution = modules.pop(program)
    if materials.tests and FILE.accepts(materials.tests.name):
        base = base.setting(tests={"file": materials.tests.name})
    return base._replace(program=program, solution=solution, modules=modules, files=list(modules))


def examples_in(assignment: Assignment, materials: Materials, runner: Runner) -> list[Function]:
    if materials.tests is None:
        return []
    functions, unusable = read_examples(assignment, materials.tests, runner)
    if unusable:
        asserts = counted(len(unusable), "assert")
        print(f"{asserts} in {materials.tests.name} could not be made into a check:")
    for line, reason in unusable:
        print(f"  line {line}: {clip(materials.tests.line(line), 80)}\n    {reason}")
    return functions


def own_files(assignment: Assignment, materials: Materials, usual_handout: Path) -> Files:
    files = assignment.solution_files
    if materials.tests:
        files[assignment.tests.file] = materials.tests.text.encode()
    return in_folder("solution", files) | handout_files(materials.handout or usual_handout)


def title_of(handout: str, materials: Materials) -> str:
    heading = re.search(r"(?m)^# +([^{\s].*?)[\s#]*$", handout)
    return heading[1] if heading else Path(materials.program).stem.replace("_", " ").capitalize()


def handout_files(page: Path) -> Files:
    text = read_text(page)
    return {"handout.md": text.encode()} | pictures_in(text, page.parent)


def with_points(assignment: Assignment, has_cases: bool) -> Assignment:
    """Students' own tests earn points only in a whole project: one with output and functions."""
    answers, exact, for_functions, count, for_bugs = 40, 10, 35, 5, 10
    if not assignment.functions:
        answers, exact, for_functions, count, for_bugs = 90, 10, 0, 0, 0
    elif not has_cases:
        answers, exact, for_functions, count, for_bugs = 0, 0, 100, 0, 0
    elif not assignment.bugs:
        for_functions, for_bugs = for_functions + for_bugs, 0
    fewest = min([3, *(len(function.calls) for function in assignment.functions)])
    return assignment.setting(
        output={"answer_points": answers, "exact_points": exact},
        tests={"count_points": count, "bug_points": for_bugs, "asserts_per_function": fewest},
    )._replace(functions=sharing(assignment.functions, for_functions))


def with_settings(files: Files, assignment: Assignment, settings: str) -> Files:
    """The settings come last, so that a folder which has them is whole."""
    if assignment.bugs:
        files = files | {"bugs.toml": updated_bugs(assignment.bugs).encode()}
    return files | {"assignment.toml": settings.encode()}


def adopt(materials: Materials, runner: Runner) -> Files:
    """Return the files of an assignment that uses no pack."""
    blank = read_settings(Table(TEMPLATES, tomllib.loads(blank_settings())))
    assignment = with_solution(blank, materials)
    functions = examples_in(assignment, materials, runner)
    if not functions and not materials.inputs:
        advice = "add asserts that call the functions, or .in files"
        raise GraderError(f"there is nothing to grade: {advice}")
    files = own_files(assignment, materials, TEMPLATES / "handout.md") | {"hidden/.keep": b""}
    title = title_of(files["handout.md"].decode(), materials)
    assignment = assignment._replace(title=title, functions=functions)
    if materials.inputs:
        assignment = with_prompts(assignment)
    assignment = assignment._replace(bugs=make_bugs(assignment, functions, runner))
    assignment = with_points(assignment, bool(materials.inputs))
    # Unless the instructor has a hidden folder, every second case is hidden.
    hidden = materials.hidden or set(list(materials.inputs)[1::2])
    for place, inputs in materials.inputs_by_place(hidden).items():
        files |= in_folder(place, case_files(assignment, inputs, runner))
    return with_settings(files, assignment, updated_settings(blank_settings(), blank, assignment))


def without_idle_points(assignment: Assignment, base: Assignment) -> Assignment:
    """Points for functions or bugs that this solution does not have go to its answers."""
    if not assignment.bugs:
        assignment = assignment.setting(tests={"bug_points": 0})
    if not assignment.functions:
        assignment = assignment.setting(tests={"count_points": 0})
    if not rule_names(assignment.rules):
        assignment = assignment.setting(rules={"points": 0})
    answers = rounded(assignment.output.answer_points + base.max_score - assignment.max_score)
    return assignment.setting(output={"answer_points": answers})


def adopt_into_pack(folder: Folder, materials: Materials, seed: int, runner: Runner) -> Files:
    """Return an assignment's files: the instructor's solution, and the rest from `folder`."""
    base = load_settings(folder)
    assignment = with_solution(base, materials)
    asserted = examples_in(assignment, materials, runner)
    assignment = without_idle_points(follow(assignment, seed, runner, asserted), base)
    assignment = with_fresh_calls(assignment, seed, {}, runner)
    if helpers := sorted({f.name for f in asserted} - {f.name for f in assignment.functions}):
        print(f"Taken for helpers of your own, which students need not write: {listed(helpers)}.")
    author, places = author_for(assignment, runner), materials.inputs_by_place(materials.hidden)
    if not places["public"]:
        shown = [pair.input for pair in folder.pairs() if not pair.hidden]
        places["public"] = {path.stem: read_text(path) for path in shown}
    if author.generates:
        places["hidden"] |= author.inputs(Order(seed))
        [places["public"]["example"]] = author.inputs(Order(0, 1)).values()
    files = own_files(assignment, materials, folder.path / "handout.md")
    for place, inputs in places.items():
        clear = {name: author.unambiguous(given) for name, given in inputs.items()}
        for name in (name for name in inputs if clear[name] != inputs[name]):
            print(f"Took out of {name}.in what has more than one right answer in this version.")
        files |= in_folder(place, case_files(assignment, clear, runner))
    settings = updated_settings(read_text(folder.settings), base, assignment, seed)
    return with_settings(files, assignment, settings)
