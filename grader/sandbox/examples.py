"""Run an instructor's asserts on the solution, and record the call that each one pins down."""

from __future__ import annotations

from grader.sandbox.asserts import TestFile, in_order
from grader.sandbox.values import literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from grader.sandbox.asserts import Function
    from grader.sandbox.watchdog import Job, Watchdog


class ExampleFile(TestFile):
    def __init__(self, job: Job, watchdog: Watchdog) -> None:
        super().__init__(job, watchdog)
        # Each call's result, then its function, arguments and result as they were at the time.
        self.log: list[tuple[Any, tuple[str, str, str]]] = []

    def stand_in(self, name: str) -> Function:
        def function(*arguments: Any, **named: Any) -> Any:
            ordered = in_order(self.theirs[name], arguments, named)
            given = literal(ordered)
            result = self.theirs[name](*ordered)
            self.log.append((result, (name, given, literal(result))))
            return result

        return function

    def watch(self, line: int, value: Any, tolerance: float) -> Any:
        """The file calls this on each side of each assert that might be a function's result."""
        for result, call in reversed(self.log):
            if result is value:
                self.watchdog.record("example", line, *call, float(tolerance))
                break
        return value


def run_examples(job: Job, watchdog: Watchdog) -> None:
    """A course's asserts often have no import, so the solution's names are there already."""
    file = ExampleFile(job, watchdog)
    names = {name: value for module in file.modules for name, value in vars(module).items()}
    names = {name: value for name, value in names.items() if not name.startswith("__")}
    names |= {name: file.stand_in(name) for name in file.usual}
    trial = file.run("", None, **names | {"__watch__": file.watch})
    watchdog.record("trial", [(number, passed) for number, passed, _ in trial.outcomes])
