"""Build a zip, but only of an assignment that verifies."""

import re
import shlex
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from grader.authoring.folder import TEMPLATES, Folder, load
from grader.authoring.verify import verify
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.packs import FOLDER_OF
from grader.grading.run.packages import name_of_package
from grader.grading.runner import Runner
from grader.grading.saving import to_json
from grader.grading.source.files import Files, encoded
from grader.writing_files import is_ours, write_atomically, zipped

Build = Callable[[Assignment, Folder, Runner], Files]
PACKAGE = Path(__file__).resolve().parent.parent


def grader_files(assignment: Assignment, on_server: bool = False) -> Files:
    """Return the part of this package that grades. Students get no generator of hidden cases."""
    folders = ["grading", "course"] if on_server else ["grading"]
    unwanted = set(FOLDER_OF.values()) - {FOLDER_OF.get(assignment.puzzle)}
    if not on_server:
        unwanted.add("generator")
    files = {"grader/__init__.py": b""}
    paths = [path for folder in folders for path in (PACKAGE / folder).rglob("*")]
    if on_server:
        paths.append(PACKAGE / "writing_files.py")
    for path in sorted(paths):
        name = path.relative_to(PACKAGE.parent)
        if path.suffix in (".py", ".txt") and unwanted.isdisjoint(name.parts):
            files[name.as_posix()] = path.read_bytes()
    return files


def gradescope_files(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    texts = {name: (TEMPLATES / name).read_text() for name in ("setup.sh", "run_autograder")}
    packages = ["gradescope-utils", "pytest", *assignment.packages]
    names = [re.split("[<>=!~]", package)[0].strip() for package in packages]
    pinned = [f"{name}=={version(name_of_package(name))}" for name in names]
    setup = texts["setup.sh"].replace("@PACKAGES@", shlex.join(pinned))
    texts["setup.sh"] = setup.replace("@VERIFIED@", f"3.{sys.version_info.minor}")
    texts["assignment.json"] = to_json(assignment)
    return encoded(texts) | grader_files(assignment, on_server=True)


def publish(name: str, out: Path, build: Build, runner: Runner) -> Files | None:
    """Return what is in the zip, or None if the assignment does not verify."""
    if out.exists() and not is_ours(out):
        raise GraderError(f"{out} is already there, and is not as wsgrade made it: choose another")
    if not verify(name, runner):
        print(f"{out} was not written.")
        return None
    folder = Folder(name)
    files = build(load(name), folder, runner)
    write_atomically(out, zipped(files))
    print(f"Wrote {out}.")
    if folder.built_in:
        print("This assignment's hidden cases are public. For a real class, use `wsgrade new`.")
    return files
