"""Record what follows from the solution, for `new` and `verify --rewrite`."""

from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path

from grader.authoring.author import Order
from grader.authoring.bugs import judged_with, make_bugs
from grader.authoring.cases import answer_files
from grader.authoring.descriptions import home_of
from grader.authoring.files import files_under
from grader.authoring.folder import OURS, Folder, load_unchecked
from grader.authoring.generate import generated_pairs
from grader.authoring.measuring import TIGHTEST, this_minute, with_fitting_limits, with_listed_tests
from grader.authoring.packs import author_for
from grader.authoring.pairs import Pair, beside
from grader.authoring.secrecy.observed import read_observed
from grader.authoring.secrecy.storing import store_observed
from grader.authoring.summary import print_tests
from grader.authoring.tests.reading import read_suites, with_tests_as_written
from grader.authoring.together import write_together
from grader.authoring.writing import updated_bugs, updated_settings, written
from grader.grading.model.assignment import Assignment, Bug, Function, sharing
from grader.grading.model.check import Call, Case
from grader.grading.run.solution import answered, recorded
from grader.grading.runner import Runner
from grader.grading.source.files import read_text
from grader.grading.source.program import solution_of
from grader.grading.text import counted
from grader.writing_files import old_copies

TEXTS = (".in", ".out", ".err", ".toml")  # How these were saved makes no difference.


def with_prompts(assignment: Assignment) -> Assignment:
    prompts = filter(str.strip, solution_of(assignment).prompts)
    return assignment.setting(output={"prompts": list(dict.fromkeys(prompts))})


def is_caught(bug: Bug, assignment: Assignment, runner: Runner) -> bool:
    outcomes = judged_with(bug, assignment, runner).outcomes
    return any(one.seen.returned for one in outcomes) and not all(one.passed for one in outcomes)


def with_bugs(assignment: Assignment, before: Assignment, runner: Runner) -> Assignment:
    """A function with new checks keeps only the bugs that they catch, or else gets mutants."""
    old_checks = [(function.calls, function.tests) for function in before.functions]
    changed = {f.name: (f.calls, f.tests) not in old_checks for f in assignment.asserted}
    bugs = [bug for bug in assignment.bugs if bug.function in changed]
    bugs = [bug for bug in bugs if not changed[bug.function] or is_caught(bug, assignment, runner)]
    covered = {bug.function for bug in bugs}
    bare = [f for f in assignment.asserted if changed[f.name] and f.name not in covered]
    return assignment._replace(bugs=bugs + make_bugs(assignment, bare, runner))


def follow(
    before: Assignment,
    seed: int,
    runner: Runner,
    asserted: list[Function] | None = None,
    earlier: Assignment | None = None,
) -> Assignment:
    """With a new solution, `asserted` holds the functions that the instructor's asserts call.

    If the tests have changed too, `earlier` is the assignment with the old ones.
    """
    solution = solution_of(before)
    wanted = {function.name for function in (before.functions if asserted is None else asserted)}
    assignment = author_for(with_prompts(before), runner).followed(wanted, seed)
    if before.tests.own_functions:
        return assignment._replace(functions=[], bugs=[])
    functions = assignment.functions
    if asserted is not None:
        functions = [f for f in functions if f.name in solution.functions] or asserted
    homes = {function.name: home_of(function.name, solution).name for function in functions}
    functions = [f._replace(file=homes[f.name].removeprefix(before.program)) for f in functions]
    functions = [recorded(assignment, function, runner) for function in functions]
    files = list(dict.fromkeys([*assignment.files, *(f.file for f in functions if f.file)]))
    functions = sharing(functions, before.points["functions"])
    assignment = assignment._replace(functions=functions, files=files)
    if not before.tests.bug_points:
        return assignment
    return with_bugs(assignment, earlier or before, runner)


def with_fresh_calls(
    assignment: Assignment, seed: int, kept: dict[str, list[Call]], runner: Runner
) -> Assignment:
    """Where the pack can make new hidden calls, they replace the old, but for those in `kept`."""
    author, functions = author_for(assignment, runner), []
    for function in assignment.functions:
        if fresh := author.fresh_calls(function, seed):
            public = [call for call in function.calls if not call.hidden]
            own = [call for call in kept.get(function.name, []) if call not in fresh]
            function = function._replace(calls=[*public, *own, *fresh])
        functions.append(function)
    return assignment._replace(functions=functions)


def renewed_inputs(
    folder: Folder, before: Assignment, after: Assignment, runner: Runner
) -> dict[Path, str]:
    """Return the inputs that change with the version. Only those that we wrote are touched."""
    old, new = author_for(before, runner), author_for(after, runner)
    if not new.generates or folder.built_in:
        return {}
    ours = {read_text(pair.input) for pair in Folder(OURS + after.puzzle).pairs()}
    own = {pair.input: read_text(pair.input) for pair in folder.pairs()}
    inputs = {path: new.unambiguous(given) for path, given in own.items() if given in ours}
    made = {pair.input for pair in generated_pairs(folder, old)}
    fresh = new.inputs(Order(folder.seed))
    if made and fresh != old.inputs(Order(folder.seed)):
        paths = {folder.path / "hidden" / f"{name}.in": given for name, given in fresh.items()}
        inputs |= {path: given for path, given in paths.items() if path in made or path not in own}
    return inputs


def with_new_tests(
    folder: Folder, runner: Runner
) -> tuple[Assignment, Assignment, Mapping[str, Sequence[str]]]:
    """Return the assignment as stored and as its tests are now, and the hidden tests it lost."""
    stored = load_unchecked(folder)
    clock = stored.clock or ("" if stored.puzzle else this_minute())
    if not stored.checking.recorded and not (folder.path / "checks").is_dir():
        return stored, stored._replace(clock=clock), {}
    stored = stored._replace(given=files_under(folder.path / "given"))
    observed = read_observed(folder.path)
    now, found, lost = with_listed_tests(
        stored._replace(clock=clock), folder.checks(), observed, runner
    )
    print_tests(found)
    functions = sharing(now.functions, stored.points["functions"])
    before = with_tests_as_written(read_suites(stored, folder.checks()).assignment)
    return before, now._replace(functions=functions), lost


def new_answers(
    folder: Folder, after: Assignment, inputs: dict[Path, str], runner: Runner
) -> dict[Path, bytes | None]:
    """Return each file of an answer, or None for one that is no longer a part of it."""
    pairs = {path: Pair(path, path.with_suffix(".out"), True) for path in inputs}
    pairs |= {pair.input: pair for pair in folder.pairs()}
    files: dict[Path, bytes | None] = {}
    for path, pair in pairs.items():
        if path in inputs:
            question = Case("", inputs[path], "", True)
        else:
            question = pair.question(after.puzzle)
        [case] = answered(after, [question._replace(name=str(path))], runner)
        if after.checking.recorded:
            files |= dict.fromkeys(p for p in pair.paths[2:] if p != beside(path, ".args"))
        own = answer_files(case._replace(name=pair.output.stem))
        files[pair.output] = own.pop(f"{pair.output.stem}.out")
        files |= {pair.output.parent / name: content for name, content in own.items()}
    return files


def differs(path: Path, content: bytes | None) -> bool:
    if content is None or not path.exists():
        return True
    if path.suffix.lower() in TEXTS:
        return content != read_text(path).encode()
    return content != path.read_bytes()


def rewrite(name: str, runner: Runner) -> None:
    """Nothing is written unless the solution answers everything."""
    folder = Folder(name)
    before, tested, lost = with_new_tests(folder, runner)
    after = follow(tested, folder.seed, runner, earlier=before)
    if not before.puzzle:
        questions = [pair.question() for pair in folder.pairs()]
        spare = TIGHTEST if before.clock else inf
        after = with_fitting_limits(after._replace(cases=questions), runner, spare)
    texts = renewed_inputs(folder, before, after, runner)
    answers = new_answers(folder, after, texts, runner)
    if after.bugs and sorted(after.bugs) != sorted(before.bugs):
        bugs = folder.path / "bugs.toml"
        texts[bugs] = updated_bugs(after.bugs, read_text(bugs))
    if repr(written(after)) != repr(written(before)):
        texts[folder.settings] = updated_settings(read_text(folder.settings), before, after)

    files = answers | {path: text.encode() for path, text in texts.items()}
    changed = {path: content for path, content in files.items() if differs(path, content)}
    kept = old_copies(path for path in changed if path.suffix == ".toml" and path in texts)
    write_together(folder.path, kept | changed)
    outputs = [pair.output for pair in folder.pairs()]
    print(f"Rewrote {len(changed.keys() & outputs)} of {counted(len(outputs), '.out file')}.")
    if others := len(changed.keys() & answers.keys() - set(outputs)):
        print(f"Changed {counted(others, 'record')} of a file, an error or an exit status.")
    for path in (path for path in changed if path.suffix == ".toml" and path in texts):
        print(f"Brought {path.name} into line with the solution. The old one is kept beside it.")
    if store_observed(folder, runner, lost) or changed:
        print("Make the two zips again: any that you have made are out of date.")
    if after.puzzle and changed and (folder.path / "handout.md").exists():
        print("Read handout.md again: only what is in {{braces}} follows by itself.")
