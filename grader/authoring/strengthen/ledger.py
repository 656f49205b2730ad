"""`strengthen.toml`: what has been added before, so that a check which is deleted stays deleted."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.authoring.tables import INTEGER, TABLE, TEXT, list_of, read_toml
from grader.authoring.writing import as_rows
from grader.grading.inputs.shapes import Scenario, Step, read_value

NAME = "strengthen.toml"
HEAD = """\
# Written by `wsgrade strengthen`.
# An input that is listed here is never added again, and nor is another for the same reason.
# To be asked a question again, take it out of `declined`.

format = 2
"""


class Added(NamedTuple):
    check: str  # Its name: a test in checks/strengthened.py, or a case in hidden/.
    reason: str
    input: str

    @property
    def scenario(self) -> Scenario:
        return tuple(Step(*step) for step in read_value(self.input))


class Ledger(NamedTuple):
    added: Sequence[Added] = ()
    harmless: Sequence[str] = ()  # Changes to the solution that no input told apart from it.
    declined: Sequence[str] = ()  # The questions that were answered with a no.

    def text(self) -> str:
        rows = as_rows([one._asdict() for one in self.added])
        lists = f"harmless = {as_rows(self.harmless)}\ndeclined = {as_rows(self.declined)}"
        return f"{HEAD}added = {rows}\n{lists}\n"


def read_ledger(folder: Path) -> Ledger:
    if not (folder / NAME).exists():
        return Ledger()
    table = read_toml(folder / NAME, newest=2)
    given = table.read(
        {
            "format": INTEGER,
            "added": list_of(TABLE),
            "harmless": list_of(TEXT),
            "declined": list_of(TEXT),
        }
    )
    added = []
    for row in table.tables("added"):
        added.append(Added(**row.read(dict.fromkeys(Added._fields, TEXT), *Added._fields)))
        try:
            _ = added[-1].scenario
        except (SyntaxError, ValueError, TypeError):
            raise row.error("input", "is not as it was written: remove that row") from None
    given["added"] = added
    del given["format"]
    return Ledger(**given)
