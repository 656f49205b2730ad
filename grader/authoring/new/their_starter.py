"""Read an instructor's own starter, and find what it supplies."""

from collections.abc import Mapping
from pathlib import Path

from grader.authoring.files import files_under
from grader.grading.model.errors import GraderError
from grader.grading.source.companions import imported_files
from grader.grading.source.files import Files
from grader.grading.source.parsing import code_in
from grader.grading.source.source import Source
from grader.grading.text import listed


def read_starter(path: Path, solution: Mapping[str, str]) -> Files:
    """A file by itself stands for the program."""
    program = next(iter(solution))
    files = files_under(path) if path.is_dir() else {program: path.read_bytes()}
    if program not in files:
        raise GraderError(f"the starter does not match the solution: {path} has no {program}")
    ours, theirs = Source(program, solution[program].encode()), Source(program, files[program])
    if ours.functions and theirs.functions and ours.top_names.isdisjoint(theirs.functions):
        raise GraderError(
            f"the starter does not match the solution: it has none of {listed(ours.functions)}"
        )
    return files


def supplied_by(starter: Files, solution: dict[str, str]) -> Files:
    """Return its data, and each module that the solution imports and leaves as it is."""
    modules = list(solution)[1:]
    imported = imported_files(text.encode() for text in solution.values())
    supplied = {}
    for name, content in starter.items():
        same = False
        if name in modules:
            theirs, ours = Source(name, content), Source(name, solution[name].encode())
            same = code_in(theirs.tree) == code_in(ours.tree)
        if same or (name not in solution and (name in imported or not name.endswith(".py"))):
            supplied[name] = content
    return supplied
