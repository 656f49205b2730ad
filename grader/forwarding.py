"""Keep released names importable from where they were. No working code uses this."""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # This loads in every child, where typing would cost 5 ms.
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

PACK = "packs.wordsearch"
# Each old module, and the modules in which its names are now looked for.
GONE = {
    **{
        f"hints.{name}": [f"{PACK}.{name}"]
        for name in ("answers", "grid", "pictures", "positions", "search", "sighting")
    },
    **{f"authoring.{name}": [f"{PACK}.authoring.{name}"] for name in ("board", "recipes")},
    **{
        f"grading.child.{name}": [f"sandbox.{name}"]
        for name in ("asserts", "scratch", "serve", "watchdog")
    },
    "grading.child": [],
    "grading.child.jobs": ["sandbox.jobs"],
    "grading.child.platforms": ["sandbox.platforms", "sandbox.linux"],
    "grading.causes": ["hints.causes"],
    "grading.function_findings": ["hints.functions", f"{PACK}.symptoms"],
    "grading.functions": ["grading.checks.functions", "grading.observe", "hints.functions"],
    "grading.output": ["grading.checks.output", "hints.output"],
    "grading.rules": ["grading.checks.rules", "grading.checks.constructs", "hints.rules"],
    "grading.student_tests": ["grading.checks.tests", "hints.tests"],
    "hints.compare": ["grading.checks.layout"],
    "hints.facts": [f"{PACK}.facts"],
    "hints.layout": [f"{PACK}.lines", "grading.checks.layout", "hints.output"],
    "hints.marking": [f"{PACK}.marking", f"{PACK}.codes", f"{PACK}.frames"],
    "hints.puzzles": [f"{PACK}.puzzles", f"{PACK}.compare"],
}
# The same, for modules that are still there but have lost some names.
THINNED = {
    "authoring.folder": ["authoring.rubric"],
    "authoring.generate": [f"{PACK}.authoring.generate"],
    "authoring.verify": ["authoring.rewrite"],
    "course.gradebook": ["course.tables"],
    "course.roster": ["course.canvas_roster", "course.grade_class"],
    "grading.grade": ["grading.score", "hints.symptoms"],
    "hints.errors": ["grading.ending"],
    "hints.finding": ["text"],
}


def forward(module: ModuleType, homes: list[str]) -> None:
    def look_up(name: str) -> Any:
        for home in homes if not name.startswith("__") else []:
            names = vars(__import__(f"grader.{home}", fromlist=["*"]))
            if name in names:
                return names[name]
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = look_up


class Forwarder:
    """Finds the old modules, and loads each as itself, or as nothing, with forwarding added."""

    def __init__(self, loader: Any = None) -> None:
        self.loader = loader

    def find_spec(self, name: str, path: Any = None, target: object = None) -> Any:
        package, _, old = name.partition(".")
        if package != "grader" or (old not in GONE and old not in THINNED):
            return None
        from importlib.machinery import ModuleSpec, PathFinder

        spec: Any = PathFinder.find_spec(name, path) if old in THINNED else None
        spec = spec or ModuleSpec(name, None, is_package=True)
        spec.loader = Forwarder(spec.loader)
        return spec

    def create_module(self, spec: object) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        if self.loader:
            self.loader.exec_module(module)
        forward(module, (GONE | THINNED)[module.__name__.removeprefix("grader.")])


def install() -> None:
    sys.meta_path.insert(0, Forwarder())
