"""What every Python that runs student code does first, even one that a test starts.

For that one, this file is `sitecustomize`. So it imports nothing of ours.
"""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from typing import Any

PATHS, OLD_KERNEL = "WSGRADE_PACKAGES", "WSGRADE_OLD_KERNEL"  # In the environment.
OPENED = "WSGRADE_OPENED"  # There too: a file in the work folder, in which to list what is opened.
OPEN = open  # A test may patch the other.


class PackageFinder:
    """Lets `import` find a few installed packages. The others stay out of reach."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.records = [path for path in paths if path.endswith(".dist-info")]
        names = {path: os.path.basename(path) for path in paths}
        self.paths = {
            name.partition(".")[0]: path
            for path, name in names.items()
            if name.isidentifier() or name.endswith((".py", ".so", ".pyd"))
        }

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name not in self.paths:
            return None
        place = self.paths[name]
        file = os.path.join(place, "__init__.py") if os.path.isdir(place) else place
        if os.path.exists(file):
            return spec_from_file_location(name, file)
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [place]
        return namespace

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """This is how a package learns its version, and how pytest finds its plugins."""
        from importlib.metadata import Distribution

        wanted = (context.name or "").replace("-", "_").lower()
        for path in self.records:
            if wanted in ("", os.path.basename(path).partition("-")[0].lower()):
                yield Distribution.at(path)


def move(rename: Any, source: Any, target: Any, **named: Any) -> None:
    """The first Landlock refuses every rename from one folder to another."""
    try:
        rename(source, target, **named)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        import shutil

        if os.path.isdir(source):
            shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
            shutil.rmtree(source)
        else:
            shutil.copy2(source, target)
            os.unlink(source)


def truncate(path: Any, length: int) -> None:
    """Where Landlock cannot guard this call we refuse it, but it does guard opening to write."""
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


def note_opened() -> None:
    log, noted = os.environ[OPENED], set[str]()
    folder = os.path.dirname(log) + os.sep

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        # To write a file afresh, as we do between checks, is not to use it.
        is_use = event == "open" and not arguments[2] & os.O_TRUNC
        if is_use and isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            if path.startswith(folder) and path != log and path not in noted:
                noted.add(path)
                with OPEN(log, "a", encoding="utf-8") as file:
                    file.write(path.removeprefix(folder).replace(os.sep, "/") + "\n")

    sys.addaudithook(note)


def start() -> None:
    sys.meta_path.append(PackageFinder(os.environ[PATHS].split(os.pathsep)))
    if OLD_KERNEL in os.environ:
        vars(os).update(
            rename=partial(move, os.rename), replace=partial(move, os.replace), truncate=truncate
        )


if __name__ == "sitecustomize":
    start()
    if OPENED in os.environ:
        note_opened()
    repeatable = __import__("wsgrade_repeatable")
    if repeatable.SHIFT in os.environ:
        repeatable.clock.shift = float(os.environ[repeatable.SHIFT])
        repeatable.clock.install()
