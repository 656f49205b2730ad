"""Keep released names importable from where they were, by the table in moved.txt.

No working code uses this.
"""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def read_table() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "moved.txt"), encoding="utf-8") as file:
        rows = [line.split(":") for line in file if not line.startswith("#")]
    return {f"grader.{old}": homes.split() for old, homes in rows}


MOVED = read_table()


def forward(module: ModuleType) -> None:
    homes = MOVED[module.__name__]

    def look_up(name: str) -> Any:
        renamed = [home.partition("=")[2] for home in homes if home.startswith(f"{name}=")]
        for place in renamed + [f"{home}.{name}" for home in homes if "=" not in home]:
            home, _, new_name = place.rpartition(".")
            if not name.startswith("__"):
                names = vars(import_module(f"grader.{home}"))
                if new_name in names:
                    return names[new_name]
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = look_up


class Forwarder:
    """Finds the old modules, and loads each as itself, or as nothing, with forwarding added."""

    def __init__(self, loader: Any = None) -> None:
        self.loader = loader

    def find_spec(self, name: str, path: Any = None, target: object = None) -> Any:
        if name not in MOVED:
            return None
        spec: Any = PathFinder.find_spec(name, path) or ModuleSpec(name, None, is_package=True)
        spec.loader = Forwarder(spec.loader)
        return spec

    def create_module(self, spec: object) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        if self.loader:
            self.loader.exec_module(module)
        forward(module)


def install() -> None:
    sys.meta_path.insert(0, Forwarder())
