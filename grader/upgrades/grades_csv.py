"""Read a grades.csv that any release wrote."""

from grader.course.tables import Record, records_in


def earlier_grades(text: str) -> list[Record]:
    """Return the rows of a grades.csv, with the columns that an earlier release did not write."""
    return [{"final": record["score"]} | record for record in records_in(text)]
