"""Load a student's files as modules, from code that the grader has already compiled."""

from __future__ import annotations

import builtins
import site
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any


def module_name(file: str) -> str:
    return file.removesuffix(".py")


def new_module(name: str, file: str) -> ModuleType:
    module = sys.modules[name] = type(sys)(name)
    vars(module).update(__file__=file, __builtins__=builtins)
    sys.argv = [file]
    site.setquit()  # Without installed packages Python also lacks exit() and quit().
    return module


class OwnModules:
    """Lets `import` find the student's files. Their frames then carry the files' plain names."""

    def __init__(self, codes: dict[str, CodeType]) -> None:
        self.codes = codes

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec: Any = type(sys.__spec__)  # Importing importlib for this would slow every child.
        return spec(name, self) if f"{name}.py" in self.codes else None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = f"{module.__name__}.py"
        exec(self.codes[module.__file__], vars(module))

    def install(self) -> None:
        """As with a script's own folder, only Python's built-in modules come first."""
        sys.meta_path.insert(2, self)


def find_function(modules: list[ModuleType], name: str) -> Any:
    """A required function may be in any of the student's files."""
    functions = (vars(module).get(name) for module in modules)
    return next(filter(callable, functions), None)


def load_apart(codes: dict[str, CodeType]) -> list[ModuleType]:
    """Import the solution's files, which have the same names as the student's, beside theirs."""
    names = [module_name(file) for file in codes]
    theirs = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    finder = OwnModules(codes)
    finder.install()
    try:
        return [__import__(name) for name in names]
    finally:
        sys.meta_path.remove(finder)
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(theirs)
