"""What authoring asks of a pack. These answers suit an assignment that has none."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Call
from grader.grading.model.errors import GraderError
from grader.grading.runner import Runner

Render = Callable[..., dict[str, str]]  # Gives the texts that a Jinja template sets.


class Order(NamedTuple):
    """What to generate. None asks for the default."""

    seed: int | None
    cases: int | None = None
    words: Path | None = None
    size: str | None = None


def kit_root() -> Path:
    """Return where the solutions, cases and assignments are: in the wheel, or in the clone."""
    package = Path(__file__).resolve().parent.parent
    return package / "kit" if (package / "kit").is_dir() else package.parent


class Author:
    generates = False

    def __init__(self, assignment: Assignment, runner: Runner) -> None:
        self.assignment, self.runner = assignment, runner

    def inputs(self, order: Order) -> dict[str, str]:
        """Return new inputs, by name."""
        advice = "write .in files, then `verify --rewrite`"
        raise GraderError(f"this assignment has no generator: {advice}")

    def answering(self) -> Assignment:
        """Return the assignment with the quickest solution that gives the same answers."""
        return self.assignment

    def followed(self, wanted: set[str], seed: int) -> Assignment:
        """Return the assignment with what the pack learns from its solution brought up to date."""
        return self.assignment

    def fresh_calls(self, function: Function, seed: int) -> list[Call]:
        """Return new hidden calls for a function, if the pack can make them."""
        return []

    def unambiguous(self, given: str) -> str:
        """Return an input without whatever would give it more than one right output."""
        return given

    def unlearnt(self) -> Iterator[str]:
        """Yield each reason why the pack cannot follow an instructor's own solution."""
        yield from ()

    def conditions(self) -> dict[str, list[str]]:
        """Return what else `verify` should prove, and the problems with each."""
        return {}

    def handout_parts(self, render: Render) -> dict[str, str]:
        """Return more text for the handout, by the name that stands for it."""
        return {}
