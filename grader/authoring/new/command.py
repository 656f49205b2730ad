"""`wsgrade new`: an editable assignment, copied from another or made from a solution."""

import io
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from grader.authoring.author import Author, Order
from grader.authoring.coverage import report_coverage
from grader.authoring.folder import OURS, Folder, load, load_settings
from grader.authoring.generate import case_files, fresh_seed, generated_pairs
from grader.authoring.new.adopt import adopt, handout_files
from grader.authoring.new.into_pack import adopt_into_pack
from grader.authoring.new.materials import Materials
from grader.authoring.packs import author_for
from grader.authoring.rewrite import with_fresh_calls
from grader.authoring.secrecy.storing import store_observed
from grader.authoring.showing_answers import print_reading
from grader.authoring.strengthen.ledger import NAME as LEDGER
from grader.authoring.strengthen.ledger import read_ledger
from grader.authoring.summary import print_points, withheld_note
from grader.authoring.together import write_together
from grader.authoring.verify import finishing_problems
from grader.authoring.writing import updated_settings
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Call
from grader.grading.model.errors import GraderError
from grader.grading.packs import BUILT_IN, DEFAULT
from grader.grading.runner import Runner
from grader.grading.source.files import Files, encoded, in_folder, read_text
from grader.writing_files import write_all


def hand_written_calls(folder: Folder, author: Author) -> dict[str, list[Call]]:
    """Return the hidden calls that are neither the built-in assignment's nor made from the seed."""
    ours, own = load_settings(Folder(OURS + author.assignment.puzzle)).functions, {}
    for function in author.assignment.functions:
        known = [call for f in ours for call in f.calls] + author.fresh_calls(function, folder.seed)
        own[function.name] = [call for call in function.calls if call.hidden and call not in known]
    return own


def copied(folder: Folder, seed: int, runner: Runner) -> Files:
    """Return the files of a copy, with hidden checks that nobody has seen if we can make them."""
    assignment = load_settings(folder)
    author, settings = author_for(assignment, runner), read_text(folder.settings)
    originals = {name: folder.path / name for name in ("bugs.toml", LEDGER)}
    for file in [*assignment.solution_files, assignment.tests.file]:
        originals[f"solution/{file}"] = folder.solution / file
    made = generated_pairs(folder, author)
    for pair in (pair for pair in folder.pairs() if pair not in made):
        place = "hidden/" if pair.hidden else "public/"
        if pair.hidden and re.match(r"\d\d-", pair.input.name):  # A fresh case may have its name.
            place += "kept-"
        for path in pair.paths:
            inside = path.parent not in (pair.input.parent, pair.output.parent)
            name = path.relative_to(pair.output.parent).as_posix() if inside else path.name
            originals[place + name] = path
    files = {file: path.read_bytes() for file, path in originals.items() if path.exists()}
    if assignment.checking.recorded:
        files |= in_folder("checks", encoded(folder.checks()))
        files |= in_folder("given", dict(assignment.given))
    files |= in_folder("starter", dict(assignment.starter))
    if (folder.path / "handout.md").exists():
        files |= handout_files(folder.path / "handout.md")
    if not author.generates:
        return files | {"hidden/.keep": b"", "assignment.toml": settings.encode()}
    files |= in_folder("hidden", case_files(assignment, author.inputs(Order(seed)), runner))
    renewed = with_fresh_calls(assignment, seed, hand_written_calls(folder, author), runner)
    settings = updated_settings(settings, assignment, renewed, seed)
    return files | {"assignment.toml": settings.encode()}


def print_summary(assignment: Assignment, target: Path, aside: Path, runner: Runner) -> None:
    print_points(assignment)
    print_reading(assignment)
    if note := withheld_note(assignment):
        print(note)
    name = f"./{target}" if str(target) in BUILT_IN else shlex.quote(str(target))
    if not assignment.puzzle:
        report_coverage(assignment, name, read_ledger(aside).harmless, runner, listing=False)
    print(f"Made {target}. Keep it private: it holds the solution and the hidden checks.")
    if assignment.checking.undecided:
        print("Put each failing test right, or list it under left_out in assignment.toml, then:")
        print(f"  wsgrade verify -a {name} --rewrite")
        return
    print("Edit assignment.toml and handout.md if you wish, then:")
    print(f"  wsgrade handout -a {name} --out handout.zip")
    print(f"  wsgrade gradescope -a {name} --out autograder.zip")


@contextmanager
def built_aside(target: Path) -> Iterator[Path]:
    """Yield a folder that becomes `target` once it is whole. Only then is anything printed."""
    home, said = target if target.exists() else target.parent, io.StringIO()
    home.mkdir(parents=True, exist_ok=True)
    try:
        with (
            tempfile.TemporaryDirectory(prefix=".wsgrade-", dir=home) as top,
            redirect_stdout(said),
        ):
            aside = Path(top, "lab").resolve()
            yield aside
            if target.exists():  # It may be the current folder, which must stay the same one.
                files = (path for path in aside.rglob("*") if path.is_file())
                write_together(
                    target, {target / p.relative_to(aside): p.read_bytes() for p in files}
                )
            else:
                aside.rename(target)
    finally:
        sys.stdout.write(said.getvalue())


def new(
    name: str | None,
    target: Path,
    seed: int | None,
    runner: Runner,
    materials: Materials | None = None,
) -> int:
    """Copy the assignment `name`, or make one from the instructor's own materials."""
    if target.exists() and (
        not target.is_dir() or set(target.iterdir()) - set(target.glob(".wsgrade-*"))
    ):
        raise GraderError(f"{target} is already there, and `new` never overwrites: choose another")
    seed = fresh_seed() if seed is None else seed
    with built_aside(target) as aside:
        if materials is None:
            write_all(aside, copied(Folder(name or DEFAULT), seed, runner))
        elif name is None:
            write_all(aside, adopt(materials, runner, seed))
        else:
            write_all(aside, adopt_into_pack(Folder(name), materials, seed, runner))
        store_observed(Folder(str(aside)), runner)
        assignment = load(str(aside))
        if materials and materials.starter:
            for problem in finishing_problems(assignment, runner):
                raise GraderError(f"the starter does not match the solution: {problem}")
        for problem in author_for(assignment, runner).unlearnt() if materials else ():
            raise GraderError(problem)
        print_summary(assignment, target, aside, runner)
    return 0
