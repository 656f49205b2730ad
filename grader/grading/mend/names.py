"""Mend what stops a program that compiles: a misspelt name, a bad import, a guard without main."""

import ast
import builtins
import math
import re
from collections.abc import Iterator
from posixpath import normpath

from grader.grading.mend.guesses import in_code
from grader.grading.mend.reading import plainly_meant
from grader.grading.mend.slip import Mending, blanking
from grader.grading.model.assignment import Assignment
from grader.grading.score.student_tests import input_readers
from grader.grading.source.edit import Edit, indent_of
from grader.grading.source.parsing import (
    called_name,
    does_something,
    is_main_guard,
    lines_of_node,
    parameters_in,
    variables_in,
)
from grader.grading.source.program import Program
from grader.grading.source.source import Source

EVERYDAY = {name for name in vars(builtins) if name.islower() and name[0] != "_"}
EVERYDAY |= {"True", "False", "None", "__name__", "ValueError", "EOFError", "Exception"}
METHODS = {name for kind in (str, list, dict) for name in dir(kind) if name[0] != "_"}
IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


def names_given(nodes: list[ast.AST]) -> set[str]:
    names = {*variables_in(nodes), *parameters_in(nodes)}
    names |= {(n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)}
    named = (ast.FunctionDef, ast.ClassDef, ast.ExceptHandler)
    return names | {n.name for n in nodes if isinstance(n, named) and n.name}


def in_sight(source: Source, top: ast.stmt, program: Program) -> set[str]:
    """Return the names of the student's own that a top-level statement can use."""
    names = source.top_names | names_given(list(ast.walk(top)))
    if any(isinstance(node, ast.alias) and node.name == "*" for node in source.nodes):
        names = names.union(*(part.top_names for part in program.parts))
    return names


def unknown_names(source: Source, top: ast.stmt, program: Program) -> Iterator[ast.Name]:
    known = in_sight(source, top, program) | set(vars(builtins)) | {"__file__", "exit", "quit"}
    yield from (n for n in ast.walk(top) if isinstance(n, ast.Name) and n.id not in known)


def meant_by(name: str, own: set[str], source: Source) -> str:
    """`mian` is as near to Python's min as to main, but the student's own names come first.

    A name that has a value elsewhere in the file is no misspelling of one of Python's.
    """
    everyday = set() if name in names_given(source.nodes) else EVERYDAY
    return plainly_meant(name, own) or plainly_meant(name, own | everyday)


def respell(mending: Mending, lines: set[int], name: str, meant: str, method: bool = False) -> None:
    pattern = rf"(?<=\.){name}\b" if method else rf"(?<![\w.]){name}\b"
    changed = list(mending.draft.lines)
    for number in lines:
        line = changed[number - 1]
        # A name that is in no code outside quotes is in the braces of an f-string.
        in_braces = re.sub(r"\{[^{}]*\}", lambda field: re.sub(pattern, meant, field[0]), line)
        changed[number - 1] = in_code(in_braces, pattern, meant)
    mending.change_lines(changed, "misspelt", name, meant)


def was_left_out(name: str, mending: Mending) -> bool:
    """The line that gave it a value may be one that we took out."""
    kept = "\n".join(mending.draft.lines)
    counts = (len(re.findall(rf"\b{name}\b", text)) for text in (kept, mending.original.text))
    return any(slip.left_out for slip in mending.slips) and len(set(counts)) > 1


def mend_name(mending: Mending, source: Source, line: int, program: Program) -> None:
    top = next((top for top in source.tree.body if line in lines_of_node(top)), None)
    if top is None:
        return
    required = {function.name for function in program.assignment.functions} | {"main"}
    for node in unknown_names(source, top, program):
        meant = meant_by(node.id, in_sight(source, top, program), source)
        if node.lineno != line or not meant or was_left_out(node.id, mending):
            continue
        if node.id in required and meant in source.functions:  # It is the def that is misspelt.
            uses = [n for n in source.nodes if meant == getattr(n, "id", getattr(n, "name", ""))]
            respell(mending, {getattr(n, "lineno", 0) for n in uses} - {0}, meant, node.id)
            return
        tops = [t for t in source.tree.body if meant in in_sight(source, t, program) | EVERYDAY]
        unknown = [name for other in tops for name in unknown_names(source, other, program)]
        respell(mending, {use.lineno for use in unknown if use.id == node.id}, node.id, meant)
        return


def mend_method(mending: Mending, source: Source, line: int, program: Program) -> None:
    attributes = [node for node in source.nodes if isinstance(node, ast.Attribute)]
    own = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in source.nodes if isinstance(node, ast.FunctionDef)}
    usual = METHODS | program.functions.keys()
    for node in attributes:
        owner = getattr(node.value, "id", "")
        known = set(dir(math)) if owner == "math" else usual
        is_library = owner in source.imports - program.modules - {"math"}
        if node.lineno != line or is_library or node.attr in own | usual | known:
            continue
        if meant := plainly_meant(node.attr, known):
            lines = {lines_of_node(other)[-1] for other in attributes if other.attr == node.attr}
            respell(mending, lines, node.attr, meant, method=True)
            return


def mend_import(
    mending: Mending, source: Source, line: int, program: Program, others: list[str]
) -> str:
    """Drop an import that is never used, or point it at the one other file. Return that file."""
    imports = (node for node in source.nodes if isinstance(node, (ast.Import, ast.ImportFrom)))
    node = next((node for node in imports if line in lines_of_node(node)), None)
    if node is None:
        return ""
    module = getattr(node, "module", None) or node.names[0].name
    used = set(variables_in(source.nodes, ast.Load)) - source.functions.keys()
    needed = names_given(list(node.names)) & used
    if node.names[0].name == "*":
        needed = used - names_given(source.nodes) - set(vars(builtins))
    if f"{module}.py" in program.assignment.files:  # Its absence is no slip.
        needed.add(module)
    text, span = mending.draft.lines[node.lineno - 1], lines_of_node(node)
    kept_names = [alias for alias in node.names if names_given([alias]) & used]
    if isinstance(node, ast.Import) and 0 < len(kept_names) < len(node.names) and ";" not in text:
        instead = f"{indent_of(text)}import {', '.join(map(ast.unparse, kept_names))}"
        mending.change(blanking(span[0], span[-1], instead, "unused import"))
    elif not needed and ";" not in text:
        instead = indent_of(text) + "pass" if indent_of(text) else ""
        mending.change(blanking(span[0], span[-1], instead, "unused import"))
    elif len(others) == 1 and f"{module}.py" not in program.sources:
        meant = kept = others[0].removesuffix(".py")
        if isinstance(node, ast.Import) and not node.names[0].asname:
            kept = f"{meant} as {module}"
        text = re.sub(rf"\b{re.escape(module)}\b", kept, text, count=1)
        mending.change(Edit(span[0], span[0], [text], "module"), module, meant)
        return others[0]
    return ""


def mend_imported_name(mending: Mending, source: Source, line: int, program: Program) -> None:
    """As in `from funcs import revrse`."""
    own = {name for part in program.parts for name in part.top_names}
    for node in source.nodes:
        if isinstance(node, ast.ImportFrom) and line in lines_of_node(node):
            for name in sorted({alias.name for alias in node.names} - own):
                if meant := plainly_meant(name, own):
                    respell(mending, set(range(1, len(mending.draft.lines) + 1)), name, meant)


def mend_guard(mending: Mending, program: Program) -> None:
    """The guard tries something out, and nothing calls the main that was written."""
    guard = next(filter(is_main_guard, program.main.tree.body), None)
    main = program.main.functions.get("main")
    if not isinstance(guard, ast.If) or main is None or not does_something(main):
        return
    named = {getattr(node, "id", "") for part in program.parts for node in part.nodes}
    started = {called_name(node) for node in ast.walk(guard)}
    if "main" in named or started & input_readers(program) or guard.body[0].lineno == guard.lineno:
        return
    first, last = guard.body[0].lineno, lines_of_node(guard.body[-1])[-1]
    call = indent_of(mending.draft.lines[first - 1]) + "main()"
    mending.change(blanking(first, last, call, "guard"))


def file_meant_by(text: str, names: list[str]) -> str:
    """Windows takes marks.txt and .\\Marks.txt for Marks.txt, so they worked for the student."""
    path = "/" + text.replace("\\", "/").lower()
    from_the_top = re.match(r"/([a-z]:)?/", path)  # Of the student's own disk.
    for key, name in {name.lower(): name for name in names}.items():
        if normpath(path) == f"/{key}" or (from_the_top and path.endswith(f"/{key}")):
            return name
    return ""


def mend_file_names(mending: Mending, source: Source, assignment: Assignment) -> None:
    written = (name for case in assignment.cases for name in case.written)
    names = [*assignment.data(hidden=False), *written]
    for node in (node for node in source.nodes if isinstance(node, ast.Constant)):
        if not isinstance(node.value, str) or node.lineno != node.end_lineno:
            continue
        meant = file_meant_by(node.value, names)
        if "." in meant and normpath(node.value) != meant:
            typed = ast.get_source_segment(source.text, node) or node.value
            line = mending.draft.lines[node.lineno - 1].replace(typed, f'"{meant}"')
            mending.change(Edit(node.lineno, node.lineno, [line], "file name"))
