"""Count the lines that student code runs, so that a limit does not depend on the machine."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container
    from types import FrameType
    from typing import Any


class OutOfSteps(BaseException):
    """Not an Exception, so that `except Exception` in a loop cannot swallow it."""


def counted(action: Callable[[], Any], files: Container[str], limit: int, steps: list[int]) -> Any:
    """Return what the action does, leaving in `steps[0]` how many lines of these files it ran."""
    count = 0

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal count
        count += 1
        if count > limit:
            raise OutOfSteps
        return on_line

    def on_call(frame: FrameType, event: str, argument: object) -> Any:
        return on_line if frame.f_code.co_filename in files else None

    sys.settrace(on_call)
    try:
        return action()
    finally:
        sys.settrace(None)
        steps[0] = count
