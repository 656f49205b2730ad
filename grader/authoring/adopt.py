"""`wsgrade new --from`: make an assignment from what an instructor already has."""

from __future__ import annotations

import re
from pathlib import Path

from grader.authoring.examples import Examples, read_examples
from grader.authoring.folder import read_settings
from grader.authoring.generate import case_files
from grader.authoring.materials import Materials
from grader.authoring.mutants import make_bugs
from grader.authoring.settings import FILE, read_toml
from grader.authoring.writing import bugs_toml, with_functions, with_keys
from grader.grading.assignment import Assignment, Function
from grader.grading.errors import GraderError
from grader.grading.files import read_text
from grader.grading.program import Program
from grader.grading.runner import Runner
from grader.text import clip, counted

TEMPLATES = Path(__file__).with_name("templates")
Files = dict[str, bytes]


def with_solution(base: Assignment, materials: Materials) -> Assignment:
    modules = {name: text for name, text in materials.solution.items() if name != materials.program}
    tests = base.tests
    if materials.tests and FILE.accepts(materials.tests.name):
        tests = tests._replace(file=materials.tests.name)
    return base._replace(
        program=materials.program,
        solution=materials.solution[materials.program],
        modules=modules,
        files=list(modules),
        tests=tests,
    )


def examples_in(assignment: Assignment, materials: Materials, runner: Runner) -> Examples:
    if materials.tests is None:
        return Examples([], [])
    examples = read_examples(assignment, materials.tests, runner)
    if examples.unusable:
        print(
            f"{counted(len(examples.unusable), 'assert')} in {materials.tests.name} could not be made into a check:"
        )
    for line, text, reason in examples.unusable:
        print(f"  line {line}: {clip(text, 80)}\n    {reason}")
    return examples


def sharing(functions: list[Function], points: float) -> list[Function]:
    return [function._replace(points=points / len(functions)) for function in functions]


def prompts_of(assignment: Assignment) -> list[str]:
    prompts = Program(assignment, assignment.solution_files).prompts
    return list(dict.fromkeys(filter(str.strip, prompts)))


def own_cases(assignment: Assignment, materials: Materials, runner: Runner) -> Files:
    """Unless the instructor has a hidden folder, every second case is hidden."""
    hidden = materials.hidden or set(list(materials.inputs)[1::2])
    files = case_files(assignment, materials.inputs, runner)
    return {
        f"{'hidden' if Path(name).stem in hidden else 'public'}/{name}": files[name]
        for name in files
    }


def own_files(assignment: Assignment, materials: Materials) -> Files:
    files = {f"solution/{name}": content for name, content in assignment.solution_files.items()}
    if materials.tests:
        files[f"solution/{assignment.tests.file}"] = materials.tests.text.encode()
    return files


def title_of(handout: str, materials: Materials) -> str:
    heading = re.search(r"(?m)^# +([^{\s].*?)[\s#]*$", handout)
    return heading[1] if heading else Path(materials.program).stem.replace("_", " ").capitalize()


def with_files(settings: str, assignment: Assignment) -> str:
    settings = with_keys(settings, "", program=assignment.program)
    if assignment.files:
        settings = with_keys(settings, "", files=assignment.files)
    if assignment.output.prompts:
        settings = with_keys(settings, "output", prompts=assignment.output.prompts)
    return with_keys(settings, "tests", file=assignment.tests.file)


def adopt(materials: Materials, runner: Runner) -> Files:
    """Return the files of an assignment that uses no pack."""
    assignment = with_solution(read_settings(read_toml(TEMPLATES / "assignment.toml")), materials)
    functions = examples_in(assignment, materials, runner).functions
    if not functions and not materials.inputs:
        raise GraderError(
            "there is nothing to grade: add asserts that call the functions, or .in files"
        )
    assignment = assignment._replace(functions=functions)
    bugs = make_bugs(assignment, functions, runner)

    # Students' own tests earn points only in a whole project: one with output and functions.
    answers, exact, for_functions, count, for_bugs = 40, 10, 35, 5, 10
    if not functions:
        answers, exact, for_functions, count, for_bugs = 90, 10, 0, 0, 0
    elif not materials.inputs:
        answers, exact, for_functions, count, for_bugs = 0, 0, 100, 0, 0
    elif not bugs:
        for_functions, for_bugs = for_functions + for_bugs, 0
    output = assignment.output._replace(prompts=prompts_of(assignment) if materials.inputs else [])
    assignment = assignment._replace(functions=sharing(functions, for_functions), output=output)
    fewest = min([3, *(len(function.calls) for function in functions)])

    handout = read_text(materials.handout or TEMPLATES / "handout.md")
    settings = with_files(read_text(TEMPLATES / "assignment.toml"), assignment)
    settings = with_keys(settings, "", title=title_of(handout, materials))
    settings = with_keys(settings, "output", answer_points=answers, exact_points=exact)
    settings = with_keys(
        settings, "tests", count_points=count, bug_points=for_bugs, asserts_per_function=fewest
    )
    files = own_files(assignment, materials) | own_cases(assignment, materials, runner)
    files["handout.md"] = handout.encode()
    if bugs:
        files["bugs.toml"] = bugs_toml(bugs).encode()
    return files | {"assignment.toml": with_functions(settings, assignment).encode()}
