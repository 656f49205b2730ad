"""The one way in which a program is loaded and a check is performed on it."""

from __future__ import annotations

import _thread
import builtins
import math
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from itertools import repeat
from types import CodeType, ModuleType
from typing import Any

from grader.grading.sandbox.jobs import Job, Pieces


def module_name(file: str) -> str:
    return file.removesuffix(".py")


def new_module(name: str, file: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(__file__=os.path.abspath(file), __builtins__=builtins)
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
        self.pieces, self.whole = job.pieces, job.whole
        self.swapped: dict[str, Any] = {}  # Functions to use in place of the program's own.
        self.loaded: list[str] = []
        self.running = False
        self.given = job.supplied  # Python loads these from the folder.
        self.imported: list[ModuleType] = []
        sys.meta_path.insert(2, self)  # As for a script's folder, only built-in modules come first.

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        loader: Any = self
        known = f"{name}.py" in self.pieces
        return ModuleSpec(name, loader, origin=f"{name}.py") if known else None

    def get_code(self, name: str) -> CodeType:
        """For a test that uses runpy."""
        with open(f"{name}.py", "rb") as file:
            return compile(file.read(), f"{name}.py", "exec", dont_inherit=True)

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        path = vars(module).setdefault("__file__", os.path.abspath(f"{module.__name__}.py"))
        file = os.path.basename(path)
        self.loaded.append(module.__name__)
        for code, is_definition in self.pieces[file]:
            if self.whole or self.running:
                exec(code, vars(module))
            elif is_definition:
                with suppress(BaseException):
                    exec(code, vars(module))
            for name in self.swapped.keys() & vars(module).keys():
                setattr(module, name, self.swapped[name])

    def forget(self) -> None:
        while self.loaded:
            sys.modules.pop(self.loaded.pop(), None)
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
        modules = [self.start(as_main=False)]
        modules += [__import__(module_name(file)) for file in list(self.pieces)[1:]]
        self.imported = modules

    def function(self, name: str) -> Any:
        """A required function may be in any of the student's files."""
        functions = (vars(module).get(name) for module in self.imported)
        return next(filter(callable, functions), None)

    def script_names(self) -> dict[str, Any]:
        """Return all that a script of ours may use: the student's names, and the supplied ones."""
        if not self.imported:
            self.import_all()
        modules = [*map(__import__, self.given), *reversed(self.imported)]
        names = {name: value for module in modules for name, value in vars(module).items()}
        return names | {"printed": lambda: sys.stdout.getvalue()}  # type: ignore[union-attr]

    def run(self, argv: Sequence[str], call_main: bool = False) -> None:
        module = self.start(as_main=True, argv=argv)
        if call_main:
            module.main()

    def call(self, function: str, code: CodeType) -> Any:
        return eval(code, {"inf": math.inf, "nan": math.nan, function: self.function(function)})


class Packages:
    """Lets `import` find a few installed packages. The others stay out of reach."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = {module_name(os.path.basename(path)): path for path in paths}

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name not in self.paths:
            return None
        place = self.paths[name]
        file = place if place.endswith(".py") else os.path.join(place, "__init__.py")
        return spec_from_file_location(name, file)


def load_libraries(names: list[str]) -> None:
    """Loading what the tests import is slow, and is not the student's own time."""
    if "threading" in names:  # The usual stacks of a few dozen would fill the memory limit.
        _thread.stack_size(512 * 1024)
    if "subprocess" in names:  # The files of a virtual environment are out of reach.
        sys.executable = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
        os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.defpath])
    for name in names:
        with suppress(Exception):
            __import__(name)


def load_apart(job: Job, pieces: Pieces) -> Loader:
    """Import the solution's files, which have the same names as the student's, beside theirs."""
    names = map(module_name, pieces)
    theirs = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    loader = Loader(job._replace(pieces=pieces, whole=False))
    loader.import_all()
    sys.meta_path.remove(loader)
    for name in loader.loaded:
        sys.modules.pop(name, None)
    sys.modules.update(theirs)
    return loader
