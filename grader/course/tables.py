"""Read and write CSV files the way that spreadsheets and course sites do."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from grader.grading.model.errors import GraderError
from grader.grading.text import visible

FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")

Record = dict[str, str]  # A row, by the titles of its columns.


class Sheet(NamedTuple):
    header: list[str]
    rows: dict[int, list[str]]  # By a spreadsheet's number for each. All are as long as the header.
    above: Sequence[list[str]] = ()  # Such as a title.


IsHeader = Callable[[list[str], list[str]], object]  # It is given a row, and the next full one.


def read_sheet(path: Path, text: str, is_header: IsHeader) -> Sheet | None:
    """Return the rows from the header on."""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, ""), delimiter=separator, skipinitialspace=True)
        try:
            rows = [(n, [cell.strip() for cell in row]) for n, row in enumerate(reader, 1)]
        except csv.Error as error:
            raise GraderError(f"{path} is not a CSV file: {error}") from None
        rows = [(number, row) for number, row in rows if any(row)]
        for index, ((_, header), (_, following)) in enumerate(pairwise([*rows, (0, [])]), 1):
            if is_header(header, following):
                below = {n: padded(path, n, row, header) for n, row in rows[index:]}
                return Sheet(header, below, [row for _, row in rows[: index - 1]])
    return None


def records_in(text: str) -> list[Record]:
    """Read a file that we wrote."""
    return list(csv.DictReader(io.StringIO(text, newline="")))


def padded(path: Path, number: int, row: list[str], header: list[str]) -> list[str]:
    if any(row[len(header) :]):
        advice = "put quotes round one that holds a comma"
        raise GraderError(f"{path}, row {number} has too many cells: {advice}")
    return (row + [""] * len(header))[: len(header)]


def read_number(text: str) -> float | None:
    """A comma before one or two digits is a decimal point. Before three, it could be either."""
    text = text.replace("\u2212", "-")  # A spreadsheet's minus sign, in some languages.
    if grouped := re.fullmatch(r"(\d{1,3}(?:([,.\s])\d{3})+)(?!\2)[.,](\d+)", text):  # 1,000.00
        text = re.sub(r"\D", "", grouped[1]) + "." + grouped[3]
    plain = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+|\d+,\d\d?)([eE][-+]?\d\d?)?", text)
    return float(text.replace(",", ".")) if plain else None


def folded(text: str) -> str:
    """Return text without its accents or capitals."""
    apart = unicodedata.normalize("NFKD", text)
    return "".join(c for c in apart if not unicodedata.combining(c)).casefold()


def comparable(identifier: str) -> str:
    """A spreadsheet drops leading zeros, may add .0, and keeps the apostrophe that we put first."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", identifier.casefold().removeprefix("'")).lstrip("0")


def as_cell(value: object) -> str:
    """A spreadsheet shows a cell that starts with an apostrophe as text. A lone - is safe."""
    if isinstance(value, int | float):
        return str(value)
    text = visible("" if value is None else str(value)).replace("\n", " ")
    return "'" + text if text.lstrip().startswith(FORMULA_STARTS) and text != "-" else text


def from_cell(cell: str) -> str:
    """Take off the apostrophe that kept a cell from being a formula."""
    return cell.removeprefix("'") if cell.lstrip("'").startswith(FORMULA_STARTS) else cell


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Excel needs the byte-order mark to read accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def matching(identifier: str, known: Collection[str]) -> list[str]:
    """Return the IDs that one could stand for. An exact match is the only one: 007 is not 7."""
    for exact in (identifier, identifier.removeprefix("'")):
        if exact in known:
            return [exact]
    wanted = comparable(identifier)
    return [other for other in known if comparable(other) == wanted]
