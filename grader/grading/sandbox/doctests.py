"""Run the examples of a docstring, as doctest does."""

from __future__ import annotations

import io
import re
import sys
from contextlib import redirect_stdout
from typing import Any

AS_NUMBERS = {"True": "1", "False": "0"}


class Session:
    def __init__(self, names: dict[str, Any]) -> None:
        self.names = dict(names)

    def __call__(self, source: str, as_number: bool = False) -> str:
        """Return what Python's prompt shows for one example. doctest takes True for 1."""
        sys.displayhook = sys.__displayhook__
        with redirect_stdout(io.StringIO()) as output:
            exec(compile(source + "\n", "<doctest>", "single", dont_inherit=True), self.names)
        text = re.sub(r"(?m)^[^\S\n]+$", "", output.getvalue().removesuffix("\n"))
        return AS_NUMBERS.get(text, text) if as_number else text

    def error(self, source: str) -> str:
        """Return the end of the traceback that an example gives."""
        try:
            return f"no error, and {self(source).strip() or 'no result'}"
        except Exception as error:
            return type(error).__name__ + (f": {error}" if str(error) else "")

    def agrees(self, got: str, want: str, flags: int) -> bool:
        import doctest

        if flags & doctest.IGNORE_EXCEPTION_DETAIL:
            got, want = (re.split(r"[:\n]", text)[0] for text in (got, want))
        return doctest.OutputChecker().check_output(want, got, flags)
