"""Find the function, or the file, that a student wrote under a name of their own."""

from __future__ import annotations

import re
from collections.abc import Mapping
from difflib import get_close_matches

from grader.grading.mend.guesses import in_code
from grader.grading.model.assignment import Function
from grader.grading.source.file_names import simplified
from grader.grading.source.program import Program, source_of


def could_be(function: Function, program: Program) -> list[str]:
    """Return those that take as many parameters, or the one of them with much the same name."""
    owner, _, name = function.name.rpartition(".")
    taken = {"main", *(required.name for required in program.assignment.functions)}
    taken.update(program.starter.routines if program.starter else ())
    wanted = len([parameter for parameter in function.parameters if parameter != "self"])
    spare = {
        other.rpartition(".")[2].lower(): other
        for other, node in program.routines.items()
        if other not in taken and other.rpartition(".")[0] == owner and not other.endswith("__")
        if len([given for given in node.args.args if given.arg != "self"]) == wanted
    }
    alike = get_close_matches(name.lower(), spare, 2, 0.7)
    return [spare[key] for key in (alike if len(alike) == 1 else spare)]


def functions_meant(program: Program) -> dict[str, str]:
    """Return the required name for each of the student's own, where no other could be meant."""
    written = {*program.homes, *(name for part in program.parts for name in part.top_names)}
    missing = [f for f in program.assignment.functions if f.name not in written]
    options = {function.name: could_be(function, program) for function in missing}
    meant = {own[0]: name for name, own in options.items() if len(own) == 1}
    return {own: name for own, name in meant.items() if [*options.values()].count([own]) == 1}


def with_name(line: str, own: str, meant: str) -> str:
    """A name in the braces of an f-string is code too."""
    pattern, new = rf"\b{own.rpartition('.')[2]}\b", meant.rpartition(".")[2]
    if "." in own:
        pattern = rf"(?:(?<=\.)|(?<=def )){pattern}"
    in_braces = re.sub(r"\{[^{}]*\}", lambda field: re.sub(pattern, new, field[0]), line)
    return in_code(in_braces, pattern, new)


def files_meant(program: Program, spare: Mapping[str, bytes]) -> dict[str, str]:
    """A file stands for a required one if it has that in its name, or is the only other module."""
    assignment, meant = program.assignment, {}
    missing = [
        name for name in assignment.files if name.endswith(".py") and name not in program.files
    ]
    others = {part.name: part for part in program.parts if part.name not in assignment.code_files}
    others |= {name: source_of(name, content) for name, content in spare.items()}
    required = {function.name for function in assignment.functions}
    for name in missing:
        fitting = [own for own in others if simplified(name) in simplified(own)]
        if not fitting and len(missing) == 1:
            fitting = [own for own, source in others.items() if required & source.routines.keys()]
        if len(fitting) == 1 and fitting[0] not in meant:
            meant[fitting[0]] = name
    return meant


def with_file_names(
    program: Program, spare: Mapping[str, bytes], meant: Mapping[str, str]
) -> Program:
    """Every line keeps its number."""
    files = {name: content for name, content in program.files.items() if name not in meant}
    for own, name in meant.items():
        files[name] = program.files.get(own) or spare[own]
    for own, name in meant.items():
        pattern = rb"\b" + re.escape(own.removesuffix(".py").encode()) + rb"\b"
        for file in (file for file in files if file in program.sources or file == name):
            if re.search(rb"(from|import) +" + pattern, files[file]):
                files[file] = re.sub(pattern, name.removesuffix(".py").encode(), files[file])
    return Program(program.assignment, files, program.own_name)
