"""Read a grades.csv that any release wrote."""

from grader.course.tables import Record, records_in


def earlier_grades(text: str) -> list[Record]:
    """Return the rows of a grades.csv, with the columns that an earlier release did not write."""
    return [{"final": record["score"]} | record for record in records_in(text)]


def has_decision(record: Record, true_times: bool) -> bool:
    """A file from an earlier release has no column for them, but shows what they did."""
    if "decisions" in record:
        return bool(record["decisions"])
    if record.get("manual") or record.get("comment"):
        return True
    if record.get("days_late"):
        return not true_times
    return record["final"] != record["score"]
