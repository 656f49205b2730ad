"""`wsgrade new`: an editable assignment, copied from another or made from a solution."""

from __future__ import annotations

import re
import shlex
from pathlib import Path

from grader.authoring.adopt import adopt, adopt_into_pack, handout_files
from grader.authoring.folder import OURS, Folder, load, load_settings
from grader.authoring.generate import case_files, fresh_seed, generated_pairs
from grader.authoring.materials import Materials
from grader.authoring.recording import with_fresh_calls
from grader.authoring.writing import updated_settings
from grader.model.assignment import Assignment, Call
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.packs import BUILT_IN, DEFAULT, author_for
from grader.packs.author import Author, Order
from grader.run.runner import Runner
from grader.source.files import Files, read_text, write_atomically
from grader.text import counted, listed


def hand_written_calls(
    folder: Folder, assignment: Assignment, author: Author
) -> dict[str, list[Call]]:
    """Return the hidden calls that are neither the built-in assignment's nor made from the seed."""
    ours = load_settings(Folder(OURS + assignment.puzzle)).functions
    known = [call for function in ours for call in function.calls]
    return {
        function.name: [
            call for call in function.calls if call.hidden and call not in [*known, *made]
        ]
        for function in assignment.functions
        for made in [author.fresh_calls(function, folder.seed)]
    }


def copied(folder: Folder, seed: int, runner: Runner) -> Files:
    """Return the files of a copy, with hidden checks that nobody has seen if we can make them."""
    assignment = load_settings(folder)
    author, settings = author_for(assignment, runner), read_text(folder.settings)
    originals = {"bugs.toml": folder.path / "bugs.toml"}
    for file in [*assignment.solution_files, assignment.tests.file]:
        originals[f"solution/{file}"] = folder.solution / file
    made = generated_pairs(folder, author)
    for pair in (pair for pair in folder.pairs() if pair not in made):
        place = (
            "public/"
            if not pair.hidden
            else "hidden/kept-"
            if re.match(r"\d\d-", pair.input.name)
            else "hidden/"
        )
        originals |= {place + path.name: path for path in (pair.input, pair.output)}
    files = {file: path.read_bytes() for file, path in originals.items() if path.exists()}
    if (folder.path / "handout.md").exists():
        files |= handout_files(folder.path / "handout.md")
    if not author.generates:
        return files | {"hidden/.keep": b"", "assignment.toml": settings.encode()}
    fresh = case_files(assignment, author.inputs(Order(seed)), runner)
    files |= {f"hidden/{file}": content for file, content in fresh.items()}
    renewed = with_fresh_calls(
        assignment, seed, hand_written_calls(folder, assignment, author), runner
    )
    settings = updated_settings(settings, assignment, renewed, seed)
    return files | {"assignment.toml": settings.encode()}


def print_summary(assignment: Assignment, target: Path) -> None:
    calls = [call for function in assignment.functions for call in function.calls]
    names = [function.name for function in assignment.functions]
    contents = {
        "output": (
            f"{counted(len(assignment.cases), 'case')}, {sum(c.hidden for c in assignment.cases)} "
            "hidden"
        ),
        "functions": (
            f"{counted(len(calls), 'call')} to {listed(names or [''])}, "
            f"{sum(c.hidden for c in calls)} hidden"
        ),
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
    if materials is None:
        files = copied(Folder(name or DEFAULT), seed, runner)
    elif name is None:
        files = adopt(materials, runner)
    else:
        files = adopt_into_pack(Folder(name), materials, seed, runner)
    for file, content in files.items():  # The settings come last, so a folder with them is whole.
        write_atomically(target / file, content)
    print_summary(load(str(target.resolve())), target)
    return 0
