"""Draw part of a grid in plain ASCII, which every console and web page shows alike."""

from __future__ import annotations

from grader.packs.wordsearch.grid import Cell, Grid

MOST_COLUMNS = 22
MOST_ROWS = 15


def near(wanted: list[int], size: int, most: int) -> range:
    """Return at most `most` rows or columns, with the first wanted ones in view."""
    start = max(0, min(min(wanted) - 1, size - most))
    return range(start, min(size, start + most))


def draw(
    grid: Grid, cells: list[Cell], legend: str, pointed: Cell | None = None, first: int = 0
) -> str:
    """Return the rows that matter, with `cells` in [ ] and the student's cell in ( )."""
    if pointed and not grid.holds(pointed):
        pointed = None
    marked = cells + ([pointed] if pointed else [])
    if not marked:
        return ""
    columns = near([column for _, column in cells or marked], grid.width, MOST_COLUMNS)

    def show(cell: Cell) -> str:
        marks = "()" if cell == pointed else "[]" if cell in cells else "  "
        return marks[0] + grid.rows[cell[0]][cell[1]] + marks[1]

    lines = ["    " + "".join(f"{(column + first) % 100:2} " for column in columns)]
    rows = sorted({row for row, _ in marked})[:MOST_ROWS]
    for row in rows:
        if row > rows[0] and row - 1 not in rows:
            lines.append("  :")
        lines.append(f"{row + first:3} " + "".join(show((row, column)) for column in columns))
    key = [f"[ ] {legend}"] if cells else []
    if pointed:
        key.append("( ) where you pointed")
    return "\n".join(line.rstrip() for line in [*lines, "    " + "   ".join(key)])
