"""`wsgrade new`: an editable assignment, copied from another or made from a solution."""

from __future__ import annotations

import shlex
from pathlib import Path

from grader.authoring.adopt import Files, adopt
from grader.authoring.author import Order, fresh_seed
from grader.authoring.folder import Folder, load, load_settings
from grader.authoring.generate import case_files
from grader.authoring.materials import Materials
from grader.authoring.writing import with_keys
from grader.grading.assignment import Assignment
from grader.grading.errors import GraderError
from grader.grading.files import read_text, write_atomically
from grader.grading.result import rounded
from grader.grading.runner import Runner
from grader.packs import BUILT_IN, DEFAULT, author_for
from grader.text import counted, listed


def copied(folder: Folder, seed: int, runner: Runner) -> Files:
    """Return the files of a copy, with hidden cases that nobody has seen if we can make them."""
    assignment = load_settings(folder)
    author = author_for(assignment, runner)
    originals = {file: folder.path / file for file in ("handout.md", "bugs.toml")}
    for file in [*assignment.solution_files, assignment.tests.file]:
        originals[f"solution/{file}"] = folder.solution / file
    for pair in folder.pairs():
        if not (pair.hidden and author.generates):
            place = "hidden" if pair.hidden else "public"
            originals |= {f"{place}/{path.name}": path for path in (pair.input, pair.output)}
    files = {file: path.read_bytes() for file, path in originals.items() if path.exists()}
    settings = read_text(folder.settings)
    if author.generates:
        fresh = case_files(assignment, author.inputs(Order(seed)), runner)
        files |= {f"hidden/{file}": content for file, content in fresh.items()}
        settings = with_keys(settings, "", seed=seed)
    return files | {"assignment.toml": settings.encode()}


def print_summary(assignment: Assignment, target: Path) -> None:
    calls = [call for function in assignment.functions for call in function.calls]
    names = [function.name for function in assignment.functions]
    contents = {
        "output": f"{counted(len(assignment.cases), 'case')}, {sum(c.hidden for c in assignment.cases)} hidden",
        "functions": f"{counted(len(calls), 'call')} to {listed(names or [''])}, {sum(c.hidden for c in calls)} hidden",
        "tests": f"the students' own, against {counted(len(assignment.bugs), 'bug')}",
        "rules": "bans, imports and the main guard",
    }
    print(f"Made {target}. Keep it private: it holds the solution and the hidden checks.")
    for group, points in assignment.points.items():
        if points:
            print(f"  {group:10}{rounded(points):4} points: {contents[group]}")
    name = f"./{target}" if str(target) in BUILT_IN else shlex.quote(str(target))
    print("Edit assignment.toml and handout.md if you wish, then:")
    print(f"  wsgrade handout -a {name} --out handout.zip")
    print(f"  wsgrade gradescope -a {name} --out autograder.zip")


def new(
    name: str | None,
    target: Path,
    seed: int | None,
    runner: Runner,
    materials: Materials | None = None,
) -> int:
    """Copy the assignment `name`, or make one from the instructor's own materials."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise GraderError(f"{target} is already there, and `new` never overwrites: choose another")
    seed = fresh_seed() if seed is None else seed
    files = adopt(materials, runner) if materials else copied(Folder(name or DEFAULT), seed, runner)
    for file, content in files.items():  # The settings come last, so a folder with them is whole.
        write_atomically(target / file, content)
    print_summary(load(str(target.resolve())), target)
    return 0
