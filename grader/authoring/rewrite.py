"""Record what follows from the solution, for `new` and `verify --rewrite`."""

from pathlib import Path

from grader.authoring.folder import OURS, Folder, load_settings
from grader.authoring.generate import generated_pairs
from grader.authoring.mutants import judge_bug, make_bugs
from grader.authoring.writing import toml, updated_bugs, updated_settings, written
from grader.model.assignment import Assignment, Bug, Call, Function
from grader.packs import author_for
from grader.packs.author import Order
from grader.run.runner import Runner
from grader.run.solution import recorded, solve_all
from grader.source.files import read_text, unused, write_atomically
from grader.source.program import solution_of
from grader.text import counted


def with_prompts(assignment: Assignment) -> Assignment:
    prompts = filter(str.strip, solution_of(assignment).prompts)
    return assignment.setting(output={"prompts": list(dict.fromkeys(prompts))})


def is_caught(bug: Bug, assignment: Assignment, runner: Runner) -> bool:
    trial = judge_bug(assignment, bug, runner)
    return trial.runs and bool(trial.catches)


def with_bugs(assignment: Assignment, before: Assignment, runner: Runner) -> Assignment:
    """A function with new calls keeps only the bugs that they catch, or else gets mutants."""
    old_calls = [function.calls for function in before.functions]
    changed = {f.name: f.calls not in old_calls for f in assignment.functions}
    bugs = [bug for bug in assignment.bugs if bug.function in changed]
    bugs = [bug for bug in bugs if not changed[bug.function] or is_caught(bug, assignment, runner)]
    covered = {bug.function for bug in bugs}
    bare = [f for f in assignment.functions if changed[f.name] and f.name not in covered]
    return assignment._replace(bugs=bugs + make_bugs(assignment, bare, runner))


def sharing(functions: list[Function], points: float) -> list[Function]:
    return [function._replace(points=points / len(functions)) for function in functions]


def follow(
    before: Assignment, seed: int, runner: Runner, asserted: list[Function] | None = None
) -> Assignment:
    """With a new solution, `asserted` holds the functions that the instructor's asserts call."""
    solution = solution_of(before)
    wanted = {function.name for function in (before.functions if asserted is None else asserted)}
    assignment = author_for(with_prompts(before), runner).followed(wanted, seed)
    functions = assignment.functions
    if asserted is not None:
        functions = [f for f in functions if f.name in solution.functions] or asserted
    homes = {name: home.name for name, home in solution.homes.items() if home is not solution.main}
    functions = [function._replace(file=homes.get(function.name, "")) for function in functions]
    functions = [recorded(assignment, function, runner) for function in functions]
    files = list(dict.fromkeys([*assignment.files, *(f.file for f in functions if f.file)]))
    functions = sharing(functions, before.points["functions"])
    assignment = assignment._replace(functions=functions, files=files)
    return with_bugs(assignment, before, runner) if before.tests.bug_points else assignment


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


def rewrite(name: str, runner: Runner) -> None:
    """Nothing is written unless the solution answers everything."""
    folder = Folder(name)
    before = load_settings(folder)
    after = follow(before, folder.seed, runner)
    texts = renewed_inputs(folder, before, after, runner)
    answer_files = {pair.input: pair.output for pair in folder.pairs()}
    inputs = {path: read_text(path) for path in answer_files} | texts
    outputs = solve_all(after, {str(path): given for path, given in inputs.items()}, runner)
    for path in inputs:
        texts[answer_files.get(path, path.with_suffix(".out"))] = outputs[str(path)]
    if after.bugs and sorted(after.bugs) != sorted(before.bugs):
        bugs = folder.path / "bugs.toml"
        texts[bugs] = updated_bugs(after.bugs, read_text(bugs))
    if toml(written(after)) != toml(written(before)):
        texts[folder.settings] = updated_settings(read_text(folder.settings), before, after)

    changed = [path for path, text in texts.items() if not path.exists() or read_text(path) != text]
    for path in changed:
        if path.suffix == ".toml":  # These hold the instructor's own work too.
            write_atomically(unused(path, "{stem}{suffix}.old{number}"), path.read_bytes())
        write_atomically(path, texts[path].encode())
    rewritten = sum(path.suffix.lower() == ".out" for path in changed)
    print(f"Rewrote {rewritten} of {counted(len(inputs), '.out file')}.")
    for path in (path for path in changed if path.suffix == ".toml"):
        print(f"Brought {path.name} into line with the solution. The old one is kept beside it.")
    if after.puzzle and changed and (folder.path / "handout.md").exists():
        print("Read handout.md again: only what is in {{braces}} follows by itself.")
