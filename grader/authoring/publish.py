"""Build a zip, but only of an assignment that verifies."""

from collections.abc import Callable
from pathlib import Path

from grader.authoring.folder import TEMPLATES, Folder, load
from grader.authoring.verify import verify
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.saving import to_json
from grader.packs import FOLDER_OF
from grader.run.runner import Runner
from grader.source.files import Files, encoded, write_atomically
from grader.source.zips import is_ours, zipped

PACKAGE = Path(__file__).resolve().parent.parent
NEVER_SHIPPED = {"authoring", "kit", "cli.py", "__main__.py", "forwarding.py", "moved.txt"}
SERVER_ONLY = {"authoring", "course"}


def grader_files(assignment: Assignment, on_server: bool = False) -> Files:
    """Return the part of this package that grades. It is all but what is known not to be needed."""
    files, own_pack = {}, FOLDER_OF.get(assignment.puzzle)
    for path in sorted(PACKAGE.rglob("*")):
        parts = path.relative_to(PACKAGE).parts
        other_pack = parts[0] == "packs" and parts[2:] and parts[1] != own_pack
        # The server also needs its own entry point, and a pack's generator for fresh inputs.
        unneeded = parts[0] in NEVER_SHIPPED or not (on_server or SERVER_ONLY.isdisjoint(parts))
        if path.suffix in (".py", ".txt") and not other_pack and not unneeded:
            files["/".join(["grader", *parts])] = path.read_bytes()
    return files | {"grader/__init__.py": b""}  # Old import paths are not forwarded there.


def gradescope_files(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    texts = {name: (TEMPLATES / name).read_text() for name in ("setup.sh", "run_autograder")}
    texts["assignment.json"] = to_json(assignment)
    return encoded(texts) | grader_files(assignment, on_server=True)


def publish(
    name: str, out: Path, build: Callable[[Assignment, Folder, Runner], Files], runner: Runner
) -> int:
    if out.exists() and not is_ours(out):
        raise GraderError(f"{out} is already there, and is not as wsgrade made it: choose another")
    if not verify(name, runner):
        print(f"{out} was not written.")
        return 1
    folder = Folder(name)
    write_atomically(out, zipped(build(load(name), folder, runner)))
    print(f"Wrote {out}.")
    if folder.built_in:
        print("This assignment's hidden cases are public. For a real class, use `wsgrade new`.")
    return 0
