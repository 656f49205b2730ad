from support.helpers import codes, grade
from support.mistakes import SOLUTIONS, edited


def test_a_repair_has_no_edit_that_it_could_do_without():
    helper = "def place(row, col):\n    row = row + 1\n    col = col + 1\n"
    helper += '    return "row: " + str(row) + " column: " + str(col)\n\n\n'
    program = edited(
        SOLUTIONS["find"],
        ('") row: " + str(row) + " column: " + str(col)', '") " + place(row, col)'),
    )
    result = grade({"wordsearch.py": helper + program}, search=True)
    assert codes(result) == ["off-by-one", "missing-file"]
    assert result["findings"][0]["fix"].split("\n") == [
        "-    row = row + 1",
        "-    col = col + 1",
        "+    row = row",
        "+    col = col",
    ]
