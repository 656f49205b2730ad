import re

import pytest

from grader.course.adjustments import read_adjustments
from grader.course.final import Decisions
from grader.course.gradebook import absentee
from grader.grading.model.errors import GraderError

from support.helpers import built_in, write


def decided(tmp_path, text):
    path = write(tmp_path, {"adjust.csv": text}) / "adjust.csv"
    assignment = built_in("wordsearch")._replace(manual_points=20)
    return read_adjustments(path, assignment, [absentee("Ana", "1001")]).decided


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,manual\n1001,5\n1999,5\n", "row 3 (1999) matches no student"),
        ("id,manual\n1001,21\n", "row 2 (1001): manual is 21, and must be a number from 0 to 20"),
        ("id,days_late\n1001,-1\n", "row 2"),
        ("id,excused\n1001,perhaps\n", "yes, no or blank"),
        ("id,overide\n1001,5\n", "did you mean override?"),
        ("id,manual\n1001,5\n01001,6\n", "second row"),
        (b"id,comment\n1001,tr\xe8s bien\n", "UTF-8"),
    ],
)
def test_a_bad_adjustment_names_its_row(tmp_path, text, words):
    with pytest.raises(GraderError, match=re.escape(words)):
        decided(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "id,adjustment,comment\n1001,-2.5,- too long\n",
        "\ufeffLab 1\r\n\r\nID;Adjustment;Comment\r\n1001.0;'-2,5;'- too long\r\n",
        "id,adjustment,comment\n1001,\u22122.5,- too long\n",
        "id\tadjustment\tcomment\n01001\t-2.50\t- too long\n\t\t\n",
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, text):
    assert decided(tmp_path, text) == {"1001": Decisions(adjustment=-2.5, comment="- too long")}
