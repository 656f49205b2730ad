"""The one way in which a program is loaded and a check is performed on it."""

from __future__ import annotations

import builtins
import math
import os
import site
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec
from itertools import repeat
from types import CodeType, ModuleType
from typing import Any

# Each file's code, the program first. It comes in pieces, each with whether it only defines things.
Pieces = dict[str, list[tuple[CodeType, bool]]]


def module_name(file: str) -> str:
    return file.removesuffix(".py")


def new_module(name: str, file: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(__file__=os.path.abspath(file), __builtins__=builtins)
    sys.argv = [file]
    site.setquit()  # Without installed packages Python also lacks exit() and quit().
    return module


def allow(trips: int) -> repeat[bool]:
    """Give counted loops a new supply of trips, and return it. Its length hint is what is left."""
    supply = repeat(True, trips)
    vars(builtins).update(__trips__=supply, __trip__=supply.__next__, __zip__=zip)
    return supply


class Loader:
    """Lets `import` find the student's files. Their frames then carry the files' plain names."""

    def __init__(self, pieces: Pieces, whole: bool = True) -> None:
        """Unless it is `whole`, an import loads only the definitions, and only those that work."""
        self.pieces, self.whole = pieces, whole
        self.swapped: dict[str, Any] = {}  # Functions to use in place of the program's own.
        self.loaded: list[str] = []
        self.running = False
        self.helpers: dict[str, CodeType] = {}  # The modules of the instructor's tests.
        self.argv: list[str] = []
        self.given: list[str] = []  # The supplied modules, which Python loads from the folder.
        self.imported: dict[ModuleType, dict[str, Any]] = {}  # With the names that each had then.
        sys.meta_path.insert(2, self)  # As for a script's folder, only built-in modules come first.

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        loader: Any = self
        known = f"{name}.py" in self.pieces or f"{name}.py" in self.helpers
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
        if file in self.helpers:
            exec(self.helpers[file], vars(module))
            return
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
        self.imported, self.running = {}, False

    def start(self, as_main: bool) -> ModuleType:
        """Load the program, with fresh modules."""
        self.forget()
        self.running, file = as_main, next(iter(self.pieces))
        module = new_module("__main__" if as_main else module_name(file), file)
        sys.argv += self.argv
        self.exec_module(module)
        return module

    def import_all(self) -> None:
        modules = [self.start(as_main=False)]
        modules += [__import__(module_name(file)) for file in list(self.pieces)[1:]]
        self.imported = {module: dict(vars(module)) for module in modules}

    def function(self, name: str) -> Any:
        """A required function may be in any of the student's files."""
        functions = (names.get(name) for names in self.imported.values())
        return next(filter(callable, functions), None)

    def script_names(self) -> dict[str, Any]:
        """Return all that a script of ours may use: the student's names, and the supplied ones."""
        if not self.imported:
            self.import_all()
        modules = [*map(__import__, self.given), *reversed(self.imported)]
        names = {name: value for module in modules for name, value in vars(module).items()}
        return names | {"printed": lambda: sys.stdout.getvalue()}  # type: ignore[union-attr]

    def perform(self, steps: CodeType | None, function: str = "", call_main: bool = False) -> Any:
        """Return the value that the steps give. With no steps, run the program."""
        if steps is None:
            module = self.start(as_main=True)
            if call_main:
                module.main()
            return None
        if not self.imported:
            self.import_all()
        for module, names in self.imported.items():  # A changed global spoils no later check.
            vars(module).update(names)
        return eval(steps, {"inf": math.inf, "nan": math.nan, function: self.function(function)})


def loader_for(job: dict[str, Any]) -> Loader:
    loader = Loader(job["pieces"], job["whole"])
    loader.given = [module_name(file) for file in job["given"] if file.endswith(".py")]
    return loader


def load_apart(pieces: Pieces) -> Loader:
    """Import the solution's files, which have the same names as the student's, beside theirs."""
    names = map(module_name, pieces)
    theirs = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    loader = Loader(pieces, whole=False)
    loader.import_all()
    sys.meta_path.remove(loader)
    for name in loader.loaded:
        sys.modules.pop(name, None)
    sys.modules.update(theirs)
    return loader
