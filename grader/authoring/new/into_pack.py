"""`wsgrade new -a PUZZLE --from`: fit a built-in puzzle to an instructor's own solution."""

from grader.authoring.author import Order
from grader.authoring.descriptions import described
from grader.authoring.folder import Folder, load_settings
from grader.authoring.generate import case_files
from grader.authoring.new.adopt import own_files, require_same_answers, with_settings, with_solution
from grader.authoring.new.materials import Materials
from grader.authoring.new.model_tests import traced_calls
from grader.authoring.packs import author_for
from grader.authoring.rewrite import follow, with_fresh_calls
from grader.authoring.summary import print_failing
from grader.authoring.tests.reading import read_suites
from grader.authoring.tests.recording import record
from grader.authoring.writing import updated_settings
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.errors import GraderError
from grader.grading.model.result import rounded
from grader.grading.run.solution import answered
from grader.grading.runner import Runner
from grader.grading.score.rules import rule_names
from grader.grading.source.files import Files, in_folder, read_text
from grader.grading.source.program import solution_of
from grader.grading.text import listed


def without_idle_points(assignment: Assignment, base: Assignment) -> Assignment:
    """Points for functions or bugs that this solution does not have go to its answers."""
    if not assignment.bugs:
        assignment = assignment.setting(tests={"bug_points": 0})
    if assignment.tests.own_functions:
        assignment = assignment.setting(tests={"count_points": base.points["tests"]})
    elif not assignment.functions:
        assignment = assignment.setting(tests={"count_points": 0})
    if not rule_names(assignment.rules):
        assignment = assignment.setting(rules={"points": 0})
    answers = rounded(assignment.output.answer_points + base.max_score - assignment.max_score)
    return assignment.setting(output={"answer_points": answers})


def called_functions(
    assignment: Assignment, materials: Materials, runner: Runner
) -> list[Function]:
    """A pack makes its own calls. The tests show which functions there are, and what they take."""
    suites = read_suites(assignment._replace(functions=[]), materials.tests)
    assignment, found = record(suites, runner)
    print_failing(found)
    solution, functions = solution_of(assignment), []
    for name, calls in traced_calls(found).items():
        if name in solution.functions and name != "main":
            calls = [call._replace(hidden=number % 2 == 1) for number, call in enumerate(calls)]
            function = described(Function(name, [], "", calls, 0), solution)
            functions.append(function._replace(signature=""))
    return functions


def adopt_into_pack(folder: Folder, materials: Materials, seed: int, runner: Runner) -> Files:
    """Return an assignment's files: the instructor's solution, and the rest from `folder`."""
    base = load_settings(folder)
    has_modules = any(name.endswith(".py") for name in materials.given)
    if base.checking.recorded or materials.starter or materials.packages or has_modules:
        advice = "for this one, leave out -a"
        raise GraderError(f"-a with --from fits a puzzle to your solution: {advice}")
    assignment = with_solution(base, materials)
    asserted = [] if materials.own_functions else called_functions(assignment, materials, runner)
    assignment = without_idle_points(follow(assignment, seed, runner, asserted), base)
    assignment = with_fresh_calls(assignment, seed, {}, runner)
    if helpers := sorted({f.name for f in asserted} - {f.name for f in assignment.functions}):
        print(f"Taken for helpers of your own, which students need not write: {listed(helpers)}.")
    author, places = author_for(assignment, runner), {"public": {}, "hidden": dict[str, str]()}
    for case in materials.cases:
        places["hidden" if case.hidden else "public"][case.name] = case.input
    require_same_answers(answered(assignment, materials.cases, runner), materials)
    if not places["public"]:
        shown = [pair.input for pair in folder.pairs() if not pair.hidden]
        places["public"] = {path.stem: read_text(path) for path in shown}
    if author.generates:
        places["hidden"] |= author.inputs(Order(seed))
        [places["public"]["example"]] = author.inputs(Order(0, 1)).values()
    files = own_files(materials, folder.path / "handout.md")
    if assignment.tests.file in materials.tests:
        files[f"solution/{assignment.tests.file}"] = materials.tests[assignment.tests.file].encode()
    for place, inputs in places.items():
        clear = {name: author.unambiguous(given) for name, given in inputs.items()}
        for name in (name for name in inputs if clear[name] != inputs[name]):
            print(f"Took out of {name}.in what has more than one right answer in this version.")
        files |= in_folder(place, case_files(assignment, clear, runner))
    settings = updated_settings(read_text(folder.settings), base, assignment, seed)
    return with_settings(files, assignment, settings)
