"""A student's code as a whole: the main file, the files that it imports, and the tests."""

from __future__ import annotations

import ast
import re
from collections.abc import Container, Mapping
from functools import cached_property, lru_cache
from posixpath import basename
from types import CodeType

from grader.grading.model.assignment import Assignment, module_name
from grader.grading.source.edit import Draft
from grader.grading.source.parsing import (
    LAZY_ANNOTATIONS,
    bound_names,
    called_name,
    code_in,
    compiled,
    does_something,
    imported_modules,
    names_in,
    own_nodes,
    parameters_in,
    strings_in,
    variables_in,
)
from grader.grading.source.source import Source
from grader.grading.source.wording import Wording
from grader.grading.submission import Submission

CHANCE = {"random", "secrets", "numpy"}


@lru_cache(maxsize=16)
def source_of(name: str, content: bytes) -> Source:
    """An edited copy shares most of its files with the original."""
    return Source(name, content)


def as_utf8(text: str) -> bytes:
    """A comment that names some other encoding would now be untrue."""
    text = re.sub(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", text)
    return text.encode(errors="replace")


class Program:
    def __init__(self, assignment: Assignment, files: dict[str, bytes], own_name: str = "") -> None:
        """`own_name` is what the student called the main file, if not what the handout does."""
        self.assignment, self.files, self.own_name = assignment, files, own_name
        # The names by which the tests may import the program, if it has no file of that name.
        names = [assignment.program, *assignment.files, own_name]
        self.aliases = {name.partition(".")[0] for name in names if name}
        self.sources = {
            name: source_of(name, content)
            for name, content in files.items()
            if name.endswith(".py")
        }
        self.main = self.sources[assignment.program]
        self.tests = self.sources.get(assignment.tests.file) if assignment.has_tests else None
        others = [s for s in self.sources.values() if s not in (self.main, self.tests)]
        needed = {f"{name}.py" for s in [self.main, *others] if others for name in s.imports}
        needed |= {*assignment.files, *(name for name in files if "/" in name)}
        # A broken file that only the tests import does not stop the program.
        self.parts = [self.main, *(s for s in others if s.name in needed or not s.error)]

    def edited(self, drafts: Mapping[str, Draft]) -> Program:
        changed = {
            name: as_utf8(draft.text)
            for name, draft in drafts.items()
            if draft.text != self.sources[name].text or not self.sources[name].decoded
        }
        return Program(self.assignment, self.files | changed, self.own_name)

    @property
    def modules(self) -> set[str]:
        """The names of its files and of its folders."""
        return {part for name in self.sources for part in module_name(name).split(".")}

    @property
    def broken(self) -> list[Source]:
        return [part for part in self.parts if part.error]

    @cached_property
    def starter(self) -> Program | None:
        files = dict(self.assignment.starter)
        return Program(self.assignment, files) if self.assignment.program in files else None

    @cached_property
    def restored(self) -> dict[str, CodeType]:
        """The functions that came with the starter, and that the student has taken out."""
        graded, restored = {function.name for function in self.assignment.functions}, {}
        for part in self.starter.parts if self.starter else []:
            kept = self.sources[part.name].top_names if part.name in self.sources else set()
            lost = [f for name, f in part.functions.items() if name not in kept | graded]
            if lost := list(filter(does_something, lost)):
                tree = ast.Module([*lost], [])
                restored[part.name] = compiled(tree, "<starter>", LAZY_ANNOTATIONS)
        return restored

    @cached_property
    def attempted(self) -> bool:
        """Where there are tests, they say whether `return 42` is right."""
        starter = self.starter.parts if self.starter else []
        begun = {part.name: code_in(part.tree) for part in starter}
        if not self.broken and all(code_in(p.tree) == begun.get(p.name) for p in self.parts):
            return False
        if self.assignment.suites:
            return any(part.begun for part in self.parts)
        return any(part.attempted for part in self.parts)

    @cached_property
    def may_use_chance(self) -> bool:
        ours = self.assignment
        texts = [*ours.test_code, *ours.given_code]
        theirs = any(CHANCE & source.imports for source in self.sources.values())
        return theirs or any("random" in text for text in texts)

    @cached_property
    def homes(self) -> dict[str, Source]:
        """The file that each function, class and method is in."""
        return {n: part for part in reversed(self.parts) for n in [*part.classes, *part.routines]}

    @cached_property
    def routines(self) -> dict[str, ast.FunctionDef]:
        return {n: node for part in reversed(self.parts) for n, node in part.routines.items()}

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        return {name: node for name, node in self.routines.items() if "." not in name}

    @cached_property
    def called(self) -> set[str]:
        return {called_name(call) for part in self.parts for call in part.calls}

    @cached_property
    def wording(self) -> Wording:
        given = (source_of(n, own) for n, own in self.assignment.given.items() if n.endswith(".py"))
        return Wording([*self.parts, *given])

    @cached_property
    def prompts(self) -> list[str]:
        """Each piece of fixed text that is passed to input(), in order."""
        texts = []
        for part in self.parts:
            for call in sorted(part.calls, key=lambda call: call.lineno):
                if called_name(call) == "input":
                    texts += [text for given in call.args for text in strings_in(ast.walk(given))]
        return list(filter(None, texts))

    def is_unwritten(self, function: str) -> bool:
        """Return whether a function is there, but empty or just as the starter has it."""
        node = self.routines.get(function)
        if node is None:
            return False
        begun = self.starter.routines.get(function) if self.starter else None
        if begun and code_in(node) == code_in(begun):
            return True
        raises = any(isinstance(step, ast.Raise) for step in node.body)
        return not raises and not does_something(node)

    def has_line(self, file: str, line: int) -> bool:
        return file in self.sources and 0 < line <= len(self.sources[file].lines)

    def file_of(self, function: str) -> str:
        return self.homes.get(function, self.main).name

    def uses(self, function: str) -> set[str]:
        """Return the student's functions that this one names."""
        if function not in self.routines:
            return set()
        nodes = list(ast.walk(self.routines[function]))
        names = {getattr(node, "id", "") or called_name(node) for node in nodes}
        names -= {*variables_in(nodes), *parameters_in(nodes)}  # These hide any such function.
        owner = function.rpartition(".")[0]
        methods = {f"{owner}.{name}" for name in names} & self.routines.keys()
        return methods | (names & self.functions.keys())

    def reached_from(self, function: str, stop_at: Container[str] = ()) -> set[str]:
        """Return the functions that this one calls, itself or through others."""
        reached: set[str] = set()
        waiting = [function]
        while waiting:
            more = {name for name in self.uses(waiting.pop()) - reached if name not in stop_at}
            reached |= more
            waiting += more
        return reached

    def relies_on(self, function: str, other: str) -> bool:
        """Return whether a function calls another, however indirectly. "" is the whole program."""
        starts = {function}
        if not function:
            loose = (node for part in self.parts for node in own_nodes(part.tree.body))
            starts = {"main", *names_in(loose)}
        return other in starts.union(*map(self.reached_from, starts)) - {function}


def solution_of(assignment: Assignment) -> Program:
    return Program(assignment, assignment.solution_files)


def sets_a_seed(assignment: Assignment) -> bool:
    """Then the instructor's numbers are Python's own, and so must a student's be."""
    texts = [assignment.solution, *assignment.modules.values(), *assignment.given_code]
    fixed_seed = re.compile(r"\b(seed|Random)\((?!\)|None|(\w+\.)?time)")
    return assignment.own_seed or any(map(fixed_seed.search, texts))


def definitions_in(program: Program) -> dict[str, list[object]]:
    """Return the code of each function, method, class and constant."""
    tops = (top for part in program.parts for top in part.tree.body if not imported_modules(top))
    found = {name: code_in(top) for top in tops for name in bound_names([top])}
    return found | {name: code_in(node) for name, node in program.routines.items()}


def supplied_names(assignment: Assignment) -> set[str]:
    """Return what the starter already has, just as the solution has it."""
    solution = solution_of(assignment)
    begun = definitions_in(solution.starter) if solution.starter else {}
    return {name for name, code in definitions_in(solution).items() if begun.get(name) == code}


def program_in(submission: Submission, assignment: Assignment) -> Program | None:
    """Without its main file, the other files that the handout asks for are still graded."""
    if submission.files.keys().isdisjoint(assignment.code_files):
        return None
    own_name = basename(submission.renamed.get(assignment.program, ""))
    return Program(
        assignment, {assignment.program: b"", **submission.data, **submission.files}, own_name
    )
