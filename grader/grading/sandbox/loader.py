"""The one way in which a program is loaded and a check is performed on it."""

from __future__ import annotations

import _thread
import builtins
import math
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec
from itertools import repeat
from types import CodeType, ModuleType
from typing import Any

from grader.grading.sandbox.jobs import Job, Pieces


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def new_module(name: str, file: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    package = os.path.dirname(file).replace("/", ".")
    vars(module).update(__file__=os.path.abspath(file), __package__=package, __builtins__=builtins)
    sys.argv = [file]
    return module


def allow(trips: int) -> repeat[bool]:
    """Give counted loops a new supply of trips, and return it. Its length hint is what is left."""
    supply = repeat(True, trips)
    vars(builtins).update(__trips__=supply, __trip__=supply.__next__, __zip__=zip)
    return supply


class Loader:
    """Lets `import` find the student's files. Their frames then carry the files' plain names."""

    def __init__(self, job: Job) -> None:
        self.pieces, self.whole, self.restored = job.pieces, job.whole, job.restored
        self.folder = os.getcwd()
        # A folder such as src is on the path too.
        top, inside, _ = next(iter(job.pieces)).partition("/")
        self.roots = ["", f"{top}/"] if inside and f"{top}/__init__.py" not in job.files else [""]
        sys.path[1:1] = [os.path.abspath(root) for root in self.roots[1:]]
        self.swapped: dict[str, Any] = {}  # Functions to use in place of the program's own.
        self.loaded: list[str] = []
        self.running = False
        self.given = job.supplied  # Python loads these from the folder.
        self.imported: list[ModuleType] = []
        sys.meta_path.insert(2, self)  # As for a script's folder, only built-in modules come first.

    def file_of(self, name: str) -> str:
        stems = [root + name.replace(".", "/") for root in self.roots]
        files = (stem + ending for stem in stems for ending in ("/__init__.py", ".py"))
        return next((file for file in files if file in self.pieces), "")

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        loader: Any = self
        if not (file := self.file_of(name)):
            return None
        spec = ModuleSpec(name, loader, origin=file)
        if file.endswith("/__init__.py"):
            spec.submodule_search_locations = [os.path.join(self.folder, os.path.dirname(file))]
        return spec

    def get_code(self, name: str) -> CodeType:
        """For a test that uses runpy."""
        with open(self.file_of(name), "rb") as file:
            return compile(file.read(), self.file_of(name), "exec", dont_inherit=True)

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        file = self.file_of(module.__name__) if module.__spec__ else next(iter(self.pieces))
        vars(module).setdefault("__file__", os.path.join(self.folder, file))
        self.loaded.append(module.__name__)
        for code, is_definition in self.pieces[file]:
            if self.whole or self.running:
                exec(code, vars(module))
            elif is_definition:
                with suppress(BaseException):
                    exec(code, vars(module))
            for name in self.swapped.keys() & vars(module).keys():
                setattr(module, name, self.swapped[name])
        if file in self.restored:
            exec(self.restored[file], vars(module))

    def forget(self) -> None:
        while self.loaded:
            name = self.loaded.pop()
            sys.modules.pop(name, None)
            package, _, own = name.rpartition(".")  # One with no __init__.py stays, and has a copy.
            getattr(sys.modules.get(package), "__dict__", {}).pop(own, None)
        for name in self.given:
            sys.modules.pop(name, None)
        self.imported, self.running = [], False

    def start(self, as_main: bool, argv: Sequence[str] = ()) -> ModuleType:
        """Load the program, with fresh modules."""
        self.forget()
        self.running, file = as_main, next(iter(self.pieces))
        module = new_module("__main__" if as_main else module_name(file), file)
        sys.argv += argv
        self.exec_module(module)
        return module

    def import_all(self) -> None:
        """A package's __main__.py is only ever run."""
        self.forget()
        program, *others = self.pieces
        modules = [] if "/" in program else [self.start(as_main=False)]
        files = [file for file in self.pieces if file in others or "/" in file]
        names = (module_name(file) for file in files if not file.endswith("/__main__.py"))
        self.imported = [*modules, *map(import_module, names)]

    def function(self, name: str) -> Any:
        """A required function may be in any of the student's files."""
        functions = (vars(module).get(name) for module in self.imported)
        return next(filter(callable, functions), None)

    def script_names(self) -> dict[str, Any]:
        """Return all that a script of ours may use: the student's names, and the supplied ones."""
        if not self.imported:
            self.import_all()
        modules = [*map(import_module, self.given), *reversed(self.imported)]
        names = {name: value for module in modules for name, value in vars(module).items()}
        return names | {"printed": lambda: sys.stdout.getvalue()}  # type: ignore[union-attr]

    def run(self, argv: Sequence[str], call_main: bool = False) -> None:
        module = self.start(as_main=True, argv=argv)
        if call_main:
            module.main()

    def call(self, function: str, code: CodeType) -> Any:
        return eval(code, {"inf": math.inf, "nan": math.nan, function: self.function(function)})


def load_libraries(names: list[str]) -> None:
    """Loading what the tests import is slow, and is not the student's own time."""
    if "threading" in names:  # The usual stacks of a few dozen would fill the memory limit.
        _thread.stack_size(512 * 1024)
    for name in names:
        with suppress(Exception):
            __import__(name)


def load_apart(job: Job, pieces: Pieces) -> Loader:
    """Import the solution's files, which have the same names as the student's, beside theirs."""
    names = map(module_name, pieces)
    theirs = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    loader = Loader(job._replace(pieces=pieces, whole=False, restored={}))
    loader.import_all()
    sys.meta_path.remove(loader)
    for name in loader.loaded:
        sys.modules.pop(name, None)
    sys.modules.update(theirs)
    return loader
